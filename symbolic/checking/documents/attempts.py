"""The ways in which a relation can be taken, each with a first look at whether it then holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from symbolic.checking.documents import customs, laws
from symbolic.checking.documents.ambiguity import in_base, readings
from symbolic.checking.documents.context import Context, Fact
from symbolic.checking.documents.definitions import Definition, head, named
from symbolic.checking.documents.expanding import Form, forms
from symbolic.checking.documents.probing import Givens, evaluable, holds, is_void, probe
from symbolic.checking.documents.ranges import Ranges, Stated, away_from_edges, with_equations
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.senses import Sense, senses
from symbolic.checking.documents.slips import slip
from symbolic.checking.documents.statements import Statement
from symbolic.checking.proofs import GLANCE, is_algebra
from symbolic.numeric import Budget, Finding, witness
from symbolic.numeric.breaks import is_linear
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.plan import roles
from symbolic.terms.nodes import INFINITY, And, Bind, Index, Rel, Sym, Term
from symbolic.terms.outcomes import Status

STEPS, SECONDS = 1_200_000, 30.0  # for each stage of a search; the clock is only a backstop
MOST_CONSTRAINTS = 4
MOST_READINGS = 24
RECENT = 12  # passages before a heading that may still bear on what follows it


@dataclass(eq=False)
class Attempt:
    sense: Sense
    claim: Rel
    ranges: Ranges
    assumed: Givens
    finding: Finding
    facts: tuple[Fact, ...] = ()
    ignores_facts: bool = False  # no point was found that meets the text's assumptions

    @property
    def form(self) -> Form:
        return self.sense.form

    @property
    def givens(self) -> Givens:
        return with_equations((*self.ranges.firm, *self.assumed), [f.term for f in self.facts])

    @property
    def is_complete(self) -> bool:
        """Whether only a range can be missing for it to hold."""
        return not (self.form.distance or self.sense.is_guess)

    @cached_property
    def slight_slip(self) -> str | None:
        return slip(self.claim, self.givens, slight=True)

    @property
    def origins(self) -> list[Statement]:
        """The statements of the document that it rests on."""
        found = [d.origin for d in self.form.used] + [fact.origin for fact in self.facts]
        return list(dict.fromkeys(filter(None, found)))


class Search:
    def __init__(self, context: Context, relation: Relation) -> None:
        self.context, self.relation, self.here = context, relation, relation.statement
        self.budget = Budget(STEPS, SECONDS)

    def attempts(self) -> Iterator[Attempt]:
        """With its names replaced, in the usual ranges."""
        for form in forms(self.relation.claim, self._meanings):
            yield from self._attempts(form)

    def variations(self, attempt: Attempt) -> Iterator[Attempt]:
        """Under the document's constraints, in other ranges, and with the text read otherwise."""
        facts = self._constraints(attempt.form.claim)
        if not (attempt.form.distance and is_estimated(attempt.claim)):
            for chosen in [[fact] for fact in facts] + [facts[:2]] * (len(facts) > 1):
                yield from self._constrained(attempt, chosen)
        if not (attempt.form.distance and self.relation.is_naming):
            for claim in self._other_readings():
                yield from self._attempts(replace(attempt.form, claim=attempt.form.applied(claim)))
        for assumed in dict.fromkeys(attempt.ranges.others()) if attempt.is_complete else ():
            if assumed != attempt.assumed:
                other = self.looked(replace(attempt, assumed=assumed))
                yield from [other] * (holds(other.finding) and holds(self.inside(other)))

    def looked(self, attempt: Attempt) -> Attempt:
        return replace(attempt, finding=probe(attempt.claim, attempt.givens, self.budget))

    def _first_look(self, attempt: Attempt) -> Attempt:
        """Algebra is quicker than quadrature, but givens that no point meets prove anything."""
        claim, givens = attempt.claim, attempt.givens
        is_evident = _is_costly(claim) and is_algebra(claim, givens, self.budget, GLANCE)
        if is_evident and witness(givens) is not None:
            return replace(attempt, finding=Finding(Status.TESTED))
        return self.looked(attempt)

    def inside(self, attempt: Attempt) -> Finding:
        """A look at points where no count is 0 or 1."""
        claim, givens = attempt.claim, attempt.givens
        return probe(claim, (*givens, *away_from_edges(claim, givens)), self.budget)

    def _meanings(self, name: Term, is_lopsided: bool) -> Iterator[Definition]:
        near = self.context.definitions.near([head(name)], self.here)
        if self.relation.is_naming and name in map(named, self.relation.sides):
            yield from self._other_statements(near)
        else:
            yield from (d for d in near if self._may_mean(name, d, is_lopsided))
        yield from laws.meanings(name, self.context, self.here)
        yield from customs.meanings(name, self.context.scopes[self.here.section])

    def _other_statements(self, near: list[Definition]) -> Iterator[Definition]:
        """A theorem is set against the end of its proof, and anything else against its past."""
        here = self.here
        for proof in reversed(here.proofs) if self.relation.is_first else ():
            yield from (
                d for d in near if d.origin is proof and (d.value.free or not proof.is_case)
            )
        for definition in near:
            assert (origin := definition.origin)
            is_special = origin.is_case and not definition.value.free
            if origin.section == here.section and origin.order < here.order and not is_special:
                yield definition

    def _may_mean(self, name: Term, definition: Definition, is_lopsided: bool) -> bool:
        assert (origin := definition.origin)
        here = self.here
        if here.assumes(origin):
            return True
        is_plain = isinstance(name, Sym | Index) and not definition.is_decorated
        if origin.section != here.section and not 0 < here.display - origin.display <= RECENT:
            is_general = not is_plain or not (origin.is_displayed or definition.is_special_value)
            return is_lopsided and is_general and origin.order < here.order
        quantities = (q for side in self.relation.sides if (q := named(side)))
        if not name.children and any(name in quantity.walk() for quantity in quantities):
            return False  # what is said of f(x) is said of every x
        if origin.display != here.display:  # with N = 0, much that is wrong would hold
            if definition.is_instance and (not is_lopsided or self.relation.is_naming):
                return False
            if origin.is_case and not definition.value.free:
                return False
        # A later x = ... is more often the solution of an equation than the meaning of x.
        return is_lopsided or origin.order < here.order or not is_plain

    def _attempts(self, form: Form) -> Iterator[Attempt]:
        for sense in senses(form, self.here.members[0].term):
            if not self.budget.spent and (attempt := self._attempt(sense)):
                yield attempt

    def _attempt(self, sense: Sense) -> Attempt | None:
        claim = evaluable(sense.claim)
        left, right = sense.form.lopsided
        is_bare = any(named(side) in left | right for side in sense.form.claim.children)
        if is_bare and not self._is_constrained(sense.form):
            return None
        unknown = roles([claim]).functions & (claim.left.free ^ claim.right.free)
        origins = (d.origin for d in sense.form.used if d.origin)
        is_remote = self.relation.is_naming and not any(self.here in o.proofs for o in origins)
        if (left and right) and (sense.form.used or _is_costly(claim)):
            return None
        if _is_costly(claim) and (unknown or (is_remote and (left or right))):
            return None
        facts = self._assumed(sense.form)
        whole = And((claim, *(fact.term for fact in facts)))
        ranges = Ranges(claim, self.context.stated(whole, self.here))
        for kept in dict.fromkeys([facts, ()]):
            for assumed in ranges.usual():
                unseen = Finding(Status.UNDECIDED)
                attempt = self._first_look(
                    Attempt(sense, claim, ranges, assumed, unseen, kept, kept != facts)
                )
                if not is_void(attempt.finding):
                    return attempt
        return None

    def _assumed(self, form: Form) -> tuple[Fact, ...]:
        """The equations among its symbols that the text assumes for this very display."""
        found: list[Fact] = []
        for fact in self.context.assumptions.near(form.claim.free, self.here):
            if self.here.assumes(fact.origin) and len(found) < MOST_CONSTRAINTS:
                assert isinstance(fact.term, Rel)
                term = form.applied(fact.term)
                is_about = len(term.free - form.claim.free) <= (not any(map(named, term.children)))
                if is_about and term.left != term.right and self._constrains(fact):
                    found.append(replace(fact, term=term))
        return tuple(found)

    def _is_constrained(self, form: Form) -> bool:
        """Whether a lone name may be the solution of an equation, and not a new definition."""
        symbols = form.claim.free
        givens = self.context.givens[self.here.section]
        is_given = any(not given.free.isdisjoint(symbols) for given in givens)
        return is_given or (not form.used and bool(self._constraints(form.claim)))

    def _constraints(self, claim: Rel) -> list[Fact]:
        """The nearest equations among its symbols. Only the row above is worth a search."""
        here, found = self.here, list[Fact]()
        for fact in self.context.constraints.near(claim.free, here):
            origin, (left, right) = fact.origin, fact.term.children
            is_recent = origin.section == here.section and 0 < here.order - origin.order <= 3
            is_assumed = here.assumes(origin) and not origin.is_displayed
            is_ahead = (
                origin.is_displayed and origin.order > here.order and not here.is_glossed_by(origin)
            )
            if is_ahead and self.relation.is_identity:
                continue
            is_new = not is_assumed and {left, right} != set(self.relation.sides)
            if (
                is_new
                and fact.term.free <= claim.free
                and (is_recent or not self.relation.is_naming)
            ):
                is_easy = any(is_linear(left - right, name) for name in fact.term.free)
                is_total = Bind in (type(left), type(right)) and not is_estimated(fact.term)
                if (is_easy or is_total or origin is here.above) and self._constrains(fact):
                    found.append(fact)
            if len(found) == MOST_CONSTRAINTS:
                break
        return found

    def _constrains(self, fact: Fact) -> bool:
        """An identity says nothing about its symbols."""
        if (known := self.context.identities.get(fact)) is None:
            assert isinstance(fact.term, Rel)
            claim = evaluable(fact.term)
            found = probe(claim, Ranges(claim).usual()[0], Budget(STEPS))
            known = self.context.identities[fact] = holds(found) or not found.counterexample
        return not known

    def _constrained(self, attempt: Attempt, chosen: list[Fact]) -> Iterator[Attempt]:
        facts = attempt.facts + tuple(
            replace(fact, term=evaluable(attempt.form.applied(fact.term)))
            for fact in chosen
            if isinstance(fact.term, Rel)
        )
        # A theorem about every other point excludes the very root that its proof solves for.
        firm = tuple(given for given in attempt.ranges.firm if getattr(given, "op", "") != "!=")
        if not self.relation.is_identity:
            attempt = replace(attempt, ranges=Ranges(attempt.claim, Stated(firm)))
        for assumed in dict.fromkeys([attempt.assumed, attempt.ranges.needs]):
            other = self.looked(replace(attempt, assumed=assumed, facts=facts))
            if holds(other.finding) and (
                not self.relation.is_identity or holds(self.inside(other))
            ):
                yield other
            if not is_void(other.finding):
                return

    def _other_readings(self) -> Iterator[Rel]:
        relation = self.relation
        choices = [readings(member.term, member.text) for member in relation.members if member.term]
        pairs = sorted(product(*map(enumerate, choices)), key=lambda p: p[0][0] + p[1][0])
        others = [(left, right) for (_, left), (_, right) in pairs[1:MOST_READINGS]]
        if r"\log" in relation.text:
            left, right = relation.sides
            others += [(in_base(left, base), in_base(right, base)) for base in (2, 10)]
        return (Rel(relation.claim.op, *sides) for sides in others)


def _is_costly(claim: Rel) -> bool:
    return "Bind('integral'" in claim.key or (INFINITY.key in claim.key and is_estimated(claim))
