from hypothesis import example, given, settings
from hypothesis import strategies as st

from symbolic import check, check_working

GIVEN = ["a > 0", "N in NN", "x_n in R"]
ATOMS = ["a", "N", "x_1", "t", "0", "1", "2", "-1", "0.5", "pi", "oo", "10^30"]
FORMS = [
    *("({}+{})", "({}-{})", "({}*{})", "({}/{})", "({})^({})", "({})!", "ln({})", "exp({})"),
    *("sqrt({})", "abs({})", "floor({})", "B({},{})", "binom({},{})", "max({},{})", "[{}<{}]"),
    *("(sum_(t=1)^({}) ({}))", "(int_(0)^({}) ({}) dt)", "(d/dt ({}))", "({},{})", "Beta({},{})"),
    *("Dir({},{})", "Bin({}|N,{})"),
]
formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts),
    max_leaves=6,
)
signs = st.sampled_from([" = ", "\n= ", " < ", " ∝ ", " ≈ ", "\n=> ", ", ", " for "])
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


@quick
@given(formulas, st.sampled_from([None, "factor", "constant"]))
@example("Dir((sum_(t=1)^(x_1) (N)),(N+x_1))", "factor")
@example("3 + Dir(a, 2)", "constant")
@example(r"\frac{n}{\sum_{i=1}^n x_i}", None)
def test_any_formula_gets_a_verdict(answer, up_to):
    verdict = check("a/N", answer, GIVEN, up_to=up_to, seconds=0.2)
    assert verdict.message.startswith(verdict.headline) and verdict.markdown()


@quick
@given(st.text(r"aN1 \{}()[]|^_=<,.!+-/$&μ²∑", max_size=20))
def test_any_text_gets_a_verdict(text):
    assert check("a/N", text, GIVEN, seconds=0.2).message
    assert check_working(text, GIVEN, seconds=0.2).markdown()


@quick
@given(st.lists(st.tuples(formulas, signs), min_size=2, max_size=4))
def test_any_working_gets_a_report(lines):
    text = "".join(formula + sign for formula, sign in lines) + "a"
    assert check_working(text, GIVEN, seconds=0.2).latex()


@quick
@given(formulas)
def test_adding_nothing_is_never_wrong_and_adding_a_little_is_never_right(formula):
    if check("0", formula, GIVEN, seconds=0.2).status != "unreadable":
        judge = lambda answer: check(formula, answer, GIVEN, seconds=0.2)  # noqa: E731
        assert not judge(f"({formula}) + 10^-60").correct
        assert "," in formula or judge(f"({formula}) + a - a").status != "refuted"


def test_a_condition_too_large_to_hold_decides_nothing():
    assert check_working("2a = 1 for a > (10^9)!", GIVEN).status == "undecided"


def test_a_distribution_inside_a_statement_decides_nothing():
    statement = "a < int_0^1 Dir(a, pi) dt"
    assert check(statement, statement, GIVEN).status == "undecided"
