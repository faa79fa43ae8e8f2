"""The next move for an integral: a kernel if one fits, or else a step towards one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import FundamentalTheorem, Linearity, Split
from symbolic.lemmas import gaussian, kernels
from symbolic.lemmas.integrals import beta_integral, gamma_integral
from symbolic.present.tidy import whole
from symbolic.proof.tools import Givens, algebra, chain, inside, rewrite
from symbolic.tactics.antiderivatives import antiderivative
from symbolic.tactics.forms import has_logarithm, neat, tidy, written
from symbolic.tactics.kernels import Kernel, by_kernel
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import (
    Product,
    factored,
    grouped,
    is_call,
    linear,
    logarithm,
    polynomial,
    power_of,
    product_of,
    rate_of,
    separated,
    sign,
)
from symbolic.tactics.refusals import NoMethod, named, require_convergence
from symbolic.tactics.substitutions import POSITIVE, UNIT, Changes, cleaned, magnitude
from symbolic.tactics.working import Link
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    REALS,
    TWO,
    ZERO,
    Add,
    Bind,
    Interval,
    Member,
    Pow,
    Rel,
    Term,
    call,
    rel,
)

MOST_WEIGHTS = 4
GAUSSIAN = (
    gaussian.gaussian_integral,
    gaussian.odd_gaussian_integral,
    gaussian.second_gaussian_integral,
)


def _ln(x: Term) -> Term:
    return call("ln", x)


# For each base of a kernel: the parameter in its exponent, and what differentiating brings down.
Weight = tuple[str, Callable[[Term], Term]]
BY_A: Weight = ("a", _ln)
BY_MINUS_A: Weight = ("a", lambda x: -_ln(x))
BY_B: Weight = ("b", lambda x: _ln(1 - x))
BY_C: Weight = ("c", lambda x: -_ln(1 + x))
TOWARDS: Weight = ("a", lambda x: -x)
SQUARED: Weight = ("a", lambda x: -(x**2))
INWARDS: Weight = ("b", lambda x: -(1 / x))


def next_move(binder: Bind, givens: Givens) -> Link:
    integral = Integral(binder, givens)
    for move in (
        integral.at_a_break,
        integral.by_antiderivative,
        integral.by_kernel,
        integral.mixture,
        integral.onto_the_unit_interval,
        integral.in_the_odds,
        integral.nested_function,
        integral.centred,
        integral.folded,
        integral.inverted,
        integral.power,
        integral.from_zero,
        integral.scaled,
        integral.multiplied_out,
    ):
        with suppress(Refusal):
            if link := move():
                return link
    raise NoMethod(f"No method here finds {named(binder)}.")


class Integral:
    """The integrand is a constant times `powers` times e^`exponent`."""

    def __init__(self, binder: Bind, givens: Givens) -> None:
        self.binder, self.givens, self.x = binder, givens, binder.variable
        self.outer, self.facts = Facts.of(givens), Facts.of(inside(givens, binder))
        self.low, self.high = (
            end if end in REALS.children else self.outer.normal(end)
            for end in binder.domain.children
        )
        self.span = Interval(self.low, self.high)
        self.is_finite = self.low != -INFINITY and self.high != INFINITY
        self.changes = Changes(binder, givens)

    @cached_property
    def parts(self) -> tuple[Product, Product]:
        return separated(self.facts, factored(self.facts, self.binder.body), self.x)

    @cached_property
    def powers(self) -> dict[Term, Term]:
        return {base: e for base, e in self.parts[1].powers if self._varies(base)}

    @cached_property
    def exponent(self) -> Term:
        return logarithm(power for power in self.parts[1].powers if power[0] not in self.powers)

    @cached_property
    def weights(self) -> dict[Term, Term]:
        """The factors that can be multiplied out."""
        return {b: e for b, e in self.powers.items() if isinstance(b, Add) and (whole(e) or 0) > 0}

    @cached_property
    def core(self) -> list[Term]:
        """The bases that multiplying out will not remove, with those under a logarithm."""
        found = []
        for base, exponent in self.powers.items():
            if (whole(exponent) or 0) <= 0:
                found.append(base)
            else:
                found += [part.children[0] for part in base.walk() if is_call(part, "ln")]
        return [base for base in dict.fromkeys(found) if self._varies(base)]

    def _varies(self, term: Term) -> bool:
        return self.x.name in term.free

    def _nested(self) -> Iterator[Term]:
        """What depends on x within the exponent or within a base of the core."""
        for term in (self.facts.normal(self.exponent), *self.core):
            yield from (part for part in term.walk() if self._varies(part))

    def _root(self, base: Term) -> Term | None:
        line = linear(self.facts, base, self.x)
        return self.outer.normal(-line[0] / line[1]) if line and sign(self.outer, line[1]) else None

    def _split(self, point: Term) -> Theorem:
        return Theorem(self.givens, Split(self.binder, point))

    def at_a_break(self) -> Link | None:
        is_in_logarithm = self.span == POSITIVE and _ln(self.x) in self._nested()
        for point in () if is_in_logarithm else breaks(self.facts, self.binder.body, self.x):
            if self.outer.holds(Member(point, self.span)):
                theorem = self._split(point)
                for n, part in enumerate(theorem.right.children):
                    assert isinstance(part, Bind)
                    body = resolved(Facts.of(inside(self.givens, part)), part.body)
                    same = algebra(self.givens, part, Bind(part.op, self.x, part.domain, body))
                    moved = rewrite(self.givens, theorem.right, (n,), same)
                    theorem = chain(self.givens, theorem, moved)
                return Link(theorem, ("split the integral at ", Rel("=", self.x, point)))
        if not self.parts[0].coefficient:
            return Link(algebra(self.givens, self.binder, ZERO), ("the integrand is zero",))
        return None

    def by_antiderivative(self) -> Link | None:
        ends = (self.low, self.high)
        if not self.is_finite or any(self._root(base) in ends for base in self.core):
            return None
        if (function := antiderivative(self.facts, self.binder.body, self.x)) is None:
            return None
        with suppress(Refusal):
            theorem = Theorem(self.givens, FundamentalTheorem(self.binder, function))
            value = algebra(self.givens, theorem.right, neat(self.outer, theorem.right))
            return Link(chain(self.givens, theorem, value), ("an antiderivative is ", function))
        return None

    def _matched(self, *bases: tuple[Term, Weight]) -> tuple[list[Term], tuple[Weight, ...]] | None:
        """The exponents of these bases and the weights for their logarithms, if that is all."""
        rest, exponents, weights = dict(self.powers), [], list[Weight]()
        for base, weight in bases:
            base = self.facts.normal(base)
            exponents.append(rest.pop(base, ZERO))
            if (count := whole(rest.pop(_ln(base), ZERO))) not in range(MOST_WEIGHTS + 1):
                return None
            weights += [weight] * (count or 0)
        return None if rest or any(map(self._varies, exponents)) else (exponents, tuple(weights))

    def by_kernel(self) -> Link | None:
        for kernel, values in self._kernels():
            return by_kernel(kernel, values, self.binder, self.givens)
        return None

    def _kernels(self) -> Iterator[tuple[Kernel, dict[str, Term]]]:
        x, low, high = self.x, self.low, self.high
        if self.exponent != ZERO:
            yield from self._exponential_kernels()
        elif self.span == POSITIVE:
            if found := self._matched((x, BY_A), (1 + x, BY_C)):
                (p, q), by = found
                yield Kernel(kernels.half_line_beta_integral, by), {"a": p + 1, "c": -q}
        elif low == ZERO:
            if found := self._matched((x, BY_A)):
                yield Kernel(kernels.power_rule, found[1]), {"a": found[0][0] + 1, "c": high}
            if high == ONE and (found := self._matched((x, BY_A), (1 - x, BY_B))):
                (p, q), by = found
                yield Kernel(beta_integral, by), {"a": p + 1, "b": q + 1}
        elif high == INFINITY and self.outer.holds(rel(low, ">=", 0)):
            if not (found := self._matched((x, BY_MINUS_A))):
                return
            yield Kernel(kernels.power_tail, found[1]), {"a": -found[0][0] - 1, "c": low}

    def _exponential_kernels(self) -> Iterator[tuple[Kernel, dict[str, Term]]]:
        terms = grouped(self.facts, self.exponent, self.x)
        degrees = {power_of(varying, self.x): c for varying, c in terms.items()}
        n = whole(self.powers.get(self.x, ZERO))
        if set(degrees) == {TWO} and set(self.powers) <= {self.x} and n is not None and n >= 0:
            values = {"a": -degrees[TWO]}
            if self.span == REALS and n < len(GAUSSIAN):
                yield Kernel(GAUSSIAN[n]), values
            if self.high == INFINITY and self.low not in (ZERO, -INFINITY) and n <= MOST_WEIGHTS:
                lemma = kernels.odd_gaussian_tail if n % 2 else kernels.gaussian_tail
                yield Kernel(lemma, (SQUARED,) * (n // 2)), values | {"c": self.low}
        if self.span == POSITIVE and (found := self._matched((self.x, BY_A))):
            (p,), by = found
            if set(degrees) == {ONE}:
                yield Kernel(gamma_integral, by), {"a": p + 1, "b": -degrees[ONE]}
            n = whole(self.outer.normal(p + ONE / 2))
            if set(degrees) == {ONE, -ONE} and not by and n is not None and abs(n) <= MOST_WEIGHTS:
                by = (TOWARDS if n > 0 else INWARDS,) * abs(n)
                values = {"a": -degrees[ONE], "b": -degrees[-ONE]}
                yield Kernel(kernels.reciprocal_integral, by), values

    def mixture(self) -> Link | None:
        """Terms with different exponentials each want their own change of variable."""
        for base in self.weights:
            parts = [part for part in base.walk() if self._varies(part)]
            grows = any(isinstance(part, Pow) and self._varies(part.exponent) for part in parts)
            if grows and not any(is_call(part, "ln") for part in parts):
                return self.multiplied_out()
        return None

    def onto_the_unit_interval(self) -> Link | None:
        if not self.is_finite or self.exponent != ZERO or self.span == UNIT:
            return None
        is_even = self.core == [self.facts.normal(self.high**2 - self.x**2)]
        if is_even and not has_logarithm(self.binder):
            return None  # it is better folded
        at_ends = self.facts.normal((self.x - self.low) * (self.high - self.x))
        for base in self.core:
            is_both = self.x.name not in self.facts.normal(at_ends / base).free
            if not is_both and self._root(base) not in (self.low, self.high):
                return None
        return self.changes.affine(self.low, self.high - self.low) if self.core else None

    def in_the_odds(self) -> Link | None:
        """On the half-line the factor 1 - x is gone, which leaves room for another."""
        complement = self.facts.normal(1 - self.x)
        if self.span != UNIT or complement not in self.core:
            return None
        has_third = len(self.core) == 3 and all(map(self._root, self.core))
        in_exponent = _ln(complement).key in self.facts.normal(self.exponent).key
        return self.changes.odds() if has_third or in_exponent else None

    def _ratios(self) -> Iterator[tuple[Term, Product]]:
        """Each term c f(x) of the exponent, and of each base that is a multiple of 1 + c f."""
        for varying, c in grouped(self.facts, self.exponent, self.x).items():
            yield c, varying
        for base in self.core:
            groups = sorted(grouped(self.facts, base, self.x).items(), key=self._leads)
            if len(groups) == 2:
                (first, a), (second, b) = groups
                yield b / a, second.over(self.facts, first)

    def _leads(self, group: tuple[Product, Term]) -> tuple[bool, int]:
        return sign(self.facts, group[1]) < 0, len(group[0].powers)

    def nested_function(self) -> Link | None:
        if any(isinstance(part, Pow) and self._varies(part.exponent) for part in self._nested()):
            for c, varying in self._ratios():
                if rate := rate_of(self.facts, varying, self.x):
                    return self.changes.exponential(magnitude(self.outer, c), rate)
        if _ln(self.x) in self._nested():
            falls = self.outer.holds(rel(self.high, "<=", 1))
            return self.changes.logarithmic(-ONE if falls else ONE)
        return None

    def centred(self) -> Link | None:
        """Measure from the point about which the integrand is a simple function."""
        inner = [part.base for part in self._nested() if isinstance(part, Pow)]
        alone = len(self.core) == 1 and self.exponent == ZERO and self.is_finite
        for base in inner + self.core * (self.x not in self.core):
            root = self._root(base) if isinstance(base, Add) else None
            if root and (base in inner or alone or root in (self.low, self.high)):
                return self.changes.affine(
                    root, -ONE if sign(self.facts, self.x - root) < 0 else ONE
                )
        alike = len({self.powers.get(base) for base in self.core}) == 1 and self.is_finite
        alike &= not all(self._root(base) in (self.low, self.high) for base in self.core)
        for term in (self.exponent, *([product_of(self.core)] if alike else self.core)):
            match polynomial(self.facts, term, self.x):
                case [_, b, a] if b != ZERO:
                    if term is self.exponent and not self.is_finite:
                        require_convergence(self.givens, [rel(a, "<", 0)], self.binder)
                    centre = self.outer.normal(-b / (2 * a))
                    squares = (p.base for p in self.binder.body.walk() if isinstance(p, Pow))
                    is_done = any(isinstance(s, Add) and self._root(s) == centre for s in squares)
                    lead = () if is_done else ("complete the square, and ",)
                    return self.changes.affine(centre, ONE, lead)
        return None

    def folded(self) -> Link | None:
        """Bring the integral to the positive side."""
        if self.outer.holds(rel(self.high, "<=", 0)):
            return self.changes.affine(ZERO, -ONE)
        if self.low == -INFINITY and self.high != INFINITY:
            return self.changes.affine(self.high, -ONE)
        if not self.outer.holds(Member(ZERO, self.span)):
            return None
        if self.weights:
            return self.multiplied_out()
        halves = self._split(ZERO)
        left, right = halves.right.children
        assert isinstance(left, Bind) and isinstance(right, Bind)
        mirror = Changes(left, self.givens).affine(ZERO, -ONE)
        first = rewrite(self.givens, halves.right, (0,), mirror.theorem)
        second = rewrite(self.givens, first.right, (1,), cleaned(right, self.givens))
        why = ("split at ", ZERO, ", and on the left ", *mirror.why)
        return Link(chain(self.givens, halves, first, second), why)

    def power(self) -> Link | None:
        terms = grouped(self.facts, self.exponent, self.x)
        if len(terms) > 1:
            return None
        for c, varying in islice(self._ratios(), 1 if terms else None):
            p = power_of(varying, self.x)
            if p is None or p == ONE or not self.outer.holds(rel(self.low, ">=", 0)):
                continue
            if terms and self.weights and self.low != ZERO:
                return self.multiplied_out()
            if terms and self.span == POSITIVE:
                require_convergence(self.givens, [rel(c, "<", 0)], self.binder)
            return self.changes.power(magnitude(self.outer, c), p)
        return None

    def from_zero(self) -> Link | None:
        if self.low in (ZERO, -INFINITY) or (self.weights and self.core in ([], [self.x])):
            return None
        if not linear(self.facts, self.exponent, self.x) and self.exponent != ZERO:
            return None
        if not all(map(self._root, self.core)) or (self.x in self.core and self.exponent != ZERO):
            return None
        return self.changes.affine(self.low, ONE)

    def scaled(self) -> Link | None:
        if self.exponent != ZERO or len([base for base in self.core if base != self.x]) != 1:
            return None
        for c, varying in self._ratios():
            if power_of(varying, self.x) == ONE and (c := magnitude(self.outer, c)) != ONE:
                return self.changes.affine(ZERO, 1 / c)
        return None

    def inverted(self) -> Link | None:
        """A rational function on a tail is one on a finite stretch, and has an antiderivative."""
        if self.high != INFINITY or self.low == -INFINITY or self.exponent != ZERO:
            return None
        poles = self.core if self.low != ZERO else [base for base in self.core if base != self.x]
        degrees = [polynomial(self.facts, base, self.x) for base in self.powers]
        if None in degrees or None in map(whole, self.powers.values()) or not poles:
            return None
        if any(self._root(base) == self.low for base in self.core):
            return None
        if len(poles) == 1 and (self.low == ZERO or self._root(poles[0])):
            return None  # a beta integral
        if self.outer.holds(rel(self.low, ">", 0)):
            return self.changes.power(ONE, -ONE)
        return self.changes.affine(self.low - 1, ONE)

    def multiplied_out(self) -> Link | None:
        ends = (self.low, self.high)
        weights = {b: e for b, e in self.weights.items() if self._root(b) not in ends}
        if not (weights := weights or self.weights):
            return None
        steady, varying = self.parts
        rest = varying.over(self.facts, chosen := Product(powers=tuple(weights.items())))
        coefficients, bodies = [], []
        for part, coefficient in grouped(self.facts, chosen.term, self.x).items():
            more, body = separated(self.facts, factored(self.facts, part.term * rest.term), self.x)
            coefficients.append(tidy(self.outer, coefficient * steady.term * more.term))
            bodies.append(written(self.facts, body))
        rule = Linearity(self.binder, tuple(coefficients), tuple(bodies))
        return Link(Theorem(self.givens, rule), ("multiply out, and split the integral",))
