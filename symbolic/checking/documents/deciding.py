"""The verdict on each relation of a document.

It holds if the judge accepts it under some reading that the document allows. It is refuted only
if it is meant as an identity, nothing in it is unexplained, and every such reading fails.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product

from symbolic.checking.documents import customs
from symbolic.checking.documents.ambiguity import in_base, readings
from symbolic.checking.documents.context import Context, Fact, Statement, is_gloss
from symbolic.checking.documents.definitions import Definition, head, named
from symbolic.checking.documents.evidence import doubt
from symbolic.checking.documents.expanding import Form, forms
from symbolic.checking.documents.probing import Givens, evaluable, fails, holds, probe
from symbolic.checking.documents.ranges import Ranges, bounded
from symbolic.checking.documents.report import Link, Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.slips import slip
from symbolic.checking.documents.senses import Sense, senses
from symbolic.checking.documents.decimals import rounded
from symbolic.checking.judging import judge
from symbolic.checking.proofs import is_algebra
from symbolic.numeric import Budget, Diverges, Finding
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.words import spelled
from symbolic.syntax import plain
from symbolic.terms.nodes import Rel, Term, Tuple
from symbolic.terms.outcomes import BadInput, Status

STEPS, SECONDS = 4_000_000, 30.0  # for one relation; the clock is only a backstop
JUDGE_SECONDS = 2.0
MOST_CONSTRAINTS = 5
MOST_SUSPECTS = 2

_INTRODUCES = {
    ":=": "It is a definition.",
    "in": "It states a range.",
    "sim": "It names a distribution.",
    "to": "This relation is not checked.",
}


def audit_section(context: Context, section: int) -> Iterator[Link]:
    for statement in context.sections.get(section, ()):
        for number in range(len(statement.chain.signs) if statement.is_displayed else 0):
            relation = Relation(statement, number)
            left, right = (member.text for member in relation.members)
            token = relation.sign.token
            outcome = vars(_outcome(context, relation))
            yield Link(**outcome, place=token.place, relation=token.text, left=left, right=right)


def _outcome(context: Context, relation: Relation) -> Outcome:
    if relation.statement.passage.skipped:
        return unchecked(Why.SKIPPED, "A comment says to skip it.")
    if relation.sign.relation in _INTRODUCES:
        return unchecked(Why.DEFINITION, _INTRODUCES[relation.sign.relation])
    for member in relation.members:
        if member.problem:
            return member.problem
    if any(
        isinstance(side, Tuple) or side.key.startswith("Bind('vector") for side in relation.sides
    ):
        return unchecked(Why.DEFINITION, "It lists values.")
    try:
        return _Trial(context, relation).outcome()
    except (ArithmeticError, BadInput, LookupError, RecursionError, TypeError, ValueError) as error:
        # One formula that the evaluator was not made for must not cost the rest of the book.
        return unchecked(Why.UNDECIDED, f"It could not be evaluated ({error}).")


@dataclass
class Attempt:
    """A form of the relation, the ranges that it was tried in, and what a first look found."""

    sense: Sense
    claim: Rel
    ranges: Ranges
    assumed: Givens
    finding: Finding
    facts: tuple[Fact, ...] = ()

    @property
    def form(self) -> Form:
        return self.sense.form

    @property
    def givens(self) -> Givens:
        return (*self.ranges.firm, *self.assumed, *(fact.term for fact in self.facts))


class _Trial:
    def __init__(self, context: Context, relation: Relation) -> None:
        self.context, self.relation, self.here = context, relation, relation.statement
        self.budget = Budget(STEPS, SECONDS)
        self.excuse: Outcome | None = None  # why it may be right, though it was not confirmed
        self.confirmations = 0

    def outcome(self) -> Outcome:
        attempts: list[Attempt] = []
        for form in forms(self.relation.claim, self._meanings):
            for attempt in self._attempts(form):
                if found := self._confirmed(attempt) or self._rounded(attempt):
                    return found
                attempts.append(attempt)
        attempts.sort(key=lambda attempt: attempt.form.distance)
        for attempt in attempts[:MOST_SUSPECTS]:
            for other in self._variations(attempt):
                if found := self._confirmed(other):
                    return found
        return self.excuse or self._accusation(attempts)

    def _meanings(self, name: Term) -> Iterator[Definition]:
        is_own = self.relation.is_naming and name in map(named, self.relation.sides)
        for definition in self.context.definitions.near([head(name)], self.here):
            assert (origin := definition.origin)
            is_earlier = origin.section == self.here.section and origin.order < self.here.order
            if is_earlier or not is_own:
                yield definition
        yield from customs.meanings(name, self.context.scopes[self.here.section])

    def _attempts(self, form: Form) -> Iterator[Attempt]:
        for sense in senses(form, self.here.members[0].term):
            if not self.budget.spent and (attempt := self._attempt(sense)):
                yield attempt

    def _attempt(self, sense: Sense) -> Attempt | None:
        form, claim = sense.form, evaluable(sense.claim)
        left, right = form.lopsided
        is_bare = any(named(side) and named(side) in left | right for side in form.claim.children)
        if is_bare and not self._is_constrained(claim) or left and right and is_estimated(claim):
            return None
        ranges = Ranges(claim, *self.context.stated(claim, self.here))
        for assumed in ranges.usual():
            finding = probe(claim, (*ranges.firm, *assumed), self.budget)
            if "no values were found" not in finding.reason:
                return Attempt(sense, claim, ranges, assumed, finding)
        return None

    def _is_constrained(self, claim: Rel) -> bool:
        return any(fact.term.free <= claim.free for fact in self._constraints) or any(
            not given.free.isdisjoint(claim.free)
            for given in self.context.givens[self.here.section]
        )

    @cached_property
    def _constraints(self) -> list[Fact]:
        symbols = Tuple(tuple(self.relation.sides)).free
        return self.context.constraints.near(symbols, self.here)[:MOST_CONSTRAINTS]

    def _variations(self, attempt: Attempt) -> Iterator[Attempt]:
        """The same form in other ranges and under constraints, and other readings of the text."""

        def looked(other: Attempt) -> Attempt:
            return replace(other, finding=probe(other.claim, other.givens, self.budget))

        if not (attempt.form.distance and is_estimated(attempt.claim)):
            facts = [fact for fact in self._constraints if fact.term.free & attempt.claim.free]
            for chosen in [(fact,) for fact in facts] + [tuple(facts[:2])] * (len(facts) > 1):
                given = [replace(f, term=self._as_in(attempt.form, f.term)) for f in chosen]
                yield looked(replace(attempt, facts=tuple(given)))
        if not attempt.form.distance:
            for assumed in attempt.ranges.others():
                if assumed != attempt.assumed:
                    yield looked(replace(attempt, assumed=assumed))
        for claim in self._other_readings():
            yield from self._attempts(replace(attempt.form, claim=attempt.form.applied(claim)))

    @staticmethod
    def _as_in(form: Form, equation: Term) -> Term:
        assert isinstance(equation, Rel)
        return evaluable(form.applied(equation))

    def _other_readings(self) -> Iterator[Rel]:
        relation = self.relation
        choices = [readings(member.term, member.text) for member in relation.members if member.term]
        pairs = sorted(product(*map(enumerate, choices)), key=lambda p: p[0][0] + p[1][0])
        others = [(left, right) for (_, left), (_, right) in pairs[1:24]]
        if r"\log" in relation.text:
            left, right = relation.sides
            others += [(in_base(left, base), in_base(right, base)) for base in (2, 10)]
        return (Rel(relation.claim.op, *sides) for sides in others)

    def _confirmed(self, attempt: Attempt) -> Outcome | None:
        """The judge's verdict, if a first look is promising and the verdict is good."""
        claim, firm = attempt.claim, attempt.ranges.firm
        if not holds(attempt.finding):
            is_open = attempt.finding.status is Status.UNDECIDED and not attempt.form.distance
            if not (is_open and is_algebra(claim, attempt.givens, self.budget)):
                return None
        origins = [d.origin for d in attempt.form.used if d.origin]
        origins += [fact.origin for fact in attempt.facts]
        if self._is_solved_later(origins):
            self.excuse = unchecked(Why.CONDITION, "It is an equation that is solved below.")
            return None
        using = tuple(dict.fromkeys(origin.place for origin in origins))
        customs = (Rel("=", d.name, d.value) for d in attempt.form.used if d.is_custom)
        assuming = (*filter(None, [attempt.sense.note]), *_spelled(customs))
        if is_algebra(claim, firm, self.budget):
            return Outcome("proved", using=using, assuming=assuming)
        if self.confirmations >= 4:
            return None
        self.confirmations += 1
        verdict = judge(claim.left, claim.op, claim.right, attempt.givens, seconds=JUDGE_SECONDS)
        if verdict.correct:
            assuming += _spelled(attempt.assumed)
            return Outcome(str(verdict.status), using=using, assuming=assuming)
        if verdict.finding and fails(verdict.finding) and self._is_fully_ranged(attempt):
            self.excuse = self._refutation(replace(attempt, finding=verdict.finding))
            self.confirmations = 4
        elif verdict.status is Status.REFUTED:
            message = f"It holds for some values only, and no range is stated. {verdict.detail}"
            self.excuse = self.excuse or unchecked(Why.CONDITION, message)
        else:
            self.excuse = self.excuse or unchecked(Why.UNDECIDED, verdict.detail)
        return None

    def _is_solved_later(self, origins: Iterable[Statement]) -> bool:
        relation = self.relation
        is_identity = relation.is_step and all(side.free for side in relation.sides)
        later = (o for o in origins if o.order > self.here.order and not is_gloss(o, self.here))
        return not is_identity and any(o.section == self.here.section for o in later)

    def _is_fully_ranged(self, attempt: Attempt) -> bool:
        """Whether the author has said where it should hold, so that any point there refutes it."""
        stated = bounded(attempt.ranges.firm)
        is_meant = self.relation.is_step or not self.relation.is_demanded
        is_plain = not (attempt.form.used or attempt.facts or attempt.form.distance)
        is_equation = attempt.claim.op == "=" or not self.relation.is_first
        return is_meant and is_plain and is_equation and attempt.claim.free <= stated

    def _rounded(self, attempt: Attempt) -> Outcome | None:
        if fails(attempt.finding) and (found := rounded(attempt.claim, self.relation)):
            using = tuple(d.origin.place for d in attempt.form.used if d.origin)
            return replace(found, using=using)
        return None

    def _accusation(self, attempts: list[Attempt]) -> Outcome:
        doubts = []
        for attempt in attempts[: 2 * MOST_SUSPECTS]:
            finding = attempt.finding
            diverges = any(isinstance(x, Diverges) for x in (finding.left, finding.right))
            if self.budget.spent:
                doubts.append(unchecked(Why.UNDECIDED, "It takes too much work to evaluate."))
            elif not fails(finding) and not diverges:
                doubts.append(unchecked(Why.UNDECIDED, finding.describe()))
            elif reason := doubt(self.context, self.relation, attempt) or self._unsaid(attempt):
                doubts.append(reason)
            else:
                return self._refutation(attempt)
        if self.relation.is_naming:
            return unchecked(Why.DEFINITION, "It is a definition, or a result that is quoted.")
        return doubts[0] if doubts else self._unknown()

    def _unknown(self) -> Outcome:
        lopsided = sorted(set.union(*Form(Rel("=", *self.relation.sides)).lopsided))
        listed = ", ".join(map(plain, lopsided[:3])) or "its symbols"
        return unchecked(Why.UNKNOWN, f"It depends on the meaning of {listed}.")

    def _unsaid(self, attempt: Attempt) -> Outcome | None:
        others = ((*assumed,) for assumed in attempt.ranges.others() if attempt.form.distance)
        guesses = ((*attempt.assumed, guess) for guess in customs.constraints(attempt.claim))
        for assumed in chain(guesses, others):
            if holds(probe(attempt.claim, (*attempt.ranges.firm, *assumed), self.budget, 4)):
                message = f"It would hold if {plain(assumed[-1])}, which is not stated."
                return unchecked(Why.CONDITION, message)
        return None

    def _refutation(self, attempt: Attempt) -> Outcome:
        finding = attempt.finding
        point = {name: spelled(x) for name, x in (finding.counterexample or {}).items()}
        using = tuple(dict.fromkeys(d.origin.place for d in attempt.form.used if d.origin))
        if attempt.sense.varying:
            message = f"As {attempt.sense.note}, the two sides differ by more than a constant."
            return Outcome("refuted", message, None, point, using=using)
        mended = slip(attempt.claim, attempt.givens)
        return Outcome("refuted", finding.describe(), None, point, mended, using)


def _spelled(assumptions: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(plain, assumptions)))
