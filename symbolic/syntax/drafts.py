"""What the parser leaves open until the whole formula, and its givens, have been seen.

In a draft every subscript is an `Index`, and one of several letters is a tag.
"""

from dataclasses import dataclass

from symbolic.terms.nodes import Sym, Term


@dataclass(frozen=True, eq=False, repr=False)
class OpenRange(Term):
    """The range of a bare sum, which the scope must supply."""

    position: int


@dataclass(frozen=True, eq=False, repr=False)
class OpenBar(Term):
    """`body` at a point, or between two. The variable is "" if it is not named."""

    body: Term
    points: tuple[Term, ...]
    variable: str
    position: int


def tag(letters: str) -> Sym:
    return Sym(f"_{letters}")


def is_tag(name: str) -> bool:
    return name.startswith("_")


def mentions(draft: Term, letter: str) -> bool:
    return any(name == letter or is_tag(name) and letter in name for name in draft.free)
