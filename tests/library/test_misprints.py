"""Misprints found in teaching material. Each must be refused, and its correction accepted."""

import pytest

from derivations import beta, dirichlet
from symbolic import check, given
from symbolic.proof import WrongLine

PRIOR = ["a > 0", "b > 0", "0 < mu < 1", "N in NN", "m in {0..N}", "l = N - m"]
COUNTS = ["K in NN", "m_k in NN", "N = sum_(k=1)^K m_k", "k in {1..K}"]


@pytest.mark.parametrize(
    ("right", "printed", "givens"),
    [
        ("m_k/N", "-m_k/N", COUNTS),
        (r"\mu^{m+a-1}(1-\mu)^{l+b-1}", r"u^{m+a-1}(1-\mu)^{l+b-1}", PRIOR),
        (r"(1-x)^{\beta-1}", r"(1-x)^\beta-1", ["0 < x < 1", r"\beta > 0"]),
        (
            r"\prod_{k=1}^K \mu_k^{\alpha_k-1}",
            r"\prod_{k=1}^K \mu_K^{\alpha_k-1}",
            ["K in NN", "mu_k > 0", "sum_(k=1)^K mu_k = 1", "alpha_k > 0"],
        ),
    ],
)
def test_a_misprint_is_refuted(right, printed, givens):
    assert check(right, printed, given=givens).status == "refuted"
    assert check(right, right, given=givens).status == "proved"


def test_the_wrong_subscript_does_not_normalise():
    misprinted = f"{dirichlet.CONSTANT} int_(Simplex(K)) prod_k mu_K^(alpha_k-1) dmu"
    with pytest.raises(WrongLine):
        dirichlet.PRIOR.calc(misprinted).eq(1, by=dirichlet.integral)


def test_the_mode_is_not_the_mean():
    calculation = given().calc("int_0^1 mu Beta(mu | 10, 2) dmu")
    assert calculation.eq("5/6", by=beta.mean).steps[0].status == "proved"
    assert float(beta.mode().value({"a": 10, "b": 2})) == 0.9
    with pytest.raises(WrongLine):
        calculation.eq("0.9", by=beta.mean)
