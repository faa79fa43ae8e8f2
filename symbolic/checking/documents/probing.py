"""A quick look at a relation, to choose among its many readings before the judge is asked."""

from __future__ import annotations

from flint import arb

from symbolic.checking.deciding import is_opaque
from symbolic.numeric import Budget, Diverges, Finding, NoValue, examine
from symbolic.syntax import plain
from symbolic.terms.nodes import Apply, Bind, Index, Rel, Sym, Term
from symbolic.terms.outcomes import Status

Givens = tuple[Term, ...]
STEPS = 250_000
SETUP_STEPS, VOID_STEPS = 2_000, 60_000  # for what the evaluator does not count


def probe(claim: Term, givens: Givens, budget: Budget, points: int = 2) -> Finding:
    """Only the first points are visited, which are far from every edge."""
    with budget.share(STEPS) as part:
        finding = examine(claim, givens, points, part, arb)
    budget.steps -= VOID_STEPS if is_void(finding) else SETUP_STEPS
    return finding


def holds(finding: Finding) -> bool:
    return finding.status is Status.TESTED


def fails(finding: Finding) -> bool:
    """Whether both sides have values, and these contradict the relation."""
    sides = (finding.left, finding.right)
    return finding.status is Status.REFUTED and not any(isinstance(x, NoValue) for x in sides)


def diverges(finding: Finding) -> bool:
    return any(isinstance(side, Diverges) for side in (finding.left, finding.right))


def is_void(finding: Finding) -> bool:
    """Whether the givens left no point to look at."""
    return finding.status is Status.UNDECIDED and "the givens" in finding.reason


def evaluable(claim: Rel) -> Rel:
    """With a symbol for each quantity such as p(x | y), which is no function of numbers."""
    vectors = {part.base for part in claim.walk() if isinstance(part, Index)}

    def changed(term: Term, bound: frozenset[str]) -> Term:
        if isinstance(term, Bind):
            inner = changed(term.body, bound | term.variable.free)
            return Bind(term.op, term.variable, changed(term.domain, bound), inner)
        if isinstance(term, Apply):
            if term.free.isdisjoint(bound) and (is_opaque(term) or vectors & set(term.args)):
                return Sym(plain(term))
            return term.map(lambda x: x if x is term.function else changed(x, bound))
        return term.map(lambda child: changed(child, bound))

    return claim.map(lambda side: changed(side, frozenset())) if "Apply(" in claim.key else claim
