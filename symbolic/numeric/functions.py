"""The known functions, on the reals alone, and exact wherever that is cheap."""

import math
from collections.abc import Callable
from functools import reduce

from flint import ctx, fmpq, fmpz

from symbolic.numeric.failures import Imprecise, OutsideDomain, Undefined, Unevaluated
from symbolic.numeric.numbers import (
    HUGE,
    ONE,
    ZERO,
    Huge,
    Number,
    Real,
    Special,
    floor,
    is_zero,
    ordinary,
    sign,
    size,
    whole,
)
from symbolic.numeric.tolerances import MOST_EXACT
from symbolic.numeric.work import spend

LARGEST_FACTORIAL = 400  # that is kept exact
HALF = fmpq(1, 2)


def divide(x: Number, y: Number) -> Number:
    if isinstance(y, Special):
        return x * y.power(-ONE)
    if not sign(y):
        raise Undefined("it divides by zero")
    return x / y


def power(real: Real, base: Number, exponent: Number) -> Number:
    if isinstance(base, Special):
        return base.power(exponent)
    if (n := whole(exponent)) is not None and (abs(n) < 1 << 64 or not base > 0):
        return _whole_power(real, base, n)
    if (side := sign(base)) < 0:
        if type(exponent) is not fmpq and floor(exponent) is not None and size(exponent) > 63:
            raise Unevaluated("an exponent is too large")
        raise OutsideDomain("it takes a fractional power of a negative number")
    if not side:
        if sign(exponent) < 0:
            raise Undefined("it divides by zero")
        return ZERO
    if type(base) is fmpq and type(exponent) is fmpq:
        if exponent.q < 5 and base.height_bits() < 64 and exponent.height_bits() < 16:
            root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return _whole_power(real, root, int(exponent.p))
        if exponent == HALF:
            return real(base).sqrt()
    return exp(real, exponent * ln(real, base))


