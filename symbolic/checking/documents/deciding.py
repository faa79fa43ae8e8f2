"""The verdict on each relation of a document.

It holds if the judge accepts it under some reading that the document allows. It is refuted only
if it is meant as an identity, nothing in it is unexplained, and every such reading fails.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from symbolic.checking.documents import customs
from symbolic.checking.documents.attempts import SECONDS, STEPS, Attempt, Search
from symbolic.checking.documents.context import Context
from symbolic.checking.documents.decimals import rounded
from symbolic.checking.documents.evidence import Evidence, depends_on
from symbolic.checking.documents.expanding import Form
from symbolic.checking.documents.probing import diverges, fails, holds, is_void, probe
from symbolic.checking.documents.ranges import bounded, has_corners
from symbolic.checking.documents.report import Link, Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.slips import slip
from symbolic.checking.documents.solving import wrong_step
from symbolic.checking.documents.statements import Statement
from symbolic.checking.judging import judge
from symbolic.checking.proofs import GLANCE, is_algebra
from symbolic.numeric import Budget, Finding
from symbolic.numeric.words import spelled
from symbolic.syntax import plain
from symbolic.terms.nodes import Rel, Term
from symbolic.terms.outcomes import Status

JUDGE_SECONDS = 1.0
MOST_JUDGEMENTS = 4
MOST_SUSPECTS = 2
FEWEST_POINTS = 3

_INTRODUCES = {
    ":=": "It is a definition.",
    "in": "It states a range.",
    "sim": "It names a distribution.",
    "to": "This relation is not checked.",
}
_DEFINITION = unchecked(Why.DEFINITION, "It is a definition, or a result that is quoted.")
_TOO_COSTLY = unchecked(Why.UNDECIDED, "It takes too much work to evaluate.")


def links(context: Context, statement: Statement) -> Iterator[Link]:
    for number, sign in enumerate(statement.chain.signs):
        relation = Relation(statement, number)
        left, right = (member.text for member in relation.members)
        outcome, token = vars(_outcome(context, relation)), sign.token
        yield Link(**outcome, place=token.place, relation=token.text, left=left, right=right)


def _outcome(context: Context, relation: Relation) -> Outcome:
    if relation.statement.passage.skipped:
        return unchecked(Why.SKIPPED, "A comment says to skip it.")
    if relation.sign.relation in _INTRODUCES:
        return unchecked(Why.DEFINITION, _INTRODUCES[relation.sign.relation])
    for member in relation.members:
        if member.problem:
            return member.problem
    if relation.is_range:
        return unchecked(Why.DEFINITION, "It states a range, or lists values.")
    try:
        outcome = _Trial(context, relation).outcome()
        return outcome.why and wrong_step(relation) or outcome
    except Exception as error:
        # One formula that the evaluator was not made for must not cost the rest of the book.
        return unchecked(Why.UNDECIDED, f"It could not be evaluated ({error}).")


class _Trial:
    def __init__(self, context: Context, relation: Relation) -> None:
        self.context, self.relation = context, relation
        self.search = Search(context, relation)
        self.excuse: Outcome | None = None  # why it may be right, though it was not confirmed
        self.judgements = 0

    def outcome(self) -> Outcome:
        attempts: list[Attempt] = []
        for attempt in self.search.attempts():
            if found := self._confirmed(attempt) or self._rounded(attempt):
                return found
            attempts.append(attempt)
        written = [attempt for attempt in attempts[:1] if not attempt.form.used]
        attempts.sort(key=lambda attempt: attempt.form.distance)
        suspects = attempts[:MOST_SUSPECTS]
        if self.relation.is_naming:  # a definition need not be defended
            suspects = [attempt for attempt in suspects if not self._doubt(attempt)]
        for attempt in [a for a in written if a not in suspects] + suspects:
            if "too much work" in attempt.finding.reason:
                break
            self.search.budget = Budget(STEPS, SECONDS)
            for other in self.search.variations(attempt):
                if found := self._confirmed(other):
                    return found
            if self.search.budget.spent:
                self.excuse = self.excuse or _TOO_COSTLY
        found = self.excuse or self._accusation(attempts)
        is_compared = attempts and not attempts[0].form.distance and attempts[0].form.used
        return _DEFINITION if found.why and self.relation.is_naming and not is_compared else found

    def _confirmed(self, attempt: Attempt) -> Outcome | None:
        """The judge's verdict, if the first look was promising and the verdict is good."""
        if not holds(attempt.finding):
            return None
        if reason := self._circular(attempt):
            self.excuse = reason
            return None
        claim = attempt.claim
        if is_algebra(claim, attempt.ranges.firm, self.search.budget, GLANCE):
            return _acceptance(replace(attempt, assumed=(), facts=()), Status.PROVED)
        if is_algebra(claim, attempt.givens, self.search.budget, GLANCE):
            return _acceptance(attempt, Status.PROVED)
        if self.judgements == MOST_JUDGEMENTS:
            return None
        self.judgements += 1
        verdict = judge(claim.left, claim.op, claim.right, attempt.givens, seconds=JUDGE_SECONDS)
        finding = verdict.finding or Finding(verdict.status)
        if not verdict.correct:
            self._reconsider(attempt, finding, verdict.detail)
        # Constraints that leave next to no points make a test worth nothing.
        elif verdict.status is Status.PROVED or finding.points >= FEWEST_POINTS or not claim.free:
            return _acceptance(attempt, verdict.status)
        return None

    def _reconsider(self, attempt: Attempt, finding: Finding, detail: str) -> None:
        """It held at the first points only: by accident, or throughout some region."""
        claim, givens = attempt.claim, attempt.givens
        if fails(finding):
            is_ranged = claim.free <= bounded(attempt.ranges.firm)
            inside = self.search.inside(attempt)
            if is_ranged or not has_corners(claim, givens) or (claim.op == "=" and fails(inside)):
                attempt.finding = finding
                return
        section = self.relation.statement.section
        if self.excuse or is_void(finding) or any(o.section != section for o in attempt.origins):
            return
        if finding.status is Status.REFUTED:
            message = f"It holds for some values only, and no range is stated. {detail}"
            self.excuse = unchecked(Why.CONDITION, message)
        else:
            self.excuse = unchecked(Why.UNDECIDED, detail)

    def _circular(self, attempt: Attempt) -> Outcome | None:
        """An equation is not borne out by its own solution, nor a proof by its theorem."""
        relation, here = self.relation, self.relation.statement
        for origin in attempt.origins:
            if here in origin.proofs and relation.is_naming and relation.is_first:
                return _DEFINITION
            is_later = origin.order > here.order and origin.section == here.section
            if is_later and not (
                relation.is_identity or origin in here.proofs or here.is_glossed_by(origin)
            ):
                return unchecked(Why.CONDITION, "It is an equation that is solved below.")
        return None

    def _rounded(self, attempt: Attempt) -> Outcome | None:
        if fails(attempt.finding) and (found := rounded(attempt.claim, self.relation)):
            if found.holds:
                return replace(found, using=tuple(origin.place for origin in attempt.origins))
            self.excuse = self.excuse or found
        return None

    def _doubt(self, attempt: Attempt) -> Outcome | None:
        if not fails(attempt.finding) and not diverges(attempt.finding):
            return unchecked(Why.UNDECIDED, attempt.finding.describe())
        return Evidence(self.context, self.relation, attempt).doubt()

    def _accusation(self, attempts: list[Attempt]) -> Outcome:
        doubts = []
        for attempt in attempts[:MOST_SUSPECTS]:
            if doubt := self._doubt(attempt):
                doubts.append(doubt)
            elif doubt := self._unsaid(attempt):
                return doubt
            else:
                return _refutation(attempt)
        lopsided = Form(self.relation.claim).lopsided
        return doubts[0] if doubts else depends_on(sorted(lopsided[0] | lopsided[1]))

    def _unsaid(self, attempt: Attempt) -> Outcome | None:
        """A condition that would make it right, and that the author may have had in mind."""
        likely, possible = customs.constraints(attempt.claim)
        if possible and attempt.slight_slip:
            possible = []
        guesses = ((*attempt.assumed, guess) for guess in likely + possible)
        others = () if attempt.is_complete else attempt.ranges.others()
        budget = Budget(STEPS)
        for assumed in filter(None, chain(attempt.ranges.unlikely(), guesses, others)):
            if holds(probe(attempt.claim, (*attempt.ranges.firm, *assumed), budget, 8)):
                message = f"It would hold if {plain(assumed[-1])}, which is not stated here."
                return unchecked(Why.CONDITION, message)
        return None


