"""Means, variances and densities: from a stated distribution, or from linearity alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbolic.checking.documents.definitions import Definition
from symbolic.syntax import is_statement
from symbolic.syntax.names import parts
from symbolic.syntax.vectors import VECTOR_ARGUMENTS
from symbolic.terms.binding import fresh, replace
from symbolic.terms.distributions import at, generic_point, is_distribution
from symbolic.terms.nodes import (
    ONE,
    TWO,
    Apply,
    Bind,
    Call,
    Index,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    call,
    lift,
)

if TYPE_CHECKING:
    from symbolic.checking.documents.context import Context
    from symbolic.checking.documents.statements import Statement

_OUTCOMES = Range(ONE, lift(3))
_CONSTANTS = frozenset("abcknrst")
_WEIGHT = Sym("weight")


def meanings(use: Term, context: Context, here: Statement) -> Iterator[Definition]:
    """What the latest `X ~ ...` of this section makes of E[g(X)], var[X], P(X = k) or f_X(x)."""
    if not isinstance(use, Apply) or use.conditions or len(use.args) != 1:
        return
    known = parts(min(use.function.free, default=""))
    for fact in context.laws.near([*use.args[0].free, known.subscript], here)[:1]:
        is_before = fact.origin.section == here.section and fact.origin.order < here.order
        match fact.term:
            case Rel(_, Sym() as variable, Call(name, parameters) as law) if is_before:
                is_scalar = is_distribution(law) and name not in VECTOR_ARGUMENTS
                # A rate may be a scale, and a variance a standard deviation.
                is_open = name == "Gam" or (
                    name == "Normal" and not isinstance(parameters[-1], Pow)
                )
                if is_scalar and (value := _value(use, variable, law)):
                    yield Definition(use, value, fact.origin, is_doubtful=is_open)


def _value(use: Apply, variable: Sym, law: Call) -> Term | None:
    x, support = generic_point(law, use)
    assert isinstance(x, Sym)
    domain = support.children[1]

    def mean(term: Term) -> Term:
        body = replace(term, variable, x) * at(law, x)
        return Bind("sum" if isinstance(domain, Range) else "integral", x, domain, body)

    name, (argument,) = min(use.function.free), use.args
    if name in (f"f_{variable.name}", f"p_{variable.name}"):
        return at(law, argument)
    if name == f"M_{variable.name}":
        return mean(call("exp", argument * variable))
    match name, argument:
        case "P" | "p", Rel("=", subject, point) if subject == variable and isinstance(
            domain, Range
        ):
            return at(law, point)
        case _ if "Apply(" in argument.key or variable.name not in argument.free:
            return None
        case _ if not argument.free - law.free - variable.free <= _CONSTANTS:
            return None
        case "E", _:
            return mean(argument)
        case "var", _:
            return mean(argument**TWO) - mean(argument) ** TWO
    return None


def _is_moment(term: Term) -> bool:
    if not isinstance(term, Apply) or term.conditions:
        return False
    shape = (min(term.function.free, default=""), len(term.args))
    return shape in (("E", 1), ("var", 1), ("cov", 2)) and not any(map(is_statement, term.args))


def over_three_outcomes(claim: Rel) -> Rel | None:
    """With each expectation as a weighted mean of three values, which has only its linearity."""
    moments = {part for part in claim.walk() if _is_moment(part)}
    inside = frozenset[str]().union(*(x.free for part in moments for x in part.children[1:]))
    capitals = {name for name in inside if parts(name).stem in tuple("UVWXYZ")}
    alone = {x.name for part in moments for x in part.children[1:] if isinstance(x, Sym)}
    random = capitals or alone or {name for name in inside if parts(name).stem in tuple("xyz")}
    if len(moments) < 2 or not random:
        return None
    s = fresh("s_0", claim.free)

    def drawn(term: Term) -> Term:
        if isinstance(term, Sym | Index) and (base := (*term.children, term)[0]).free <= random:
            return Index(Sym(f"{min(base.free)}'"), (*term.children[1:], s))
        return term.map(drawn)

    def mean(term: Term) -> Term:
        weight = call("exp", call("sin", Index(_WEIGHT, (s,))))
        return Bind("sum", s, _OUTCOMES, weight * drawn(term)) / Bind("sum", s, _OUTCOMES, weight)

    def changed(term: Term) -> Term:
        if not _is_moment(term := term.map(changed)):
            return term
        name, first, last = min(term.children[0].free), term.children[1], term.children[-1]
        return mean(first) if name == "E" else mean(first * last) - mean(first) * mean(last)

    return claim.map(changed)
