"""Each closed form against mpmath, with densities and quadrature that are written here afresh."""

from fractions import Fraction as F
from functools import cache
from itertools import product

import mpmath
import pytest
import sympy
from mpmath import exp, fprod, fsum, inf, log, mpf, pi, sqrt
from scipy.optimize import minimize, minimize_scalar

import derivations
from symbolic import BadInput

SHAPES = [(F(1, 100), F(1, 100)), (F(1, 100), 10_000), (F(1, 2), 3), (100, 50), (10_000, 10_000)]
ALPHAS = [[F(5, 2)], [F(1, 100), 3], [2, 3, 4], [F(1, 2), 1, 10_000, 2], [1, 2, 3, F(1, 3), 5]]
COUNTS = [[4], [0, 3], [2, 0, 1], [0, 0, 0, 0], [1, 0, 2, 0, 1]]
DICE = [[1], [0, 1], [F(1, 6), F(1, 3), F(1, 2)], [F(1, 4)] * 4, [F(1, 2), 0, F(1, 4), 0, F(1, 4)]]
DATA = [F(3, 2), -2, F(1, 3), 4]


@pytest.fixture(autouse=True)
def digits():
    with mpmath.workdps(35):
        yield


def real(x):
    return mpf(x.numerator) / x.denominator


def value(id, **values):
    return derivations.get(id).value(values)


def agree(id, expected, **values):
    found = value(id, **values)
    assert abs(found - expected) <= 1e-25 * abs(expected) + 1e-33 * (found == 0), id


@cache
def unit_integral(a, b, f=lambda mu: 1):
    """Of f(mu) mu^(a-1) (1-mu)^(b-1), over the log-odds and on the scale of the peak."""
    a, b = real(F(a)), real(F(b))
    peak, width = log(a / b), min(1, sqrt(1 / a + 1 / b))

    def height(u):
        return -a * mpmath.log1p(exp(-u)) - b * mpmath.log1p(exp(u))

    top = height(peak)

    def integrand(t):
        u = peak + width * mpmath.sinh(t)
        if (drop := height(u) - top) < -200:
            return 0
        return f(1 / (1 + exp(-u))) * exp(drop) * width * mpmath.cosh(t)

    return exp(top) * fsum(integrand(mpf(n) / 64) for n in range(-750, 751)) / 64


def simplex_integral(alpha):
    """By breaking a stick."""
    return fprod(unit_integral(a, sum(alpha[k + 1 :])) for k, a in enumerate(alpha[:-1]))


def raised(alpha, *places):
    return [a + places.count(k) for k, a in enumerate(alpha, 1)]


def multinomial(m, mu):
    ways = mpmath.factorial(sum(m)) / fprod(map(mpmath.factorial, m))
    return ways * fprod(real(F(p)) ** count for p, count in zip(mu, m, strict=True))


def normal(x, mean, variance):
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def over_the_line(f, centre=0):
    return mpmath.quad(f, [-inf, *range(int(centre) - 8, int(centre) + 9, 2), inf])


@pytest.mark.parametrize("N", [0, 1, 7])
@pytest.mark.parametrize("mu", [0, F(1, 4), 1])
def test_tosses(N, mu):
    p = [multinomial([m, N - m], [mu, 1 - mu]) for m in range(N + 1)]
    mean = fsum(m * p[m] for m in range(N + 1))
    variance = fsum((m - mean) ** 2 * p[m] for m in range(N + 1))
    for family in ["binomial"] + ["bernoulli"] * (N == 1):
        agree(f"{family}.normalisation", fsum(p), N=N, mu=mu)
        agree(f"{family}.mean", mean, N=N, mu=mu)
        agree(f"{family}.variance", variance, N=N, mu=mu)
    assert value("binomial.as_sum", N=N, mu=mu) == pytest.approx((mean, variance), rel=1e-25)
    for m in range(N + 1):
        agree("multinomial.binomial_case", p[m], N=N, m=m, mu=mu)


def test_identities_of_sums():
    agree("bernoulli.entropy", -log(0.25) / 4 - 3 * log(0.75) / 4, mu=F(1, 4))
    agree("bernoulli.log_likelihood", log(mpf(3) / 64), mu=F(1, 4), x=[1, 0, 1])
    agree("binomial.pascal", mpmath.binomial(7, 3) + mpmath.binomial(7, 2), N=7, m=3)
    terms = (mpmath.binomial(5, m) * (-2) ** m * 7 ** (5 - m) for m in range(6))
    agree("binomial.theorem", fsum(terms), N=5, x=-2, y=7)
    vectors = (m for m in product(range(5), repeat=3) if sum(m) == 4)
    agree(
        "multinomial.theorem", fsum(multinomial(m, [2, -1, 3]) for m in vectors), N=4, x=[2, -1, 3]
    )
    draws = [[1, 0], [0, 1], [1, 0]]
    agree("categorical.likelihood", mpf(3) / 64, mu=[F(1, 4), F(3, 4)], m=[2, 1])
    agree("categorical.likelihood", mpf(3) / 64, mu=[F(1, 4), F(3, 4)], x=draws)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_the_beta_distribution(a, b):
    total = unit_integral(a, b)
    mean = unit_integral(a, b, lambda mu: mu) / total
    agree("beta.integral", total, a=a, b=b)
    agree("beta.normalisation", total / mpmath.beta(real(F(a)), real(F(b))), a=a, b=b)
    agree("beta.mean", mean, a=a, b=b)
    agree("beta.variance", unit_integral(a, b, lambda mu: (mu - mean) ** 2) / total, a=a, b=b)


