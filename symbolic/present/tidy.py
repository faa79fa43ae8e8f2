"""The arithmetic that a lecturer does in their head after putting numbers in."""

import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    And,
    Call,
    Cases,
    Div,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Term,
    Tuple,
    lift,
)

DECIMAL_PLACES = 12
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def literal(term: Term) -> Fraction | None:
    """The value of a term that is just a number: 3, -0.5 or 2/7."""
    match term:
        case Num(value):
            return value
        case Neg(operand) if (inner := literal(operand)) is not None:
            return -inner
        case Div(over, Num(under)) if under and (inner := literal(over)) is not None:
            return inner / under
    return None


def decimal(value: Fraction) -> Term:
    return Neg(Num(-value)) if value < 0 else Num(value)


def whole(term: Term) -> int | None:
    """The value of a term that is written as an integer."""
    value = literal(term)
    return int(value) if value is not None and value.denominator == 1 else None


def as_number(value: Term) -> Any:
    """A number, or a list of them for a vector."""
    return list(map(as_number, value.items)) if isinstance(value, Tuple) else literal(value)


def as_term(number: Any, in_decimals: bool = False) -> Term | None:
    """A number or a list of them, if it is exact."""
    if isinstance(number, tuple | list):
        items = [item for x in number if (item := as_term(x, in_decimals))]
        return Tuple(tuple(items)) if len(items) == len(number) else None
    if not isinstance(number, int | Fraction):
        return None
    is_short = 10**DECIMAL_PLACES % number.denominator == 0
    return decimal(Fraction(number)) if in_decimals and is_short else lift(number)


def tidy(term: Term) -> Term:
    """Tidies a node whose children are tidy. Products and quotients of numbers stay in sight."""
    match term:
        case Add(terms):
            return _sum(terms)
        case Mul(factors):
            return _product(factors)
        case Neg(Neg(operand)):
            return operand
        case Neg(operand) if operand == ZERO:
            return ZERO
        case Div(over, under) if under == ONE or (over == ZERO and under != ZERO):
            return over
        case Div(over, under) if isinstance(over, Div) or isinstance(under, Div):
            return _folded(term)
        case Pow(base, exponent):
            return _power(base, _folded(exponent))
        case Call("indicator", (statement,)) if (truth := holds(statement)) is not None:
            return ONE if truth else ZERO
        case Call("indicator", (Rel("=", Num() as number, other),)):
            return Call("indicator", (Rel("=", other, number),))
        case Call("ln" | "exp" | "sqrt" as name, (argument,)):
            trivial = {("ln", ONE): ZERO, ("exp", ZERO): ONE, ("sqrt", ONE): ONE}
            return trivial.get((name, argument), term)
        case Call():
            return term.map(_folded)
        case Cases(values, conditions):
            for value, condition in zip(values, conditions, strict=True):
                if (truth := holds(condition)) is not False:
                    return value if truth else term
    return term


def holds(statement: Term) -> bool | None:
    """Whether a comparison of plain numbers is true; None for any other statement."""
    match statement:
        case Rel(op, left, right) if op in COMPARISONS:
            one, other = literal(_folded(left)), literal(_folded(right))
            return None if one is None or other is None else COMPARISONS[op](one, other)
        case And(parts):
            truths = set(map(holds, parts))
            return False if False in truths else None if None in truths else True
    return None


def _number(value: Fraction, sources: Iterable[Term]) -> Term:
    """A decimal if it came from decimals and ends soon, else a fraction."""
    numbers = (part for source in sources for part in source.walk() if isinstance(part, Num))
    ends = 10**DECIMAL_PLACES % value.denominator == 0
    return decimal(value) if ends and any(n.value.denominator > 1 for n in numbers) else lift(value)


def _folded(term: Term) -> Term:
    """A product or quotient of plain numbers as one number."""
    if isinstance(term, Neg):
        return tidy(Neg(_folded(term.operand)))
    if not isinstance(term, Mul | Div):
        return term
    values = [value for part in term.children if (value := literal(_folded(part))) is not None]
    if len(values) < len(term.children) or (isinstance(term, Div) and not values[1]):
        return term
    value = values[0] / values[1] if isinstance(term, Div) else Fraction(math.prod(values))
    return _number(value, [term])


def _split(parts: list[Term]) -> tuple[list[Term], list[Fraction], list[Term]]:
    """The parts that are plain numbers, their values, and the other parts."""
    values = [value for part in parts if (value := literal(part)) is not None]
    numbers = [part for part in parts if literal(part) is not None]
    return numbers, values, [part for part in parts if literal(part) is None]


def _sum(terms: tuple[Term, ...]) -> Term:
    opens = sum(isinstance(term, Add) for term in terms) == 1  # (1 - x) + (2 - x) keeps its groups
    flat = [
        p for term in terms for p in (term.terms if opens and isinstance(term, Add) else [term])
    ]
    flat = [part if isinstance(part, Div) else _folded(part) for part in flat]
    numbers, values, rest = _split(flat)
    total = sum(values, Fraction(0))
    if total or not rest:
        place = flat.index(numbers[0]) if total > 0 else len(rest)
        rest.insert(place, numbers[0] if len(numbers) == 1 else _number(total, numbers))
    return rest[0] if len(rest) == 1 else Add(tuple(rest))


def _product(factors: tuple[Term, ...]) -> Term:
    negative = sum(isinstance(factor, Neg) for factor in factors) % 2
    unsigned = [factor.operand if isinstance(factor, Neg) else factor for factor in factors]
    flat = [f for part in unsigned for f in (part.factors if isinstance(part, Mul) else [part])]
    if ZERO in flat:
        return ZERO
    numbers, values, rest = _split(flat)
    if len(numbers) > 1 and any(factor.free for factor in rest):
        flat = [_number(Fraction(math.prod(values)), numbers), *rest]
    elif any(factor.free for factor in rest):
        flat = sorted(flat, key=lambda factor: not isinstance(factor, Num))
    kept = [factor for factor in flat if factor != ONE] or [ONE]
    product = kept[0] if len(kept) == 1 else Mul(tuple(kept))
    return Neg(product) if negative else product


def _power(base: Term, exponent: Term) -> Term:
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent == ONE or (base == ZERO and (literal(exponent) or 0) > 0):
        return base
    return Pow(base, exponent)
