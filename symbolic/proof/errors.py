"""Tell an author why a line was refused: it is wrong, or it is not proved."""

from collections.abc import Iterator
from contextlib import contextmanager

from symbolic.kernel import Refusal
from symbolic.syntax import plain
from symbolic.terms.nodes import Rel, Term
from symbolic.terms.outcomes import Explained, Status


class WrongLine(Explained):
    """A line is false. The message has its two sides and a counterexample."""


class Unproved(Explained):
    """A line may be true, but the kernel did not accept it."""


@contextmanager
def explained(claim: Term | str, givens: tuple[Term, ...]) -> Iterator[None]:
    """Turn the kernel's refusal into a message. Where no statement is claimed, say what failed."""
    try:
        yield
    except Refusal as refusal:
        raise _error(claim, givens, refusal) from None


def _error(statement: Term | str, givens: tuple[Term, ...], refusal: Refusal) -> Exception:
    from symbolic.numeric import Budget, examine

    missing = refusal.missing
    if missing and missing != statement and not (isinstance(missing, Rel) and missing.op == "="):
        cause = f"It needs {plain(missing)}, which does not follow from the givens."
    elif missing:
        cause = ""
    else:
        cause = f"{str(refusal)[:1].upper()}{str(refusal)[1:]}."
    if isinstance(statement, str):
        return Unproved(f"{statement}\n{cause}".strip())
    if isinstance(statement, Rel):
        sides = f"  {plain(statement.left)}\n  {statement.op} {plain(statement.right)}"
    else:
        sides = f"  {plain(statement)}"
    finding = examine(statement, givens, effort=12, budget=Budget(3e6, seconds=5))
    if finding.status == Status.REFUTED:
        return WrongLine(
            f"This line is wrong:\n{sides}\n{finding.describe()} {cause * bool(missing)}".strip()
        )
    advice = "Put a line between the two sides, or name the move with by=."
    return Unproved(f"This line is not proved:\n{sides}\n{cause or advice}")
