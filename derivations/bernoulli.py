"""One toss of a coin, and what a run of tosses says about the coin."""

from symbolic.lemmas.bounds import greatest_pair
from symbolic.proof import (
    Derivation,
    cite,
    differentiate,
    given,
    result,
    under_derivative,
    unfold,
)

SECTION = "The Bernoulli distribution"
COIN = given("0 <= mu <= 1")
TOSSES = given("0 < mu < 1", "N in NN", "x_n in {0, 1} for n in {1..N}", "m = sum_(n=1)^N x_n")


@result("Normalisation of the Bernoulli distribution", name="normalisation")
def normalisation() -> Derivation:
    """There are only two outcomes to add up."""
    return COIN.calc("sum_(x=0)^1 Bern(x | mu)").by(unfold).eq("(1-mu) + mu").eq(1)


@result("Mean of the Bernoulli distribution", name="the Bernoulli mean")
def mean() -> Derivation:
    """Only the outcome $x = 1$ contributes."""
    return (
        COIN.calc("sum_(x=0)^1 x Bern(x | mu)", name="E[x]")
        .by(unfold)
        .eq("0 * (1-mu) + mu")
        .eq("mu")
    )


@result("Variance of the Bernoulli distribution", name="the Bernoulli variance")
def variance() -> Derivation:
    """Weigh the two squared distances from the mean $mu$."""
    return (
        COIN.naming(mean)
        .calc("sum_(x=0)^1 (x - E[x])^2 Bern(x | mu)", name="var[x]")
        .eq("sum_(x=0)^1 (x-mu)^2 Bern(x | mu)", by=mean)
        .eq("mu^2 (1-mu) + (1-mu)^2 mu")
        .eq("mu (1-mu) (mu + 1 - mu)")
        .eq("mu (1-mu)")
    )


@result("Entropy of the Bernoulli distribution")
def entropy() -> Derivation:
    """The entropy is the mean of minus the log-probability."""
    return (
        given("0 < mu < 1")
        .calc("-sum_(x=0)^1 Bern(x | mu) ln Bern(x | mu)", name="H[x]")
        .eq("-sum_(x=0)^1 mu^x (1-mu)^(1-x) ln(mu^x (1-mu)^(1-x))", by=unfold)
        .eq("-((1-mu) ln(1-mu) + mu ln mu)")
        .eq("-mu ln mu - (1-mu) ln(1-mu)")
    )


@result("Log-likelihood of Bernoulli observations", name="the log-likelihood")
def log_likelihood() -> Derivation:
    """The tosses are independent, so their probabilities multiply. The data then enter only
    through the number of heads, $m$."""
    return (
        TOSSES.calc("ln prod_n Bern(x_n | mu)", name="ln p(D | mu)")
        .by(unfold)
        .eq("sum_n (x_n ln mu + (1-x_n) ln(1-mu))")
        .eq("(sum_n x_n) ln mu + (N - sum_n x_n) ln(1-mu)")
        .eq("m ln mu + (N-m) ln(1-mu)")
    )


@result("Maximum-likelihood estimate for the Bernoulli distribution")
def mle() -> Derivation:
    """Differentiate the log-likelihood, and find where the slope is zero."""
    mixed = TOSSES.given("0 < m < N").naming(log_likelihood)
    slope = (
        mixed.calc("d/dmu (ln p(D | mu))").by(under_derivative(log_likelihood)).by(differentiate)
    )
    stationary = (
        mixed.suppose("d/dmu (ln p(D | mu)) = 0")
        .iff("m/mu - (N-m)/(1-mu) = 0", by=slope)
        .iff("m (1-mu) = (N-m) mu")
        .solve("mu")
    )
    estimate = mixed.calc("1/N sum_n x_n", name="mu_ML").eq("m/N")
    return mixed.proof(
        slope,
        "Set the derivative to zero, and solve.",
        stationary,
        "So the estimate is the sample mean, which is the fraction of heads.",
        estimate,
        shows=[stationary],
    )


@result("The Bernoulli likelihood has one maximum")
def maximum() -> Derivation:
    """A stationary point need not be a maximum, and for $m = 0$ or $m = N$ there is none. So
    compare the likelihoods directly."""
    other = COIN.given(
        "N in NN", "x_n in {0, 1} for n in {1..N}", "m = sum_(n=1)^N x_n", "mu != m/N"
    )
    return other.proof(
        other.calc("prod_n Bern(x_n | mu)")
        .eq("mu^m (1-mu)^(N-m)")
        .lt("(m/N)^m (1 - m/N)^(N-m)", by=cite(greatest_pair, l="N-m"))
        .eq("prod_n Bern(x_n | m/N)"),
        "Three heads in three tosses thus give the estimate 1, by which tails can never happen."
        " This is over-fitting.",
        lead="The likelihood is greatest at $m/N$ and nowhere else:",
        result="m/N",
    )
