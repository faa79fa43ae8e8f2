"""The rules that rest on an axiom. Each states one, and checks its side conditions."""

from collections.abc import Iterable
from itertools import combinations

from symbolic.kernel.facts import Facts
from symbolic.kernel.names import Axiom
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.rules import givens_inside, require_equal, require_open, require_same, under
from symbolic.kernel.statements import is_improper, may_diverge
from symbolic.kernel.theorem import Rule, Theorem, cite, equation, outright
from symbolic.terms.binding import body_at, component, fresh, substitute
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    Add,
    And,
    Bind,
    Cases,
    Counts,
    Interval,
    Member,
    Mul,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    call,
    derivative,
    rel,
)

LINEAR = ("sum", "integral", "expectation")


def _linearity(binder: Bind) -> list[Axiom]:
    if binder.op == "expectation":
        return [Axiom.EXPECTATION]
    return [Axiom.LINEARITY if may_diverge(binder) else Axiom.FINITE_SUMS]


def _require_new(variable: Sym, *terms: Term) -> None:
    if any(variable.name in term.free for term in terms):
        raise Refusal(f"{variable.name} is already in use")


def _ends(binder: Term, ops: tuple[str, ...]) -> tuple[Term, Term]:
    match binder:
        case Bind(op, _, Range(low, high) | Interval(low, high)) if op in ops:
            return low, high
    raise Refusal(f"this needs a {' or '.join(ops)} with two limits")


def _require_smooth(facts: Facts, function: Bind) -> None:
    """The body of an integral has a continuous derivative, at its finite ends too."""
    low, high = _ends(function, ("integral",))
    x = fresh("x", And((function, *facts.statements)).free)
    closed = Facts.of((*facts.statements, Rel("<=", low, x), Rel("<=", x, high)))
    facts.require(Rel("<=", facts.canonical(low), facts.canonical(high)))
    closed.normal(derivative(body_at(function, x), x))


class Shift(Rule):
    """Count from elsewhere: put k + offset for the index k, or offset - k if `reverse`."""

    binder: Bind
    offset: Term
    reverse: bool = False

    def conclude(self, facts: Facts) -> Term:
        low, high = _ends(self.binder, ("sum", "product"))
        k, c = fresh(self.binder.variable.name, self.binder.free | self.offset.free), self.offset
        facts.require(Member(c, INTEGERS))

        def moved(end: Term) -> Term:
            if end in (INFINITY, -INFINITY):
                return INFINITY if (end == INFINITY) != self.reverse else -INFINITY
            return c - end if self.reverse else end - c

        domain = Range(moved(high), moved(low)) if self.reverse else Range(moved(low), moved(high))
        body = body_at(self.binder, c - k if self.reverse else k + c)
        return Rel("=", self.binder, Bind(self.binder.op, k, domain, body))

    def axioms(self) -> Iterable[str]:
        return _linearity(self.binder)


class Split(Rule):
    """Start a second part at `point`. From a point below the range, take away the surplus."""

    binder: Bind
    point: Term

    def conclude(self, facts: Facts) -> Term:
        low, high = _ends(self.binder, ("sum", "product", "integral"))
        discrete = self.binder.op != "integral"

        def part(start: Term, stop: Term) -> Term:
            domain = Range(start, stop) if discrete else Interval(start, stop)
            return Bind(self.binder.op, self.binder.variable, domain, self.binder.body)

        def before(point: Term) -> Term:
            return point - 1 if discrete else point

        if self.binder.op != "product" and not facts.holds(Rel("<=", low, self.point)):
            facts.require(And((Rel("<=", self.point, low), Rel("<=", before(low), high))))
            return Rel("=", self.binder, part(self.point, high) - part(self.point, before(low)))
        facts.require(And((Rel("<=", low, self.point), Rel("<=", before(self.point), high))))
        parts = part(low, before(self.point)), part(self.point, high)
        return Rel("=", self.binder, Mul(parts) if self.binder.op == "product" else Add(parts))

    def axioms(self) -> Iterable[str]:
        return _linearity(self.binder)


