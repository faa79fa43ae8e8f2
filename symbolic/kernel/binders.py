"""The normal form of sums, products and integrals.

A finite sum is linear, so it splits into one atom for each monomial. An integral or series may
diverge, so it stays whole, and only a constant factor that is not zero may leave it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from symbolic.kernel.calculus import derivative_at
from symbolic.kernel.polynomials import Exponent, Monomial, Poly, add, number, spell
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import is_improper, may_diverge
from symbolic.terms.binding import body_at, fresh, height, replace, substitute
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    TRUE,
    Add,
    And,
    Bind,
    Choices,
    Counts,
    Interval,
    Member,
    Mul,
    Or,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    call,
    lift,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts

MOST_WRITTEN_OUT = 12
MOST_ADDED_UP = 1000  # terms that are plain numbers
MOST_PEELED = 4


def unreduced(facts: Facts, binder: Bind) -> Poly:
    try:
        return _unreduced(facts, binder)
    except Refusal as refusal:
        # Say what is missing in terms of the variable as it was written.
        inner = facts.next_variable.name
        if refusal.missing and inner in refusal.missing.free:
            x = fresh(binder.variable.name, refusal.missing.free)
            refusal.missing = Bind("all", x, binder.domain, substitute(refusal.missing, {inner: x}))
        raise


def _unreduced(facts: Facts, binder: Bind) -> Poly:
    if binder.op == "derivative":
        return derivative_at(facts, binder)
    if isinstance(binder.domain, Choices) and binder.op == "sum" and not is_improper(binder):
        items = binder.domain.items
        facts.require(And(tuple(rel(x, "!=", y) for n, x in enumerate(items) for y in items[:n])))
        return facts.raw(Add(tuple(body_at(binder, item) for item in items)))
    if is_improper(binder) or binder.op in ("max", "min"):
        factor, atom = _kept_whole(facts, binder)
        return facts.ring.times(factor, facts.atom(atom)) if atom else {}
    binder = Bind(binder.op, binder.variable, _domain(facts, binder), binder.body)
    for rearranged in _rearrangements(facts, binder):
        with suppress(Refusal):
            return facts.raw(rearranged)
    return _sum(facts, binder) if binder.op == "sum" else _product(facts, binder)


def _domain(facts: Facts, binder: Bind) -> Term:
    """The domain in normal form, once it is known to make sense."""
    naturals = Range(ONE, INFINITY)

    def ends(low: Term, high: Term) -> list[Term]:
        return [end for end, infinite in [(low, -INFINITY), (high, INFINITY)] if end != infinite]

    if is_improper(binder.domain) and not isinstance(binder.domain, Sample):
        raise Refusal("a limit may not contain an integral or series")
    match binder.op, binder.domain:
        case "sum" | "product" | "max" | "min", Range(low, high) if (
            binder.op == "sum" or not may_diverge(binder)
        ):
            conditions: list[Term] = [Member(end, INTEGERS) for end in ends(low, high)]
            conditions += [rel(low, "<=", high)] * (binder.op in ("max", "min"))
        case "integral", Interval(low, high):
            conditions = [rel(low, "<=", high), *(rel(end, "=", end) for end in ends(low, high))]
        case "integral", Simplex(size, total):
            conditions = [Member(size, naturals), rel(total, ">", 0)]
        case "sum", Counts(size, total):
            conditions = [Member(size, naturals), Member(total + 1, naturals)]
        case "expectation", Sample(size, Bind("sum" | "integral") as law):
            facts.require(Member(size + 1, naturals))
            facts.raw(law)
            return binder.domain
        case _:
            raise Refusal(f"the kernel has no {binder.op} over this domain")
    facts.require(And(tuple(conditions)))
    return binder.domain.map(lambda t: t if t in (INFINITY, -INFINITY) else facts.canonical(t))


def _over(binder: Bind, low: Term, high: Term, body: Term | None = None) -> Bind:
    return Bind(binder.op, binder.variable, Range(low, high), body or binder.body)


def _rearrangements(facts: Facts, binder: Bind) -> Iterator[Term]:
    """Equal terms: written out, cut down to the range 1..K, or with the term [k = j] sifted."""
    if not isinstance(binder.domain, Range):
        return
    low, high = binder.domain.low, binder.domain.high
    join = Add if binder.op == "sum" else Mul
    if (gap := number(facts.poly(high - low))) is not None:
        if gap < (MOST_WRITTEN_OUT if binder.free else MOST_ADDED_UP):
            facts.spend(max(int(gap), 0) * len(binder.key) // 20)
            yield join(tuple(body_at(binder, low + n) for n in range(int(gap) + 1)))
        return
    if facts.holds(rel(low, "<=", high)):
        if 0 < facts.poly(high).get((), 0) <= MOST_PEELED:
            yield join((_over(binder, low, high - 1), body_at(binder, high)))
        if number(facts.poly(low)) in range(1 - MOST_PEELED, 1):
            yield join((_over(binder, low + 1, high), body_at(binder, low)))
    for test in binder.body.walk():
        if isinstance(test, Rel) and test.op in ("=", "!=") and binder.variable.name in test.free:
            elsewhere = replace(binder.body, test, Or(()) if test.op == "=" else TRUE)
            j = elsewhere != binder.body and _root(facts, binder, test)
            if j and facts.holds(Member(j, binder.domain)):
                rest = _over(binder, low, high, elsewhere)
                new, old = body_at(binder, j), body_at(rest, j)
                yield rest + new - old if binder.op == "sum" else rest * new / old


def _root(facts: Facts, binder: Bind, test: Rel) -> Term | None:
    """The one value of the index at which the sides agree, if their difference is linear in it."""
    k, inner = facts.inside(binder.domain)
    with suppress(Refusal):
        gap = dict(inner.poly(substitute(test.left - test.right, {binder.variable.name: k})))
        if (slope := gap.pop(((k, 1),), 0)) and not inner.varies(rest := spell(gap)):
            return facts.canonical(rest / -slope)
    return None


def _separate(inner: Facts, monomial: Monomial) -> tuple[Poly, Poly]:
    """The factor that is free of the bound variable, and the rest."""
    outside: list[tuple[Term, Exponent]] = []
    inside: list[tuple[Term, Exponent]] = []
    for base, exponent in monomial:
        if inner.varies(base):
            inside.append((base, exponent))
        elif not inner.varies(lift(exponent)):
            outside.append((base, exponent))
        else:
            fixed: Exponent = inner.ring.split(base, exponent)[1]
            if inner.signs.of_base(base) == {1}:
                parts = inner.poly(lift(exponent)).items()
                steady = {part: c for part, c in parts if not inner.varies(spell({part: 1}))}
                fixed = inner.ring.exponent(spell(steady))
            outside += [(base, fixed)] if fixed else []
            inside.append((base, inner.ring.exponent(lift(exponent) - fixed)))
    return {tuple(outside): 1}, {tuple(inside): 1}


def _sorted(term: Term) -> Term:
    term = term.map(_sorted)
    return type(term)(tuple(sorted(term.children))) if isinstance(term, Add | Mul) else term


def _closed(binder: Bind) -> Bind:
    """Name the bound variable by its height, which no binder inside it can share."""
    name = Sym(f"%{height(binder.body) + 1}")
    return Bind(binder.op, name, binder.domain, _sorted(body_at(binder, name)))


def _sum(facts: Facts, binder: Bind) -> Poly:
    variable, inner = facts.inside(binder.domain)
    parts = []
    for monomial, c in inner.poly(body_at(binder, variable)).items():
        outside, inside = _separate(inner, monomial)
        try:
            factor = facts.raw(spell(outside))
        except Refusal:  # it is defined only if the range is not empty
            factor, inside = {(): 1}, {monomial: 1}
        rest = _monomial_sum(facts, Bind("sum", variable, binder.domain, spell(inside)))
        parts.append(facts.ring.times({(): c}, factor, rest))
    return add(*parts)


def _monomial_sum(facts: Facts, binder: Bind) -> Poly:
    if isinstance(binder.domain, Range):
        low, high = binder.domain.low, binder.domain.high
        if facts.holds(rel(low, "<=", high + 1)):
            if binder.body == ONE:
                return facts.raw(high - low + 1)
            with suppress(Refusal):  # grow to the range 1..K, if the terms there are defined
                if -MOST_PEELED <= facts.poly(high).get((), 0) < 0:
                    return facts.raw(_over(binder, low, high + 1) - body_at(binder, high + 1))
                if number(facts.poly(low)) in range(2, 2 + MOST_PEELED):
                    return facts.raw(_over(binder, low - 1, high) - body_at(binder, low - 1))
    return facts.atom(_closed(binder))


def _product(facts: Facts, binder: Bind) -> Poly:
    variable, inner = facts.inside(binder.domain)

    def across(op: str, body: Term) -> Bind:
        return Bind(op, variable, binder.domain, body)

    coefficient, monomial = inner.ring.factor(inner.raw(body_at(binder, variable)))
    parts = [facts.raw(lift(coefficient) ** across("sum", ONE))]
    for base, exponent in monomial:
        if not inner.varies(base):
            parts.append(facts.raw(base ** across("sum", lift(exponent))))
        elif inner.signs.of_base(base) == {1}:
            parts.append(facts.raw(call("exp", across("sum", lift(exponent) * call("ln", base)))))
        else:
            parts.append(facts.atom(_closed(across("product", spell({((base, exponent),): 1})))))
    return facts.ring.times(*parts)


def _kept_whole(facts: Facts, binder: Bind) -> tuple[Poly, Term | None]:
    """The binder as a non-zero constant times an atom, which converges just when it does."""
    return facts.remember(("whole", binder), lambda: _pull_out_constant(facts, binder))


def _pull_out_constant(facts: Facts, binder: Bind) -> tuple[Poly, Term | None]:
    domain = _domain(facts, binder)
    variable, inner = facts.inside(domain)
    body = body_at(binder, variable)
    coefficient, monomial = inner.ring.factor(inner.raw(body))
    written = spell({monomial: coefficient} if coefficient else {})
    if any(atom.key not in written.key for atom in unsettled(inner, body)):
        raise Refusal("an integral or series cannot cancel, since it may diverge")
    linear = binder.op in ("sum", "integral", "expectation")
    if linear and not coefficient:
        return {}, None
    factor: Poly = {(): 1}
    if linear:
        factor = {(): coefficient}
        kept: list[Poly] = []
        for power in monomial:
            outside, inside = _separate(inner, (power,))
            if not is_improper(spell(outside)) and facts.holds(rel(spell(outside), "!=", 0)):
                factor = facts.ring.times(factor, facts.raw(spell(outside)))
                kept.append(inside)
            else:
                kept.append({(power,): 1})
        written = spell(inner.ring.times(*kept))
    return factor, _closed(Bind(binder.op, variable, domain, written))


def unsettled(facts: Facts, term: Term) -> set[Term]:
    """The atoms that must converge for the term to be defined, and are not known to."""
    if not is_improper(term):
        return set()
    if not isinstance(term, Bind):
        return set[Term]().union(*(unsettled(facts, child) for child in term.children))
    atom = _kept_whole(facts, term)[1]
    return {atom} - facts.convergent if atom else set()
