import json

import pytest
from click.testing import CliRunner

from derivations.cli import main

EXPONENTIAL = ["lambda e^(-lambda x)", "--given", "x > 0", "--given", "lambda > 0"]
PARETO = ["a/x^(a+1)", "--given", "x > 1", "--given", "a > 1"]


def solve(*arguments):
    return CliRunner().invoke(main, ["solve", *arguments])


def test_one_question_gives_one_page():
    run = solve(*EXPONENTIAL, "--ask", "variance")
    assert run.exit_code == 0
    assert "var[x] = 1/λ²" in run.stdout
    assert "Entropy" not in run.stdout


def test_a_handout_has_what_can_be_derived_and_lists_the_rest():
    run = solve("1/theta", "--given", "0 < x < theta")
    assert run.exit_code == 0
    assert all(title in run.stdout for title in ("Mean", "Entropy", "Maximum-likelihood"))
    assert "Not derived: mode" in run.stderr


def test_a_refused_question_names_the_condition():
    run = solve(*PARETO, "--ask", "variance")
    assert run.exit_code == 3
    assert "needs a > 2" in run.stderr


def test_a_density_may_start_with_a_minus():
    assert "E[x] = 1/4" in solve("-ln(x)", "--given", "0 < x < 1", "--ask", "mean").stdout


def test_two_expectations_keep_a_page_each():
    run = solve(*EXPONENTIAL, "--expect", "x^2", "--expect", "ln(x)", "--lemmas")
    assert "E[x²] =" in run.stdout
    assert "E[ln x] =" in run.stdout
    assert "The gamma integral" in run.stdout


def test_it_takes_the_options_of_show():
    assert "E[x] = 1/β" in solve(*EXPONENTIAL, "--ask", "mean", "--rename", "lambda=beta").stdout
    assert "1/4" in solve(*EXPONENTIAL, "--ask", "mean", "--set", "lambda=4").stdout
    assert json.loads(solve(*EXPONENTIAL, "--ask", "mean", "--format", "json").stdout)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([*EXPONENTIAL, "--ask", "median"], "not one of"),
        ([*EXPONENTIAL, "--ask", "posterior"], "needs --prior"),
        ([*EXPONENTIAL, "--ask", "mle", "--parameter", "mu"], "not a parameter"),
        (["x +", "--given", "0 < x < 1"], "x +"),
    ],
)
def test_bad_input_is_named(arguments, words):
    run = solve(*arguments)
    assert run.exit_code == 2
    assert words in run.stderr
