"""Sums of products of powers: the shape of the normal form. FLINT does the factoring.

A base is an atom, a prime, or a compound (an irreducible polynomial, or a product of unknown
signs). Every power in a polynomial is defined under the facts. That is why exponents may always be
added: x^a x^b = x^(a+b) wherever both factors are defined, x = 0 included.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import comb, floor, gcd, lcm
from typing import TYPE_CHECKING, Any, SupportsInt

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.kernel.refusal import Exhausted
from symbolic.terms.nodes import ONE, ZERO, Add, Div, Mul, Neg, Num, Pow, Sym, Term, lift

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

Rational = Fraction | int
Exponent = Rational | Term  # a term here is in normal form and is not a number
Monomial = tuple[tuple[Term, Exponent], ...]
Poly = dict[Monomial, Rational]
Row = tuple[Poly, bool]  # poly >= 0, or poly > 0 if the flag is set
Product = tuple[Rational, Monomial]

COMPOUND = (Add, Neg, Mul, Div, Pow)
MOST_BITS = 50_000
MOST_FACTORED_DEGREE = 200


def constant(value: Rational) -> Poly:
    return {(): value} if value else {}


def number(poly: Poly) -> Rational | None:
    """The value of a constant polynomial."""
    return None if any(poly) else poly.get((), 0)


def add(*polys: Poly) -> Poly:
    total: Poly = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: c for monomial, c in total.items() if c}


def scale(poly: Poly, factor: Rational) -> Poly:
    return {monomial: c * factor for monomial, c in poly.items()} if factor else {}


def monomial_of(powers: Mapping[Term, Exponent]) -> Monomial:
    return tuple(sorted([(b, e) for b, e in powers.items() if e], key=lambda power: power[0].key))


def whole_power(value: Rational, exponent: int) -> Rational:
    size = max(abs(value.numerator), value.denominator).bit_length() - 1
    if size * abs(exponent) > MOST_BITS:
        raise Exhausted
    return value**exponent if exponent >= 0 else plainest(Fraction(value) ** exponent)


def plainest(value: Rational) -> Rational:
    """A whole number as an int, which is many times faster than a fraction."""
    return value.numerator if value.denominator == 1 else value


def _rational(value: fmpq) -> Rational:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _over(degree: SupportsInt, root: int) -> Rational:
    return int(degree) if root == 1 else Fraction(int(degree), root)


def _is_linear(monomial: Monomial) -> bool:
    return not monomial or len(monomial) == 1 == monomial[0][1] and type(monomial[0][0]) is Sym


def spell(poly: Poly) -> Term:
    """The term that a polynomial stands for, in one fixed order."""

    def joined(kind: Any, parts: list[Term], empty: Term) -> Term:
        return kind(tuple(sorted(parts))) if len(parts) > 1 else parts[0] if parts else empty

    def product(monomial: Monomial, coefficient: Rational) -> Term:
        factors = [base if e == 1 else Pow(base, lift(e)) for base, e in monomial]
        return joined(Mul, factors + [lift(coefficient)] * (coefficient != 1), ONE)

    return joined(Add, [product(*item) for item in poly.items()], ZERO)


def primitive(poly: Poly) -> tuple[Rational, Poly]:
    """The content, and the polynomial with whole coefficients and its first one positive."""
    values = poly.values()
    above, below = gcd(*(c.numerator for c in values)), lcm(*(c.denominator for c in values))
    content = above if below == 1 else Fraction(above, below)
    if poly[max(poly, key=repr)] < 0:
        content = -content
    return content, {monomial: c // content for monomial, c in poly.items()}


class Ring:
    """Arithmetic on polynomials, as far as the facts allow it."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def exponent(self, term: Term) -> Exponent:
        value = number(self.facts.poly(term))
        return self.facts.canonical(term) if value is None else value

    def merge(self, left: Monomial, right: Monomial) -> Monomial:
        if not (left and right):
            return left or right
        powers = dict(left)
        for base, e in right:
            earlier = powers.get(base, 0)
            symbolic = earlier and (isinstance(e, Term) or isinstance(earlier, Term))
            if symbolic:
                powers[base] = self.exponent(Add((lift(earlier), lift(e))))
            else:
                powers[base] = earlier + e if earlier else e
        return monomial_of(powers)

    def times(self, *polys: Poly) -> Poly:
        total = polys[0] if polys else constant(1)
        for poly in polys[1:]:
            self.facts.spend(len(total) * len(poly))
            product: Poly = {}
            for left, c in total.items():
                for right, d in poly.items():
                    monomial = self.merge(left, right)
                    product[monomial] = product.get(monomial, 0) + c * d
            total = {monomial: c for monomial, c in product.items() if c}
        return total

    def constant_part(self, poly: Poly) -> Rational:
        """A number that grows by c when c is added to the polynomial, even over a denominator."""
        below = {base: -n for base, n in self.fraction(poly)[1].items() if n < 0}
        if not below:
            return poly.get((), 0)
        denominator = self.expand(1, monomial_of(below))
        numerator = self.reduce(self.times(poly, {monomial_of(below): 1}))
        leading = max(denominator, key=repr)
        return Fraction(numerator.get(leading, 0)) / denominator[leading]

    def split(self, base: Term, exponent: Exponent) -> tuple[Exponent, int]:
        """base^exponent as base^core times a whole power, with the same core for every shift."""
        if not isinstance(exponent, Term):
            return exponent - floor(exponent), floor(exponent)
        return self.facts.remember(("split", base, exponent), lambda: self._split(base, exponent))

    def _split(self, base: Term, exponent: Term) -> tuple[Exponent, int]:
        shift = floor(self.constant_part(self.facts.poly(exponent)))
        if 0 in self.facts.signs.of_base(base):
            # Where the base may vanish, neither part may be a negative power.
            shifts = range(shift + 2, max(shift - 3, 0), -1)
            shift = next((n for n in shifts if -1 not in self.facts.signs.of(exponent - n)), 0)
        return (self.exponent(exponent - shift) if shift else exponent), shift

    def _whole_parts(self, monomial: Monomial) -> tuple[Rational, Monomial, dict[Term, int]]:
        """Take the whole powers of primes and compounds out of a monomial."""
        coefficient: Rational = 1
        rest = dict(monomial)
        wholes: dict[Term, int] = {}
        for base, exponent in monomial:
            if isinstance(base, Num):
                rest[base], n = self.split(base, exponent)
                coefficient *= whole_power(base.value, n)
            elif isinstance(base, COMPOUND):
                rest[base], wholes[base] = self.split(base, exponent)
        return coefficient, monomial_of(rest), wholes

    def _multiply_out(self, c: Rational, rest: Monomial, wholes: Mapping[Term, int]) -> Poly:
        # Refuse a hopeless power such as (a + b + c + d)^1000 before starting on it.
        for base, n in wholes.items():
            self.facts.spend(n)
            self.facts.spend(comb(n + len(self.facts.poly(base)), n))
        copies = [self.facts.poly(base) for base, n in wholes.items() for _ in range(n)]
        return self.times({rest: c}, *copies)

    def expand(self, coefficient: Rational, monomial: Monomial) -> Poly:
        """A product with its numerator multiplied out."""
        c, rest, wholes = self._whole_parts(monomial)
        above = self._multiply_out(c * coefficient, rest, {b: max(n, 0) for b, n in wholes.items()})
        return self.times(above, {monomial_of({b: min(n, 0) for b, n in wholes.items()}): 1})

    def fraction(self, poly: Poly) -> tuple[Poly, dict[Term, int]]:
        """The polynomial as a multiplied-out numerator times whole powers of compounds."""
        common: dict[Term, int] = {}
        while any(isinstance(base, (Num, *COMPOUND)) for monomial in poly for base, _ in monomial):
            parts = [(c, *self._whole_parts(monomial)) for monomial, c in poly.items()]
            if all(unit == 1 and not any(wholes.values()) for _, unit, _, wholes in parts):
                break
            bases = sorted({base for *_, wholes in parts for base in wholes})
            least = {base: min(wholes.get(base, 0) for *_, wholes in parts) for base in bases}
            poly = add(
                *(
                    self._multiply_out(c * unit, rest, {b: w.get(b, 0) - least[b] for b in bases})
                    for c, unit, rest, w in parts
                )
            )
            common |= {base: common.get(base, 0) + n for base, n in least.items()}
        return poly, {base: n for base, n in common.items() if n}

    def reduce(self, poly: Poly) -> Poly:
        """The normal form: one denominator, in lowest terms. Zero has no monomials."""
        numerator, common = self.fraction(poly)
        if not (numerator and common):
            return numerator
        if min(common.values()) > 0:
            return self.reduce(self.times(numerator, self._multiply_out(1, (), common)))
        coefficient, monomial = self._factor_numerator(numerator)
        expanded = self.expand(coefficient, self.merge(monomial, monomial_of(common)))
        return add(*(self.expand(c, m) for m, c in expanded.items()))

    def factor(self, poly: Poly) -> Product:
        """One product of irreducible bases, each of them positive if its sign is known."""
        if len(poly) == 1:
            [(monomial, coefficient)] = poly.items()
            return coefficient, monomial
        return self.facts.remember(("factors", *poly.items()), lambda: self._factor(poly))

    def _factor(self, poly: Poly) -> Product:
        numerator, common = self.fraction(poly)
        if not numerator:
            return 0, ()
        coefficient, monomial = self._factor_numerator(numerator)
        return coefficient, self.merge(monomial, monomial_of(common))

    def _factor_numerator(self, poly: Poly) -> Product:
        if len(poly) > 1 and all(map(_is_linear, poly)):  # so it is irreducible
            unit, base = self.oriented(poly)
            return unit, ((base, 1),)
        rows = [self._generators(monomial) for monomial in poly]
        generators = sorted({generator for row in rows for generator in row}, key=repr)
        least = [min(row.get(g, 0) for row in rows) for g in generators]
        table = [
            [row.get(g, 0) - n for g, n in zip(generators, least, strict=True)] for row in rows
        ]
        roots = [lcm(*(n.denominator for n in column)) for column in zip(*table, strict=True)]
        degrees = [tuple(int(n * r) for n, r in zip(row, roots, strict=True)) for row in table]

        def back(powers: Iterable[Rational]) -> Monomial:
            monomial: Monomial = ()
            for (base, unit), n in zip(generators, powers, strict=True):
                if n:
                    exponent = plainest(n) if unit == ONE else self.exponent(Mul((lift(n), unit)))
                    monomial = self.merge(monomial, ((base, exponent),))
            return monomial

        terms: dict[tuple[int, ...], fmpq] = {}
        for degree, c in zip(degrees, poly.values(), strict=True):
            terms[degree] = terms.get(degree, 0) + fmpq(c.numerator, c.denominator)
        if max(map(sum, degrees)) > MOST_FACTORED_DEGREE:
            raise Exhausted
        self.facts.spend(len(terms) * len(generators))
        content, factors = (
            fmpq_mpoly_ctx.get(("x", len(generators)), "lex").from_dict(terms).factor()
        )
        coefficient, monomial = _rational(content), back(least)
        for factor, multiplicity in factors:
            part = add(
                *({back(map(_over, degree, roots)): _rational(c)} for degree, c in factor.terms())
            )
            unit, base = self.oriented(part)
            coefficient *= unit**multiplicity
            monomial = self.merge(monomial, ((base, int(multiplicity)),))
        return coefficient, monomial

    def oriented(self, poly: Poly) -> tuple[Rational, Term]:
        """A unit and a base whose product is the polynomial."""
        unit, poly = primitive(poly)
        if 1 not in self.facts.signs.of_base(self.facts.named(poly)):
            unit, poly = -unit, scale(poly, -1)
        return unit, self.facts.named(poly)

    def _generators(self, monomial: Monomial) -> dict[tuple[Term, Term], Rational]:
        """A monomial as powers of the generators base^unit of a true polynomial ring."""
        powers: dict[tuple[Term, Term], Rational] = {}
        for base, exponent in monomial:
            if self.facts.signs.of_base(base) == {1}:
                for part, c in self.facts.poly(lift(exponent)).items():
                    powers[base, self.facts.named({part: 1})] = c
            else:
                core, powers[base, ONE] = self.split(base, exponent)
                if core:
                    powers[base, lift(core)] = 1
        return powers
