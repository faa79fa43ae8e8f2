"""From the judge's verdict on an answer to its points."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from derivations.exercises.decimals import is_rounding_of
from derivations.exercises.keys import Key
from derivations.exercises.mark import UNDONE, Detail, Mark, Verdict
from derivations.exercises.sentences import sentence
from derivations.exercises.working import mark_working
from symbolic import checking
from symbolic.checking.reports import words
from symbolic.numeric import points
from symbolic.present import Cite, Prose
from symbolic.syntax import is_statement, plain
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import is_distribution, parameters
from symbolic.terms.nodes import And, Bind, Call, Rel, Term, Tuple
from symbolic.terms.outcomes import BadInput, Status

if TYPE_CHECKING:
    from derivations.exercises.exercise import Exercise

LONGEST_READING = 2000
NUDGES = {
    "sign": "Check the signs.",
    "brackets": "Check the brackets.",
    "swap": "Two symbols seem to be swapped.",
    "order": "Check the order.",
    "off_by_one": "Something is off by one.",
    "reciprocal": "Is something upside down?",
    "symbol": "One symbol seems to be the wrong one.",
    "factor": "A factor is missing.",
}
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d)( [\d:]+)?"
    r"|\d\d?[-. ]+[^\W\d_]{3}|[^\W\d_]{3}[- ]\d\d",
)
_DECIMAL_COMMA = re.compile(r"(?![-−]?[1-9]\d{0,2},\d{3}$)[-−]?\d+,\d+")


class Marker:
    """Marks answers against one key."""

    def __init__(self, exercise: Exercise, key: Key) -> None:
        self.exercise, self.key = exercise, key

    @cached_property
    def judge(self) -> checking.Key:
        variable = self.exercise.parameter or self.exercise.variable
        return self._judge_of(self.key.term, variable if self.exercise.up_to else "")

    def _judge_of(self, term: Term, variable: str) -> checking.Key:
        e, key = self.exercise, self.key
        judge = checking.Key(term, key.givens, e.up_to, variable or (), e.digits, key.scope)
        judge.label = key.label
        return judge

    @cached_property
    def _wrong(self) -> list[checking.Key]:
        variable = next(iter(self.judge.variables), "")
        return [self._judge_of(term, variable * (variable in term.free)) for term in self.key.wrong]

    @cached_property
    def _points(self) -> list[dict]:
        term = self.key.term
        return list(islice(points(self.key.givens, [term]), 4)) if term.free else [{}]

    def earning(self, points: Fraction | None, *feedback: str | Term | Cite) -> Mark:
        """None sends the answer to review."""
        out_of, text = self.exercise.points, words(feedback)
        mark = (
            Mark(Verdict.REVIEW, None, out_of, text)
            if points is None
            else Mark.earning(points, out_of, text)
        )
        return replace(mark, blocks=(feedback,) if text else ())

    def mark(self, answer: str, detail: Detail) -> Mark:
        if not (answer := answer.strip()):
            return Mark(Verdict.BLANK, Fraction(0), self.exercise.points)
        if self.exercise.working:
            mark = mark_working(self, answer, detail)
        else:
            mark = self.mark_result(answer, detail)
        return replace(mark, blocks=()) if detail == Detail.NONE else mark

    def mark_result(self, answer: str, detail: Detail) -> Mark:
        if _DECIMAL_COMMA.fullmatch(answer) and not isinstance(self.key.term, Tuple):
            answer = answer.replace(",", ".")
        try:
            term = self.judge.read(answer)
        except BadInput as error:
            reason, *pointer = str(error).splitlines()
            mark = self.earning(None, f"It cannot be read. {reason}")
            return replace(mark, feedback="\n".join([mark.feedback, *pointer]))
        mark = self._mark(answer, term, detail)
        if len(reading := plain(term)) > LONGEST_READING:
            return replace(mark, read_as=reading[:LONGEST_READING] + " …")
        return replace(mark, read_as=reading, blocks=(("Read as ", term, "."), *mark.blocks))

    def _mark(self, answer: str, term: Term, detail: Detail) -> Mark:
        if self.restates(term):
            return replace(self.earning(Fraction(0), UNDONE), signature="restated")
        symbolic = self.key.values and not term.free.isdisjoint(dict(self.key.values))
        verdict = self.judge.judge(self.key.put_in(term) if symbolic else answer)
        if verdict.correct and symbolic:
            return self.earning(None, "The formula is right, but the numbers are not put in.")
        if verdict.correct and self._is_copied(term):
            return self.earning(None, "This is right, but it is copied from the question.")
        if verdict.correct:
            return self.earning(self.exercise.points)
        if verdict.status is not Status.REFUTED:
            return self.earning(None, f"It could not be decided. {verdict.detail}")
        if doubt := self._doubt(answer, term):
            return self.earning(None, doubt)
        for number, known in enumerate(self.exercise.wrong):
            if self._wrong[number].judge(self.key.put_in(term)).correct:
                feedback = sentence(known.feedback, self.key.scope)
                reading = plain(self.exercise.general.wrong[number])
                return replace(self.earning(known.points, *feedback), signature=f"={reading}")
        mark = self.earning(Fraction(0), *self._explanation(verdict, term, detail))
        return replace(mark, signature=self._signature(term))

    def _signature(self, term: Term) -> str:
        if isinstance(term, Call) and is_distribution(term):
            return (values := self._signature(parameters(term))) and term.name + values
        if isinstance(term, Rel | And):  # a chain stands for what it ends in
            return "" if is_statement(self.key.term) else self._signature(term.children[-1])
        return "" if is_statement(term) else " ".join(self.judge.fingerprint(term) or ())

    def restates(self, term: Term) -> bool:
        """Whether it leaves an integral or a sum to be done. In a chain, one member may not."""
        if not self.exercise.closed_form:
            return False
        if isinstance(term, Rel | And) and not is_statement(self.key.term):
            return all(map(self.restates, term.children))
        if not self.key.term.free and not _densities(self.key.term) and _densities(term):
            return not isinstance(self.key.term, Tuple)
        # A finite product, such as a rising factorial, is a closed form.
        return "Bind(" in term.key and self.judge.restates(_without_products(term))

    def _is_copied(self, term: Term) -> bool:
        if not term.children or term == self.key.term:
            return False
        return term in sentence(self.exercise.question, self.key.scope)

    def _doubt(self, answer: str, term: Term) -> str:
        """Why a refuted answer may yet deserve the points."""
        key, e = self.key.term, self.exercise
        if _DATE.fullmatch(answer) and (
            answer.count("/") > 1 or not term.free <= key.free or not term.free
        ):
            return "A spreadsheet may have turned this answer into a date."
        if isinstance(term, Tuple) and not isinstance(key, Tuple) and re.search(r"\d,\d", answer):
            return "A comma here may be part of a number."
        last = term.children[-1] if isinstance(term, Rel) else term
        if e.digits:
            is_exact = isinstance(term, Rel) and self.judge.judge(term.left).correct
            return "It is right, but then rounded too far." * (
                is_exact and self.judge.is_rounded(last)
            )
        paid = (x for x, known in zip(self.key.wrong, e.wrong, strict=True) if known.points)
        if self.judge.is_rounded(last) or (
            "." in answer
            and any(is_rounding_of(x, last, answer, self._points) for x in (key, *paid))
        ):
            return "It is a rounded decimal, and the sheet names no number of digits."
        if "." in e.answer and not key.children and is_rounding_of(last, key, e.answer, [{}]):
            return "The key may be this number rounded, and the sheet names no number of digits."
        return ""

    def _explanation(self, verdict: checking.Verdict, term: Term, detail: Detail) -> Prose:
        if detail == Detail.NONE:
            return ()
        if (digits := self.exercise.digits) and self.judge.is_rounded(term):
            return (f"It is close, but {digits} significant digits must be right.",)
        if detail == Detail.FULL:
            return verdict.explanation
        # For a key that is a number, the counterexample is the key.
        example = verdict.detail + " " if self.key.term.free and verdict.detail else ""
        if not (hint := verdict.hint):
            return (example.strip(),)
        return (example, *((NUDGES.get(hint.kind, ""),) if hint.mended else hint.words))


def _densities(term: Term) -> bool:
    return any(isinstance(part, Call) and part.name in DENSITIES for part in term.walk())


def _without_products(term: Term) -> Term:
    is_product = isinstance(term, Bind) and term.op == "product" and "oo" not in term.domain.key
    return _without_products(term.children[-1]) if is_product else term.map(_without_products)
