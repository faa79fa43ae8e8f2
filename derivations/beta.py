"""The beta distribution: a prior for a coin, and how tosses update it."""

from symbolic.lemmas.bounds import greatest_pair
from symbolic.lemmas.integrals import beta_integral as integral
from symbolic.proof import Derivation, cite, given, result, unfold

SECTION = "The beta distribution"
PRIOR = given("a > 0", "b > 0")
COUNTS = ("N in N_0", "m in {0..N}", "l = N - m")
CONSTANT = "Gamma(a+b) / (Gamma(a) Gamma(b))"


@result("Normalisation of the beta distribution", name="normalisation")
def normalisation() -> Derivation:
    """The constant in the density is one over the beta integral."""
    return (
        PRIOR.calc("int_0^1 Beta(mu | a, b) dmu")
        .eq(f"{CONSTANT} int_0^1 mu^(a-1) (1-mu)^(b-1) dmu", by=unfold)
        .by(integral)
        .eq(1)
    )


@result("Mean of the beta distribution", name="the beta mean")
def mean() -> Derivation:
    """The extra factor of $mu$ raises $a$ by one."""
    return (
        PRIOR.calc("int_0^1 mu Beta(mu | a, b) dmu", name="E[mu]")
        .eq(f"{CONSTANT} int_0^1 mu^((a+1)-1) (1-mu)^(b-1) dmu", by=unfold)
        .eq(f"{CONSTANT} (Gamma(a+1) Gamma(b)) / Gamma(a+b+1)", by=integral)
        .eq(f"{CONSTANT} (a Gamma(a) Gamma(b)) / ((a+b) Gamma(a+b))")
        .eq("a / (a+b)")
    )


@result("Variance of the beta distribution")
def variance() -> Derivation:
    """First the second moment: the factor $mu^2$ raises $a$ by two."""
    second = (
        PRIOR.calc("int_0^1 mu^2 Beta(mu | a, b) dmu", name="E[mu^2]")
        .eq(f"{CONSTANT} int_0^1 mu^((a+2)-1) (1-mu)^(b-1) dmu", by=unfold)
        .eq(f"{CONSTANT} (Gamma(a+2) Gamma(b)) / Gamma(a+b+2)", by=integral)
        .eq("(a (a+1)) / ((a+b) (a+b+1))")
    )
    return PRIOR.proof(
        second,
        "Then take away the square of the mean.",
        PRIOR.naming(second, mean)
        .calc("E[mu^2] - E[mu]^2", name="var[mu]")
        .eq("(a (a+1)) / ((a+b) (a+b+1)) - (a / (a+b))^2", by=(second, mean))
        .eq("(a (a+1) (a+b) - a^2 (a+b+1)) / ((a+b)^2 (a+b+1))")
        .eq("(a b) / ((a+b)^2 (a+b+1))"),
    )


@result("Mode of the beta distribution")
def mode() -> Derivation:
    """Inside the interval, set the derivative of the log-density to zero."""
    peaked, top = given("a > 1", "b > 1"), "(a-1)/(a+b-2)"
    other = peaked.given("0 <= mu <= 1", f"mu != {top}")
    return other.proof(
        peaked.given("0 < mu < 1")
        .suppose("d/dmu (ln Beta(mu | a, b)) = 0")
        .iff("(a-1)/mu - (b-1)/(1-mu) = 0")
        .iff("(a-1) (1-mu) = (b-1) mu")
        .solve("mu"),
        "At every other point, the ends included, the density is lower.",
        other.calc("Beta(mu | a, b)")
        .by(unfold)
        .lt(
            f"{CONSTANT} ({top})^(a-1) ((b-1)/(a+b-2))^(b-1)",
            by=cite(greatest_pair, m="a-1", l="b-1"),
        )
        .eq(f"Beta({top} | a, b)"),
        lead=f"The density is greatest at ${top}$ and nowhere else:",
        result=top,
    )


@result("The uniform distribution is a beta distribution")
def uniform() -> Derivation:
    """With both parameters equal to one, both powers vanish."""
    return (
        given("0 <= mu <= 1")
        .calc("Beta(mu | 1, 1)")
        .eq("Gamma(2) / (Gamma(1) Gamma(1)) mu^0 (1-mu)^0", by=unfold)
        .eq(1)
    )


