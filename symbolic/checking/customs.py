"""What a question leaves unsaid.

Some things go without saying, and join the givens. Others may or may not have been meant, and a
claim that is false only for want of one is undecided.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from symbolic.checking.proofs import Givens
from symbolic.numeric import Finding, NoValue
from symbolic.numeric.plan import HOLE, isolated
from symbolic.numeric.sampling import space_of
from symbolic.syntax import Scope, is_statement, plain
from symbolic.terms.binding import fresh, replace
from symbolic.terms.nodes import (
    INTEGERS,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    At,
    Bind,
    Call,
    Cases,
    Div,
    Index,
    Member,
    Mul,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    Tuple,
    lift,
)

# A standard deviation, and an integral or a normaliser, are often known by their squares alone.
SCALES = re.compile(r"sigma(_.*|hat)?|I|Z")


class Reading(NamedTuple):
    """Another thing that a claim may have meant. `words` complete "it holds if"."""

    words: str
    sides: Term
    givens: Givens


def implied(left: Term, right: Term, givens: Givens) -> Givens:
    """What goes without saying. The left side belongs to the question, and the right may not."""
    sides = Tuple((left, right))
    found: Givens = ()
    if any("Index(" in term.key for term in (sides, *givens)):
        scope = Scope().including(*givens, sides)
        found = (*_in_range(sides, givens, scope), *_spelled_out(left, givens, scope))
    if is_statement(left):  # sigma^2 = v is solved by the positive root
        found += _scales(sides, givens)
    return (*found, *_whole(left, (*givens, *found)))


def sample_means(scope: Scope, stated: Collection[str] = ()) -> dict[str, Term]:
    """What xbar stands for, where x is a vector and nothing else says."""
    means = {
        f"{name}bar{suffix}": total / span.high
        for name, span, total in _totals(scope)
        for suffix in ("", f"_{min(span.high.free)}")
    }
    return {name: mean for name, mean in means.items() if name not in stated}


def _totals(scope: Scope) -> Iterator[tuple[str, Range, Term]]:
    """Each vector of a symbolic length, with the sum of its components."""
    for name, shape in scope.vectors.items():
        match shape:
            case (Range(low, Sym()) as span,) if low == ONE:
                n = fresh("n", scope.symbols)
                yield name, span, Bind("sum", n, span, Index(Sym(name), (n,)))


def _in_range(term: Term, givens: Givens, scope: Scope) -> Iterator[Term]:
    """An index about which nothing is given, such as the j of alpha_j, lies in its vector."""
    unstated = set(term.free - And(givens).free)
    for use in term.walk():
        if isinstance(use, Index):
            shape = scope.vectors.get(min(use.base.free, default=""), ())
            for index, span in zip(use.indices, shape, strict=False):
                if isinstance(index, Sym) and span and index.name in unstated - span.free:
                    unstated.remove(index.name)
                    yield Member(index, span)


def _spelled_out(left: Term, givens: Givens, scope: Scope) -> Iterator[Term]:
    """Names that belong to a vector x: its mean xbar, and x_1 if that was read before x was."""
    stated = And(givens).free
    asked = stated | left.free
    for name, mean in sample_means(scope).items():
        is_sample = name.partition("bar")[0] in asked or mean.free & asked & {"n", "N"}
        is_defined = any(
            Sym(name) in equation.children or name in equation.free <= mean.free | {name}
            for equation in _equations(givens)
        )
        if name in scope.symbols and is_sample and not is_defined:
            yield Rel("=", Sym(name), mean)
    for name in sorted(asked):
        stem, _, place = name.partition("_")
        is_component = re.fullmatch("[1-9]", place) and len(scope.vectors.get(stem, ())) == 1
        if is_component and stem not in stated:
            yield Rel("=", Index(Sym(stem), (lift(int(place)),)), Sym(name))


def _whole(term: Term, givens: Givens) -> Givens:
    """The limit of a sum is a whole number, though the givens may only bound it, as N >= 1 does."""
    plan = space_of(givens, [term]).plan
    names = plan.roles.counters & plan.rules.keys() - plan.whole - plan.solved - plan.roles.vectors
    return tuple(Member(Sym(name), INTEGERS) for name in sorted(names))


def _equations(givens: Givens) -> Iterator[Rel]:
    return (x for x in space_of(givens).plan.claims if isinstance(x, Rel) and x.op == "=")


def with_dependence(term: Term, givens: Givens, defined: bool = True) -> Term:
    """Given q = 1 - p, the q in a derivative by p varies too.

    Unless `defined`, so does one that is only tied to p, as by p + q = 1.
    """
    if "'derivative'" not in term.key:
        return term
    match term := term.map(lambda part: with_dependence(part, givens, defined)):
        case Bind("derivative", x, At(point) as at, body) if point == x:
            for equation in _equations(givens):
                for name in sorted(equation.free & body.free - x.free):
                    gap = replace(equation.left - equation.right, y := Sym(name), HOLE)
                    value = isolated(gap, ZERO)
                    counts = y == equation.left or not defined
                    if counts and value and x.name in value.free and name not in value.free:
                        body = replace(body, y, value)
                        break
            return Bind("derivative", x, at, body)
    return term


def other_readings(sides: Term, givens: Givens, finding: Finding) -> Iterator[Reading]:
    """What else a claim may have meant, which `finding` refutes."""
    usual = with_dependence(sides, givens)
    if usual != sides:
        yield Reading("the derivative leaves defined symbols fixed", sides, givens)
    if usual != (tied := with_dependence(sides, givens, defined=False)):
        yield Reading("the derivative reaches through the given equations", tied, givens)
    for words, regrouped in (
        ("the derivative reaches over the terms after it", _with_longer_derivatives),
        ("the sum reaches over the terms that use its index", _with_longer_sums),
        ("the product ends before the factors without its index", _with_shorter_products),
    ):
        if usual != (other := regrouped(usual)):
            yield Reading(words, other, givens)
    lacks_value = isinstance(finding.left, NoValue) or isinstance(finding.right, NoValue)
    if lacks_value and usual != (guarded := _without_poles(usual)):
        yield Reading("a term with 1/(-1)! counts as 0", guarded, givens)
    customary = (*_counts(usual, givens), *_scales(usual, givens), *_dirichlet(usual, givens))
    for region in [(), *(_regions(usual, givens) if lacks_value else ())]:
        if extra := tuple(dict.fromkeys(customary + region)):
            yield Reading(", ".join(map(plain, extra)), usual, givens + extra)


def _counts(sides: Term, givens: Givens) -> Givens:
    """Limits of sums on either side, and what the question puts in a factorial or a binomial."""
    plan = space_of(givens, [sides]).plan
    names = set(plan.roles.counters & plan.rules.keys())
    for part in sides.children[0].walk():
        if isinstance(part, Call) and part.name in ("factorial", "binomial"):
            names |= {x.name for x in part.args if isinstance(x, Sym)} & sides.free
    return tuple(Member(Sym(name), INTEGERS) for name in sorted(names - plan.whole))


def _scales(term: Term, givens: Givens) -> Givens:
    scalars = term.free - space_of(givens, [term]).roles.vectors
    return tuple(
        Rel(">", Sym(name), ZERO)
        for name in sorted(filter(SCALES.fullmatch, scalars))
        if name not in replace(And(givens), Pow(Sym(name), lift(2)), ONE).free
    )


def _dirichlet(term: Term, givens: Givens) -> Iterator[Term]:
    if "alpha_0" in term.free - And(tuple(_equations(givens))).free:
        for name, _, total in _totals(Scope().including(*givens, term)):
            if name == "alpha":
                yield Rel("=", Sym("alpha_0"), total)


def _regions(term: Term, givens: Givens) -> Iterator[Givens]:
    """Where symbols with no given at all may be meant to lie, so that the sides have values."""
    roles = space_of(givens, [term]).roles
    loose = sorted(term.free - And(givens).free - roles.vectors - roles.functions - roles.counters)
    for bounds in ([(">", ZERO)], [("<", ZERO)], [(">", ZERO), ("<", ONE)]) if loose else ():
        yield tuple(Rel(op, Sym(name), bound) for name in loose for op, bound in bounds)


def _with_longer_derivatives(term: Term) -> Term:
    match term := term.map(_with_longer_derivatives):
        case Add((Bind("derivative", x, At(point) as at, body), *rest)) if point == x:
            if not isinstance(body, Add) and x.name in Add(tuple(rest)).free:
                return Bind("derivative", x, at, Add((body, *rest)))
    return term


def _with_longer_sums(term: Term) -> Term:
    match term := term.map(_with_longer_sums):
        case Add((Bind("sum", k, domain, body), *rest)):
            if inside := tuple(x for x in rest if k.name in x.free):
                outside = (x for x in rest if x not in inside)
                return Add((Bind("sum", k, domain, Add((body, *inside))), *outside))
    return term


def _with_shorter_products(term: Term) -> Term:
    """A prior that follows a likelihood has parameters of its own, and lacks the index."""
    match term := term.map(_with_shorter_products):
        case Bind("product", k, domain, Mul(parts)):
            for cut in range(1, len(parts)):
                inside, rest = Mul(parts[:cut]), Mul(parts[cut:])
                is_new = not parts[cut].free <= inside.free
                if k.name in inside.free - rest.free and is_new and rest.free & inside.free:
                    return Bind("product", k, domain, inside) * rest
    return term


def _without_poles(term: Term) -> Term:
    """A sum without the terms that divide by the factorial of a negative number."""
    match term := term.map(_without_poles):
        case Bind("sum", k, domain, body):
            below = (x.children[1] for x in _factors(body) if isinstance(x, Div))
            bounds = tuple(
                Rel(">=", x.args[0], ZERO)
                for part in below
                for x in _factors(part)
                if isinstance(x, Call) and x.name == "factorial" and k.name in x.free
            )
            if bounds:
                return Bind("sum", k, domain, Cases((body, ZERO), (And(bounds), TRUE)))
    return term


def _factors(term: Term) -> tuple[Term, ...]:
    return term.children if isinstance(term, Mul) else (term,)
