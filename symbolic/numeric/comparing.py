"""Whether a statement holds at one point."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symbolic.numeric.compiler import INFINITE, SIGNS, Closure, Compiler, Values, compiled, weight
from symbolic.numeric.failures import (
    Diverges,
    Exhausted,
    Imprecise,
    NoValue,
    Undefined,
    Unevaluated,
)
from symbolic.numeric.numbers import Huge, Number, Real, error, is_zero, ordinary, sign, size
from symbolic.numeric.quadrature import abscissa
from symbolic.numeric.tolerances import AGREEMENT, CLOSED, ESTIMATED, GUARD, HIGHEST, PLAIN_GAP
from symbolic.numeric.work import extra_bits, spend
from symbolic.terms.nodes import INFINITY, And, Bind, Choices, Interval, Or, Range, Rel, Term


class Outcome(Enum):
    HOLDS = auto()
    FAILS = auto()
    NO_VALUE = auto()  # a side is undefined or diverges
    UNKNOWN = auto()


class Reading(NamedTuple):
    """Each side is a number, or the `NoValue` that says why it has none."""

    outcome: Outcome
    left: Number = None
    right: Number = None
    gap: Number = None

    @property
    def is_exact(self) -> bool:
        return type(self.gap) is fmpq


Test = Callable[[Values], Reading]


def is_estimated(term: Term) -> bool:
    """Whether evaluating it takes quadrature, a series, differences or a limit."""
    return "Bind(" in term.key and any(
        isinstance(part, Bind)
        and (
            part.op in ("integral", "expectation", "derivative", "limit")
            or part.op != "all"
            and INFINITY.key in part.domain.key
        )
        for part in term.walk()
    )


def is_nested(term: Term) -> bool:
    """Whether it has an integral inside an integral, each over an interval."""
    return any(
        isinstance(outer, Bind)
        and isinstance(inner, Bind)
        and outer.op == inner.op == "integral"
        and isinstance(inner.domain, Interval)
        and outer.variable.name in inner.free
        for outer in term.walk()
        if isinstance(outer, Bind)
        for inner in outer.body.walk()
    )


def tester(statement: Term, real: Real = arb, finer: int = 0) -> Test:
    """Two sides must agree to `finer` more bits than usual. Call the result inside `working`."""
    match statement:
        case Rel(op, left, right) if op in SIGNS and not {left, right} & INFINITE.keys():
            return _Relation(statement, real, finer).test
        case And(parts) | Or(parts):
            tests = [tester(part, real, finer) for part in parts]
            combine = _all if isinstance(statement, And) else _any
            return lambda values: combine(test(values) for test in tests)
        case Bind("all", variable, domain, body):
            test, among = tester(body, real, finer), instances(domain)

            def throughout(values: Values) -> Reading:
                try:
                    return _all(test({**values, variable.name: x}) for x in among(values))
                except NoValue as problem:
                    return Reading(Outcome.UNKNOWN, problem)

            return throughout
    holds = Compiler(arb).truth(statement)

    def decided(values: Values) -> Reading:
        found = _attempt(holds, values)
        if isinstance(found, NoValue):
            return Reading(
                Outcome.UNKNOWN if isinstance(found, Unevaluated) else Outcome.NO_VALUE, found
            )
        return Reading(Outcome.HOLDS if found else Outcome.FAILS)

    return decided


def instances(domain: Term) -> Callable[[Values], Iterable[Number]]:
    """All of a finite domain, and a few members of any other."""
    compiler = Compiler(arb)
    if isinstance(domain, Range):
        span = compiler.span(domain)

        def integers(values: Values) -> Iterable[Number]:
            low, high = span(values)
            if low == -math.inf:
                low = 1 if high == math.inf else high - 2
            spend(length := 3 if high == math.inf else max(0, min(high - low + 1, 10**9)))
            return map(fmpq, range(low, low + length))

        return integers
    ends = list(map(compiler.end, domain.children))

    def members(values: Values) -> Iterable[Number]:
        found = [end(values) for end in ends]
        if isinstance(domain, Choices):
            return found
        if not isinstance(domain, Interval):
            raise Unevaluated("this domain cannot be searched")
        low, high = found
        if float not in (type(low), type(high)):
            return [low + (high - low) * fmpq(k, 7) for k in (2, 6)] if high > low else []
        return [abscissa(arb, low, high, arb(u))[0] for u in (-0.5, 1)]

    return members


def _all(readings: Iterable[Reading]) -> Reading:
    worst = Reading(Outcome.HOLDS)
    for reading in readings:
        if reading.outcome is Outcome.FAILS:
            return reading
        if worst.outcome is Outcome.HOLDS:
            worst = reading
    return worst


def _any(readings: Iterable[Reading]) -> Reading:
    best = Reading(Outcome.FAILS)
    for reading in readings:
        if reading.outcome is Outcome.HOLDS:
            return reading
        if best.outcome is Outcome.FAILS or reading.outcome is Outcome.UNKNOWN:
            best = reading
    return best


def _attempt(f: Closure, values: Values) -> Number:
    try:
        found = f(values)
        return found if isinstance(found, Huge | bool) else ordinary(found)
    except NoValue as problem:
        return problem.with_traceback(None)


class _Relation:
    def __init__(self, relation: Rel, real: Real, finer: int) -> None:
        self.sides, self.allowed = relation.children, SIGNS[relation.op]
        # Quadrature within quadrature is too slow in mpmath.
        self.real, self.wanted = arb if is_nested(relation) else real, AGREEMENT + finer
        self.estimated, self.cost = is_estimated(relation), weight(relation)
        self.bits = (ESTIMATED if self.estimated else CLOSED) + finer
        self.highest = 2 * finer + (5 * ESTIMATED if self.estimated else HIGHEST)

    def _values(self, values: Values, real: Real, bits: int) -> list[Number]:
        with extra_bits(bits - ctx.prec):
            spend(self.cost)
            return [_attempt(compiled(side, real), values) for side in self.sides]

    def test(self, values: Values) -> Reading:
        try:
            return self.real is not arb and self._by_floats(values) or self._by_balls(values)
        except Exhausted as problem:
            return Reading(Outcome.UNKNOWN, problem)

    def _by_floats(self, values: Values) -> Reading | None:
        """Floats keep no record of their error, so whatever they doubt goes to the balls."""
        left, right = self._values(values, self.real, self.bits)
        if isinstance(left, NoValue | Huge) or isinstance(right, NoValue | Huge):
            return None
        gap = left - right
        near = size(gap) <= max(size(left), size(right)) - self.wanted
        holds = (0 if near else sign(gap)) in self.allowed
        return Reading(Outcome.HOLDS, left, right) if holds else None

    def _by_balls(self, values: Values) -> Reading:
        bits, first, doubted = self.bits, None, None
        while True:
            left, right = self._values(values, arb, bits)
            problems = [side for side in (left, right) if isinstance(side, NoValue)]
            if any(isinstance(problem, Undefined | Diverges) for problem in problems):
                return Reading(Outcome.NO_VALUE, left, right)
            try:
                for problem in problems:
                    raise problem
                with extra_bits(bits - ctx.prec):
                    gap = left - right
                if isinstance(gap, Huge) or type(gap) is fmpq or is_zero(gap):
                    return self._reading(left, right, gap)
                scale = max(size(left), size(right))
                tiny = size(gap) <= scale - self.wanted
                if gap > 0 or gap < 0:
                    if not self.estimated or self._is_plain(gap, scale) or _same(gap, doubted):
                        return self._reading(left, right, gap)
                    doubted = gap
                else:
                    # Two sides that are both zero show it by a gap that shrinks with the precision.
                    first = size(gap) if first is None else first
                    if 0 in self.allowed and (tiny or self._vanishes(gap, first, bits)):
                        return Reading(Outcome.HOLDS, left, right)
            except Imprecise:
                pass
            except Unevaluated:
                break
            if (bits := bits * (2 if self.estimated else 4)) > self.highest:
                break
        return Reading(Outcome.UNKNOWN, left, right)

    def _vanishes(self, gap: Number, first: float, bits: int) -> bool:
        gained = first - size(gap)
        settled = bits >= (2 if self.estimated else 16) * self.bits
        return (
            settled
            and AGREEMENT < gained < 4 * bits
            and size(gap) < GUARD + AGREEMENT // 2 - bits // 2
        )

    def _is_plain(self, gap: Number, scale: float) -> bool:
        return size(gap) > max(scale - PLAIN_GAP, error(gap) + PLAIN_GAP)

    def _reading(self, left: Number, right: Number, gap: Number) -> Reading:
        outcome = Outcome.HOLDS if sign(gap) in self.allowed else Outcome.FAILS
        return Reading(outcome, left, right, gap)


def _same(gap: Number, earlier: Number | None) -> bool:
    """A true gap keeps its size when the precision doubles, and an error of method does not."""
    return earlier is not None and size((gap - earlier).mid()) < size(gap) - 4
