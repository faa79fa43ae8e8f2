"""How far below the two sides a difference between them could hide."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from symbolic.numeric.compiler import Values, compiled, weight
from symbolic.numeric.failures import Exhausted, NoValue
from symbolic.numeric.numbers import Huge, ordinary, size
from symbolic.numeric.probing import at_ends, sides
from symbolic.numeric.tolerances import VISIBLE
from symbolic.numeric.work import spend
from symbolic.terms.nodes import Bind, Call, Num, Pow, Term, call

# What each function lacks of its limit.
SHORTFALLS: dict[str, Callable[[Term], Term]] = {
    "tanh": lambda x: call("exp", -2 * call("abs", x)),
    "erf": lambda x: call("exp", -(x**2)),
    "zeta": lambda x: call("exp", -call("abs", x)),
}


def _gauges(statement: Term) -> Iterator[Term]:
    """The parts that may be very large or very small, and what a sum or integral leaves out."""
    for side in sides(statement):
        for term in at_ends(side):
            yield from [term] * (term is not side)
            for part in term.walk():
                if isinstance(part, Call) and part.name in SHORTFALLS:
                    yield SHORTFALLS[part.name](part.args[0])
                elif isinstance(part, Num | Pow | Call) or isinstance(part, Bind) and part != side:
                    yield part


def hidden_bits(statement: Term) -> Callable[[Values], float]:
    """The further bits that it takes, at a point, to see each part and each digit of a number.

    Call the result inside `working`.
    """
    gauges = [x for x in dict.fromkeys(_gauges(statement)) if x.free <= statement.free]

    def needed(values: Values) -> float:
        extents = [0.0]
        with suppress(Exhausted):
            for gauge in gauges:
                spend(weight(gauge))
                with suppress(NoValue):
                    extents.append(_extent(gauge, values))
        return max(extents) if max(extents) > VISIBLE else 0

    return needed


def _extent(gauge: Term, values: Values) -> float:
    if isinstance(x := compiled(gauge)(values), Huge):
        return math.inf
    if isinstance(gauge, Num):
        return x.height_bits()
    if ordinary(x) > 0 or x < 0:
        return abs(size(x))
    has_underflowed = isinstance(gauge, Pow | Call) and -math.inf < size(x) < -1e9
    return math.inf if has_underflowed else 0
