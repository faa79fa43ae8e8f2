"""What is probably wrong. An edit is suggested only if it was checked to make the answer right."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from flint import arb

from symbolic.checking.edits import edits
from symbolic.checking.proofs import Givens
from symbolic.checking.rounding import is_rounded
from symbolic.numeric import FULL, Budget, examine
from symbolic.numeric.breaks import corners
from symbolic.numeric.comparing import is_estimated
from symbolic.present.page import Prose
from symbolic.terms.nodes import ONE, ZERO, Add, And, Call, Neg, Rel, Sym, Term, Tuple, lift
from symbolic.terms.outcomes import Status

STEPS, SECONDS = 400_000, 0.8
MOST_EDITS = 400
LONGEST = 4000  # of the key that spells an answer


@dataclass(frozen=True)
class Hint:
    """Its kind is sign, brackets, swap, order, off_by_one, reciprocal, symbol, factor, rounded,
    condition or stranger."""

    kind: str
    words: Prose
    mended: Term | None = None


def hint(claim: Rel, givens: Givens) -> Hint | None:
    expected, answer = claim.left, claim.right
    budget = Budget(STEPS, SECONDS)

    def is_right(candidate: Term, *conditions: Term) -> bool:
        statement = _equality(expected, candidate)
        return all(
            examine(statement, (*givens, *conditions), effort, budget, arb).status is Status.TESTED
            for effort in (1, 14 if is_estimated(statement) else FULL)
        )

    if is_rounded(expected, answer, digits=2):
        return Hint("rounded", ("That is a rounded decimal: give the exact value.",))
    if (ratio := _ratio(claim, givens, budget)) and is_right(mended := lift(ratio) * answer):
        if ratio.numerator == 1:
            return Hint("factor", (f"It is {ratio.denominator} times too large.",), mended)
        return Hint("factor", ("The factor ", lift(ratio), " is missing."), mended)
    if len(answer.key) < LONGEST:
        for kind, opening, mended in islice(edits(answer, expected), MOST_EDITS):
            if budget.spent:
                break
            if mended.free <= claim.free and is_right(mended):
                return Hint(kind, (*opening, "Did you mean ", mended, "?"), mended)
    known = And((expected, *givens)).free
    if givens or expected.free:
        for name in sorted(answer.free - known):
            return Hint("stranger", (Sym(name), " is not in the question."))
    for condition in islice(_conditions(claim), 24):
        if not budget.spent and is_right(answer, condition):
            return Hint(
                "condition", ("It is true only under a further condition, such as ", condition, ".")
            )
    return None


def _equality(left: Term, right: Term) -> Term:
    if isinstance(left, Tuple) and isinstance(right, Tuple):
        return And(tuple(map(_equality, left.items, right.items)))
    return Rel("=", left, right)


def _ratio(claim: Rel, givens: Givens, budget: Budget) -> Fraction | None:
    """The short fraction that the two sides' ratio is at one point."""
    if isinstance(claim.right, Tuple):
        return None
    found = examine(claim, givens, 4, budget, arb)
    with suppress(TypeError, ArithmeticError, ValueError):
        ratio = Fraction(float(found.left) / float(found.right)).limit_denominator(24)
        if claim.free and 0 < ratio.numerator < 25 and ratio != 1:
            return ratio
    return None


def _conditions(claim: Rel) -> Iterator[Term]:
    """Each side of each corner, then a lower bound on each symbol."""
    for corner in corners(claim.right) + corners(claim.left):
        match corner:
            case _ if not corner.free or not corner.free <= claim.free:
                continue
            case Add((left, Neg(right))):
                yield from (Rel(op, left, right) for op in (">=", "<="))
            case _:
                yield from (Rel(op, corner, ZERO) for op in (">=", "<="))
    plain = [x for x in dict.fromkeys(claim.walk()) if isinstance(x, Sym) and x.name in claim.free]
    for x in plain:
        yield from (Rel(">", x, ZERO), Rel(">", x, ONE), Rel("<", x, ONE))
    if any(isinstance(part, Call) and part.name in ("ln", "sqrt") for part in claim.walk()):
        yield And(tuple(Rel(">", x, ZERO) for x in plain))
