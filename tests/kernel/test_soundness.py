"""The hunt for a false theorem: whatever the kernel accepts at random must hold for numbers.

HUNT=200 in the environment makes the hunt that many times as long.
"""

import os
from contextlib import suppress
from random import Random

import pytest
from flint import arb

from symbolic.kernel import Exhausted, Facts, Refusal, Theorem, axioms, limited, rules
from symbolic.kernel.statements import is_improper
from symbolic.numeric import Budget, Diverges, NoValue, Undefined, evaluate, examine, points
from symbolic.proof import prove
from symbolic.syntax import plain, read, read_givens
from symbolic.terms.binding import places
from symbolic.terms.nodes import (
    INFINITY,
    Bind,
    Index,
    Interval,
    Range,
    Rel,
    Sym,
    call,
    derivative,
    lift,
    rel,
)

SEEDS = range(int(os.environ.get("HUNT", 2)))
RANGES = {
    "x": ["x in R", "x > 0", "x >= 0", "0 <= x <= 1", "0 < x < 1", "x < 0", "x != 0", "x in Z"],
    "y": ["y in R", "y > 0", "y >= 0", "y > x", "y = 1 - x", "x y > 0", "y > 1", "y in {0, 1}"],
    "N": ["N in NN", "N in N_0", "N in {0..2}"],
    "c": [f"c_k {sign} for k in {{1..N}}" for sign in ("> 0", ">= 0", "in R", "in {0, 1}")],
}
UNARY = ["exp", "ln", "sqrt", "abs", "sign", "floor", "gamma", "factorial", "digamma", "arctan"]
UNARY += ["sin", "cos", "arcsin", "erf"]
NUMBERS = [read(text) for text in ["0", "1", "1", "2", "-1", "3", "1/2", "-1/2", "pi"]]
X, Y, N, C, T = map(Sym, "xyNct")


class Maker(Random):
    def givens(self):
        return read_givens([self.choice(ranges) for ranges in RANGES.values()])[0]

    def term(self, depth, leaves=(X, Y, N)):
        def part():
            return self.term(depth - self.choice([1, 1, 2]), leaves)

        if depth <= 0:
            return self.choice(self.choice([leaves, leaves, NUMBERS]))
        return self.choice(
            [
                lambda: part() + part(),
                lambda: part() - part(),
                lambda: part() * part(),
                lambda: part() / part(),
                lambda: part() ** part(),
                lambda: part() ** self.choice(NUMBERS),
                lambda: call(self.choice(UNARY), part()),
                lambda: call(self.choice(["binomial", "max", "beta"]), part(), part()),
                lambda: call("indicator", Rel(self.choice(["=", "<", "!="]), part(), part())),
                lambda: self.finite(depth - 1, leaves),
            ]
        )()

    def finite(self, depth, leaves=(X, Y, N)):
        k = Sym(self.choice("kj"))
        low, high = lift(self.choice([0, 1, 1, 2])), self.choice([N, N, N + 1, N - 1, lift(2)])
        inner = (*leaves, k, k, Index(C, (k,)), call("indicator", Rel("=", k, N)))
        return Bind(self.choice(["sum", "product"]), k, Range(low, high), self.term(depth, inner))

    def improper(self):
        factors = [T**X, T**Y, (1 - T) ** Y, call("exp", -(X * T)), 1 / T, call("ln", T), Y, T]
        body = self.choice(factors) * self.choice([*factors, self.term(1, (X, T))])
        if self.random() < 0.3:
            return Bind("sum", T, Range(lift(self.choice([0, 1])), INFINITY), body)
        ends = self.choice([(0, 1), (0, INFINITY), (1, INFINITY), (-1, 1), (0, X), (X, Y)])
        return Bind("integral", T, Interval(*map(lift, ends)), body)

    def rule(self, givens):
        binder = self.choice([self.finite(2), self.improper()])
        small, u = self.term(self.choice([0, 0, 1])), Sym("u")
        function = self.term(2, (X, T, T))
        forward, inverse = self.choice(
            [(u**2, T), (1 / u, 1 / T), (X * u, T / X), (-u, -T)]
            + [(call("exp", u), call("ln", T)), (u**2, call("sqrt", T)), (1 - u, 1 - T)]
        )
        span = Interval(*self.sample([lift(0), lift(1), lift(-1), INFINITY, -INFINITY], 2))
        area = Bind("integral", T, self.improper().domain, derivative(function, T))
        double = Bind(binder.op, u, self.improper().domain, binder)
        return self.choice(
            [
                lambda: axioms.Shift(binder, small, self.random() < 0.5),
                lambda: axioms.Split(binder, small),
                lambda: axioms.Swap(self.choice([double, self.finite(3)])),
                lambda: axioms.Linearity(binder, (small, 1 - small), (binder.body,) * 2),
                lambda: axioms.Substitution(binder, u, span, forward, inverse),
                lambda: axioms.FundamentalTheorem(area, function),
                lambda: rules.Algebra(rel(binder - binder, "=", 0)),
                lambda: rules.Algebra(rel(small * binder / binder, "=", small)),
                lambda: rules.Algebra(rel(binder, self.choice([">", ">="]), 0)),
                lambda: self.instance(),
                lambda: self.rewriting(givens),
                lambda: rules.Differentiate(self.identity(givens, self.term(3)), X),
            ]
        )()

    def identity(self, givens, term):
        return Theorem(givens, rules.Algebra(Rel("=", term, Facts.of(givens).normal(term))))

    def instance(self):
        theorem = self.identity(self.givens(), self.term(3))
        values = (self.term(1, (X, Y, Sym("k"))) for _ in "xy")
        return rules.Instantiate(theorem, (X, Y), tuple(values))

    def rewriting(self, givens):
        term = self.term(3)
        path, part = self.choice(list(places(term)))
        return rules.Rewrite(term, path, self.identity(self.choice([givens, self.givens()]), part))


