"""Values as users give and get them: ints, Fractions, mpmath numbers, lists and functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from numbers import Real as AnyReal
from typing import Any

from flint import arb, ctx, fmpq

from symbolic.numeric.compiler import Values, compiled
from symbolic.numeric.failures import Imprecise, NoValue, Unevaluated
from symbolic.numeric.numbers import Huge, Number, error, ordinary, size
from symbolic.numeric.tolerances import GUARD, HIGHEST, MOST_EXACT
from symbolic.numeric.vectors import Place, Vector, listed
from symbolic.numeric.work import Budget, working
from symbolic.terms.nodes import Term
from symbolic.terms.outcomes import BadInput

LONGEST_LIST = 200  # that a point shows in full


def evaluate(
    term: Term, values: Mapping[str, Any] = {}, digits: int = 30, seconds: float = 60
) -> Any:
    """The value as an `mpmath.mpf`. The precision rises until all the digits are right.

    Raises `Undefined`, `Diverges` or `Unevaluated`.
    """
    if missing := sorted(term.free - values.keys()):
        raise BadInput(f"A value is needed for {', '.join(missing)}.")
    known = {name: inward(name, values[name]) for name in term.free}
    wanted = math.ceil(digits * math.log2(10)) + 2
    budget, bits, first = Budget(math.inf, seconds), wanted + GUARD + 8, None
    while bits <= max(2 * HIGHEST, 8 * wanted):
        try:
            with working(budget, bits):
                if isinstance(found := compiled(term)(known), Huge):
                    raise Unevaluated("it is too large to hold")
                if error(ordinary(found)) <= size(found) - wanted:
                    return to_mpf(found)
                first = first or size(found)
                is_settled = "Bind(" in term.key or bits > HIGHEST
                if is_settled and found.contains(0) and size(found) < min(first, 0) - 2 * wanted:
                    return to_mpf(fmpq(0))
        except Imprecise:
            pass
        except NoValue as problem:
            raise type(problem)(f"No value: {problem}.") from None
        bits *= 2
    raise Unevaluated(f"No value: it could not be found to {digits} digits.")


def to_mpf(x: Number) -> Any:
    import mpmath

    mantissa, exponent = (arb(x) if type(x) is fmpq else x).mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))


def inward(name: str, value: Any) -> Any:
    if isinstance(value, Vector):
        return value
    if callable(value):
        return _function(name, value)
    found = _nested(name, value)
    return listed(name, found) if isinstance(found, list) else found


def _nested(name: str, value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set):
        return [_nested(name, item) for item in value]
    if hasattr(value, "_mpf_") and (value._mpf_[1] or value == 0):
        negative, mantissa, exponent, _ = value._mpf_
        signed = int(-mantissa if negative else mantissa)
        return (
            fmpq(signed) * fmpq(2) ** exponent
            if abs(exponent) < MOST_EXACT
            else arb((signed, exponent))
        )
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, AnyReal | Decimal) and math.isfinite(value):
        return fmpq(*Fraction(str(value)).as_integer_ratio())  # 0.1 means a tenth
    raise BadInput(
        f"The value of {name} must be a finite real number or a list of them, not {value!r}."
    )


def _function(name: str, function: Callable[..., Any]) -> Vector:
    def at(place: Place) -> Number:
        import mpmath

        with mpmath.workprec(ctx.prec):
            return _nested(name, function(*(x if type(x) is int else to_mpf(x) for x in place)))

    return Vector(at)


def outward(x: Number) -> Any:
    """An int or a Fraction if it is exact, else an `mpmath.mpf`; infinite if it is too large."""
    if type(x) is fmpq:
        return int(x.p) if x.q == 1 else Fraction(int(x.p), int(x.q))
    if isinstance(x, Huge):
        return x.direction * math.inf
    return 0 if type(x) is arb and x.contains(0) and size(x) < -64 else to_mpf(x)


def watched(values: Values) -> tuple[Values, dict[str, set[Place]]]:
    """The same values, and a record of the components that are then asked for."""
    asked: dict[str, set[Place]] = {}

    def watching(name: str, vector: Vector) -> Vector:
        def at(place: Place) -> Number:
            if all(type(k) is int for k in place):
                asked.setdefault(name, set()).add(place)
            return vector.at(place)

        return Vector(at)

    return {n: watching(n, x) if isinstance(x, Vector) else x for n, x in values.items()}, asked


def shown(values: Values, names: Iterable[str], asked: dict[str, set[Place]]) -> dict[str, Any]:
    """Numbers and lists. A component that no list can hold gets a name of its own, as x_0."""
    point: dict[str, Any] = {}
    for name in names:
        if not isinstance(vector := values[name], Vector):
            point[name] = outward(vector)
            continue
        places = asked.get(name, set())
        for rank in sorted({len(place) for place in places}):
            block = [p for p in places if len(p) == rank and all(1 <= k <= LONGEST_LIST for k in p)]
            shape = [max(column) for column in zip(*block, strict=True)]
            if block and math.prod(shape) <= LONGEST_LIST:
                point[name if name not in point else f"{name}_*"] = _listed(vector, shape, ())
                places = places - set(block)
        for place in sorted(places)[:8]:
            point[f"{name}_{','.join(map(str, place))}"] = outward(vector.at(place))
    return point


def _listed(vector: Vector, shape: list[int], place: Place) -> Any:
    if not shape:
        return outward(vector.at(place))
    return [_listed(vector, shape[1:], (*place, k + 1)) for k in range(shape[0])]
