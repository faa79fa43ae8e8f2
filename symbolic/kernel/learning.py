"""Digesting givens: an equation is solved for an atom, and the rest become linear rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbolic.kernel.binders import unsettled
from symbolic.kernel.polynomials import Poly, Row, add, constant, primitive, scale, spell
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import ALLOWED, is_improper
from symbolic.terms.nodes import (
    Add,
    And,
    Apply,
    Bind,
    Call,
    Index,
    Neg,
    Range,
    Rel,
    Sym,
    Term,
    lift,
    rel,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts


def digest(facts: Facts, new: list[Term]) -> None:
    facts.claims += new
    symbols = frozenset() if facts.outer else And(tuple(new)).free
    affected = [r for r, rows in facts.learnt.items() if r.free & symbols and not _is_plain(rows)]
    relations = [c for c in new if isinstance(c, Rel) and c.op in ALLOWED]
    # Simple givens come first, since others may need them to be defined.
    relations.sort(key=lambda r: (r.op == "=", r.op == "!=", type(r.left) is not Sym, len(r.key)))
    solved = len(facts.solved)
    for relation in relations:
        _learn(facts, relation)
    unread = [r for r in relations[:-1] if facts.learnt.get(r, []) is None]
    for relation in [*(r for claim in new for r in _summed(facts, claim)), *unread, *affected]:
        _learn(facts, relation)
    if gone := list(facts.solved)[solved:]:  # what was solved for has left the normal form
        for relation, rows in list(facts.learnt.items()):
            if any(
                atom.key in repr(rows) or not _is_plain(rows) and atom.free <= relation.free
                for atom in gone
            ):
                _learn(facts, relation)


def _summed(facts: Facts, claim: Term) -> Iterator[Rel]:
    """An inequality that holds for every index also holds between the sums."""
    match claim:
        case Bind("all", k, Range(low, high) as span, Rel("<" | "<=" | ">" | ">=" as op, a, b)):
            left, right = Bind("sum", k, span, a), Bind("sum", k, span, b)
            if lift(0) not in (a, b) and not is_improper(left + right):
                yield Rel(op if facts.holds(rel(low, "<=", high)) else op[0] + "=", left, right)


def _learn(facts: Facts, relation: Rel) -> None:
    facts.learnt.setdefault(relation, None)
    try:
        with facts.working():
            facts.require_defined(relation)
            rows = rows_for(facts, relation)
            facts.convergent |= unsettled(facts, relation)
            solution = _solve(facts, relation) if relation.op == "=" else {}
        facts.learnt[relation] = rows
        if solution:
            facts.solved |= solution
            del facts.learnt[relation]
    except Refusal:
        pass
    finally:
        facts.forget()


def rows_for(facts: Facts, claim: Term) -> list[Row]:
    if not (isinstance(claim, Rel) and claim.op in ALLOWED):
        return []
    try:
        poly = facts.poly(Add((claim.left, Neg(claim.right))))
    except Refusal:
        return []
    allowed = ALLOWED[claim.op]
    forms = [(poly, allowed)]
    if poly and any(len(m) > 1 or any(e != 1 for _, e in m) for m in poly):
        forms += _without_known_factors(facts, poly, allowed)
    rows = []
    for form, signs in forms:
        if signs == {-1, 1} and form:
            facts.nonzero.add(spell(primitive(form)[1]))
            signs = signs & facts.signs.by_rows(form)
        for direction in 1, -1:
            if -direction not in signs or not form and 0 not in signs:
                row, strict = scale(form, direction), 0 not in signs
                if strict and facts.is_integer(facts.named(row)):
                    row, strict = add(row, constant(-1)), False
                rows.append((row, strict))
    return rows


def _without_known_factors(
    facts: Facts, poly: Poly, allowed: set[int]
) -> list[tuple[Poly, set[int]]]:
    """1/b - t > 0 also says 1 - bt > 0, if b > 0."""
    coefficient, monomial = facts.ring.factor(poly)
    unknown = [(base, e) for base, e in monomial if facts.signs.of_base(base) != {1}]
    if allowed == {-1, 1}:
        return [(facts.poly(base), allowed) for base, e in unknown if not isinstance(e, Term)]
    return [(facts.ring.reduce({tuple(unknown): coefficient}), allowed)] if coefficient else []


def _solve(facts: Facts, equation: Rel) -> dict[Term, Term]:
    """The equation as a value for one of its atoms, if it is linear in one."""
    poly = facts.poly(Add((equation.left, Neg(equation.right))))
    poly = facts.ring.fraction(poly)[0]
    named = facts.canonical(equation.left)

    def rank(atom: Term) -> tuple[bool, ...]:
        return (
            atom != named,
            not is_improper(atom),
            type(atom) is not Bind,
            facts.is_integer(atom),
        )

    atoms = {b for m in poly for b, e in m if e == 1 and isinstance(b, Sym | Index | Apply | Bind)}
    for atom in sorted(sorted(atoms), key=rank):
        linear = {m: c for m, c in poly.items() if (atom, 1) in m}
        slope = spell({tuple(p for p in m if p[0] != atom): c for m, c in linear.items()})
        rest = spell({m: -c for m, c in poly.items() if m not in linear})
        if atom.key not in slope.key + rest.key and facts.holds(rel(slope, "!=", 0)):
            return {atom: facts.canonical(rest / slope)}
    return {}


def _is_plain(rows: list[Row] | None) -> bool:
    """Whether a given says all that it ever will, whatever else is learnt."""
    powers = (m for row, _ in rows or () for m in row if m)
    return bool(rows) and all(len(m) == 1 == m[0][1] and type(m[0][0]) is not Call for m in powers)
