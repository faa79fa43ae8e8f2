"""Relate one line to the next: each named move in turn, wherever it helps, and then algebra."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic.kernel import Refusal, Theorem
from symbolic.kernel.statements import is_improper
from symbolic.kernel.theorem import relation
from symbolic.present.page import Prose
from symbolic.proof.moves import Mismatch, Move, Spot
from symbolic.proof.search import DEEPEST, prove
from symbolic.proof.tools import chain, flipped, rewrite, spots
from symbolic.terms.binding import replace_at
from symbolic.terms.nodes import Rel, Term

Link = tuple[Theorem, list[Prose]]  # with the reasons of the moves that it used


def link(line: Spot, op: str, target: Term, moves: Sequence[Move]) -> Link:
    """Plain algebra has the first try, so that a move in the wrong place costs no long search."""
    gap = _Gap(line, op, target)
    with suppress(Refusal):
        return gap.closed(moves)
    return replace(gap, depth=DEEPEST).closed(moves)


def most_telling(refusals: list[Refusal]) -> Refusal:
    return min(refusals, key=lambda refusal: isinstance(refusal, Mismatch))


@dataclass(frozen=True)
class _Narrowed:
    """What one move leaves to prove, and the equations that lead into and out of that."""

    gap: "_Gap"
    why: list[Prose]
    before: tuple[Theorem, ...] = ()
    after: tuple[Theorem, ...] = ()


@dataclass(frozen=True)
class _Gap:
    line: Spot
    op: str
    target: Term
    facts: tuple[Theorem, ...] = ()
    depth: int = 0

    def closed(self, moves: Sequence[Move]) -> Link:
        givens = self.line.givens
        if not moves:
            goal = Rel(self.op, self.line.term, self.target)
            return prove(goal, givens, self.facts, self.depth), []
        refusals: list[Refusal] = []
        for way in self._ways(moves[0], refusals):
            try:
                middle, whys = way.gap.closed(moves[1:])
                return chain(givens, *way.before, middle, *way.after), way.why + whys
            except Refusal as refusal:
                refusals.insert(0 if way.before else len(refusals), refusal)
        raise most_telling(refusals)

    def _ways(self, move: Move, refusals: list[Refusal]) -> Iterator[_Narrowed]:
        line, target = self.line, self.target
        for theorem, why in move.outcomes(line, refusals):
            if _is_equation(theorem):
                onward = replace(self, line=replace(line, term=theorem.right))
                yield _Narrowed(onward, [why], before=(theorem,))
            else:
                yield self._knowing(theorem, why)
        for theorem, why in move.outcomes(replace(line, term=target), []):
            if _is_equation(theorem) and not is_improper(theorem.right):
                yield _Narrowed(replace(self, target=theorem.right), [why], (), (flipped(theorem),))
        for path, term, here in spots(line.givens, target):  # an integral that comes in, in another
            with suppress(Refusal):
                if here != line.givens:
                    theorem, why = move.at(Spot(term, here, line.read))
                    earlier = replace_at(target, path, theorem.right)
                    back = rewrite(line.givens, earlier, path, flipped(theorem))
                    yield _Narrowed(replace(self, target=earlier), [why], after=(back,))
        yield _Narrowed(self, [])  # a move that the step does not need is not its reason
        if move.fact:
            try:
                yield self._knowing(*move.fact(line))
            except Refusal as refusal:
                refusals.append(refusal)

    def _knowing(self, fact: Theorem, why: Prose) -> _Narrowed:
        return _Narrowed(replace(self, facts=(*self.facts, fact)), [why])


def _is_equation(theorem: Theorem) -> bool:
    return relation(theorem.statement).op == "="
