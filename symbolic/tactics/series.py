"""The next move for a sum or product. A summand is known by the ratio of its successive terms."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import Linearity, Shift, Split
from symbolic.lemmas import series as lemmas
from symbolic.lemmas.sums import binomial_theorem
from symbolic.present.page import Cite
from symbolic.present.tidy import whole
from symbolic.proof import Derivation
from symbolic.proof.citing import axiom
from symbolic.proof.tools import Givens, algebra, chain, inside, rewrite
from symbolic.tactics.antiderivatives import partial_fractions, require_nonzero
from symbolic.tactics.forms import neat, ordered_sum, tidy, written
from symbolic.tactics.kernels import Kernel, Lemma, as_combination, by_kernel, evaluation
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import (
    factored,
    grouped,
    polynomial,
    product_of,
    separated,
    sum_of,
    summands,
)
from symbolic.tactics.ranges import Span
from symbolic.tactics.refusals import CannotDerive, NoMethod, named
from symbolic.tactics.substitutions import cleaned
from symbolic.tactics.summands import Summand
from symbolic.tactics.working import Link, put
from symbolic.terms.binding import body_at, substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Bind,
    Neg,
    Range,
    Rel,
    Term,
    call,
    lift,
    rel,
)

MOST_WRITTEN_OUT = 12
MOST_SUMMED = 400
MOST_ADDED_BACK = 6
MOST_DEGREE = 12
BY_INDEX = ("x", lambda k: k)


@cache
def _axiom(name: str) -> Lemma:
    page = axiom(f"{name}_series", f"the {name.replace('_', ' ')} series")
    return lambda: page


def next_move(binder: Bind, givens: Givens) -> Link:
    if link := _written_out(binder, givens, MOST_WRITTEN_OUT):
        return link
    series = Series(binder, givens)
    moves = (series.at_a_break, series.by_kernel, series.telescoped, series.multiplied_out)
    for move in moves if binder.op == "sum" else (series.telescoped_product,):
        if link := move():
            return link
    if link := _written_out(binder, givens, MOST_SUMMED):
        return link
    raise NoMethod(f"No method here finds {named(binder)}.")


def _of_degree(lemma: Lemma, values: dict[str, Term], j: int) -> tuple[Kernel, dict[str, Term]]:
    """A known sum whose terms are the lemma's times a polynomial of degree j."""
    if lemma is lemmas.vandermonde:
        return Kernel(lemmas.vandermonde_moment(j)), values
    moved = {"a": values["a"] + j} | ({"b": values["b"] - j} if "r" in values else {})
    return Kernel(lemma), values | moved


def _written_out(binder: Bind, givens: Givens, most: int) -> Link | None:
    facts = Facts.of(givens)
    if (points := Span.of(binder.domain).points(facts, most)) is None:
        return None
    terms = [tidy(facts, resolved(facts, body_at(binder, point))) for point in points]
    value = ordered_sum(terms) if binder.op == "sum" else product_of(terms)
    value = value if len(terms) <= MOST_WRITTEN_OUT else tidy(facts, value)
    return Link(algebra(givens, binder, value), (f"write out the {binder.op}",))


