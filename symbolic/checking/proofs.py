"""Asking the kernel. Nothing else may call a statement proved."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from symbolic.kernel import Exhausted, Facts, Refusal, Theorem, limited
from symbolic.kernel.rules import Algebra
from symbolic.numeric import Budget
from symbolic.numeric.comparing import is_estimated
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import INFINITY, And, Bind, Rel, Term

Givens = tuple[Term, ...]
# The kernel's units of work, each of about 20 microseconds. A long statement gets more.
GLANCE, SEARCH = 250, 15_000


@contextmanager
def _attempt(statement: Term, budget: Budget, work: int = SEARCH) -> Iterator[None]:
    """A search that fails must leave time for the numerical test."""
    with suppress(Refusal, Exhausted), limited(work + len(statement.key) // 3, budget.seconds / 3):
        yield


def can_be_written_out(statement: Term) -> bool:
    """Not so with a distribution inside a formula, or a Dirichlet density of no vector."""
    try:
        written_out(statement)
    except (TypeError, ValueError):
        return False
    return True


def is_algebra(statement: Term, givens: Givens, budget: Budget, work: int = SEARCH) -> bool:
    """Whether the kernel sees it at once, with no search."""
    with _attempt(statement, budget, work):
        return Theorem(givens, Algebra(statement)).statement == statement
    return False


def is_proved(statement: Term, givens: Givens, budget: Budget) -> bool:
    from symbolic.proof import prove

    with _attempt(statement, budget):
        return prove(statement, givens).statement == statement
    return False


def is_proved_in_closed_form(statement: Term, givens: Givens, budget: Budget) -> bool:
    """Work out the integrals and sums on each side, then compare what is left."""
    if not (isinstance(statement, Rel) and statement.op == "=" and _has_total(statement)):
        return False
    from symbolic.proof import Unproved, prove
    from symbolic.proof.tools import chain, flipped
    from symbolic.tactics import CannotDerive, closed_form

    with _attempt(statement, budget), suppress(CannotDerive, Unproved):
        before = [closed_form(statement.left, givens)] if _has_total(statement.left) else []
        after = [closed_form(statement.right, givens)] if _has_total(statement.right) else []
        left = before[0].right if before else statement.left
        right = after[0].right if after else statement.right
        middle = prove(Rel("=", left, right), givens)
        return chain(givens, *before, middle, *map(flipped, after)).statement == statement
    return False


def worked_out(statement: Term, givens: Givens, budget: Budget) -> Term:
    """The same statement without its derivatives and integrals, so that it can be solved."""
    if not (is_estimated(statement) and can_be_written_out(statement)):
        return statement
    if isinstance(statement, And | Rel):
        return statement.map(lambda part: worked_out(part, givens, budget))
    from symbolic.tactics import CannotDerive, closed_form

    with _attempt(statement, budget), suppress(CannotDerive):
        if "'integral'" in statement.key or INFINITY.key in statement.key:
            statement = closed_form(statement, givens).right
        return Facts.of(givens).normal(statement)
    return statement


def _has_total(term: Term) -> bool:
    return any(
        isinstance(part, Bind) and part.op in ("sum", "product", "integral") for part in term.walk()
    )


def remainder(statement: Term, givens: Givens, budget: Budget) -> Term | None:
    """What is left of the difference of two sides once their shared terms have cancelled."""
    with _attempt(statement, budget):
        if isinstance(statement, Rel):
            return Facts.of(givens).normal(statement.left - statement.right)
    return None
