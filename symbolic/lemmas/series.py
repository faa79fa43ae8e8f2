"""Sums that discrete distributions reduce to."""

from functools import cache

from symbolic.lemmas.integrals import beta_integral
from symbolic.lemmas.sums import binomial_theorem
from symbolic.proof import Derivation, Result, backwards, cite, given, result, shift, swap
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


@result("Absorption", name="absorption", id="lemma.absorption")
def absorption() -> Derivation:
    """From $k = A$ onwards both sides are zero."""
    counts, left, right = given("A in N_0", "k in N_0"), "(k+1) binom(A, k+1)", "(A-k) binom(A, k)"
    return counts.cases(
        counts.given("k < A").calc(left).eq("A! / (k! (A-k-1)!)").eq(right),
        counts.given("k = A").calc(left).eq(right),
        counts.given("k > A").calc(left).eq(right),
    )


URN = given("N in N_0", "A in N_0", "C in N_0")
DRAW = "binom(A, k) binom(C, N-k)"


@result("Vandermonde's identity", name="Vandermonde's identity", id="lemma.vandermonde")
def vandermonde() -> Derivation:
    """By induction on $N$: write $N+1$ as $k + (N+1-k)$, and let each part lower one index."""
    proof = URN.induction(f"sum_(k=0)^N {DRAW} = binom(A+C, N)", on="N", start=0)
    later = "binom(A, k) binom(C, N+1-k)"
    first, second = "((k+1) binom(A, k+1)) binom(C, N-k)", "binom(A, k) ((N-k+1) binom(C, N-k+1))"
    step = (
        proof.step.calc(f"sum_(k=0)^(N+1) {later}")
        .eq(f"1/(N+1) (sum_(k=1)^(N+1) k {later} + sum_(k=0)^N {second})")
        .eq(f"1/(N+1) (sum_(k=0)^N {first} + sum_(k=0)^N {second})", by=shift("k", "k+1"))
        .eq(
            f"1/(N+1) (sum_(k=0)^N (A-k) {DRAW} + sum_(k=0)^N (C-N+k) {DRAW})",
            by=(cite(absorption, A="A", k="k"), cite(absorption, A="C", k="N-k")),
        )
        .eq(f"(A+C-N)/(N+1) sum_(k=0)^N {DRAW}")
        .eq("((A+C-N) binom(A+C, N))/(N+1)", by=proof.hypothesis)
        .eq("binom(A+C, N+1)", by=cite(absorption, A="A+C", k="N"))
    )
    return proof.qed(proof.base.calc("binom(A, 0) binom(C, 0)").eq("binom(A+C, 0)"), step)


def _falling(x: str, order: int) -> str:
    return " ".join([f"({x})", *(f"({x}-{j})" for j in range(1, order))][:order]) or "1"


@cache
def vandermonde_moment(order: int) -> Result:
    """Vandermonde's sum with the weight k (k-1) ..., of this many factors."""
    if not order:
        return vandermonde
    j = order - 1
    urn, weight = URN.given(f"A + C >= {order}"), _falling("k", j)
    urn = urn.given("N >= 1")
    up, down = f"{_falling('k', order)} (C-N+k)", f"{weight} (A-k) (N-k)"
    value = f"{_falling('A', order)} {_falling('N', order)} / ({_falling('A+C', order)})"

    def moment() -> Derivation:
        """Absorption takes each term to the one before. That ties this sum to the last."""
        absorbed = f"{weight} ((k+1) binom(A, k+1)) ((C-(N-k-1)) binom(C, N-k-1))"
        balance = (
            urn.calc(f"sum_(k=0)^N {up} {DRAW}")
            .eq(f"sum_(k=1)^N {up} {DRAW}")
            .eq(f"sum_(k=0)^(N-1) {absorbed}", by=shift("k", "k+1"))
            .eq(
                f"sum_(k=0)^(N-1) {down} {DRAW}",
                by=(cite(absorption, A="A", k="k"), cite(backwards(absorption), A="C", k="N-k-1")),
            )
            .eq(f"sum_(k=0)^N {down} {DRAW}")
        )
        lower = f"(A-{j}) (N-{j}) sum_(k=0)^N {weight} {DRAW}"
        whole = (
            urn.calc(f"sum_(k=0)^N {_falling('k', order)} {DRAW}")
            .eq(f"({lower} + sum_(k=0)^N {up} {DRAW} - sum_(k=0)^N {down} {DRAW})/(A+C-{j})")
            .eq(f"({lower})/(A+C-{j})", by=balance)
            .eq(f"{value} binom(A+C, N)", by=vandermonde_moment(j))
        )
        return urn.proof(balance, "So the difference of these two sums may be added.", whole)

    title = f"Vandermonde's sum with a weight of degree {order}"
    return result(title, "Vandermonde's sum, weighted", f"lemma.vandermonde_{order}")(moment)
