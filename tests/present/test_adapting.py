from fractions import Fraction

import pytest

from derivations import catalogue
from symbolic.numeric import evaluate
from symbolic.present import Chain, Line, Page, adapt, prose, render
from symbolic.present.instance import Instance
from symbolic.present.notation import symbols
from symbolic.syntax import read
from symbolic.terms.nodes import Apply, Bind, Simplex, lift
from symbolic.terms.outcomes import BadInput, Status


def adapted(id, **options):
    [page] = adapt([catalogue.get(id).page], **options)
    return page


def stating(statement, *blocks, **options):
    [page] = adapt([Page("p", "A page", (), (read(statement),), blocks)], **options)
    return page


def last_lines(page):
    return [block for block in page.blocks if isinstance(block, Chain)][-1].lines


def test_renaming_reaches_bound_symbols_sentences_and_reasons():
    page = adapted("beta.variance", rename={"a": "α", "b": r"\beta", "mu": "x"})
    assert symbols(page).isdisjoint({"a", "b", "mu"})
    assert page.statements[0].right.free == {"alpha", "beta"}


def test_renaming_is_all_at_once():
    assert stating("y = a - b", rename={"a": "b", "b": "a"}).statements == (read("y = b - a"),)


def test_a_bound_symbol_gives_way():
    page = stating("y = sum_(k=1)^K (a + k)", prose("Add over $k$."), rename={"a": "k"})
    total = page.statements[0].right
    assert evaluate(total, {"K": 3, "k": 10}) == 36
    assert page.blocks[0][1] == total.variable


def test_relatives_follow():
    page = stating("mu_ML = alpha_0 xbar", rename={"mu": "theta", "alpha": "c", "x": "y"})
    assert page.statements == (read("theta_ML = c_0 ybar"),)


@pytest.mark.parametrize(
    ("statement", "rename", "message"),
    [
        ("y = a + b", {"a": "b"}, "a and b would both be called b"),
        ("y = a + b", {"a": "c", "b": "c"}, "a and b would both be called c"),
        ("y = a + a_0 + c_0", {"a": "c"}, "would both be called c_0"),
        ("y = a pi", {"a": "pi"}, "the constant pi and a"),
        ("y = a + b", {"q": "r"}, "no q to rename"),
    ],
)
def test_a_renaming_that_would_mislead_is_refused(statement, rename, message):
    with pytest.raises(BadInput, match=message):
        stating(statement, rename=rename)


@pytest.mark.parametrize(
    ("id", "values", "last"),
    [
        ("beta.variance", {"a": 10, "b": 2}, ["5/468", "0.010684"]),
        ("beta.mean", {"a": "1/2", "b": "3/2"}, ["1/4", "0.25"]),
        ("beta.mode", {"a": 10, "b": 2}, ["4.2616"]),
        ("beta.predictive", {"a": 1, "b": 1, "N": 10, "m": 10}, ["11/12", "0.91667"]),
        ("binomial.variance", {"N": 10, "mu": "0.25"}, ["1.875"]),
        ("bernoulli.entropy", {"mu": Fraction(1, 2)}, ["0.69315"]),
        ("dirichlet.mean", {"alpha": [2, 3, 4], "j": 2}, ["1/3", "0.33333"]),
        ("dirichlet.integral", {"alpha": "2, 3, 4"}, ["1/3360", "0.00029762"]),
    ],
)
def test_a_worked_example_ends_in_its_number(id, values, last):
    lines = last_lines(adapted(id, values=values))
    assert [line.term for line in lines[-len(last) :]] == list(map(read, last))


@pytest.mark.parametrize(
    ("id", "values"),
    [
        ("beta.variance", {"a": 10, "b": 1}),
        ("beta.evidence", {"a": "0.5", "b": 2, "N": 3, "m": 0}),
        ("bernoulli.log_likelihood", {"x": [1, 0, 1], "mu": "1/4"}),
        ("binomial.normalisation", {"N": 3, "mu": "1/3"}),
        ("binomial.pascal", {"N": 5, "m": 2}),
        ("multinomial.variance", {"N": 2, "mu": "0.2, 0.3, 0.5", "j": 3}),
        ("dirichlet.variance", {"alpha": [2, 3], "j": 2}),
        ("dirichlet.mean", {"alpha": [2], "j": 1}),
        ("categorical.mean", {"mu": "1/6, 1/3, 1/2", "j": 2}),
    ],
)
def test_each_line_of_a_worked_example_is_still_true(id, values):
    chains = [block for block in adapted(id, values=values).blocks if isinstance(block, Chain)]
    compared = 0
    for chain in chains:
        terms = [chain.start, *(line.term for line in chain.lines if line.relation == "=")]
        closed = [t for t in terms if not any(isinstance(part, Apply) for part in t.walk())]
        first, *others = (float(evaluate(term, digits=15)) for term in closed)
        assert others == pytest.approx([first] * len(others), rel=1e-12)
        compared += len(others)
    assert compared >= 1


