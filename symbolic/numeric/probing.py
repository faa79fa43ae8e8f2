"""What a fixed set of points could miss: a break, and its far side."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, pairwise, product

from flint import arb, fmpq

from symbolic.numeric import breaks
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.compiler import Values, compiled, weight
from symbolic.numeric.failures import NoValue
from symbolic.numeric.numbers import ONE, ZERO, Number, floor, ordinary, sign, size
from symbolic.numeric.sampling import Space
from symbolic.numeric.tolerances import CLOSED
from symbolic.numeric.work import Budget, spend, working
from symbolic.terms.binding import body_at
from symbolic.terms.nodes import (
    INFINITY,
    Add,
    And,
    Bind,
    Call,
    Interval,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Term,
)

MOST_BREAKS = 40
MOST_MEETINGS = 100
STEPS = 30_000
# Where a break is looked for along one symbol.
SCAN = sorted(
    {ZERO, fmpq(1, 2)}
    | {s * fmpq(10) ** e for s in (1, -1) for e in (-60, -18, -9, -3, -1, 0, 1, 2, 3, 6, 9, 18, 60)}
    | {1 - fmpq(10) ** e for e in (-60, -9, -1)}
)


def sides(statement: Term) -> Iterator[Term]:
    if isinstance(statement, And | Or):
        for part in statement.parts:
            yield from sides(part)
    elif isinstance(statement, Bind):
        yield from (
            Bind("sum", statement.variable, statement.domain, x) for x in sides(statement.body)
        )
    else:
        yield from statement.children if isinstance(statement, Rel) else statement.children[:1]


def at_ends(term: Term) -> Iterator[Term]:
    """The term, and the bodies of its sums, products and integrals at their finite limits."""
    yield term
    for part in islice((p for p in term.walk() if isinstance(p, Bind)), 6):
        if isinstance(part.domain, Range | Interval):
            ends = (end for end in part.domain.children if INFINITY.key not in end.key)
            yield from (body_at(part, end) for end in ends)


def break_terms(statement: Term) -> list[Term]:
    """The terms at whose zeros a side may change its formula."""
    found: list[Term] = []
    for side in sides(statement):
        for term in at_ends(side):
            found += breaks.corners(term)
            for part in term.walk():
                match part:
                    case Call("floor" | "ceil", (x,)):
                        found += [x - 1, x, x + 1]
                    case Call("ln" | "sqrt", (Add() as x,)) if any(map(_is_far, x.walk())):
                        found.append(x)
                    case Bind("sum" | "product", _, Range(low, high)) if _is_far(low) or _is_far(
                        high
                    ):
                        found.append(high - low)
                    case Call("binomial", (top, bottom)) if _is_far(top) or _is_far(bottom):
                        found.append(top - bottom)
    usable = [x for x in found if x.free and x.free <= statement.free and not is_estimated(x)]
    return list(dict.fromkeys(usable))


def _is_far(term: Term) -> bool:
    if isinstance(term, Num):
        return max(term.value.numerator, term.value.denominator) > 4
    return isinstance(term, Pow) and not term.free


def at_breaks(terms: list[Term], space: Space, budget: Budget) -> Iterator[Values]:
    """Points on each break and on both its sides, then where the breaks of several symbols meet."""
    crossed: dict[str, dict[fmpq, None]] = {}
    for term in terms[:MOST_BREAKS]:
        behind = space.plan.ancestors(term.free)
        for name in [name for name in space.free if name in behind][:4]:
            is_whole, tried = name in space.plan.whole | space.counters, set()
            for number in 0, 3:
                with budget.share(STEPS) as part, working(part, CLOSED):
                    crossings = _crossings(term, space, name, number)
                for x in crossings:
                    around = _around(x, is_whole)
                    crossed.setdefault(name, {}).update(dict.fromkeys(around[:3]))
                    for near in (near for near in around if near not in tried):
                        if found := space.pinned(number, {name: near}, budget):
                            tried.update([near] * (len(behind) == 1))
                            yield found
    if len(crossed) > 1:
        for meeting in islice(product(*crossed.values()), MOST_MEETINGS):
            if found := space.pinned(0, dict(zip(crossed, meeting, strict=True)), budget):
                yield found


def nudged(values: Values, space: Space, budget: Budget) -> list[Values]:
    """Two points with the same whole numbers: one very near to this, and an ordinary one."""
    pins = {name: values[name] for name in space.free if type(values[name]) is fmpq}
    kept = {name: x for name, x in pins.items() if name in space.plan.whole | space.counters}
    near = {name: x + fmpq(3**i, 10**70) for i, (name, x) in enumerate(pins.items())} | kept
    found = (space.pinned(0, chosen, budget) for chosen in (near, kept))
    return [point for point in found if point] if near != kept else []


def _crossings(term: Term, space: Space, name: str, number: int) -> list[fmpq]:
    f, cost, found = compiled(term), weight(term), []
    base = space.point(number) or {}
    direct = name in space.scalars and not term.free & space.plan.solved - {name}

    def g(x: Number) -> Number:
        spend(cost + 5)
        return ordinary(
            f({**base, name: x} if direct and base else space.loosely(number, {name: x}))
        )

    with suppress(NoValue):
        if direct and breaks.is_linear(term, name):
            return breaks.linear_root(g)
    seen = []
    for x in sorted({*SCAN, *breaks.landmarks(term)}):
        with suppress(NoValue):
            seen.append((x, sign(g(x))))
    for (a, at_a), (b, at_b) in pairwise(seen):
        with suppress(NoValue):
            if at_a != at_b:
                found.append(
                    a if not at_a else b if not at_b else _root(g, a, b, name in space.plan.whole)
                )
    return list(dict.fromkeys(found))[:3]


def _root(g: Number, a: fmpq, b: fmpq, is_whole: bool) -> fmpq:
    if is_whole:
        low, high, side = floor(a), floor(b), sign(g(b))
        while high - low > 1:
            half = (low + high) // 2
            low, high = (low, half) if sign(g(fmpq(half))) == side else (half, high)
        return fmpq(high)
    x = breaks.root_between(arb, g, a, b)
    short = Fraction(int(x.p), int(x.q)).limit_denominator(
        10**70 if size(x) < -20 or size(x - 1) < -20 else 10**12
    )
    return fmpq(short.numerator, short.denominator)


def _around(x: fmpq, is_whole: bool) -> list[fmpq]:
    if is_whole:
        n = fmpq(floor(x))
        return [n + 1, n - 1, n, n + 2, 2 * n]
    near = min(gap for gap in (abs(x), abs(1 - x), ONE) if gap)
    steps = [near / 2, ONE, abs(x), near / 10**6, near / 10**30]
    return list(dict.fromkeys([x, *(x + side * step for step in steps for side in (1, -1))]))
