"""The one procedure that decides a statement: look for a counterexample, prove it, or test it."""

from dataclasses import replace

from flint import arb

from symbolic.checking.proofs import (
    GLANCE,
    Givens,
    can_be_written_out,
    is_algebra,
    is_proved,
    is_proved_in_closed_form,
    remainder,
)
from symbolic.numeric import FULL, Budget, Finding, examine, points, witness
from symbolic.numeric.comparing import is_estimated
from symbolic.syntax import plain
from symbolic.syntax.vocabulary import QUANTITIES
from symbolic.terms.nodes import ZERO, And, Apply, Rel, Sym, Term
from symbolic.terms.outcomes import Status

SECONDS = 4.0
STEPS = 2_500_000
# What these mean depends on a distribution, so no choice of a function for them refutes anything.
OPERATORS = frozenset(["E", "p", "P", "Pr", "q", "V", "H", "KL", *QUANTITIES.values()])


def allowance(seconds: float = SECONDS) -> Budget:
    return Budget(STEPS * seconds / SECONDS, seconds)


def decide(statement: Term, givens: Givens, budget: Budget, unknown: str = "") -> Finding:
    # Two sides that are written alike may both diverge, and for some values only.
    effort = 6 if all(map(is_estimated, statement.children)) else 1
    with budget.share(budget.steps / 2) as part:
        first = examine(statement, givens, effort, part, arb, unknown)
    if first.status is Status.REFUTED:
        return _unless_opaque(first, statement)
    if not first.points and witness(givens) is None:
        return Finding(Status.UNDECIDED, reason="no values were found that satisfy the givens")
    if not first.points and not can_be_written_out(statement):
        return first
    if first.diverged:
        return _unless_opaque(_divergent(statement, givens, budget, unknown), statement)
    if is_algebra(statement, givens, budget, GLANCE):
        return Finding(Status.PROVED)
    # Whichever is likely to be cheaper comes first: the search for a proof, or the full test.
    costly = is_estimated(statement)
    if costly and is_proved_in_closed_form(statement, givens, budget):
        return Finding(Status.PROVED)
    finding = examine(statement, givens, FULL, budget, arb, unknown)
    if finding.status is Status.TESTED and budget.late:
        return Finding(Status.UNDECIDED, reason="time ran out")
    if finding.status is not Status.REFUTED and not budget.late:
        if is_proved(statement, givens, budget):
            return Finding(Status.PROVED)
        if not costly and is_proved_in_closed_form(statement, givens, budget):
            return Finding(Status.PROVED)
        if finding.points:
            finding = _by_remainder(statement, givens, budget) or finding
    return _unless_opaque(_unless_divergent(finding), statement)


def _divergent(statement: Term, givens: Givens, budget: Budget, unknown: str) -> Finding:
    """The kernel lets two infinite sides be equal, so it is not asked."""
    return _unless_divergent(examine(statement, givens, FULL, budget, arb, unknown))


def _unless_divergent(finding: Finding) -> Finding:
    if finding.status is Status.TESTED and finding.diverged:
        return Finding(Status.UNDECIDED, reason="both sides diverge for some of the values allowed")
    return finding


def _by_remainder(statement: Term, givens: Givens, budget: Budget) -> Finding | None:
    """A difference too small to see beside the two sides shows once it stands alone."""
    rest = remainder(statement, givens, budget)
    if rest is None or rest == ZERO or is_estimated(rest) or not isinstance(statement, Rel):
        return None
    finding = examine(Rel(statement.op, rest, ZERO), givens, 6, budget, arb)
    if finding.status is Status.REFUTED and finding.gap is not None:
        return replace(finding, left=None, right=None)
    if statement.op == "=" and is_algebra(Rel("!=", rest, ZERO), givens, budget):
        point = next(points(givens, [statement]), {})
        shown = {name: x for name, x in point.items() if name in statement.free}
        return Finding(
            Status.REFUTED,
            counterexample=shown,
            reason="the two differ, by too little to write down",
        )
    return None


def _unless_opaque(finding: Finding, statement: Term) -> Finding:
    if finding.status is Status.REFUTED and (part := opaque_part(statement)):
        return Finding(Status.UNDECIDED, reason=f"nothing says what {plain(part)} is")
    return finding


def opaque_part(term: Term) -> Apply | None:
    """The first quantity in it, such as E[x], whose meaning depends on a distribution."""
    parts = term.walk() if "Apply(" in term.key else ()
    return next((part for part in parts if isinstance(part, Apply) and is_opaque(part)), None)


def is_opaque(term: Apply) -> bool:
    events = any(isinstance(x, Rel | And) for x in term.args)
    named = not isinstance(term.function, Sym) or term.function.name.split("_")[0] in OPERATORS
    return bool(term.conditions) or events or named
