"""What one answer earned, and why."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from derivations.exercises.tables import number_text
from symbolic.present import Block, Page, render

UNDONE = "This leaves the work undone: give a closed form."


class Verdict(StrEnum):
    RIGHT = "right"
    PARTLY_RIGHT = "partly right"
    WRONG = "wrong"
    BLANK = "blank"
    REVIEW = "review"  # only a person can say


class Detail(StrEnum):
    """How much the feedback on a wrong answer says."""

    NONE = "none"  # the quickest
    NUDGE = "nudge"  # a counterexample and the kind of slip, but never the key
    FULL = "full"


@dataclass(frozen=True, repr=False, slots=True)
class Mark:
    verdict: Verdict
    points: Fraction | None  # None while it awaits review
    out_of: Fraction
    feedback: str = ""
    read_as: str = ""
    blocks: tuple[Block, ...] = ()  # the reading and the feedback with their formulas, to typeset
    signature: str = ""  # the same for wrong answers that are equal

    @classmethod
    def earning(cls, points: Fraction, out_of: Fraction, feedback: str = "") -> "Mark":
        partial = Verdict.PARTLY_RIGHT if points else Verdict.WRONG
        return cls(Verdict.RIGHT if points == out_of else partial, points, out_of, feedback)

    @property
    def correct(self) -> bool | None:
        return None if self.verdict == Verdict.REVIEW else self.verdict == Verdict.RIGHT

    @property
    def headline(self) -> str:
        if self.points is None:
            return "Not marked: a person has to look at this."
        words = "No answer" if self.verdict == Verdict.BLANK else self.verdict.capitalize()
        return f"{words}: {number_text(self.points)} of {points_text(self.out_of)}."

    @property
    def page(self) -> Page:
        words = ((line,) for line in self.feedback.splitlines())
        return Page("", "", blocks=((self.headline,), *(self.blocks or words)))

    def __repr__(self) -> str:
        return render([self.page]).rstrip()

    def _repr_markdown_(self) -> str:
        return render([self.page], "markdown")


def points_text(points: Fraction) -> str:
    return f"{number_text(points)} point{'s' * (points != 1)}"
