"""The signs that a defined term can take under the facts. Decided exactly, never by sampling."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations_with_replacement
from math import floor
from typing import TYPE_CHECKING

from symbolic.kernel.linear import lower_and_upper
from symbolic.kernel.polynomials import (
    COMPOUND,
    Exponent,
    Monomial,
    Poly,
    Row,
    add,
    constant,
    number,
    primitive,
    scale,
    spell,
)
from symbolic.kernel.quantified import instances
from symbolic.kernel.refusal import Refusal
from symbolic.terms.binding import body_at
from symbolic.terms.nodes import (
    ONE,
    PI,
    Add,
    Bind,
    Call,
    Choices,
    Const,
    Div,
    Interval,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Term,
    call,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

Signs = frozenset[int]

ANY, POSITIVE, NEGATIVE, NOUGHT = map(frozenset[int], [{-1, 0, 1}, {1}, {-1}, {0}])
HALF = Fraction(1, 2)
CONSTANTS = {"pi": Fraction("3.14159"), "e": Fraction("2.71828"), "euler": Fraction("0.57721")}
LAST_DIGIT = Fraction("0.00001")


@cache
def _times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


@cache
def _plus(left: Signs, right: Signs) -> Signs:
    if -1 in _times(left, right):
        return ANY
    return frozenset(a or b for a in left for b in right)


def _of_number(value: Fraction | int) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NOUGHT


class SignFinder:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def of(self, term: Term) -> Signs:
        return self.facts.remember(("sign", term), lambda: self._of(term), meanwhile=ANY)

    def _of(self, term: Term) -> Signs:
        poly = self.facts.raw(term)
        if (value := number(poly)) is not None:
            return _of_number(value)
        outer = self.facts.outer
        if outer and not self.facts.varies(term) and len(signs := outer.signs.of(term)) == 1:
            return signs
        # As written first: (x - m)^2 + 1 shows its sign before it is multiplied out.
        signs = self._as_written(term)
        if len(signs) > 1:
            signs &= self._of_poly(self.facts.poly(term))
        if len(signs) > 1 and len(poly) > 1:
            signs &= self._of_product(*self.facts.ring.factor(poly))
        return signs

    def _as_written(self, term: Term) -> Signs:
        match term:
            case Add(terms):
                return reduce(_plus, map(self.of, terms), NOUGHT)
            case Mul(factors):
                return reduce(_times, map(self.of, factors), POSITIVE)
            case Neg(operand):
                return _times(NEGATIVE, self.of(operand))
            case Div(numerator, denominator):
                return _times(self.of(numerator), self.of(denominator) - NOUGHT)
            case Pow(base, exponent):
                return self._of_power(self.of(base), self.facts.ring.exponent(exponent))
            case Call("exp" | "gamma" | "factorial" | "beta" | "cosh" | "zeta"):
                return POSITIVE
            case Call("sqrt" | "abs", (x,)):
                return frozenset(s * s for s in self.of(x))
            case Call("ln", (x,)):
                return self.of(x - 1)
            case Call("erf" | "arctan" | "arcsin", (x,)):
                return self.of(x)
            case Call("sin" | "cos" as name, (x,)):
                return self._of_sine(x if name == "sin" else x + PI / 2)
            case Call("polygamma", (Num(order), _)) if order:
                return _of_number(1 if order % 2 else -1)
            case Bind("sum" | "integral" | "product" | "max" | "min", _, domain) if not isinstance(
                domain, Choices
            ):
                return self._of_binder(term)
        return ANY

    def _of_sine(self, x: Term) -> Signs:
        for half_turns in 0, -1, 1:
            ends = self.of(x - half_turns * PI) | self.of((half_turns + 1) * PI - x)
            if -1 not in ends:
                return _times(ends | POSITIVE, NEGATIVE if half_turns else POSITIVE)
        return ANY

    def _of_binder(self, binder: Bind) -> Signs:
        if self.facts.outer and not self.facts.varies(binder):
            return self.facts.outer.signs.of(binder)
        variable, inner = self.facts.inside(binder.domain)
        try:
            signs = inner.signs.of(body_at(binder, variable))
        except Refusal:  # it was shown to be defined only once it was written out
            return ANY
        if binder.op == "product":
            return POSITIVE | signs
        if isinstance(binder.domain, Range | Interval):  # the other domains are never empty
            low, high = binder.domain.children
            if not self.facts.holds(rel(low, "<" if binder.op == "integral" else "<=", high)):
                signs |= NOUGHT
        return _plus(signs, signs)

    def _of_power(self, signs: Signs, exponent: Exponent) -> Signs:
        if signs == POSITIVE or exponent == 0:
            return POSITIVE
        if isinstance(exponent, Term):
            return signs | POSITIVE
        if exponent % 2 != 1:
            signs = frozenset(s * s for s in signs)
        return signs - NOUGHT if exponent < 0 else signs

    def _of_product(self, coefficient: Fraction | int, monomial: Monomial) -> Signs:
        powers = (self._of_power(self.of_base(base), exponent) for base, exponent in monomial)
        return reduce(_times, powers, _of_number(coefficient))

    def of_base(self, base: Term) -> Signs:
        def find() -> Signs:
            if isinstance(base, Num):
                return _of_number(base.value)
            outer = self.facts.outer
            if outer and not self.facts.varies(base) and len(outer.signs.of_base(base)) == 1:
                return outer.signs.of_base(base)
            if isinstance(base, COMPOUND):
                return self._of_poly(self.facts.poly(base))
            return self.by_rows({((base, 1),): 1})

        return self.facts.remember(("base", base), find, meanwhile=ANY)

    def _of_poly(self, poly: Poly) -> Signs:
        signs = reduce(_plus, (self._of_product(c, m) for m, c in poly.items()), NOUGHT)
        for method in self.by_rows, self._by_products, self._by_logarithms, self._by_squares:
            if len(signs) > 1:
                with suppress(Refusal):
                    signs &= method(poly)
        return signs

    def by_rows(self, poly: Poly, extra: Iterable[Row] = ()) -> Signs:
        """Linear arithmetic, with each monomial as an unknown."""
        rows = self._connected([poly], list(extra))
        self.facts.spend(len(rows))
        if (bounds := lower_and_upper(poly, rows)) is None:
            return frozenset()
        (low, low_open), (high, high_open) = bounds
        zero = (low, low_open) <= (0, False) and (-high, high_open) <= (0, False)
        zero = zero and not (poly and spell(primitive(poly)[1]) in self.facts.nonzero)
        return frozenset(s for s, seen in [(-1, low < 0), (0, zero), (1, high > 0)] if seen)

    def lower_bound(self, poly: Poly) -> int | None:
        bounds = lower_and_upper(poly, self._connected([poly], []))
        return floor(bounds[0][0]) if bounds and isinstance(bounds[0][0], Fraction) else None

    def _connected(self, polys: list[Poly], rows: list[Row]) -> list[Row]:
        """Add to `rows` all that is known about the monomials in sight, and then about theirs."""
        waiting = [monomial for poly in polys + [row[0] for row in rows] for monomial in poly]
        seen: set[Monomial] = {()}
        for monomial in waiting:
            if monomial not in seen and len(seen) < 40:
                seen.add(monomial)
                found = self._known_rows(monomial)
                rows += found
                waiting += [other for row, _ in found for other in row]
        return rows

    def _known_rows(self, monomial: Monomial) -> list[Row]:
        return self.facts.remember(("rows", monomial), lambda: [*self._rows_about(monomial)], [])

    def _rows_about(self, monomial: Monomial) -> Iterator[Row]:
        itself: Poly = {monomial: 1}
        yield from (row for row in self.facts.rows if monomial in row[0])
        for base, _ in monomial:
            yield from instances(self.facts, base)
        signs = ANY
        match monomial:
            case ((Const(name), 1),):
                yield add(itself, constant(-CONSTANTS[name])), True
                yield add(scale(itself, -1), constant(CONSTANTS[name] + LAST_DIGIT)), True
            case ((Call("indicator" | "sin" | "cos" as name), 1),):
                yield add(itself, constant(name != "indicator")), False
                yield add(scale(itself, -1), constant(1)), False
                signs = self._as_written(monomial[0][0])
            case ((Call("erf" | "arctan" as name) as bounded, 1),):
                bound = self.facts.raw(ONE if name == "erf" else PI / 2)
                yield from ((add(bound, scale(itself, side)), True) for side in (1, -1))
                signs = self._as_written(bounded)
            case ((base, 1),) if not isinstance(base, COMPOUND):
                with suppress(Refusal):
                    signs = self._as_written(base)
            case _:
                signs = self._of_product(1, monomial)
        for direction in 1, -1:
            if -direction not in signs:
                yield scale(itself, direction), 0 not in signs

    def _by_products(self, poly: Poly) -> Signs:
        """Multiply known inequalities in pairs: a > 1 and b > 1 give ab > 1."""
        curved = {m for m in poly if len(m) > 1 or any(e != 1 for _, e in m)}
        if not curved:
            return ANY
        bases = sorted({base for monomial in curved for base, _ in monomial})
        near = self._connected([{((base, 1),): 1} for base in bases], [])
        distinct = list({(spell(row), strict): (row, strict) for row, strict in near}.values())
        products = [
            (self.facts.ring.reduce(self.facts.ring.times(p, q)), p_strict and q_strict)
            for (p, p_strict), (q, q_strict) in combinations_with_replacement(distinct[:14], 2)
            if any(self.facts.ring.merge(m, n) in curved for m in p for n in q)
        ]
        return self.by_rows(poly, products) if products else ANY

    def _by_logarithms(self, poly: Poly) -> Signs:
        """The logarithm is increasing: compare two powers by it, or two logarithms without it."""
        if len(poly) == 2 and any(e not in (1, -1) or b == Const("e") for m in poly for b, e in m):
            (p, c), (q, d) = sorted(poly.items(), key=lambda item: item[1], reverse=True)
            if c > 0 > d and self._of_product(1, p) == self._of_product(1, q) == POSITIVE:
                return self.of(call("ln", spell({p: c})) - call("ln", spell({q: -d})))
        if len(poly) > 1 and all(_is_logarithm(monomial) for monomial in poly):
            return self.of(call("exp", spell(poly)) - 1)
        if 1 < len(poly) < 4 and len(logarithms := list(filter(_is_logarithm, poly))) == 1:
            c, logarithm = poly[logarithms[0]], spell({logarithms[0]: 1})
            gap = call("exp", logarithm) - call("exp", logarithm - spell(poly) / c)
            return _times(_of_number(c), self.of(gap))
        return ANY

    def _by_squares(self, poly: Poly) -> Signs:
        """A + B sqrt(C) has B's sign if B^2 C > A^2; Av^2 + Bv + C has A's if 4AC > B^2."""
        powers = {power for monomial in poly for power in monomial}
        for base, top in sorted((p for p in powers if p[1] in (HALF, 2)), key=repr)[:4]:
            parts: dict[Exponent, Poly] = {}
            for monomial, c in poly.items():
                rest = tuple(power for power in monomial if power[0] != base)
                parts.setdefault(dict(monomial).get(base, 0), {})[rest] = c
            if len(poly) > 8 or not set(parts) <= ({0, HALF} if top == HALF else {0, 1, 2}):
                continue
            lead, middle, last = (spell(parts.get(e, {})) for e in (top, 1, 0))
            if (signs := self.of(lead)) in (POSITIVE, NEGATIVE) and (top == HALF or 1 in parts):
                margin = lead**2 * base - last**2 if top == HALF else 4 * lead * last - middle**2
                if -1 not in (spare := self.of(margin)):
                    return signs | (spare & NOUGHT)
        return ANY


def _is_logarithm(monomial: Monomial) -> bool:
    match monomial:
        case ((Call("ln"), 1),):
            return True
    return False
