import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from multiprocessing import get_context

import pytest
import sympy

from symbolic import BadInput, check
from symbolic.numeric import Budget

GIVEN = ["a > 0", "b > 0"]
MEAN = "a/(a+b)"
ENDLESS = r"\sum_{i=1}^{10^4}\sum_{j=1}^{10^4}\sum_{k=1}^{10^4} \sin(ijk)"


def test_a_refutation_says_how_it_was_read_and_where_it_fails():
    verdict = check(MEAN, "a/a+b", GIVEN)
    assert verdict.counterexample == {"a": 2, "b": 3}
    assert verdict.message.splitlines() == [
        "Not equal. Read as: a/a + b",
        "At a = 2, b = 3 the key is 2/5, and the answer is 4.",
        "Did you mean a/(a + b)?",
    ]
    assert r"Did you mean $\frac{a}{a + b}$?" in verdict._repr_markdown_()


def test_a_counterexample_satisfies_the_givens():
    given = ["K in NN", "mu_k > 0", "sum_(k=1)^K mu_k = 1"]
    point = check("sum_(k=1)^K mu_k^2", "1/K", given).counterexample
    assert len(point["mu"]) == point["K"] and sum(point["mu"]) == 1 and min(point["mu"]) > 0
    assert sum(x * x for x in point["mu"]) != Fraction(1, point["K"])


def test_a_slight_difference_is_spelled_out():
    assert "they differ by 1.0e-40" in check("1/2", "1/2 + 10^-40").message


def test_an_unreadable_answer_points_at_the_place():
    verdict = check(MEAN, "a/(a+b", GIVEN)
    assert verdict.message.splitlines()[-2:] == ["  a/(a+b", "    ^"]
    assert "Reading stopped at" in verdict.markdown()


@pytest.mark.parametrize(
    ("key", "answer", "kind"),
    [
        (MEAN, "-a/(a+b)", "sign"),
        (MEAN, "a/(a-b)", "sign"),
        (MEAN, "b/(a+b)", "swap"),
        (MEAN, "(a+1)/(a+b)", "off_by_one"),
        (MEAN, "a^2/(a+b)", "off_by_one"),
        ("int_0^1 t^(a-1) dt", "int_0^1 t^a dt", "off_by_one"),
        (MEAN, "(a+b)/a", "reciprocal"),
        (MEAN, "a/(a+c)", "symbol"),
        (MEAN, "2a/(a+b)", "factor"),
        ("e^(-a^2/2)/sqrt(2pi)", "e^(-a^2/2)", "factor"),
        ("b^(a-1)", "b^a-1", "brackets"),
        ("a+1, b", "b, a+1", "order"),
        (MEAN, "a/(a+b) + c", "stranger"),
        ("5/6", "0.833", "rounded"),
        ("a - 1", "|a - 1|", "condition"),
    ],
)
def test_a_hint_names_the_slip_and_its_edit_is_right(key, answer, kind):
    hint = check(key, answer, GIVEN).hint
    assert hint.kind == kind
    assert hint.mended is None or check(key, hint.mended, GIVEN).correct


def test_no_hint_is_made_up():
    assert check(MEAN, "ln(a) + b^3", GIVEN).hint is None


@pytest.mark.parametrize(
    ("key", "given", "cause"),
    [
        ("a", ["a > 1", "a < 0"], "contradict"),
        ("a", ["a^2 < 0"], "contradict"),
        ("a", ["a in NN", "0 < a < 1"], "contradict"),
        ("a", ["sin(a) > 2"], "givens"),
        ("a", ["a >"], "ends too soon"),
        ("a +", [], "ends too soon"),
        ("Mult((1, 1, 1) | (0.3, 0.3, 0.9), 3)", [], "sum to 1.5"),
    ],
)
def test_a_bad_key_or_given_raises(key, given, cause):
    with pytest.raises(BadInput, match=cause):
        check(key, "a", given)


