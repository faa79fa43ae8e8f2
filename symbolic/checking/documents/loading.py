"""Opens a document of any kind that can be audited."""

from dataclasses import dataclass
from pathlib import Path

from symbolic.checking.documents.macros import Expander, read_file
from symbolic.checking.documents.markdown import markdown_tokens, notebook_tokens
from symbolic.checking.documents.passages import Passage, passages
from symbolic.checking.documents.tokens import tokenise
from symbolic.terms.outcomes import BadInput

MOST_NOTEBOOK_BYTES = 200_000_000  # its pictures count

READERS = {
    **dict.fromkeys([".tex", ".ltx", ".latex"], tokenise),
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], markdown_tokens),
    ".ipynb": notebook_tokens,
}


@dataclass(frozen=True)
class Document:
    passages: list[Passage]
    inputs: list[Path]
    problems: list[str]


def load(name: str) -> Document:
    path = Path(name)
    if not (tokens := READERS.get(path.suffix.lower())):
        raise BadInput(
            f"{name}: only LaTeX (.tex), Markdown (.md) and notebooks (.ipynb) are read."
        )
    is_notebook = tokens is notebook_tokens
    source = read_file(path, name, MOST_NOTEBOOK_BYTES) if is_notebook else read_file(path, name)
    expander = Expander(path)
    return Document(passages(expander.expand(tokens(source))), expander.inputs, expander.problems)
