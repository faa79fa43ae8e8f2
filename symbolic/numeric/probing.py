"""What a fixed set of points could miss: the far side of a break, and a very small term."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, pairwise

from flint import arb, fmpq

from symbolic.numeric import breaks
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.compiler import Values, compiled, weight
from symbolic.numeric.failures import NoValue
from symbolic.numeric.numbers import ONE, ZERO, Number, floor, ordinary, sign, size
from symbolic.numeric.sampling import Space
from symbolic.numeric.tolerances import CLOSED, HIGHEST, VISIBLE
from symbolic.numeric.work import Budget, spend, working
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Add, And, Bind, Call, Num, Or, Pow, Range, Rel, Term

MOST_BREAKS = 12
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


def _outside(term: Term) -> Iterator[Term]:
    """The term, and the bodies of its sums and products at their first and last indices."""
    yield term
    for part in islice((p for p in term.walk() if isinstance(p, Bind)), 6):
        if isinstance(part.domain, Range):
            for end in part.domain.children:
                if "Const" not in end.key:
                    yield substitute(part.body, {part.variable.name: end})
        elif part.op == "integral":
            yield from (
                substitute(part.body, {part.variable.name: end})
                for end in part.domain.children
                if "Const" not in end.key
            )


def _break_terms(statement: Term) -> list[Term]:
    found: list[Term] = []
    for side in sides(statement):
        for term in _outside(side):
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
    return list(dict.fromkeys(usable))[:MOST_BREAKS]


def _is_far(term: Term) -> bool:
    if isinstance(term, Num):
        return max(term.value.numerator, term.value.denominator) > 4
    return isinstance(term, Pow) and not term.free


def at_breaks(statement: Term, space: Space, budget: Budget) -> Iterator[Values]:
    """Points on each break and on both its sides, found by moving one symbol at a time."""
    for term in _break_terms(statement):
        behind = space.plan.ancestors(term.free)
        for name in [name for name in space.free if name in behind][:4]:
            tried: set[str] = set()
            for number in 0, 3:
                with budget.share(STEPS) as part, working(part, CLOSED):
                    crossings = _crossings(term, space, name, number)
                for x in crossings:
                    for near in _around(x, name in space.plan.whole | space.counters):
                        if str(near) not in tried and (
                            found := space.search(number, {name: near}, 6)
                        ):
                            tried.add(str(near)) if len(behind) == 1 else None
                            yield found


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
    for x in SCAN:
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
    steps = [ONE, abs(x), near / 2, near / 10**6, near / 10**30]
    return list(dict.fromkeys([x, *(x + side * step for step in steps for side in (1, -1))]))


def hidden_bits(statement: Term, space: Space, budget: Budget) -> int | None:
    """How many more bits it takes to see its smallest term and the last digit of each number.

    None if no precision would do.
    """
    constants: list[Term] = []
    sums: list[Term] = []
    for side in sides(statement):
        for part in side.walk():
            if not part.free and isinstance(part, Num | Pow | Call) and part.key not in _SMALL:
                constants.append(part)
            elif (
                isinstance(part, Add)
                and part.free <= statement.free
                and "Call" in part.key + "Call" * ("Pow" in part.key)
            ):
                sums.append(part)
    needed = 0.0
    with budget.share(STEPS) as part_budget, working(part_budget, CLOSED):
        for constant in dict.fromkeys(constants):
            with suppress(NoValue):
                x = ordinary(compiled(constant)({})) if not is_estimated(constant) else ONE
                extent = (
                    x.height_bits() if isinstance(constant, Num) else abs(size(x)) if sign(x) else 0
                )
                needed = max(needed, extent if extent < math.inf else 0)
        for total in dict.fromkeys(sums):
            needed = max(
                needed, min((_spread(total, values) for _, values in space.points(2)), default=0)
            )
    if needed <= VISIBLE:
        return 0
    return int(needed) if needed < HIGHEST else None


_SMALL = {f"#{n:x}/1" for n in range(16)}


def _spread(total: Term, values: Values) -> float:
    """How far the smallest term of a sum lies below the largest."""
    heights = []
    for term in total.children:
        with suppress(NoValue):
            if is_estimated(term):
                heights.append(0.0)
            elif sign(x := ordinary(compiled(term)(values))):
                heights.append(size(x))
    return max(heights) - min(heights) if heights else 0
