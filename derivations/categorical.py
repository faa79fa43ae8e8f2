"""One draw from K categories, written as a 1-of-K vector."""

from symbolic.lemmas.bounds import greatest_product
from symbolic.proof import Derivation, given, result, swap, unfold

SECTION = "The categorical distribution"
DIE = given("K in NN", "mu_k >= 0 for k in {1..K}", "sum_(k=1)^K mu_k = 1")


@result("Normalisation of the categorical distribution")
def normalisation() -> Derivation:
    """An outcome has a 1 in one place $i$, and 0 elsewhere: its $k$th component is $[k = i]$.
    Add up the $K$ outcomes."""
    return (
        DIE.calc("sum_(i=1)^K Cat(e_i | mu)")
        .eq("sum_(i=1)^K prod_k mu_k^[k = i]", by=unfold)
        .eq("sum_(i=1)^K mu_i")
        .eq(1)
    )


@result("Mean of the categorical distribution")
def mean() -> Derivation:
    """Of the $K$ outcomes, just one has $x_j = 1$."""
    return (
        DIE.given("j in {1..K}")
        .calc("sum_(i=1)^K [i = j] Cat(e_i | mu)", name="E[x_j]")
        .eq("Cat(e_j | mu)")
        .eq("prod_k mu_k^[k = j]", by=unfold)
        .eq("mu_j")
    )


@result("Likelihood of categorical observations", name="the likelihood")
def likelihood() -> Derivation:
    """The data enter only through the count $m_k$ of each category."""
    return (
        DIE.given(
            "N in N_0",
            "x_(n,k) in {0, 1} for n in {1..N} for k in {1..K}",
            "sum_(k=1)^K x_(n,k) = 1 for n in {1..N}",
            "m_k = sum_(n=1)^N x_(n,k) for k in {1..K}",
        )
        .calc("prod_(n=1)^N prod_(k=1)^K mu_k^(x_(n,k))", name="p(D | mu)")
        .by(swap)
        .eq("prod_(k=1)^K mu_k^(sum_(n=1)^N x_(n,k))")
        .eq("prod_(k=1)^K mu_k^(m_k)")
    )


@result("Maximum-likelihood estimate for the categorical distribution")
def mle() -> Derivation:
    """Maximise the log-likelihood, with a Lagrange multiplier $lambda$ for the constraint."""
    counts = given(
        "K in NN",
        "mu_k > 0 for k in {1..K}",
        "sum_(k=1)^K mu_k = 1",
        "m_k in NN for k in {1..K}",
        "N = sum_(k=1)^K m_k",
        "j in {1..K}",
    )
    lagrangian = counts.calc("sum_k m_k ln mu_k + lambda (sum_k mu_k - 1)", name="L(mu, lambda)")
    counts = counts.naming(lagrangian)
    slope = (
        counts.calc("d/dmu_j (L(mu, lambda))")
        .eq("sum_k [k = j] m_k/mu_k + lambda sum_k [k = j]")
        .eq("m_j/mu_j + lambda")
    )
    return counts.proof(
        lagrangian,
        "Only one term of each sum depends on $mu_j$.",
        slope,
        "Set all $K$ derivatives to zero. The constraint then fixes the multiplier.",
        counts.suppose("d/dmu_i (L(mu, lambda)) = 0 for i in {1..K}")
        .iff("m_k/mu_k + lambda = 0 for k in {1..K}")
        .so("lambda < 0")
        .so("mu_k = -m_k/lambda for k in {1..K}")
        .so("1 = -1/lambda sum_k m_k")
        .so("lambda = -N")
        .so("mu_j = m_j/N"),
    )


@result("The categorical likelihood has one maximum")
def maximum() -> Derivation:
    """The multiplier finds only a stationary point, and needs every count to be positive. A direct
    comparison holds on the whole simplex, its edges included."""
    other = DIE.given(
        "m_k in N_0 for k in {1..K}",
        "N = sum_(k=1)^K m_k",
        "N >= 1",
        "j in {1..K}",
    ).given("mu_j != m_j/N")
    return other.proof(
        other.calc("prod_k mu_k^(m_k)", name="p(D | mu)").lt(
            "prod_k (m_k/N)^(m_k)", by=greatest_product
        ),
        lead="The likelihood falls short of its greatest value if any $mu_j$ is not $m_j/N$:",
        result="m_j/N",
    )
