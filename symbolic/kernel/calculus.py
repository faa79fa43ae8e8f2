"""The chain rule, which checks the derivatives that SymPy or an author proposes.

Each rule is written so that it is defined only where the function is smooth: the derivative of
u^a mentions ln u, and so needs u > 0. Checking that the result is defined checks the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symbolic.kernel.polynomials import Poly
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import is_improper
from symbolic.terms.binding import body_at, fresh, substitute
from symbolic.terms.densities import DENSITIES, written_out
from symbolic.terms.nodes import (
    ONE,
    PI,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Bind,
    Call,
    Div,
    Index,
    Member,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    call,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

SLOPES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda u: call("exp", u),
    "ln": lambda u: 1 / u,
    "sqrt": lambda u: 1 / (2 * call("sqrt", u)),
    "abs": lambda u: u / call("abs", u),
    "gamma": lambda u: call("gamma", u) * call("digamma", u),
    "factorial": lambda u: call("factorial", u) * call("digamma", u + 1),
    "digamma": lambda u: call("polygamma", 1, u),
    "erf": lambda u: 2 / call("sqrt", PI) * call("exp", -(u**2)),
    "sin": lambda u: call("cos", u),
    "cos": lambda u: -call("sin", u),
    "tan": lambda u: 1 / call("cos", u) ** 2,
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: 1 / call("cosh", u) ** 2,
    "arcsin": lambda u: 1 / call("sqrt", 1 - u**2),
    "arctan": lambda u: 1 / (1 + u**2),
}


def derivative_at(facts: Facts, binder: Bind) -> Poly:
    if is_improper(binder):
        raise Refusal("an integral or series is differentiated only by its own rule")
    for given in facts.claims:
        match given:
            case Rel("=", Sym(name), value) | Bind("all", _, _, Rel("=", Index(Sym(name)), value)):
                if name in binder.body.free and binder.variable.name in value.free - {name}:
                    raise Refusal(f"{name} depends on {binder.variable.name}: write it out first")
    match binder:
        case Bind(_, x, At(point, ()), Apply(Sym(name) as f, (argument,), ())) if (
            argument == x and name != x.name
        ):
            # Nothing but a given can say that an unknown function has a derivative.
            if slope := _given_slope(facts, f, point):
                return facts.raw(slope)
            raise Refusal(f"no given names the derivative of {name}")
    return facts.raw(_worked_out(facts, binder))


def _given_slope(facts: Facts, function: Sym, point: Term) -> Term | None:
    """The derivative of an unknown function, if a given names it around the point."""
    for claim in facts.claims:
        match claim:
            case Bind("all", x, domain, Rel("=", value, Bind("derivative", t, at, body))):
                fits = at == At(x) and body == Apply(function, (t,)) and function not in (x, t)
                if fits and not is_improper(value) and facts.holds(Member(point, domain)):
                    return substitute(value, {x.name: point})
    return None


def _worked_out(facts: Facts, binder: Bind) -> Term:
    if not isinstance(binder.domain, At):
        raise Refusal("a derivative is taken at a point")
    x = fresh(binder.variable.name, binder.free)
    body = body_at(binder, x)
    slope = _slope(facts, body, x, binder.domain.component) + ZERO * body
    return substitute(slope, {x.name: binder.domain.point})


def _slope(facts: Facts, term: Term, x: Sym, component: tuple[Term, ...]) -> Term:
    def d(part: Term) -> Term:
        slope = _slope(facts, part, x, component)
        facts.spend(len(slope.key) // 20)  # repeated derivatives grow very fast
        return slope

    def steady(*parts: Term) -> bool:
        return all(x.name not in part.free for part in parts)

    match term:
        case _ if steady(term):
            return ZERO
        case Sym() if not component:
            return ONE
        case Index(base, indices) if base == x and len(indices) == len(component):
            if steady(*indices):
                same = (Rel("=", *pair) for pair in zip(indices, component, strict=True))
                return call("indicator", And(tuple(same)))
        case Add() | Neg():
            return term.map(d)
        case Mul(factors):
            varying = [n for n, factor in enumerate(factors) if not steady(factor)]
            return Add(
                tuple(Mul((*factors[:n], d(factors[n]), *factors[n + 1 :])) for n in varying)
            )
        case Div(u, v):
            return d(u) / v if steady(v) else d(u) / v - u * d(v) / v**2
        case Pow(u, a) if _is_whole_literal(a):
            return a * u ** (a - 1) * d(u)
        case Pow(u, a):
            return term * (d(a) * call("ln", u) + a * d(u) / u)
        case Call(name, (u,)) if name in SLOPES:
            return SLOPES[name](u) * d(u)
        case Call("polygamma", (n, u)) if steady(n):
            return call("polygamma", n + 1, u) * d(u)
        case Call("beta", (a, b)):
            return d(call("gamma", a) * call("gamma", b) / call("gamma", a + b))
        case Call(name) if name in DENSITIES:
            return d(written_out(term))
        case Apply(f, (u,), ()) if steady(f):
            t = fresh("t", term.free)
            return Bind("derivative", t, At(u), Apply(f, (t,))) * d(u)
        case Bind("derivative", _, _, body) if not isinstance(body, Apply):
            return d(_worked_out(facts, term))
        case Bind("sum" | "product" as op, k, domain) if steady(domain):
            k = fresh(k.name, term.free.union(*(index.free for index in component)))
            body = body_at(term, k)
            if op == "sum":
                return Bind("sum", k, domain, d(body))
            return term * Bind("sum", k, domain, d(body) / body)
    raise Refusal(f"this cannot be differentiated by {x.name}")


def _is_whole_literal(term: Term) -> bool:
    """Whether the term is built from whole numbers alone, as 2 and (3 - 1) are."""
    if isinstance(term, Add | Neg | Mul):
        return all(map(_is_whole_literal, term.children))
    return isinstance(term, Num) and term.value.denominator == 1
