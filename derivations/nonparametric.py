"""Estimates of a density that assume no family: histograms, kernels and nearest neighbours."""

from derivations import gaussian
from symbolic.lemmas.bounds import greatest_pair, greatest_product
from symbolic.proof import Derivation, antiderivative, cite, given, result, split, swap, unfold

SECTION = "Nonparametric estimates"
LINE = "int_(-oo)^oo"


@result("The histogram")
def histogram() -> Derivation:
    """Bin $k$ has the width $Delta_k$, and holds $n_k$ of the $N$ observations. Integrate the
    heights $n_k/(N Delta_k)$ over each bin in turn."""
    bins = given(
        "K in NN",
        "Delta_k > 0 for k in {1..K}",
        "n_k in N_0 for k in {1..K}",
        "N = sum_(k=1)^K n_k",
        "N >= 1",
    )
    other = bins.given(
        "h_k >= 0 for k in {1..K}",
        "sum_(k=1)^K h_k Delta_k = 1",
        "j in {1..K}",
    ).given("h_j != n_j/(N Delta_j)")
    total = (
        bins.calc("sum_k int_0^(Delta_k) n_k/(N Delta_k) dx")
        .eq("sum_k n_k/(N Delta_k) Delta_k", by=antiderivative("n_k/(N Delta_k) x"))
        .eq("1/N sum_k n_k")
        .eq(1)
    )
    likelihood = (
        other.calc("prod_k h_k^(n_k)")
        .eq("(prod_k (h_k Delta_k)^(n_k)) / (prod_k Delta_k^(n_k))")
        .lt("(prod_k (n_k/N)^(n_k)) / (prod_k Delta_k^(n_k))", by=greatest_product)
        .eq("prod_k (n_k/(N Delta_k))^(n_k)")
    )
    return other.proof(
        total,
        "Any other heights $h_k$ that integrate to one have a lower likelihood.",
        likelihood,
        shows=[total, likelihood],
        result="n_j/(N Delta_j)",
    )


@result("Estimating a density from a small region")
def local_estimate() -> Derivation:
    """If the density is $p$ throughout a region of volume $V$, a point falls there with the
    probability $p V$. So the number $K$ of the $N$ points in it is binomial."""
    other = given("N in NN", "K in {0..N}", "V > 0", "0 <= p <= 1/V", "p != K/(N V)")
    return other.proof(
        other.calc("Bin(K | N, p V)")
        .by(unfold)
        .lt("binom(N, K) (K/N)^K (1 - K/N)^(N-K)", by=cite(greatest_pair, mu="p V", m="K", l="N-K"))
        .eq("Bin(K | N, K/N)"),
        lead="The likelihood is greatest at $K/(N V)$ and nowhere else:",
        result="K/(N V)",
    )


@result("A kernel estimate integrates to one")
def kernel() -> Derivation:
    """Each observation adds a bump of width $h$. First let it be a box, where a bracket is 1 if
    its condition holds, and 0 if not."""
    data = given("N in NN", "x_n in R for n in {1..N}", "h > 0")
    box = "1/h [x_n - h/2 <= t <= x_n + h/2]"
    boxes = (
        data.calc(f"{LINE} 1/N sum_n {box} dt")
        .eq(f"1/N {LINE} sum_n {box} dt")
        .by(swap)
        .eq(
            "1/N sum_n int_(x_n - h/2)^(x_n + h/2) 1/h dt",
            by=(split("x_n - h/2"), split("x_n + h/2")),
        )
        .eq("1/N sum_n 1", by=antiderivative("t/h"))
        .eq(1)
    )
    bells = (
        data.calc(f"{LINE} 1/N sum_n Normal(t | x_n, h^2) dt")
        .eq(f"1/N {LINE} sum_n Normal(t | x_n, h^2) dt")
        .by(swap)
        .eq("1/N sum_n 1", by=cite(gaussian.normalisation, mu="x_n", sigma="h"))
        .eq(1)
    )
    return data.proof(boxes, "Then let it be a Gaussian.", bells, shows=[boxes, bells], result=1)


@result("The nearest-neighbour estimate is no density")
def nearest_neighbours() -> Derivation:
    """Let $c$ lie beyond all the observations, and let $z$ be the $K$th largest of them. Beyond $c$
    the $K$th nearest neighbour of $x$ is $z$, so the estimate is $K/(N V)$ with $V = 2 (x-z)$."""
    tail = given("N in NN", "K in {1..N}", "z < c", "c < R")
    mass = (
        tail.calc("int_c^R K/(2 N (x-z)) dx")
        .eq("K/(2 N) (ln(R-z) - ln(c-z))", by=antiderivative("K/(2 N) ln(x-z)"))
        .eq("K/(2 N) ln((R-z)/(c-z))")
    )
    far = tail.given("M > 0", "R = z + (c-z) exp((2 N M)/K)")
    return tail.proof(
        mass,
        "This reaches any number $M$, at $R = z + (c-z) exp((2 N M)/K)$:",
        far.calc("K/(2 N) ln((R-z)/(c-z))").eq("K/(2 N) ln(exp((2 N M)/K))").eq("M"),
        "So the integral over the whole line diverges.",
        shows=[mass],
        lead="The mass in the tail grows without bound:",
    )
