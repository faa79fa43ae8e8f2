"""What goes without saying in a text on statistics. It can excuse a relation, never refute one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from symbolic.checking.documents.definitions import Definition, slope_of
from symbolic.checking.documents.notation import SIZE
from symbolic.syntax import Scope
from symbolic.syntax.names import parts
from symbolic.terms.binding import fresh
from symbolic.terms.nodes import (
    ONE,
    TWO,
    ZERO,
    And,
    Apply,
    Bind,
    Index,
    Range,
    Rel,
    Sym,
    Term,
    call,
)

MOST_SYMBOLS = 6  # among which an unstated relation is looked for
_PROPORTIONS = ("mu", "pi", "theta", "phi", "lambda", "gamma", "omega", *"pqrtwxz")


def meanings(use: Term, scope: Scope) -> Iterator[Definition]:
    if slope := slope_of(use):
        yield slope
    match use:
        case Sym(name) if name == SIZE:
            yield from (Definition(use, Sym(n)) for n in "nNKk" if n in scope.symbols)
        case Sym(name):
            known = parts(name)
            if known.accents == ("bar",) and (total := _total(known.stem, scope)):
                yield Definition(use, total / total.domain.children[1])
            elif name == "alpha_0" and (total := _total("alpha", scope)):
                yield Definition(use, total)
            elif name[1:] == f"ᵀ{name[0]}" and (total := _total(name[0], scope)):
                yield Definition(use, Bind("sum", total.variable, total.domain, total.body**TWO))
        case Apply(Sym("Phi"), (x,), ()):
            yield Definition(use, (1 + call("erf", x / call("sqrt", 2))) / 2)
        case Apply(Sym("sigma"), (x,), ()):
            yield Definition(use, 1 / (1 + call("exp", -x)))


def _total(vector: str, scope: Scope) -> Bind | None:
    match scope.vectors.get(vector):
        case (Range(low, high) as span,) if low == ONE and high.free:
            k = fresh("k", span.free | {vector})
            return Bind("sum", k, span, Index(Sym(vector), (k,)))
    return None


def constraints(claim: Rel) -> tuple[list[Term], list[Term]]:
    """Equations that an author may have left unsaid: the customary ones, and some others."""
    scope = Scope().including(claim)
    scalars = [Sym(name) for name in sorted(claim.free - scope.vectors.keys() - scope.functions)]
    totals = [total for name in sorted(scope.vectors) if (total := _total(name, scope))]
    likely: list[Term] = []
    possible: list[Term] = []
    likely += [And(tuple(Rel("=", total, ONE) for total in totals))] * (len(totals) > 1)
    for total in totals:
        size = total.domain.children[1]
        likely += [Rel("=", total, ONE)] * (min(total.body.children[0].free) in _PROPORTIONS)
        possible += [Rel("=", total, ONE), Rel("=", total, ZERO)]
        for x in (x for x in scalars[:MOST_SYMBOLS] if x != size):
            possible += [Rel("=", x, total), Rel("=", x, total / size)]
    for x, y in combinations(scalars[:MOST_SYMBOLS], 2):
        stems = parts(x.name).stem + parts(y.name).stem
        sums = [Rel("=", z, x + y) for z in scalars[:MOST_SYMBOLS] if z not in (x, y)]
        (likely if stems in ("pq", "pp", "pipi", "ww") else possible).append(Rel("=", x + y, ONE))
        likely += [s for s in sums if stems.lower() == 2 * parts(min(s.left.free)).stem.lower()]
        possible += sums
        possible += [Rel("=", a, 1 / b**TWO) for a, b in ((x, y), (y, x)) if "sigma" in b.name]
    return likely, possible
