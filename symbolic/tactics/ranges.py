"""The range that the givens allow one symbol."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic.kernel import Facts, Refusal
from symbolic.kernel.statements import claims
from symbolic.present.tidy import whole
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.forms import MIRRORED, tidy
from symbolic.tactics.products import is_call, linear, sign
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    REALS,
    And,
    Bind,
    Call,
    Choices,
    Interval,
    Member,
    Or,
    Range,
    Rel,
    Sym,
    Term,
    call,
)
from symbolic.terms.outcomes import BadInput


@dataclass(frozen=True)
class End:
    value: Term
    included: bool = False

    @property
    def is_finite(self) -> bool:
        return self.value not in REALS.children

    @property
    def op(self) -> str:
        return "<=" if self.included else "<"


@dataclass(frozen=True)
class Span:
    low: End = End(-INFINITY)
    high: End = End(INFINITY)
    is_discrete: bool = False
    choices: Choices | None = None

    @staticmethod
    def of(domain: Term) -> Span:
        """The span of a sum."""
        if isinstance(domain, Choices):
            return Span(is_discrete=True, choices=domain)
        low, high = domain.children
        return Span(End(low, True), End(high, True), is_discrete=True)

    @property
    def domain(self) -> Term:
        return self.choices or (Range if self.is_discrete else Interval)(*self.ends)

    @property
    def ends(self) -> tuple[Term, Term]:
        return self.low.value, self.high.value

    @property
    def is_finite(self) -> bool:
        return self.low.is_finite and self.high.is_finite

    @property
    def interior(self) -> Span:
        return Span(End(self.low.value), End(self.high.value))

    def points(self, facts: Facts, most: int) -> list[Term] | None:
        """All its values, if they are few."""
        if self.choices:
            return list(self.choices.items)
        if not (self.is_discrete and self.is_finite):
            return None
        gap = whole(facts.normal(self.high.value - self.low.value))
        if gap is None or gap >= most:
            return None
        return [tidy(facts, self.low.value + n) for n in range(gap + 1)]

    def total(self, x: Sym, body: Term) -> Bind:
        return Bind("sum" if self.is_discrete else "integral", x, self.domain, body)

    def holding(self, x: Term) -> Term:
        """The statement that x lies in the span."""
        if self.is_discrete or not (self.low.is_finite or self.high.is_finite):
            return Member(x, self.domain)
        below = Rel(self.high.op, x, self.high.value)
        if not self.high.is_finite:
            return Rel(MIRRORED[self.low.op], x, self.low.value)
        return And((Rel(self.low.op, self.low.value, x), below)) if self.low.is_finite else below

    def above(self, end: End, facts: Facts) -> Span:
        return replace(self, low=_tighter(self.low, end, "max", facts))

    def below(self, end: End, facts: Facts) -> Span:
        return replace(self, high=_tighter(self.high, end, "min", facts))


def _tighter(old: End, new: End, extreme: str, facts: Facts) -> End:
    op = ">" if extreme == "max" else "<"
    if not old.is_finite or facts.holds(Rel(op, new.value, old.value)):
        return new
    if facts.holds(Rel("=", new.value, old.value)):
        return End(old.value, old.included and new.included)
    if facts.holds(Rel(op + "=", new.value, old.value)):
        return new
    if facts.holds(Rel(op + "=", old.value, new.value)):
        return old
    return End(call(extreme, old.value, new.value), old.included and new.included)


def _conjuncts(statements: Iterable[Term]) -> Iterator[Term]:
    for statement in statements:
        yield from _conjuncts(statement.parts) if isinstance(statement, And) else [statement]


def _without_magnitudes(statement: Term) -> Term:
    match statement:
        case Rel("<" | "<=" as op, Call("abs", (inner,)), bound):
            return And((Rel(op, -bound, inner), Rel(op, inner, bound)))
        case Rel(">" | ">=" as op, bound, Call("abs") as magnitude):
            return _without_magnitudes(Rel(MIRRORED[op], magnitude, bound))
    return statement


def span_of(x: Sym, givens: Givens) -> tuple[Span, Givens]:
    """The span of x, and the givens that are not about x."""
    givens, others = tuple(map(_without_magnitudes, givens)), list[Term]()
    for given in givens:
        parts = _conjuncts([given]) if x.name in given.free else [given]
        others += [part for part in parts if x.name not in part.free]
    facts, span = Facts.of(givens), Span()
    about = [c for given in givens for c in claims(given) if x.name in c.free]
    if Member(x, INTEGERS) in about:
        span = replace(span, is_discrete=True)
    for claim in sorted(about, key=lambda claim: isinstance(claim, Rel) and claim.op == "!="):
        try:
            span = _narrowed(span, x, claim, facts)
        except Refusal:
            advice = f"Give it as an interval, such as 0 < {plain(x)} < 1, or as a set of numbers."
            raise BadInput(f"{plain(claim)} is not a range for {plain(x)}. {advice}") from None
    if span.is_finite and not (
        span.is_discrete and any(is_call(e, "max", "min") for e in span.ends)
    ):
        ordered = Rel("<=" if span.is_discrete else "<", *span.ends)
        others += [ordered] * (not Facts.of(others).holds(ordered))
    return span, tuple(others)


def _narrowed(span: Span, x: Sym, claim: Term, facts: Facts) -> Span:
    match claim:
        case Member(element, _) if element == x:
            return span
        case Or(parts) if all(isinstance(p, Rel) and p.op == "=" and p.left == x for p in parts):
            return Span(is_discrete=True, choices=Choices(tuple(p.children[1] for p in parts)))
        case Rel(op, left, right) if op != "=" and (line := linear(facts, left - right, x)):
            if direction := sign(facts, line[1]):
                bound = right if left == x else left if right == x else -line[0] / line[1]
                with suppress(Refusal):
                    bound = bound if x in (left, right) else tidy(facts, bound)
                return _bounded(span, op if direction > 0 else MIRRORED[op], bound, facts)
    raise Refusal("this is no bound")


def _bounded(span: Span, op: str, bound: Term, facts: Facts) -> Span:
    if op == "!=":
        if not span.is_discrete:
            return span
        if bound not in span.ends:
            raise Refusal("this leaves a gap")
        op = ">" if bound == span.low.value else "<"
    end = End(bound, "=" in op)
    if span.is_discrete and not end.included:
        end = End(tidy(facts, bound + 1 if ">" in op else bound - 1), True)
    return span.above(end, facts) if ">" in op else span.below(end, facts)
