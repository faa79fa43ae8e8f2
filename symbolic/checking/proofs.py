"""Asking the kernel. Nothing else may call a statement proved."""

from contextlib import suppress

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.rules import Algebra
from symbolic.numeric import Budget
from symbolic.proof import Unproved, prove
from symbolic.proof.tools import chain, flipped
from symbolic.terms.nodes import Bind, Rel, Term

Givens = tuple[Term, ...]


def is_algebra(statement: Term, givens: Givens) -> bool:
    """Whether the kernel sees it at once, with no search."""
    with suppress(Refusal):
        return Theorem(givens, Algebra(statement)).statement == statement
    return False


def is_proved(statement: Term, givens: Givens, budget: Budget) -> bool:
    with suppress(Refusal):
        return prove(statement, givens).statement == statement
    return False


def is_proved_in_closed_form(statement: Term, givens: Givens, budget: Budget) -> bool:
    """Work out the integrals and sums on each side, then compare what is left."""
    if not (
        isinstance(statement, Rel)
        and statement.op == "="
        and any(map(_has_total, statement.children))
    ):
        return False
    from symbolic.tactics import CannotDerive, closed_form

    with suppress(Refusal, CannotDerive, Unproved):
        before = [closed_form(statement.left, givens)] if _has_total(statement.left) else []
        after = [closed_form(statement.right, givens)] if _has_total(statement.right) else []
        left = before[0].right if before else statement.left
        right = after[0].right if after else statement.right
        middle = prove(Rel("=", left, right), givens)
        return chain(givens, *before, middle, *map(flipped, after)).statement == statement
    return False


def _has_total(term: Term) -> bool:
    return any(
        isinstance(part, Bind) and part.op in ("sum", "product", "integral") for part in term.walk()
    )


def remainder(statement: Term, givens: Givens) -> Term | None:
    """What is left of the difference of two sides once their shared terms have cancelled."""
    with suppress(Refusal):
        if isinstance(statement, Rel):
            return Facts.of(givens).normal(statement.left - statement.right)
    return None
