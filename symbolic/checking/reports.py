"""What verdicts and workings share: they show as a page."""

from symbolic.present.page import Page, Prose
from symbolic.syntax import plain
from symbolic.terms.nodes import Sym, Term


def words(prose: Prose) -> str:
    return "".join(plain(part) if isinstance(part, Term) else str(part) for part in prose)


def symbol(name: str) -> str:
    return plain(Sym(name))


class Rendered:
    @property
    def page(self) -> Page:
        raise NotImplementedError

    def _render(self, format: str, standalone: bool = False, columns: int = 100) -> str:
        from symbolic.present import render

        return render([self.page], format, standalone, columns=columns)

    def text(self, columns: int = 100) -> str:
        return self._render("text", columns=columns)

    def latex(self, standalone: bool = False) -> str:
        return self._render("latex", standalone)

    def markdown(self) -> str:
        return self._render("markdown")

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __str__(self) -> str:
        return self.text().rstrip("\n")
