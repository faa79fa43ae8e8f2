"""The Dirichlet distribution: a prior for K probabilities, and how counts update it."""

from symbolic.lemmas.bounds import greatest_product
from symbolic.lemmas.integrals import scaled_dirichlet_integral
from symbolic.lemmas.sums import other_terms
from symbolic.proof import Derivation, cite, given, result, under_the_integral, unfold
from symbolic.proof.moves import Move

SECTION = "The Dirichlet distribution"
PRIOR = given("K in NN", "alpha_k > 0 for k in {1..K}", "alpha_0 = sum_(k=1)^K alpha_k")
ONE_SHARE = PRIOR.given("j in {1..K}")
COUNTS = ("m_k in N_0 for k in {1..K}", "N = sum_(k=1)^K m_k")
OVER = "int_(Simplex(K))"
DIR = "Dir(mu | alpha)"
CONSTANT = "Gamma(alpha_0) / (prod_k Gamma(alpha_k))"


@result("The Dirichlet integral")
def integral() -> Derivation:
    """For $mu in Simplex(K)$, the simplex, the components sum to one. So put $r = 1$."""
    return (
        PRIOR.calc(f"{OVER} prod_k mu_k^(alpha_k-1) dmu")
        .eq("(prod_k Gamma(alpha_k)) / Gamma(sum_k alpha_k)", by=scaled_dirichlet_integral)
        .eq("(prod_k Gamma(alpha_k)) / Gamma(alpha_0)")
    )


@result("Normalisation of the Dirichlet distribution")
def normalisation() -> Derivation:
    """The constant in the density is one over the Dirichlet integral."""
    return (
        PRIOR.calc(f"{OVER} {DIR} dmu")
        .eq(f"{CONSTANT} {OVER} prod_k mu_k^(alpha_k-1) dmu", by=unfold)
        .by(integral)
        .eq(1)
    )


@result("Powers of one Dirichlet component", "the mean of a power", "lemma.dirichlet_power")
def power() -> Derivation:
    """The factor $mu_j^t$ raises $alpha_j$ by $t$. The bracket $[k = j]$ is 1 if $k = j$, and 0 if
    not."""
    return (
        ONE_SHARE.given("t > -alpha_j")
        .have("alpha_0 + t > 0")
        .calc(f"{OVER} mu_j^t {DIR} dmu", name="E[mu_j^t]")
        .eq(f"{CONSTANT} {OVER} prod_k mu_k^(alpha_k + t [k = j] - 1) dmu", by=unfold)
        .eq(f"{CONSTANT} (prod_k Gamma(alpha_k + t [k = j])) / Gamma(alpha_0 + t)", by=integral)
        .eq("Gamma(alpha_0) / Gamma(alpha_j) Gamma(alpha_j + t) / Gamma(alpha_0 + t)")
    )


@result("Mean of the Dirichlet distribution", name="the Dirichlet mean")
def mean() -> Derivation:
    """The extra factor of $mu_j$ raises $alpha_j$ by one. The bracket $[k = j]$ is 1 if $k = j$,
    and 0 if not."""
    return (
        ONE_SHARE.calc(f"{OVER} mu_j {DIR} dmu", name="E[mu_j]")
        .eq(f"{CONSTANT} {OVER} prod_k mu_k^(alpha_k + [k = j] - 1) dmu", by=unfold)
        .eq(f"{CONSTANT} (prod_k Gamma(alpha_k + [k = j])) / Gamma(alpha_0 + 1)", by=integral)
        .eq("Gamma(alpha_0) / Gamma(alpha_j) Gamma(alpha_j + 1) / Gamma(alpha_0 + 1)")
        .eq("alpha_j / alpha_0")
    )


@result("Variance of the Dirichlet distribution")
def variance() -> Derivation:
    """First the second moment, for which $alpha_j$ is raised by two."""
    second = (
        ONE_SHARE.calc(f"{OVER} mu_j^2 {DIR} dmu", name="E[mu_j^2]")
        .by(power, t=2)
        .eq("(alpha_j (alpha_j + 1)) / (alpha_0 (alpha_0 + 1))")
    )
    return ONE_SHARE.proof(
        second,
        "Then take away the square of the mean.",
        ONE_SHARE.naming(second, mean)
        .calc("E[mu_j^2] - E[mu_j]^2", name="var[mu_j]")
        .eq(
            "(alpha_j (alpha_j + 1)) / (alpha_0 (alpha_0 + 1)) - (alpha_j / alpha_0)^2",
            by=(second, mean),
        )
        .eq("(alpha_j (alpha_j + 1) alpha_0 - alpha_j^2 (alpha_0 + 1)) / (alpha_0^2 (alpha_0 + 1))")
        .eq("(alpha_j (alpha_0 - alpha_j)) / (alpha_0^2 (alpha_0 + 1))"),
    )


