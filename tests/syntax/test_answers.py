"""Spellings whose reading depends on what the question has in play."""

import pytest

from symbolic.syntax import Unreadable, plain, read, read_answer, read_givens, read_working
from symbolic.syntax.decoding import decoded


def scope_of(*givens, key="1"):
    return read_givens(givens, alongside=[key])[1]


SCOPE = scope_of("a, b > 0", "x_m > 0", "eta in R", "alpha_k > 0 for k in {1..K}", "j in {1..K}")


@pytest.mark.parametrize(
    ("answer", "meaning"),
    [
        (r"\mu^* = (a-1)/(a+b-2)", "(a-1)/(a+b-2)"),
        ("a xm/(a-1)", "a x_m/(a-1)"),
        ("alphaj + 1", "alpha_j + 1"),
        (r"\sigma(\eta)", "sigmoid(eta)"),
        (r"\sigma(\sigma + 1)", "sigma*(sigma+1)"),
        (r"\Phi(\eta)", "(1 + erf(eta/sqrt(2)))/2"),
        (r"\Gamma'(a)", "gamma(a)*digamma(a)"),
        (r"D_{KL}(p \,||\, q) = a", "a"),
        (r"P(\text{at least one six}) = a", "a"),
        ("P(heads) = a", "a"),
        (r"\mathrm{artanh}(a)", "ln((1+a)/(1-a))/2"),
        (r"\tanh^{-1} a", "atanh(a)"),
        (r"\tan^{-1}(a)", "arctan(a)"),
        (r"B(\boldsymbol\alpha + 1)", "(prod_k Gamma(alpha_k + 1)) / Gamma(sum_k (alpha_k + 1))"),
        ("Mult(alpha | N, alpha)", "Mult(alpha | alpha, N)"),
        (r"\frac{d}{ds^2} (a s^4)", "(d/ds (a s^4))/(2 s)"),
        (r"a \frac d{db} \frac1{1-b}", "a * d/db (1/(1-b))"),
        (r"\sum_k \alpha_k a + (1 - \alpha_k) b + 1", "sum_k (alpha_k a + (1 - alpha_k) b) + 1"),
        (
            r"\prod_k \mathcal N(\alpha_k|a,b) \mathcal N(a|0,1)",
            "(prod_k Normal(alpha_k|a,b)) Normal(a|0,1)",
        ),
        ("MSE = a", "a"),
        (r"L(\hat\theta) = a", "a"),
        (r"\pi(\theta) \propto a", "a"),
        ("mean: a", "a"),
        ("2(3)", "2*3"),
    ],
)
def test_an_answer_is_read_as_meant(answer, meaning):
    assert read_answer(answer, SCOPE) == read(meaning, SCOPE)


@pytest.mark.parametrize(
    "answer",
    [
        "a:(a+b)",
        "5/6 (0.83)",
        "0.8(3)",
        "\frac{a}{2}",
        "a \times b",
        r"\ln a\sqrt{2}",
        r"1\frac12",
        "1½",
        "a(b + ) = 1",
    ],
)
def test_an_answer_with_two_readings_is_unreadable(answer):
    with pytest.raises(Unreadable):
        read_answer(answer, SCOPE)


def test_a_symbol_in_play_stays_a_factor():
    assert plain(read(r"\sigma(a)", scope_of("sigma, a > 0"))) == "σ a"


def test_a_subscript_may_be_run_together_in_unicode():
    scope = scope_of("sigma_y > 0")
    assert read("σy²", scope) == read("sigma_y^2", scope)


def test_x_is_a_times_sign_before_a_power_of_ten_unless_it_is_in_play():
    assert read("7 x 10^-12") == read("7*10^(-12)")
    assert "x" in read("7 x 10^-12", scope_of("x > 0")).free


def test_gamma_is_eulers_constant_where_the_key_has_it():
    assert read(r"a \gamma", scope_of("a > 0", key="a EulerGamma")) == read("a EulerGamma")


def test_a_range_for_every_argument_declares_a_function():
    assert "u" in scope_of("u(x) in R for all x in R").functions


@pytest.mark.parametrize("lead", ["which gives", "and so", "Therefore,", "i.e.", "so we get"])
def test_words_that_lead_to_the_next_equation(lead):
    _, chain = read_working(f"2 a = b\n{lead} a = b/2", SCOPE)
    assert chain.connective.op == "implies"
    assert [plain(member.term) for member in chain.members] == ["a", "b/2"]


def test_an_opening_word_is_dropped_and_a_closing_bound_is_a_condition():
    (chain,) = read_working(r"\text{Let } u = 1 - a, \quad a < 1", SCOPE)
    assert [plain(piece.term) for piece in (*chain.members, chain.condition)] == [
        "u",
        "1 - a",
        "a < 1",
    ]


def test_names_that_can_only_be_functions():
    scope = scope_of("F(x) = x^2", "k in NN", key="F'(x)")
    assert read("2 F'(x)", scope).free == {"F'", "x"}
    assert plain(read("P(k+1)/P(k)", scope)) == "P(k + 1)/P(k)"
    assert read(r"\pi(\theta|y)").free == {"pi", "theta", "y"}


def test_a_sum_over_distinct_indices_binds_both():
    scope = scope_of("x_i > 0 for i in {1..n}")
    assert read(r"\sum_{i \ne j} x_i x_j", scope).free == {"x", "n"}


def test_a_bare_sum_over_i_runs_to_n():
    givens, _ = read_givens(["p_i > 0", r"\sum_i p_i = 1"])
    assert list(map(plain, givens)) == ["p_i > 0 for i = 1, …, n", "Σ_(i=1)^n p_i = 1"]
    assert read("Np") == read("N p")


def test_alternatives_are_one_statement():
    _, chain = read_working("a^2 = 3 a - 2\n=> a = 1 or a = 2", SCOPE)
    assert [plain(member.term) for member in chain.members] == ["a = 1 or a = 2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_formulas_decode(encoding):
    assert decoded("a×b = ½\r\n".encode(encoding)) == "a×b = ½\r\n"
