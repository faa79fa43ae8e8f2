"""Find where a function of one variable is greatest, and prove that it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import FirstDerivativeTest
from symbolic.kernel.rules import Algebra, ByCases, Generalise, Specialise, givens_inside
from symbolic.kernel.statements import negation
from symbolic.kernel.theorem import relation
from symbolic.present.page import Prose
from symbolic.present.tidy import whole
from symbolic.proof import Context, prove
from symbolic.proof.derivation import Claim, Display, Names, Step
from symbolic.proof.tools import Givens, algebra, chain, discharge, flipped
from symbolic.syntax import plain
from symbolic.tactics.forms import MIRRORED, tidy
from symbolic.tactics.logarithms import slope_of
from symbolic.tactics.pieces import breaks, resolved
from symbolic.tactics.products import (
    Product,
    factored,
    grouped,
    is_call,
    linear,
    polynomial,
    power_of,
    rate_of,
    sign,
)
from symbolic.tactics.ranges import End, Span
from symbolic.tactics.refusals import CannotDerive, Depends, Needs, NoMethod
from symbolic.tactics.working import Working, put
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Add,
    And,
    Bind,
    Interval,
    Member,
    Mul,
    Rel,
    Sym,
    Term,
    call,
    derivative,
    rel,
)


@dataclass(frozen=True)
class Peak:
    """`theorem` says that the function is no higher than at `point`, wherever `within` holds."""

    point: Term
    within: Term
    theorem: Theorem
    parts: tuple[Prose | Display, ...]
    names: Names

    def claim(self, context: Context) -> Claim:
        theorem = context.closed(discharge(context.givens, self.theorem))
        return Claim(theorem.statement, theorem, self.names)


def subscripted(symbol: Sym, word: str) -> Sym:
    return Sym(symbol.name + word if "_" in symbol.name else f"{symbol.name}_{word}")


@dataclass(frozen=True)
class _Root:
    """Where the slope changes sign. `slope` shows that it does, in terms of a letter for it."""

    point: Term
    slope: Term | None = None


class Maximiser:
    """`label` names the function on the page, `name` its peak, and `what` it in messages."""

    def __init__(
        self, function: Term, x: Sym, span: Span, givens: Givens, label: Term, name: Sym, what: str
    ) -> None:
        self.function, self.x, self.span, self.givens = function, x, span, givens
        self.label, self.name, self.what = label, name, what
        self.within = (*givens, span.interior.holding(x))
        self.outer, self.facts = Facts.of(givens), Facts.of(self.within)
        self.smooth = resolved(self.facts, function)
        self.r = fresh("r", And((function, *self.within)).free)

    def peak(self) -> Peak:
        x = self.x
        for point in breaks(self.facts, self.function, x):
            if self.outer.holds(Member(point, self.span.interior.domain)):
                with suppress(Refusal):
                    return self._concluded(_Root(point), ())
        if breaks(self.facts, self.function, x) and self.smooth == self.function:
            raise NoMethod(f"The {self.what} has corners, and no method here finds the highest.")
        names = ((self.label, self.function),) * (self.function != x)
        working = Working(self.within, derivative(self.function, x), names=names)
        working.then(slope_of(self.facts, self.smooth, x), ("differentiate",))
        try:
            root = self._root(working.line)
            with suppress(Refusal):
                if not isinstance(product := tidy(self.facts, working.line), Add):
                    working.then(product)
            return self._concluded(root, (working.display, *self._solving(working.line, root)))
        except Refusal:
            reason = f"No point could be proved to be the maximum of the {self.what}."
            raise NoMethod(reason, working.steps) from None
        except CannotDerive as error:
            error.steps = tuple(working.steps)
            raise

    def _require(self, claim: Term) -> None:
        if not self.outer.holds(claim):
            raise Needs(f"A maximum of the {self.what} inside the range", claim, self.outer)

    def _root(self, slope: Term) -> _Root:
        x, product = self.x, factored(self.facts, slope)
        if not product.coefficient:
            raise CannotDerive(f"The {self.what} is flat in {plain(x)}: it has no one maximum.")
        if direction := sign(self.facts, slope):
            return _Root(self._end(self.span.high if direction > 0 else self.span.low))
        unknown = [(b, e) for b, e in product.powers if not sign(self.facts, b)]
        critical = [(base, e) for base, e in unknown if x.name in base.free and (whole(e) or 1) % 2]
        if len(critical) == 1:
            rest = product.over(self.facts, Product(powers=((critical[0][0], ONE),))).term
            if not (direction := sign(self.facts, rest)):
                raise Depends(f"The maximum of the {self.what}", rel(rest, ">", 0), self.facts)
            factor, rest = direction * critical[0][0], direction * rest
            if is_call(critical[0][0], "sin", "cos") and (root := self._of_wave(critical[0][0])):
                return root
            if root := self._of_binomial(factor, rest) or self._of_quadratic(factor, rest):
                return root
        elif not critical:
            raise Depends(f"The maximum of the {self.what}", rel(slope, "<", 0), self.facts)
        equation = plain(rel(slope, "=", 0))
        raise NoMethod(f"No single closed-form root of {equation} was found for {plain(x)}.")

    def _end(self, end: End) -> Term:
        towards = f"The {self.what} keeps rising towards {plain(self.x)} = {plain(end.value)}"
        if end.is_finite and end.included:
            try:
                self.outer.normal(substitute(self.function, {self.x.name: end.value}))
                return end.value
            except Refusal as refusal:
                if isinstance(claim := refusal.missing, Rel) and not self.outer.holds(
                    negation(claim)
                ):
                    self._require(claim)
        raise CannotDerive(f"{towards}, so it has no maximum.")

    def _of_wave(self, wave: Term) -> _Root | None:
        if not (line := linear(self.facts, wave.children[0], self.x)):
            return None
        for turn in range(-2, 3):
            angle = (turn + ONE / 2) * PI if is_call(wave, "cos") else turn * PI
            point = tidy(self.outer, (angle - line[0]) / line[1])
            if self.outer.holds(Member(point, self.span.interior.domain)):
                return _Root(point)
        return None

    def _of_binomial(self, factor: Term, rest: Term) -> _Root | None:
        """The factor is a + b f(x), where f is a power, an exponential or the logarithm."""
        x, facts = self.x, self.facts
        groups = sorted(grouped(facts, factor, x).items(), key=lambda group: len(group[0].powers))
        groups = [(Product(), ZERO)] * (len(groups) == 1) + groups
        if len(groups) != 2:
            return None
        (first, a), (second, b) = groups
        f, level = second.over(facts, first), -a / b
        if not sign(facts, first.term) > 0:
            return None
        limits: tuple[Term, Term]
        if power_of(f, x) == ONE:
            rate, point, limits = ONE, level, (-INFINITY, INFINITY)
        elif (
            len(f.powers) == 1
            and sign(facts, f.powers[0][0]) > 0
            and (line := linear(facts, f.powers[0][0], x))
        ):
            p = f.powers[0][1]
            rate, point, limits = (
                p * line[1],
                (level ** (1 / p) - line[0]) / line[1],
                (ZERO, INFINITY),
            )
        elif k := rate_of(facts, f, x):
            rate, point, limits = k, call("ln", level) / k, (ZERO, INFINITY)
        elif f.term == call("ln", x):
            rate, point, limits = ONE, call("exp", level), (-INFINITY, INFINITY)
        else:
            return None
        if not (direction := sign(self.outer, rate)):
            self._require(rel(rate, ">", 0))
        left, right = (
            self._near(a, b, f.term, end, limit)
            for end, limit in zip(self.span.ends, limits[::direction], strict=True)
        )
        if self.outer.holds(And((rel(left, "<", 0), rel(right, ">", 0)))):
            raise CannotDerive(
                f"The only stationary point of the {self.what}, {plain(x)} ="
                f" {plain(tidy(self.outer, point))}, is a minimum."
            )
        self._require(rel(left, ">", 0))
        self._require(rel(right, "<", 0))
        self._require(rel(direction * b, "<", 0))
        slope = Mul((rest, first.term, b, f.term - substitute(f.term, {x.name: self.r})))
        return _Root(tidy(self.outer, point), slope)

    def _near(self, a: Term, b: Term, f: Term, end: Term, limit: Term) -> Term:
        """A term with the sign of a + b f(x) at one end of the range."""
        with suppress(Refusal):
            return self.outer.normal(a + b * substitute(f, {self.x.name: end}))
        return b if limit == INFINITY else -b if limit == -INFINITY else a

    def _of_quadratic(self, factor: Term, rest: Term) -> _Root | None:
        match polynomial(self.facts, factor, self.x):
            case [c, b, a]:
                if not sign(self.outer, a):
                    raise Depends(f"The maximum of the {self.what}", rel(a, "<", 0), self.outer)
                self._require(rel(b**2 - 4 * a * c, ">", 0))
                radical = call("sqrt", self.outer.normal(b**2 - 4 * a * c))
                # The other root follows from their product, or else from their sum.
                x, r = self.x, self.r
                facts = Facts.of((*self.within, self.span.interior.holding(r)))
                other = a * x - c / r if sign(facts, a * x - c / r) else a * (x + r) + b
                return _Root(tidy(self.outer, (-b - radical) / (2 * a)), Mul((rest, other, x - r)))
        return None

    def _solving(self, slope: Term, root: _Root) -> Iterator[Prose | Display]:
        """The equation for the stationary point, if the kernel can follow it both ways."""
        if root.point in self.span.ends:
            return
        zero, solved = rel(slope, "=", 0), rel(self.x, "=", root.point)
        with suppress(Refusal):
            there = Theorem((*self.within, zero), Algebra(solved))
            back = Theorem((*self.within, solved), Algebra(zero))
            step = Step(solved, there.givens, ("solve for ", self.x), there, "iff", converse=back)
            yield ("Set it to zero.",)
            yield Display(zero, (step,))

    def _concluded(self, root: _Root, parts: tuple[Prose | Display, ...]) -> Peak:
        x, point, (low, high) = self.x, root.point, self.span.ends
        sides = [op for op, end in (("<", low), (">", high)) if point != end]
        for bound in self._bounds(point):
            self._require(bound)
        theorem = self._nowhere_higher(root, sides)
        at_peak = substitute(self.label, {x.name: self.name})
        names = ((self.label, theorem.left), (at_peak, theorem.right))
        why, op = ("the first-derivative test",), relation(theorem.statement).op
        step = Step(theorem.statement, self.within, why, theorem, op)
        peak = Rel("=", self.name, point)
        signs: Prose
        if len(sides) == 2:
            signs = ("The slope is positive before ", peak, " and negative after it")
        else:
            direction = "positive" if sides == ["<"] else "negative"
            signs = (f"The slope is {direction} throughout. Take the end ", peak)
        shown = ((*signs, ". Then"), Display(theorem.left, (step,), names=names))
        return Peak(point, self.within[-1], theorem, (*parts, *shown), names)

    def _bounds(self, point: Term) -> list[Term]:
        ends = ((self.span.low, "<"), (self.span.high, ">"))
        return [
            rel(end.value, op, point) for end, op in ends if end.is_finite and end.value != point
        ]

    def _nowhere_higher(self, root: _Root, sides: list[str]) -> Theorem:
        """A root is argued about as a letter, which is far quicker, and put in at the end."""
        x, point, known = self.x, self.r if root.slope else root.point, self.within
        if root.slope:
            slope = rel(derivative(self.smooth, x), "=", root.slope)
            known += (*self._bounds(point), Bind("all", x, self.span.interior.domain, slope))
        cases = tuple(rel(x, op + "=", point) for op in sides)
        branches = tuple(self._on_one_side(root, point, known, op) for op in sides)
        general = Theorem(known, ByCases(cases, branches))
        return put(general, {self.r.name: root.point}, self.within) if root.slope else general

    def _on_one_side(self, root: _Root, point: Term, known: Givens, op: str) -> Theorem:
        x = self.x
        givens, strictly = (*known, rel(x, op + "=", point)), (*known, rel(x, op, point))
        facts, top = Facts.of(strictly), substitute(self.function, {x.name: point})
        function = resolved(facts, self.function)
        if function != self.smooth:
            with suppress(Refusal):
                return prove(rel(self.function, "<=", top), givens)
        if root.slope:
            equal = Theorem(strictly, Specialise(known[-1], x))
        else:
            equal = algebra(strictly, derivative(function, x), slope_of(facts, function, x))
        signed = Theorem(strictly, Algebra(rel(equal.right, MIRRORED[op], 0)))
        s = fresh("s", And((x, function, *givens)).free)
        between = Interval(x, point) if op == "<" else Interval(point, x)
        there = givens_inside(givens, s, between)
        each = put(chain(strictly, equal, signed), {x.name: s}, there)
        renamed = derivative(substitute(function, {x.name: s}), s)
        throughout = Generalise(s, between, chain(there, algebra(there, renamed, each.left), each))
        compared = Theorem(givens, FirstDerivativeTest(Theorem(givens, throughout)))
        compared = flipped(compared) if op == "<" else compared
        ends = algebra(givens, self.function, function), algebra(givens, compared.right, top)
        return chain(givens, ends[0], compared, ends[1])
