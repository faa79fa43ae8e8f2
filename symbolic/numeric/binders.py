"""Closures for the binders: sums, products, expectations, derivatives and limits."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise

from flint import arb, fmpq

from symbolic.numeric import breaks
from symbolic.numeric.calculus import limit, slope
from symbolic.numeric.compiler import Closure, Compiler, Values, compiled, failing, weight
from symbolic.numeric.failures import Exhausted, NoValue, Undefined, Unevaluated
from symbolic.numeric.functions import exp, larger, ln, smaller
from symbolic.numeric.integrals import bound, integral
from symbolic.numeric.numbers import (
    ONE,
    ZERO,
    Huge,
    Number,
    Real,
    floor,
    ordinary,
    sign,
    size,
    trimmed,
    whole,
)
from symbolic.numeric.quadrature import Function, integrate
from symbolic.numeric.separable import over_sample, over_simplex
from symbolic.numeric.series import series
from symbolic.numeric.tolerances import MOST_EXACT
from symbolic.numeric.vectors import Vector, padded
from symbolic.numeric.work import spend, steps_left
from symbolic.terms.binding import fresh
from symbolic.terms.nodes import (
    INFINITY,
    Add,
    Apply,
    At,
    Bind,
    Call,
    Cases,
    Choices,
    Counts,
    Div,
    Index,
    Interval,
    Mul,
    Pow,
    Range,
    Sample,
    Simplex,
    Term,
)

FOLDS: dict[str, tuple[Callable[[Number, Number], Number], Number]] = {
    "sum": (operator.add, ZERO),
    "product": (operator.mul, ONE),
    "max": (larger, None),
    "min": (smaller, None),
}
LONGEST = 200_000
LARGEST_VECTOR = 1000
ROUGH = ("floor", "ceil", "indicator", "abs", "sign", "max", "min", "sin", "cos", "tan")


def binder(compiler: Compiler, term: Bind) -> Closure:
    match term.op, term.domain:
        case op, Range() as domain if op in FOLDS:
            return _over_range(compiler, term, domain)
        case op, Choices(items) if op in FOLDS:
            body, fs = bound(compiler, term), list(map(compiler.number, items))
            return lambda values: _fold(
                compiler.real, op, map(body(values), [f(values) for f in fs])
            )
        case "integral", Interval():
            return integral(compiler, term)
        case "sum", Counts() as domain:
            return _over_counts(compiler, term, domain)
        case "integral", Simplex() as domain:
            return _over_simplex(compiler, term, domain)
        case "expectation", Sample(size, Bind() as law):
            return _expectation(compiler, term, size, law)
        case "derivative", At() as at:
            return _derivative(compiler, term, at)
        case "limit", At(point):
            body, where = bound(compiler, term), compiler.end(point)
            return lambda values: limit(compiler.real, body(values), where(values))
    return failing(Unevaluated, "this is not a single number")


def _fold(real: Real, op: str, items: Iterable[Number]) -> Number:
    combine, total = FOLDS[op]
    for item in items:
        total = item if total is None else trimmed(real, combine(total, item))
    if total is None:
        raise Undefined(f"it takes the {op} of no numbers")
    return total


def _over_range(compiler: Compiler, term: Bind, domain: Range) -> Closure:
    real, op = compiler.real, term.op
    body, span, cost = bound(compiler, term), compiler.span(domain), weight(term.body)
    varying = [part for part in term.body.walk() if term.variable.name in part.free]
    cheap = not any(isinstance(part, Bind | Index) for part in varying)
    smooth = cheap and not any(
        isinstance(part, Cases | Apply) or isinstance(part, Call) and part.name in ROUGH
        for part in varying
    )

    turns = [
        bound(compiler, term, x)
        for x in (breaks.corners(term.body) if INFINITY.key in domain.key else ())
        if term.variable.name in x.free and x.free <= term.body.free
    ]

    def onward(values: Values, f: Function, start: int, side: int) -> Number:
        """The terms up to the last change of formula tell nothing of those after it."""
        found = [
            x
            for turn in turns
            for x in breaks.roots(real, _mirrored(turn(values), side), fmpq(start), math.inf)
        ]
        steady = floor(max(found)) + 2 if found else start
        if steady - start > LONGEST:
            raise Unevaluated("a series changes its formula too far out")
        f = _mirrored(f, side)
        first = _fold(real, "sum", map(f, map(fmpq, range(start, steady))))
        return first + series(real, f, steady, smooth, cheap)

    def endless(values: Values, f: Function, low: float, high: float) -> Number:
        if low == -math.inf and high == math.inf:
            return onward(values, f, 1, -1) + onward(values, f, 0, 1)
        return (
            onward(values, f, -int(high), -1) if high < math.inf else onward(values, f, int(low), 1)
        )

    def total(values: Values) -> Number:
        (low, high), f = span(values), body(values)
        if low > high or low == math.inf or high == -math.inf:
            return _fold(real, op, ())
        if type(low) is int and type(high) is int:
            if high - low < LONGEST and (high - low) * cost < steps_left():
                return _fold(real, op, map(f, map(fmpq, range(low, high + 1))))
            if cheap and real is arb and op in ("sum", "product") and high - low < 1 << 200:
                if op == "sum" and low >= 0 and _is_positive(term.body, term.variable, values):
                    last = f(fmpq(high))
                    if isinstance(last, Huge) or size(last) > 2 * MOST_EXACT:
                        return Huge(1, last.least if isinstance(last, Huge) else size(last) / 2)
                return _enclosed(op, f, low, high)
        elif op == "sum":
            return endless(values, f, low, high)
        elif op == "product":
            return exp(real, endless(values, lambda k: _log_of_factor(real, f(k)), low, high))
        raise Unevaluated(f"a {op} has too many terms")

    return total


def _is_positive(term: Term, k: Term, values: Values) -> bool:
    """Whether it is plainly not negative for any k >= 0."""
    match term:
        case _ if k.free.isdisjoint(term.free):
            return sign(compiled(term)(values)) >= 0
        case Pow(base, _):
            return _is_positive(base, k, values)
        case Add() | Mul() | Div() | Call("factorial" | "gamma" | "sqrt"):
            return all(_is_positive(part, k, values) for part in term.children)
    return term == k or isinstance(term, Call) and term.name in ("exp", "abs")


def _mirrored(f: Function, side: int) -> Function:
    return f if side > 0 else lambda k: f(-k)


def _log_of_factor(real: Real, factor: Number) -> Number:
    if sign(factor) <= 0:
        raise Unevaluated("an infinite product has a factor that is not positive")
    return ln(real, factor)


def _enclosed(op: str, f: Function, low: int, high: int) -> Number:
    """Bounds on a sum of very many terms, which are taken in blocks. They may be wide."""
    total: Number = ZERO
    k = low
    try:
        while k <= high:
            length = min(high - k, min(abs(k), k - low) // 16) + 1
            value = f(arb(k).union(arb(k + length - 1)) if length > 1 else fmpq(k))
            total += length * (arb(ordinary(value)) if op == "sum" else ln(arb, value))
            k += length
    except NoValue:
        raise Unevaluated(f"a {op} has too many terms") from None
    if op == "product" and total > MOST_EXACT and total.rad() > 1:  # its ball would reach zero
        return Huge(1, min(float(total.lower()), 1e300))
    return total if op == "sum" else exp(arb, total)


def _length(x: Number, least: int = 1) -> int:
    if (n := whole(x)) is None or n < least:
        raise Undefined(f"a size must be a whole number, at least {least}")
    if n > LARGEST_VECTOR:
        raise Unevaluated("a vector is too long")
    return n


def _count_vectors(size: int, total: int) -> Iterator[list[fmpq]]:
    for bars in combinations(range(total + size - 1), size - 1):
        spend(size)
        yield [fmpq(b - a - 1) for a, b in pairwise((-1, *bars, total + size - 1))]


def _over_counts(compiler: Compiler, term: Bind, domain: Counts) -> Closure:
    body, size, total = bound(compiler, term), *map(compiler.number, domain.children)

    def summed(values: Values) -> Number:
        k, n, f = _length(size(values)), whole(total(values)), body(values)
        if n is None or n < 0:
            return ZERO
        if n > LONGEST or math.comb(n + k - 1, k - 1) * weight(term.body) > steps_left():
            raise Unevaluated("there are too many count vectors")
        return _fold(compiler.real, "sum", (f(padded(m)) for m in _count_vectors(k, n)))

    return summed


def _over_simplex(compiler: Compiler, term: Bind, domain: Simplex) -> Closure:
    real = compiler.real
    body, size, total = bound(compiler, term), *map(compiler.number, domain.children)

    def integrated(values: Values) -> Number:
        k, r, f = _length(size(values)), total(values), body(values)
        if sign(r) <= 0:
            return ZERO

        def nested(shares: list[Number], left: Number) -> Number:
            if len(shares) == k - 1:
                return f(padded([*shares, left]))
            return left * integrate(
                real, lambda v: nested([*shares, left * v], left * (1 - v)), ZERO, ONE
            )

        if k > 1:
            # The outermost binder's memory, so that an outer integral finds each factor once.
            known = values.get(0, {})
            try:
                return over_simplex(real, lambda point: f(padded(point)), k, r, known)
            except Unevaluated as problem:
                if k > 3 or isinstance(problem, Exhausted):
                    raise
        return nested([], r)

    return integrated


def _expectation(compiler: Compiler, term: Bind, length: Term, law: Bind) -> Closure:
    real, body, size = compiler.real, bound(compiler, term), compiler.number(length)
    # One draw's average of any function, which is passed in as the value of a symbol.
    g = fresh("g", law.free | law.variable.free | set(compiler.bound))
    weighted = Bind(law.op, law.variable, law.domain, Apply(g, (law.variable,)) * law.body)
    average = Compiler(real).number(weighted)

    def expected(values: Values) -> Number:
        n, f = _length(size(values), 0), body(values)

        def mean(of: Function) -> Number:
            function = Vector(lambda at: of(fmpq(at[0]) if type(at[0]) is int else at[0]))
            return average({**values, g.name: function})

        def nested(draws: list[Number]) -> Number:
            return f(padded(draws)) if len(draws) == n else mean(lambda x: nested([*draws, x]))

        def moment(k: int) -> Number:
            return mean(lambda x: math.prod([x] * k, start=ONE))

        if n:
            try:
                return over_sample(real, lambda draws: f(padded(draws)), n, moment)
            except Unevaluated as problem:
                if n > (2 if law.op == "integral" else 16) or isinstance(problem, Exhausted):
                    raise
        return nested([])

    return expected


def _derivative(compiler: Compiler, term: Bind, at: At) -> Closure:
    real, body = compiler.real, bound(compiler, term)
    if not at.component:
        point = compiler.number(at.point)
        return lambda values: slope(real, body(values), ordinary(point(values)))
    vector, place = compiler.vector(at.point), compiler.place(at.component)

    def partial(values: Values) -> Number:
        original, varied, f = vector(values), place(values), body(values)

        def along(x: Number) -> Number:
            return f(Vector(lambda where: x if where == varied else original.at(where)))

        return slope(real, along, ordinary(original.at(varied)))

    return partial
