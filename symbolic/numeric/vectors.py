"""The values of symbols that take indices or arguments."""

from collections.abc import Callable, Sequence
from typing import Any

from symbolic.numeric.failures import Undefined
from symbolic.numeric.numbers import ZERO, Number

Place = tuple[Any, ...]  # whole numbers as ints; the arguments of a function may be any numbers


class Vector:
    """A vector, matrix or function: `at(place)` is a component."""

    def __init__(self, at: Callable[[Place], Number]) -> None:
        self.at = at


def listed(name: str, items: Sequence[Any]) -> Vector:
    def at(place: Place) -> Number:
        found: Any = items
        for k in place:
            if not (isinstance(found, list | tuple) and type(k) is int and 1 <= k <= len(found)):
                raise Undefined(f"{name} has no component {', '.join(map(str, place))}")
            found = found[k - 1]
        if isinstance(found, list | tuple):
            raise Undefined(f"{name} is a list, and a single number is needed")
        return found

    return Vector(at)


def padded(items: Sequence[Number]) -> Vector:
    """A bound vector, whose components beyond its size are 0."""

    def at(place: Place) -> Number:
        if len(place) != 1 or type(k := place[0]) is not int:
            raise Undefined("a vector takes one whole index")
        return items[k - 1] if 1 <= k <= len(items) else ZERO

    return Vector(at)