class Swap(Rule):
    """Exchange two binders. Unless the inner one is finite, the body must keep one sign."""

    binder: Bind

    def conclude(self, facts: Facts) -> Term:
        outer, inner = self.binder, self.binder.body
        if not isinstance(inner, Bind) or outer.variable == inner.variable:
            raise Refusal("this needs one binder directly inside another")
        _require_new(outer.variable, inner.domain)
        _require_new(inner.variable, outer.domain)
        if not (outer.op == inner.op == "product" and not is_improper(outer)):
            if not (outer.op in LINEAR and inner.op in ("sum", "integral")):
                raise Refusal("these two cannot be exchanged")
            if self._needs_tonelli():
                if outer.op == "expectation":
                    raise Refusal("only a finite sum leaves an expectation")
                within = under(under(facts, outer), inner)
                if not within.holds(rel(inner.body, "<=", 0)):
                    within.require(rel(inner.body, ">=", 0))
        swapped = Bind(outer.op, outer.variable, outer.domain, inner.body)
        return Rel("=", outer, Bind(inner.op, inner.variable, inner.domain, swapped))

    def _needs_tonelli(self) -> bool:
        return may_diverge(self.binder.body)

    def axioms(self) -> Iterable[str]:
        return [Axiom.TONELLI] if self._needs_tonelli() else _linearity(self.binder)


class Linearity(Rule):
    """If the body is the sum of coefficient * part, so is the integral, series or expectation."""

    binder: Bind
    coefficients: tuple[Term, ...]
    parts_of_body: tuple[Term, ...]

    def conclude(self, facts: Facts) -> Term:
        op, x, domain = self.binder.op, self.binder.variable, self.binder.domain
        if op not in LINEAR or not self.coefficients:
            raise Refusal("this needs an integral, a sum or an expectation")
        _require_new(x, *self.coefficients)
        pairs = list(zip(self.coefficients, self.parts_of_body, strict=True))
        combination = Add(tuple(Mul((c, part)) for c, part in pairs))
        require_equal(under(facts, self.binder), self.binder.body, combination)
        return Rel("=", self.binder, Add(tuple(Mul((c, Bind(op, x, domain, f))) for c, f in pairs)))

    def axioms(self) -> Iterable[str]:
        return _linearity(self.binder)


class Peel(Rule):
    """Over a simplex or the count vectors, let `last` be the last coordinate, and do it last.

    Coordinates beyond a vector's size are 0. A vector of size 1 is just its total.
    """

    binder: Bind
    last: Sym

    def conclude(self, facts: Facts) -> Term:
        op, x, domain = self.binder.op, self.binder.variable, self.binder.domain
        if not isinstance(domain, Simplex | Counts):
            raise Refusal("this needs a simplex or count vectors")
        size, total = domain.size, domain.total
        _require_new(self.last, self.binder, x)
        _require_new(x, domain)
        k = fresh("k", And((self.binder, x, self.last)).free)

        def ending_in(value: Term, others: Term) -> Term:
            entries = Cases((value, others), (Rel("=", k, size), TRUE))
            return body_at(self.binder, Bind("vector", k, Range(ONE, size), entries))

        if facts.holds(rel(size, "=", 1)):
            return Rel("=", self.binder, ending_in(total, ZERO))
        facts.require(rel(size, ">=", 2))
        smaller = type(domain)(size - 1, total - self.last)
        rest = Bind(op, x, smaller, ending_in(self.last, component(x, k)))
        span = Interval(ZERO, total) if isinstance(domain, Simplex) else Range(ZERO, total)
        return Rel("=", self.binder, Bind(op, self.last, span, rest))

    def axioms(self) -> Iterable[str]:
        return [Axiom.PEELING]