@result("Evidence for a beta prior", name="the evidence")
def evidence() -> Derivation:
    """Average the probability of $m$ heads and $l$ tails over the prior."""
    return (
        PRIOR.given(*COUNTS)
        .calc("int_0^1 Bin(m | N, mu) Beta(mu | a, b) dmu", name="p(m)")
        .eq("int_0^1 binom(N, m) mu^m (1-mu)^l (mu^(a-1) (1-mu)^(b-1)) / B(a, b) dmu", by=unfold)
        .eq("binom(N, m) / B(a, b) * int_0^1 mu^(a+m-1) (1-mu)^(b+l-1) dmu")
        .eq("binom(N, m) B(a+m, b+l) / B(a, b)", by=integral)
    )


@result("Posterior for a beta prior", name="the beta posterior")
def posterior() -> Derivation:
    """By Bayes' theorem it is the likelihood times the prior, over the evidence. It is a beta
    distribution again: heads add to $a$, and tails to $b$."""
    return (
        PRIOR.given(*COUNTS, "0 < mu < 1")
        .naming(evidence)
        .calc("(Bin(m | N, mu) Beta(mu | a, b)) / p(m)", name="p(mu | m)")
        .eq("(Bin(m | N, mu) Beta(mu | a, b) B(a, b)) / (binom(N, m) B(a+m, b+l))", by=evidence)
        .eq("(mu^m (1-mu)^l mu^(a-1) (1-mu)^(b-1)) / B(a+m, b+l)", by=unfold)
        .eq("(mu^(a+m-1) (1-mu)^(b+l-1)) / B(a+m, b+l)")
        .eq("Beta(mu | a+m, b+l)")
    )


@result("Updating a beta prior in two batches")
def sequential() -> Derivation:
    """The posterior after the first batch is the prior for the second."""
    batches = PRIOR.given("m_1 in N_0", "l_1 in N_0", "m_2 in N_0", "l_2 in N_0", "0 < mu < 1")

    def bayes(heads: str, tails: str, prior: str) -> str:
        joint = f"Bin({heads} | {heads} + {tails}, mu) {prior}"
        return f"({joint}) / (int_0^1 {joint} dmu)"

    first = batches.calc(bayes("m_1", "l_1", "Beta(mu | a, b)"), name="p(mu | m_1)").eq(
        "Beta(mu | a + m_1, b + l_1)", by=cite(posterior, m="m_1", l="l_1", N="m_1 + l_1")
    )
    in_turn = (
        batches.calc(bayes("m_2", "l_2", "Beta(mu | a + m_1, b + l_1)"), name="p(mu | m_1, m_2)")
        .eq("Beta(mu | (a + m_1) + m_2, (b + l_1) + l_2)", by=cite(posterior, l="l_2"))
        .eq("Beta(mu | a + m_1 + m_2, b + l_1 + l_2)")
    )
    at_once = batches.calc(
        bayes("m_1 + m_2", "l_1 + l_2", "Beta(mu | a, b)"), name="p(mu | m_1 + m_2)"
    ).eq("Beta(mu | a + m_1 + m_2, b + l_1 + l_2)", by=cite(posterior, l="l_1 + l_2"))
    return batches.proof(
        first,
        in_turn,
        "Taking all the tosses at once gives the same.",
        at_once,
        shows=[in_turn, at_once],
        result="Beta(mu | a + m_1 + m_2, b + l_1 + l_2)",
    )


@result("Predicting the next toss", name="the prediction")
def predictive() -> Derivation:
    """Average the probability of heads over the posterior. That is the posterior's mean."""
    return (
        PRIOR.given(*COUNTS)
        .calc("int_0^1 Bern(1 | mu) Beta(mu | a+m, b+l) dmu", name="p(x = 1 | D)")
        .eq("int_0^1 mu Beta(mu | a+m, b+l) dmu")
        .by(mean)
        .eq("(m+a) / (m+a+l+b)")
    )


@result("The posterior mean is a compromise")
def shrinkage() -> Derivation:
    """The prior counts as $a+b$ tosses, beside the $N$ real ones."""
    seen = PRIOR.given("N in NN", *COUNTS[1:])
    average = (
        seen.calc("int_0^1 mu Beta(mu | a+m, b+l) dmu", name="E[mu | D]")
        .by(mean)
        .eq("a/(a+b+N) + m/(a+b+N)")
        .eq("(a+b)/(a+b+N) a/(a+b) + N/(a+b+N) m/N")
    )
    between = (
        seen.naming(average)
        .calc("(E[mu | D] - a/(a+b)) (m/N - E[mu | D])")
        .eq("((a+b) N)/(a+b+N)^2 (m/N - a/(a+b))^2", by=(average, average))
        .ge(0)
    )
    return seen.proof(
        average,
        "The two weights are positive and sum to one. So it lies between the prior mean and $m/N$:"
        " the steps from the one and to the other never have opposite signs.",
        between,
        shows=[average, between],
        result=average.term,
    )
