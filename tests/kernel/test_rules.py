"""Each rule checks its side conditions, and nothing but a rule makes a theorem."""

import ast
import pickle
from pathlib import Path

import pytest

import symbolic
from symbolic.kernel import Refusal, Rule, Theorem, axioms, rules
from symbolic.syntax import plain, read, read_givens
from symbolic.terms.nodes import INFINITY, ONE, REALS, ZERO, Interval, Sym, lift

A, K, N, U, X = map(Sym, "akNux")


def by(rule, *givens):
    return Theorem(read_givens(givens)[0], rule)


def algebra(statement, *givens):
    return by(rules.Algebra(read(statement)), *givens)


def test_only_the_kernel_makes_theorems():
    theorem = algebra("x + x = 2 x")
    with pytest.raises(AttributeError):
        theorem.statement = read("1 = 2")
    with pytest.raises(TypeError):
        type("Forged", (Theorem,), {})
    with pytest.raises(TypeError):
        type("Anything", (Rule,), {})
    assert pickle.loads(pickle.dumps(theorem)).statement == theorem.statement


def test_the_kernel_stands_on_terms_and_flint_alone():
    sources = (Path(symbolic.__file__).parent / "kernel").glob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    modules = {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
    modules |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    assert "flint" in modules
    assert not {m for m in modules if m.startswith(("sympy", "mpmath", "symbolic.terms.bridge"))}


def test_instantiating_never_captures_an_index():
    general = algebra("sum_(k=1)^N a = N a", "N in NN")
    instance = by(rules.Instantiate(general, (A,), (K,)), "N in NN")
    assert plain(instance.statement) == "Σ_(j=1)^N k = N k"


def test_a_given_about_a_symbol_does_not_reach_a_bound_one_of_its_name():
    outer = algebra("x = 1", "x = 1")
    with pytest.raises(Refusal):
        by(rules.Rewrite(read("int_0^2 x dx"), (2,), outer), "x = 1")


def induction(statement, base, step, *givens):
    return by(rules.Induction(read(statement), N, ONE, base, step), *givens)


def test_an_induction_needs_its_hypothesis_to_be_available():
    """Under N != 2, a step from N to N + 1 would otherwise jump the gap."""
    step = algebra("N + 1 < 2", "N + 1 in NN", "N + 1 != 2", "N in NN", "N < 2")
    with pytest.raises(Refusal):
        induction("N < 2", algebra("1 < 2"), step, "N in NN", "N != 2")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: by(rules.Instantiate(algebra("x/x = 1", "x > 0"), (X,), (ZERO,))),
        lambda: by(rules.Instantiate(algebra("x - x = 0"), (X,), (read("1/0"),))),
        lambda: by(rules.Instantiate(algebra("x - x = 0"), (X,), (read("int_0^oo 1 dt"),))),
        lambda: by(rules.Discharge(algebra("x > 0", "x > 1")), "x > -1"),
        lambda: by(rules.Symmetry(by(axioms.Split(read("int_0^oo 1 dx"), ONE)))),
        lambda: by(rules.Transitivity((algebra("1 < 2"), algebra("2 > 0")))),
        lambda: by(rules.Transitivity((algebra("1 < 2"), algebra("0 < 1")))),
        lambda: by(rules.ByCases((read("x > 0"),), (algebra("x^2 > 0", "x > 0"),))),
        lambda: by(rules.Generalise(X, REALS, algebra("x > 0", "x > 0")), "x > 0"),
        lambda: by(rules.Differentiate(algebra("x = 1", "x = 1"), X), "x = 1"),
        lambda: by(rules.Differentiate(algebra("abs(x) = x", "x >= 0"), X), "x >= 0"),
        lambda: by(axioms.Shift(read("sum_(k=1)^3 k"), read("1/2"))),
        lambda: by(axioms.Split(read("sum_(k=1)^3 k"), lift(7))),
        lambda: by(axioms.Swap(read("int_0^1 int_0^1 (x-y)/(x+y)^3 dy dx"))),
        lambda: by(axioms.Swap(read("sum_(k=1)^3 sum_(j=1)^k j"))),
        lambda: by(axioms.Linearity(read("int_0^1 x^2 dx"), (X,), (X,))),
        lambda: by(axioms.FundamentalTheorem(read("int_(-1)^1 1/x^2 dx"), read("-1/x"))),
        lambda: by(axioms.FundamentalTheorem(read("int_0^1 1/x dx"), read("ln x"))),
        lambda: by(axioms.FundamentalTheorem(read("int_0^1 x dx"), read("x^2"))),
        lambda: by(
            axioms.Substitution(read("int_0^1 x dx"), U, Interval(-ONE, ONE), U**2, read("sqrt(x)"))
        ),
        lambda: by(
            axioms.Substitution(read("int_0^oo e^(-x) dx"), U, Interval(ONE, INFINITY), U, X)
        ),
        lambda: by(axioms.Formula("euler"), "a >= 0"),
        lambda: by(axioms.Formula("the beta integral")),
    ],
)
def test_a_side_condition_is_checked(attempt):
    with pytest.raises(Refusal):
        attempt()
