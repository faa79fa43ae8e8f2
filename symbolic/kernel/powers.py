"""Powers and logarithms, which split only where the signs allow."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpz

from symbolic.kernel.polynomials import (
    Exponent,
    Monomial,
    Poly,
    Rational,
    add,
    constant,
    scale,
    whole_power,
)
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import ALLOWED, is_improper
from symbolic.terms.nodes import (
    ONE,
    TWO,
    Call,
    E,
    Mul,
    Pow,
    Term,
    call,
    lift,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

MOST_FACTORED_BITS = 64


def _require_sign(facts: Facts, x: Term, op: str) -> None:
    """An integral or series need have the sign only where it converges."""
    if not (is_improper(x) and facts.signs.of(x) <= ALLOWED[op]):
        facts.require(rel(x, op, 0))


def power(facts: Facts, base: Term, exponent: Term) -> Poly:
    poly, e, ring = facts.raw(base), facts.ring.exponent(exponent), facts.ring
    if base == E:
        return exponential(facts, exponent)
    whole = facts.is_integer(exponent)
    if not whole:
        _require_sign(facts, base, ">=")
    if -1 in facts.signs.of(exponent):
        _require_sign(facts, base, "!=" if whole else ">")
    if not isinstance(e, Term) and whole:
        if e == 0 or not poly:
            return constant(int(e == 0))
        if isinstance(base, Mul):
            return ring.times(*(power(facts, factor, exponent) for factor in base.factors))
        coefficient, monomial = ring.factor(poly)
        if not coefficient:
            return {}
        return scale(_raised(facts, monomial, e), whole_power(coefficient, int(e)))
    coefficient, monomial = ring.factor(poly)
    if not coefficient:
        is_positive = facts.signs.of(exponent) == {1}
        return {} if is_positive else facts.raw(call("indicator", rel(exponent, "=", 0)))
    if whole:
        return _raised(facts, (*_primes(coefficient), *monomial), e)
    return _raised(facts, _nonnegative_factors(facts, coefficient, monomial), e)


def _raised(facts: Facts, powers: Monomial, by: Exponent) -> Poly:
    parts: list[Poly] = []
    for base, exponent in powers:
        if isinstance(exponent, Term) or isinstance(by, Term):
            product = Mul((lift(exponent), lift(by)))
            total = facts.ring.exponent(product)
            parts.append(exponential(facts, product) if base == E else {((base, total),): 1})
        else:
            parts.append({((base, exponent * by),): 1})
    return facts.ring.times(*parts)


def _primes(value: Rational) -> Monomial:
    powers: list[tuple[Term, Exponent]] = [(-ONE, 1)] if value < 0 else []
    for whole, direction in (abs(value.numerator), 1), (value.denominator, -1):
        small = whole.bit_length() <= MOST_FACTORED_BITS
        factors = fmpz(whole).factor() if small else [(whole, 1)]
        powers += [(lift(int(prime)), direction * int(n)) for prime, n in factors]
    return tuple(powers)


def _nonnegative_factors(facts: Facts, coefficient: Rational, monomial: Monomial) -> Monomial:
    """A product known to be >= 0, as powers of bases that are each >= 0."""
    sign = 1 if coefficient > 0 else -1
    positive = list(_primes(sign * coefficient))
    weak: list[tuple[Term, Exponent]] = []
    doubtful: list[tuple[Term, Exponent]] = []
    for base, exponent in monomial:
        signs = facts.signs.of_base(base)
        if -1 in signs and isinstance(exponent, Term):
            doubtful.append((base, exponent))
            continue
        if -1 in signs:
            assert not isinstance(exponent, Term)
            if exponent.denominator != 1:
                signs -= {-1}  # or the power would be undefined
            elif 1 not in signs:
                sign *= (-1) ** int(exponent % 2)
                base, signs = facts.named(scale(facts.poly(base), -1)), frozenset(-s for s in signs)
            elif exponent % 2 == 0:
                base, exponent = Pow(base, TWO), Fraction(exponent, 2)
                signs = frozenset(s * s for s in signs)
        (doubtful if -1 in signs else weak if 0 in signs else positive).append((base, exponent))
    if doubtful or sign < 0:
        # Only positive factors leave: beside a zero, the others could have either sign.
        factors: list[Poly] = [{(part,): 1} for part in doubtful + weak]
        rest = facts.ring.times(constant(sign), *factors)
        weak = [(facts.named(rest), 1)]
    return (*positive, *weak)


def exponential(facts: Facts, argument: Term) -> Poly:
    parts: list[Poly] = []
    rest: Poly = {}
    for monomial, c in facts.poly(argument).items():
        match [(base, e) for base, e in monomial if isinstance(base, Call) and base.name == "ln"]:
            case [(Call(_, (base,)) as found, 1)]:
                others = tuple(part for part in monomial if part[0] != found)
                parts.append({((base, facts.ring.exponent(facts.named({others: c}))),): 1})
            case _:
                rest[monomial] = c
    exponent = facts.ring.exponent(facts.named(facts.ring.reduce(rest)))
    return facts.ring.times({((E, exponent),) if exponent else (): 1}, *parts)


def logarithm(facts: Facts, argument: Term) -> Poly:
    _require_sign(facts, argument, ">")
    coefficient, monomial = facts.ring.factor(facts.raw(argument))
    if not coefficient:
        raise Refusal("the logarithm of zero")
    parts = []
    for base, exponent in _nonnegative_factors(facts, coefficient, monomial):
        if isinstance(exponent, Term) and 0 in facts.signs.of_base(base):
            base, exponent = Pow(base, exponent), 1  # it may be 0^0
        atom = constant(1) if base == E else facts.atom(call("ln", base))
        parts.append(facts.ring.times(facts.raw(lift(exponent)), atom))
    return add(*parts)
