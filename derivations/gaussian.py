"""The Gaussian distribution in one variable, its estimates, and a conjugate prior for its mean."""

from symbolic.lemmas.gaussian import (
    odd_gaussian_integral,
    second_gaussian_integral,
    shifted_gaussian_integral,
)
from symbolic.proof import (
    Derivation,
    cite,
    given,
    independence,
    linearity,
    result,
    substitute,
    swap,
    under_derivative,
    unfold,
)
from symbolic.proof.citing import axiom

SECTION = "The Gaussian distribution"
BELL = given("mu in R", "sigma > 0")
DATA = BELL.given("N in NN", "x_n in R for n in {1..N}")
SAMPLE = BELL.given("N in NN", "x_n ~ Normal(mu, sigma^2) for n in {1..N}")
LINE = "int_(-oo)^oo"
DENSITY = "Normal(x | mu, sigma^2)"
CONSTANT = "1/sqrt(2 pi sigma^2)"
CENTRED = "exp(-u^2/(2 sigma^2))"
RATE = "1/(2 sigma^2)"
CENTRE = substitute("x = u + mu", "u = x - mu", "-oo", "oo")


@result("Normalisation of the Gaussian distribution", name="normalisation")
def normalisation() -> Derivation:
    """The constant in the density is one over a Gaussian integral."""
    return (
        BELL.calc(f"{LINE} {DENSITY} dx")
        .eq(f"{CONSTANT} {LINE} exp(-(x-mu)^2/(2 sigma^2)) dx", by=unfold)
        .eq(f"{CONSTANT} sqrt(2 pi sigma^2)", by=cite(shifted_gaussian_integral, a=RATE, m="mu"))
        .eq(1)
    )


@result("Mean of the Gaussian distribution", name="the Gaussian mean")
def mean() -> Derivation:
    """Measured from $mu$, the two sides of the bell balance."""
    centred = "Normal(u | 0, sigma^2)"
    return (
        BELL.calc(f"{LINE} x {DENSITY} dx", name="E[x]")
        .eq(f"{LINE} (u + mu) {centred} du", by=CENTRE)
        .eq(f"{LINE} u {centred} du + mu {LINE} {centred} du", by=linearity)
        .eq(f"{CONSTANT} {LINE} u {CENTRED} du + mu", by=(normalisation, unfold))
        .eq("mu", by=cite(odd_gaussian_integral, a=RATE))
    )


@result("Variance of the Gaussian distribution", name="the Gaussian variance")
def variance() -> Derivation:
    """Measure from the mean $mu$."""
    return (
        BELL.naming(mean)
        .calc(f"{LINE} (x - mu)^2 {DENSITY} dx", name="var[x]")
        .eq(f"{CONSTANT} {LINE} u^2 {CENTRED} du", by=CENTRE)
        .eq(f"{CONSTANT} sigma^2 sqrt(2 pi sigma^2)", by=cite(second_gaussian_integral, a=RATE))
        .eq("sigma^2")
    )


@result(
    "Log-likelihood of Gaussian observations", "the log-likelihood", "lemma.gaussian_likelihood"
)
def log_likelihood() -> Derivation:
    """The observations are independent, so their densities multiply."""
    return (
        DATA.calc("ln prod_n Normal(x_n | mu, sigma^2)", name="ln p(D | mu, sigma)")
        .eq("sum_n (-1/2 ln(2 pi sigma^2) - (x_n - mu)^2/(2 sigma^2))", by=unfold)
        .eq("-N/2 ln(2 pi sigma^2) - 1/(2 sigma^2) sum_n (x_n - mu)^2")
    )