@pytest.mark.parametrize("m", [0, 2, 5])
@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_updating_a_beta_prior(a, b, m):
    seen, mu = {"a": a, "b": b, "N": 5, "m": m}, F(1, 3)
    joint = unit_integral(a + m, b + 5 - m)
    density = real(mu) ** real(F(a + m - 1)) * real(1 - mu) ** real(F(b + 4 - m)) / joint
    mean = unit_integral(a + m + 1, b + 5 - m) / joint
    agree("beta.evidence", mpmath.binomial(5, m) * joint / unit_integral(a, b), **seen)
    agree("beta.posterior", density, mu=mu, **seen)
    agree("beta.sequential", density, a=a, b=b, mu=mu, m_1=m, l_1=0, m_2=0, l_2=5 - m)
    agree("beta.predictive", mean, **seen)
    agree("beta.shrinkage", mean, **seen)


@pytest.mark.parametrize("N", [0, 3])
@pytest.mark.parametrize("mu", DICE)
def test_draws(mu, N):
    law = {m: multinomial(m, mu) for m in product(range(N + 1), repeat=len(mu)) if sum(m) == N}

    def mean(f):
        return fsum(f(m) * p for m, p in law.items())

    first, last = mean(lambda m: m[0]), mean(lambda m: m[-1])
    draws = {"mu": mu, "N": N, "j": len(mu)}
    agree("multinomial.normalisation", mean(lambda m: 1), **draws)
    agree("multinomial.mean", last, **draws)
    agree("multinomial.variance", mean(lambda m: (m[-1] - last) ** 2), **draws)
    agree("categorical.normalisation", fsum(real(F(p)) for p in mu), **draws)
    agree("categorical.mean", real(F(mu[-1])), **draws)
    if len(mu) > 1:
        agree("multinomial.covariance", mean(lambda m: m[0] * m[-1]) - first * last, i=1, **draws)


@pytest.mark.parametrize(("alpha", "m"), list(zip(ALPHAS, COUNTS, strict=True)))
def test_the_dirichlet_distribution(alpha, m):
    K, total = len(alpha), simplex_integral(alpha)

    def moment(*places):
        return simplex_integral(raised(alpha, *places)) / total

    agree("dirichlet.integral", total, alpha=alpha)
    agree("dirichlet.mean", moment(1), alpha=alpha, j=1)
    agree("dirichlet.variance", moment(1, 1) - moment(1) ** 2, alpha=alpha, j=1)
    updated = [a + count for a, count in zip(alpha, m, strict=True)]
    joint, mu = simplex_integral(updated), [F(1, K)] * K
    density = fprod(real(mu[0]) ** real(F(a - 1)) for a in updated) / joint
    agree("dirichlet.evidence", multinomial(m, [1] * K) * joint / total, alpha=alpha, m=m)
    agree("dirichlet.posterior", density, alpha=alpha, m=m, mu=mu)
    predicted = simplex_integral(raised(updated, K)) / joint
    agree("dirichlet.predictive", predicted, alpha=alpha, m=m, j=K)
    if K > 1:
        a, b, rest = alpha[0], sum(alpha[1:]), simplex_integral(alpha[1:])
        agree("dirichlet.covariance", moment(1, K) - moment(1) * moment(K), alpha=alpha, i=1, j=K)
        agree("dirichlet.log_mean", unit_integral(a, b, log) * rest / total, alpha=alpha, j=1)
        slice = real(mu[0]) ** real(F(a - 1)) * real(1 - mu[0]) ** real(F(b - 1)) * rest / total
        agree("dirichlet.marginal", slice, alpha=alpha, mu=mu, j=1)


def test_densities_in_other_forms():
    mu, shapes = F(1, 4), {"a": 2, "b": 3}
    density = real(mu * (1 - mu) ** 2) / unit_integral(2, 3)
    agree("beta.uniform", 1 / unit_integral(1, 1), mu=0)
    agree("dirichlet.beta_case", density, mu=mu, **shapes)
    agree("exponential_family.beta", density, mu=mu, **shapes)
    agree("exponential_family.dirichlet", density, mu=[mu, 1 - mu], alpha=[2, 3])
    agree("exponential_family.bernoulli", 0.75, mu=mu, x=0)
    agree("exponential_family.binomial", multinomial([2, 3], [mu, 1 - mu]), mu=mu, N=5, m=2)
    agree("exponential_family.categorical", 0.75, mu=[mu, 1 - mu], x=[0, 1])
    agree("exponential_family.gaussian", normal(mpf(1), 3, 4), x=1, mu=3, sigma=2)