class Substitution(Rule):
    """Put x = `forward`(u), for u in `domain`. Its `inverse`(x) shows that it is onto."""

    binder: Bind
    variable: Sym
    domain: Interval
    forward: Term
    inverse: Term

    def conclude(self, facts: Facts) -> Term:
        _ends(self.binder, ("integral",))
        x, u = self.binder.variable, self.variable
        _require_new(u, self.binder, x, self.inverse)
        _require_new(x, self.forward, self.domain)
        if not isinstance(self.domain, Interval) or is_improper(self.forward + self.inverse):
            raise Refusal("a substitution maps one interval onto another by a formula")
        there, here = (
            Facts.of(givens_inside(facts.statements, u, self.domain)),
            under(facts, self.binder),
        )
        there.require(Member(self.forward, self.binder.domain))
        here.require(Member(self.inverse, self.domain))
        here.require(Rel("=", substitute(self.forward, {u.name: self.inverse}), x))
        slope: Term = derivative(self.forward, u)
        if not there.holds(rel(slope, ">", 0)):
            there.require(rel(slope := -slope, ">", 0))
        body = Mul((body_at(self.binder, self.forward), slope))
        return Rel("=", self.binder, Bind("integral", u, self.domain, body))

    def axioms(self) -> Iterable[str]:
        return [Axiom.SUBSTITUTION]


class FundamentalTheorem(Rule):
    binder: Bind
    antiderivative: Term

    def conclude(self, facts: Facts) -> Term:
        low, high = _ends(self.binder, ("integral",))
        x = self.binder.variable
        function = Bind("integral", x, self.binder.domain, self.antiderivative)
        _require_smooth(facts, function)
        slope = derivative(self.antiderivative, x)
        under(facts, self.binder).require(Rel("=", self.binder.body, slope))
        return Rel("=", self.binder, Add((body_at(function, high), -body_at(function, low))))

    def axioms(self) -> Iterable[str]:
        return [Axiom.FUNDAMENTAL_THEOREM]


class FirstDerivativeTest(Rule):
    """From the sign of f'(x) for all x in (low, high), compare f(high) with f(low)."""

    slope: Theorem

    def conclude(self, facts: Facts) -> Term:
        match cite(facts, self.slope):
            case Bind("all", x, Interval(low, high) as span, Rel(op, Bind() as slope, zero)) if (
                slope == derivative(slope.body, x) and zero == ZERO and op in ("<", "<=", ">", ">=")
            ):
                function = Bind("integral", x, span, slope.body)
            case _:
                raise Refusal("this needs the sign of a derivative throughout an interval")
        _require_smooth(facts, function)
        op = op if facts.holds(Rel("<", low, high)) else op[0] + "="
        return Rel(op, body_at(function, high), body_at(function, low))

    def axioms(self) -> Iterable[str]:
        return [Axiom.FIRST_DERIVATIVE_TEST]


class UnderTheIntegral(Rule):
    """Differentiate a known integral or series by an exponent, which brings down `weight`."""

    theorem: Theorem
    variable: Sym
    weight: Term

    def conclude(self, facts: Facts) -> Term:
        found, t = equation(outright(cite(facts, self.theorem))), self.variable
        binder = found.left
        if not (isinstance(binder, Bind) and binder.op in ("sum", "integral")):
            raise Refusal("this needs the value of an integral or series")
        _require_new(t, self.weight, binder.domain, binder.variable)
        require_open(self.theorem, t)
        weighted = Mul((self.weight, binder.body))
        nearby = under(Facts.of(self.theorem.givens), binder)
        nearby.require(Rel("=", derivative(binder.body, t), weighted))
        moment = Bind(binder.op, binder.variable, binder.domain, weighted)
        return Rel("=", moment, derivative(found.right, t))

    def axioms(self) -> Iterable[str]:
        return [Axiom.UNDER_THE_INTEGRAL]


