"""Small combinations of the kernel's rules. Like all of this floor, they are not trusted."""

from collections.abc import Iterable, Iterator, Sequence

from symbolic.kernel import Refusal, Theorem
from symbolic.kernel.rules import Algebra, Discharge, Rewrite, Symmetry, Transitivity, givens_inside
from symbolic.terms.binding import Path, body_at, fresh
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import Add, And, Bind, Call, Div, Mul, Neg, Pow, Rel, Term

Givens = tuple[Term, ...]


def algebra(givens: Givens, left: Term, right: Term) -> Theorem:
    return Theorem(givens, Algebra(Rel("=", left, right)))


def chain(givens: Givens, *links: Theorem) -> Theorem:
    return links[0] if len(links) == 1 else Theorem(givens, Transitivity(links))


def flipped(theorem: Theorem) -> Theorem:
    return Theorem(theorem.givens, Symmetry(theorem))


def discharge(givens: Givens, theorem: Theorem, using: Sequence[Theorem] = ()) -> Theorem:
    """The theorem under `givens` alone, its other givens being proved by `using`."""
    return theorem if theorem.givens == givens else Theorem(givens, Discharge(theorem), using)


def rewrite(givens: Givens, term: Term, path: Path, theorem: Theorem) -> Theorem:
    return Theorem(givens, Rewrite(term, path, theorem)) if path else theorem


def inside(givens: Givens, binder: Bind) -> Givens:
    return givens_inside(givens, binder.variable, binder.domain)


def apart(binder: Bind, others: Iterable[Term]) -> Bind:
    """The binder with a variable that `others` do not mention, so that no given is shadowed."""
    variable = fresh(binder.variable.name, And((binder, *others)).free)
    return Bind(binder.op, variable, binder.domain, body_at(binder, variable))


def spots(givens: Givens, term: Term, path: Path = ()) -> Iterator[tuple[Path, Term, Givens]]:
    """Each subterm that may be rewritten, outermost first, with the givens that hold there."""
    yield path, term, givens
    match term:
        case Bind("sum" | "product" | "integral" | "expectation" | "max" | "min", body=body):
            try:
                within = inside(givens, term)
            except Refusal:
                return
            yield from spots(within, body, (*path, 2))
        case Call(name) if name == "indicator" or name in DENSITIES:
            return
        case Add() | Neg() | Mul() | Div() | Pow() | Call():
            for position, child in enumerate(term.children):
                yield from spots(givens, child, (*path, position))


def unbound(term: Term) -> Iterator[Term]:
    """The subterms that mention no bound variable, outermost first."""
    yield term
    if isinstance(term, Bind):
        yield from unbound(term.domain)
        yield from (part for part in unbound(term.body) if term.variable.name not in part.free)
    else:
        for child in term.children:
            yield from unbound(child)
