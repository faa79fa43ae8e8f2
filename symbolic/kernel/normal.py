"""From a term to its polynomial. A term that the facts do not show to be defined is refused."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic.kernel import binders
from symbolic.kernel.functions import function
from symbolic.kernel.polynomials import (
    Poly,
    add,
    constant,
    number,
    plainest,
    scale,
)
from symbolic.kernel.powers import power
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import is_improper, negation
from symbolic.terms.densities import DENSITIES, written_out
from symbolic.terms.nodes import (
    FUNCTIONS,
    ONE,
    ZERO,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Cases,
    Const,
    Div,
    Index,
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
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts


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
            return facts.ring.times(raw(numerator), power(facts, denominator, -ONE))
        case Pow(base, exponent):
            return power(facts, base, exponent)
        case Call(name, args) if name in FUNCTIONS and name != "indicator":
            return function(facts, name, args)
        case Bind():
            return binders.unreduced(facts, term)
    if is_improper(term):
        raise Refusal("an integral or series may not stand in an index, a case or a density")
    match term:
        case Index(Sym() as base, indices):
            return facts.atom(Index(base, tuple(map(facts.canonical, indices))))
        case Index(Tuple(items), (k,)) if (n := number(facts.poly(k))) in range(1, len(items) + 1):
            return raw(items[int(n or 0) - 1])
        case Apply(Sym() as head, args, ()):
            return facts.atom(Apply(head, tuple(map(facts.canonical, args))))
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
