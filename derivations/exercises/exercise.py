"""One exercise of a sheet."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from derivations.exercises import pages
from derivations.exercises.draws import Draws, tries
from derivations.exercises.keys import Key, field, general_key
from derivations.exercises.mark import Detail, Mark, points_text
from derivations.exercises.marker import Marker
from derivations.exercises.sentences import unread
from derivations.exercises.validating import check_fields, check_mathematics
from symbolic.numeric import BrokenGiven, NoValue, evaluate
from symbolic.present import Page, render
from symbolic.present.example import read_value
from symbolic.syntax import symbol_name
from symbolic.terms.nodes import Term, Tuple
from symbolic.terms.outcomes import BadInput

KEPT_DRAWS = 256


@dataclass(frozen=True)
class KnownWrong:
    answer: str
    feedback: str = ""
    points: Fraction = Fraction(0)


@dataclass(frozen=True, repr=False, eq=False)
class Exercise:
    """Its fields are those of the sheet. The key is read or derived when it is first needed."""

    id: str
    question: str
    given: tuple[str, ...] = ()
    points: Fraction = Fraction(1)
    answer: str = ""
    result: str = ""
    density: str = ""
    variable: str = ""
    ask: str = ""
    order: str = ""
    function: str = ""
    parameter: str = ""
    prior: str = ""
    up_to: str | None = None
    digits: int | None = None
    closed_form: bool = True
    working: bool = False
    hints: tuple[str, ...] = ()
    wrong: tuple[KnownWrong, ...] = ()
    solution: str = ""
    steps: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    draw: Draws = ()
    number: int = 1
    shared: tuple[str, ...] = ()  # the givens of the whole sheet
    seed: str = ""
    student: str = ""  # whose numbers are drawn

    def __post_init__(self) -> None:
        check_fields(self)

    def validate(self) -> None:
        """Raises `BadInput` at a mistake in its mathematics."""
        check_mathematics(self)

    def for_student(self, student: str) -> Exercise:
        """The exercise with this student's own numbers."""
        if not self.draw:
            return self
        own = replace(self, student=student)
        vars(own).update(general=self.general, _marker_at=self._marker_at)
        return own

    @cached_property
    def general(self) -> Key:
        return general_key(self)

    @cached_property
    def _marker_at(self) -> Any:
        @lru_cache(KEPT_DRAWS)
        def marker_at(numbers: tuple[tuple[str, str], ...]) -> Marker:
            values = {symbol_name(name): read_value(name, text) for name, text in numbers}
            key = self.general.at(values) if values else self.general
            if values and not key.term.free:
                for part in key.term.items if isinstance(key.term, Tuple) else [key.term]:
                    if "Call(" not in part.key:  # a distribution has no value
                        evaluate(part, digits=5)
            return Marker(self, key)

        return marker_at

    @cached_property
    def marker(self) -> Marker:
        if not self.draw:
            with field("values" if self.values else "answer"):
                return self._marker_at(self.values)
        for drawn in tries(self.draw, self.seed, self.id, self.student):
            try:
                return self._marker_at((*self.values, *drawn.items()))
            except (BrokenGiven, NoValue) as error:
                refusal = error
        raise BadInput(f"`draw`: no numbers were found that will do. {refusal}")

    @property
    def key(self) -> Term:
        """The right answer, with the exercise's numbers in it."""
        return self.marker.key.term

    def mark(self, answer: str, detail: Detail = Detail.NUDGE) -> Mark:
        """What the answer earns. By default the feedback does not give the key away."""
        return self.marker.mark(str(answer), detail)

    @property
    def heading(self) -> str:
        name = f"Exercise {self.id}" if self.id[0].isdigit() else f"{self.number}. {self.id}"
        return f"{name} ({points_text(self.points)})"

    @property
    def unread(self) -> list[str]:
        """The formulas in its sentences that are shown as they were typed."""
        texts = (self.question, self.solution, *self.hints, *(x.feedback for x in self.wrong))
        return [formula for text in texts for formula in unread(text, self.general.scope)]

    def page(self, hints: bool = False) -> Page:
        """The question, with nothing of the key."""
        return pages.question(self, hints)

    def hint_page(self, number: int) -> Page:
        """One of the hints, counted from 0."""
        return Page("", "", blocks=(pages.hint(self, number),))

    def solution_page(self) -> Page:
        return pages.solution(self)

    def __getstate__(self) -> dict[str, Any]:
        """A worker that is spawned derives the key again, since a theorem cannot be sent."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        return render([self.page()]).rstrip()

    def _repr_markdown_(self) -> str:
        return render([self.page()], "markdown")
