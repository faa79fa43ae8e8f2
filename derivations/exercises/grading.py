"""Marks a class: each distinct answer once, then the attempt that counts for each student."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from derivations.exercises.exports import Attempt, Export
from derivations.exercises.mark import Detail, Mark, Verdict
from derivations.exercises.review import Entry, new_entry, reference
from derivations.exercises.sheet import Sheet
from derivations.exercises.students import Student
from symbolic.terms.outcomes import BadInput
from symbolic.workers import Crew

POLICIES = ("best", "first", "last")


class Job(NamedTuple):
    exercise: str
    student: str  # empty unless the exercise draws numbers
    answer: str


@dataclass(frozen=True)
class Script:
    """The attempt that counts for one student."""

    student: Student
    answers: Attempt
    marks: dict[str, Mark]
    pending: tuple[Entry, ...]  # from any attempt that may yet count

    @property
    def total(self) -> Fraction:
        return _total(self.marks)

    @property
    def note(self) -> str:
        places = (
            entry.exercise + " in another attempt" * (self.marks[entry.exercise].points is not None)
            for entry in self.pending
        )
        return f"Awaits review: {', '.join(dict.fromkeys(places))}" if self.pending else ""


def _total(marks: Mapping[str, Mark]) -> Fraction:
    return sum((mark.points for mark in marks.values() if mark.points), Fraction())


@dataclass(frozen=True)
class Marking:
    """A class's attempts, of which `judge` finds the marks and `scripts` the ones that count."""

    sheet: Sheet
    export: Export
    policy: str = "best"

    def __post_init__(self) -> None:
        if self.policy not in POLICIES:
            raise BadInput(f"The attempt that counts is one of {', '.join(POLICIES)}.")

    @property
    def notices(self) -> list[str]:
        unordered = [s for s in self.export.unordered if _answered(self.export.attempts[s])[1:]]
        if self.policy == "best" or not unordered:
            return []
        who = min(student.id for student in unordered) + " and others" * (len(unordered) > 1)
        return [
            f"No number or time orders the attempts of {who}, so the {self.policy} row counts. "
            "For another order, add a column `attempt`."
        ]

    def _attempts(self, student: Student) -> list[Attempt]:
        attempts = _answered(self.export.attempts[student])
        return {"best": attempts, "first": attempts[:1], "last": attempts[-1:]}[self.policy]

    def _job(self, student: Student, id: str, answer: str) -> Job:
        return Job(id, student.known_as if self.sheet[id].draw and answer else "", answer)

    def jobs(self) -> list[Job]:
        return list(
            dict.fromkeys(
                self._job(student, id, answer)
                for student in self.export.attempts
                for attempt in self._attempts(student)
                for id, answer in attempt.items()
            )
        )

    def judge(self, crew: Crew, detail: Detail = Detail.NONE) -> dict[Job, Mark]:
        """A mark for each distinct answer."""

        def lost(job: Job, cause: str) -> Mark:
            points = self.sheet[job.exercise].points
            return Mark(
                Verdict.REVIEW, None, points, f"The check of this answer {cause.rstrip('.')}."
            )

        work = partial(_mark, self.sheet, detail)
        return dict(crew.run(work, self.jobs(), lost, "distinct answers"))

    def scripts(self, marks: Mapping[Job, Mark], decisions: Mapping[str, Entry]) -> list[Script]:
        return [self._script(student, marks, decisions) for student in self.export.attempts]

    def _script(
        self, student: Student, marks: Mapping[Job, Mark], decisions: Mapping[str, Entry]
    ) -> Script:
        def marked(id: str, answer: str) -> Mark:
            mark = marks[self._job(student, id, answer)]
            entry = decisions.get(reference(student.id, id, answer)) if decisions else None
            if entry is None or (points := entry.decision(mark.out_of)) is None:
                return mark
            decided = Mark.earning(points, mark.out_of, entry.comment or "Marked by a person.")
            return replace(decided, read_as=mark.read_as)

        tries = [
            (attempt, {id: marked(id, answer) for id, answer in attempt.items()})
            for attempt in self._attempts(student)
        ]
        answers, counted = max(reversed(tries), key=lambda pair: _total(pair[1]))
        pending = (e for pair in tries for e in _pending(student, *pair, _total(counted)))
        return Script(student, answers, counted, tuple(dict.fromkeys(pending)))


def _answered(attempts: list[Attempt]) -> list[Attempt]:
    """An attempt that was opened and left empty is none, unless there is no other."""
    return [attempt for attempt in attempts if any(attempt.values())] or attempts[:1]


def _pending(
    student: Student, answers: Attempt, marks: Mapping[str, Mark], to_beat: Fraction
) -> Iterator[Entry]:
    undecided = {id: mark for id, mark in marks.items() if mark.points is None}
    if undecided and _total(marks) + sum(mark.out_of for mark in undecided.values()) > to_beat:
        for id, mark in undecided.items():
            yield new_entry(student.id, id, answers[id], mark.feedback, mark.out_of)


def _mark(sheet: Sheet, detail: Detail, job: Job) -> Mark:
    return sheet[job.exercise].for_student(job.student).mark(job.answer, detail)
