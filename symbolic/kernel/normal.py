"""From a term to its polynomial. A term that the facts do not show to be defined is refused."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, factorial, floor
from typing import TYPE_CHECKING

from flint import fmpz

from symbolic.kernel import binders
from symbolic.kernel.polynomials import (
    Exponent,
    Monomial,
    Poly,
    Rational,
    add,
    constant,
    number,
    plainest,
    primitive,
    scale,
    whole_power,
)
from symbolic.kernel.refusal import Exhausted, Refusal
from symbolic.kernel.statements import ALLOWED, is_improper, negation
from symbolic.terms.densities import DENSITIES, written_out
from symbolic.terms.nodes import (
    EULER,
    FUNCTIONS,
    INTEGERS,
    ONE,
    PI,
    TWO,
    ZERO,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Cases,
    Const,
    Div,
    E,
    Index,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    Tuple,
    call,
    lift,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

HALF = Fraction(1, 2)
MOST_SHIFT = 40  # of a symbolic argument of Γ
MOST_FACTORIAL = 3000
MOST_FACTORED_BITS = 64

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


def reduced(facts: Facts, term: Term) -> Poly:
    poly = facts.ring.reduce(facts.raw(term))
    if "'cos'" not in term.key and "'sin'" not in term.key:
        return poly
    parts = [{monomial: c} for monomial, c in poly.items()]
    for n, monomial in enumerate(poly):
        for base, e in monomial:  # cos^2 = 1 - sin^2
            if isinstance(base, Call) and base.name == "cos" and isinstance(e, int) and e > 1:
                sines = facts.raw((1 - call("sin", *base.args) ** 2) ** (e // 2))
                parts[n] = facts.ring.times(parts[n], {((base, e % 2 - e),): 1}, sines)
    return facts.ring.reduce(add(*parts))


def unreduced(facts: Facts, term: Term) -> Poly:
    raw = facts.raw
    match term:
        case Num(value):
            return constant(plainest(value))
        case Sym() | Const("pi" | "e" | "euler"):
            return facts.atom(term)
        case Add(terms):
            return add(*map(raw, terms))
        case Neg(operand):
            return scale(raw(operand), -1)
        case Mul(factors):
            return facts.ring.times(*map(raw, factors))
        case Div(numerator, denominator):
            return facts.ring.times(raw(numerator), _power(facts, denominator, -ONE))
        case Pow(base, exponent):
            return _power(facts, base, exponent)
        case Call(name, args) if name in FUNCTIONS and name != "indicator":
            return _function(facts, name, args)
        case Bind():
            return binders.unreduced(facts, term)
    if is_improper(term):
        raise Refusal("an integral or series may not stand in an index, a case or a density")
    match term:
        case Index(Sym() as base, indices):
            return facts.atom(Index(base, tuple(map(facts.canonical, indices))))
        case Index(Tuple(items), (k,)) if (n := number(facts.poly(k))) in range(1, len(items) + 1):
            return raw(items[int(n or 0) - 1])
        case Apply(Sym() as function, args, ()):
            return facts.atom(Apply(function, tuple(map(facts.canonical, args))))
        case Call("indicator", (statement,)):
            return _indicator(facts, statement)
        case Call(name) if name in DENSITIES:
            try:
                formula = written_out(term)
            except (TypeError, ValueError) as error:
                raise Refusal(f"{name} has the wrong arguments") from error
            return raw(formula)
        case Cases((first, *values), (condition, *conditions)):
            rest = Cases(tuple(values), tuple(conditions))
            chosen = call("indicator", condition)
            decided = number(facts.poly(chosen))
            if decided is not None:
                return raw(first if decided else rest)
            return raw(chosen * first + (1 - chosen) * rest)
    raise Refusal("this is not a real number that the kernel can work with")


def _require_sign(facts: Facts, x: Term, op: str) -> None:
    """An integral or series need have the sign only where it converges."""
    if not (is_improper(x) and facts.signs.of(x) <= ALLOWED[op]):
        facts.require(rel(x, op, 0))


def _power(facts: Facts, base: Term, exponent: Term) -> Poly:
    poly, e, ring = facts.raw(base), facts.ring.exponent(exponent), facts.ring
    if base == E:
        return _exponential(facts, exponent)
    whole = facts.is_integer(exponent)
    if not whole:
        _require_sign(facts, base, ">=")
    if -1 in facts.signs.of(exponent):
        _require_sign(facts, base, "!=" if whole else ">")
    if not isinstance(e, Term) and whole:
        if e == 0 or not poly:
            return constant(int(e == 0))
        if isinstance(base, Mul):
            return ring.times(*(_power(facts, factor, exponent) for factor in base.factors))
        coefficient, monomial = ring.factor(poly)
        if not coefficient:
            return {}
        return scale(_raised(facts, monomial, e), whole_power(coefficient, int(e)))
    coefficient, monomial = ring.factor(poly)
    if not coefficient:
        return {} if facts.signs.of(exponent) == {1} else _indicator(facts, rel(exponent, "=", 0))
    if whole:
        return _raised(facts, (*_primes(coefficient), *monomial), e)
    return _raised(facts, _nonnegative_factors(facts, coefficient, monomial), e)


def _raised(facts: Facts, powers: Monomial, by: Exponent) -> Poly:
    parts: list[Poly] = []
    for base, exponent in powers:
        if isinstance(exponent, Term) or isinstance(by, Term):
            product = Mul((lift(exponent), lift(by)))
            total = facts.ring.exponent(product)
            parts.append(_exponential(facts, product) if base == E else {((base, total),): 1})
        else:
            parts.append({((base, exponent * by),): 1})
    return facts.ring.times(*parts)


def _primes(value: Rational) -> Monomial:
    powers: list[tuple[Term, Exponent]] = [(-ONE, 1)] if value < 0 else []
    for whole, direction in (abs(value.numerator), 1), (value.denominator, -1):
        small = whole.bit_length() <= MOST_FACTORED_BITS
        factors = fmpz(whole).factor() if small else [(whole, 1)]
        powers += [(lift(int(prime)), direction * int(n)) for prime, n in factors]
    return tuple(powers)


def _nonnegative_factors(facts: Facts, coefficient: Rational, monomial: Monomial) -> Monomial:
    """A product known to be >= 0, as powers of bases that are each >= 0."""
    sign = 1 if coefficient > 0 else -1
    positive = list(_primes(sign * coefficient))
    weak: list[tuple[Term, Exponent]] = []
    doubtful: list[tuple[Term, Exponent]] = []
    for base, exponent in monomial:
        signs = facts.signs.of_base(base)
        if -1 in signs and isinstance(exponent, Term):
            doubtful.append((base, exponent))
            continue
        if -1 in signs:
            assert not isinstance(exponent, Term)
            if exponent.denominator != 1:
                signs -= {-1}  # or the power would be undefined
            elif 1 not in signs:
                sign *= (-1) ** int(exponent % 2)
                base, signs = facts.named(scale(facts.poly(base), -1)), frozenset(-s for s in signs)
            elif exponent % 2 == 0:
                base, exponent = Pow(base, TWO), Fraction(exponent, 2)
                signs = frozenset(s * s for s in signs)
        (doubtful if -1 in signs else weak if 0 in signs else positive).append((base, exponent))
    if doubtful or sign < 0:
        # Only positive factors leave: beside a zero, the others could have either sign.
        factors: list[Poly] = [{(power,): 1} for power in doubtful + weak]
        rest = facts.ring.times(constant(sign), *factors)
        weak = [(facts.named(rest), 1)]
    return (*positive, *weak)


def _exponential(facts: Facts, argument: Term) -> Poly:
    parts: list[Poly] = []
    rest: Poly = {}
    for monomial, c in facts.poly(argument).items():
        match [(base, e) for base, e in monomial if isinstance(base, Call) and base.name == "ln"]:
            case [(Call(_, (base,)) as logarithm, 1)]:
                others = tuple(power for power in monomial if power[0] != logarithm)
                parts.append({((base, facts.ring.exponent(facts.named({others: c}))),): 1})
            case _:
                rest[monomial] = c
    exponent = facts.ring.exponent(facts.named(facts.ring.reduce(rest)))
    return facts.ring.times({((E, exponent),) if exponent else (): 1}, *parts)


def _logarithm(facts: Facts, argument: Term) -> Poly:
    _require_sign(facts, argument, ">")
    coefficient, monomial = facts.ring.factor(facts.raw(argument))
    if not coefficient:
        raise Refusal("the logarithm of zero")
    parts = []
    for base, exponent in _nonnegative_factors(facts, coefficient, monomial):
        if isinstance(exponent, Term) and 0 in facts.signs.of_base(base):
            base, exponent = Pow(base, exponent), 1  # it may be 0^0
        logarithm = constant(1) if base == E else facts.atom(call("ln", base))
        parts.append(facts.ring.times(facts.raw(lift(exponent)), logarithm))
    return add(*parts)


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


def _function(facts: Facts, name: str, args: tuple[Term, ...]) -> Poly:
    raw = facts.raw
    match name, args:
        case "exp", (x,):
            return _exponential(facts, x)
        case "ln", (x,):
            return _logarithm(facts, x)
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


def _indicator(facts: Facts, statement: Term) -> Poly:
    match statement:
        case And(parts):
            return facts.raw(Mul(tuple(call("indicator", part) for part in parts)))
        case Or() | Rel("!=" | "<" | ">"):
            return facts.raw(1 - call("indicator", negation(statement)))
        case Rel(">=", left, right):
            return _indicator(facts, Rel("<=", right, left))
        case Rel("=" | "<=" as op, left, right):
            sides = [facts.canonical(left - right), facts.canonical(right - left)]
            for value, claim in (1, statement), (0, negation(statement)):
                if facts.holds(claim):
                    return constant(value)
            side = min(sides) if op == "=" else sides[0]
            return facts.atom(call("indicator", Rel(op, side, ZERO)))
    if facts.holds(statement):
        return constant(1)
    raise Refusal("this condition cannot be decided", statement)
