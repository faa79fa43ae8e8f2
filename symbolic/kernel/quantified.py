"""What the givens that hold for every index say about one component."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbolic.kernel.learning import rows_for
from symbolic.kernel.polynomials import Row
from symbolic.kernel.statements import is_improper
from symbolic.terms.binding import body_at, substitute
from symbolic.terms.nodes import (
    And,
    Apply,
    Bind,
    Index,
    Member,
    Rel,
    Sym,
    Term,
)

if TYPE_CHECKING:
    from symbolic.kernel.facts import Facts


def specialised(facts: Facts, atom: Term) -> list[Term]:
    """What the quantified givens say about one component, such as alpha_j."""
    if not isinstance(atom, Index | Apply):
        return []

    def find() -> Iterator[Term]:
        for claim in facts.claims:
            if isinstance(claim, Bind) and atom.children[0].free <= claim.free:
                yield from _at_indices_of(facts, atom, claim)

    return facts.remember(("special", atom), lambda: list(find()), meanwhile=[])


def _at_indices_of(facts: Facts, atom: Term, claim: Term) -> Iterator[Term]:
    ranges: list[Term] = []
    body = claim
    while isinstance(body, Bind) and body.op == "all":
        variable = Sym(f"%{len(ranges)}?")
        ranges.append(Member(variable, body.domain))
        body = body_at(body, variable)
    head, *indices = atom.children
    for part in dict.fromkeys(body.walk()):
        if type(part) is type(atom) and part.children[:1] == (head,):
            pairs = zip(part.children[1:], indices, strict=False)
            values = {slot.name: index for slot, index in pairs if isinstance(slot, Sym)}
            values = {name: index for name, index in values.items() if name.endswith("?")}
            if len(values) == len(ranges) and facts.holds(substitute(And(tuple(ranges)), values)):
                yield substitute(body, values)


def instances(facts: Facts, atom: Term) -> list[Row]:
    def find() -> list[Row]:
        about_it = (c for c in specialised(facts, atom) if defined_by(c) in (None, atom))
        return [row for claim in about_it for row in rows_for(facts, claim)]

    return facts.remember(("instances", atom), find, meanwhile=[])


def defined_by(claim: Term) -> Term | None:
    """The component or value that an equation defines, as eta_j in eta_j = ln mu_j."""
    match claim:
        case Rel("=", Index(Sym(name)) | Apply(Sym(name)) as left, right):
            # g'(t) = d/dt g(t) is read from right to left, by the chain rule.
            is_slope = isinstance(right, Bind) and right.op == "derivative"
            return None if name in right.free or is_improper(right) or is_slope else left
    return None
