"""The known functions, each rewritten to as few atoms as will do."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, factorial, floor
from typing import TYPE_CHECKING

from symbolic.kernel.polynomials import (
    Poly,
    Rational,
    add,
    constant,
    number,
    primitive,
    scale,
)
from symbolic.kernel.powers import exponential, logarithm
from symbolic.kernel.refusal import Exhausted, Refusal
from symbolic.terms.nodes import (
    EULER,
    INTEGERS,
    ONE,
    PI,
    ZERO,
    And,
    E,
    Member,
    Mul,
    Term,
    call,
    lift,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

HALF = Fraction(1, 2)
MOST_SHIFT = 40  # of a symbolic argument of Γ
MOST_FACTORIAL = 3000

# (order, argument) -> value, where the order -1 is Γ itself and 0 is ψ.
GAMMA_VALUES: dict[tuple[int, Rational], Term] = {
    (-1, 1): ONE,
    (-1, HALF): call("sqrt", PI),
    (0, 1): -EULER,
    (0, HALF): -EULER - 2 * call("ln", 2),
    (1, 1): PI**2 / 6,
    (1, HALF): PI**2 / 2,
}
VALUES: dict[tuple[str, Rational | None], Term] = {
    **{(name, 0): ZERO for name in ("arcsin", "arctan", "erf")},
    ("arcsin", HALF): PI / 6,
    ("arcsin", 1): PI / 2,
    ("arctan", 1): PI / 4,
    ("zeta", 2): PI**2 / 6,
    ("zeta", 4): PI**4 / 90,
}
# At these multiples of π.
SINES: dict[Rational, Term] = {
    Fraction(n, 12): call("sqrt", root) / 2 for root, n in enumerate([0, 2, 3, 4, 6])
}


def _gamma_family(facts: Facts, order: int, x: Term) -> Poly:
    """Γ (order -1), ψ (order 0) or a derivative of ψ, shifted to a common argument."""
    facts.require(rel(x, ">", 0))
    value = number(facts.poly(x))
    if value is not None:
        if value <= 0:  # inside an empty sum, the facts show anything
            raise Refusal("a side condition is not known to hold", rel(x, ">", 0))
        shift = ceil(value) - 1
        if shift > MOST_FACTORIAL:
            raise Exhausted
        if order < 0 and value.denominator == 1:
            return constant(factorial(shift))
    else:
        whole = floor(facts.ring.constant_part(facts.poly(x)))
        least = facts.signs.lower_bound(facts.poly(x))
        nearest = [*range(whole, whole - 3, -1), *([least, least - 1] if least is not None else [])]
        shifts = (n for n in nearest if abs(n) <= MOST_SHIFT)
        shift = next((n for n in shifts if facts.signs.of(x - n) == {1}), 0)
    root = facts.canonical(x - shift)
    atom = call("gamma", root) if order < 0 else call("polygamma", order, root)
    known = None if value is None else GAMMA_VALUES.get((order, value - shift))
    start = facts.raw(known) if known else facts.atom(atom)
    between = [root + n for n in range(min(shift, 0), max(shift, 0))]
    direction = 1 if shift > 0 else -1
    if order < 0:
        return facts.ring.times(start, *(facts.raw(t**direction) for t in between))
    step = direction * (-1) ** order * factorial(order)
    return add(start, *(scale(facts.raw(t ** (-order - 1)), step) for t in between))


def _binomial(facts: Facts, n: Term, k: Term) -> Poly:
    count = number(facts.poly(k))
    if facts.holds(And((rel(n, ">", -1), rel(k, ">", -1), rel(n - k, ">", -1)))):
        return facts.raw(call("factorial", n) / (call("factorial", k) * call("factorial", n - k)))
    facts.require(Member(k, INTEGERS))
    top = facts.canonical(n)
    beyond = And((Member(n, INTEGERS), rel(n, ">=", 0), rel(k, ">", n)))
    if facts.holds(rel(k, "<", 0)) or facts.holds(beyond):
        return {}
    if count is not None and count <= MOST_SHIFT:
        return facts.raw(Mul(tuple((n - i) / (i + 1) for i in range(int(count)))))
    return facts.atom(call("binomial", top, facts.canonical(k)))


def function(facts: Facts, name: str, args: tuple[Term, ...]) -> Poly:
    raw = facts.raw
    match name, args:
        case "exp", (x,):
            return exponential(facts, x)
        case "ln", (x,):
            return logarithm(facts, x)
        case "sqrt", (x,):
            return raw(x**HALF)
        case "abs", (x,):
            signs = facts.signs.of(x)
            return raw(x if -1 not in signs else -x if 1 not in signs else (x**2) ** HALF)
        case "sign", (x,):
            return raw(call("indicator", rel(x, ">", 0)) - call("indicator", rel(x, "<", 0)))
        case "max" | "min", (x, y, *rest):
            gap = call("abs", x - y)
            pair = (x + y + (gap if name == "max" else -gap)) / 2
            return raw(call(name, pair, *rest) if rest else pair)
        case "floor" | "ceil", (x,) if facts.is_integer(x):
            return raw(x)
        case "floor" | "ceil", (x,) if (value := number(facts.poly(x))) is not None:
            return constant(floor(value) if name == "floor" else ceil(value))
        case "gamma", (x,):
            return _gamma_family(facts, -1, x)
        case "factorial", (x,):
            return _gamma_family(facts, -1, x + 1)
        case "digamma", (x,):
            return _gamma_family(facts, 0, x)
        case "polygamma", (n, x) if (order := number(facts.poly(n))) in range(MOST_SHIFT):
            return _gamma_family(facts, int(order or 0), x)
        case "beta", (a, b):
            return raw(call("gamma", a) * call("gamma", b) / call("gamma", a + b))
        case "binomial", (n, k):
            return _binomial(facts, n, k)
        case "sinh" | "cosh", (x,):
            return raw((E**x + (E**-x if name == "cosh" else -(E**-x))) / 2)
        case "tanh", (x,):
            return raw(call("sinh", x) / call("cosh", x))
        case "tan", (x,):
            return raw(call("sin", x) / call("cos", x))
        case "cos", (x,):
            return raw(call("sin", x + PI / 2))
        case "sin", (x,):
            return _sine(facts, x)
        case "arccos", (x,):
            return raw(PI / 2 - call("arcsin", x))
        case "arcsin" | "arctan" | "erf", (x,) if (poly := facts.poly(x)) and primitive(poly)[
            0
        ] < 0:
            return raw(-call(name, -x))
        case _, (x,) if (known := VALUES.get((name, number(facts.poly(x))))) is not None:
            return raw(known)
        case "arcsin", (x,):
            facts.require(And((rel(x, ">=", -1), rel(x, "<=", 1))))
        case "zeta", (x,):
            facts.require(rel(x, ">", 1))
        case "arctan" | "erf" | "floor" | "ceil", (x,):
            pass
        case _:
            raise Refusal(f"{name} has the wrong arguments")
    return facts.atom(call(name, facts.canonical(x)))


def _sine(facts: Facts, x: Term) -> Poly:
    """By oddness and half turns, to the sine of an argument whose multiple of π is in [0, 1)."""
    rest = dict(facts.poly(x))
    half_turns, phase = divmod(rest.pop(((PI, 1),), 0), 1)
    sign = -1 if half_turns % 2 else 1
    if primitive(rest)[0] < 0 if rest else phase > HALF:
        return facts.raw(call("sin", PI - x))
    known = None if rest else SINES.get(phase)
    name, phase = ("cos", 0) if phase == HALF else ("sin", phase)
    atom = call(name, facts.canonical(facts.named(rest) + lift(phase) * PI))
    return scale(facts.raw(known) if known else facts.atom(atom), sign)