@result("Maximum-likelihood estimate of a Gaussian mean")
def mle_mean() -> Derivation:
    """Differentiate the log-likelihood by $mu$, and find where the slope is zero."""
    data = DATA.naming(log_likelihood)
    slope = (
        data.calc("d/dmu (ln p(D | mu, sigma))")
        .by(under_derivative(log_likelihood))
        .eq("1/sigma^2 sum_n (x_n - mu)")
    )
    stationary = (
        data.suppose("d/dmu (ln p(D | mu, sigma)) = 0")
        .iff("sum_n x_n - N mu = 0", by=slope)
        .iff("mu = 1/N sum_n x_n")
    )
    greatest = (
        data.given("mu_ML = 1/N sum_n x_n")
        .calc("sum_n (x_n - mu)^2")
        .eq("sum_n (x_n - mu_ML)^2 + N (mu - mu_ML)^2")
        .ge("sum_n (x_n - mu_ML)^2")
    )
    return data.proof(
        slope,
        stationary,
        "Call this value $mu_ML$. It is the maximum, since it makes the sum of squares least.",
        greatest,
        shows=[stationary],
    )


@result("Maximum-likelihood estimate of a Gaussian variance")
def mle_variance() -> Derivation:
    """Put the estimate of the mean for $mu$, and differentiate by $sigma$. The last condition says
    that the observations are not all equal."""
    squares = "sum_n (x_n - mu_ML)^2"
    data = given("sigma > 0", "N in NN", "x_n in R for n in {1..N}").given(
        "mu_ML = 1/N sum_n x_n", f"{squares} > 0"
    )
    profile = data.calc("ln prod_n Normal(x_n | mu_ML, sigma^2)", name="ln p(D | sigma)").eq(
        f"-N/2 ln(2 pi sigma^2) - 1/(2 sigma^2) {squares}", by=cite(log_likelihood, mu="mu_ML")
    )
    stationary = (
        data.naming(profile)
        .suppose("d/dsigma (ln p(D | sigma)) = 0")
        .iff(f"-N/sigma + 1/sigma^3 {squares} = 0")
        .iff(f"sigma^2 = 1/N {squares}")
    )
    greatest = (
        data.given(f"v = 1/N {squares}")
        .naming(profile)
        .calc("ln p(D | sigma)")
        .eq("-N/2 ln(2 pi v) + N/2 (ln(v/sigma^2) - v/sigma^2)", by=profile)
        .le("-N/2 ln(2 pi v) - N/2", by=cite(axiom("log_bound"), t="v/sigma^2"))
    )
    return data.proof(
        profile,
        stationary,
        "Call this value $v$. It is the maximum, since $sigma^2 = v$ reaches this bound:",
        greatest,
        shows=[stationary],
    )


@result("Covariance of two Gaussian observations", id="lemma.gaussian_covariance")
def covariance() -> Derivation:
    """Different observations are independent. The bracket $[i = n]$ is 1 if $i = n$, and 0 if
    not."""
    pair = SAMPLE.given("i in {1..N}", "n in {1..N}")
    start, one_draw = "E[(x_i - mu) (x_n - mu)]", independence(normalisation)
    law = "Normal(t | mu, sigma^2)"
    centred = (
        BELL.calc(f"{LINE} (t - mu) {law} dt")
        .eq(f"{LINE} t {law} dt - mu {LINE} {law} dt", by=linearity)
        .eq(0, by=(mean, normalisation))
    )
    both = pair.cases(
        pair.given("i = n")
        .calc(start)
        .eq("E[(x_n - mu)^2]")
        .eq(f"{LINE} (t - mu)^2 {law} dt", by=one_draw)
        .eq("sigma^2", by=variance),
        pair.given("i != n")
        .calc(start)
        .eq(f"({LINE} (t - mu) {law} dt)^2", by=one_draw)
        .eq(0, by=centred),
        shows=f"{start} = [i = n] sigma^2",
    )
    return pair.proof(centred, both)


@result("The estimate of the variance is biased")
def bias() -> Derivation:
    """Measure every observation from the true mean $mu$. The sample mean lies closer to the
    observations than $mu$ does, so the estimate is too small on average."""
    double, pair = "sum_(i=1)^N sum_(n=1)^N", "(x_i - mu) (x_n - mu)"
    weight = "([i = n]/N - 1/N^2)"
    return (
        SAMPLE.calc("E[1/N sum_(n=1)^N (x_n - 1/N sum_(i=1)^N x_i)^2]", name="E[sigma_ML^2]")
        .eq("E[1/N sum_(n=1)^N (x_n - mu)^2 - (1/N sum_(n=1)^N (x_n - mu))^2]")
        .eq(f"E[{double} {weight} {pair}]")
        .eq(f"{double} {weight} E[{pair}]", by=(swap, swap, linearity))
        .eq(f"{double} {weight} [i = n] sigma^2", by=covariance)
        .eq("N (1/N - 1/N^2) sigma^2")
        .eq("(N-1)/N sigma^2")
    )


