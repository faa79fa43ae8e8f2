"""Where a product of powers is greatest. One bound on the logarithm settles it, zeros included."""

from symbolic.proof import Derivation, cite, given, result, termwise
from symbolic.proof.citing import axiom

PEAK = given("p >= 0", "m >= 0", "N > 0")


@result("The strict peak bound", id="lemma.strict_peak")
def strict_peak() -> Derivation:
    """As a function of $p$, the left side is greatest at $p = m/N$ alone."""
    off = PEAK.given("p != m/N")
    line = "p^m e^(-N p)"
    return off.cases(
        off.given("m = 0").calc(line).eq("e^(-N p)").lt(1),
        off.given("m > 0", "p = 0").calc(line).eq(0).lt("(m/N)^m e^(-m)"),
        off.given("m > 0", "p > 0")
        .calc(line)
        .eq("(m/N)^m exp(m ln((N p)/m) - N p)")
        .lt("(m/N)^m exp(m ((N p)/m - 1) - N p)", by=cite(axiom("strict_log_bound"), t="(N p)/m"))
        .eq("(m/N)^m e^(-m)"),
    )


@result("The peak bound", id="lemma.peak")
def peak() -> Derivation:
    """The same bound, with the peak itself allowed."""
    line, bound = "p^m e^(-N p)", "(m/N)^m e^(-m)"
    return PEAK.cases(
        PEAK.given("p = m/N").calc(line).eq(bound),
        PEAK.given("p != m/N").calc(line).lt(bound, by=strict_peak),
        shows=f"{line} <= {bound}",
    )


@result("The greatest product of powers", name="the greatest product", id="lemma.greatest_product")
def greatest_product() -> Derivation:
    """Multiply the peak bounds for all $k$. The exponentials cancel, since both vectors sum to
    one. No derivative is taken, so zeros need no special care."""
    return (
        given(
            "K in NN",
            "mu_k >= 0 for k in {1..K}",
            "sum_(k=1)^K mu_k = 1",
            "m_k >= 0 for k in {1..K}",
            "N = sum_(k=1)^K m_k",
            "N > 0",
            "j in {1..K}",
        )
        .given("mu_j != m_j/N")
        .calc("prod_k mu_k^(m_k)")
        .eq("e^N prod_k (mu_k^(m_k) e^(-N mu_k))")
        .lt(
            "e^N prod_k ((m_k/N)^(m_k) e^(-m_k))",
            by=termwise(cite(peak, p="mu_k", m="m_k"), cite(strict_peak, p="mu_j", m="m_j"), "j"),
        )
        .eq("prod_k (m_k/N)^(m_k)")
    )


@result("The greatest product of two powers", id="lemma.greatest_pair")
def greatest_pair() -> Derivation:
    """Multiply the peak bounds for $mu$ and for $1-mu$. The exponentials cancel. No derivative
    is taken, so the ends need no special care."""
    return (
        given("0 <= mu <= 1", "m >= 0", "l >= 0", "N = m + l", "N > 0", "mu != m/N")
        .calc("mu^m (1-mu)^l")
        .eq("e^N (mu^m e^(-N mu)) ((1-mu)^l e^(-N (1-mu)))")
        .le("e^N (mu^m e^(-N mu)) ((l/N)^l e^(-l))", by=cite(peak, p="1-mu", m="l"))
        .lt("e^N ((m/N)^m e^(-m)) ((l/N)^l e^(-l))", by=cite(strict_peak, p="mu"))
        .eq("(m/N)^m (l/N)^l")
    )
