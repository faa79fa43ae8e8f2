"""What a page says, apart from the format that shows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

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

    relation: str  # =, <=, <, >=, >, propto, approx, implies or iff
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

    def map(self, change: Callable[[Term], Term]) -> "Chain":
        """The same chain over changed mathematics. Its reasons stay as they are."""
        lines = tuple(replace(line, term=change(line.term)) for line in self.lines)
        return Chain(change(self.start), lines, self.label and change(self.label))

    def terms(self) -> Iterator[Term]:
        if self.label:
            yield self.label
        yield self.start
        yield from (line.term for line in self.lines)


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
    general: frozenset[str] = frozenset()  # the symbols of an induction, or of a split into cases

    def terms(self) -> Iterator[Term]:
        """Its givens, statements and displayed lines."""
        yield from self.givens + self.statements
        for block in self.blocks:
            if isinstance(block, Chain):
                yield from block.terms()

    def words(self) -> Iterator[str | Term | Cite]:
        """Every part of its sentences and reasons."""
        yield from self.claim
        for block in self.blocks:
            if isinstance(block, Chain):
                yield from (part for line in block.lines for part in line.reason)
            else:
                yield from block


LOGICAL = ("implies", "iff")
