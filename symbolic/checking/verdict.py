"""What a check found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbolic.checking.hints import Hint, hint
from symbolic.checking.reports import Rendered, words
from symbolic.numeric import Finding
from symbolic.present.page import Page, Prose
from symbolic.syntax import plain
from symbolic.terms.nodes import Rel, Term
from symbolic.terms.outcomes import BadInput, Status

RIGHT = (Status.PROVED, Status.TESTED)


@dataclass(frozen=True)
class Verdict(Rendered):
    status: Status
    headline: str  # "Not equal."
    term: Term | None = None  # the answer as it was read, without its label
    detail: str = ""
    finding: Finding | None = None
    claim: Rel | None = None  # an equation that was refuted, which a small edit may mend
    givens: tuple[Term, ...] = ()
    pointer: str = ""  # the text, and under it a mark at the place that could not be read

    @property
    def correct(self) -> bool:
        """Proved or tested. An undecided answer is not correct, and not wrong either."""
        return self.status in RIGHT

    @property
    def read_as(self) -> str | None:
        return None if self.term is None else plain(self.term)

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return self.finding.counterexample if self.finding else None

    @cached_property
    def hint(self) -> Hint | None:
        """What is probably wrong. It is looked for when it is first asked for."""
        return hint(self.claim, self.givens) if self.claim else None

    @property
    def explanation(self) -> Prose:
        advice = self.hint.words if self.hint else ()
        return (self.detail + " " * bool(self.detail and advice), *advice)

    @property
    def message(self) -> str:
        lines = self._opening, (self.detail,), (self.pointer,), self.hint.words if self.hint else ()
        return "\n".join(filter(None, map(words, lines)))

    @property
    def _opening(self) -> Prose:
        return (self.headline,) if self.term is None else (f"{self.headline} Read as: ", self.term)

    @property
    def page(self) -> Page:
        return Page("", "", blocks=(self._opening, (*self.explanation, self.place)))

    @property
    def place(self) -> str:
        """The pointer in words, for a page on which nothing lines up."""
        text, _, mark = self.pointer.partition("\n")
        rest = text[len(mark) - 1 :][:24]
        return text and (
            f' Reading stopped at "{rest}".' if rest else " Reading stopped at the end."
        )

    def text(self, columns: int = 100) -> str:
        return self.message + "\n"

    def as_json(self) -> dict[str, Any]:
        point = self.counterexample
        return {
            "status": str(self.status),
            "correct": self.correct,
            "read_as": self.read_as,
            "counterexample": point and {name: _written(x) for name, x in point.items()},
            "hint": self.hint and {"kind": self.hint.kind, "text": words(self.hint.words)},
            "message": self.message,
        }

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.read_as or self.detail}>"


def _written(x: Any) -> Any:
    return list(map(_written, x)) if isinstance(x, list) else str(x)


def undecided(detail: str) -> Verdict:
    return Verdict(Status.UNDECIDED, "Undecided.", detail=detail)


def unreadable(error: BadInput) -> Verdict:
    reason, _, pointer = str(error).partition("\n")
    return Verdict(Status.UNREADABLE, "Unreadable.", detail=reason, pointer=pointer)