@pytest.mark.parametrize(
    ("general", "value", "tidied"),
    [
        ("x^(a-1) (1-x)^a", 1, "1-x"),
        ("m + a - 1", 10, "m + 9"),
        ("m + a - 3", 1, "m - 2"),
        ("x - a", -2, "x + 2"),
        ("a ln x + y", 0, "y"),
        ("x a 3", 2, "6 x"),
        ("x / a", 1, "x"),
        ("sum_(k=1)^a (k - x)", 2, "(1 - x) + (2 - x)"),
        ("Gamma(2 a + 1)", 3, "Gamma(7)"),
        ("sum_(k=1)^a k x", 3, "x + 2 x + 3 x"),
        ("prod_(k=1)^a x", 0, "1"),
        ("sum_(a=1)^n a", 3, "sum_(a=1)^n a"),
    ],
)
def test_trivial_arithmetic_is_tidied(general, value, tidied):
    assert Instance({"a": lift(value)})(read(general)) == read(tidied)


def test_a_small_size_writes_everything_out():
    page = adapted("dirichlet.normalisation", values={"K": 3})
    parts = [part for term in page.terms() for part in term.walk()]
    assert {part.op for part in parts if isinstance(part, Bind)} == {"integral"}
    assert not any(isinstance(part, Simplex) for part in parts)
    assert "α₃ > 0" in render([page])


def test_an_induction_stays_general():
    general = catalogue.get("binomial.theorem").page
    page = adapted("binomial.theorem", values={"N": 3})
    assert page.blocks[: len(general.blocks)] == general.blocks
    assert page.statements == general.statements
    assert "In particular, let N = 3" in render([page])


@pytest.mark.parametrize(
    ("id", "values", "message"),
    [
        ("beta.mode", {"a": 1, "b": 2}, "a > 1"),
        ("beta.evidence", {"N": 3, "m": 4}, "m = 4"),
        ("dirichlet.mean", {"K": 2, "alpha": [1, 2, 3]}, "3 components"),
        ("dirichlet.covariance", {"K": 1}, "nothing satisfies"),
        ("beta.mean", {"mu": "1/2"}, "no mu to set"),
        ("beta.mean", {"a": "b"}, "must be a number"),
        ("beta.mean", {"a": [1, 2]}, "a is a number"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(id, values, message):
    with pytest.raises(BadInput, match=message):
        adapted(id, values=values)


def test_values_go_by_the_new_name_or_the_old():
    pages = (adapted("beta.mean", rename={"a": "c"}, values={name: 2}) for name in "ac")
    assert len(set(pages)) == 1


@pytest.mark.parametrize(
    ("relation", "status", "kept"),
    [("=", Status.PROVED, 1), ("<", Status.PROVED, 2), ("=", Status.TESTED, 2)],
)
def test_a_brief_page_hides_no_inequality_and_no_doubt(relation, status, kept):
    lines = (Line(relation, read("b"), (), status, True), Line("=", read("c"), routine=True))
    assert len(last_lines(stating("a = c", Chain(read("a"), lines), brief=True))) == kept


def test_the_law_of_a_sample_is_not_written_out():
    page = adapted("binomial.as_sum", values={"N": 3, "mu": "1/2"})
    assert "x_n ~ Bern(1/2) for n = 1, …, 3" in render([page])


def test_a_vector_written_out_reads_as_a_lecturer_writes_it():
    page = " ".join(catalogue.get("categorical.mle").render(values={"K": 3}).split())
    assert "Then ∂/∂μ₁ L(μ₁, μ₂, μ₃, λ) = 0, ∂/∂μ₂ L(μ₁, μ₂, μ₃, λ) = 0 and ∂/∂μ₃" in page


def test_givens_that_are_too_hard_to_test_do_not_stop_an_example():
    page = catalogue.get("gaussian.mle_variance").render(values={"N": 7, "mu_ML": 1})
    assert "Let N = 7; μ_ML = 1;" in page
