"""Whether a formula differs from another only by how its decimals were rounded."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from symbolic.checking.rounding import last_place
from symbolic.numeric import evaluate
from symbolic.terms.binding import replace
from symbolic.terms.nodes import Num, Term, Tuple, lift
from symbolic.terms.outcomes import BadInput

MOST_DECIMALS = 8
DOWN, UP = Fraction(-1, 2), Fraction(999, 1000)  # in last places: rounding, or cutting off


def is_rounding_of(
    exact: Term, rough: Term, typed: str, points: Iterable[Mapping[str, Any]]
) -> bool:
    """`typed` is the text of `rough`, which alone shows that 0.50 has two places."""
    shown = {
        Fraction(number[0]): Fraction(1, 10 ** len(number[1]))
        for number in re.finditer(r"(?<!\d)\d{0,50}\.(\d{1,50})(?!\d)", typed)
    }
    units = {
        part: unit
        for part in (rough.walk() if shown else ())
        if isinstance(part, Num)
        if (unit := shown.get(part.value) or (part.value.denominator > 1 and last_place(part)))
    }
    ours, theirs = (x.items if isinstance(x, Tuple) else (x,) for x in (exact, rough))
    if not 0 < len(units) <= MOST_DECIMALS or len(ours) != len(theirs):
        return False
    reached = (
        _reaches(a, b, units, at) for at in points for a, b in zip(ours, theirs, strict=True)
    )
    verdicts = []
    for verdict in reached:
        if verdict is False:
            return False
        verdicts.append(verdict)
    return any(verdicts)


def _reaches(
    exact: Term, rough: Term, units: Mapping[Num, Fraction], point: Mapping[str, Any]
) -> bool | None:
    def value(term: Term) -> Any:
        return evaluate(term, point, digits=20, seconds=0.2)

    try:
        gap, low, high = value(exact - rough), 0, 0
        for number, unit in units.items():
            nudged = (replace(rough, number, lift(number.value + way * unit)) for way in (DOWN, UP))
            changes = [0, *(value(term - rough) for term in nudged)]
            low, high = low + min(changes), high + max(changes)
    except BadInput:
        return None
    return bool(low * 1.0001 <= gap <= high * 1.0001)
