"""Infinite series: summed directly while the terms fall fast, else with a formula for the tail."""

import math
from functools import lru_cache
from itertools import count, pairwise

from flint import ctx, fmpq

from symbolic.numeric.failures import Diverges, Exhausted, NoValue, Unevaluated
from symbolic.numeric.numbers import ZERO, Huge, Number, Real, ordinary, sign, size, widened
from symbolic.numeric.quadrature import Function, integrate
from symbolic.numeric.tolerances import GUARD
from symbolic.numeric.work import extra_bits, spend

MOST_TERMS = 40_000


def series(real: Real, f: Function, start: int, smooth: bool, cheap: bool) -> Number:
    """f(start) + f(start + 1) + ...

    `smooth` says that f makes sense between the integers, and `cheap` that far terms cost no more.
    """
    bits = ctx.prec - GUARD
    total, top, quiet = real(0), -math.inf, 0
    look, slow = 8, 2 * bits
    for n in count():
        spend(6)
        term = ordinary(f(fmpq(start + n)))
        total, height = total + term, size(term)
        top = max(top, height)
        quiet = quiet + 1 if height + math.log2(n + 2) <= top - bits - 4 else 0
        if quiet >= look:
            far = _far_heights(f, start, n, cheap)
            if max(far) <= top - bits and (top > -math.inf or n > 200):
                return (
                    total if top == -math.inf else widened(real, total, real(2) ** int(top - bits))
                )
            look *= 2
        if n == slow:
            if (tail := _tail(real, f, start + n + 1, top - bits, smooth, cheap)) is not None:
                return total + tail
            slow *= 4
        if n > MOST_TERMS:
            break
    raise Unevaluated("a series converges too slowly")


def _far_heights(f: Function, start: int, n: int, cheap: bool) -> list[float]:
    """About how much the terms near each of some far places add up to."""
    heights = []
    for shift in (1, 2, 3, 5, 8, 12, 18, 26, 36, 48) if cheap else (1, 2):
        term = f(fmpq(start + (n << shift) + shift % 2))
        heights.append(math.inf if isinstance(term, Huge) else size(term) + math.log2(n << shift))
    return heights


def _require_convergence(f: Function, alternating: bool) -> None:
    with extra_bits(200):
        terms = [f(fmpq(1 << shift)) for shift in (60, 80, 100)]
    if any(isinstance(term, Huge) for term in terms):
        raise Diverges("a series diverges")
    heights = [size(term.mid() if type(term) is not fmpq else term) for term in terms]
    allowed = 1e-9 + (0 if alternating else 20)
    slowing = heights[2] > 1e20 and heights[2] / 2**100 < heights[1] / 2**80 - 1  # as x^k / k!
    if (
        heights[0] > -math.inf
        and not slowing
        and all(a - b < allowed for a, b in pairwise(heights))
    ):
        raise Diverges("a series diverges")


def _tail(
    real: Real, f: Function, first: int, negligible: float, smooth: bool, cheap: bool
) -> Number | None:
    """The sum from `first` on: by Euler's means if it alternates, else by Gregory's formula."""
    order = (ctx.prec - GUARD) // 3
    with extra_bits(2 * order):
        spend(order * order)
        row = [real(0) + f(fmpq(first + j)) for j in range(order)]
        signs = {sign(a * b) for a, b in pairwise(row)}
        if cheap and signs in ({1}, {-1}):
            _require_convergence(f, signs == {-1})
        if not size(row[-1]) < size(row[0]):
            return None
        if signs == {-1}:
            row = [term * (-1) ** j for j, term in enumerate(row)]
            weights = [fmpq((-1) ** j, 2 << j) for j in range(order)]
        elif signs == {1} and smooth:
            weights = _gregory(order)
        else:
            return None
        total = last = ZERO
        for weight in weights:
            total += (last := weight * row[0])
            row = [b - a for a, b in pairwise(row)]
    if size(last) > negligible:
        return None
    if signs == {1}:
        try:
            total += integrate(real, f, fmpq(first), math.inf)
        except Exhausted:
            raise
        except NoValue:
            return None
    return widened(real, total, real(2) ** int(negligible + 4))


@lru_cache(maxsize=8)
def _gregory(order: int) -> list[fmpq]:
    """The coefficients of x / ln(1 + x), after the first."""
    found = [fmpq(1)]
    for n in range(1, order + 1):
        found.append(-sum((found[n - j] * fmpq((-1) ** j, j + 1) for j in range(1, n + 1)), ZERO))
    return found[1:]
