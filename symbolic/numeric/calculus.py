"""Derivatives and limits from values alone, so that they owe nothing to any symbolic rule."""

import math

from flint import ctx, fmpq

from symbolic.numeric.failures import Diverges, OutsideDomain, Undefined, Unevaluated
from symbolic.numeric.numbers import (
    TWO,
    Huge,
    Number,
    Real,
    error,
    is_zero,
    ordinary,
    sign,
    size,
    widened,
)
from symbolic.numeric.quadrature import Function
from symbolic.numeric.tolerances import GUARD
from symbolic.numeric.work import extra_bits, spend


def slope(real: Real, f: Function, x: Number) -> Number:
    """Central differences at three steps, extrapolated."""
    bits = ctx.prec
    shift = bits // 4 + 4 - (0 if is_zero(x) else int(max(-4000, min(0, size(x)))))
    h = 1 / TWO**shift
    spend(40)
    with extra_bits(shift + 8):
        try:
            pairs = [(ordinary(f(x + k * h)), ordinary(f(x - k * h))) for k in (1, 2, 4)]
        except OutsideDomain:
            f(x)
            raise Undefined("it takes a derivative at the edge of a domain") from None
        near, mid, far = ((a - b) / (2 * k * h) for k, (a, b) in zip((1, 2, 4), pairs, strict=True))
        sums = [a + b for a, b in pairs]
        bend, wider = sums[1] - sums[0], sums[2] - sums[1]
        # The even part of a smooth function grows with the square of the step.
        noise = max(error(bend), size(pairs[0][0]) - ctx.prec + GUARD)
        if size(bend) > noise + 8 and size(wider) < size(bend) + 1.5:
            raise Undefined("it takes a derivative at a corner")
        if size(near) > max(size(far), error(near) + 8) + 1.5 and size(near - mid) > size(near) - 2:
            raise Undefined("it takes a derivative at a jump")
        fine, coarse = (4 * near - mid) / 3, (4 * mid - far) / 3
        return widened(real, fine, fine - coarse)


def limit(real: Real, f: Function, point: Number) -> Number:
    """The value that f approaches from each side on which it is defined."""
    if isinstance(point, float):
        return _approach(real, lambda far: f(far if point > 0 else -far))
    found = []
    for side in 1, -1:
        try:
            found.append(_approach(real, lambda far, side=side: f(point + side / far)))  # type: ignore[misc]
        except Undefined:
            if side < 0 and not found:
                raise
    if size(gap := found[0] - found[-1]) > max(error(gap), size(found[0]) - ctx.prec + GUARD) + 4:
        raise Undefined("the limits from the two sides differ")
    return found[0]


def _approach(real: Real, f: Function) -> Number:
    bits = ctx.prec - GUARD
    values: list[Number] = []
    for doubling in range(5):
        n = (bits + 8) << doubling
        with extra_bits(3 * n):
            spend(50)
            # Neither even nor round, so that (-1)^n and the like do not seem to settle.
            values.append(f(fmpq((1 << n) + doubling)))
        if isinstance(values[-1], Huge):
            raise Diverges("a limit is infinite")
        if len(values) > 1:
            change = values[-1] - values[-2]
            vanishes = size(values[-1]) < size(values[-2]) - bits / 2 and size(change) < -bits
            if vanishes or size(change) <= size(values[-1]) - bits:
                return widened(real, values[-1], 2 * change)
    steps = [b - a for a, b in zip(values, values[1:], strict=False)]
    if len({sign(step) for step in steps}) == 1 and -math.inf < size(steps[0]) < size(steps[-1]):
        raise Diverges("a limit is infinite")
    raise Unevaluated("a limit could not be evaluated")
