"""Sums that discrete distributions reduce to."""

from symbolic.lemmas.integrals import beta_integral
from symbolic.lemmas.sums import binomial_theorem
from symbolic.proof import Derivation, cite, given, result, shift, swap
from symbolic.proof.citing import axiom

negative_binomial = axiom("negative_binomial_series", "the negative binomial series")


@result("The geometric series", id="lemma.geometric_series")
def geometric_series() -> Derivation:
    """It is the negative binomial series whose coefficients are all one."""
    return (
        given("-1 < x < 1")
        .calc("sum_(k=0)^oo x^k")
        .eq("sum_(k=0)^oo Gamma(1+k) / (Gamma(1) k!) x^k")
        .eq("1 / (1-x)", by=cite(negative_binomial, a=1, x="x"))
    )


@result("A series of beta functions", name="the beta series", id="lemma.beta_series")
def beta_series() -> Derivation:
    """Write each beta function as an integral, and sum under the integral sign."""
    weight = "Gamma(r+k) / (Gamma(r) k!)"
    return (
        given("r > 0", "a > 0", "b > r")
        .calc(f"sum_(k=0)^oo {weight} B(a+k, b)")
        .eq(
            f"sum_(k=0)^oo int_0^1 {weight} u^(a+k-1) (1-u)^(b-1) du",
            by=cite(beta_integral, a="a+k", b="b"),
        )
        .eq(f"int_0^1 u^(a-1) (1-u)^(b-1) sum_(k=0)^oo {weight} u^k du", by=swap)
        .eq("int_0^1 u^(a-1) (1-u)^(b-r-1) du", by=cite(negative_binomial, a="r", x="u"))
        .eq("B(a, b-r)", by=cite(beta_integral, a="a", b="b-r"))
    )


@result("The beta-binomial sum", id="lemma.beta_binomial_sum")
def beta_binomial_sum() -> Derivation:
    """Write each beta function as an integral, and sum under the integral sign."""
    return (
        given("N in N_0", "a > 0", "b > 0")
        .calc("sum_(k=0)^N binom(N, k) B(a+k, b+N-k)")
        .eq(
            "sum_(k=0)^N int_0^1 binom(N, k) u^(a+k-1) (1-u)^(b+N-k-1) du",
            by=cite(beta_integral, a="a+k", b="b+N-k"),
        )
        .eq("int_0^1 u^(a-1) (1-u)^(b-1) sum_(k=0)^N binom(N, k) u^k (1-u)^(N-k) du", by=swap)
        .eq("int_0^1 u^(a-1) (1-u)^(b-1) du", by=cite(binomial_theorem, x="u", y="1-u"))
        .eq("B(a, b)", by=beta_integral)
    )


@result("A telescoping sum", name="the telescoping sum", id="lemma.telescoping_sum")
def telescoping_sum() -> Derivation:
    """By induction on $N$: each new term cancels the end of the one before."""
    proof = given("N in N_0", "c_k in R for k in {1..N+1}").induction(
        "sum_(k=1)^N (c_(k+1) - c_k) = c_(N+1) - c_1", on="N", start=0
    )
    step = (
        proof.step.calc("sum_(k=1)^(N+1) (c_(k+1) - c_k)")
        .eq("sum_(k=1)^N (c_(k+1) - c_k) + c_(N+2) - c_(N+1)")
        .eq("c_(N+2) - c_1", by=proof.hypothesis)
    )
    return proof.qed(proof.base.calc("sum_(k=1)^0 (c_(k+1) - c_k)").eq("c_1 - c_1"), step)


@result("A telescoping product", name="the telescoping product", id="lemma.telescoping_product")
def telescoping_product() -> Derivation:
    """Its logarithm is a telescoping sum."""
    return (
        given("N in N_0", "c_k > 0 for k in {1..N+1}")
        .calc("prod_(k=1)^N c_(k+1) / c_k")
        .eq("exp(sum_(k=1)^N (ln(c_(k+1)) - ln(c_k)))")
        .eq("exp(ln(c_(N+1)) - ln(c_1))", by=telescoping_sum)
        .eq("c_(N+1) / c_1")
    )


@result("Vandermonde's identity", name="Vandermonde's identity", id="lemma.vandermonde")
def vandermonde() -> Derivation:
    """By induction on $N$: write $N+1$ as $k + (N+1-k)$, and let each part lower one index."""
    proof = given("N in N_0", "A >= N", "C >= N").induction(
        "sum_(k=0)^N binom(A, k) binom(C, N-k) = binom(A+C, N)", on="N", start=0
    )
    term, later = "binom(A, k) binom(C, N-k)", "binom(A, k) binom(C, N+1-k)"
    step = (
        proof.step.calc(f"sum_(k=0)^(N+1) {later}")
        .eq(f"1/(N+1) (sum_(k=1)^(N+1) k {later} + sum_(k=0)^N (N+1-k) {later})")
        .eq(
            f"1/(N+1) (sum_(k=0)^N (A-k) {term} + sum_(k=0)^N (C-N+k) {term})", by=shift("k", "k+1")
        )
        .eq(f"(A+C-N)/(N+1) sum_(k=0)^N {term}")
        .eq("binom(A+C, N+1)", by=proof.hypothesis)
    )
    return proof.qed(proof.base.calc("binom(A, 0) binom(C, 0)").eq("binom(A+C, 0)"), step)
