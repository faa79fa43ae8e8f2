"""mpmath's numbers, behind the part of the interface of FLINT's `arb` that the evaluator uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import arb, ctx, fmpq
from mpmath import libmp

from symbolic.numeric.failures import Unevaluated

# Beyond these, in bits, mpmath's functions take too long.
LARGEST_ARGUMENT = 300
MOST_BITS = 450


def _raw(x: Any) -> Any:
    if type(x) is Float:
        return x.raw
    if type(x) is fmpq:
        return libmp.from_rational(int(x.p), int(x.q), ctx.prec, "n")
    if type(x) is int:
        return libmp.from_int(x)
    if type(x) is arb:
        return libmp.from_man_exp(*map(int, x.mid().man_exp()))
    return x if type(x) is tuple else None


def _operator(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: Float, other: Any) -> Any:
        if (raw := _raw(other)) is None:
            return NotImplemented
        first, second = (raw, self.raw) if reflected else (self.raw, raw)
        return Float(operation(first, second, ctx.prec, "n"))

    return method


def _function(function: Callable[..., Any], bounded: bool = True) -> Callable[..., Any]:
    def method(self: Float) -> Float:
        if bounded and (self.raw[2] + self.raw[3] > LARGEST_ARGUMENT or ctx.prec > MOST_BITS):
            raise Unevaluated("a number is too large")
        return Float(function(self.raw, ctx.prec, "n"))

    return method


class Float:
    """A number with no record of its error: it can show that two sides agree, never refute."""

    __slots__ = ("raw",)

    def __init__(self, value: Any = 0, radius: Any = 0) -> None:
        self.raw = _raw(value)

    __add__ = __radd__ = _operator(libmp.mpf_add)
    __mul__ = __rmul__ = _operator(libmp.mpf_mul)
    __sub__, __rsub__ = _operator(libmp.mpf_sub), _operator(libmp.mpf_sub, True)
    __truediv__, __rtruediv__ = _operator(libmp.mpf_div), _operator(libmp.mpf_div, True)
    __pow__ = _operator(libmp.mpf_pow)
    log, sqrt = _function(libmp.mpf_log, False), _function(libmp.mpf_sqrt, False)
    gamma = _function(libmp.mpf_gamma)
    digamma, erf = _function(libmp.mpf_psi0), _function(libmp.mpf_erf)
    sin, cos, tan = map(_function, (libmp.mpf_sin, libmp.mpf_cos, libmp.mpf_tan))
    asin, acos, atan = map(_function, (libmp.mpf_asin, libmp.mpf_acos, libmp.mpf_atan))
    sinh, cosh, tanh = map(_function, (libmp.mpf_sinh, libmp.mpf_cosh, libmp.mpf_tanh))
    _exp, _zeta = _function(libmp.mpf_exp), _function(libmp.mpf_zeta)

    def exp(self) -> Float:
        vanishes = self.raw[0] and self.raw[2] + self.raw[3] > LARGEST_ARGUMENT
        return Float((0, 1, -(1 << LARGEST_ARGUMENT), 1)) if vanishes else self._exp()

    def log1p(self) -> Float:
        if self.raw[2] + self.raw[3] < -ctx.prec:
            return self
        return Float(libmp.mpf_add(self.raw, libmp.fone)).log()

    def zeta(self, shift: Float | None = None) -> Float:
        if shift is None:
            return self._zeta()
        order = libmp.to_int(self.raw) - 1
        psi = Float(libmp.mpf_psi(order, shift.raw, ctx.prec, "n"))
        return psi / ((-1) ** (order + 1) * int(libmp.ifac(order)))

    @staticmethod
    def pi() -> Float:
        return Float(libmp.mpf_pi(ctx.prec))

    @staticmethod
    def const_euler() -> Float:
        return Float(libmp.mpf_euler(ctx.prec))

    def __neg__(self) -> Float:
        return Float(libmp.mpf_neg(self.raw))

    def __abs__(self) -> Float:
        return Float(libmp.mpf_abs(self.raw))

    def __lt__(self, other: Any) -> bool:
        return libmp.mpf_lt(self.raw, _raw(other))

    def __gt__(self, other: Any) -> bool:
        return libmp.mpf_gt(self.raw, _raw(other))

    def __float__(self) -> float:
        return libmp.to_float(self.raw)

    def man_exp(self) -> tuple[int, int]:
        negative, mantissa, exponent, _ = self.raw
        return int(-mantissa if negative else mantissa), exponent

    def __eq__(self, other: Any) -> bool:
        return self.raw == _raw(other)

    def is_finite(self) -> bool:
        return bool(self.raw[1]) or self == 0

    def mid(self) -> Float:
        return self

    def rad(self) -> Float:
        return Float()

    lower = upper = mid
    abs_upper = __abs__
