"""A calculation that a tactic extends line by line, and the side facts that it may need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.rules import Algebra, Instantiate
from symbolic.kernel.theorem import relation
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation, prove
from symbolic.proof.derivation import Claim, Display, Names, Step
from symbolic.proof.reasons import describe
from symbolic.proof.tools import Givens, algebra, chain
from symbolic.tactics.refusals import Needs
from symbolic.terms.nodes import Rel, Sym, Term, call, rel

T = TypeVar("T")
MOST_CONDITIONS = 6


@dataclass(frozen=True)
class Link:
    """One move on a sum or integral. `sequels` are the moves already found for what it leaves."""

    theorem: Theorem
    why: Prose
    cites: tuple[Derivation, ...] = ()
    sequels: tuple[Link, ...] = ()


@dataclass
class Working:
    givens: Givens
    start: Term
    label: Term | None = None
    names: Names = ()
    steps: list[Step] = field(default_factory=list)
    cites: list[Derivation] = field(default_factory=list)

    @property
    def line(self) -> Term:
        return self.steps[-1].line if self.steps else self.start

    def add(self, theorem: Theorem, why: Prose, routine: bool = False) -> Working:
        link = Rel(relation(theorem.statement).op, self.line, theorem.right)
        if link != theorem.statement:  # they may differ in the names of bound variables
            theorem = chain(self.givens, algebra(self.givens, self.line, self.line), theorem)
        self.steps.append(Step(link, self.givens, why, theorem, link.op, routine))
        return self

    def then(self, line: Term, why: Prose = ()) -> Working:
        """A line that follows by algebra, unless it is the last line over again."""
        if line == self.line and self.steps:
            return self
        theorem = algebra(self.givens, self.line, line)
        return self.add(theorem, why or describe(self.line, line, ()), routine=not why)

    @property
    def theorem(self) -> Theorem | None:
        """The first line against the last, unless a step is only tested."""
        links = [step.theorem for step in self.steps if step.theorem]
        return chain(self.givens, *links) if len(links) == len(self.steps) else None

    @property
    def display(self) -> Display:
        return Display(self.start, tuple(self.steps), self.label, self.names)

    def claim(self, context: Context) -> Claim:
        theorem = self.theorem
        names = self.names + ((self.label, self.start),) if self.label else self.names
        if theorem is None:
            return Claim(Rel("=", self.start, self.line), None, names)
        return Claim(theorem.statement, context.closed(theorem), names)


Part = Prose | Display | Working


def put(theorem: Theorem, values: Mapping[str, Term], givens: Givens) -> Theorem:
    return Theorem(givens, Instantiate(theorem, tuple(map(Sym, values)), tuple(values.values())))


def knowing(context: Context, theorems: Iterable[Theorem]) -> Context:
    return replace(context, known=(*context.known, *theorems))


def assuming(context: Context, *more: Term) -> Context:
    return replace(context, stated=(*context.stated, *more))


def settled(
    context: Context,
    attempt: Callable[[Context], T],
    may_assume: Callable[[Term], bool] = lambda condition: False,
) -> tuple[Context, T]:
    """Try again each time that a missing condition can be proved, or may be made a hypothesis."""
    for _ in range(MOST_CONDITIONS):
        try:
            return context, attempt(context)
        except Needs as need:
            if need.claim in context.givens:
                raise
            if theorem := _harder(need.claim, context.givens):
                context = knowing(context, [theorem])
            elif need.condition not in context.stated and may_assume(need.condition):
                context = assuming(context, need.condition)
                if Facts.of(context.givens).contradictory:
                    raise
            else:
                raise
    return context, attempt(context)


@cache
def _exponential_keeps(op: str) -> Theorem:
    y = Sym("y")
    return Theorem([rel(y, op, 0)], Algebra(rel(call("exp", y), op, 1)))


def _harder(claim: Term, givens: Givens) -> Theorem | None:
    """A proof of what the kernel does not see at once, such as q e^t < 1 from t < -ln q."""
    if isinstance(claim, Rel) and claim.op in ("<", ">"):
        with suppress(Refusal):
            gap = call("ln", claim.left) - call("ln", claim.right)
            compared = put(_exponential_keeps(claim.op), {"y": gap}, givens)
            return Theorem(givens, Algebra(claim), [compared])
    with suppress(Refusal):
        return prove(claim, givens)
    return None
