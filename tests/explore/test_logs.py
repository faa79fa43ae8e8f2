from fractions import Fraction

import mpmath
import numpy as np
import pytest

from derivations.explore.logs import logarithm, value
from symbolic import BadInput
from symbolic.numeric import evaluate
from symbolic.syntax import read
from symbolic.terms.nodes import FUNCTIONS, Sym, call

POINTS = [Fraction(1, 8), Fraction(3, 4)]


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"indicator", "polygamma"}))
def test_each_function_agrees_with_the_exact_evaluator(name):
    x = Sym("x") + (2 if name == "zeta" else 0)
    term = call(name, x) if FUNCTIONS[name] == 1 else call(name, x, Fraction(1, 2))
    exact = [float(evaluate(term, {"x": point})) for point in POINTS]
    assert value(term, {"x": np.array(POINTS, float)}) == pytest.approx(exact, rel=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "Beta(x | 1000000, 3000000)",
        "x^1000000 + (x/2)^1000000",
        "e^(10000 x) - e^(9999 x)",
        "1 - exp(-x / 10^40)",
        "ln(1 + e^(100000 x))",
        "(x - 1)^2 (-2)^3 (-x)",
        "sum_(k=1)^5 x^k / k!",
        "x int_0^1 t^2 dt",
    ],
)
def test_what_would_overflow_or_cancel(text):
    exact = [float(mpmath.log(evaluate(read(text), {"x": point}))) for point in POINTS]
    assert logarithm(read(text), {"x": np.array(POINTS, float)}) == pytest.approx(exact, rel=1e-10)


def test_zero_to_the_zero_is_one_and_a_negative_has_no_logarithm():
    assert value(read("x^0 0^x"), {"x": np.array([0.0, 1.0])}).tolist() == [1, 0]
    assert np.isnan(logarithm(read("x - 1"), {"x": 0.5}))


def test_an_integral_that_varies_is_refused():
    with pytest.raises(BadInput, match="closed form"):
        value(read("int_0^x t dt"), {"x": np.array([1.0, 2.0])})
