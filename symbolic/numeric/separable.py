"""Integrals in several variables, as sums of products of integrals in one.

The body is evaluated once, with a `Separated` for each coordinate. If the arithmetic goes
through, the result says which one-dimensional integrals are needed.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

from flint import ctx, fmpq

from symbolic.numeric.failures import Unevaluated
from symbolic.numeric.functions import exp, ln, power
from symbolic.numeric.numbers import ONE, ZERO, Number, Real, Special, is_zero, ordinary, whole
from symbolic.numeric.quadrature import integrate
from symbolic.numeric.work import spend

# For each variable, its own exponent and that of its logarithm.
Monomial = tuple[tuple[fmpq, int], ...]
ABSENT = (ZERO, 0)


class Separated(Special):
    """A sum of products of powers of variables and of their logarithms."""

    def __init__(self, real: Real, terms: dict[Monomial, Number], positive: bool) -> None:
        self.real, self.terms, self.positive = real, terms, positive
        self.unit: Monomial = (ABSENT,) * len(next(iter(terms)))

    @staticmethod
    def variables(real: Real, count: int, positive: bool) -> list[Separated]:
        rows = [tuple((ONE, 0) if i == j else ABSENT for j in range(count)) for i in range(count)]
        return [Separated(real, {row: ONE}, positive) for row in rows]

    def of(self, x: Number) -> dict[Monomial, Number]:
        if isinstance(x, Separated) and len(x.unit) == len(self.unit):
            return x.terms
        return {self.unit: ordinary(x)}

    def _collect(self, pairs: list[tuple[Monomial, Number]]) -> Number:
        spend(len(pairs) * (4 + 3 * len(self.unit)))
        terms: dict[Monomial, Number] = {}
        for monomial, c in pairs:
            terms[monomial] = terms.get(monomial, ZERO) + c
        terms = {monomial: c for monomial, c in terms.items() if not is_zero(c)}
        if set(terms) <= {self.unit}:
            return terms.get(self.unit, ZERO)
        return Separated(self.real, terms, self.positive)

    def __add__(self, other: Number) -> Number:
        return self._collect([*self.terms.items(), *self.of(other).items()])

    def __mul__(self, other: Number) -> Number:
        spend(len(self.terms) * len(others := self.of(other)))
        return self._collect(
            [
                (tuple((e + f, p + q) for (e, p), (f, q) in zip(m, n, strict=True)), c * d)
                for m, c in self.terms.items()
                for n, d in others.items()
            ]
        )

    def _single(self) -> tuple[Monomial, Number]:
        (monomial, c), *others = self.terms.items()
        if others or not self.positive or any(p for _, p in monomial):
            raise Unevaluated("the integrand does not separate")
        return monomial, c

    def power(self, exponent: Number) -> Number:
        n = whole(exponent)
        if n is not None and 0 <= n <= 12 and (len(self.terms) > 1 or not self.positive or n < 3):
            return reduce(lambda x, _: x * self, range(n), ONE)
        monomial, c = self._single()
        if type(exponent) is not fmpq:
            raise Unevaluated("the integrand does not separate")
        raised = tuple((e * exponent, 0) for e, _ in monomial)
        return self._collect([(raised, power(self.real, c, exponent))])

    def _logarithm(self, i: int) -> Monomial:
        return (*self.unit[:i], (ZERO, 1), *self.unit[i + 1 :])

    def apply(self, function: str) -> Number:
        if function == "ln":
            monomial, c = self._single()
            logs = [(self._logarithm(i), e) for i, (e, _) in enumerate(monomial)]
            return self._collect([(self.unit, ln(self.real, c)), *logs])
        rest = dict(self.terms)
        constant = rest.pop(self.unit, ZERO)
        exponents = [rest.pop(self._logarithm(i), ZERO) for i in range(len(self.unit))]
        if function != "exp" or rest or any(type(e) is not fmpq for e in exponents):
            raise Unevaluated("the integrand does not separate")
        return self._collect([(tuple((e, 0) for e in exponents), exp(self.real, constant))])


Body = Callable[[list[Number]], Number]


def over_simplex(real: Real, body: Body, size: int, total: Number, known: dict) -> Number:
    """Break the stick: each coordinate takes the share v of what is left, and leaves 1 - v."""
    shares = Separated.variables(real, 2 * (size - 1), positive=True)
    left, jacobian, point = total, ONE, []
    for taken, kept in zip(shares[::2], shares[1::2], strict=True):
        point.append(left * taken)
        left, jacobian = left * kept, jacobian * left

    def factor(first: tuple[fmpq, int], second: tuple[fmpq, int]) -> Number:
        def f(v: Number) -> Number:
            spend(15)
            sides = zip((v, 1 - v), (first, second), strict=True)
            return math.prod(
                power(real, x, e) * (ln(real, x) ** p if p else ONE) for x, (e, p) in sides
            )

        if (key := (real, ctx.prec, *sorted((first, second)))) not in known:
            known[key] = integrate(real, f, ZERO, ONE)
        return known[key]

    terms = shares[0].of(body([*point, left]) * jacobian).items()
    return sum((math.prod(map(factor, m[::2], m[1::2]), start=c) for m, c in terms), ZERO)


def over_sample(real: Real, body: Body, size: int, moment: Callable[[int], Number]) -> Number:
    """The expectation of a polynomial in independent draws."""
    draws = Separated.variables(real, size, positive=False)
    terms = draws[0].of(body(list(draws))).items()
    moments = {e: moment(int(e.p)) for e in {e for monomial, _ in terms for e, _ in monomial}}
    return sum((math.prod((moments[e] for e, _ in m), start=c) for m, c in terms), ZERO)