def _acceptance(attempt: Attempt, status: Status) -> Outcome:
    customary = (Rel("=", d.name, d.value) for d in attempt.form.used if d.is_custom)
    assuming = (*filter(None, [attempt.sense.note]), *_spelled([*customary, *attempt.assumed]))
    using = tuple(origin.place for origin in attempt.origins)
    return Outcome(
        str(Status.TESTED if attempt.sense.is_sample else status), using=using, assuming=assuming
    )


def _refutation(attempt: Attempt) -> Outcome:
    finding = attempt.finding
    point = {name: spelled(x) for name, x in (finding.counterexample or {}).items()}
    using = tuple(origin.place for origin in attempt.origins)
    if attempt.sense.varying:
        message = f"As {attempt.sense.note}, the two sides differ by more than a constant."
        return Outcome("refuted", message, None, point, using=using)
    if attempt.sense.is_sample:
        message = "It does not follow from linearity: it fails for a variable with three values."
        return Outcome("refuted", message, None, point)
    is_equation = attempt.claim.op == "="
    mended = (attempt.slight_slip or slip(attempt.claim, attempt.givens)) if is_equation else None
    assuming = tuple(filter(None, [attempt.sense.note]))
    return Outcome("refuted", finding.describe(), None, point, mended, using, assuming)


def _spelled(assumptions: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(plain, assumptions)))
