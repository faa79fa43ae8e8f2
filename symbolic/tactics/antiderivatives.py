"""Antiderivatives by the power rule, by parts and by partial fractions."""

from fractions import Fraction
from itertools import combinations
from math import perm

from symbolic.kernel import Facts
from symbolic.present.tidy import whole
from symbolic.tactics.forms import ordered_sum, tidy
from symbolic.tactics.products import (
    Product,
    grouped,
    is_call,
    linear,
    logarithm,
    polynomial,
    sign,
    sum_of,
)
from symbolic.tactics.refusals import Needs
from symbolic.terms.binding import fresh, replace, substitute
from symbolic.terms.nodes import ONE, PI, TWO, ZERO, And, Sym, Term, call, rel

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
    if fractions := partial_fractions(facts, monomial, x):
        parts = [c * found for c, part in fractions if (found := _of_monomial(facts, part, x))]
        return sum_of(parts) if len(parts) == len(fractions) else None
    n = whole(p)
    if logs or n is None or not 0 <= n <= MOST_TERMS:
        return None
    exponent = logarithm(power for power in powers.items() if x.name not in power[0].free)
    match [power for power in powers.items() if x.name in power[0].free]:
        case []:
            return _power_and_exponential(facts, x, n, exponent)
        case [(wave, e)] if is_call(wave, "sin", "cos") and e == ONE:
            return _power_and_wave(facts, x, n, wave, exponent)
        case [(wave, e)] if is_call(wave, "sin", "cos") and e == TWO and exponent == ZERO:
            return _power_and_squared_wave(facts, x, n, wave)
        case [(base, e)] if exponent == ZERO and whole(e) == -1:
            match polynomial(facts, base, x):
                case [c, b, a] if b == ZERO and facts.holds(rel(a * c, ">", 0)):
                    return _power_over_quadratic(x, n, a, c)
    return _in_one_line(facts, monomial, x) if exponent == ZERO else None


def partial_fractions(facts: Facts, monomial: Product, x: Sym) -> list[tuple[Term, Product]]:
    """The monomial as two, with their coefficients, that each lack one of its linear divisors."""
    poles = [(b, linear(facts, b, x)) for b, e in monomial.powers if (whole(e) or 0) < 0]
    for (first, one), (second, other) in combinations(poles, 2):
        if one and other:
            gap = require_nonzero(facts, one[1] * other[0] - other[1] * one[0])
            return [
                (slope / gap, monomial.over(facts, Product(powers=((base, -ONE),))))
                for slope, base in ((one[1], second), (-other[1], first))
            ]
    return []


def _in_one_line(facts: Facts, monomial: Product, x: Sym) -> Term | None:
    """A polynomial times powers and logarithms of y = c + m x, in terms of y."""
    bases = {b.children[0] if is_call(b, "ln") else b for b, _ in monomial.powers} - {x}
    if len(bases) != 1 or not (line := linear(facts, base := bases.pop(), x)):
        return None
    if sign(facts, base) <= 0:
        return None
    y, (c, m) = fresh("y", And((monomial.term, *facts.statements)).free), line
    require_nonzero(facts, m)
    others = (given for given in facts.statements if x.name not in given.free)
    in_y = substitute(monomial.term, {x.name: (y - c) / m}) / m
    found = antiderivative(Facts.of((*others, rel(y, ">", 0))), in_y, y)
    return found and substitute(found, {y.name: base})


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


def _power_and_wave(facts: Facts, x: Sym, n: int, wave: Term, exponent: Term) -> Term | None:
    """Of x^n e^(r x) times the sine or cosine of k x + c, by parts."""
    [angle] = wave.children
    line, growth = linear(facts, angle, x), linear(facts, exponent, x)
    if not line or not (growth or exponent == ZERO):
        return None
    k, r = require_nonzero(facts, line[1]), growth[1] if growth else ZERO
    sine, cosine = (ONE, ZERO) if is_call(wave, "sin") else (ZERO, ONE)
    parts, norm = [], r**2 + k**2
    for j in range(n + 1):
        sine, cosine = (r * sine + k * cosine) / norm, (r * cosine - k * sine) / norm
        integrated = sine * call("sin", angle) + cosine * call("cos", angle)
        parts.append((-1) ** j * perm(n, j) * x ** (n - j) * integrated)
    return call("exp", exponent) * sum_of(parts)


def _power_and_squared_wave(facts: Facts, x: Sym, n: int, wave: Term) -> Term | None:
    """By the double angle, written out again since the kernel knows only the single one."""
    [angle] = wave.children
    sine, cosine, double = call("sin", angle), call("cos", angle), 2 * angle
    if (found := _power_and_wave(facts, x, n, call("cos", double), ZERO)) is None:
        return None
    found = replace(found, call("sin", double), 2 * sine * cosine)
    found = replace(found, call("cos", double), 1 - 2 * sine**2)
    return (x ** (n + 1) / (n + 1) + (-found if is_call(wave, "sin") else found)) / 2


def _power_over_quadratic(x: Sym, n: int, a: Term, c: Term) -> Term:
    """Of x^n / (a x^2 + c)."""
    if n == 0:
        scale = (a / c) ** Fraction(1, 2)
        return call("arctan", scale * x) / (c * scale)
    if n == 1:
        return call("ln", a * x**2 / c + 1) / (2 * a)
    return (x ** (n - 1) / (n - 1) - c * _power_over_quadratic(x, n - 2, a, c)) / a
