"""Numbers that an author has rounded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.rounding import is_rounded, last_place
from symbolic.numeric import NoValue, evaluate
from symbolic.terms.binding import replace
from symbolic.terms.nodes import Num, Rel, Term

ROUGHLY = 0.05  # the relative error that rounding on the way may have caused
VERY_ROUGHLY = 0.3  # where the sign is ≈
MOST_DECIMALS = 20


def rounded(claim: Rel, relation: Relation) -> Outcome | None:
    """The verdict on two numbers that differ, if rounding explains it."""
    has_decimals = bool(re.search(r"\.\d|\d\{,\}\d|%", relation.text)) or any(_decimals(claim))
    is_rough = relation.sign.relation == "approx"
    if claim.op != "=" or not (has_decimals or is_rough or isinstance(claim.right, Num)):
        return None
    if claim.free:
        is_inexact = any(x.value.denominator > 20 for x in _decimals(claim))
        return unchecked(Why.APPROXIMATE, "It has rounded numbers.") if is_inexact else None
    if (has_decimals or is_rough) and is_rounded(claim.left, claim.right):
        return Outcome("tested", "It is right to the digits shown.")
    try:
        left, miss = _value(claim.left), _value(claim.left - claim.right)
        spread = sum(abs(_value(other) - miss) for other in islice(_nudged(claim), MOST_DECIMALS))
    except NoValue:
        return None
    is_whole = not has_decimals and not is_rough
    if is_whole and (left == round(left) or abs(miss) >= 1):
        return None
    if abs(miss) <= max(spread, abs(left) * (VERY_ROUGHLY if is_rough else ROUGHLY)):
        return unchecked(Why.APPROXIMATE, "It is nearly right, as after rounding on the way.")
    return None


def _value(term: Term) -> float:
    return float(evaluate(term, digits=8, seconds=2))


def _decimals(claim: Rel) -> list[Num]:
    numbers = (part for part in claim.walk() if isinstance(part, Num))
    return [x for x in dict.fromkeys(numbers) if x.value.denominator != 1]


def _nudged(claim: Rel) -> Iterator[Term]:
    """The difference of the sides, with each decimal of several digits moved in its last place."""
    for x in _decimals(claim):
        if x.value >= 10 * (unit := last_place(x) or Fraction(1)):
            yield replace(claim.left - claim.right, x, Num(x.value + unit / 2))
