"""Decimals that stand for a number which they do not quite equal."""

from fractions import Fraction
from itertools import count

from symbolic.numeric import NoValue, evaluate
from symbolic.terms.nodes import Div, Mul, Neg, Num, Pow, Term, lift


def last_place(term: Term) -> Fraction | None:
    """What the last digit of a decimal is worth: 1/100 for 0.83, and for 8.3 * 10^-1."""
    match term:
        case Num(value):
            return next(
                unit
                for n in count()
                if (value / (unit := Fraction(1, 10**n))).denominator == 1 or n > 400
            )
        case Neg(x):
            return last_place(x)
        case Div(Num() as x, Num(value)) if value == 100:  # a percentage
            return (last_place(x) or 1) / value
        case Mul((Num() | Neg(Num()) as x, Pow(base, Num(n) | Neg(Num(n)) as exponent))):
            if base == lift(10) and n < 5000 and n.denominator == 1:
                return (last_place(x) or 1) * Fraction(10) ** int(
                    n if isinstance(exponent, Num) else -n
                )
    return None


def is_rounded(
    exact: Term, decimal: Term, digits: int = 0, slack: int = 1, shown: bool = True
) -> bool | None:
    """Whether the decimal is the number to all the places that it shows, at least `digits`.

    Unless `shown`, the places after those digits do not count.
    None if the two are not a number and a decimal.
    """
    if exact.free or (unit := last_place(decimal)) is None:
        return None
    try:
        miss, size = (abs(evaluate(x, digits=12, seconds=1)) for x in (exact - decimal, exact))
    except NoValue:
        return None
    if not size:
        return not miss
    import mpmath

    allowed = mpmath.mpf(unit.numerator) / unit.denominator
    if digits:  # trailing zeros are not kept, so 0.5 may have been 0.500
        needed = mpmath.mpf(10) ** (mpmath.floor(mpmath.log10(size)) + 1 - digits)
        allowed = min(allowed, needed) if shown else needed
    return bool(miss <= allowed * slack * (0.5 + 1e-10) and (slack > 1 or miss < size / 2))