class Independence(Rule):
    """E[f(x_i) g(x_j) ...] = E[f] E[g] ..., for distinct indices of a sample.

    The `functions` are terms in the variable of the law, whose `total` is 1.
    """

    binder: Bind
    total: Theorem
    indices: tuple[Term, ...]
    functions: tuple[Term, ...]

    def conclude(self, facts: Facts) -> Term:
        match self.binder:
            case Bind("expectation", x, Sample(size, Bind(op, v, support, density) as law), body):
                require_same(cite(facts, self.total), Rel("=", law, ONE))
            case _:
                raise Refusal("this needs an expectation")
        means = [Bind(op, v, support, Mul((f, density))) for f in self.functions]
        shapes = [Bind(op, v, support, f) for f in self.functions]
        _require_new(x, *self.indices, *shapes)
        facts.require(And(tuple(Member(index, Range(ONE, size)) for index in self.indices)))
        facts.require(And(tuple(Rel("!=", i, j) for i, j in combinations(self.indices, 2))))
        factors = [body_at(f, component(x, i)) for f, i in zip(shapes, self.indices, strict=True)]
        under(facts, self.binder).require(Rel("=", body, Mul(tuple(factors))))
        return Rel("=", self.binder, Mul(tuple(means)) if means else ONE)

    def axioms(self) -> Iterable[str]:
        return [Axiom.EXPECTATION]


def _formulas() -> dict[str, tuple[Axiom, tuple[Term, ...], Term]]:
    a, k, t, x = map(Sym, "aktx")
    positive, small = rel(a, ">", 0), And((rel(-1, "<", x), rel(x, "<", 1)))

    def gamma(argument: Term) -> Term:
        return call("gamma", argument)

    def series(start: Term, body: Term, total: Term) -> Term:
        return Rel("=", Bind("sum", k, Range(start, INFINITY), body), total)

    euler = Bind("integral", t, Interval(ZERO, INFINITY), t ** (a - 1) * call("exp", -t))
    rising = gamma(a + k) / (gamma(a) * call("factorial", k))
    doubled = TWO ** (1 - 2 * a) * call("sqrt", PI) * gamma(2 * a)
    return {
        "euler": (Axiom.EULER, (positive,), Rel("=", euler, gamma(a))),
        "log_bound": (Axiom.LOGARITHM, (rel(t, ">", 0),), Rel("<=", call("ln", t), t - 1)),
        "strict_log_bound": (
            Axiom.LOGARITHM,
            (rel(t, ">", 0), rel(t, "!=", 1)),
            Rel("<", call("ln", t), t - 1),
        ),
        "exponential_series": (
            Axiom.SERIES,
            (),
            series(ZERO, x**k / call("factorial", k), call("exp", x)),
        ),
        "negative_binomial_series": (
            Axiom.SERIES,
            (positive, small),
            series(ZERO, rising * x**k, (1 - x) ** -a),
        ),
        "logarithmic_series": (Axiom.SERIES, (small,), series(ONE, x**k / k, -call("ln", 1 - x))),
        "zeta_series": (Axiom.SERIES, (rel(a, ">", 1),), series(ONE, k**-a, call("zeta", a))),
        "reflection": (
            Axiom.GAMMA_VALUES,
            (positive, rel(a, "<", 1)),
            Rel("=", gamma(a) * gamma(1 - a) * call("sin", PI * a), PI),
        ),
        "duplication": (
            Axiom.GAMMA_VALUES,
            (positive,),
            Rel("=", gamma(a) * gamma(a + ONE / 2), doubled),
        ),
    }


FORMULAS = _formulas()


class Formula(Rule):
    """One of the axioms that are a single statement."""

    name: str

    def conclude(self, facts: Facts) -> Term:
        if self.name not in FORMULAS:
            raise Refusal("there is no such axiom")
        _, givens, statement = FORMULAS[self.name]
        facts.require(And(givens))
        return statement

    def axioms(self) -> Iterable[str]:
        return [FORMULAS[self.name][0]]


def formula(name: str) -> Theorem:
    return Theorem(FORMULAS[name][1], Formula(name))
