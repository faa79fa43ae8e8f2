"""A density as typed: its formula, its support, and the checks that make it a density."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from symbolic.kernel import Facts, Refusal
from symbolic.kernel.statements import is_improper
from symbolic.present.page import Prose
from symbolic.present.tidy import whole
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Claim, Names, Step
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.closing import work_out
from symbolic.tactics.forms import tidy, times
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import (
    factored,
    is_call,
    linear,
    polynomial,
    product_of,
    sum_of,
)
from symbolic.tactics.ranges import End, Span, span_of
from symbolic.tactics.refusals import CannotDerive, Diverges, Needs, NoMethod, named
from symbolic.tactics.working import Part, Working, settled
from symbolic.terms.binding import substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    EULER,
    INTEGERS,
    ONE,
    REALS,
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
TESTED = "was tested numerically, and is not proved."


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


def require_nonnegative(what: str, x: Sym, piece: Piece, givens: Givens) -> tuple[Prose, ...]:
    """Where the kernel does not see the sign, look for a point that is negative.

    Returns what a page must then say, if there is none.
    """
    from symbolic.numeric import examine
    from symbolic.numeric.words import said, spelled_point

    within = (*givens, Member(x, piece.span.domain))
    facts, claim = Facts.of(within), rel(piece.formula, ">=", 0)
    if facts.holds(claim):
        if facts.holds(rel(piece.formula, "<=", 0)):
            raise CannotDerive(f"The {what} is zero throughout its range.")
        return ()
    statuses = []
    for where in ((), *((rel(x, "=", dip),) for dip in _dips(facts, piece.formula, x))):
        finding = examine(claim, within + where)
        if finding.status == Status.REFUTED:
            at = f" At {spelled_point(point)}" if (point := finding.counterexample) else ""
            value = f"{at} it {said(finding.left)}." * bool(at and finding.left is not None)
            raise CannotDerive(
                f"The {what} is negative or undefined on part of its support, so no constant makes"
                f" it a density.{value} Do the givens state the range of each symbol?"
            )
        statuses.append(finding.status)
    if statuses[0] == Status.PROVED:
        return ()
    how = TESTED if statuses[0] == Status.TESTED else "could be neither proved nor tested."
    return ((f"That the {what} is nowhere negative {how}",),)


def _dips(facts: Facts, formula: Term, x: Sym) -> Iterator[Term]:
    """Points between the zeros of its factors, where a negative stretch may be too short to hit."""
    with suppress(Refusal):
        zeros = []
        for base, _ in factored(facts, formula).powers:
            match polynomial(facts, base, x):
                case [c, b]:
                    zeros.append(-c / b)
                case [_, b, a]:
                    yield -b / (2 * a)
        yield from ((one + other) / 2 for one, other in combinations(zeros, 2))


def _legend(claims: tuple[Claim, ...]) -> Iterator[Prose]:
    """Explains the letters that a result brings in."""
    parts = [part for claim in claims for part in claim.statement.walk()]
    if EULER in parts:
        yield ("Here ", EULER, " is Euler's constant.")
    if any(is_call(part, "digamma") for part in parts):
        z = Sym("z")
        slope = (call("digamma", z), " is the derivative of ", call("ln", call("gamma", z)))
        yield ("The digamma function ", *slope, ".")


@dataclass(frozen=True)
class Density:
    formula: Term
    x: Sym
    span: Span
    givens: Givens  # about the parameters
    caveats: tuple[Prose, ...] = ()  # what its pages must say of the checks that were not proofs

    @staticmethod
    def of(formula: Term, x: Sym, givens: Givens) -> Density:
        span, others = span_of(x, givens)
        density = Density(without_definitions(formula, others), x, span, others)
        if span.is_discrete:
            return replace(density, span=density._between_zeros())
        if not density.has_cases:
            return density
        pieces = density.pieces
        if not pieces:
            raise CannotDerive("The function is zero throughout its range.")
        low, high = pieces[0].span.low, pieces[-1].span.high
        formula = pieces[0].formula if len(pieces) == 1 else density.formula
        return replace(density, formula=formula, span=Span(low, high))

    def _between_zeros(self) -> Span:
        """A binomial coefficient is zero beyond its range, so it may set the ends of a sum."""
        facts, span, k = Facts.of(self.givens), self.span, self.x
        pairs = [part.children for part in self.formula.walk() if is_call(part, "binomial")]
        for gap in (*(lower for _, lower in pairs), *(top - lower for top, lower in pairs)):
            line = linear(facts, gap, k)
            if line and whole(line[1]) in (1, -1) and not span.choices:
                end, is_low = End(tidy(facts, -line[0] / line[1]), True), whole(line[1]) == 1
                if self._may_end_at(end.value, span, "<" if is_low else ">"):
                    span = replace(span, low=end) if is_low else replace(span, high=end)
        return span

    def _may_end_at(self, new: Term, span: Span, beyond: str) -> bool:
        """Whether only zeros lie between it and an end that is infinite, or the tighter of two."""
        facts, k, old = Facts.of(self.givens), self.x, span.ends[beyond == ">"]
        if old in REALS.children:
            between = [rel(k, beyond, new), span.holding(k)]
        elif is_call(old, "max", "min"):
            others = [end for end in old.children if not facts.holds(rel(end, "=", new))]
            if len(others) != 1:
                return False
            between = [rel(k, beyond, others[0]), Member(k, INTEGERS)]
        else:
            return False
        return Facts.of((*self.givens, *between)).holds(rel(self.formula, "=", 0))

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
        return self.smooth_pieces() if self.has_cases else (Piece(self.span, self.formula),)

    def smooth_pieces(self) -> tuple[Piece, ...]:
        """The stretches between its corners."""
        if self.span.is_discrete:
            return self.pieces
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

    def nonnegative(self) -> Density:
        """The function itself, once no point is found where it is negative."""
        givens = self.context().givens
        said = (c for p in self.pieces for c in require_nonnegative("function", self.x, p, givens))
        return replace(self, caveats=tuple(dict.fromkeys(said)))

    @cached_property
    def total(self) -> tuple[Context, Working]:
        start = self.mean_of(ONE)
        return settled(self.context(), lambda c: work_out(Working(c.givens, start, Sym("Z"))))

    @cached_property
    def checked(self) -> Density:
        """The density itself, once its total is known to be one."""
        from symbolic.numeric import NoValue, examine

        givens, steps = self.context().givens, tuple[Step, ...]()
        try:
            working = self.total[1]
            total, steps = working.line, tuple(working.steps)
            if Facts.of(working.givens).holds(rel(total, "=", 1)):
                return self
        except (NoMethod, Diverges) as refusal:
            total, steps = self.mean_of(ONE), refusal.steps
        finding = examine(rel(total, "=", 1), givens)
        if finding.status == Status.TESTED:
            return replace(self, caveats=(*self.caveats, (f"That the total is 1 {TESTED}",)))
        if finding.status != Status.REFUTED:
            raise CannotDerive(f"The total {plain(total)} could not be shown to be 1.", steps)
        said = f"The total of this function is {plain(total)}, not 1. Divide it by that."
        if is_improper(total):
            said = f"This is no density. {finding.describe('its total', 'that of a density')}"
        if isinstance(finding.left, NoValue):
            said = f"This is no density: {named(total)} diverges. Is the support as you meant it?"
        raise CannotDerive(said, steps)

    def page(
        self,
        title: str,
        context: Context,
        parts: Iterable[Part],
        claims: Iterable[Claim],
        lead: Prose = (),
        answer: Term | None = None,
    ) -> Derivation:
        claims = tuple(claims)
        parts = [*parts, *_legend(claims), *self.caveats]
        cites = (page for part in parts if isinstance(part, Working) for page in part.cites)
        blocks = tuple(part.display if isinstance(part, Working) else part for part in parts)
        formula = Rel("=", self.label, self.formula)
        opening = ("Let ", formula, " for ", self.span.holding(self.x), ". ", *(lead or ("Then",)))
        cited = tuple(dict.fromkeys(cites))
        return Derivation(context.stated, blocks, claims, answer, opening, cited, title=title)