def attempts(seed, count, attempt):
    """What the kernel accepts of `count` random attempts."""
    maker, accepted = Maker(seed), []
    for _ in range(count):
        givens = maker.givens()
        with suppress(Refusal, Exhausted), limited(work=20_000):
            if not Facts.of(givens).contradictory:
                accepted.append((attempt(maker, givens), givens))
    assert len(accepted) > count / 20
    return accepted


def fault(statement, givens):
    """Where the statement fails or has no value."""
    where = f"{plain(statement)} given {'; '.join(map(plain, givens))}"
    found = examine(statement, givens, 10, Budget(200_000), arb)
    # An equation is claimed only where its right side converges.
    if found.status == "refuted" and not isinstance(found.right, Diverges):
        return f"{where}: {found.describe()}"
    for point in () if is_improper(statement) else points(givens, [statement], 8):
        if isinstance(point.get("c"), list):  # the givens leave the other components free
            point["c"] = lambda k, c=point["c"]: c[int(k) - 1] if 1 <= k <= len(c) else -2
        for side in statement.children:
            try:
                evaluate(side, point, 15)
            except Undefined as problem:
                return f"{where}: at {point}, {problem}"
            except NoValue:
                continue
    return None


def faults(accepted):
    return list(filter(None, (fault(*found) for found in accepted)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term_equals_its_normal_form(seed):
    def normalised(maker, givens):
        term = maker.term(3)
        return maker.identity(givens, term).statement

    assert faults(attempts(seed, 200, normalised)) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_proved_relation_holds(seed):
    def compared(maker, givens):
        right = maker.choice([lift(0), maker.term(1)])
        goal = Rel(maker.choice(["<", "<=", ">", ">=", "!="]), maker.term(2), right)
        return prove(goal, givens, depth=2).statement

    assert faults(attempts(seed, 200, compared)) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rule_concludes_only_what_holds(seed):
    def applied(maker, givens):
        return Theorem(givens, maker.rule(givens)).statement

    assert faults(attempts(seed, 300, applied)) == []


def test_the_hunt_would_notice_a_false_theorem():
    [positive], _ = read_givens(["x >= 0"])
    assert fault(read("sqrt(x^2) = -x"), [positive])
    assert fault(read("x/x = 1"), [positive])
    assert fault(read("int_0^1 t^(x-2) dt = 1/(x-1)"), [positive])
