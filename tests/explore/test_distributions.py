"""The numbers behind the plots, against SciPy's closed forms."""

import numpy as np
import pytest
from scipy import stats

from derivations.explore import distribution
from symbolic import BadInput, Model

SIZES = [0.01, 0.5, 1, 2.5, 300, 1e6]


def agrees(law, reference):
    low, high = reference.interval(0.95)
    near = {"abs": 1e-3 * (high - low)}
    assert law.interval() == pytest.approx((low, high), **near)
    assert law.mean == pytest.approx(reference.mean(), rel=1e-4, abs=1e-6 * (high - low))
    x = reference.ppf([0.3, 0.5]) if law.support.discrete else reference.mean()
    height = reference.pmf(x) if law.support.discrete else reference.pdf(x)
    assert law.pdf(x) == pytest.approx(height, rel=1e-5)
    assert law.cdf(reference.mean()) == pytest.approx(reference.cdf(reference.mean()), abs=1e-5)


@pytest.mark.parametrize("a", SIZES)
@pytest.mark.parametrize("b", SIZES)
def test_beta(a, b):
    law = distribution("Beta(mu | a, b)", {"a": a, "b": b})
    agrees(law, stats.beta(a, b))
    assert law.log_total == pytest.approx(0, abs=1e-5)
    if min(a, b) < 1:
        assert law.modes == law.poles == (0,) * (a < 1) + (1,) * (b < 1)
    elif a == b == 1:
        assert law.modes == ()
    else:
        spread = stats.beta(a, b).std()
        assert law.modes == pytest.approx([(a - 1) / (a + b - 2)], abs=1e-3 * spread)


@pytest.mark.parametrize(
    ("text", "reference", "modes"),
    [
        ("Bin(m | 10, 1/4)", stats.binom(10, 0.25), [2]),
        ("Bin(m | 3, 0.5)", stats.binom(3, 0.5), [1, 2]),
        ("Bin(m | 10, 0)", stats.binom(10, 0), [0]),
        ("Bin(m | 10, 1)", stats.binom(10, 1), [10]),
        ("Bin(m | 1000000, 0.3)", stats.binom(10**6, 0.3), [300000]),
        ("Bern(x | 0.7)", stats.bernoulli(0.7), [1]),
        ("Poisson(k | 0.01)", stats.poisson(0.01), [0]),
        ("Poisson(k | 1000000)", stats.poisson(1e6), [999999, 1000000]),
        ("Normal(x | 1000000, 0.0001)", stats.norm(1e6, 0.01), [1e6]),
        ("Normal(x | -3, 4)", stats.norm(-3, 2), [-3]),
        ("Gam(x | 0.01, 2)", stats.gamma(0.01, scale=0.5), [0]),
        ("Gam(x | 3, 2)", stats.gamma(3, scale=0.5), [1]),
    ],
)
def test_named(text, reference, modes):
    agrees(law := distribution(text), reference)
    assert law.modes == pytest.approx(modes, abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "given", "values", "reference"),
    [
        (r"\lambda e^{-\lambda x}", r"x > 0; \lambda > 0", {r"\lambda": 2}, stats.expon(0, 0.5)),
        ("a c^a / x^(a+1)", "x >= c; c > 0; a > 0", {"a": 1.1, "c": 3}, stats.pareto(1.1, 0, 3)),
        ("exp(-|x - 3|) / 2", "x in RR", {}, stats.laplace(3)),
        ("exp(-x - exp(-x))", "x in RR", {}, stats.gumbel_r()),
        ("1 / (2 cosh(x/2))^2", "x in RR", {}, stats.logistic()),
        ("exp(-(ln x)^2 / 2) / x", "x > 0", {}, stats.lognorm(1)),
        ("1/(b-a)", "a < x < b", {"a": -2, "b": 5}, stats.uniform(-2, 7)),
        ("1 - |x|", "-1 < x < 1", {}, stats.triang(0.5, -1, 2)),
        ("min(x, 2 - x)", "0 < x < 2", {}, stats.triang(0.5, 0, 2)),
        ("e^x", "x < 0", {}, stats.weibull_max(1)),
        ("(1 - e^(-x))^(-0.9) e^(-x)", "x > 0", {}, stats.exponweib(0.1, 1)),
        ("p q^(x-1)", "x in NN; 0 < p < 1; q = 1 - p", {"p": 1e-6}, stats.geom(1e-6)),
        ("x^(-2.5)", "x in NN", {}, stats.zipf(2.5)),
        ("1/n", "x in {1..n}; n in NN", {"n": 6}, stats.randint(1, 7)),
        ("exp(-|x|)", "x in ZZ", {}, stats.dlaplace(1)),
    ],
)
def test_typed(formula, given, values, reference):
    agrees(distribution(Model(formula, variable="x", given=given.split(";")), values), reference)


