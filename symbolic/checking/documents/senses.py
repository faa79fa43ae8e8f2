"""Equations for relations that leave something open: a constant, or the limits of an integral."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from symbolic.checking.documents.expanding import Form
from symbolic.checking.documents.laws import over_three_outcomes
from symbolic.checking.documents.notation import CONSTANT, HIGH, LOW, SIGN
from symbolic.syntax import plain
from symbolic.syntax.names import GREEK, parts
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.distributions import at, is_distribution
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Apply,
    Bind,
    Mul,
    Neg,
    Rel,
    Sym,
    Term,
    Tuple,
    call,
    derivative,
)

MOST_VARIABLES = 6
_SUPPORTS = ((ZERO, ONE), (ZERO, INFINITY), (-INFINITY, INFINITY))


@dataclass(frozen=True)
class Sense:
    form: Form
    claim: Rel
    note: str = ""  # what was taken to be meant
    varying: tuple[str, ...] = ()  # the variables, if the sides may differ by a constant
    is_guess: bool = False
    is_sample: bool = False  # it is one case of the relation, so a proof of it is only a test


def senses(form: Form, label: Term | None) -> Iterator[Sense]:
    """`label` is the first member of the chain."""
    claim = form.claim
    if claim.op == "propto" or CONSTANT in claim.free:
        yield from _up_to_constant(form, label)
    elif SIGN in claim.free:
        upper, lower = (substitute(claim.left - claim.right, {SIGN: s}) for s in (ONE, -ONE))
        misses = call("abs", upper) + call("abs", lower)
        yield from [Sense(form, Rel("=", misses, ZERO), is_guess=True)] * (claim.op == "=")
    elif LOW in claim.free:
        yield from _without_limits(form)
    elif any(map(is_distribution, claim.children)):
        if all(map(is_distribution, claim.children)) and claim.op == "=":
            x = fresh("x", claim.free)
            yield Sense(form, claim.map(partial(at, point=x)))
    else:
        yield Sense(form, claim)
        if not form.used and (linear := over_three_outcomes(claim)):
            yield Sense(replace(form, claim=linear), linear, is_guess=True, is_sample=True)


def _up_to_constant(form: Form, label: Term | None) -> Iterator[Sense]:
    """The sides must change alike between two values of the variables."""
    is_added = form.claim.op != "propto" and all(map(_only_adds_constant, form.claim.children))
    join = Add if is_added else Mul
    left, right = (
        substitute(x, {CONSTANT: ZERO if is_added else ONE}) for x in form.claim.children
    )
    if label and any(name in label.walk() and not name.children for name in form.replaced):
        return  # the variable itself is gone
    for names, is_guess in _variables(label, left.free & right.free):
        moved: dict[str, Term] = {name: Sym(name + "'") for name in names}
        claim = Rel(
            "=", join((left, substitute(right, moved))), join((substitute(left, moved), right))
        )
        note = f"a function of {', '.join(plain(Sym(name)) for name in names)}"
        yield Sense(replace(form, claim=Rel("=", left, right)), claim, note, names, is_guess)


def _only_adds_constant(side: Term) -> bool:
    terms = side.terms if isinstance(side, Add) else (side,)
    return all(CONSTANT not in term.free or term.free == {CONSTANT} for term in terms)


def _variables(
    label: Term | None, shared: frozenset[str]
) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Those of a density, or of a likelihood, or failing these the symbols like parameters."""
    quantity = next((x for x in label.walk() if isinstance(x, Apply)), None) if label else None
    args, given = (
        sorted(Tuple(x).free & shared)
        for x in ((quantity.args, quantity.conditions) if quantity else ((), ()))
    )
    choices = [args, *([name] for name in args)]
    if not any(map(_is_parameter, args)):
        parameters = list(filter(_is_parameter, given))
        choices += [parameters, *([name] for name in parameters)]
    found = [names for names in dict.fromkeys(map(tuple, choices)) if names]
    yield from ((names, False) for names in found[:MOST_VARIABLES])
    likely = sorted(shared, key=lambda name: (name not in ("x", "mu", "theta"), name))
    for name in likely[:MOST_VARIABLES] if not found else ():
        yield (name,), True


def _is_parameter(name: str) -> bool:
    return parts(name).stem in (*GREEK, "p", "w")


def _without_limits(form: Form) -> Iterator[Sense]:
    claim = form.claim
    variables = {x.variable for x in claim.walk() if isinstance(x, Bind) and LOW in x.domain.free}
    if len(variables) == 1 and (x := min(variables)).name in claim.free:
        slopes = claim.map(partial(_slope, x=x))
        if LOW not in slopes.free:
            yield Sense(replace(form, claim=slopes), slopes, "an antiderivative", is_guess=True)
        return
    if all(LOW in side.free for side in claim.children):
        yield Sense(form, claim, "any limits", is_guess=True)
    for low, high in _SUPPORTS:
        limited = claim.map(partial(substitute, values={LOW: low, HIGH: high}))
        note = f"the limits {plain(low)} and {plain(high)}"
        yield Sense(replace(form, claim=limited), limited, note, is_guess=True)


def _slope(term: Term, x: Sym) -> Term:
    match term:
        case _ if LOW not in term.free:
            return derivative(term, x) if x.name in term.free else ZERO
        case Bind("integral", _, _, body):
            return body
        case Add() | Neg():
            return term.map(partial(_slope, x=x))
        case Mul((*constants, last)) if Tuple(tuple(constants)).free.isdisjoint([x.name, LOW]):
            return Mul((*constants, _slope(last, x)))
    return term
