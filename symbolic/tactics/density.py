"""A density as typed: its formula, its support, and the checks that make it a density."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, cmp_to_key
from itertools import pairwise

from symbolic.kernel import Facts, Refusal
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Claim, Display
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.closing import work_out
from symbolic.tactics.forms import times
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import is_call, sum_of
from symbolic.tactics.proposing import proposed
from symbolic.tactics.ranges import End, Span, span_of
from symbolic.tactics.refusals import CannotDerive, Needs, NoMethod
from symbolic.tactics.working import Working, settled
from symbolic.terms.binding import substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import ONE, ZERO, And, Apply, Bind, Cases, Member, Rel, Sym, Term, rel
from symbolic.terms.outcomes import Status


@dataclass(frozen=True)
class Piece:
    span: Span
    formula: Term


def relevant(givens: Givens, symbols: frozenset[str], never: Iterable[str] = ()) -> Givens:
    """The givens that bear on these symbols, directly or through others."""
    givens = tuple(given for given in givens if given.free.isdisjoint(set(never) - symbols))
    for _ in givens:
        symbols = symbols.union(*(given.free for given in givens if given.free & symbols))
    return tuple(given for given in givens if given.free & symbols)


def without_definitions(term: Term, givens: Givens) -> Term:
    """With q = 1 - p among the givens, the term in p alone."""
    for given in givens:
        match given:
            case Rel("=", Sym(name), meaning) if name not in meaning.free:
                term = substitute(term, {name: meaning})
    return written_out(term)


def is_piecewise(term: Term) -> bool:
    return any(isinstance(part, Cases) or is_call(part, "indicator") for part in term.walk())


def require_nonnegative(what: str, x: Sym, piece: Piece, givens: Givens) -> None:
    from symbolic.numeric import examine

    within = (*givens, Member(x, piece.span.domain))
    claim = rel(piece.formula, ">=", 0)
    if not Facts.of(within).holds(claim):
        finding = examine(claim, within)
        if finding.status == Status.REFUTED:
            raise CannotDerive(
                f"The {what} is negative or undefined on part of its support, so no constant makes"
                f" it a density. {finding.describe()}"
            )


@dataclass(frozen=True)
class Density:
    formula: Term
    x: Sym
    span: Span
    givens: Givens  # about the parameters

    @staticmethod
    def of(formula: Term, x: Sym, givens: Givens) -> Density:
        span, others = span_of(x, givens)
        density = Density(without_definitions(formula, others), x, span, others)
        if not density.has_cases:
            return density
        pieces = density.pieces
        if not pieces:
            raise CannotDerive("The function is zero throughout its range.")
        low, high = pieces[0].span.low, pieces[-1].span.high
        formula = pieces[0].formula if len(pieces) == 1 else density.formula
        return replace(density, formula=formula, span=Span(low, high))

    @property
    def symbols(self) -> frozenset[str]:
        return (self.formula.free | self.span.domain.free) - self.x.free

    @property
    def label(self) -> Term:
        return Apply(Sym("f" if "p" in self.symbols else "p"), (self.x,))

    @cached_property
    def has_cases(self) -> bool:
        """An absolute value counts too, if its sign is needed to see that the density is positive."""
        if self.span.is_discrete or is_piecewise(self.formula):
            return not self.span.is_discrete
        facts = Facts.of((*self.givens, Member(self.x, self.span.domain)))
        has_breaks = bool(breaks(facts, self.formula, self.x))
        return has_breaks and not facts.holds(rel(self.formula, ">", 0))

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """The stretches on which a density given by cases has one formula, and is not zero."""
        if not self.has_cases:
            return (Piece(self.span, self.formula),)
        facts, span, x = Facts.of(self.givens), self.span, self.x
        outside = lambda p: (
            facts.holds(rel(p, "<=", span.low.value))
            or facts.holds(  # noqa: E731
                rel(p, ">=", span.high.value)
            )
        )
        points = [p for p in breaks(facts, self.formula, x) if not outside(p)]
        points.sort(key=cmp_to_key(lambda p, q: -1 if facts.holds(rel(p, "<=", q)) else 1))
        pieces = []
        for low, high in pairwise([span.low, *(End(p, True) for p in points), span.high]):
            if not facts.holds(order := rel(low.value, "<=", high.value)):
                raise Needs("Putting the cases in order", order, facts)
            part = Span(low, high)
            formula = resolved(Facts.of((*self.givens, Member(x, part.domain))), self.formula)
            pieces += [Piece(part, formula)] * (formula != ZERO)
        return tuple(pieces)

    def context(self, *terms: Term) -> Context:
        """The givens that matter for a question about these terms."""
        symbols = self.symbols | And(terms).free - self.x.free
        return Context(relevant(self.givens, symbols, never=["t"]))

    def mean_of(self, function: Term) -> Term:
        return sum_of(p.span.total(self.x, times(function, p.formula)) for p in self.pieces)

    def require_nonnegative(self) -> None:
        for piece in self.pieces:
            require_nonnegative("function", self.x, piece, self.context().givens)

    @cached_property
    def total(self) -> tuple[Context, Working]:
        self.require_nonnegative()
        start = self.mean_of(ONE)
        return settled(self.context(), lambda c: work_out(Working(c.givens, start, Sym("Z"))))

    @cached_property
    def checked(self) -> Density:
        """The density itself, once its total is known to be one."""
        from symbolic.numeric import examine

        givens, steps = self.context().givens, ()
        try:
            working = self.total[1]
            total, steps = working.line, tuple(working.steps)
            if Facts.of(working.givens).holds(rel(total, "=", 1)):
                return self
        except NoMethod:
            total = self.mean_of(ONE)
        finding = examine(rel(total, "=", 1), givens)
        if finding.status == Status.TESTED:
            return self
        if finding.status != Status.REFUTED:
            raise CannotDerive(f"The total {plain(total)} could not be shown to be 1.", steps)
        detail = f" {finding.describe()}" * isinstance(total, Bind)
        raise CannotDerive(
            f"The total of this function is {plain(total)}, not 1.{detail} Divide by that to make"
            " it a density.",
            steps,
        )

    def page(
        self,
        title: str,
        context: Context,
        parts: Iterable[Prose | Display | Working],
        claims: Iterable[Claim],
        lead: Prose = (),
        answer: Term | None = None,
    ) -> Derivation:
        parts = list(parts)
        cites = (page for part in parts if isinstance(part, Working) for page in part.cites)
        blocks = tuple(part.display if isinstance(part, Working) else part for part in parts)
        formula = Rel("=", self.label, self.formula)
        opening = ("Let ", formula, " for ", self.span.holding(self.x), ". ", *(lead or ("Then",)))
        cited = tuple(dict.fromkeys(cites))
        return Derivation(
            context.stated, blocks, tuple(claims), answer, opening, cited, title=title
        )


def work_out_or_propose(working: Working) -> Working:
    kept = len(working.steps)
    try:
        return work_out(working)
    except NoMethod as refusal:
        del working.steps[kept:]
        with suppress(Refusal):
            if step := proposed(working.line, working.givens):
                working.steps.append(step)
                return working
        raise NoMethod(
            f"{refusal.reason} SymPy found no closed form either.", refusal.steps
        ) from None