def typed(formula, *given):
    return distribution(Model(formula, variable="x", given=given))


def test_two_listed_points():
    law = typed("(1 + x/2) / 2", "x in {-1, 1}")
    assert (law.mean, law.cdf(0), law.pdf(1), law.pdf(0)) == pytest.approx((0.5, 0.25, 0.75, 0))


def test_a_distant_second_peak_is_found():
    law = typed("(Normal(x | 0, 1) + Normal(x | 1000, 1)) / 2", "x in RR")
    assert law.modes == pytest.approx([0, 1000], abs=1e-4)
    assert law.mean == pytest.approx(500, rel=1e-5)


def test_a_narrow_distant_case_is_found():
    law = typed("([0 < x < 1] + [100 < x < 101]) / 2", "x in RR")
    assert (law.mean, law.log_total) == pytest.approx((50.5, 0), abs=1e-4)


def test_a_pole_inside_the_support():
    law = typed("|x - 1|^(-1/2) / 4", "0 < x < 2")
    assert law.poles == (1,)
    assert law.interval(0.5) == pytest.approx((0.75, 1.25), abs=1e-4)


def test_mass_closer_to_an_end_than_a_float_can_come():
    assert distribution("Beta(mu | 10^10, 0.001)").log_total == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("formula", "given"), [("1/(1 + x^2)", "x in RR"), ("1/x^2", "x > 1"), ("1/x^2", "x in NN")]
)
def test_a_mean_that_does_not_exist(formula, given):
    assert typed(formula, given).mean is None


def test_the_total_is_kept():
    assert np.exp(typed("x^2 (1-x)", "0 < x < 1").log_total) == pytest.approx(1 / 12, rel=1e-5)


@pytest.mark.parametrize(
    ("formula", "given", "cause"),
    [
        ("1/x", "0 < x < 1", "no finite total"),
        ("1/x", "x in NN", "no finite total"),
        ("1 - x", "0 < x < 2", "negative"),
        ("1/|x - 1/3|", "0 < x < 1", "too steeply"),
    ],
)
def test_what_is_no_distribution_is_refused(formula, given, cause):
    with pytest.raises(BadInput, match=cause):
        typed(formula, given).interval()


@pytest.mark.parametrize(
    ("source", "values", "cause"),
    [
        ("Beta(mu | 0, 2)", {}, "needs a > 0"),
        ("Bin(m | 2.5, 0.5)", {}, "impossible"),
        ("Bin(m | 5, 1.5)", {}, "impossible"),
        ("Normal(x | 0, -1)", {}, "impossible"),
        ("Beta(mu | a, b)", {"a": 1}, "needs values.*'b'"),
        ("Beta(mu | a, 1)", {"a": 1, "c": 1}, "no c"),
        ("Beta(mu | a, 1)", {"a": float("nan")}, "finite"),
        ("Beta(mu | a, 1)", {"a": None}, "must be a number"),
        ("Beta(mu | a, 1)", {"a": 1e15}, "accurately"),
        ("x^2", {}, "Model"),
    ],
)
def test_impossible_parameters(source, values, cause):
    with pytest.raises(BadInput, match=cause):
        distribution(source, values)
