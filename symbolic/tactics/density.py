"""A density as typed: its formula, its support, and the checks that make it a density."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from symbolic.kernel import Facts
from symbolic.kernel.statements import is_improper
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Claim, Names, Step
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.closing import work_out
from symbolic.tactics.forms import tidy, times
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import is_call, linear, product_of, sum_of, whole
from symbolic.tactics.ranges import End, Span, span_of
from symbolic.tactics.refusals import CannotDerive, Diverges, Needs, NoMethod
from symbolic.tactics.working import Part, Working, settled
from symbolic.terms.binding import substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    INTEGERS,
    ONE,
    ZERO,
    And,
    Apply,
    Cases,
    Member,
    Rel,
    Sym,
    Term,
    call,
    rel,
)
from symbolic.terms.outcomes import Status

MOST_TABULATED = 12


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


def is_definition(given: Term) -> bool:
    match given:
        case Rel("=", Sym(name), meaning):
            return name not in meaning.free
    return False


def without_definitions(term: Term, givens: Givens) -> Term:
    """With q = 1 - p among the givens, the term in p alone."""
    definitions = [given.children for given in givens if is_definition(given)]
    for symbol, meaning in definitions * len(definitions):  # one may use another
        term = substitute(term, dict.fromkeys(symbol.free, meaning))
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
                f" it a density. {finding.describe('it', 'the least that a density may be')}"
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
        if span.is_discrete:
            # That the typed range is not empty is slow to reason about, and not needed.
            plainer = replace(
                density,
                givens=tuple(g for g in others if g != rel(span.ends[0], "<=", span.ends[1])),
            )
            wider = plainer._between_zeros()
            return density if wider == span else replace(plainer, span=wider)
        if not density.has_cases:
            return density
        pieces = density.pieces
        if not pieces:
            raise CannotDerive("The function is zero throughout its range.")
        low, high = pieces[0].span.low, pieces[-1].span.high
        formula = pieces[0].formula if len(pieces) == 1 else density.formula
        return replace(density, formula=formula, span=Span(low, high))

    def _between_zeros(self) -> Span:
        """An end that is infinite, or the greater or less of two, as one that a coefficient sets.

        A binomial coefficient is zero beyond its range, so such an end changes no sum.
        """
        facts, span, k = Facts.of(self.givens), self.span, self.x
        coefficients = [part.children for part in self.formula.walk() if is_call(part, "binomial")]
        for gap in [lower for _, lower in coefficients] + [
            top - lower for top, lower in coefficients
        ]:
            line = linear(facts, gap, k) if k.name in gap.free else None
            if not line or whole(line[1]) not in (1, -1) or span.choices:
                continue
            rises, end = whole(line[1]) == 1, tidy(facts, -line[0] / line[1])
            old = span.low.value if rises else span.high.value
            if "'oo'" in old.key:
                outside = [rel(k, "<" if rises else ">", end), span.holding(k)]
            elif (
                is_call(old, "max", "min")
                and len(others := [e for e in old.children if not facts.holds(rel(e, "=", end))])
                == 1
            ):
                outside = [rel(k, "<" if rises else ">", others[0]), Member(k, INTEGERS)]
            else:
                continue
            if Facts.of((*self.givens, *outside)).holds(rel(self.formula, "=", 0)):
                span = (
                    replace(span, low=End(end, True))
                    if rises
                    else replace(span, high=End(end, True))
                )
        return span

    @property
    def symbols(self) -> frozenset[str]:
        return (self.formula.free | self.span.domain.free) - self.x.free

    @property
    def letter(self) -> Sym:
        taken = And((self.formula, self.x, *self.givens)).free
        return next((Sym(name) for name in "pfgh" if name not in taken), Sym("P"))

    @property
    def label(self) -> Term:
        return Apply(self.letter, (self.x,))

    @cached_property
    def has_cases(self) -> bool:
        """An absolute value counts too, if it hides that the density is positive."""
        if self.span.is_discrete or is_piecewise(self.formula):
            return not self.span.is_discrete
        facts = Facts.of((*self.givens, Member(self.x, self.span.domain)))
        has_breaks = bool(breaks(facts, self.formula, self.x))
        return has_breaks and not facts.holds(rel(self.formula, ">", 0))

    def as_product(self) -> Density:
        """Cases, or a table of values, with each value raised to the indicator of its case.

        Its logarithm is then a sum that can be differentiated.
        """
        x, formula, outer = self.x, self.formula, Facts.of(self.givens)
        facts = Facts.of((*self.givens, Member(x, self.span.domain)))
        if not is_piecewise(formula) and (
            not self.span.is_discrete or facts.holds(rel(formula, ">", 0))
        ):
            return self
        if points := self.span.points(outer, MOST_TABULATED):
            values = [resolved(outer, substitute(formula, {x.name: point})) for point in points]
            cases = [
                (tidy(outer, v), [rel(x, "=", p)]) for v, p in zip(values, points, strict=True)
            ]
        elif isinstance(formula, Cases) and self.has_cases:
            inner = self.span.ends
            cases = [
                (
                    piece.formula,
                    [
                        rel(x, op, end)
                        for op, end in zip((">=", "<"), piece.span.ends, strict=True)
                        if end not in inner
                    ],
                )
                for piece in self.pieces
            ]
        else:
            return self
        if not all(facts.holds(rel(value, ">", 0)) for value, _ in cases):
            return self
        powers = (v ** product_of(call("indicator", test) for test in tests) for v, tests in cases)
        return replace(self, formula=product_of(powers))

    def names(self) -> Names:
        """Lets a line say p(x) for the formula."""
        return ((self.label, self.formula),) * (self.x.name in self.formula.free)

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """The stretches on which a density given by cases has one formula, and is not zero."""
        if not self.has_cases:
            return (Piece(self.span, self.formula),)
        facts, span, x = Facts.of(self.givens), self.span, self.x
        points = [
            point
            for point in breaks(facts, self.formula, x)
            if not facts.holds(rel(point, "<=", span.low.value))
            and not facts.holds(rel(point, ">=", span.high.value))
        ]
        rank = {p: sum(facts.holds(rel(q, "<=", p)) for q in points) for p in points}
        points.sort(key=rank.__getitem__)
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

        givens, steps = self.context().givens, tuple[Step, ...]()
        try:
            working = self.total[1]
            total, steps = working.line, tuple(working.steps)
            if Facts.of(working.givens).holds(rel(total, "=", 1)):
                return self
        except (NoMethod, Diverges):
            total = self.mean_of(ONE)
        finding = examine(rel(total, "=", 1), givens)
        if finding.status == Status.TESTED:
            return self
        if finding.status != Status.REFUTED:
            raise CannotDerive(f"The total {plain(total)} could not be shown to be 1.", steps)
        said = f"The total of this function is {plain(total)}, not 1."
        if is_improper(total):
            said = f"This is no density. {finding.describe('its total', 'that of a density')}"
        raise CannotDerive(f"{said} Divide it by its total.", steps)

    def page(
        self,
        title: str,
        context: Context,
        parts: Iterable[Part],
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
