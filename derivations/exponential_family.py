"""Densities of the form h(x) g(η) exp(η·u(x)), and what they all have in common."""

from symbolic.proof import Derivation, given, result, under_the_integral, unfold
from symbolic.proof.calc import Calc

SECTION = "The exponential family"
PIECES = given().functions("h", "g", "u")
LOG_ODDS = PIECES.given("0 < mu < 1", "eta = ln(mu/(1-mu))")
SIMPLEX = PIECES.given("K in NN", "mu_k > 0 for k in {1..K}", "sum_(k=1)^K mu_k = 1")
STANDARD_GAUSSIAN = {"h(s)": "exp(-s^2/2)/sqrt(2 pi)", "u(s)": "s", "g(s)": "exp(-s^2/2)"}


def _named(calculation: Calc, pieces: str) -> Derivation:
    return calculation.context.proof(calculation, f"This is the exponential form, with {pieces}.")


@result("The Bernoulli distribution as an exponential family")
def bernoulli() -> Derivation:
    """The natural parameter $eta$ is the log-odds."""
    return _named(
        LOG_ODDS.given("x in {0, 1}")
        .calc("Bern(x | mu)")
        .eq("exp(x ln mu + (1-x) ln(1-mu))", by=unfold)
        .eq("(1-mu) exp(x ln(mu/(1-mu)))")
        .eq("1/(1 + e^eta) exp(eta x)"),
        "$h(x) = 1$, $g(eta) = 1/(1 + e^eta)$ and $u(x) = x$",
    )


@result("The binomial distribution as an exponential family")
def binomial() -> Derivation:
    """The natural parameter $eta$ is the log-odds, as for one toss."""
    return _named(
        LOG_ODDS.given("N in N_0", "m in {0..N}")
        .calc("Bin(m | N, mu)")
        .eq("binom(N, m) exp(m ln mu + (N-m) ln(1-mu))", by=unfold)
        .eq("binom(N, m) (1-mu)^N exp(m ln(mu/(1-mu)))")
        .eq("binom(N, m) (1 + e^eta)^(-N) exp(eta m)"),
        "$h(m) = binom(N, m)$, $g(eta) = (1 + e^eta)^(-N)$ and $u(m) = m$",
    )


@result("The categorical distribution as an exponential family")
def categorical() -> Derivation:
    """The natural parameters $eta_k$ are the log-probabilities."""
    return _named(
        SIMPLEX.given(
            "x_k in {0, 1} for k in {1..K}",
            "sum_(k=1)^K x_k = 1",
            "eta_k = ln mu_k for k in {1..K}",
        )
        .calc("Cat(x | mu)")
        .eq("exp(sum_k x_k ln mu_k)", by=unfold)
        .eq("1/(sum_k mu_k) exp(sum_k x_k ln mu_k)")
        .eq("1/(sum_k e^(eta_k)) exp(sum_k eta_k x_k)"),
        "$h(x) = 1$, $g(eta) = 1/(sum_k e^(eta_k))$, and $x_k$ as the $k$th component of $u(x)$",
    )


@result("The beta distribution as an exponential family")
def beta() -> Derivation:
    """The natural parameters are $a$ and $b$ themselves."""
    return _named(
        PIECES.given("a > 0", "b > 0", "0 < mu < 1", "eta_1 = a", "eta_2 = b")
        .calc("Beta(mu | a, b)")
        .eq("1/(mu (1-mu)) 1/B(a, b) mu^a (1-mu)^b", by=unfold)
        .eq("1/(mu (1-mu)) 1/B(a, b) exp(a ln mu + b ln(1-mu))")
        .eq("1/(mu (1-mu)) 1/B(eta_1, eta_2) exp(eta_1 ln mu + eta_2 ln(1-mu))"),
        "$h(mu) = 1/(mu (1-mu))$, $g(eta) = 1/B(eta_1, eta_2)$ and $u(mu) = (ln mu, ln(1-mu))$",
    )


