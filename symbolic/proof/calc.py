"""A calculation, line by line: `.eq` states the next line and has it checked; `.by` computes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symbolic.kernel import Refusal, Theorem
from symbolic.kernel.theorem import relation
from symbolic.present.page import Prose
from symbolic.proof.citing import cite
from symbolic.proof.derivation import Claim, Derivation, Display, Names, Step
from symbolic.proof.errors import explained
from symbolic.proof.linking import link, most_telling
from symbolic.proof.moves import Formula, Move, Spot
from symbolic.proof.reasons import DIFFERENTIATE, describe, joined
from symbolic.proof.tools import algebra, chain
from symbolic.syntax import is_statement, plain
from symbolic.terms.nodes import Rel, Term
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.proof.context import Context


def as_moves(by: Any) -> list[Move]:
    return [cite(item) for item in (by if isinstance(by, tuple | list) else [by] * bool(by))]


@dataclass(frozen=True, repr=False, eq=False)
class Calc(Derivation):
    """Each method returns a longer calculation, which is a `Derivation` as it stands."""

    context: Context = field(kw_only=True)
    so_far: Theorem = field(kw_only=True)

    @staticmethod
    def begin(context: Context, start: Term, label: Term | None, names: Names) -> Calc:
        if is_statement(start):
            raise BadInput(f"calc takes one side of {plain(start)}. Put the other in .eq(...).")
        with explained("This line may have no value.", context.stated):
            same = algebra(context.givens, start, start)
        display = Display(start, (), label, names)
        empty = Calc(
            context.stated,
            (),
            (),
            cites=context.cites,
            example=context.example,
            context=context,
            so_far=same,
        )
        return empty._with(display, same)

    @property
    def display(self) -> Display:
        assert isinstance(self.parts[0], Display)
        return self.parts[0]

    def eq(self, line: Formula, by: Any = None) -> Calc:
        """The next line. `by` is a move, a result or a calculation, or several in turn."""
        return self._then("=", line, by)

    def le(self, line: Formula, by: Any = None) -> Calc:
        return self._then("<=", line, by)

    def lt(self, line: Formula, by: Any = None) -> Calc:
        return self._then("<", line, by)

    def ge(self, line: Formula, by: Any = None) -> Calc:
        return self._then(">=", line, by)

    def gt(self, line: Formula, by: Any = None) -> Calc:
        return self._then(">", line, by)

    def by(self, source: Any, /, **values: Formula) -> Calc:
        """The line that a move or a result gives, at the first place where it fits."""
        move = cite(source, **values)
        refusals: list[Refusal] = []
        failure = f"This move does not apply to\n  {plain(self.so_far.right)}"
        with explained(failure, self.context.stated):
            for theorem, why in move.outcomes(self._spot(), refusals):
                if theorem.left == self.so_far.right or relation(theorem.statement).op == "=":
                    return self.step(theorem, why, move.cites)
            raise most_telling(refusals)

    def step(
        self, theorem: Theorem, why: Prose, cites: Sequence[Derivation] = (), routine: bool = False
    ) -> Calc:
        """Append a theorem whose left side is the last line."""
        link = relation(theorem.statement)
        step = Step(link, self.context.stated, why, theorem, link.op, routine)
        longer = replace(self, cites=tuple(dict.fromkeys((*self.cites, *cites))))
        display = replace(self.display, steps=(*self.display.steps, step))
        with explained("This step does not follow on from the lines above.", self.context.stated):
            return longer._with(display, chain(self.context.givens, self.so_far, theorem))

    def _with(self, display: Display, so_far: Theorem) -> Calc:
        label = ((display.label, display.start),) if display.label else ()
        claim = Claim(so_far.statement, self.context.closed(so_far), display.names + label)
        return replace(self, parts=(display,), claims=(claim,), so_far=so_far)

    def _spot(self) -> Spot:
        line = self.so_far.right
        return Spot(line, self.context.givens, self.context.seeing(line).read)

    def _then(self, op: str, line: Formula, by: Any) -> Calc:
        spot, moves, stated = self._spot(), as_moves(by), self.context.stated
        target, names = self.context.seeing(spot.term).read_with_names(line)
        with explained(Rel(op, spot.term, target), stated):
            theorem, whys = link(spot, op, target, moves)
        why = joined(whys) if whys else describe(spot.term, target, stated, op)
        display = replace(self.display, names=tuple(dict.fromkeys(self.display.names + names)))
        cites = [derivation for move in moves for derivation in move.cites]
        routine = not whys and DIFFERENTIATE[0] not in why
        return replace(self, parts=(display,)).step(theorem, why, cites, routine)
