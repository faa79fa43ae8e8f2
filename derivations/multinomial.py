"""The counts of K categories in N draws."""

from symbolic.lemmas.sums import multinomial_theorem as theorem
from symbolic.proof import Derivation, cite, given, result, under_derivative, unfold

SECTION = "The multinomial distribution"
DRAWS = given("K in NN", "N in N_0", "mu_k >= 0 for k in {1..K}", "sum_(k=1)^K mu_k = 1")
ONE_COUNT = DRAWS.given("j in {1..K}")
ALL = "sum_(m in Counts(K, N))"
MULT = "Mult(m | mu, N)"
WAYS = "N! / (prod_k m_k!)"


@result("Normalisation of the multinomial distribution")
def normalisation() -> Derivation:
    """The probabilities are the terms of a multinomial expansion."""
    return DRAWS.calc(f"{ALL} {MULT}").by(unfold).eq("(sum_k mu_k)^N", by=theorem).eq(1)


@result("Generating function of one count", "the generating function", "lemma.count_generator")
def generating_function() -> Derivation:
    """The factor $t^(m_j)$ joins the power of $mu_j$. The bracket $[k = j]$ is 1 if $k = j$, and 0
    if not."""
    return (
        ONE_COUNT.given("t > 0")
        .calc(f"{ALL} t^(m_j) {MULT}")
        .eq(f"{ALL} {WAYS} prod_k (mu_k t^[k = j])^(m_k)", by=unfold)
        .eq("(sum_k mu_k t^[k = j])^N", by=theorem)
        .eq("(1 - mu_j + mu_j t)^N")
    )


@result("Mean of the multinomial distribution", name="the multinomial mean")
def mean() -> Derivation:
    """Differentiating $t^(m_j)$ at $t = 1$ brings down the count."""
    return (
        ONE_COUNT.calc(f"{ALL} m_j {MULT}", name="E[m_j]")
        .eq(f"d/dt ({ALL} t^(m_j) {MULT}) |_(t=1)")
        .by(under_derivative(generating_function))
        .eq("N mu_j")
    )


@result("Variance of the multinomial distribution")
def variance() -> Derivation:
    """Differentiating twice brings down $m_j (m_j - 1)$."""
    pairs = (
        ONE_COUNT.calc(f"{ALL} m_j (m_j - 1) {MULT}", name="E[m_j (m_j - 1)]")
        .eq(f"d^2/dt^2 ({ALL} t^(m_j) {MULT}) |_(t=1)")
        .by(under_derivative(generating_function))
        .eq("N (N-1) mu_j^2")
    )
    return ONE_COUNT.proof(
        pairs,
        "The variance follows from this and the mean.",
        ONE_COUNT.naming(mean, pairs)
        .calc(f"{ALL} m_j^2 {MULT} - E[m_j]^2", name="var[m_j]")
        .eq("E[m_j (m_j - 1)] + E[m_j] - E[m_j]^2")
        .eq("N (N-1) mu_j^2 + N mu_j - (N mu_j)^2", by=(pairs, mean, mean))
        .eq("N mu_j (1 - mu_j)"),
    )


@result("Covariance of the multinomial distribution")
def covariance() -> Derivation:
    """Use a generating function with a variable for each of the two counts, $s > 0$ and $t > 0$."""
    two = ONE_COUNT.given("i in {1..K}", "i != j")
    joint = (
        two.given("s > 0", "t > 0")
        .calc(f"{ALL} s^(m_i) t^(m_j) {MULT}", name="G(s, t)")
        .eq(f"{ALL} {WAYS} prod_k (mu_k s^[k = i] t^[k = j])^(m_k)", by=unfold)
        .eq("(sum_k mu_k s^[k = i] t^[k = j])^N", by=theorem)
        .eq("(1 - mu_i - mu_j + mu_i s + mu_j t)^N")
    )
    product = (
        two.naming(joint)
        .calc(f"{ALL} m_i m_j {MULT}", name="E[m_i m_j]")
        .eq("d/ds (d/dt (G(s, t)) |_(t=1)) |_(s=1)")
        .by(under_derivative(joint))
        .eq("N (N-1) mu_i mu_j")
    )
    first = two.calc(f"{ALL} m_i {MULT}", name="E[m_i]")
    return two.proof(
        joint,
        "Differentiate once by each.",
        product,
        "One count can only grow at the cost of the others, so the covariance is not positive.",
        two.naming(product, first, mean)
        .calc("E[m_i m_j] - E[m_i] E[m_j]", name="cov[m_i, m_j]")
        .eq("N (N-1) mu_i mu_j - (N mu_i) (N mu_j)", by=(product, cite(mean, j="i"), mean))
        .eq("-N mu_i mu_j"),
    )


@result("Two categories give the binomial distribution")
def binomial_case() -> Derivation:
    """With $K = 2$, the first count and the first probability fix the second."""
    return (
        given("N in N_0", "m in {0..N}", "0 <= mu <= 1")
        .calc("Mult((m, N-m) | (mu, 1-mu), N)")
        .eq("N! / (m! (N-m)!) mu^m (1-mu)^(N-m)", by=unfold)
        .eq("binom(N, m) mu^m (1-mu)^(N-m)")
        .eq("Bin(m | N, mu)")
    )
