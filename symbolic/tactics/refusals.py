"""The ways in which a tactic says no, each with its reason."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from symbolic.kernel import Facts, Refusal
from symbolic.kernel.statements import claims
from symbolic.present.tidy import whole
from symbolic.proof.derivation import Step
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.forms import MIRRORED, expanded, negated, tidy
from symbolic.tactics.products import Product, factored, sign, sum_of, summands
from symbolic.terms.nodes import ONE, And, Bind, Neg, Rel, Term, rel
from symbolic.terms.outcomes import Explained


class CannotDerive(Explained):
    """There is no such result, or no method here finds it. `steps` are those reached so far."""

    def __init__(self, reason: str, steps: Iterable[Step] = ()) -> None:
        super().__init__(reason)
        self.reason, self.steps = reason, tuple(steps)

    def __str__(self) -> str:
        return self.reason

    def __reduce__(self) -> tuple[Any, ...]:
        return CannotDerive, (self.reason, self.steps)


class NoMethod(CannotDerive):
    """Nothing is known against the result, but no tactic applies."""


class Diverges(CannotDerive):
    """A sum or integral that the working has reached does not converge."""


class Needs(CannotDerive):
    """The givens do not settle `claim`. `condition` says the same more simply."""

    def __init__(self, subject: str, claim: Term, facts: Facts) -> None:
        self.claim, self.condition = claim, simplified(facts, claim)
        super().__init__("")
        self.name(subject)

    def name(self, subject: str) -> None:
        """Say what it is that needs the condition."""
        self.reason = f"{subject} needs {plain(self.condition)}, which the givens do not say."


class Depends(Needs):
    """There may well be an answer either way, but not the same one."""

    def name(self, subject: str) -> None:
        self.reason = (
            f"{subject} depends on whether {plain(self.condition)}, which the givens do not say."
        )


def named(total: Term) -> str:
    return f"the {total.op if isinstance(total, Bind) else 'term'} {plain(total)}"


def require_convergence(givens: Givens, conditions: Iterable[Term], binder: Term) -> None:
    """The conditions are just those under which the binder converges."""
    facts = Facts.of(givens)
    missing = [claim for claim in claims(And(tuple(conditions))) if not facts.holds(claim)]
    if not missing:
        return
    subject = "T" + named(binder)[1:]
    if Facts.of((*givens, *missing)).contradictory:
        wanted = [simplified(facts, claim) for claim in missing]
        unless = " and ".join(plain(claim) for claim in wanted if claim.free)
        raise Diverges(f"{subject} diverges" + f": it would need {unless}" * bool(unless) + ".")
    raise Needs(subject, missing[0], facts)


def simplified(facts: Facts, claim: Term) -> Term:
    """An inequality without its factors of known sign, and with no minus on either side."""
    if not isinstance(claim, Rel) or claim.op == "=":
        return claim
    with suppress(Refusal):
        product = factored(facts, claim.left - claim.right)
        direction, unknown = product.coefficient, []
        for base, exponent in product.powers:
            if not (known := sign(facts, base)):
                single = claim.op in ("<", ">", "!=") and facts.holds(rel(base, ">=", 0))
                unknown.append((base, ONE if single or whole(exponent) == -1 else exponent))
            elif known < 0:
                direction *= (-1) ** (whole(exponent) or 0)
        if not unknown:  # the givens rule it out, so they cannot help to shorten it
            return simplified(Facts.of(()), claim) if facts.statements else claim
        op = claim.op if direction > 0 else MIRRORED[claim.op]
        parts = summands(expanded(facts, Product(powers=tuple(unknown)).term))
        left = sum_of(part for part in parts if not isinstance(part, Neg))
        right = sum_of(negated(part) for part in parts if isinstance(part, Neg))
        if not left.free:
            left, op, right = right, MIRRORED[op], left
        scale = factored(facts, left).coefficient if not right.free else Fraction(1)
        return rel(tidy(facts, left / abs(scale)), op, tidy(facts, right / abs(scale)))
    return claim
