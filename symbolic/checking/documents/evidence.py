"""Whether a relation that fails is an error, or could have been meant in some innocent way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from symbolic.checking.documents.attempts import Attempt
from symbolic.checking.documents.context import Context
from symbolic.checking.documents.definitions import Definition, head, is_name, named
from symbolic.checking.documents.notation import SIZE, UNSTATED
from symbolic.checking.documents.probing import fails, holds, probe
from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.slips import slip
from symbolic.numeric import Budget
from symbolic.numeric.plan import roles
from symbolic.syntax import plain
from symbolic.syntax.names import parts
from symbolic.syntax.vocabulary import ESTIMATES, QUANTITIES
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import Apply, Bind, Call, Index, Rel, Sym, Term

SMALLEST = 9  # nodes in a lone equation whose nearness to an identity is no accident
STEPS = 300_000
_DIFFERENTIAL = re.compile(r"(?<![\\a-zA-Z])d\}? ?(?:\\[a-zA-Z]|[a-zA-Z])")

_EQUATION = unchecked(Why.CONDITION, "It may be an equation that holds for some values only.")
_REDEFINED = unchecked(Why.DEFINITION, "It may give the name a new meaning.")


def depends_on(names: Iterable[Term]) -> Outcome:
    spelled = ("the limits" if name.free & UNSTATED else plain(name) for name in names)
    listed = ", ".join(list(dict.fromkeys(spelled))[:3]) or "its symbols"
    return unchecked(Why.UNKNOWN, f"It depends on the meaning of {listed}.")


@dataclass
class Evidence:
    context: Context
    relation: Relation
    attempt: Attempt

    def doubt(self) -> Outcome | None:
        """The reason not to call it wrong, if there is one."""
        if reason := self._misread() or self._unreliable():
            return reason
        if self.attempt.sense.varying:
            return self._proportion()
        if reason := self._not_an_identity():
            return reason
        if self._needs_slip() and not slip(self.attempt.claim, self.attempt.givens, slight=True):
            is_equation = not self._loose or not all(side.free for side in self.relation.sides)
            return _EQUATION if is_equation else depends_on(self._loose)
        return None

    def _misread(self) -> Outcome | None:
        """Notation that does not mean what arithmetic with real numbers makes of it."""
        relation, claim = self.relation, self.attempt.claim
        if relation.sign.relation == "approx" and claim.free:
            return unchecked(Why.APPROXIMATE, "An approximation has no stated error.")
        if relation.is_disowned:
            return unchecked(Why.CONDITION, "The text may be showing a mistake on purpose.")
        cut = relation.statement.chain.cut & {relation.number, relation.number + 1}
        if cut or any(member.is_guess for member in relation.members):
            return unchecked(Why.UNREADABLE, "It can be read in more than one way.")
        used = roles([claim])
        scalars = claim.free - used.counters - used.vectors
        odd = scalars & {"i", "I", *"d" * bool(_DIFFERENTIAL.search(relation.text))}
        for part in claim.walk():
            if isinstance(part, Bind) and SIZE in part.domain.free:
                odd |= {SIZE} if part.variable.name not in "ijkln" else set()
        return depends_on(map(Sym, sorted(odd))) if odd else None

    def _unreliable(self) -> Outcome | None:
        """Only what this section says in general can convict."""
        here, attempt = self.relation.statement, self.attempt
        for definition in attempt.form.used:
            if not (origin := definition.origin):
                if definition.is_custom:
                    return depends_on([definition.name])
            elif origin not in here.proofs and here not in origin.proofs:
                is_own = here.is_led_by(origin) or here.is_glossed_by(origin)
                is_reused = origin.order > here.order and not definition.is_decorated
                is_passing = definition.is_special_value or is_reused or definition.is_doubtful
                if origin.section != here.section or (is_passing and not is_own):
                    return depends_on([definition.name])
        unknown = [
            part
            for binder in attempt.claim.walk()
            if isinstance(binder, Bind)
            for part in binder.body.walk()
            if isinstance(part, Apply) and binder.variable.name in part.free
        ]
        unknown += (x for side in attempt.form.lopsided for x in side if isinstance(x, Apply))
        lopsided = [x for side in attempt.form.lopsided for x in side if x.children]
        if attempt.sense.is_sample:
            return unchecked(Why.UNKNOWN, "It depends on the distribution.")
        return depends_on(unknown + lopsided) if unknown or lopsided else None

    def _proportion(self) -> Outcome | None:
        attempt = self.attempt
        if attempt.sense.is_guess:
            return unchecked(Why.UNKNOWN, "Nothing says which symbol is the variable.")
        if new := sorted(attempt.form.lopsided[1]):
            return depends_on(new)
        is_unsure = self.relation.is_naming or not fails(attempt.finding)
        return _EQUATION if is_unsure or self._has_marked_symbol() else None

    def _not_an_identity(self) -> Outcome | None:
        relation, here = self.relation, self.relation.statement
        if self._is_theorem:
            return None
        if self._restates():
            return _REDEFINED if relation.starts_afresh or not self._is_one_thing() else None
        if relation.is_naming and self._loose:
            return depends_on(self._loose)
        if self.attempt.claim.op != "=":
            is_lone = relation.is_first and len(here.members) == 2
            is_claimed = here.is_announced and not relation.is_demanded
            return (
                _EQUATION
                if relation.is_first and (is_lone or relation.is_demanded) and not is_claimed
                else None
            )
        if not relation.is_step and self.attempt.claim.free and not self._works_out():
            is_small = sum(1 for _ in self.attempt.claim.walk()) < SMALLEST
            if relation.is_demanded or is_small or not all(side.free for side in relation.sides):
                return _EQUATION
        return None

    def _needs_slip(self) -> bool:
        """Whether failing is not enough: a slight change must also make it an identity."""
        relation, attempt = self.relation, self.attempt
        if not attempt.claim.free and not attempt.form.used and not attempt.sense.is_guess:
            return not fails(attempt.finding)
        is_lone = not relation.is_step and not self._works_out()
        is_set = relation.sign.relation == "!" or (relation.is_first and relation.is_demanded)
        is_unsure = relation.is_approximate or attempt.sense.is_guess or not fails(attempt.finding)
        has_unknowns = "Apply(" in attempt.form.claim.key or self._has_marked_symbol()
        is_quoted = any(d.origin and d.origin.is_law for d in attempt.form.used)
        return (
            is_lone or is_set or is_unsure or has_unknowns or is_quoted
            or self._restates() or bool(self._loose)
        )  # fmt: skip

    @cached_property
    def _loose(self) -> list[Term]:
        """The symbols on which one side depends, and the other does not."""
        loose, attempt = [], self.attempt
        for side, names in zip(attempt.claim.children, attempt.form.lopsided, strict=True):
            for name in sorted(names):
                twin = {head(name): Sym(head(name) + "'")}
                givens = (*attempt.givens, *(substitute(given, twin) for given in attempt.givens))
                if not holds(
                    probe(Rel("=", side, substitute(side, twin)), givens, Budget(STEPS), 6)
                ):
                    loose.append(name)
        return loose

    def _has_marked_symbol(self) -> bool:
        """Like an estimate that is not defined in symbols, and obeys an equation of its own."""
        for name in self.attempt.form.claim.free:
            known = parts(name)
            is_marked = known.accents or known.subscript in ESTIMATES or known.primes
            if is_marked and not self.context.definitions.near([name], self.relation.statement):
                return True
        return False

    @cached_property
    def _own(self) -> list[Definition]:
        """The other statements about the name that stands alone on one side."""
        sides = self.relation.sides if self.relation.is_naming else []
        own = [name for side in sides if (name := named(side))]
        return [d for d in self.attempt.form.used if any(d.at(name) is not None for name in own)]

    @property
    def _is_theorem(self) -> bool:
        """Whether it is a theorem set against its proof, or a proof against its theorem."""
        here = self.relation.statement
        return any(
            d.origin and (here in d.origin.proofs or d.origin in here.proofs) for d in self._own
        )

    def _restates(self) -> bool:
        """Whether it has the left side of another display, and so may redefine it."""
        sides = [side for side in self.relation.sides if named(side)]
        for definition in self._own:
            if (origin := definition.origin) and not origin.is_law:
                is_plain = isinstance(definition.name, Sym | Index) and not definition.is_decorated
                written = [member.term for member in origin.members]
                if is_plain or any(side in written or is_name(side) for side in sides):
                    return True
        return False

    def _is_one_thing(self) -> bool:
        """Whether the name is too particular to be used twice, unlike y or f(x)."""
        name = self._own[0].name
        known = parts(head(name))
        is_marked = known.accents or known.subscript or known.superscript or known.primes
        is_quantity = isinstance(name, Bind) or known.stem in QUANTITIES
        return bool(is_marked or is_quantity or (isinstance(name, Apply) and name.conditions))

    def _works_out(self) -> bool:
        """Whether one side is a sum, an integral, a derivative or a density, and the other its value."""
        return self.relation.is_naming or any(
            isinstance(part, Bind) or (isinstance(part, Call) and part.name in DENSITIES)
            for part in self.relation.sides[0].walk()
        )
