"""A distribution as an answer: a named density without its point, such as Beta(a + m, b + l)."""

from symbolic.terms.binding import fresh
from symbolic.terms.densities import DENSITIES, length
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    REALS,
    ZERO,
    And,
    Bind,
    Call,
    Counts,
    Index,
    Interval,
    Member,
    Range,
    Simplex,
    Term,
    Tuple,
)


def is_distribution(term: Term) -> bool:
    return (
        isinstance(term, Call)
        and term.name in DENSITIES
        and len(term.args) < DENSITIES[term.name].__code__.co_argcount
    )


def at(distribution: Term, point: Term) -> Term:
    assert isinstance(distribution, Call)
    return Call(distribution.name, (point, *distribution.args))


def parameters(distribution: Term) -> Term:
    first, *others = distribution.children
    return Tuple((first, *others)) if others else first


def generic_point(distribution: Term, *others: Term) -> tuple[Term, Term]:
    """A new symbol or vector, and the given that puts it in the distribution's support."""
    assert isinstance(distribution, Call)
    taken = And((distribution, *others)).free
    x, k, first = fresh("x", taken), fresh("k", taken), distribution.args[0]
    supports = {
        "Bern": Range(ZERO, ONE),
        "Bin": Range(ZERO, first),
        "Poisson": Range(ZERO, INFINITY),
        "Beta": Interval(ZERO, ONE),
        "Gam": Interval(ZERO, INFINITY),
        "Normal": REALS,
    }
    if distribution.name in supports:
        return x, Member(x, supports[distribution.name])
    size = length(first)
    total = distribution.args[1] if distribution.name == "Mult" else ONE
    domain = (Simplex if distribution.name == "Dir" else Counts)(size, total)
    return Bind("vector", k, Range(ONE, size), Index(x, (k,))), Member(x, domain)
