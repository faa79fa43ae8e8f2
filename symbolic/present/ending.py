"""The last lines of a worked example: its number, exactly and rounded."""

from collections.abc import Mapping
from decimal import Context
from fractions import Fraction
from typing import Any

from symbolic.numeric import evaluate
from symbolic.present.page import Line
from symbolic.present.tidy import DECIMAL_PLACES, decimal
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import Call, Neg, Num, Pow, Rel, Term, Tuple, lift

DIGITS = 5  # of a rounded value
LARGEST_EXACT = 1000  # the largest exponent or argument of Γ that is worked out exactly
LONGEST_FRACTION = 10**9  # a larger denominator tells a reader nothing

Numbers = Mapping[str, Any]  # a number, or a list of them, for each name


def ending(statement: Term, numbers: Numbers) -> tuple[Line, ...]:
    """The lines that take the right side to a number: exactly, then rounded."""
    if not isinstance(statement, Rel) or not statement.right.free <= numbers.keys():
        return ()
    term = statement.right
    if isinstance(term, Tuple):
        return ()
    exact = _exact(term)
    if exact is None:
        return (Line("approx", _rounded(str(evaluate(term, numbers, 30)))),)
    from_decimals = any(isinstance(p, Num) and p.value.denominator > 1 for p in term.walk())
    lines = []
    if exact.denominator < LONGEST_FRACTION and abs(exact) < LONGEST_FRACTION:
        ends = 10 ** (DECIMAL_PLACES if from_decimals else DIGITS) % exact.denominator == 0
        forms = (
            [decimal(exact)] if ends and from_decimals else [lift(exact)] + [decimal(exact)] * ends
        )
        lines = [Line("=", form) for form in dict.fromkeys(forms) if form != term]
        if ends:
            return tuple(lines)
    return (*lines, Line("approx", _rounded(exact)))


def _exact(term: Term) -> Fraction | None:
    from symbolic.terms.bridge import to_sympy

    for part in written_out(term).walk():
        costly: tuple[Term, ...] = (part.exponent,) if isinstance(part, Pow) else ()
        costly = part.args if isinstance(part, Call) else costly
        sizes = (p.value for arg in costly for p in arg.walk() if isinstance(p, Num))
        if any(size > LARGEST_EXACT for size in sizes):
            return None
    value = to_sympy(term)
    return Fraction(value.p, value.q) if value.is_Rational else None


def _rounded(value: Fraction | str) -> Term:
    digits = Context(prec=DIGITS, Emin=-(10**17), Emax=10**17)
    if isinstance(value, Fraction):
        number = digits.divide(value.numerator, value.denominator)
    else:
        number = digits.create_decimal(value)
    power = number.adjusted()
    if not number or -DIGITS <= power < DIGITS:
        return decimal(Fraction(number))
    size = Num(abs(Fraction(digits.scaleb(number, -power)))) * lift(10) ** power
    return Neg(size) if number < 0 else size