@result("Covariance of the Dirichlet distribution")
def covariance() -> Derivation:
    """In the mean of the product, $alpha_i$ and $alpha_j$ are each raised by one."""
    two, raised = ONE_SHARE.given("i in {1..K}", "i != j"), "alpha_k + [k = i] + [k = j]"
    product = (
        two.calc(f"{OVER} mu_i mu_j {DIR} dmu", name="E[mu_i mu_j]")
        .eq(f"{CONSTANT} {OVER} prod_k mu_k^({raised} - 1) dmu", by=unfold)
        .eq(f"{CONSTANT} (prod_k Gamma({raised})) / Gamma(alpha_0 + 2)", by=integral)
        .eq(
            "Gamma(alpha_0) / (Gamma(alpha_i) Gamma(alpha_j))"
            " (Gamma(alpha_i + 1) Gamma(alpha_j + 1)) / Gamma(alpha_0 + 2)"
        )
        .eq("(alpha_i alpha_j) / (alpha_0 (alpha_0 + 1))")
    )
    first = two.calc(f"{OVER} mu_i {DIR} dmu", name="E[mu_i]")
    return two.proof(
        product,
        "Then take away the product of the means.",
        two.naming(product, first, mean)
        .calc("E[mu_i mu_j] - E[mu_i] E[mu_j]", name="cov[mu_i, mu_j]")
        .eq(
            "(alpha_i alpha_j) / (alpha_0 (alpha_0 + 1)) - alpha_i/alpha_0 alpha_j/alpha_0",
            by=(product, cite(mean, j="i"), mean),
        )
        .eq("-(alpha_i alpha_j) / (alpha_0^2 (alpha_0 + 1))"),
    )


@result("Mode of the Dirichlet distribution")
def mode() -> Derivation:
    """The density has the shape of a likelihood with the counts $alpha_k - 1$, whose total is
    $alpha_0 - K$."""
    top = "(alpha_j - 1)/(alpha_0 - K)"
    other = given(
        "K in NN",
        "alpha_k > 1 for k in {1..K}",
        "alpha_0 = sum_(k=1)^K alpha_k",
        "mu_k >= 0 for k in {1..K}",
        "sum_(k=1)^K mu_k = 1",
        "j in {1..K}",
    ).given(f"mu_j != {top}")
    return other.proof(
        other.calc(DIR)
        .eq(f"{CONSTANT} prod_k mu_k^(alpha_k-1)", by=unfold)
        .lt(f"{CONSTANT} prod_k ((alpha_k - 1)/(alpha_0 - K))^(alpha_k-1)", by=greatest_product)
        .eq("Dir(((alpha_k - 1)/(alpha_0 - K) for k in {1..K}) | alpha)"),
        lead=f"The density falls short of its greatest value if any $mu_j$ is not ${top}$:",
        result=top,
    )


@result("Mean logarithm of a Dirichlet component")
def log_mean() -> Derivation:
    """Differentiating $mu_j^t$ at $t = 0$ gives the logarithm. The digamma function $psi(z)$ is
    the derivative of $ln Gamma(z)$."""
    return (
        ONE_SHARE.calc(f"{OVER} (ln mu_j) {DIR} dmu", name="E[ln mu_j]")
        .by(under_the_integral(power, "t", weight="ln mu_j", at=0))
        .eq(
            "Gamma(alpha_0) / Gamma(alpha_j)"
            " (Gamma(alpha_j) psi(alpha_j) - Gamma(alpha_j) psi(alpha_0)) / Gamma(alpha_0)"
        )
        .eq("psi(alpha_j) - psi(alpha_0)")
    )


