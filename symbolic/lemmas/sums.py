"""The binomial and multinomial theorems, by induction."""

from symbolic.proof import Derivation, given, peel, result, shift, split


@result("Pascal's rule", name="Pascal's rule", id="binomial.pascal")
def pascal() -> Derivation:
    """Write both coefficients in factorials, and bring them over one denominator."""
    return (
        given("N in NN", "m in {1..N}")
        .calc("binom(N, m) + binom(N, m-1)")
        .eq("N! / ((N-m)! m!) + N! / ((N-m+1)! (m-1)!)")
        .eq("(N! (N-m+1) + N! m) / ((N-m+1)! m!)")
        .eq("(N+1)! / ((N+1-m)! m!)")
        .eq("binom(N+1, m)")
    )


@result("The binomial theorem", id="binomial.theorem")
def binomial_theorem() -> Derivation:
    """By induction on $N$: Pascal's rule splits the sum into two copies of the one before."""
    proof = given("N in N_0", "x in R", "y in R").induction(
        "sum_(m=0)^N binom(N, m) x^m y^(N-m) = (x+y)^N", on="N", start=0
    )
    base = proof.base.calc("binom(0, 0) x^0 y^0").eq("(x+y)^0")
    step = (
        proof.step.calc("sum_(m=0)^(N+1) binom(N+1, m) x^m y^(N+1-m)")
        .eq("y^(N+1) + sum_(m=1)^N binom(N+1, m) x^m y^(N+1-m) + x^(N+1)")
        .eq(
            "y^(N+1) + sum_(m=1)^N (binom(N, m) + binom(N, m-1)) x^m y^(N+1-m) + x^(N+1)",
            by=pascal,
        )
        .eq("sum_(m=0)^N binom(N, m) x^m y^(N+1-m) + sum_(m=1)^(N+1) binom(N, m-1) x^m y^(N+1-m)")
        .eq(
            "y sum_(m=0)^N binom(N, m) x^m y^(N-m) + x sum_(j=0)^N binom(N, j) x^j y^(N-j)",
            by=shift("m", "j+1"),
        )
        .eq("y (x+y)^N + x (x+y)^N", by=(proof.hypothesis, proof.hypothesis))
        .eq("(x+y)^(N+1)")
    )
    return proof.qed(base, step)


@result("The multinomial theorem", id="multinomial.theorem")
def multinomial_theorem() -> Derivation:
    """The sum is over all $m in Counts(K, N)$: the $K$ counts have the total $N$. By induction
    on $K$: the binomial theorem adds one term at a time."""
    proof = given("K in NN", "N in N_0", "x_k in R for k in {1..K}").induction(
        "sum_(m in Counts(K, N)) N! / (prod_(k=1)^K m_k!) prod_(k=1)^K x_k^(m_k)"
        " = (sum_(k=1)^K x_k)^N",
        on="K",
        start=1,
        for_all="N in N_0",
    )
    base = proof.base.calc("sum_(m in Counts(1, N)) N! / m_1! x_1^(m_1)").eq("x_1^N", by=peel("j"))
    step = (
        proof.step.calc(
            "sum_(m in Counts(K+1, N)) N! / (prod_(k=1)^(K+1) m_k!) prod_(k=1)^(K+1) x_k^(m_k)"
        )
        .eq(
            "sum_(j=0)^N binom(N, j) x_(K+1)^j"
            " sum_(m in Counts(K, N-j)) (N-j)! / (prod_(k=1)^K m_k!) prod_(k=1)^K x_k^(m_k)",
            by=peel("j"),
        )
        .eq("sum_(j=0)^N binom(N, j) x_(K+1)^j (sum_(k=1)^K x_k)^(N-j)", by=proof.hypothesis)
        .eq("(x_(K+1) + sum_(k=1)^K x_k)^N", by=binomial_theorem)
        .eq("(sum_(k=1)^(K+1) x_k)^N")
    )
    return proof.qed(base, step)


@result("Leaving out one term", name="leaving out one term", id="lemma.other_terms")
def other_terms() -> Derivation:
    """The bracket $[k >= j]$ is 1 if $k >= j$ and 0 if not, so the index steps over $j$."""
    return (
        given("K in NN", "j in {1..K}", "c_k in R for k in {1..K}")
        .calc("sum_(k=1)^(K-1) c_(k+[k>=j])")
        .eq("sum_(k=1)^(j-1) c_k + sum_(k=j)^(K-1) c_(k+1)", by=split("j"))
        .eq("sum_(k=1)^(j-1) c_k + sum_(k=j+1)^K c_k", by=shift("k", "k-1"))
        .eq("sum_(k=1)^K c_k - c_j", by=(split("j"), split("j+1")))
    )