@result("The Dirichlet distribution as an exponential family")
def dirichlet() -> Derivation:
    """The natural parameters are the $alpha_k$ themselves."""
    constant = "Gamma(sum_k alpha_k) / (prod_k Gamma(alpha_k))"
    natural = constant.replace("alpha", "eta")
    return _named(
        SIMPLEX.given("alpha_k > 0 for k in {1..K}", "eta_k = alpha_k for k in {1..K}")
        .calc("Dir(mu | alpha)")
        .eq(f"1/(prod_k mu_k) {constant} prod_k mu_k^(alpha_k)", by=unfold)
        .eq(f"1/(prod_k mu_k) {constant} exp(sum_k alpha_k ln mu_k)")
        .eq(f"1/(prod_k mu_k) {natural} exp(sum_k eta_k ln mu_k)"),
        f"$h(mu) = 1/(prod_k mu_k)$, $g(eta) = {natural}$, and $ln mu_k$ as the $k$th component"
        " of $u(mu)$",
    )


@result("The Gaussian distribution as an exponential family")
def gaussian() -> Derivation:
    """Multiply out the square. The natural parameters are the coefficients of $x$ and $x^2$."""
    g = "sqrt(-2 eta_2) exp(eta_1^2/(4 eta_2))"
    return _named(
        PIECES.given(
            "x in R", "mu in R", "sigma > 0", "eta_1 = mu/sigma^2", "eta_2 = -1/(2 sigma^2)"
        )
        .calc("Normal(x | mu, sigma^2)")
        .by(unfold)
        .eq("1/sqrt(2 pi) 1/sigma exp(-mu^2/(2 sigma^2)) exp(mu/sigma^2 x - 1/(2 sigma^2) x^2)")
        .eq(f"1/sqrt(2 pi) {g} exp(eta_1 x + eta_2 x^2)"),
        f"$h(x) = 1/sqrt(2 pi)$, $g(eta) = {g}$ and $u(x) = (x, x^2)$",
    )


@result("The mean of the sufficient statistic")
def mean() -> Derivation:
    """The density integrates to one for every $eta$ in an interval. Differentiate that fact."""
    kernel = "h(x) exp(eta u(x))"
    family = PIECES.given(
        "a < eta < b",
        "h(x) >= 0 for all x in R",
        "g(t) > 0 for all t in (a, b)",
        "g'(t) = d/dt (g(t)) for all t in (a, b)",
        "int_(-oo)^oo h(x) exp(t u(x)) dx = 1/g(t) for all t in (a, b)",
        example=STANDARD_GAUSSIAN | {"g'(s)": "-s exp(-s^2/2)"},
    )
    total = family.calc(f"int_(-oo)^oo {kernel} dx").eq("1/g(eta)")
    moment = (
        family.calc("int_(-oo)^oo u(x) h(x) g(eta) exp(eta u(x)) dx", name="E[u(x)]")
        .eq(f"g(eta) int_(-oo)^oo u(x) {kernel} dx")
        .by(under_the_integral(total, "eta", weight="u(x)", at="eta"))
        .eq("-g'(eta) / g(eta)")
        .eq("-d/deta (ln g(eta))")
    )
    return family.proof(total, moment, result=moment.display.start)


@result("The conjugate prior of an exponential family")
def conjugate_prior() -> Derivation:
    """Multiply the likelihood by a prior that is proportional to $g(eta)^nu exp(nu eta chi)$."""
    family = PIECES.given(
        "h(t) >= 0 for all t in R",
        "g(eta) > 0",
        "nu > 0",
        "chi in R",
        "N in N_0",
        "x_n in R for n in {1..N}",
        example=STANDARD_GAUSSIAN,
    )
    return family.proof(
        family.calc("g(eta)^nu exp(nu eta chi) prod_n (h(x_n) g(eta) exp(eta u(x_n)))")
        .eq("g(eta)^nu exp(nu eta chi) (prod_n h(x_n)) g(eta)^N exp(eta sum_n u(x_n))")
        .eq("(prod_n h(x_n)) g(eta)^(nu+N) exp(eta (nu chi + sum_n u(x_n)))")
        .eq("(prod_n h(x_n)) g(eta)^(nu+N) exp((nu+N) eta (nu chi + sum_n u(x_n))/(nu+N))"),
        "The first factor is free of $eta$. So the posterior has the prior's form, with $nu+N$ for"
        " $nu$, and a weighted average for $chi$: the prior counts as $nu$ observations.",
    )
