"""The one way to render pages."""

from collections.abc import Iterable

from symbolic.present.beamer import slides
from symbolic.present.latex import article
from symbolic.present.markdown import markdown
from symbolic.present.page import Page
from symbolic.present.text import text
from symbolic.terms.outcomes import BadInput


def render(
    pages: Iterable[Page],
    format: str = "text",
    standalone: bool = False,
    title: str | None = None,
    columns: int = 100,
) -> str:
    """The pages as `text` in so many columns, `latex`, `beamer` or `markdown`.

    LaTeX and beamer are fragments unless `standalone`. Pages that have sections make a booklet.
    """
    pages = list(pages)
    match format:
        case "text":
            return text(pages, title, columns)
        case "latex":
            return article(pages, title, standalone)
        case "beamer":
            return slides(pages, title, standalone)
        case "markdown":
            return markdown(pages, title)
    raise BadInput(f"There is no format {format!r}: choose text, latex, beamer or markdown.")
