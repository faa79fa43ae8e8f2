"""The one tree walk: it turns a term into a closure over the values of its symbols."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq

from symbolic.numeric.failures import Diverges, Undefined, Unevaluated
from symbolic.numeric.functions import FUNCTIONS, divide, power
from symbolic.numeric.numbers import ONE, ZERO, Number, Real, floor, sign, whole
from symbolic.numeric.vectors import Place, Vector
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import (
    INFINITY,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Cases,
    Choices,
    Const,
    Div,
    Index,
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
    Tuple,
)

Values = dict[Any, Any]
Closure = Callable[[Values], Any]
# The signs of left - right that each relation allows.
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
INFINITE = {INFINITY: math.inf, -INFINITY: -math.inf}


@lru_cache(maxsize=4096)
def compiled(term: Term, real: Real = arb) -> Closure:
    """Call the result inside `working`."""
    return Compiler(real).number(term)


def weight(term: Term) -> int:
    """Roughly the steps that one evaluation takes, leaving out its loops."""
    return 1 + term.key.count("(") + 2 * term.key.count("Pow(")


class Compiler:
    """`bound` names the variables of the enclosing binders, outermost first."""

    def __init__(self, real: Real, bound: tuple[str, ...] = ()) -> None:
        self.real, self.bound = real, bound

    def inside(self, binder: Bind) -> Compiler:
        return Compiler(self.real, (*self.bound, binder.variable.name))

    def enter(self, values: Values) -> Values:
        """The values for one run of a binder, with room for what stays fixed during it."""
        return {**values, len(self.bound): {}}

    def number(self, term: Term) -> Closure:
        depth = len(self.bound)
        while depth and self.bound[depth - 1] not in term.free:
            depth -= 1
        if depth == len(self.bound) or not term.children:
            return self._number(term)
        compute = Compiler(self.real, self.bound[:depth])._number(term)

        def remembered(values: Values) -> Number:
            memory, key = values[depth], (term.key, ctx.prec)
            if key not in memory:
                memory[key] = compute(values)
            return memory[key]

        return remembered

    def _number(self, term: Term) -> Closure:
        real = self.real
        match term:
            case Sym(name):
                return lambda values: x if type(x := values[name]) is not Vector else x.at(())
            case Num(value):
                exact = fmpq(value.numerator, value.denominator)
                return lambda values: exact
            case Add(terms):
                return _added(list(map(self.number, terms)))
            case Mul(factors):
                return _multiplied(list(map(self.number, factors)))
            case Neg(operand):
                f = self.number(operand)
                return lambda values: -f(values)
            case Div(numerator, denominator):
                f, g = self.number(numerator), self.number(denominator)
                return lambda values: divide(f(values), g(values))
            case Pow(Const("e"), exponent):
                return self._number(Call("exp", (exponent,)))
            case Pow(base, exponent):
                f, g = self.number(base), self.number(exponent)
                return lambda values: power(real, f(values), g(values))
            case Call("indicator", (statement,)):
                holds = self.truth(statement)
                return lambda values: ONE if holds(values) else ZERO
            case Call(name, args) if name in DENSITIES:
                return self._density(name, args)
            case Call(name, (argument,)) if name in FUNCTIONS:
                function, f = FUNCTIONS[name], self.number(argument)
                return lambda values: function(real, f(values))
            case Call(name, args) if name in FUNCTIONS:
                function, fs = FUNCTIONS[name], list(map(self.number, args))
                return lambda values: function(real, *[f(values) for f in fs])
            case Const("pi"):
                return lambda values: real.pi()
            case Const("e"):
                return lambda values: real(1).exp()
            case Const("euler"):
                return lambda values: real.const_euler()
            case Const():
                return failing(Diverges, "it is infinite")
            case Index(base, indices):
                vector, place = self.vector(base), self.place(indices)
                return lambda values: vector(values).at(place(values))
            case Apply(function, args, conditions):
                vector, place = self.vector(function), self._arguments(args, conditions)
                return lambda values: vector(values).at(place(values))
            case Cases():
                return self._cases(term)
            case Bind():
                from symbolic.numeric.binders import binder

                return binder(self, term)
        return failing(Unevaluated, "this is not a single number")

    def _density(self, name: str, args: tuple[Term, ...]) -> Closure:
        if len(args) < DENSITIES[name].__code__.co_argcount:
            return failing(Unevaluated, "a distribution is not a single number")
        try:
            formula = self._number(DENSITIES[name](*args))
        except ValueError as problem:
            return failing(Unevaluated, str(problem))
        if (shares := stated_total(Call(name, args))) is None:
            return formula
        total = self.number(shares)

        def checked(values: Values) -> Number:
            if abs((found := total(values)) - 1) > 0 and type(found) is fmpq:
                raise Undefined(f"the probabilities sum to {float(found):.15g}, not to 1")
            return formula(values)

        return checked

    def _cases(self, term: Cases) -> Closure:
        branches = list(
            zip(map(self.truth, term.conditions), map(self.number, term.values), strict=True)
        )

        def chosen(values: Values) -> Number:
            for holds, f in branches:
                if holds(values):
                    return f(values)
            raise Undefined("none of its cases applies")

        return chosen

    def place(self, indices: tuple[Term, ...]) -> Callable[[Values], Place]:
        fs = list(map(self.number, indices))
        return lambda values: tuple([x if (k := whole(x := f(values))) is None else k for f in fs])

    def _arguments(self, args: tuple[Term, ...], conditions: tuple[Term, ...]) -> Closure:
        """An event such as x = 1 counts as its two sides, and a vector as its spelling."""

        def argument(term: Term) -> Closure:
            if isinstance(term, Rel):
                sides = self.place((term.left, term.right))
                return lambda values: (term.op, *sides(values))
            if isinstance(term, Tuple | And | Or | Member) or getattr(term, "op", "") == "vector":
                return lambda values: (term.key,)
            return self.place((term,))

        fs = list(map(argument, args + conditions))
        return lambda values: tuple([x for f in fs for x in f(values)])

    def vector(self, term: Term) -> Closure:
        match term:
            case Sym(name):

                def named(values: Values) -> Vector:
                    if type(found := values[name]) is not Vector:
                        raise Undefined(f"{name} is a single number, and has no components")
                    return found

                return named
            case Index(base, indices):
                outer, first = self.vector(base), self.place(indices)
                return lambda values: Vector(lambda rest: outer(values).at(first(values) + rest))
            case Tuple(items):
                entries = list(map(self._entry, items))

                def item(values: Values, place: Place) -> Number:
                    if not (place and type(place[0]) is int and 1 <= place[0] <= len(items)):
                        raise Undefined("a vector has no such component")
                    return entries[place[0] - 1](values, place[1:])

                return lambda values: Vector(lambda place: item(values, place))
            case Bind("vector", Sym(name), _, body):
                entry = self.inside(term)._entry(body)

                def at(values: Values, place: Place) -> Number:
                    k = fmpq(place[0]) if type(place[0]) is int else place[0]
                    return entry({**self.enter(values), name: k}, place[1:])

                return lambda values: Vector(lambda place: at(values, place))
        return failing(Unevaluated, "this is not a vector")

    def _entry(self, term: Term) -> Callable[[Values, Place], Number]:
        number = self.number(term)
        return lambda values, rest: self.vector(term)(values).at(rest) if rest else number(values)

    def end(self, term: Term) -> Closure:
        """A limit of a domain. An infinite one is a float."""
        if term in INFINITE:
            return lambda values: INFINITE[term]
        return self.number(term)

    def span(self, domain: Range) -> Callable[[Values], tuple[Any, Any]]:
        low, high = self.end(domain.low), self.end(domain.high)

        def ends(values: Values) -> tuple[Any, Any]:
            a, b = low(values), high(values)
            return a if type(a) is float else -floor(-a), b if type(b) is float else floor(b)

        return ends

    def truth(self, statement: Term) -> Closure:
        match statement:
            case Rel(op, left, right) if op in SIGNS:
                allowed, f, g = SIGNS[op], self.end(left), self.end(right)
                return lambda values: order(f(values), g(values)) in allowed
            case And(parts):
                tests = list(map(self.truth, parts))
                return lambda values: all(test(values) for test in tests)
            case Or(parts):
                tests = list(map(self.truth, parts))
                return lambda values: any(test(values) for test in tests)
            case Member(x, Interval(low, high)):
                return self.truth(And((Rel("<", low, x), Rel("<", x, high))))
            case Member(x, Range(low, high)):
                parts = Rel("<=", low, x), Rel("<=", x, high), Rel("=", x, Call("floor", (x,)))
                return self.truth(And(parts))
            case Member(x, Choices(items)):
                return self.truth(Or(tuple(Rel("=", x, item) for item in items)))
            case Bind("all", k, Range() as domain, body):
                failures = Bind("sum", k, domain, 1 - Call("indicator", (body,)))
                count = self.number(failures)
                return lambda values: not sign(count(values))
        return failing(Unevaluated, "this condition cannot be decided")


def stated_total(term: Term) -> Term | None:
    """The sum of a density's probabilities, if they are written out as numbers."""
    match term:
        case Call("Cat" | "Mult", (_, Tuple() as shares, *_)) | Call("Dir", (Tuple() as shares, _)):
            return None if shares.free else Add(shares.items)
    return None


def order(x: Number, y: Number) -> int:
    """The sign of x - y, where a float is infinite."""
    if type(x) is float or type(y) is float:
        x, y = (z if type(z) is float else 0.0 for z in (x, y))
        return (x > y) - (x < y)
    return sign(x - y)


def failing(kind: type[Exception], reason: str) -> Closure:
    def fail(values: Values) -> Number:
        raise kind(reason)

    return fail


def _added(fs: list[Closure]) -> Closure:
    if len(fs) == 2:
        f, g = fs
        return lambda values: f(values) + g(values)
    return lambda values: sum([f(values) for f in fs], ZERO)


def _multiplied(fs: list[Closure]) -> Closure:
    if len(fs) == 2:
        f, g = fs
        return lambda values: f(values) * g(values)
    return lambda values: math.prod([f(values) for f in fs], start=ONE)
