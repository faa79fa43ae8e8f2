"""Whether a relation that fails is an error, or could have been meant in some innocent way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from symbolic.checking.documents import shapes
from symbolic.checking.documents.attempts import Attempt
from symbolic.checking.documents.context import Context
from symbolic.checking.documents.definitions import Definition, head, is_name, named
from symbolic.checking.documents.notation import SIZE, UNSTATED
from symbolic.checking.documents.probing import fails, holds, probe
from symbolic.checking.documents.ranges import bounded, is_only_index
from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.statements import Statement
from symbolic.numeric import Budget
from symbolic.numeric.plan import roles
from symbolic.syntax import plain
from symbolic.syntax.names import parts
from symbolic.syntax.vocabulary import ESTIMATES, QUANTITIES
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import (
    PI,
    ZERO,
    Apply,
    Bind,
    Call,
    Const,
    E,
    Index,
    Member,
    Rel,
    Sym,
    Term,
)

SMALLEST = 9  # nodes in a lone equation whose nearness to an identity is no accident
STEPS = 300_000
_CONGRUENCE = (r"\equiv", "≡")
_DIFFERENTIAL = re.compile(r"(?<![\\a-zA-Z])d\}? ?(?:\\[a-zA-Z]|[a-zA-Z])")

_EQUATION = unchecked(Why.CONDITION, "It may be an equation that holds for some values only.")
_CONDITION = unchecked(Why.CONDITION, "It may be a condition, or rest on one.")
_OPPOSITES = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<=", "!=": "="}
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
        if self.attempt.claim.op != "=":
            return self._inequality()
        if reason := self._not_an_identity():
            return reason
        if self._needs_slip() and not self.attempt.slight_slip:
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
        if not claim.free:
            is_modular = relation.sign.token.text in _CONGRUENCE or re.search(
                r"\bmod(?!e)", relation.words
            )
            if is_modular or shapes.is_in_other_units(claim, self.attempt.finding):
                return unchecked(
                    Why.UNKNOWN, "The two numbers may be in other units, or congruent."
                )
        if isinstance(relation.sides[0], Const) or self._redefines_constant():
            return _REDEFINED
        if claim.free and claim.free <= set("ABC"):
            return unchecked(Why.UNKNOWN, "Its letters may be events or matrices.")
        used = roles([claim])
        wholes = (need.element.free for need in self.attempt.givens if isinstance(need, Member))
        scalars = claim.free.difference(used.counters, used.vectors, *wholes)
        odd = scalars & {"i", "I", *"d" * bool(_DIFFERENTIAL.search(relation.text))}
        for part in claim.walk():
            if shapes.is_slope(part) and part.children[0].free.isdisjoint(part.children[-1].free):
                odd |= part.children[-1].free  # these must depend on the variable
            if isinstance(part, Bind) and SIZE in part.domain.free:
                odd |= {SIZE} if part.variable.name not in "ijkln" else set()
        return depends_on(map(Sym, sorted(odd))) if odd else None

    def _redefines_constant(self) -> bool:
        """Whether this section gives π or e a value of its own."""
        here, claim = self.relation.statement, self.attempt.claim
        used = [head(constant) for constant in (PI, E) if constant.key in claim.key]
        return any(
            fact.origin.section == here.section for fact in self.context.constants.near(used, here)
        )

    def _unreliable(self) -> Outcome | None:
        """Only what the document says in general can convict."""
        attempt = self.attempt
        if passing := [d.name for d in attempt.form.used if self._is_passing(d)]:
            return depends_on(passing)
        if attempt.ignores_facts:
            return unchecked(Why.UNDECIDED, "No values were found that meet the assumptions.")
        unknown: list[Term] = [
            part
            for binder in attempt.claim.walk()
            if isinstance(binder, Bind)
            for part in binder.body.walk()
            if isinstance(part, Apply) and not is_only_index(binder.variable, part)
        ]
        unknown += (x for side in attempt.form.lopsided for x in sorted(side) if x.children)
        return depends_on(unknown) if unknown else None

    def _is_passing(self, definition: Definition) -> bool:
        """Whether it may have been meant for another place than this."""
        here, origin = self.relation.statement, definition.origin
        if not origin:
            return definition.is_custom
        if origin in here.proofs or here in origin.proofs or here.assumes(origin):
            return False
        if origin.section != here.section:
            return (
                origin.order > here.order
                or shapes.size(self.relation.claim) < SMALLEST
                or definition.is_doubtful
            )
        is_reused = origin.order > here.order and not definition.is_decorated
        return definition.is_special_value or definition.is_doubtful or is_reused

    def _proportion(self) -> Outcome | None:
        attempt = self.attempt
        if attempt.sense.is_guess:
            return unchecked(Why.UNKNOWN, "Nothing says which symbol is the variable.")
        if new := sorted(attempt.form.lopsided[1]):
            return depends_on(new)
        # Authors also write ∝ for a logarithm from which they drop terms.
        is_loose = self.relation.sign.relation == "propto" and any(
            map(shapes.is_sum, self.relation.sides)
        )
        is_unsure = self.relation.is_naming or is_loose or not fails(attempt.finding)
        return _EQUATION if is_unsure or self._has_marked_symbol() else None

    def _inequality(self) -> Outcome | None:
        """It must be claimed, and fail throughout or at a point of the range that is stated."""
        relation, attempt, here = self.relation, self.attempt, self.relation.statement
        is_calculation = len(here.members) > 2 and not relation.is_demanded
        if not (is_calculation or here.is_announced) or not fails(attempt.finding):
            return _CONDITION
        if attempt.claim.free <= bounded(attempt.ranges.firm) and not relation.is_approximate:
            return None
        if attempt.form.distance or self._has_marked_symbol() or "Apply(" in attempt.form.claim.key:
            return _CONDITION
        opposite = Rel(_OPPOSITES[attempt.claim.op], *attempt.claim.children)
        is_hopeless = holds(probe(opposite, attempt.givens, Budget(STEPS), 14))
        return None if is_hopeless and not relation.is_first else _CONDITION

    def _not_an_identity(self) -> Outcome | None:
        relation, claim = self.relation, self.attempt.claim
        if self.attempt.sense.is_sample:
            is_simple = (
                shapes.is_mirrored(relation.claim) or shapes.size(relation.claim) < 2 * SMALLEST
            )
            is_special = is_simple or self.attempt.ranges.stated.has_binary or relation.is_demanded
            return unchecked(Why.UNKNOWN, "It depends on the distribution.") if is_special else None
        if ZERO in relation.sides and any(map(shapes.is_slope, relation.sides)):
            return _EQUATION
        if self._is_theorem:
            return None
        if self._restates():
            return _REDEFINED if relation.starts_afresh or not self._is_one_thing() else None
        if relation.is_naming:
            if set(map(named, relation.sides)) & set(chain(*self.attempt.form.names)):
                return _REDEFINED  # a recurrence, or an update
            return None
        if not relation.is_step and claim.free and not self._works_out():
            is_bare = shapes.size(claim) < SMALLEST or not all(side.free for side in relation.sides)
            return (
                _EQUATION
                if relation.is_demanded or is_bare or shapes.is_mirrored(relation.claim)
                else None
            )
        return None

    def _needs_slip(self) -> bool:
        """Whether failing is not enough: a slight change must also make it an identity."""
        relation, attempt, here = self.relation, self.attempt, self.relation.statement
        if not fails(attempt.finding) or attempt.sense.is_guess or relation.is_approximate:
            return True
        if not attempt.claim.free and not attempt.form.used:
            return False
        left = relation.sides[0]
        may_define = isinstance(left, Call) and not any(x.children for x in left.args)
        label = here.members[0].term and named(here.members[0].term)
        components = [shapes.components(side) for side in attempt.claim.children]
        near = self.context.definitions.near(attempt.form.claim.free, here)
        return any(
            (
                not relation.is_step and not self._works_out(),
                relation.is_first
                and (relation.is_demanded or (may_define and not self._works_out())),
                relation.sign.relation == "!" or relation.sign.token.text in _CONGRUENCE,
                isinstance(label, Sym | Index)
                and not relation.is_naming
                and head(label) in attempt.claim.free,
                components[0] != components[1] or shapes.may_be_implicit(attempt.claim),
                any(isinstance(x, Index) and len(x.indices) > 1 for x in attempt.claim.walk()),
                shapes.only_drops_terms(relation.claim)
                or shapes.is_asymptotic(attempt.claim, attempt.finding),
                any(d.is_instance and d.origin and _precedes(d.origin, here) for d in near),
                "Apply(" in attempt.form.claim.key,
                any(map(self._is_hearsay, attempt.form.used)),
                self._has_marked_symbol() or self._restates() or self._loose,
            )
        )

    def _is_hearsay(self, definition: Definition) -> bool:
        """Whether it comes from a distribution's name or another section, or may be a solution."""
        if not (origin := definition.origin):
            return False
        is_solution = isinstance(definition.name, Sym) and not definition.is_decorated
        return origin.is_law or is_solution or origin.section != self.relation.statement.section

    @cached_property
    def _loose(self) -> list[Term]:
        """The symbols on which one side depends, and the other does not."""
        loose, attempt = [], self.attempt
        for side, names in zip(attempt.claim.children, attempt.form.lopsided, strict=True):
            for name in sorted(names):
                twin = {head(name): Sym(head(name) + "'")}
                givens = (*attempt.givens, *(substitute(given, twin) for given in attempt.givens))
                if not holds(
                    probe(Rel("=", side, substitute(side, twin)), givens, Budget(STEPS), 2)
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
        """Whether a sum, an integral, a derivative or a density is given its value."""
        return self.relation.is_naming or any(
            isinstance(part, Bind) or (isinstance(part, Call) and part.name in DENSITIES)
            for part in self.relation.sides[0].walk()
        )


def _precedes(origin: Statement, here: Statement) -> bool:
    return origin.section == here.section and origin.order < here.order
