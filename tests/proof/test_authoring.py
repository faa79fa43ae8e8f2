"""A lecturer's own derivation: what is accepted, and what they are told when it is not."""

import pytest
import sympy

from derivations import beta
from symbolic import BadInput, given
from symbolic.proof import Unproved, WrongLine, antiderivative, linearity, result, shift, unfold
from symbolic.syntax import plain

POSITIVE = given("a > 0", "b > 0")


def test_a_wrong_line_comes_with_its_sides_and_a_counterexample():
    with pytest.raises(WrongLine, match=r"(?s)\(a \+ b\)².*a² \+ b².*At a = \d"):
        POSITIVE.calc("(a+b)^2").eq("a^2 + b^2")


def test_a_missing_side_condition_is_named():
    with pytest.raises(Unproved, match="It needs a - 1 ≠ 0"):
        POSITIVE.calc("a + 1").eq("(a^2 - 1)/(a - 1)")


def test_a_true_line_that_is_too_far_is_not_called_wrong():
    with pytest.raises(Unproved, match="name the move"):
        given().calc("int_0^1 x dx").eq("1/2")


def test_a_result_is_not_cited_outside_its_hypotheses():
    with pytest.raises(Unproved, match="It needs c > 0"):
        given("c > -1", "b > 0").calc("int_0^1 mu^(c-1) (1-mu)^(b-1) dmu").by(beta.integral)


@pytest.mark.parametrize(
    "givens",
    [("a > 1", "a < 0"), ("m in Z", "0 < m < 1"), ("x^2 < 0",), ("sin(x) + cos(x) > 1.9",)],
)
def test_givens_that_nothing_satisfies_are_an_error(givens):
    with pytest.raises(BadInput, match="satisfy all the givens"):
        given(*givens)


def test_an_index_that_was_picked_earlier_names_one_component():
    one = given("K in NN", "mu_k > 0", "j in {1..K}").given("mu_j > 1")
    assert plain(one.stated[-1]) == "μ_j > 1"


def test_sympy_expressions_serve_as_lines():
    a, b = sympy.symbols("a b")
    assert POSITIVE.calc((a**2 - b**2) / (a + b)).eq(a - b).result == a - b


def test_a_move_that_is_not_needed_is_not_the_reason():
    [step] = POSITIVE.calc("a + a").eq("2 a", by=beta.integral).steps
    assert step.reason == "simplify"


@pytest.mark.parametrize(
    ("givens", "start", "line", "by", "reason"),
    [
        (["a > 0"], "Gamma(a+1)", "a Gamma(a)", None, "Γ(z + 1) = z Γ(z)"),
        (["a > 0"], "ln(2 a)", "ln 2 + ln a", None, "laws of logarithms"),
        (["x > 0"], "x^a x^b", "x^(a+b)", None, "collect the powers"),
        (["c = a + b"], "2 c", "2 a + 2 b", None, "c = a + b"),
        (["c = a + b"], "c + a + b - c", "a + b", None, "simplify"),
        (
            ["N in NN"],
            "sum_(k=1)^(N+1) x_k",
            "sum_(k=1)^N x_k + x_(N+1)",
            None,
            "take out the last term",
        ),
        (["N in NN"], "sum_(k=1)^N x_k", "sum_(j=0)^(N-1) x_(j+1)", None, "renumber the terms"),
        ([], "int_0^1 x dx", "1/2", antiderivative("x^2/2"), "an antiderivative is x²/2"),
        ([], "int_0^1 (x + c) dx", "int_0^1 x dx + c int_0^1 1 dx", linearity, "linearity"),
        ([], "sum_(k=1)^oo 2^(-k)", "sum_(j=0)^oo 2^(-j-1)", shift("k", "j+1"), "put k = j + 1"),
    ],
)
def test_the_reason_says_what_happened(givens, start, line, by, reason):
    [step] = given(*givens).calc(start).eq(line, by).steps
    assert step.reason == reason


def test_an_unfinished_integral_is_stated_as_a_condition():
    page = given().calc("int_0^oo 2 x dx").eq("2 int_0^oo x dx").render()
    assert "Provided that the right side converges" in page


def test_cases_must_cover_everything():
    line = given("x in R")
    with pytest.raises(Unproved, match="x > 0 or x < 0"):
        line.cases(*(line.given(case).calc("x^2").gt(0) for case in ("x > 0", "x < 0")))


def test_solving_does_not_lose_a_root():
    equation = given("x in R").suppose("x^2 = x")
    with pytest.raises(Unproved):
        equation.solve("x")
    assert plain(given("x > 0").suppose("x^2 = x").solve("x").statement) == "x = 1"


@pytest.mark.parametrize(("factor", "raised"), [("mu^2", "Γ(a + 2)"), ("(1-mu)", "Γ(b + 1)")])
def test_a_result_is_matched_after_collecting_powers(factor, raised):
    moment = POSITIVE.calc(f"int_0^1 {factor} Beta(mu | a, b) dmu").by(unfold).by(beta.integral)
    assert raised in plain(moment.term) and "∫" not in plain(moment.term)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: given().calc("ln(a b)"), Unproved, "no value.\nIt needs a b > 0"),
        (lambda: given().calc("a + a = 2a"), BadInput, "one side"),
        (lambda: given(["a > 0"]).calc("a").by(beta.integral), Unproved, "does not apply to\n  a"),
        (lambda: result(beta.mean), BadInput, "needs a title"),
    ],
)
def test_a_slip_of_the_pen_is_explained(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()