def test_the_gaussian():
    def mean(f):
        return over_the_line(lambda x: f(x) * normal(x, 1000, 4), 1000)

    agree("gaussian.normalisation", mean(lambda x: 1), mu=1000, sigma=2)
    agree("gaussian.mean", mean(lambda x: x), mu=1000, sigma=2)
    agree("gaussian.variance", mean(lambda x: (x - 1000) ** 2), mu=1000, sigma=2)
    # For two observations the estimate is a quarter of the square of their difference.
    agree("gaussian.bias", over_the_line(lambda d: d**2 / 4 * normal(d, 0, 8)), N=2, sigma=2)

    def joint(mu):
        return normal(mu, 1, 9) * fprod(normal(real(F(x)), mu, 4) for x in DATA)

    posterior = joint(mpf(2)) / over_the_line(joint)
    agree("gaussian.posterior", posterior, x=DATA, mu=2, sigma=2, mu_0=1, sigma_0=3)
    predicted = over_the_line(lambda mu: normal(3, mu, 4) * normal(mu, 1, 0.25))
    agree("gaussian.predictive", predicted, x=3, sigma=2, mu_N=1, sigma_N=F(1, 2))


def test_the_nearest_neighbour_tail():
    tail = mpmath.quad(lambda x: 3 / (20 * (x - 1)), [2, 10, 50])
    agree("nonparametric.nearest_neighbours", tail, K=3, N=10, z=1, c=2, R=50)


def best(f, low=0, high=1):
    options = {"xatol": 1e-10}
    found = minimize_scalar(lambda x: -f(x), bounds=(low, high), method="bounded", options=options)
    return pytest.approx(found.x, abs=1e-6)


def best_shares(counts):
    def loss(roots):
        shares = roots**2 / sum(roots**2)
        return -sum(float(m * log(p)) for m, p in zip(counts, shares, strict=True) if m)

    roots = minimize(loss, [1.0] * len(counts), tol=1e-10).x
    return pytest.approx(roots**2 / sum(roots**2), abs=1e-5)


@pytest.mark.parametrize("m", [0, 2, 7])
def test_estimates_of_one_probability(m):
    top = best(lambda mu: mu**m * (1 - mu) ** (7 - m))
    assert value("bernoulli.maximum", m=m, N=7) == top
    assert value("beta.mode", a=m + 2, b=9 - m) == best(lambda x: x ** (m + 1) * (1 - x) ** (8 - m))
    assert 4 * value("nonparametric.local_estimate", K=m, N=7, V=4) == top
    if 0 < m < 7:
        assert value("bernoulli.mle", m=m, N=7) == top


@pytest.mark.parametrize("m", [[4], [1, 3], [2, 0, 1], [1, 2, 3, 4], [1, 0, 2, 0, 1]])
def test_estimates_of_several_probabilities(m):
    def each(id, **values):
        return [float(value(id, j=j + 1, **values)) for j in range(len(m))]

    assert each("categorical.maximum", m=m) == best_shares(m)
    assert each("categorical.mle", m=[n + 1 for n in m]) == best_shares([n + 1 for n in m])
    assert each("dirichlet.mode", alpha=[n + 2 for n in m]) == best_shares([n + 1 for n in m])
    heights = each("nonparametric.histogram", n=m, Delta=[2] * len(m))
    assert [2 * height for height in heights] == best_shares(m)


def test_estimates_of_a_gaussian():
    def likelihood(mu, variance):
        return float(fsum(log(normal(real(F(x)), mu, variance)) for x in DATA))

    mean = value("gaussian.mle_mean", x=DATA)
    assert mean == best(lambda mu: likelihood(mu, 1), -9, 9)
    assert value("gaussian.mle_variance", x=DATA) == best(lambda v: likelihood(mean, v), 0.1, 99)


def test_a_result_is_a_sympy_expression_in_plain_names():
    a, b, alpha_0, j = sympy.symbols("a b alpha_0 j")
    assert derivations.beta.variance().result == a * b / ((a + b) ** 2 * (a + b + 1))
    assert derivations.dirichlet.mean().result == sympy.IndexedBase("alpha")[j] / alpha_0


@pytest.mark.parametrize(
    ("id", "values", "cause"),
    [
        ("beta.mean", {"a": -1, "b": 2}, "a > 0"),
        ("beta.mode", {"a": 1, "b": 2}, "a > 1"),
        ("beta.mean", {"a": 1}, "needed for b"),
        ("bernoulli.mle", {"m": 0, "N": 3}, "0 < m < N"),
        ("multinomial.mean", {"mu": [1, 1], "N": 2, "j": 1}, "sum to 2"),
        ("dirichlet.mean", {"alpha": [1, 1], "j": 3}, "j ∈"),
        ("dirichlet.covariance", {"alpha": [1, 1], "i": 1, "j": 1}, "i ≠ j"),
    ],
)
def test_values_outside_the_hypotheses_are_refused(id, values, cause):
    with pytest.raises(BadInput, match=cause):
        value(id, **values)