def _whole_power(real: Real, base: Number, n: int) -> Number:
    if n < 0:
        return divide(ONE, _whole_power(real, base, -n))
    if n <= 2:
        return ONE if n == 0 else base if n == 1 else _square(real, base)
    if type(base) is fmpq:
        height = base.height_bits()
        if height <= 1:
            return base ** (2 - n % 2)
        if height * n <= (MOST_EXACT if height < 8 else 1024):
            spend(height * n / 500)
            return base**n
        base = real(base)
    if n >= 1 << 64:
        return sign(base) ** (2 - n % 2) * power(real, abs(base), fmpq(n)) if sign(base) else ZERO
    if base > 0 or base < 0:
        return base**n
    return _square(real, _whole_power(real, base, n // 2)) * (base if n % 2 else ONE)


def _square(real: Real, x: Number) -> Number:
    if type(x) is fmpq and x.height_bits() > MOST_EXACT:
        x = real(x)
    return x * x


def _is_vast(x: Number) -> bool:
    return x > 1 << 62 and size(x) > HUGE and (type(x) is fmpq or size(x.lower()) > HUGE)


def exp(real: Real, x: Number) -> Number:
    if isinstance(x, Special):
        return x.apply("exp")
    if x == 0:
        return ONE
    return Huge() if _is_vast(x) else real(x).exp()


def ln(real: Real, x: Number) -> Number:
    if isinstance(x, Special):
        return x.apply("ln")
    if not x > 0:
        if sign(x):
            raise OutsideDomain("it takes the logarithm of a negative number")
        raise Undefined("it takes the logarithm of zero")
    if type(x) is fmpq and x > HALF:
        return real(x - 1).log1p() if x != 1 else ZERO
    return real(x).log()


def _is_pole(x: Number) -> bool:
    return not ordinary(x) > 0 and whole(x) is not None


def gamma(real: Real, x: Number) -> Number:
    if isinstance(x, Special):
        return x.apply("gamma")
    if _is_pole(x):
        raise Undefined("it takes a factorial or the gamma function at a pole")
    if (n := whole(x)) is not None and n <= LARGEST_FACTORIAL:
        return fmpq(math.factorial(n - 1))
    spend(5 + ctx.prec / 40)
    return Huge() if _is_vast(x) else real(x).gamma()


def binomial(real: Real, top: Number, bottom: Number) -> Number:
    n, k = whole(ordinary(top)), whole(ordinary(bottom))
    if k is not None and k < 0:
        return ZERO
    if n is not None and k is not None:
        if n < 0:
            return (-1) ** (k % 2) * binomial(real, fmpq(k - n - 1), bottom)
        if k > n:
            return ZERO
        if (k := min(k, n - k)) <= LARGEST_FACTORIAL and n < 1 << 62:
            return fmpq(fmpz.bin_uiui(n, k))
    if _is_pole(top - bottom + 1) and not _is_pole(top + 1):
        return ZERO
    return divide(gamma(real, top + 1), gamma(real, bottom + 1) * gamma(real, top - bottom + 1))


def polygamma(real: Real, order: Number, x: Number) -> Number:
    if _is_pole(x):
        raise Undefined("it takes the digamma function at a pole")
    spend(20 + ctx.prec / 4)
    if (n := whole(order)) == 0:
        return real(x).digamma()
    if n is None or not 0 < n < 100 or x < -1000:
        raise Unevaluated("this polygamma function cannot be evaluated")
    return (-1) ** (n + 1) * gamma(real, order + 1) * real(n + 1).zeta(real(x))


def zeta(real: Real, x: Number) -> Number:
    if not sign(ordinary(x) - 1):
        raise Undefined("it takes the zeta function at its pole")
    if not x > -1000:
        raise Unevaluated("a number is too large")
    spend(ctx.prec)
    return real(x).zeta()


def absolute(real: Real, x: Number) -> Number:
    return x.apply("abs") if isinstance(x, Special) else abs(x)


def larger(x: Number, y: Number) -> Number:
    try:
        return x if sign(x - y) >= 0 else y
    except Imprecise:
        return (x + y + abs(x - y)) / 2


def smaller(x: Number, y: Number) -> Number:
    return -larger(-x, -y)


def _method(name: str, at_zero: Number = None, within: bool = False) -> Callable[..., Number]:
    def function(real: Real, x: Number) -> Number:
        if at_zero is not None and is_zero(x):
            return at_zero
        if within and sign(abs(ordinary(x)) - 1) > 0:
            raise OutsideDomain("it takes an inverse sine or cosine beyond 1")
        spend(ctx.prec / 10 if name == "erf" else 2)
        return getattr(real(ordinary(x)), name)()

    return function


FUNCTIONS: dict[str, Callable[..., Number]] = {
    "exp": exp,
    "ln": ln,
    "sqrt": lambda real, x: power(real, x, HALF),
    "abs": absolute,
    "sign": lambda real, x: fmpq(sign(x)),
    "floor": lambda real, x: fmpq(floor(x)),
    "ceil": lambda real, x: fmpq(-floor(-x)),
    "factorial": lambda real, x: gamma(real, x + 1),
    "gamma": gamma,
    "digamma": lambda real, x: polygamma(real, ZERO, x),
    "polygamma": polygamma,
    "zeta": zeta,
    "binomial": binomial,
    "beta": lambda real, a, b: divide(gamma(real, a) * gamma(real, b), gamma(real, a + b)),
    "max": lambda real, *values: reduce(larger, values),
    "min": lambda real, *values: reduce(smaller, values),
    **{name: _method(name, ZERO) for name in ("erf", "sin", "tan", "sinh", "tanh")},
    **{name: _method(name, ONE) for name in ("cos", "cosh")},
    "arcsin": _method("asin", ZERO, within=True),
    "arccos": _method("acos", within=True),
    "arctan": _method("atan", ZERO),
}
