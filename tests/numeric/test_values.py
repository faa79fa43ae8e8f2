from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf

from symbolic.numeric import BrokenGiven, Diverges, Undefined, complete, evaluate
from symbolic.syntax import plain, read, read_givens


def value(text, digits=30, **values):
    return evaluate(read(text), values, digits)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("int_0^1 Beta(x | 0.01, 0.01) dx", lambda: 1),
        ("int_0^1 Beta(x | 0.05, 0.05) dx", lambda: 1),
        ("int_0^1 Beta(x | 1/4, 3/4) dx", lambda: 1),
        ("int_0^1 x^99 (1-x)^49 dx", lambda: mpmath.beta(100, 50)),
        ("int_0^1 x^(1/4) (1-x)^(1/2) dx", lambda: mpmath.beta(1.25, 1.5)),
        ("int_(-oo)^oo Normal(x | 1000, 1) dx", lambda: 1),
        ("int_(-oo)^oo (Normal(x | 0, 1) + Normal(x | 500, 1)) dx", lambda: 2),
        ("int_0^1 |x - 1/3| dx", lambda: mpf(5) / 18),
        ("int_0^2 max(x^2, 2) dx", lambda: (8 + 4 * mpmath.sqrt(2)) / 3),
        ("int_0^oo ln(x) e^(-x) dx", lambda: -mpmath.euler),
        ("int_1^oo x^(-1.01) dx", lambda: 100),
        ("sum_(k=1)^oo 1/k^2", lambda: mpmath.pi**2 / 6),
        ("sum_(k=1)^oo (-1)^k/k", lambda: -mpmath.ln(2)),
        ("sum_(k=0)^oo 300^k/k!", lambda: mpmath.exp(300)),
        ("sum_(k=1)^oo (2^(-k) + [k = 1000])", lambda: 2),
        (
            "int_(Simplex(5)) prod_(k=1)^5 mu_k^(k/2-1) dmu",
            lambda: 3 * mpmath.pi**1.5 / 8 / mpmath.gamma(7.5),
        ),
        ("sum_(m in Counts(3, 4)) 4!/prod_(k=1)^3 m_k!", lambda: 81),
        ("Dir((0, 1/2, 1/2) | (1, 1, 2))", lambda: 3),
        ("Mult((2, 1, 0) | (1/2, 1/2, 0), 3)", lambda: mpf(3) / 8),
        ("d/dt (Gamma(t)) |_(t=1)", lambda: -mpmath.euler),
        ("lim_(n -> oo) (1 + 1/n)^n", lambda: +mpmath.e),
        ("e^1000 + 1 - e^1000", lambda: 1),
        ("0^0 + prod_(k=1)^0 k + sum_(k=1)^0 k", lambda: 2),
    ],
)
def test_every_digit_asked_for_is_right(text, exact):
    found = value(text, 35)
    with mpmath.workdps(50):
        assert abs(found / exact() - 1) < 1e-35


@pytest.mark.parametrize(
    "text",
    [
        "sum_(k=0)^oo 2^k",
        "sum_(k=1)^oo 1/k",
        "sum_(k=0)^oo (-1)^k",
        "int_0^1 1/x dx",
        "int_(-1)^1 1/x^2 dx",
        "int_(-oo)^oo x/(1+x^2) dx",
    ],
)
def test_divergence_is_seen(text):
    with pytest.raises(Diverges):
        value(text)


@pytest.mark.parametrize(
    "text", ["1/0", "ln(0)", "sqrt(-1)", "(-1)!", "Mult((1, 1, 1) | (0.3, 0.3, 0.9), 3)"]
)
def test_what_has_no_real_value_is_undefined(text):
    with pytest.raises(Undefined):
        value(text)


def test_an_integral_over_nothing_is_zero_whatever_its_body():
    assert value("int_0^x int_0^oo t dt du", x=0) == 0


def test_a_float_means_the_decimal_that_it_shows():
    assert value("10 x - 1", x=0.1) == 0


def test_values_are_completed_from_the_givens():
    givens, _ = read_givens(["alpha_k > 0", "alpha_0 = sum_(k=1)^K alpha_k"])
    found = complete(givens, {"alpha": [2, 1, Fraction(1, 2)]})
    assert (found["K"], found["alpha_0"]) == (3, Fraction(7, 2))


def test_values_that_break_a_given_are_refused():
    givens, _ = read_givens(["mu_k >= 0", "sum_(k=1)^K mu_k = 1"])
    assert complete(givens, {"mu": [1 / 3] * 3})["K"] == 3
    with pytest.raises(BrokenGiven, match="they sum to 1.5"):
        complete(givens, {"mu": [0.3, 0.3, 0.9]}, spell=plain)