@result("Marginal of one Dirichlet component")
def marginal() -> Derivation:
    """Write $nu_k$ for the $K-1$ components other than $mu_j$, and $beta_k$ for their parameters.
    The bracket $[k >= j]$ is 1 if $k >= j$ and 0 if not, so the index steps over $j$."""

    def all_but_j(term: str) -> Move:
        return cite(other_terms, c=f"({term} for k in {{1..K}})")

    others = (
        ONE_SHARE.given("K >= 2", "mu_k > 0 for k in {1..K}", "sum_(k=1)^K mu_k = 1")
        .given("nu_k = mu_(k+[k>=j]) for k in {1..K-1}")
        .given("beta_k = alpha_(k+[k>=j]) for k in {1..K-1}")
        .have("sum_(k=1)^(K-1) nu_k > 0")
        .have("sum_(k=1)^(K-1) beta_k > 0")
        .have("1 - mu_j > 0", by=all_but_j("mu_k"))
        .have("alpha_0 - alpha_j > 0", by=all_but_j("alpha_k"))
    )
    own, rest = f"{CONSTANT} mu_j^(alpha_j-1)", "prod_(k=1)^(K-1) nu_k^(beta_k-1)"
    total = "sum_(k=1)^(K-1) beta_k"
    return others.proof(
        others.calc(DIR).eq(f"{own} {rest}", by=(unfold, all_but_j("(alpha_k-1) ln mu_k"))),
        "Hold $mu_j$ fixed, and integrate over the $nu_k$, which sum to $1 - mu_j$.",
        others.calc(f"{own} int_(Simplex(K-1, 1-mu_j)) {rest} dnu", name="p(mu_j)")
        .eq(
            f"{own} (1-mu_j)^({total} - 1) (prod_(k=1)^(K-1) Gamma(beta_k)) / Gamma({total})",
            by=scaled_dirichlet_integral,
        )
        .eq(
            "Gamma(alpha_0) / (Gamma(alpha_j) Gamma(alpha_0 - alpha_j))"
            " mu_j^(alpha_j-1) (1-mu_j)^(alpha_0 - alpha_j - 1)",
            by=(all_but_j("alpha_k"), all_but_j("ln Gamma(alpha_k)")),
        )
        .eq("Beta(mu_j | alpha_j, alpha_0 - alpha_j)"),
    )


@result("Two categories give the beta distribution")
def beta_case() -> Derivation:
    """With $K = 2$, the first probability fixes the second."""
    return (
        given("a > 0", "b > 0", "0 < mu < 1")
        .calc("Dir((mu, 1-mu) | (a, b))")
        .eq("Gamma(a+b) / (Gamma(a) Gamma(b)) mu^(a-1) (1-mu)^(b-1)", by=unfold)
        .eq("Beta(mu | a, b)")
    )


@result("Evidence for a Dirichlet prior", name="the evidence")
def evidence() -> Derivation:
    """Average the probability of the counts over the prior. The outcome is the
    Dirichlet-multinomial distribution."""
    constants = f"N! / (prod_k m_k!) {CONSTANT}"
    return (
        PRIOR.given(*COUNTS)
        .calc(f"{OVER} Mult(m | mu, N) {DIR} dmu", name="p(m)")
        .eq(f"{constants} {OVER} prod_k mu_k^(m_k) prod_k mu_k^(alpha_k-1) dmu", by=unfold)
        .eq(f"{constants} {OVER} prod_k mu_k^(alpha_k + m_k - 1) dmu")
        .eq(f"{constants} (prod_k Gamma(alpha_k + m_k)) / Gamma(alpha_0 + N)", by=integral)
    )


@result("Posterior for a Dirichlet prior")
def posterior() -> Derivation:
    """By Bayes' theorem it is the likelihood times the prior, over the evidence. It is a Dirichlet
    distribution again: each count adds to its parameter."""
    updated = "Gamma(alpha_0 + N) / (prod_k Gamma(alpha_k + m_k))"
    return (
        PRIOR.given(*COUNTS, "mu_k > 0 for k in {1..K}", "sum_(k=1)^K mu_k = 1")
        .naming(evidence)
        .calc(f"(Mult(m | mu, N) {DIR}) / p(m)", name="p(mu | m)")
        .eq(f"1/p(m) * N! / (prod_k m_k!) {CONSTANT} prod_k mu_k^(m_k) prod_k mu_k^(alpha_k-1)")
        .eq(f"{updated} prod_k mu_k^(m_k) prod_k mu_k^(alpha_k-1)", by=evidence)
        .eq(f"{updated} prod_k mu_k^(alpha_k + m_k - 1)")
        .eq("Dir(mu | alpha + m)")
    )


@result("Predicting the next category")
def predictive() -> Derivation:
    """Average the probability of category $j$ over the posterior. That is the posterior's mean."""
    return (
        ONE_SHARE.given(*COUNTS)
        .calc(f"{OVER} Cat(e_j | mu) Dir(mu | alpha + m) dmu", name="p(x_j = 1 | D)")
        .eq(f"{OVER} mu_j Dir(mu | alpha + m) dmu")
        .eq("(alpha_j + m_j) / (sum_k (alpha_k + m_k))", by=mean)
        .eq("(alpha_j + m_j) / (alpha_0 + N)")
    )
