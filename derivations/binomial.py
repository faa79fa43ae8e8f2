"""The number of heads in N tosses."""

from derivations import bernoulli
from symbolic.lemmas.sums import binomial_theorem as theorem
from symbolic.lemmas.sums import pascal
from symbolic.proof import Derivation, given, independence, result, shift, split, swap, unfold

__all__ = ["as_sum", "mean", "normalisation", "pascal", "theorem", "variance"]

SECTION = "The binomial distribution"
TOSSES = given("N in N_0", "0 <= mu <= 1")
SAMPLE = TOSSES.given("x_n ~ Bern(mu) for n in {1..N}")


@result("Normalisation of the binomial distribution", name="normalisation")
def normalisation() -> Derivation:
    """The probabilities are the terms of a binomial expansion."""
    return (
        TOSSES.calc("sum_(m=0)^N Bin(m | N, mu)").by(unfold).eq("(mu + (1-mu))^N", by=theorem).eq(1)
    )


@result("Mean of the binomial distribution", name="the binomial mean")
def mean() -> Derivation:
    """The factor $m$ cancels against $m!$, and leaves the distribution for one toss fewer."""
    start = "sum_(m=0)^N m Bin(m | N, mu)"
    return TOSSES.cases(
        TOSSES.given("N = 0").calc(start, name="E[m]").eq(0),
        TOSSES.given("N >= 1")
        .calc(start, name="E[m]")
        .eq("sum_(m=1)^N m N! / ((N-m)! m!) mu^m (1-mu)^(N-m)", by=unfold)
        .eq("N mu sum_(m=1)^N (N-1)! / ((N-m)! (m-1)!) mu^(m-1) (1-mu)^(N-m)")
        .eq("N mu sum_(j=0)^(N-1) Bin(j | N-1, mu)", by=shift("m", "j+1"))
        .eq("N mu", by=normalisation),
    )


@result(
    "Second factorial moment of the binomial distribution",
    id="lemma.binomial_pairs",
    name="the factorial moment",
)
def factorial_moment() -> Derivation:
    """As for the mean, but two factors cancel."""
    start = "sum_(m=0)^N m (m-1) Bin(m | N, mu)"
    return TOSSES.cases(
        TOSSES.given("N <= 1").calc(start, name="E[m (m-1)]").eq(0),
        TOSSES.given("N >= 2")
        .calc(start, name="E[m (m-1)]")
        .eq("sum_(m=2)^N m (m-1) N! / ((N-m)! m!) mu^m (1-mu)^(N-m)", by=(split(2), unfold))
        .eq("N (N-1) mu^2 sum_(m=2)^N (N-2)! / ((N-m)! (m-2)!) mu^(m-2) (1-mu)^(N-m)")
        .eq("N (N-1) mu^2 sum_(j=0)^(N-2) Bin(j | N-2, mu)", by=shift("m", "j+2"))
        .eq("N (N-1) mu^2", by=normalisation),
    )


@result("Variance of the binomial distribution")
def variance() -> Derivation:
    """Write $m^2$ as $m (m-1) + m$, whose two means are known."""
    return (
        TOSSES.naming(mean, factorial_moment)
        .calc("sum_(m=0)^N m^2 Bin(m | N, mu) - E[m]^2", name="var[m]")
        .eq("E[m (m-1)] + E[m] - E[m]^2")
        .eq("N (N-1) mu^2 + E[m] - E[m]^2", by=factorial_moment)
        .eq("N (N-1) mu^2 + N mu - (N mu)^2", by=(mean, mean))
        .eq("N mu (1-mu)")
    )


@result("Covariance of two tosses", id="lemma.toss_covariance")
def toss_covariance() -> Derivation:
    """Different tosses are independent. The bracket $[i = n]$ is 1 if $i = n$, and 0 if not."""
    pair = SAMPLE.given("i in {1..N}", "n in {1..N}")
    start, one_toss = "E[(x_i - mu) (x_n - mu)]", independence(bernoulli.normalisation)
    return pair.cases(
        pair.given("i = n")
        .calc(start)
        .eq("E[(x_n - mu)^2]")
        .eq("sum_(t=0)^1 (t - mu)^2 Bern(t | mu)", by=one_toss)
        .eq("mu (1-mu)", by=bernoulli.variance),
        pair.given("i != n")
        .calc(start)
        .eq("(sum_(t=0)^1 (t - mu) Bern(t | mu))^2", by=one_toss)
        .eq(0),
        shows=f"{start} = [i = n] mu (1-mu)",
    )


@result("The binomial moments from a sum of tosses")
def as_sum() -> Derivation:
    """The number of heads $m$ is the sum of $N$ independent tosses, so their means add up."""
    first = (
        SAMPLE.calc("E[sum_(n=1)^N x_n]", name="E[m]")
        .by(swap)
        .eq(
            "sum_(n=1)^N sum_(t=0)^1 t Bern(t | mu)",
            by=independence(bernoulli.normalisation),
        )
        .eq("sum_(n=1)^N mu", by=bernoulli.mean)
        .eq("N mu")
    )
    second = (
        SAMPLE.calc("E[(sum_(n=1)^N x_n - N mu)^2]", name="var[m]")
        .eq("E[sum_(i=1)^N sum_(n=1)^N (x_i - mu) (x_n - mu)]")
        .eq("sum_(i=1)^N sum_(n=1)^N E[(x_i - mu) (x_n - mu)]", by=(swap, swap))
        .eq("sum_(i=1)^N sum_(n=1)^N [i = n] mu (1-mu)", by=toss_covariance)
        .eq("N mu (1-mu)")
    )
    return SAMPLE.proof(first, "Their variances add up too.", second, shows=[first, second])
