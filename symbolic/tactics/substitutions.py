"""Changes of variable: affine, power, exponential, logarithmic, and to the odds."""

from dataclasses import dataclass

from symbolic.kernel import Facts, Theorem
from symbolic.kernel.axioms import Linearity, Substitution
from symbolic.present.page import Prose
from symbolic.proof.tools import Givens, chain, inside
from symbolic.tactics.forms import negated, tidy, written
from symbolic.tactics.products import factored, separated, sign
from symbolic.tactics.refusals import Depends
from symbolic.tactics.working import Link
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    REALS,
    ZERO,
    And,
    Bind,
    Interval,
    Rel,
    Sym,
    Term,
    call,
    rel,
)

POSITIVE, UNIT = Interval(ZERO, INFINITY), Interval(ZERO, ONE)


def cleaned(binder: Bind, givens: Givens) -> Theorem:
    """The binder with its powers collected and its constant factor outside."""
    facts = Facts.of(inside(givens, binder))
    steady, varying = separated(facts, factored(facts, binder.body), binder.variable)
    constant, body = written(facts, steady), written(facts, varying)
    return Theorem(givens, Linearity(binder, (constant,), (body,)))


@dataclass(frozen=True)
class Changes:
    """The changes of variable for one integral."""

    binder: Bind
    givens: Givens

    @property
    def u(self) -> Sym:
        taken = And((self.binder, self.binder.variable, *self.givens)).free
        return next((Sym(name) for name in "uvwysz" if name not in taken), fresh("u", taken))

    def affine(self, origin: Term, scale: Term, lead: Prose = ()) -> Link:
        """u = (x - origin) / scale"""
        x, facts = self.binder.variable, Facts.of(self.givens)
        forward = tidy(facts, origin + scale * self.u)
        return self._change((x - origin) / scale, forward, scale, REALS, REALS, lead)

    def power(self, c: Term, p: Term) -> Link:
        """u = c x^p"""
        inverse, forward = c * self.binder.variable**p, (self.u / c) ** (1 / p)
        return self._change(inverse, forward, p, POSITIVE, POSITIVE)

    def exponential(self, c: Term, k: Term) -> Link:
        """u = c e^(k x)"""
        inverse = c * call("exp", k * self.binder.variable)
        return self._change(inverse, call("ln", self.u / c) / k, k, REALS, POSITIVE)

    def logarithmic(self, direction: Term) -> Link:
        """u = ln x or -ln x"""
        inverse = direction * call("ln", self.binder.variable)
        return self._change(inverse, call("exp", direction * self.u), direction, POSITIVE, REALS)

    def odds(self) -> Link:
        """u = x / (1 - x)"""
        x, u = self.binder.variable, self.u
        return self._change(x / (1 - x), u / (1 + u), ONE, UNIT, POSITIVE)

    def _change(
        self,
        inverse: Term,
        forward: Term,
        slope: Term,
        source: Interval,
        target: Interval,
        lead: Prose = (),
    ) -> Link:
        """`inverse` maps all of `source` onto `target`, and rises if `slope` is positive."""
        facts, x = Facts.of(self.givens), self.binder.variable
        if not (direction := sign(facts, slope)):
            raise Depends("The change of variable", rel(slope, ">", 0), facts)
        ends = [
            limit
            if end == extreme or end in REALS.children or facts.holds(rel(end, "=", extreme))
            else tidy(facts, substitute(inverse, {x.name: end}))
            for end, extreme, limit in zip(
                self.binder.domain.children,
                source.children,
                target.children[::direction],
                strict=True,
            )
        ]
        shown = tidy(Facts.of(inside(self.givens, self.binder)), inverse)
        rule = Substitution(self.binder, self.u, Interval(*ends[::direction]), forward, inverse)
        changed = Theorem(self.givens, rule)
        assert isinstance(changed.right, Bind)
        theorem = chain(self.givens, changed, cleaned(changed.right, self.givens))
        return Link(theorem, (*lead, "put ", Rel("=", self.u, shown)))


def magnitude(facts: Facts, term: Term) -> Term:
    """The term or its negation, whichever is positive."""
    if not (known := sign(facts, term)):
        raise Depends("The change of variable", rel(term, "<", 0), facts)
    return tidy(facts, term) if known > 0 else negated(tidy(facts, term))
