"""Numbers and points as a message gives them."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from symbolic.numeric.failures import Diverges, NoValue

DIGITS = 6
LONGEST = 12  # of a list


def spelled(x: Any) -> str:
    """Exactly if that is short, and else to six digits."""
    if isinstance(x, list | tuple):
        return f"({', '.join([*map(spelled, x[:LONGEST]), *['...'] * (len(x) > LONGEST)])})"
    if isinstance(x, float) and math.isinf(x):
        return "too large to write down"
    if isinstance(x, int | Fraction):
        if (
            abs(x.numerator) < 10**11
            and x.denominator < 10**4
            or abs(x.numerator) < 100
            and x.denominator < 10**10
        ):
            return str(x)
        if x.denominator < 10**13 and abs(x) < 10**4 and 10**12 % x.denominator == 0:
            return f"{float(x):.16g}"
    import mpmath

    if isinstance(x, int | Fraction):
        x = mpmath.mpf(x.numerator) / x.denominator
    if x and abs(size := mpmath.mag(x)) > 10**15:
        return f"too {'large' if size > 0 else 'small'} to write down"
    return mpmath.nstr(x, DIGITS)


def spelled_point(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {spelled(x)}" for name, x in point.items())


def said(x: Any) -> str:
    """What follows the name of a side: "is 2/5", or "diverges"."""
    if isinstance(x, Diverges):
        return "diverges"
    return f"is undefined ({x})" if isinstance(x, NoValue) else f"is {spelled(x)}"


def sentence(words: str) -> str:
    return words and f"{words[0].upper()}{words[1:]}."
