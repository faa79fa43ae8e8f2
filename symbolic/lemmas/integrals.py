"""The gamma, beta and Dirichlet integrals, from Euler's integral for Γ."""

from symbolic.proof import Derivation, cite, given, peel, result, substitute, swap
from symbolic.proof.citing import axiom

euler = axiom("euler", "Euler's integral")


@result("The gamma integral", id="lemma.gamma_integral")
def gamma_integral() -> Derivation:
    """A change of scale turns it into Euler's integral, which defines $Gamma(a)$."""
    return (
        given("a > 0", "b > 0")
        .calc("int_0^oo x^(a-1) e^(-b x) dx")
        .eq("1/b^a int_0^oo t^(a-1) e^(-t) dt", by=substitute("x = t/b", "t = b x", 0, "oo"))
        .eq("Gamma(a) / b^a", by=euler)
    )


@result("The beta integral", id="beta.integral")
def beta_integral() -> Derivation:
    """Write the awkward factor as a gamma integral, and integrate in the other order."""
    return (
        given("a > 0", "b > 0")
        .calc("int_0^1 mu^(a-1) (1-mu)^(b-1) dmu")
        .eq(
            "int_0^oo s^(b-1) / (1+s)^(a+b) ds",
            by=substitute("mu = 1/(1+s)", "s = (1-mu)/mu", 0, "oo"),
        )
        .eq(
            "1/Gamma(a+b) int_0^oo int_0^oo s^(b-1) x^(a+b-1) e^(-(1+s) x) dx ds",
            by=cite(gamma_integral, a="a+b", b="1+s"),
        )
        .eq("1/Gamma(a+b) int_0^oo x^(a+b-1) e^(-x) int_0^oo s^(b-1) e^(-x s) ds dx", by=swap)
        .eq(
            "Gamma(b)/Gamma(a+b) int_0^oo x^(a-1) e^(-x) dx",
            by=cite(gamma_integral, a="b", b="x"),
        )
        .eq("(Gamma(a) Gamma(b)) / Gamma(a+b)", by=euler)
    )


@result("The scaled beta integral", id="lemma.scaled_beta_integral")
def scaled_beta_integral() -> Derivation:
    """Shrink the interval to length one."""
    return (
        given("a > 0", "b > 0", "r > 0")
        .calc("int_0^r t^(a-1) (r-t)^(b-1) dt")
        .eq(
            "r^(a+b-1) int_0^1 mu^(a-1) (1-mu)^(b-1) dmu",
            by=substitute("t = r mu", "mu = t/r", 0, 1),
        )
        .eq("r^(a+b-1) (Gamma(a) Gamma(b)) / Gamma(a+b)", by=beta_integral)
    )


@result("The scaled Dirichlet integral", id="lemma.scaled_dirichlet_integral")
def scaled_dirichlet_integral() -> Derivation:
    """Here $mu in Simplex(K, r)$ means $K$ positive numbers with the sum $r$, and the integral is
    over the first $K-1$. Leaving $r$ general lets an induction on $K$ go through."""
    total = "sum_(k=1)^K alpha_k"
    value = f"(prod_(k=1)^K Gamma(alpha_k)) / Gamma({total})"
    proof = given("K in NN", "alpha_k > 0 for k in {1..K}", "r > 0").induction(
        f"int_(Simplex(K, r)) prod_(k=1)^K mu_k^(alpha_k-1) dmu = r^({total} - 1) {value}",
        on="K",
        start=1,
        for_all="r in (0, oo)",
    )
    base = proof.base.calc("int_(Simplex(1, r)) mu_1^(alpha_1-1) dmu").eq(
        "r^(alpha_1-1)", by=peel()
    )
    step = (
        proof.step.calc("int_(Simplex(K+1, r)) prod_(k=1)^(K+1) mu_k^(alpha_k-1) dmu")
        .eq(
            "int_0^r t^(alpha_(K+1)-1) int_(Simplex(K, r-t)) prod_(k=1)^K mu_k^(alpha_k-1) dmu dt",
            by=peel("t"),
        )
        .eq(f"{value} int_0^r t^(alpha_(K+1)-1) (r-t)^({total} - 1) dt", by=proof.hypothesis)
        .eq(
            f"{value} r^(alpha_(K+1) + {total} - 1)"
            f" (Gamma(alpha_(K+1)) Gamma({total})) / Gamma(alpha_(K+1) + {total})",
            by=scaled_beta_integral,
        )
        .eq(
            "r^(sum_(k=1)^(K+1) alpha_k - 1)"
            " (prod_(k=1)^(K+1) Gamma(alpha_k)) / Gamma(sum_(k=1)^(K+1) alpha_k)"
        )
    )
    return proof.qed(base, step)
