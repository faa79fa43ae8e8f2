"""Antiderivatives by the power rule and by parts, and their like for sums and products."""

from fractions import Fraction
from math import perm

from symbolic.kernel import Facts
from symbolic.tactics.forms import ordered_sum, tidy
from symbolic.tactics.products import (
    Product,
    grouped,
    is_call,
    linear,
    logarithm,
    polynomial,
    sum_of,
    whole,
)
from symbolic.tactics.refusals import Needs
from symbolic.terms.nodes import ONE, PI, ZERO, Sym, Term, call, rel

MOST_TERMS = 16


def antiderivative(facts: Facts, body: Term, x: Sym) -> Term | None:
    groups = grouped(facts, body, x)
    if len(groups) > MOST_TERMS:
        return None
    parts = []
    for varying, coefficient in groups.items():
        if (found := _of_monomial(facts, varying, x)) is None:
            return None
        parts.append(tidy(facts, coefficient * found))
    return ordered_sum(parts)


def require_nonzero(facts: Facts, term: Term) -> Term:
    if not facts.holds(rel(term, "!=", 0)):
        raise Needs("The closed form", rel(term, "!=", 0), facts)
    return term


def _of_monomial(facts: Facts, monomial: Product, x: Sym) -> Term | None:
    powers = dict(monomial.powers)
    p, logs = powers.pop(x, ZERO), whole(powers.pop(call("ln", x), ZERO))
    if logs is None or logs < 0 or x.name in p.free:
        return None
    if not powers:
        return _power_and_logarithms(facts, x, p, logs)
    n = whole(p)
    if logs or n is None or not 0 <= n <= MOST_TERMS:
        return None
    if not any(x.name in base.free for base in powers):
        return _power_and_exponential(facts, x, n, logarithm(powers.items()))
    (base, exponent), *others = powers.items()
    if others:
        return None
    if is_call(base, "sin", "cos") and exponent == ONE:
        return _power_and_wave(facts, x, n, base)
    match polynomial(facts, base, x):
        case [c, b, a] if b == ZERO and whole(exponent) == -1 and facts.holds(rel(a * c, ">", 0)):
            return _power_over_quadratic(x, n, a, c)
    return None


def _power_and_logarithms(facts: Facts, x: Sym, p: Term, logs: int) -> Term:
    ln = call("ln", x)
    if whole(p) == -1:
        return ln ** (logs + 1) / (logs + 1)
    q = require_nonzero(facts, p + 1)
    if not logs:
        return x**q / q
    parts = ((-1) ** j * perm(logs, j) * ln ** (logs - j) / q ** (j + 1) for j in range(logs + 1))
    return x**q * sum_of(parts)


def _power_and_exponential(facts: Facts, x: Sym, n: int, exponent: Term) -> Term | None:
    match polynomial(facts, exponent, x):
        case [_, k]:
            require_nonzero(facts, k)
            parts = ((-1) ** j * perm(n, j) * x ** (n - j) / k ** (j + 1) for j in range(n + 1))
            return call("exp", exponent) * sum_of(parts)
        case [_, b, a] if b == ZERO and facts.holds(rel(a, "<", 0)):
            if n == 0:
                return call("sqrt", -PI / a) / 2 * call("erf", call("sqrt", -a) * x)
            lower = _power_and_exponential(facts, x, n - 2, exponent) if n > 1 else ZERO
            assert lower
            return (x ** (n - 1) * call("exp", exponent) - (n - 1) * lower) / (2 * a)
    return None


def _power_and_wave(facts: Facts, x: Sym, n: int, wave: Term) -> Term | None:
    [angle] = wave.children
    if not (line := linear(facts, angle, x)):
        return None
    k = require_nonzero(facts, line[1])
    cycle = [call("sin", angle), -call("cos", angle), -call("sin", angle), call("cos", angle)]
    first = int(is_call(wave, "sin"))
    return sum_of(
        (-1) ** j * perm(n, j) * x ** (n - j) * cycle[(first + j) % 4] / k ** (j + 1)
        for j in range(n + 1)
    )


def _power_over_quadratic(x: Sym, n: int, a: Term, c: Term) -> Term:
    """Of x^n / (a x^2 + c)."""
    if n == 0:
        scale = (a / c) ** Fraction(1, 2)
        return call("arctan", scale * x) / (c * scale)
    if n == 1:
        return call("ln", a * x**2 / c + 1) / (2 * a)
    return (x ** (n - 1) / (n - 1) - c * _power_over_quadratic(x, n - 2, a, c)) / a
