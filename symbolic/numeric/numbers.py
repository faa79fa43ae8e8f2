"""The numbers that evaluation passes around.

A value stays an exact rational for as long as it can. After that it has the real type in use:
FLINT's `arb`, a ball that encloses the true value, or mpmath's `Float`.
"""

from __future__ import annotations

import math
from typing import Any

from flint import arb, fmpq

from symbolic.numeric.failures import Imprecise, Unevaluated
from symbolic.numeric.tolerances import MOST_EXACT

Number = Any
Real = Any  # the class `arb` or `Float`
ZERO, ONE, TWO = fmpq(0), fmpq(1), fmpq(2)
HUGE = 2000  # from 2^(2^HUGE) on, a number is a `Huge`


class Special:
    """A stand-in for a number, which supports only some of the arithmetic."""

    def sign(self) -> int:
        raise Unevaluated("this cannot be evaluated")

    def apply(self, function: str) -> Number:
        raise Unevaluated("this cannot be evaluated")

    def power(self, exponent: Number) -> Number:
        raise Unevaluated("this cannot be evaluated")

    def __add__(self, other: Number) -> Number:
        raise NotImplementedError

    def __mul__(self, other: Number) -> Number:
        raise NotImplementedError

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -ONE

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * (1 / other)


class Huge(Special):
    """A number too large to hold, such as a tower of powers: its sign, and at least 2^least."""

    def __init__(self, direction: int = 1, least: float = 1e300) -> None:
        if least < MOST_EXACT:
            raise Unevaluated("a number is too large")
        self.direction, self.least = direction, least

    def sign(self) -> int:
        return self.direction

    def apply(self, function: str) -> Number:
        if function == "abs" or self.direction > 0 and function in ("exp", "gamma"):
            return Huge(1, self.least)
        if function == "exp":
            return self.power(-ONE)
        raise Unevaluated("a number is too large")

    def power(self, exponent: Number) -> Number:
        if self.direction > 0 and not sign(exponent - 1) < 0:
            return self
        if not sign(exponent + 1) > 0:
            return arb(0, arb(2) ** -int(min(self.least, 1 << 62)))
        raise Unevaluated("a number is too large")

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Huge) and other.direction == self.direction:
            return self
        if isinstance(other, Special) or size(other) > self.least / 2:
            raise Unevaluated("a number is too large")
        return Huge(self.direction, self.least - 1)

    def __mul__(self, other: Number) -> Number:
        if not (side := sign(other)):
            return ZERO
        if isinstance(other, Huge):
            return Huge(self.direction * side, self.least)
        smallest = other if type(other) is fmpq else abs(ordinary(other)).lower()
        return Huge(self.direction * side, self.least + size(smallest) - 1)


def is_zero(x: Number) -> bool:
    """Whether it is known to be exactly zero."""
    return not isinstance(x, Special) and x == 0


def sign(x: Number) -> int:
    if isinstance(x, Special):
        return x.sign()
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Imprecise("a sign cannot be told")


def ordinary(x: Number) -> Number:
    if isinstance(x, Special):
        raise Unevaluated("this cannot be evaluated")
    if type(x) is not fmpq and not x.is_finite():
        raise Imprecise("too many digits were lost")
    return x


def size(x: Number) -> float:
    """The binary logarithm of the largest magnitude that it may have."""
    if type(x) is fmpq:
        return math.log2(abs(int(x.p))) - math.log2(int(x.q)) if x else -math.inf
    mantissa, exponent = ordinary(x).abs_upper().man_exp()
    if not mantissa:
        return -math.inf
    if exponent.bit_length() > 1000:
        return 1e302 if exponent > 0 else -1e302
    return math.log2(int(mantissa)) + int(exponent)


def error(x: Number) -> float:
    """The size of its radius."""
    return -math.inf if type(x) is fmpq else size(ordinary(x).rad())


def middle(x: Number) -> fmpq:
    """The centre of the ball, as a rational."""
    if type(x) is fmpq:
        return x
    mantissa, exponent = ordinary(x).mid().man_exp()
    if abs(exponent) > MOST_EXACT:
        raise Unevaluated("a number is too large or too small")
    return fmpq(mantissa << exponent) if exponent >= 0 else fmpq(mantissa, 1 << -int(exponent))


def whole(x: Number) -> int | None:
    """The integer that it is known to equal, if any."""
    if type(x) is not fmpq:
        if isinstance(x, Special) or error(x) > -math.inf or abs(size(x)) > 64 and x != 0:
            return None
        x = middle(x)
    return int(x.p) if x.q == 1 else None


def floor(x: Number) -> int:
    if type(x) is fmpq:
        return int(x.floor())
    if size(x) < -1:
        return -(sign(x) < 0)
    if (low := middle(x.lower()).floor()) != middle(x.upper()).floor():
        raise Imprecise("a number is too near a whole number to be rounded")
    return int(low)


def rational(x: float) -> fmpq:
    return fmpq(*x.as_integer_ratio())


def widened(real: Real, x: Number, radius: Number) -> Number:
    """The number, with an estimate of its error added."""
    return x if is_zero(radius) else ordinary(x) + real(0, real(radius).abs_upper())


def trimmed(real: Real, x: Number) -> Number:
    """A rational that grows in a loop turns into a real before it slows the loop."""
    return real(x) if type(x) is fmpq and x.height_bits() > 4096 else x