def test_sympy_expressions_bring_their_assumptions():
    a, x = sympy.Symbol("a", positive=True), sympy.Symbol("x")
    assert check(a, "sqrt(a^2)").status == "proved"
    assert check(x, "sqrt(x^2)").status == "refuted"
    assert check("x", sympy.sqrt(x**2), [x > 0]).status == "proved"
    assert check((a, "x"), [a, x]).correct


@pytest.mark.parametrize(
    "answer", [None, b"a", sympy.nan, "", "(" * 5000, "9" * 5000], ids=range(6)
)
def test_what_is_no_formula_is_unreadable(answer):
    assert check(MEAN, answer, GIVEN).status == "unreadable"


def test_an_answer_is_never_run(tmp_path):
    path = tmp_path / "ran"
    assert check("1", f"open({str(path)!r}, 'w') and 1").status == "unreadable"
    assert not path.exists()


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=get_context("spawn"))]
)
def test_a_worker_gives_the_same_verdicts_and_runs_out_of_time(pool):
    answers = ["1 - b/(a+b)", "a/a+b", "(10^9)!", "int_0^1 t Beta(t | a, b) dt"]
    judge = partial(check, MEAN, given=GIVEN)
    with pool(2) as workers:
        slow = workers.submit(judge, ENDLESS, seconds=0.2)
        verdicts = list(workers.map(judge, answers))
    assert [v.message for v in verdicts] == [judge(answer).message for answer in answers]
    assert slow.result().status == "undecided"


def test_a_verdict_does_not_depend_on_the_process_and_needs_no_sympy():
    code = (
        "import sys; from symbolic import check;"
        "print(check('x y z', 'x |y| z').message, 'sympy' in sys.modules)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-Xutf8", "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and first.startswith(b"Not equal") and first.split()[-1] == b"False"


def test_an_odd_root_of_a_negative_number_is_real():
    assert check("x", r"\sqrt[3]{x^3}").correct
    assert check(r"\sqrt[3]{x}", "abs(x)^(1/3)").status == "refuted"
    assert check("x", r"\sqrt[4]{x^4}").status == "refuted"


def test_not_applicable_is_no_formula_unless_its_letters_are_in_play():
    assert check("mu (1-mu)", "N/A").status == "unreadable"
    assert check("n a^(-1)", "n/a").correct


@pytest.mark.parametrize("index", "kj")
def test_an_index_with_no_stated_range_lies_within_its_vector(index):
    given = ["K in NN", "alpha_k > 0", "alpha_0 = sum_(k=1)^K alpha_k"]
    key = f"alpha_{index}/alpha_0"
    assert check(key, f"min(1, abs(alpha_{index})/alpha_0)", given).correct
    assert check(key, f"1 - sum_(i != {index}) alpha_i/alpha_0", given).correct
    assert check(key, "alpha_K/alpha_0", given).status == "refuted"


@pytest.mark.parametrize(("name", "typed"), [(r"\mu", "mu"), ("alpha0", r"\alpha_0")])
def test_a_sympy_name_means_what_it_would_if_typed(name, typed):
    assert check(2 * sympy.Symbol(name), f"2 {typed}").correct


def test_a_sign_declared_for_a_sympy_vector_holds_for_each_component():
    k, size = sympy.symbols("k K", integer=True, positive=True)
    for positive, status in (True, True), (None, False):
        alpha = sympy.IndexedBase("alpha", positive=positive)
        key = sympy.Sum(abs(alpha[k] + 1 / alpha[k]), (k, 1, size))
        assert check(key, "sum_k (alpha_k + 1/alpha_k)").correct is status
    alpha = sympy.IndexedBase("alpha", positive=True)
    assert check(sympy.log(sympy.Product(alpha[k], (k, 1, size))), "sum_k ln alpha_k").correct


def test_waiting_for_the_processor_spends_no_time():
    budget = Budget(1, seconds=0.05)
    time.sleep(0.1)
    assert not budget.late