@result("Posterior for the mean of a Gaussian")
def posterior() -> Derivation:
    """The prior is Gaussian, so the exponent of likelihood times prior is quadratic in $mu$.
    Complete the square, and gather all that is free of $mu$ in a constant."""
    seen = BELL.given(
        "N in N_0",
        "x_n in R for n in {1..N}",
        "mu_0 in R",
        "sigma_0 > 0",
        "tau = 1/sigma_0^2 + N/sigma^2",
        "m = 1/tau (mu_0/sigma_0^2 + 1/sigma^2 sum_(n=1)^N x_n)",
    )
    scale = "(2 pi sigma^2)^(-N/2) (2 pi sigma_0^2)^(-1/2)"
    rest = "(sum_n x_n^2)/(2 sigma^2) - mu_0^2/(2 sigma_0^2)"
    constant = seen.calc(f"{scale} exp((tau m^2)/2 - {rest})", name="C")
    square = "exp(-tau/2 (mu - m)^2)"
    joint = (
        seen.naming(constant)
        .calc("Normal(mu | mu_0, sigma_0^2) prod_n Normal(x_n | mu, sigma^2)", name="p(mu, D)")
        .eq(
            f"{scale} exp(-(mu - mu_0)^2/(2 sigma_0^2) - (sum_n (x_n - mu)^2)/(2 sigma^2))",
            by=unfold,
        )
        .eq(f"{scale} exp(-(tau mu^2)/2 + tau m mu - {rest})")
        .eq(f"C {square}")
    )
    spread = "sigma^2 + N sigma_0^2"
    return seen.proof(
        constant,
        joint,
        "The constant cancels in Bayes' theorem. Precisions add, and the new mean is a weighted"
        " average.",
        seen.naming(constant, joint)
        .calc(f"p(mu, D) / ({LINE} p(mu, D) dmu)", name="p(mu | D)")
        .eq(f"{square} / ({LINE} {square} dmu)", by=(joint, joint))
        .eq(f"sqrt(tau/(2 pi)) {square}", by=cite(shifted_gaussian_integral, a="tau/2"))
        .eq("Normal(mu | m, 1/tau)")
        .eq(
            f"Normal(mu | (sigma^2 mu_0 + sigma_0^2 sum_n x_n)/({spread}),"
            f" (sigma^2 sigma_0^2)/({spread}))"
        ),
    )


@result("Predicting the next Gaussian observation")
def predictive() -> Derivation:
    """Average the density over the posterior, whose mean is $mu_N$ and whose variance is
    $sigma_N^2$. Complete the square in $mu$. The two variances add."""
    total = "sigma^2 + sigma_N^2"
    scale = "1/(2 pi sigma sigma_N)"
    bell = f"exp(-(x - mu_N)^2/(2 ({total})))"
    return (
        given("x in R", "sigma > 0", "mu_N in R", "sigma_N > 0")
        .given("tau = 1/sigma^2 + 1/sigma_N^2", "m = 1/tau (x/sigma^2 + mu_N/sigma_N^2)")
        .calc(f"{LINE} {DENSITY} Normal(mu | mu_N, sigma_N^2) dmu", name="p(x | D)")
        .eq(
            f"{scale} {LINE} exp(-(x - mu)^2/(2 sigma^2) - (mu - mu_N)^2/(2 sigma_N^2)) dmu",
            by=unfold,
        )
        .eq(f"{scale} {bell} {LINE} exp(-tau/2 (mu - m)^2) dmu")
        .eq(f"{scale} {bell} sqrt((2 pi)/tau)", by=cite(shifted_gaussian_integral, a="tau/2"))
        .eq(f"Normal(x | mu_N, {total})")
    )
