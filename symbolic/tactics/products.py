"""A term as a product of irreducible powers. That is how kernels are known in any spelling."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from symbolic.kernel import Facts
from symbolic.present.tidy import literal, whole
from symbolic.terms.nodes import ONE, TWO, ZERO, Add, Call, E, Mul, Pow, Sym, Term, call, lift, rel

Power = tuple[Term, Term]


@dataclass(frozen=True)
class Product:
    coefficient: Fraction = Fraction(1)
    powers: tuple[Power, ...] = ()

    @property
    def term(self) -> Term:
        """The product for the kernel to read. `forms.written` gives it for a reader."""
        factors = [base if e == ONE else Pow(base, e) for base, e in self.powers]
        return product_of([lift(self.coefficient)] * (self.coefficient != 1) + factors)

    def over(self, facts: Facts, other: Product) -> Product:
        """The quotient by subtracting exponents, so that a base which may vanish can cancel."""
        powers = dict(self.powers)
        for base, exponent in other.powers:
            powers[base] = facts.normal(powers.get(base, ZERO) - exponent)
        kept = tuple((base, e) for base, e in powers.items() if e != ZERO)
        return Product(self.coefficient / other.coefficient, kept)


def product_of(factors: Iterable[Term]) -> Term:
    parts = [p for f in factors for p in (f.factors if isinstance(f, Mul) else [f]) if p != ONE]
    return Mul(tuple(parts)) if len(parts) > 1 else parts[0] if parts else ONE


def sum_of(terms: Iterable[Term]) -> Term:
    parts = [p for t in terms for p in (t.terms if isinstance(t, Add) else [t]) if p != ZERO]
    return Add(tuple(parts)) if len(parts) > 1 else parts[0] if parts else ZERO


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else () if term == ZERO else (term,)


def number(facts: Facts, term: Term) -> Fraction | None:
    return literal(facts.normal(term))


def sign(facts: Facts, term: Term) -> int:
    """1 or -1 if the term is known to be positive or negative, and 0 if neither is known."""
    return 1 if facts.holds(rel(term, ">", 0)) else -1 if facts.holds(rel(term, "<", 0)) else 0


def is_call(term: Term, *names: str) -> bool:
    return isinstance(term, Call) and term.name in names


@lru_cache(maxsize=4096)
def factored(facts: Facts, term: Term) -> Product:
    coefficient, powers = facts.factored(term)
    return Product(literal(coefficient) or Fraction(0), tuple(_rejoined(facts, powers)))


def _rejoined(facts: Facts, powers: Iterable[Power]) -> list[Power]:
    """Undo the factoring of 1 + x^3 and the like, which is a binomial and best left whole."""
    kept: list[Power] = []
    groups: dict[tuple[Term, frozenset[str]], list[Term]] = {}
    for base, exponent in _without_squares(facts, powers).items():
        if isinstance(base, Add):
            groups.setdefault((exponent, base.free), []).append(base)
        else:
            kept.append((base, exponent))
    for (exponent, _), bases in groups.items():
        if len(bases) > 1 and len(summands(joined := facts.normal(Mul(tuple(bases))))) == 2:
            bases = [joined]
        kept += [(base, exponent) for base in bases]
    return kept


def _without_squares(facts: Facts, powers: Iterable[Power]) -> dict[Term, Term]:
    """The kernel writes |x| as a root of x^2. A whole power of that is a power of x again."""
    merged: dict[Term, Term] = {}
    for base, exponent in powers:
        if isinstance(base, Pow) and base.exponent == TWO and whole(exponent) is not None:
            base, exponent = base.base, facts.normal(2 * exponent)
        merged[base] = facts.normal(merged[base] + exponent) if base in merged else exponent
    return {base: exponent for base, exponent in merged.items() if exponent != ZERO}


def monomials(facts: Facts, term: Term) -> list[Product]:
    return [factored(facts, part) for part in summands(facts.normal(term))]


def separated(facts: Facts, product: Product, x: Sym) -> tuple[Product, Product]:
    """The factor that is free of x, and the rest."""
    steady: list[Power] = []
    varying: list[Power] = []
    for base, exponent in product.powers:
        if x.name in base.free:
            varying.append((base, exponent))
        elif x.name not in exponent.free:
            steady.append((base, exponent))
        else:
            parts = summands(exponent)
            fixed = sum_of(part for part in parts if x.name not in part.free)
            steady += [(base, facts.normal(fixed))] * (fixed != ZERO)
            varying.append((base, facts.normal(sum_of(p for p in parts if x.name in p.free))))
    return Product(product.coefficient, tuple(steady)), Product(powers=tuple(varying))


def grouped(facts: Facts, term: Term, x: Sym) -> dict[Product, Term]:
    """The term multiplied out, as a coefficient for each different function of x."""
    groups: dict[Product, list[Term]] = {}
    for monomial in monomials(facts, term):
        steady, varying = separated(facts, monomial, x)
        groups.setdefault(varying, []).append(steady.term)
    return {varying: sum_of(parts) for varying, parts in groups.items()}


def power_of(product: Product, x: Sym) -> Term | None:
    """p, if the product is x^p."""
    if not product.powers:
        return ZERO
    (base, exponent), *others = product.powers
    return exponent if base == x and not others and x.name not in exponent.free else None


def polynomial(facts: Facts, term: Term, x: Sym) -> list[Term] | None:
    """The coefficients of a polynomial in x, the constant first."""
    found: dict[int, Term] = {}
    for varying, coefficient in grouped(facts, term, x).items():
        exponent = power_of(varying, x)
        degree = None if exponent is None else whole(exponent)
        if degree is None or degree < 0:
            return None
        found[degree] = coefficient
    return [found.get(degree, ZERO) for degree in range(max(found, default=0) + 1)]


def linear(facts: Facts, term: Term, x: Sym) -> tuple[Term, Term] | None:
    """The constant and the slope of a term of the first degree in x."""
    found = polynomial(facts, term, x)
    return (found[0], found[1]) if found and len(found) == 2 else None


def logarithm(powers: Iterable[Power]) -> Term:
    return sum_of(e if base == E else Mul((e, call("ln", base))) for base, e in powers)


def rate_of(facts: Facts, product: Product, x: Sym) -> Term | None:
    """k, if the product is e^(k x)."""
    if any(x.name in base.free for base, _ in product.powers):
        return None
    line = linear(facts, logarithm(product.powers), x)
    return line[1] if line else None
