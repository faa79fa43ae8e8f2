"""The ways in which a relation can be taken, each with a first look at whether it then holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from symbolic.checking.documents import customs, laws
from symbolic.checking.documents.ambiguity import in_base, readings
from symbolic.checking.documents.context import Context, Fact
from symbolic.checking.documents.definitions import Definition, head, named
from symbolic.checking.documents.expanding import Form, forms
from symbolic.checking.documents.probing import Givens, evaluable, holds, is_void, probe
from symbolic.checking.documents.ranges import Ranges
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.senses import Sense, senses
from symbolic.checking.documents.statements import Statement
from symbolic.numeric import Budget, Finding
from symbolic.numeric.breaks import is_linear
from symbolic.numeric.comparing import is_estimated
from symbolic.terms.nodes import Bind, Index, Rel, Sym, Term

STEPS, SECONDS = 2_000_000, 30.0  # for one relation; the clock is only a backstop
MOST_CONSTRAINTS = 4
MOST_READINGS = 24


@dataclass
class Attempt:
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
        if not attempt.form.distance:
            for assumed in dict.fromkeys(attempt.ranges.others()):
                if assumed != attempt.assumed:
                    yield self.looked(replace(attempt, assumed=assumed))
        if not (attempt.form.distance and self.relation.is_naming):
            for claim in self._other_readings():
                yield from self._attempts(replace(attempt.form, claim=attempt.form.applied(claim)))

    def looked(self, attempt: Attempt) -> Attempt:
        return replace(attempt, finding=probe(attempt.claim, attempt.givens, self.budget))

    def _meanings(self, name: Term, is_lopsided: bool) -> Iterator[Definition]:
        here, relation = self.here, self.relation
        is_own = relation.is_naming and name in map(named, relation.sides)
        if is_own and here.proofs and relation.is_first:
            yield from (
                d
                for d in self.context.definitions.near([head(name)], here)
                if d.origin in here.proofs
            )
        # What is said of f(x) is said of every x.
        quantities = (named(side) for side in relation.sides)
        is_argument = any(q and q.children and name in q.walk() and name != q for q in quantities)
        for definition in self.context.definitions.near([head(name)], here):
            assert (origin := definition.origin)
            if is_argument and not name.children and not here.assumes(origin):
                continue
            is_earlier = origin.order < here.order
            if is_own and not (is_earlier and origin.section == here.section):
                continue
            # A later x = ... is more often the solution of an equation than the meaning of x.
            is_plain = isinstance(name, Sym | Index) and not definition.is_decorated
            if is_lopsided or is_earlier or not is_plain or here.is_glossed_by(origin):
                yield definition
        yield from laws.meanings(name, self.context, here)
        yield from customs.meanings(name, self.context.scopes[here.section])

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
        if is_estimated(claim) and ((left and right) or any(x.children for x in left | right)):
            return None
        ranges = Ranges(claim, self.context.stated(claim, self.here))
        for assumed in ranges.usual():
            if not is_void(finding := probe(claim, (*ranges.firm, *assumed), self.budget)):
                return Attempt(sense, claim, ranges, assumed, finding)
        return None

    def _is_constrained(self, form: Form) -> bool:
        """Whether a lone name may be the solution of an equation, and not a new definition."""
        symbols = form.claim.free
        givens = self.context.givens[self.here.section]
        is_given = any(not given.free.isdisjoint(symbols) for given in givens)
        return is_given or (not form.used and bool(self._constraints(form.claim)))

    def _constraints(self, claim: Rel) -> list[Fact]:
        """The nearest equations among its symbols. Only the row above is worth solving by search."""
        here, found = self.here, []
        for fact in self.context.constraints.near(claim.free, here):
            origin, (left, right) = fact.origin, fact.term.children
            is_recent = origin.section == here.section and 0 < here.order - origin.order <= 3
            if fact.term.free <= claim.free and (is_recent or not self.relation.is_naming):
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
        facts = tuple(
            replace(fact, term=evaluable(attempt.form.applied(fact.term)))
            for fact in chosen
            if isinstance(fact.term, Rel)
        )
        for assumed in dict.fromkeys([attempt.assumed, attempt.ranges.needs]):
            yield (other := self.looked(replace(attempt, assumed=assumed, facts=facts)))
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
