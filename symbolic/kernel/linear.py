"""The range of a linear form under linear inequalities, by Fourier-Motzkin elimination."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, inf, lcm
from typing import Any

Form = Mapping[Any, Fraction | int]  # unknown -> coefficient; the key () holds the constant
Row = tuple[Form, bool]  # form >= 0, or form > 0 if the flag is set
Bound = tuple[Fraction | float, bool]  # a value, and whether it is excluded
_Numbered = tuple[tuple[int, Fraction | int], ...]
_Whole = tuple[frozenset[tuple[int, int]], bool]

CONSTANT, TARGET = 0, 1
MOST_COMBINATIONS = 400  # beyond it an unknown's rows are dropped, which only loses knowledge


def lower_and_upper(target: Form, rows: Iterable[Row]) -> tuple[Bound, Bound] | None:
    """Bounds on `target` wherever all the rows hold, or None if they hold nowhere."""
    numbers: dict[Hashable, int] = {(): CONSTANT, "target": TARGET}

    def numbered(form: Form) -> _Numbered:
        return tuple([(numbers.setdefault(x, len(numbers)), c) for x, c in form.items()])

    link = numbered({**target, "target": -1})
    return _bounds(link, frozenset([(numbered(form), strict) for form, strict in rows]))


@lru_cache(maxsize=4096)  # with the names gone, the same few systems come up again and again
def _bounds(link: _Numbered, rows: frozenset[tuple[_Numbered, bool]]) -> tuple[Bound, Bound] | None:
    opposite = tuple((x, -c) for x, c in link)
    system = {(_whole(form), strict) for form, strict in [(link, False), (opposite, False), *rows]}
    while tally := Counter((x, c > 0) for row, _ in system for x, c in row if x > TARGET):
        unknown = min((tally[x, True] * tally[x, False], x) for x, _ in tally)[1]
        system = _eliminate(unknown, system)

    below: list[Bound] = [(-inf, True)]
    above: list[Bound] = [(-inf, True)]  # bounds on -target
    for row, strict in system:
        slope, constant = dict(row).get(TARGET, 0), dict(row).get(CONSTANT, 0)
        if slope:
            (below if slope > 0 else above).append((Fraction(-constant, abs(slope)), strict))
        elif constant < strict:
            return None
    (low, low_open), (negated, high_open) = max(below), max(above)
    if low > -negated or (low == -negated and (low_open or high_open)):
        return None
    return (low, low_open), (-negated, high_open)


def _eliminate(unknown: int, system: set[_Whole]) -> set[_Whole]:
    rows = [(dict(row), strict) for row, strict in system]
    rising = [row for row in rows if row[0].get(unknown, 0) > 0]
    falling = [row for row in rows if row[0].get(unknown, 0) < 0]
    rest = {(frozenset(row.items()), strict) for row, strict in rows if unknown not in row}
    if len(rising) * len(falling) <= MOST_COMBINATIONS:
        for p, p_strict in rising:
            for q, q_strict in falling:
                total = {x: p[unknown] * q.get(x, 0) - q[unknown] * p.get(x, 0) for x in p | q}
                rest.add((_primitive(total), p_strict or q_strict))
    return rest


@lru_cache(maxsize=4096)
def _whole(form: _Numbered) -> frozenset[tuple[int, int]]:
    scale = lcm(*(c.denominator for _, c in form))
    return _primitive({x: int(c * scale) for x, c in form})


def _primitive(entries: dict[int, int]) -> frozenset[tuple[int, int]]:
    divisor = gcd(*entries.values()) or 1
    return frozenset((x, c // divisor) for x, c in entries.items() if c)
