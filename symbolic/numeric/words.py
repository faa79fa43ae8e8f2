"""Numbers and points as a message gives them."""

import math
from collections.abc import Callable, Mapping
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
        above, below = abs(x.numerator), x.denominator
        is_short = above < 10**11 and below < 10**4 or above < 100 and below < 10**10
        is_decimal = 10**12 % below == 0 and above < 10**4 * below
        if is_short and not (is_decimal and below % 100 == 0 and above > 1):
            return str(x)
        if is_decimal:
            return f"{float(x):.16g}"
    import mpmath

    if isinstance(x, int | Fraction):
        x = mpmath.mpf(x.numerator) / x.denominator
    if x and abs(size := mpmath.mag(x)) > 10**15:
        return f"too {'large' if size > 0 else 'small'} to write down"
    return mpmath.nstr(x, DIGITS).removesuffix(".0")


def spelled_point(point: Mapping[str, Any], spell: Callable[[str], str] = str) -> str:
    return ", ".join(f"{spell(name)} = {spelled(x)}" for name, x in point.items())


def said(x: Any) -> str:
    """What follows the name of a side: "is 2/5", or "diverges"."""
    if isinstance(x, Diverges):
        return "diverges"
    return f"is undefined ({x})" if isinstance(x, NoValue) else f"is {spelled(x)}"


def sentence(words: str) -> str:
    return words and f"{words[0].upper()}{words[1:]}."
