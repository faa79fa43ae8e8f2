"""What a page says, apart from the format that shows it."""

from dataclasses import dataclass

from symbolic.terms.nodes import Term
from symbolic.terms.outcomes import Status


@dataclass(frozen=True)
class Cite:
    """A reference to another page. `name` reads inside a sentence: "the beta integral"."""

    id: str
    name: str


# Strings are plain text, never markup; terms are set as inline mathematics.
Prose = tuple[str | Term | Cite, ...]


@dataclass(frozen=True)
class Line:
    """One move. After `implies` or `iff` the term is a whole statement; else it is a right side."""

    relation: str  # =, <=, <, >=, >, propto, implies or iff
    term: Term
    reason: Prose = ()
    status: Status = Status.PROVED
    routine: bool = False  # a brief page leaves it out, unless it ends its chain


@dataclass(frozen=True)
class Chain:
    """An aligned display. With a `label`, it opens with `label = start`."""

    start: Term
    lines: tuple[Line, ...] = ()
    label: Term | None = None


Block = Prose | Chain


@dataclass(frozen=True)
class Page:
    """The statement under its conditions, then the blocks that derive it."""

    id: str
    title: str
    givens: tuple[Term, ...] = ()
    statements: tuple[Term, ...] = ()
    blocks: tuple[Block, ...] = ()
    section: str = ""  # its heading in a booklet
    claim: Prose = ()  # words that lead into the statements, such as "the only maximum is at"