class Series:
    def __init__(self, binder: Bind, givens: Givens) -> None:
        self.binder, self.givens, self.k = binder, givens, binder.variable
        self.outer, self.facts = Facts.of(givens), Facts.of(inside(givens, binder))
        self.low, self.high = binder.domain.children
        self.summand = Summand.of(self.facts, binder.body, self.k)

    def _gap(self, upper: Term, lower: Term) -> int | None:
        return whole(self.outer.normal(upper - lower))

    def _tidied(self, theorem: Theorem) -> Theorem:
        """The theorem with the limits and the terms of its new sums worked out."""

        def tidied(term: Term) -> Term:
            if not isinstance(term, Bind):
                return term.map(tidied)
            ends = (e if "'oo'" in e.key else tidy(self.outer, e) for e in term.domain.children)
            facts = Facts.of(inside(self.givens, term))
            return Bind(
                term.op, term.variable, Range(*ends), neat(facts, resolved(facts, term.body))
            )

        same = algebra(self.givens, theorem.right, tidied(theorem.right))
        return chain(self.givens, theorem, same)

    def _shifted(self, offset: Term, reverse: bool = False) -> Link:
        offset = tidy(self.outer, offset)
        theorem = self._tidied(Theorem(self.givens, Shift(self.binder, offset, reverse)))
        value = ordered_sum([Neg(self.k) if reverse else self.k, offset])
        return Link(theorem, ("write ", value, " for ", self.k))

    def at_a_break(self) -> Link | None:
        if self.low == -INFINITY and self.high != INFINITY:
            return self._shifted(self.high, reverse=True)
        for point in breaks(self.facts, self.binder.body, self.k):
            for cut in (point, point + 1):
                with suppress(Refusal):
                    if self.outer.holds(rel(self.low, "<", cut)):
                        cut = tidy(self.outer, cut)
                        theorem = self._tidied(Theorem(self.givens, Split(self.binder, cut)))
                        return Link(theorem, ("split the sum at ", Rel("=", self.k, cut)))
        if self.facts.normal(self.binder.body) == ZERO:
            return Link(algebra(self.givens, self.binder, ZERO), ("every term is zero",))
        return None

    def _kernels(self, s: Summand) -> Iterator[tuple[Lemma, Term, dict[str, Term]]]:
        """Each lemma that fits, the index at which the sum would have to start, and its values.

        The values are right once that index is the lemma's own.
        """
        shape = tuple(map(len, (s.above, s.below, s.falling_above, s.falling_below)))
        is_flat = self.outer.holds(rel(s.ratio, "=", 1))
        factorials = [c for c in s.below if self._gap(self.low, 1 - c) in range(MOST_ADDED_BACK)]
        start = 1 - factorials[0] if factorials else None
        others = list(s.below)
        if factorials:
            others.remove(factorials[0])
        if self.high == INFINITY:
            if shape == (0, 0, 0, 0):
                yield lemmas.geometric_series, self.low, {"x": s.ratio}
            if shape == (1, 1, 0, 0) and is_flat:
                values = {"r": ONE, "a": s.above[0], "b": s.below[0] - s.above[0]}
                yield lemmas.beta_series, self.low, values
            if shape == (0, 1, 0, 0) and start:
                yield _axiom("exponential"), start, {"x": s.ratio}
            if shape == (1, 1, 0, 0) and self._gap(s.below[0], s.above[0]) == 1:
                yield _axiom("logarithmic"), 1 - s.above[0], {"x": s.ratio}
            if (
                shape == (1, 1, 0, 0)
                and start
                and not self.outer.holds(rel(s.above[0], "<=", -start))
            ):
                yield _axiom("negative_binomial"), start, {"a": s.above[0], "x": s.ratio}
            if shape == (2, 2, 0, 0) and start and is_flat:
                for r, a in (s.above, s.above[::-1]):
                    if self.outer.holds(rel(others[0], ">", a)):
                        yield lemmas.beta_series, start, {"r": r, "a": a, "b": others[0] - a}
        elif start and (ends := [c for c in s.falling_below if self._gap(c - 1, self.high) == 0]):
            if shape == (0, 1, 0, 1):
                yield binomial_theorem, start, {"N": self.high, "x": s.rising, "y": s.falling}
            if shape == (1, 1, 1, 1) and is_flat:
                values = {"N": self.high, "a": s.above[0], "b": s.falling_above[0] - self.high}
                yield lemmas.beta_binomial_sum, start, values
            if shape == (0, 2, 0, 2) and is_flat:
                [other] = [c for c in s.falling_below if c != ends[0]] or ends[:1]
                values = {"N": self.high, "A": other - 1, "C": others[0] - 1 + self.high}
                yield lemmas.vandermonde, start, values

    def by_kernel(self) -> Link | None:
        if self.low == -INFINITY:
            return None
        if link := self._zeta():
            return link
        if self.summand is None:
            return None
        for lemma, start, values in self._kernels(self.summand):
            left = lemma().statement.children[0]
            assert isinstance(left, Bind)
            first = left.domain.children[0]
            if self._gap(start, first) != 0:
                return self._shifted(start - first)
            if self._gap(self.low, first) == 0:
                return self._weighted(lemma, values)
            if self._gap(self.low, first) in range(MOST_ADDED_BACK):
                return self._added_back(first)
        return None

    def _zeta(self) -> Link | None:
        if self.high != INFINITY or self._gap(self.low, ONE) not in range(-1, MOST_ADDED_BACK):
            return None
        match separated(self.facts, factored(self.facts, self.binder.body), self.k)[1].powers:
            case ((base, exponent),) if self.k.name not in exponent.free:
                if base == self.k and self._gap(self.low, ONE) == 0:
                    return by_kernel(
                        Kernel(_axiom("zeta")), {"a": -exponent}, self.binder, self.givens
                    )
                if base == self.k and self._gap(self.low, ZERO):
                    return self._added_back(ONE)
                if (offset := whole(self.facts.normal(self.k - base))) and (
                    whole(exponent) or -1
                ) < 0:
                    return self._shifted(lift(offset))
        return None

    def _added_back(self, first: Term) -> Link:
        try:
            split = Theorem(self.givens, Split(self.binder, first))
        except Refusal:  # k (k - 1)! has to become k! before k may be 0
            tidied = Bind("sum", self.k, self.binder.domain, tidy(self.facts, self.binder.body))
            same = algebra(self.givens, self.binder, tidied)
            split = chain(self.givens, same, Theorem(self.givens, Split(tidied, first)))
        surplus = split.right.children[1].children[0]
        assert isinstance(surplus, Bind)
        assert (terms := _written_out(surplus, self.givens, MOST_ADDED_BACK))
        theorem = chain(
            self.givens, split, rewrite(self.givens, split.right, (1, 0), terms.theorem)
        )
        return Link(theorem, ("start at ", Rel("=", self.k, first), ", and take away the surplus"))

    def _weighted(self, lemma: Lemma, values: dict[str, Term]) -> Link | None:
        """The summand is a polynomial times the lemma's."""
        left = lemma().statement.children[0]
        assert isinstance(left, Bind)
        plain = evaluation(Kernel(lemma), values, self.binder, self.givens)
        weight = self._weight(plain)
        if weight is None or len(weight) > MOST_DEGREE:
            return None
        parts = []
        if "x" in values:
            for j, coefficient in reversed(list(enumerate(weight))):
                if coefficient != ZERO:
                    kernel = Kernel(lemma, (BY_INDEX,) * j)
                    link = evaluation(kernel, values, self.binder, self.givens) if j else plain
                    parts.append((tidy(self.outer, coefficient), link))
            return as_combination(self.binder, parts, self.givens)
        rest = self._polynomial(weight)
        for j in reversed(range(len(weight))):
            link = evaluation(*_of_degree(lemma, values, j), self.binder, self.givens)
            basis = self._ratio(link.theorem.left.children[2], plain)
            ours, theirs = (
                polynomial(self.facts, rest, self.k),
                polynomial(self.facts, basis, self.k),
            )
            if ours is None or theirs is None:
                return None
            if len(ours) > j and ours[j] != ZERO:
                parts.append((coefficient := tidy(self.outer, ours[j] / theirs[j]), link))
                rest = rest - coefficient * basis
        return as_combination(self.binder, parts, self.givens)

    def _polynomial(self, coefficients: list[Term]) -> Term:
        return sum_of(c * self.k**j for j, c in enumerate(coefficients))

    def _ratio(self, body: Term, plain: Link) -> Term:
        theirs = factored(self.facts, plain.theorem.left.children[2])
        return factored(self.facts, body).over(self.facts, theirs).term

    def _weight(self, plain: Link) -> list[Term] | None:
        return polynomial(self.facts, self._ratio(self.binder.body, plain), self.k)

    def multiplied_out(self) -> Link | None:
        groups = grouped(self.facts, self.binder.body, self.k)
        parts, why = [(c, part) for part, c in groups.items()], "multiply out, and split the sum"
        if len(parts) == 1:
            [(constant, whole_term)] = parts
            fractions = partial_fractions(self.facts, whole_term, self.k)
            parts, why = [(constant * c, part) for c, part in fractions], "partial fractions"
        if len(parts) < 2:
            return None
        coefficients = tuple(tidy(self.outer, c) for c, _ in parts)
        bodies = tuple(written(self.facts, part) for _, part in parts)
        return Link(Theorem(self.givens, Linearity(self.binder, coefficients, bodies)), (why,))

    def _antidifferences(self) -> Iterator[Term]:
        """Guesses at F with F(k + 1) - F(k) the summand."""
        k, s, body = self.k, self.summand, self.binder.body
        if s and not (s.falling_above or s.falling_below) and len(s.above) == len(s.below) <= 1:
            core, up, down = s.ratio**k, s.ratio, ONE
            if s.above:
                core *= call("gamma", k + s.above[0]) / call("gamma", k + s.below[0])
                up, down = s.ratio * (k + s.above[0]), k + s.below[0] - 1
            if summed := self._summed(self.facts.normal(body / core), up, down):
                yield summed * down * core
        for written_as in (body, self.facts.normal(body)):
            if isinstance(written_as, Add):
                yield from (-part for part in summands(written_as))
                yield from (part for part in summands(written_as) if part != body)

    def _summed(self, weight: Term, up: Term = ONE, down: Term = ONE) -> Term | None:
        """A polynomial Q with up Q(k + 1) - down Q(k) = weight, from the top coefficient down."""
        k, facts, parts = self.k, self.facts, []
        if (rest := polynomial(facts, weight, k)) is None or len(rest) > MOST_DEGREE:
            return None
        for j in reversed(range(len(rest) + 1)):
            image = up * (k + 1) ** j - down * k**j
            ours, theirs = polynomial(facts, weight, k) or [], polynomial(facts, image, k) or []
            if len(ours) == len(theirs) and theirs[-1] != ZERO:
                coefficient = self.outer.normal(ours[-1] / require_nonzero(self.outer, theirs[-1]))
                parts.append(coefficient * k**j)
                weight = facts.normal(weight - coefficient * image)
        return sum_of(parts) if weight == ZERO else None

    def telescoped(self) -> Link | None:
        if self.high == INFINITY or self.low == -INFINITY:
            return None
        steady = separated(self.facts, factored(self.facts, self.binder.body), self.k)[0]
        if steady.powers and self.summand:
            return Link(cleaned(self.binder, self.givens), ("take constants out of the sum",))
        for function in self._antidifferences():
            with suppress(Refusal):
                return self._telescope(lemmas.telescoping_sum(), function)
        return None

    def telescoped_product(self) -> Link | None:
        k, parts = self.k, list[Term]()
        if self.high == INFINITY or self.low == -INFINITY:
            return None
        steady, varying = separated(self.facts, factored(self.facts, self.binder.body), k)
        for base, exponent in varying.powers:
            if k.name not in base.free and (summed := self._summed(exponent)):
                parts.append(base**summed)
                continue
            match polynomial(self.facts, base, k):
                case [_, slope] if self.outer.holds(rel(slope, ">", 0)):
                    parts.append((slope**k * call("gamma", base / slope)) ** exponent)
                case [_, slope] if self.outer.holds(rel(slope, "<", 0)):
                    parts.append(((-slope) ** k / call("gamma", 1 - base / slope)) ** exponent)
                case _:
                    return None
        return self._telescope(lemmas.telescoping_product(), product_of([steady.term**k, *parts]))

    def _telescope(self, lemma: Derivation, function: Term) -> Link:
        givens, k, general = self.givens, self.k, lemma.theorem
        assert general
        count = self.outer.normal(self.high - self.low + 1)
        if not self.outer.holds(rel(count, ">=", 0)):
            raise CannotDerive(f"The range of {named(self.binder)} may run backwards.")
        entry = substitute(function, {k.name: k + self.low - 1})
        vector = Bind("vector", k, Range(ONE, count + 1), entry)
        found = put(general, {"N": count, "c": vector}, givens)
        shifted = Theorem(givens, Shift(self.binder, self.low - 1)).right
        assert isinstance(shifted, Bind) and isinstance(found.left, Bind)
        counted = Bind(shifted.op, shifted.variable, Range(ONE, count), shifted.body)
        terms = algebra(
            inside(givens, counted), counted.body, body_at(found.left, counted.variable)
        )
        theorem = chain(
            givens,
            Theorem(givens, Shift(self.binder, self.low - 1)),
            algebra(givens, shifted, counted),
            rewrite(givens, counted, (2,), terms),
            found,
            algebra(givens, found.right, found.right.map(lambda part: tidy(self.outer, part))),
        )
        cited = Cite(lemma.id, lemma.name)
        return Link(theorem, (cited, " for ", tidy(self.facts, function)), (lemma,))
