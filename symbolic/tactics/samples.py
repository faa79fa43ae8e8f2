"""The likelihood of a sample of symbolic size, in terms of its sufficient statistics.

The argument is made with a letter for each statistic, knowing only its range. A definition among
the givens then ties the letter to the sample.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from symbolic.kernel import Facts, Theorem
from symbolic.kernel.rules import Algebra
from symbolic.present.page import Prose
from symbolic.present.sentences import listed
from symbolic.proof import Context
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.density import Density, is_definition, is_piecewise, relevant
from symbolic.tactics.forms import best, ordered_sum, rebuilt, tidy, times, written
from symbolic.tactics.logarithms import log_of
from symbolic.tactics.products import (
    Product,
    factored,
    grouped,
    is_call,
    linear,
    product_of,
    separated,
    sign,
    sum_of,
    summands,
)
from symbolic.tactics.ranges import End, Span, span_of
from symbolic.tactics.refusals import NoMethod
from symbolic.tactics.working import Working, settled
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    And,
    Bind,
    Div,
    Index,
    Member,
    Mul,
    Neg,
    Range,
    Rel,
    Sym,
    Term,
    call,
    rel,
)

T = TypeVar("T")


class Sample:
    """`kernel` is the log-likelihood in the statistics, and `rest` is its part free of theta."""

    def __init__(self, density: Density, theta: Sym, prior: Term = ONE) -> None:
        density = density.as_product()
        self.density, self.theta = density, theta
        givens = tuple(given for given in density.givens if not is_definition(given))
        givens = relevant(givens, density.symbols | prior.free, never=["t"])
        self.prior_span, others = span_of(theta, givens)
        self.span = self.prior_span
        self.taken = set(And((density.x, density.formula, prior, *givens)).free)
        self.size, self.index = self.fresh("N", "n", "m"), self.fresh("n", "i", "j")
        self.base = (*others, Member(self.size, Range(ONE, INFINITY)))
        self.draw = Index(density.x, (self.index,))
        self.statistics: dict[Sym, Term] = {}
        self.ranges: list[Term] = []
        self.hypotheses: list[Term] = []
        self.support = self._support(givens)
        self.one = Facts.of((*givens, *self._theta_inside(), self.support.holding(density.x)))
        self.draws = (*self.base, self.across("all", self.fixed_support.holding(density.x)))
        self._bound_theta()
        self.kernel, self.rest = self._log_likelihood()

    def fresh(self, *names: str) -> Sym:
        options = (*names, *(f"{names[0]}_{n}" for n in range(1, len(self.taken) + 2)))
        self.taken.add(name := next(name for name in options if name not in self.taken))
        return Sym(name)

    def across(self, op: str, body: Term) -> Bind:
        each = substitute(body, {self.density.x.name: self.draw})
        return Bind(op, self.index, Range(ONE, self.size), each)

    def _theta_inside(self) -> Givens:
        return (self.prior_span.interior.holding(self.theta),)

    def _support(self, givens: Givens) -> Span:
        """The support, without an end at which the density vanishes or is undefined."""
        span, x = self.density.span, self.density.x
        if span.is_discrete:
            return span
        facts = Facts.of((*givens, *self._theta_inside()))
        low, high = (
            End(end.value, end.included and facts.holds(rel(at, ">", 0)))
            for end in (span.low, span.high)
            for at in [substitute(self.density.formula, {x.name: end.value})]
        )
        return Span(low, high)

    @property
    def fixed_support(self) -> Span:
        """What the support says of a draw, whatever theta is."""
        span, x = self.support, self.density.x
        if self.theta.name in span.low.value.free:
            span = replace(span, low=End(ZERO if sign(self.one, x) > 0 else -INFINITY))
        if self.theta.name in span.high.value.free:
            span = replace(span, high=End(INFINITY))
        return span

    def _bound_theta(self) -> None:
        """An end of the support that moves with theta confines theta, given the sample."""
        x, theta, facts = self.density.x, self.theta, Facts.of(self.draws)
        bounds: dict[str, list[Term]] = {}
        for end, side in ((self.support.low, -1), (self.support.high, 1)):
            if theta.name in end.value.free:
                line = linear(self.one, end.value, theta)
                if not line or not (direction := sign(self.one, line[1])):
                    raise NoMethod(
                        f"No method here handles a support that ends at {plain(end.value)}."
                    )
                extreme = "max" if side * direction > 0 else "min"
                bounds.setdefault(extreme, []).append(tidy(self.one, (x - line[0]) / line[1]))
        for extreme, options in bounds.items():
            each = call(extreme, *options) if options[1:] else options[0]
            if options[1:] and self.one.holds(rel(sum_of(options), "=", 0)):
                each = call("abs", options[1])
            is_lower = extreme == "max"
            meaning: Term = self.across(extreme, each)
            old = self.span.low if is_lower else self.span.high
            op = ">=" if is_lower else "<="
            is_within = facts.holds(self.across("all", rel(each, op, old.value)))
            name = self.fresh(*(("M", "U") if is_lower else ("m", "L")))
            meaning = meaning if is_within else call(extreme, old.value, meaning)
            self._define(name, meaning, [*self.span.ends, ZERO])
            if not Facts.of(self.abstract.givens).holds(bound := rel(name, op, old.value)):
                self.hypotheses.append(bound if old.included else rel(name, op[0], old.value))
            end = End(name, True)
            self.span = replace(self.span, low=end) if is_lower else replace(self.span, high=end)

    def _define(self, name: Sym, meaning: Term, bounds: list[Term]) -> None:
        facts = Facts.of(self.draws)
        self.statistics[name] = meaning
        for bound in dict.fromkeys(bounds):
            if "'oo'" not in bound.key and bound.free.isdisjoint(s.name for s in self.statistics):
                ops = (op for op in (">", "<", ">=", "<=") if facts.holds(rel(meaning, op, bound)))
                self.ranges += [rel(name, op, bound) for op in list(ops)[:1]]

    def _log_likelihood(self) -> tuple[Term, Term]:
        x, theta, one = self.density.x, self.theta, self.one
        terms, rest, by_part = [], [], dict[Product, list[Term]]()
        for term in summands(log_of(one, self.density.formula)):
            if theta.name not in term.free:
                rest.append(term)
            elif x.name not in term.free:
                terms.append(times(self.size, term))
            else:
                for part, coefficient in grouped(one, term, theta).items():
                    by_part.setdefault(part, []).append(coefficient)
        for part, coefficients in by_part.items():
            if x.name in part.term.free:
                raise NoMethod(
                    f"No closed form was found: {plain(written(one, part))} does not let the"
                    f" likelihood be written in {plain(theta)} and a few statistics of the sample."
                )
            if not part.powers:
                rest.append(best(one, sum_of(coefficients)))
            else:
                terms.append(self._summed(sum_of(coefficients)) * part.term)
        facts = Facts.of((*self.abstract.givens, self.span.interior.holding(theta)))
        groups = grouped(facts, sum_of(terms), theta)
        rest_total = [self._total(t) if x.name in t.free else times(self.size, t) for t in rest]
        rest_total += [tidy(facts, groups.pop(Product()))] if Product() in groups else []
        kernel = ordered_sum(tidy(facts, c * part.term) for part, c in groups.items())
        return kernel, ordered_sum(rest_total)

    def _total(self, term: Term) -> Term:
        return -self._total(term.operand) if isinstance(term, Neg) else self.across("sum", term)

    def _summed(self, term: Term) -> Term:
        """The sum of a function over the sample, in terms of a statistic."""
        x, one = self.density.x, self.one
        if x.name not in one.normal(term).free:
            return self.size * one.normal(term)
        if line := linear(one, term, x):
            return self.size * line[0] + line[1] * self._statistic(x)
        for typed in log_of(one, self.density.formula).walk():
            if is_call(typed, "ln") and x.name in typed.free and self.theta.name not in typed.free:
                ratio = factored(one, term).over(one, factored(one, typed)).term
                if x.name not in ratio.free:
                    return ratio * self._statistic(typed)
        steady, varying = separated(one, factored(one, term), x)
        if len(groups := grouped(one, varying.term, x)) == 2 and Product() in groups:
            # A shift is kept only if it gives the statistic a sign, as in ln(x / x_m).
            [(part, c)] = [group for group in groups.items() if group[0].powers]
            has_sign = any(one.holds(rel(varying.term, op, 0)) for op in (">=", "<="))
            if (
                not has_sign
                or is_piecewise(part.term)
                or self.theta.name in self.support.domain.free
            ):
                shifted = c * self._statistic(written(one, part)) + self.size * groups[Product()]
                return steady.term * shifted
        return steady.term * self._statistic(tidy(one, varying.term))

    def _statistic(self, function: Term) -> Term:
        if isinstance(function, Neg):
            return -self._statistic(function.operand)
        meaning = self.across("sum", function)
        for name, known in self.statistics.items():
            if known == meaning:
                return name
        name, bounds = self.fresh("S", "T", "U", "V"), [ZERO]
        if function == self.density.x:
            ends = (end for end in self.fixed_support.ends if "'oo'" not in end.key)
            bounds += [tidy(Facts.of(self.base), self.size * end) for end in ends]
        self._define(name, meaning, bounds)
        return name

    @property
    def abstract(self) -> Context:
        return Context((*self.base, *self.ranges, *self.hypotheses))

    def settled(
        self, attempt: Callable[[Context], T], start: Context | None = None
    ) -> tuple[Context, T]:
        """A condition on the sample that the attempt needs becomes a hypothesis."""
        about = {self.size.name, *(name.name for name in self.statistics)}
        return settled(
            start or self.abstract,
            attempt,
            lambda c: not c.free.isdisjoint(about) and self.theta.name not in c.free,
        )

    def concrete(self, abstract: Context, *more: Term) -> Context:
        """The givens of the page: the sample, the statistics and the hypotheses."""
        definitions = tuple(Rel("=", meaning, name) for name, meaning in self.statistics.items())
        hypotheses = abstract.stated[len(self.base) + len(self.ranges) :]
        defined = (*self.draws, *definitions)
        known = []
        if self.ranges:
            claim = And(tuple(self.ranges))
            shown = Theorem(self.draws, Algebra(self.written_out(claim)))
            proved = Theorem(defined, Algebra(claim), [shown])
            known = [proved]
        return Context((*defined, *hypotheses, *more), known=(*known, *abstract.known))

    def written_out(self, term: Term) -> Term:
        return substitute(term, {name.name: meaning for name, meaning in self.statistics.items()})

    def in_full(self, working: Working) -> Working:
        """End the working with the statistics written out."""
        if (line := self.written_out(rebuilt(working.line, self._as_average))) != working.line:
            used = [name for name in self.statistics if name.name in working.line.free]
            why = ("definition of ", *listed(used))
            working.then(line, why)
        return working

    def _as_average(self, term: Term) -> Term | None:
        if isinstance(term, Add | Mul):  # a sum goes last, where its reach is plain
            parts = [rebuilt(part, self._as_average) for part in term.children]
            moved = sorted(parts, key=lambda part: part in self.statistics)
            return type(term)(tuple(parts if isinstance(moved[0], Neg) else moved))
        if isinstance(term, Div) and not any(isinstance(p, Add) for p in term.walk()):
            factors = (
                term.numerator.factors if isinstance(term.numerator, Mul) else [term.numerator]
            )
            totals = [factor for factor in factors if factor in self.statistics]
            if len(totals) == 1 and self.statistics.keys().isdisjoint(term.denominator.walk()):
                rest = product_of(factor for factor in factors if factor not in totals)
                return rest / term.denominator * totals[0]
        return None

    def confinement(self) -> Iterator[Prose]:
        if self.span != self.prior_span:
            inside = self.span.holding(self.theta)
            yield (
                "The likelihood is zero unless every draw is in the support, so take ",
                inside,
                ".",
            )
