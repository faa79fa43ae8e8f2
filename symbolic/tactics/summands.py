"""A summand as a polynomial times z^k times gamma functions of k + c and of c - k."""

from __future__ import annotations

from dataclasses import dataclass, field

from symbolic.kernel import Facts
from symbolic.present.tidy import whole
from symbolic.tactics.products import (
    factored,
    is_call,
    linear,
    monomials,
    number,
    polynomial,
    product_of,
    separated,
)
from symbolic.terms.nodes import ONE, E, Sym, Term, rel

MOST_FACTORS = 12


@dataclass
class Summand:
    """The lists hold each c. The powers are `rising`^k times `falling`^(-k)."""

    rising: Term = ONE
    falling: Term = ONE
    above: list[Term] = field(default_factory=list)
    below: list[Term] = field(default_factory=list)
    falling_above: list[Term] = field(default_factory=list)
    falling_below: list[Term] = field(default_factory=list)

    @property
    def ratio(self) -> Term:
        return self.rising / self.falling

    @staticmethod
    def of(facts: Facts, body: Term, k: Sym) -> Summand | None:
        found, factors = Summand(), list[tuple[Term, int]]()
        for base, exponent in separated(facts, factored(facts, body), k)[1].powers:
            count = whole(exponent) or 0
            if k.name not in base.free:
                if not (line := linear(facts, exponent, k)):
                    return None
                found._take_power(facts, base, line[1])
            elif not 0 < abs(count) <= MOST_FACTORS:
                return None
            elif is_call(base, "gamma"):
                line = linear(facts, base.children[0], k)
                if not line or number(facts, line[1]) not in (1, -1):
                    return None
                lists = found._lists(rises=number(facts, line[1]) == 1)
                lists[count < 0].extend([facts.normal(line[0])] * abs(count))
            elif is_call(base, "binomial"):  # it may be zero, so the kernel has left it whole
                top, line = base.children[0], linear(facts, base.children[1], k)
                if count != 1 or k.name in top.free or not line or whole(line[1]) not in (1, -1):
                    return None
                rises = whole(line[1]) == 1
                found._lists(rises)[1].append(facts.normal(line[0] + 1))
                found._lists(not rises)[1].append(facts.normal(top - line[0] + 1))
            elif (line := linear(facts, base, k)) and facts.holds(rel(line[1], "!=", 0)):
                factors += [(facts.normal(line[0] / line[1]), 1 if count > 0 else -1)] * abs(count)
            elif count < 0 or polynomial(facts, base, k) is None:
                return None
        for c, direction in sorted(factors, key=lambda factor: _constant(facts, factor[0])):
            found._take_factor(facts, k, c, direction)
        return found

    def _lists(self, rises: bool) -> tuple[list[Term], list[Term]]:
        return (self.above, self.below) if rises else (self.falling_above, self.falling_below)

    def _take_power(self, facts: Facts, base: Term, rate: Term) -> None:
        if base != E and (number(facts, rate) or 0) < 0:
            self.falling = product_of([self.falling, base**-rate])
        else:
            self.rising = product_of([self.rising, base**rate])

    def _take_factor(self, facts: Facts, k: Sym, c: Term, direction: int) -> None:
        """(k + c)^direction joins a gamma function if it can, and a divisor always does."""
        rises = not facts.holds(rel(k + c, "<=", 0))
        if not facts.holds(rel(k + c, ">" if rises else "<", 0)):
            return
        c = c if rises else facts.normal(-c)
        above, below = self._lists(rises)
        after = facts.normal(c + 1)
        same, opposite = (above, below) if direction > 0 else (below, above)
        if c in same:
            same[same.index(c)] = after
        elif after in opposite:
            opposite[opposite.index(after)] = c
        elif direction < 0:
            for n, d in enumerate(below):
                if whole(facts.normal(c - d)) in range(MOST_FACTORS):
                    below[n] = after
                    return
            above.append(c)
            below.append(after)


def _constant(facts: Facts, term: Term) -> float:
    return float(sum(part.coefficient for part in monomials(facts, term) if not part.powers))
