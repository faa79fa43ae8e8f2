"""Slips in solving an equation: a row that does not follow from the row above it."""

from __future__ import annotations

from symbolic.checking.documents.probing import fails, holds, probe
from symbolic.checking.documents.ranges import Ranges
from symbolic.checking.documents.report import Outcome
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.slips import slip
from symbolic.checking.documents.statements import Statement
from symbolic.numeric import Budget, Finding
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.words import spelled
from symbolic.terms.nodes import Rel

STEPS = 500_000


def wrong_step(relation: Relation) -> Outcome | None:
    """Two rows have the same symbols, neither implies the other, and a slight change would."""
    here = relation.statement
    if not relation.is_first or relation.is_disowned or relation.sign.relation != "=":
        return None
    if not (above := here.above) or not (premise := _equation(above)):
        return None
    if (claim := relation.claim).free != premise.free or not _is_plain(claim):
        return None
    # Rows that merely stand together may be a system of equations.
    earlier = _equation(above.above) if above.above else None
    if not (here.follows_arrow or (earlier and holds(_given(earlier, premise)))):
        return None
    if not fails(finding := _given(premise, claim)) or not fails(_given(claim, premise)):
        return None
    if not (mended := slip(claim, (*_needs(premise, claim), premise), slight=True)):
        return None
    point = {name: spelled(x) for name, x in (finding.counterexample or {}).items()}
    message = f"It does not follow from the equation before it. {finding.describe()}"
    return Outcome("refuted", message, None, point, mended, (above.place,))


def _equation(statement: Statement) -> Rel | None:
    """Its last link, as in `f'(x) = 2x - 1 = 0`, if that is no identity."""
    relation = Relation(statement, len(statement.chain.signs) - 1)
    if len(relation.sides) < 2 or relation.claim.op != "=" or not _is_plain(relation.claim):
        return None
    claim = relation.claim
    return claim if fails(probe(claim, _needs(claim), Budget(STEPS))) else None


def _is_plain(claim: Rel) -> bool:
    return bool(claim.free) and "Apply(" not in claim.key and not is_estimated(claim)


def _needs(*claims: Rel) -> tuple:
    return tuple(need for claim in claims for need in Ranges(claim).needs)


def _given(premise: Rel, claim: Rel) -> Finding:
    return probe(claim, (*_needs(premise, claim), premise), Budget(STEPS), 4)
