"""Whole vectors and samples: how they are written, and the binders that they stand for."""

from collections.abc import Mapping

from symbolic.syntax.names import parts
from symbolic.syntax.scope import Scope, Shape
from symbolic.terms.binding import component, fresh
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    REALS,
    ZERO,
    Add,
    Bind,
    Call,
    Div,
    Index,
    Interval,
    Member,
    Mul,
    Neg,
    Range,
    Rel,
    Sample,
    Sym,
    Term,
    Tuple,
    call,
    lift,
)

VECTOR_ARGUMENTS = {"Dir": (0, 1), "Mult": (0, 1), "Cat": (0, 1)}
_SUPPORTS: dict[str, Term] = {
    "Bern": Range(ZERO, ONE),
    "Poisson": Range(ZERO, INFINITY),
    "Beta": Interval(ZERO, ONE),
    "Gam": Interval(ZERO, INFINITY),
    "Normal": REALS,
}


def is_vector(term: Term) -> bool:
    return isinstance(term, Tuple) or isinstance(term, Bind) and term.op == "vector"


def vectorised(
    args: tuple[Term, ...], places: list[int], shapes: Mapping[str, Shape], scope: Scope
) -> tuple[Term, ...]:
    """The arguments, with those at `places` as vectors of one length: K, if nothing tells it."""
    spans = (_span(term, shapes) for place in places for term in _summands(args[place]))
    span = next(filter(None, spans), Range(ONE, Sym("K")))
    k = fresh("k", Tuple((*args, span)).free)

    def entry(term: Term, alone: bool) -> Term:
        match term:
            case Index(Sym("e"), (j,)):
                return call("indicator", Rel("=", k, j))
            case Sym(name) if parts(name).stem == "e" and (place := parts(name).subscript):
                j = lift(int(place)) if place.isdigit() else Sym(place)
                return call("indicator", Rel("=", k, j))
            case Sym(name) if name in shapes or alone and name not in scope.symbols:
                return Index(term, (k,))
            case Index(Sym(name), indices) if len(shapes.get(name, ())) > len(indices):
                return component(term, k)
            case Add() | Neg():
                return term.map(lambda child: entry(child, alone))
            case Mul() | Div():
                return term.map(lambda child: entry(child, False))
        return component(term, k) if is_vector(term) else term

    def vector(term: Term) -> Term:
        if is_vector(term):
            return term
        return Bind("vector", k, span, Index(term, (k,)) if _is_name(term) else entry(term, True))

    return tuple(vector(arg) if place in places else arg for place, arg in enumerate(args))


def _is_name(term: Term) -> bool:
    return isinstance(term, Sym) and parts(term.name).stem != "e"


def _summands(term: Term) -> list[Term]:
    if isinstance(term, Add | Neg | Mul | Div):
        return [inner for child in term.children for inner in _summands(child)]
    return [term]


def _span(term: Term, shapes: Mapping[str, Shape]) -> Term | None:
    match term:
        case Tuple(items):
            return Range(ONE, lift(len(items)))
        case Bind("vector", _, domain):
            return domain
        case Sym(name) | Index(Sym(name)) if name in shapes:
            return shapes[name][-1]
    return None


def _support(name: str, parameters: tuple[Term, ...]) -> Term | None:
    return Range(ZERO, parameters[0]) if name == "Bin" else _SUPPORTS.get(name)


def as_sample(term: Bind) -> Term:
    """`x_n ~ Bern(mu)` for each n, as the statement that x is a sample. Others stay as they are."""
    match term:
        case Bind(
            "all", n, Range(low, size), Rel("sim", Index(Sym() as x, (i,)), Call(name, parameters))
        ) if low == ONE and i == n and (support := _support(name, parameters)):
            if Tuple(parameters).free.isdisjoint([n.name, x.name]):
                op = "sum" if isinstance(support, Range) else "integral"
                return Member(x, Sample(size, Bind(op, x, support, Call(name, (x, *parameters)))))
    return term


def as_draws(x: Term, sample: Sample) -> Term:
    """The inverse of `as_sample`. A law without a name shows as its density."""
    n = fresh("n", x.free | sample.free)
    law = sample.law.body if isinstance(sample.law, Bind) else sample.law
    if isinstance(law, Call) and _support(law.name, law.args[1:]):
        law = Call(law.name, law.args[1:])
    return Bind("all", n, Range(ONE, sample.size), Rel("sim", component(x, n), law))
