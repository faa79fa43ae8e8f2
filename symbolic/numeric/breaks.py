"""Where a term may have a corner, a jump or a pole."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

from flint import ctx, fmpq

from symbolic.numeric.failures import Exhausted, Imprecise, NoValue, Undefined
from symbolic.numeric.numbers import ZERO, Real, middle, rational, sign
from symbolic.numeric.quadrature import OFFSET, End, Function, abscissa
from symbolic.numeric.work import spend
from symbolic.terms.nodes import (
    INFINITY,
    Add,
    Bind,
    Call,
    Div,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Term,
)

GRID = sorted(
    {
        s * u + OFFSET
        for s in (1, -1)
        for u in (*(k / 4 for k in range(16)), 4, 5, 6, 8, 11, 15, 22, 40)
    }
)


def corners(term: Term) -> list[Term]:
    """The terms at whose zeros it may change its formula, innermost first."""
    found: list[Term] = []
    for part in term.walk():
        match part:
            case Call("abs" | "sign", (x,)):
                found.append(x)
            case Call("max" | "min", args):
                found += [Add((a, Neg(b))) for a, b in combinations(args[:8], 2)]
            case Rel(_, left, right):
                found.append(Add((left, Neg(right))))
            case Member(x, Interval() | Range() as domain):
                found += [Add((x, Neg(end))) for end in domain.children]
            case Call("sqrt", (x,)) | Pow(x, Div() | Num()) if not _is_whole_power(part):
                found += [inner.base for inner in factors(x) if _is_whole_power(inner)]  # type: ignore[attr-defined]
    return [x for x in dict.fromkeys(reversed(found)) if INFINITY.key not in x.key]


def poles(term: Term) -> list[Term]:
    """The terms at whose zeros it may be unbounded."""
    found: list[Term] = []
    for part in term.walk():
        match part:
            case Div(_, x) | Call("ln" | "sqrt", (x,)):
                found += factors(x)
            case Pow(x, _) if not _is_whole_power(part):
                found += factors(x)
    return list(dict.fromkeys(x.base if isinstance(x, Pow) else x for x in found))


def _is_whole_power(term: Term) -> bool:
    return (
        isinstance(term, Pow)
        and isinstance(term.exponent, Num)
        and term.exponent.value.denominator == 1
    )


def factors(term: Term) -> Iterator[Term]:
    if isinstance(term, Mul | Div | Neg):
        for child in term.children:
            yield from factors(child)
    else:
        yield term


def is_linear(term: Term, name: str) -> bool:
    if name not in term.free:
        return True
    match term:
        case Add() | Neg():
            return all(is_linear(child, name) for child in term.children)
        case Mul(parts):
            varying = [part for part in parts if name in part.free]
            return len(varying) == 1 and is_linear(varying[0], name)
        case Div(above, below):
            return name not in below.free and is_linear(above, name)
        case Bind("sum", _, domain, body):
            return name not in domain.free and is_linear(body, name)
    return not term.children


def landmarks(term: Term) -> list[fmpq]:
    """The numbers in it, with both signs: a narrow feature most likely lies at one of them."""
    values: dict[Fraction, None] = {}
    for part in term.walk():
        match part:
            case Num(x):
                values[x] = None
            case Pow(Num(x), Num(n) | Neg(Num(n))) if 0 < x <= 10 and n <= 300:
                values |= {x ** int(n): None, x ** -int(n): None}
    return [s * fmpq(x.numerator, x.denominator) for x in list(values)[:8] for s in (1, -1)]


def linear_root(g: Function) -> list[fmpq]:
    at_zero = g(ZERO)
    rise = g(fmpq(1)) - at_zero
    return [middle(-at_zero / rise)] if sign(rise) else []


def roots(
    real: Real, g: Function, low: End, high: End, also: Iterable[fmpq] = ()
) -> Iterator[fmpq]:
    """Where g changes sign, as far as a grid that crowds towards both ends can tell."""
    seen = []
    grid = [abscissa(real, low, high, real(rational(u)))[0] for u in GRID]
    for x in {*grid, *(x for x in also if min(grid) < x < max(grid))}:
        spend(10)
        try:
            seen.append((x, middle(g(x))))
        except Exhausted:
            raise
        except NoValue:
            continue
    for (a, at_a), (b, at_b) in pairwise(sorted(seen)):
        if (at_a > 0) != (at_b > 0):
            with suppress(Undefined):
                yield root_between(real, g, a, b)


def root_between(real: Real, g: Function, a: fmpq, b: fmpq) -> fmpq:
    """Exact if g is linear there, and else as near as the precision goes."""
    at_a, at_b = middle(g(a)), middle(g(b))
    tolerance = abs(b - a) / fmpq(2) ** (ctx.prec - 8)
    for step in range(2 * ctx.prec):
        spend(20)
        x = (a + b) / 2 if step % 4 == 3 else (a * at_b - b * at_a) / (at_b - at_a)
        x = middle(real(x)) if step else x
        try:
            if not sign(value := g(x)) or abs(b - a) < tolerance:
                return x
        except Imprecise:
            return x
        if (value > 0) != (at_b > 0):
            a, at_a = b, at_b
        else:
            at_a /= 2
        b, at_b = x, middle(value)
    return b
