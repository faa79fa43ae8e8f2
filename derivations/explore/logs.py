"""A term over whole arrays, with its logarithm carried beside it.

Gamma(2e6) overflows and 0.5^1e6 underflows, but their logarithms do neither.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np
from scipy import special

from symbolic.present.tidy import COMPARISONS
from symbolic.terms.binding import body_at
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    And,
    Bind,
    Call,
    Cases,
    Choices,
    Const,
    Div,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    call,
    lift,
)
from symbolic.terms.outcomes import BadInput

Array = Any  # a NumPy array, or one number
Values = Mapping[str, Array]

_CONSTANTS = {"pi": np.pi, "e": np.e, "euler": np.euler_gamma, "oo": np.inf}
_TAME = {
    **{name: getattr(np, name) for name in ("sign", "floor", "ceil", "sin", "cos", "tan", "tanh")},
    **{name: getattr(np, name) for name in ("arcsin", "arccos", "arctan")},
    "digamma": special.digamma,
    "zeta": special.zeta,
    "erf": special.erf,
}
_REWRITTEN: dict[str, Callable[..., Term]] = {
    "sqrt": lambda x: x ** Fraction(1, 2),
    "factorial": lambda n: call("gamma", n + 1),
    "beta": lambda a, b: call("gamma", a) * call("gamma", b) / call("gamma", a + b),
    "binomial": lambda n, k: call("factorial", n) / call("factorial", k) / call("factorial", n - k),
    "cosh": lambda x: (call("exp", x) + call("exp", -x)) / 2,
    "sinh": lambda x: (call("exp", x) - call("exp", -x)) / 2,
    "max": lambda *xs: reduce(lambda x, y: Cases((x, y), (Rel(">", x, y), And(()))), xs),
    "min": lambda *xs: reduce(lambda x, y: Cases((x, y), (Rel("<", x, y), And(()))), xs),
    "indicator": lambda statement: Cases((ONE, ZERO), (statement, And(()))),
}
_LONGEST_SUM = 200
_TINY = 1e-290


class Logged:
    """Numbers as sign * exp(log). `plain` is the same, but exact for whole numbers."""

    def __init__(self, sign: Array, log: Array, plain: Array) -> None:
        self.sign, self.log, self._plain = sign, log, plain

    @classmethod
    def of(cls, plain: Array) -> "Logged":
        plain = np.asarray(plain, float)
        return cls(np.sign(plain), np.log(np.abs(plain)), plain)

    @cached_property
    def plain(self) -> Array:
        return np.where(_in_range(self._plain), self._plain, self.sign * np.exp(self.log))

    def __neg__(self) -> "Logged":
        return Logged(-self.sign, self.log, -self._plain)

    def __add__(self, other: "Logged") -> "Logged":
        direct = Logged.of(self.plain + other.plain)
        larger, gap = np.maximum(self.log, other.log), -np.abs(self.log - other.log)
        opposed = self.sign * other.sign < 0
        # 1 - exp(-x) keeps its digits at a tiny x only by way of the logarithms.
        by_logs = ~_in_range(direct._plain) | (opposed & (np.abs(larger) - gap < 1e-3))
        by_logs &= np.isfinite(larger)
        if not by_logs.any():
            return direct
        log = larger + np.where(opposed, np.log(-np.expm1(gap)), np.log1p(np.exp(gap)))
        sign = np.where(self.log > other.log, self.sign, other.sign) * (log > -np.inf)
        return Logged(sign, log, sign * np.exp(log)).where(by_logs, direct)

    def __mul__(self, other: "Logged") -> "Logged":
        return Logged(self.sign * other.sign, self.log + other.log, self._plain * other._plain)

    def __truediv__(self, other: "Logged") -> "Logged":
        sign = self.sign * np.where(other.sign == 0, 1, other.sign)
        return Logged(sign, self.log - other.log, self._plain / other._plain)

    def __pow__(self, other: "Logged") -> "Logged":
        power = other.plain
        log = np.where((power == 0) | (self.log == 0), 0.0, power * self.log)
        sign = np.where(self.sign < 0, (-1.0) ** power, log > -np.inf)
        return Logged(sign, np.where(np.isnan(sign), np.nan, log), self.plain**power)

    def where(self, condition: Array, otherwise: "Logged") -> "Logged":
        pairs = (self.sign, otherwise.sign), (self.log, otherwise.log)
        return Logged(*(np.where(condition, *p) for p in (*pairs, (self._plain, otherwise._plain))))


def _in_range(plain: Array) -> Array:
    return np.isfinite(plain) & (np.abs(plain) > _TINY)


def logarithm(term: Term, values: Values) -> Array:
    """The logarithm of the term: NaN where the term is negative or undefined."""
    with np.errstate(all="ignore"):
        number = _walk(written_out(term), values)
        return np.where(number.sign < 0, np.nan, number.log)


def value(term: Term, values: Values) -> Array:
    with np.errstate(all="ignore"):
        return _walk(written_out(term), values).plain


def _walk(term: Term, values: Values) -> Logged:
    def at(part: Term) -> Logged:
        return _walk(part, values)

    match term:
        case Num(number):
            return Logged.of(float(number))
        case Const(name):
            return Logged.of(_CONSTANTS[name])
        case Sym(name):
            return Logged.of(values[name])
        case Neg(operand):
            return -at(operand)
        case Add(terms):
            return reduce(operator.add, map(at, terms))
        case Mul(factors):
            return reduce(operator.mul, map(at, factors))
        case Div(over, under):
            return at(over) / at(under)
        case Pow(base, exponent):
            return at(base) ** at(exponent)
        case Call("exp", (x,)):
            return Logged(1.0, power := at(x).plain, np.exp(power))
        case Call("ln", (x,)):
            return Logged.of(logarithm(x, values))
        case Call("abs", (x,)):
            return (inner := at(x)).where(inner.sign >= 0, -inner)
        case Call("gamma", (x,)):
            z = at(x).plain
            return Logged(np.nan_to_num(special.gammasgn(z)), special.gammaln(z), special.gamma(z))
        case Call(name, (x,)) if name in _TAME:
            return Logged.of(_TAME[name](at(x).plain))
        case Call(name, args) if name in _REWRITTEN:
            return at(_REWRITTEN[name](*args))
        case Cases(branches, conditions):
            chosen = Logged.of(np.nan)
            for branch, condition in zip(branches[::-1], conditions[::-1], strict=True):
                chosen = at(branch).where(holds(condition, values), chosen)
            return chosen
        case Bind("sum" | "product" as op, _, Range(low, high)):
            first, last = at(low).plain, at(high).plain
            if np.ndim(first) == np.ndim(last) == 0 and last - first < _LONGEST_SUM:
                parts = (body_at(term, lift(k)) for k in range(int(first), int(last) + 1))
                return at(Add((ZERO, *parts)) if op == "sum" else Mul((ONE, *parts)))
    return _constant(term, values)


def holds(statement: Term, values: Values) -> Array:
    match statement:
        case Member(x, Interval(low, high)):
            return holds(And((Rel("<", low, x), Rel("<", x, high))), values)
        case Member(x, Range(low, high)):
            whole = Rel("=", x, call("floor", x))
            return holds(And((Rel("<=", low, x), Rel("<=", x, high), whole)), values)
        case Member(x, Choices(items)):
            return holds(Or(tuple(Rel("=", x, item) for item in items)), values)
        case Rel(op, left, right):
            return COMPARISONS[op](value(left, values), value(right, values))
        case And(parts):
            return reduce(operator.and_, (holds(part, values) for part in parts), np.True_)
        case Or(parts):
            return reduce(operator.or_, (holds(part, values) for part in parts))
    return _constant(call("indicator", statement), values).plain == 1


def _constant(term: Term, values: Values) -> Logged:
    """An integral, a series or a rare function, which the exact evaluator does at one point."""
    import mpmath

    from symbolic.numeric import evaluate
    from symbolic.syntax import plain

    if varying := [name for name in sorted(term.free) if np.ndim(values[name])]:
        raise BadInput(f"{plain(term)} cannot be drawn against {varying[0]}. Give its closed form.")
    number = evaluate(term, {name: Fraction(float(values[name])) for name in term.free})
    return Logged(float(mpmath.sign(number)), float(mpmath.log(abs(number))), float(number))
