"""An equation being solved: each line is a statement that follows from those above it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symbolic.kernel import Refusal, Theorem
from symbolic.kernel.theorem import equation
from symbolic.proof.calc import as_moves
from symbolic.proof.derivation import Claim, Derivation, Display, Step
from symbolic.proof.errors import Unproved, WrongLine, explained
from symbolic.proof.moves import Formula, Spot
from symbolic.proof.reasons import describe_inference, joined
from symbolic.proof.search import prove
from symbolic.proof.tools import discharge
from symbolic.terms.nodes import Rel, Term

if TYPE_CHECKING:
    from symbolic.proof.context import Context


@dataclass(frozen=True, repr=False, eq=False)
class Solving(Derivation):
    context: Context = field(kw_only=True)
    display: Display = field(kw_only=True)

    @property
    def lines(self) -> tuple[Term, ...]:
        return (self.display.start, *(step.statement for step in self.display.steps))

    def iff(self, line: Formula, by: Any = None) -> Solving:
        """A statement that holds exactly when the last one does."""
        return self._then("iff", line, by)

    def so(self, line: Formula, by: Any = None) -> Solving:
        """A statement that follows from the lines so far."""
        return self._then("implies", line, by)

    def solve(self, unknown: Formula) -> Solving:
        """The last equation solved by SymPy. The kernel checks that it is the only root."""
        x = self.context.read(unknown)
        with explained("The last line cannot be solved.", self.givens):
            last = equation(self.lines[-1])
        for root in _roots(last.left - last.right, x):
            with suppress(Refusal, Unproved, WrongLine):
                return self._step("iff", Rel("=", x, root), None)
        raise Unproved(f"No one root for {unknown} could be found and proved.")

    def _then(self, relation: str, line: Formula, by: Any) -> Solving:
        new, names = self.context.seeing(*self.lines).read_with_names(line)
        display = replace(self.display, names=self.display.names + names)
        with explained(new, (*self.givens, self.lines[-1])):
            return replace(self, display=display)._step(relation, new, by)

    def _step(self, relation: str, new: Term, by: Any) -> Solving:
        context, old, moves = self.context, self.lines[-1], as_moves(by)
        spot = Spot(old, context.givens, context.seeing(old).read)
        cited = [move.fact(spot) for move in moves if move.fact]
        facts = [theorem for theorem, _ in cited]
        earlier = (old,) if relation == "iff" else self.lines
        forward = prove(new, (*context.givens, *earlier), facts)
        back = None
        if relation == "iff":
            with explained(old, (*self.givens, new)):
                back = prove(old, (*context.givens, new), facts)
        why = joined(why for _, why in cited) or describe_inference(old, new, self.givens)
        step = Step(new, (*self.givens, *earlier), why, forward, relation, converse=back)
        display = replace(self.display, steps=(*self.display.steps, step))
        cites = (*self.cites, *(derivation for move in moves for derivation in move.cites))
        claim = _claim(context, display)
        return replace(self, display=display, parts=(display,), claims=(claim,), cites=cites)


def _roots(term: Term, unknown: Term) -> Iterator[Term]:
    import sympy

    from symbolic.terms.bridge import from_sympy, to_sympy

    gap, x = to_sympy(term), to_sympy(unknown)
    solved, value = sympy.solve_linear(gap, symbols=[x])  # many times quicker, where it applies
    for root in [value] if solved == x else sympy.solve(gap, x, simplify=False):
        yield from_sympy(sympy.factor(root))


def _claim(context: Context, display: Display) -> Claim:
    def joined_up(assumed: Term, links: list[Theorem]) -> Theorem:
        return discharge((*context.assumed, assumed), links[-1], (*context.known, *links[:-1]))

    last = display.steps[-1].statement
    forward = joined_up(display.start, [step.theorem for step in display.steps if step.theorem])
    backs = [step.converse for step in reversed(display.steps) if step.converse]
    converse = joined_up(last, backs) if len(backs) == len(display.steps) else None
    return Claim(last, forward, display.names, converse)
