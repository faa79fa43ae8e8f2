"""Integrals of a function that is smooth inside its interval.

The interval is mapped onto the real line, a sinh map is fitted to the peak there, and the
trapezoid rule halves its step until the relative change is small. Nodes are exact rationals, so
that 1 - x keeps all its digits however near x is to 1.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from flint import ctx, fmpq

from symbolic.numeric.failures import Diverges, Imprecise, Unevaluated
from symbolic.numeric.numbers import (
    ZERO,
    Number,
    Real,
    error,
    middle,
    ordinary,
    rational,
    size,
    widened,
)
from symbolic.numeric.tolerances import GUARD, MOST_EXACT
from symbolic.numeric.work import extra_bits, spend

Function = Callable[[Number], Number]
End = fmpq | float  # a float is infinite

OFFSET = 0.0703125 + 2.0**-30  # keeps the nodes off round numbers, where a formula may be 0/0
FARTHEST_EXACT = 0.6 * MOST_EXACT
FARTHEST = 2.0**44
MOST_HALVINGS = 9
BEND = 128  # the map is nearly straight around the peak, which suits a side that falls steeply


def abscissa(real: Real, low: Number, high: Number, u: Number) -> tuple[Number, Number]:
    """The point of the interval that u stands for, and dx/du."""
    distance = float(u)
    exact = middle if abs(distance) < FARTHEST_EXACT else ordinary
    if isinstance(low, float) and isinstance(high, float):
        growth = u.exp()
        return exact(growth - 1 / growth), growth + 1 / growth
    if isinstance(low, float) or isinstance(high, float):
        gap = u.exp()
        return high - exact(gap) if isinstance(low, float) else low + exact(gap), gap
    odds = (-abs(u)).exp()
    gap = odds / (rest := 1 + odds) * (high - low)
    return low + exact(gap) if distance < 0 else high - exact(gap), gap / rest


class _Line:
    """The integrand, carried over to the real line."""

    def __init__(self, real: Real, f: Function, low: End, high: End) -> None:
        self.real, self.f, self.low, self.high = real, f, low, high
        self.heights: dict[float, float] = {}
        self.top = -math.inf

    def at(self, u: Number, bits: float) -> Number:
        """The value to within 2^-bits of the peak. Cancellation near an end needs more digits."""
        far = abs(float(u))
        spend(12 + min(far, FARTHEST_EXACT) / 50)
        x, slope = abscissa(self.real, self.low, self.high, u)
        try:
            value = self.f(x) * slope
            if (radius := error(value)) < self.top - bits or radius <= size(value) - bits:
                return value
        except Imprecise:
            pass
        except Diverges:
            if far < 10:
                raise
            raise Unevaluated("an inner integral or series is out of reach") from None
        if far > 10_000 or ctx.prec > 4000:
            raise Unevaluated("the integrand loses all its digits near an end")
        with extra_bits(64 + 3 * far):
            return ordinary(self.f(x) * slope)

    def height(self, u: float) -> float:
        if u not in self.heights:
            self.heights[u] = height = size(self.at(self.real(rational(u)), 10))
            self.top = max(self.top, height)
        return self.heights[u]

    def peak(self) -> tuple[float, float]:
        """Where the integrand is largest, and how wide it is there."""
        grid = [u + OFFSET for u in (-6, -2.5, -1, 0, 1, 2.5, 6)]
        best = max(sorted(grid, key=abs), key=self.height)
        while (
            -math.inf < self.height(best) < -1e30 and grid[-1] < 4000
        ):  # too small to show a slope
            grid = [2 * grid[0], *grid, 2 * grid[-1]]
            best = max(best, grid[0], grid[-1], key=self.height)
        while best in (grid[0], grid[-1]):
            grid = sorted([*grid, further := 2 * best])
            if abs(further) > 500:
                self.require_decay(further)
            best = max(best, further, key=self.height)
        left, right = grid[grid.index(best) - 1], grid[grid.index(best) + 1]
        for _ in range(200):
            drops = [self.height(best) - self.height(u) for u in (left, right)]
            if not max(drops) > 6:
                return best, min(1, right - left)
            if right - left < 1e-14 * max(1, abs(best)):
                break
            # Close in from the steeper side, unless the bracket has become lopsided.
            lean = (best - left) / (right - best)
            leftward = lean > 3 or (lean > 1 / 3 and drops[0] > drops[1])
            probe = (best + (left if leftward else right)) / 2
            if self.height(probe) > self.height(best):
                left, best, right = (left, probe, best) if leftward else (best, probe, right)
            else:
                left, right = (probe, right) if leftward else (left, probe)
        raise Unevaluated("the integrand is not smooth")

    def require_decay(self, u: float) -> None:
        """Far out, a power of x is a straight line here. One that does not fall diverges."""
        heights = [self.height(u / 2**k) for k in (3, 2, 1, 0)]
        rises = [b - a for a, b in zip(heights, heights[1:], strict=False)]
        level = all(abs(rise) < 1e-13 for rise in rises)
        steep = rises[0] > 0 and rises[1] > 1.9 * rises[0] and rises[2] > 1.9 * rises[1]
        if abs(u) > 4000 and (level or steep) or heights[-1] > 1e100:
            with suppress(Unevaluated):
                if self.height(math.copysign(FARTHEST, u)) < heights[-1] - 1:
                    return
            raise Diverges("an integral diverges")
        if abs(u) > FARTHEST:
            raise Unevaluated("the integrand decays too slowly")


def integrate(real: Real, f: Function, low: End, high: End) -> Number:
    """The integral from `low` up to `high`, which must converge absolutely."""

    line = _Line(real, f, low, high)
    centre, width = line.peak()
    if line.top == -math.inf:
        return ZERO
    bits = ctx.prec - GUARD
    with extra_bits(max(0, math.log2((1 + abs(centre)) / width) - 8)):
        return _trapezoids(line, centre, width, bits)


def _trapezoids(line: _Line, centre: float, width: float, bits: int) -> Number:
    real = line.real
    origin, scale = real(rational(centre)), real(rational(width))

    def node(t: fmpq) -> Number:
        growth = real(t).exp()
        decay = 1 / growth
        u = origin + scale * (t + (growth - decay) / BEND)
        return line.at(u, bits - 6) * (1 + (growth + decay) / BEND)

    step: Number = fmpq(1, 2)
    values, reach = [node(ZERO)], []
    seen = [u for u, height in line.heights.items() if height > line.top - bits]
    for side in -1, 1:
        quiet = 0
        for j in count(1):
            u = centre + side * width * (j / 2 + 2 * math.sinh(j / 2) / BEND)
            if abs(u) > 4000 and not quiet:
                line.require_decay(u)
            values.append(value := node(side * j * step))
            beyond = all(side * (u - other) > 0 for other in seen)
            height = size(value)
            line.top = max(line.top, height - j)
            quiet = quiet + 1 if beyond and height < line.top - bits - 4 else 0
            if quiet == 2 or quiet and (abs(u) > 200 or height < line.top - 2 * bits):
                reach.append(j + 1 - quiet)
                break
    total, mass = sum(values) * step, sum(map(abs, values)) * step
    changes = [0.0]
    for level in range(MOST_HALVINGS):
        step /= 2
        added = sum(
            node(j * step) for j in range(1 - (reach[0] << level + 1), reach[1] << level + 1, 2)
        )
        change, total = total / 2 - added * step, total / 2 + added * step
        changes.append(size(change.mid()) - size(mass))
        before, now = changes[-2:]
        # Once each halving doubles the digits, the error is far below the last change.
        doubling = before < -12 and now < 1.6 * before
        if level and (
            (1.5 * now if doubling else now) < -bits or size(change.mid()) < error(total)
        ):
            return widened(real, total, mass / fmpq(2) ** bits) * scale
    if (worst := max(changes[-3:])) < -12:
        return widened(real, total, mass / fmpq(2) ** int(-worst - 4)) * scale
    raise Unevaluated("an integral could not be evaluated")
