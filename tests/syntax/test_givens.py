from itertools import permutations

import pytest

from symbolic.syntax import Unreadable, plain, read, read_givens
from symbolic.terms.nodes import INFINITY, ONE, ZERO, Apply, Bind, Member, Range, Sample, Sym


def shown(*texts, alongside=()):
    return [plain(given) for given in read_givens(texts, alongside=alongside)[0]]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"N \in \mathbb{N}", "N ∈ ℕ"),
        (r"N \in \mathbb{Z}_{\ge 0}", "N ∈ ℕ₀"),
        ("N in {0, 1, ...}", "N ∈ ℕ₀"),
        ("N is a positive integer", "N ∈ ℕ"),
        (r"m = 0, 1, \dots, N", "m ∈ {0, …, N}"),
        (r"s \in \{-1, 1\}", "s ∈ {-1, 1}"),
        (r"x \in [0, 1)", "0 ≤ x < 1"),
        (r"x \in [0, \infty)", "x ≥ 0"),
        (r"x \in \mathbb{R}^+", "x ∈ (0, ∞)"),
        ("a, b > 0", "a > 0 and b > 0"),
        ("0 < p, q < 1", "0 < p < 1 and 0 < q < 1"),
        ("i != j", "i ≠ j"),
        ("m in Counts(K, N)", "m ∈ C_K(N)"),
        (r"\alpha_k > 0, k = 1, \ldots, K", "α_k > 0 for k = 1, …, K"),
        (r"x_1, \ldots, x_N > 0", "x_n > 0 for n = 1, …, N"),
        (r"\forall t > 0: f(t) > 0", "f(t) > 0 for all t ∈ (0, ∞)"),
    ],
)
def test_one_given(text, meaning):
    assert shown(text) == [meaning]


def test_the_order_of_givens_does_not_matter():
    meanings = {
        r"x_{nk} \in \{0, 1\}": "x_(n,k) ∈ {0, 1} for n = 1, …, N and k = 1, …, K",
        r"m_k = \sum_{n=1}^N x_{nk}": "m_k = Σ_(n=1)^N x_(n,k) for k = 1, …, K",
        r"k \in \{1, \ldots, K\}": "k ∈ {1, …, K}",
        r"S = \sum_k m_k": "S = Σ_(k=1)^K m_k",
    }
    for texts in permutations(meanings):
        assert shown(*texts) == [meanings[text] for text in texts]


def test_the_key_may_range_an_index():
    assert shown("m_k > 0") == ["m_k > 0"]
    assert shown("m_k > 0", alongside=[r"\sum_{k=1}^K m_k"]) == ["m_k > 0 for k = 1, …, K"]


def test_a_name_stays_a_name_beside_a_vector():
    givens, _ = read_givens([r"x \ge x_m", "x_m > 0"], alongside=[r"\sum_{n=1}^N \ln(x_n/x_m)"])
    assert givens[1].left == Sym("x_m")


def test_givens_declare_names():
    _, scope = read_givens(["0 < pi < 1", "rate > 0", "h(x) >= 0 for all x in R"])
    assert read("pi rate", scope).factors == (Sym("pi"), Sym("rate"))
    assert read("h(t)", scope) == Apply(Sym("h"), (Sym("t"),))


def test_a_sample_makes_expectations_binders():
    (drawn,), scope = read_givens(["x_n ~ Poisson(mu) for n in {1..N}"])
    x = Sym("x")
    sample = Sample(Sym("N"), Bind("sum", x, Range(ZERO, INFINITY), read("Poisson(x | mu)")))
    assert drawn == Member(x, sample)
    assert scope.vectors["x"] == (Range(ONE, Sym("N")),)
    assert read("E[x_1]", scope) == Bind("expectation", x, sample, read("x_1", scope))
    assert plain(drawn) == "x_n ~ Poisson(μ) for n = 1, …, N"


@pytest.mark.parametrize("text", ["a + b", "a >", "", r"x \in \{0, 2, \ldots\}", "a in Q"])
def test_a_bad_given_raises(text):
    with pytest.raises(Unreadable):
        read_givens([text])
