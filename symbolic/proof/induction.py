"""Induction: calculate under `.base`, calculate under `.step` citing `.hypothesis`, then `.qed`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from symbolic.kernel import Refusal, Theorem, rules
from symbolic.present.page import Prose
from symbolic.proof.citing import known
from symbolic.proof.derivation import Claim, Derivation
from symbolic.proof.errors import explained
from symbolic.proof.search import restated
from symbolic.proof.tools import Givens
from symbolic.syntax import symbol_name
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Bind, Member, Num, Rel, Sym, Term, lift
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.proof.context import Context


@dataclass(frozen=True)
class Induction:
    context: Context
    givens: Givens
    statement: Term
    variable: Sym
    start: Term
    base: Context
    step: Context
    hypothesis: Derivation

    @staticmethod
    def begin(context: Context, statement: Term, on: str, start: int, for_all: str) -> Induction:
        n, givens = Sym(symbol_name(on)), context.stated
        ranged: Givens = ()
        if for_all:
            match context.read(for_all):
                case Member(Sym() as r, domain) as member:
                    statement, ranged = Bind("all", r, domain, statement), (member,)
                    givens = tuple(given for given in givens if r.name not in given.free)
                case _:
                    raise BadInput(f'for_all needs a range, like "r in (0, oo)", not "{for_all}".')
        first, later = rules.induction_givens(givens, statement, n, lift(start))
        base = replace(context, stated=first + ranged, known=())
        step = replace(context, stated=later[:-1] + ranged, hidden=(statement,), known=())
        with explained("The statement may have no value.", givens):
            assumed = Theorem(later, rules.Algebra(statement))
        hypothesis = known(assumed, "the induction hypothesis")
        return Induction(context, givens, statement, n, lift(start), base, step, hypothesis)

    def qed(self, base: Derivation, step: Derivation) -> Derivation:
        n, start, statement = self.variable, self.start, self.statement
        assert isinstance(start, Num)
        first, later = rules.induction_givens(self.givens, statement, n, start)
        with explained("The base and the step do not make a proof.", self.givens):
            cases = self._for(base, start, first), self._for(step, n + 1, later)
            theorem = Theorem(self.givens, rules.Induction(statement, n, start, *cases))
            if isinstance(statement, Bind):
                rule = rules.Specialise(statement, statement.variable)
                theorem = Theorem(self.context.stated, rule, [theorem])
        every: Prose = (" and every ", statement.variable) if isinstance(statement, Bind) else ()
        onward: Prose = ("If it holds for ", n, *every, ", then for ", n + 1, ":")
        whole = self.context.proof(("For ", Rel("=", n, start), ":"), base, onward, step)
        claim = Claim(theorem.statement, theorem)
        return replace(whole, claims=(claim,), general=whole.general | n.free)

    def _for(self, derivation: Derivation, value: Term, givens: Givens) -> Theorem:
        """What the derivation shows, in the very words that the rule of induction wants."""
        goal = substitute(self.statement, {self.variable.name: value})
        if derivation.theorem is None:
            raise Refusal("a case that is only tested proves nothing")
        if not isinstance(goal, Bind):
            return restated(derivation.theorem, goal, givens)
        within = rules.givens_inside(givens, goal.variable, goal.domain)
        each = restated(derivation.theorem, goal.body, within)
        return Theorem(givens, rules.Generalise(goal.variable, goal.domain, each))
