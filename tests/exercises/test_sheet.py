import pickle

import pytest

from derivations.exercises import load_sheet
from symbolic.present import render
from symbolic.syntax import plain
from symbolic.terms.outcomes import BadInput


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("anwser = 'a'", "no field `anwser`. Did you mean `answer`"),
        ("points = 2", "exactly one of"),
        ("answer = 'a'\nresult = 'beta.mean'", "exactly one of"),
        ("answer = 'a/(a+'", "`answer`"),
        ('answer = "\\frac{a}{b}"', "single quotes"),
        ("answer = 'a'\ngiven = ['a < 0']", "contradict"),
        ("answer = 'a'\ngiven = ['a >']", "`given`"),
        ("answer = '1/0'", "cannot be checked"),
        ("result = 'beta.maen'", "Did you mean beta.mean"),
        ("answer = 'a/(a+b)'\nwrong = [{answer = '1 - b/(a+b)'}]", "equals the key"),
        ("answer = 'a'\nwrong = [{answer = 'b', points = 1}]", "earn less"),
        ("answer = 'a'\nwrong = [{answer = 'b', pints = 1}]", "`wrong`: there is no field"),
        ("answer = 'a'\npoints = 'two'", "`points`"),
        ("answer = 'a'\npoints = nan", "`points`"),
        ("answer = 'a'\ndigits = 3", "needs a key that is a number"),
        ("answer = 'a'\nup_to = 'scale'", "choose 'factor', 'constant'"),
        ("answer = 'a'\nvalues = {a = -1}", "a > 0"),
        ("answer = 'a'\nvalues = {z = 1}", "z is in neither"),
        ("answer = 'a'\ndraw = {a = {from = -5, to = 0}}", "no numbers were found"),
        ("answer = 'a'\ndraw = {a = [1, 2, 3, 'x']}", "must be a number"),
        ("answer = '2a'\nsteps = ['a + b']", "step 1 does not equal"),
        ("density = 'a exp(-a x)'\nask = 'mle'", "`parameter`"),
        ("density = 'a exp(-a x)'\nask = 'median'", "`ask`: choose"),
        ("density = 'a exp(-a x)'\nask = 'mean'\nprior = 1", "takes no `prior`"),
        ("density = '1/x'\ngiven = 'x > 1'\nask = 'normaliser'", "diverges"),
    ],
)
def test_a_mistake_is_reported_with_its_exercise(exercise_of, fields, message):
    with pytest.raises(BadInput, match=r"exercise 1 \(q\): (?s:.*)" + message):
        exercise_of(fields)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no exercise"),
        ("title = ", "not valid TOML"),
        ("novelty = 1\nversion = 2", "reads version = 1"),
        ("[[exercises]]\nid = 'a'", "Did you mean `exercise`"),
        ("[[exercise]]\nid = 'Total'\nquestion = '?'\nanswer = 1", "column 'Total' already"),
        ("[[exercise]]\nid = 1\nquestion = '?'\nanswer = 1\n" * 2, "same id"),
        ("[[exercise]]\nid = 1\n[[exercise]]\nid = 2", r"(?s)exercise 1.*exercise 2"),
    ],
)
def test_a_mistake_in_the_whole_sheet(sheet_of, text, message):
    with pytest.raises(BadInput, match=message):
        sheet_of(text)


def test_a_sheet_pasted_from_a_page(exercise_of):
    exercise = exercise_of("answer\xa0= '1/3'", "points = '1.5'", "digits = '3'")
    assert exercise.mark("0.333").points == 1.5


def test_unknown_names_get_help():
    with pytest.raises(BadInput, match="shipped sheets are bernoulli"):
        load_sheet("poison")
    with pytest.raises(BadInput, match="Did you mean mean"):
        load_sheet("beta")["maen"]


def test_the_handout_has_nothing_of_the_key(exercise_of):
    exercise = exercise_of(
        "result = 'beta.mode'", "hints = 'HINT'", "solution = 'IDEA'", "wrong = [{answer = 77}]"
    )
    for format in ("text", "markdown", "latex", "beamer"):
        handout = render([exercise.page()], format)
        assert not any(secret in handout for secret in ("HINT", "IDEA", "77", "a - 1", "mode"))
    assert "HINT" in render([exercise.page(hints=True)])
    assert "IDEA" in (solution := render([exercise.solution_page()]))
    assert plain(exercise.key) in solution
    assert "Here a > 1, b > 1" in solution


def test_a_formula_that_cannot_be_read_is_shown_as_typed(sheet_of):
    sheet = sheet_of("[[exercise]]\nid = 1\nanswer = 1\nquestion = 'Is $\\oddity{x}$ $mu$?'")
    assert r"Is $\oddity{x}$ μ?" in repr(sheet)
    assert sheet["1"].unread == [r"$\oddity{x}$"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"Take $x_1, \ldots, x_N$.", "Take x₁, …, x_N."),
        (r"Let $$p(x) = 2x, \quad x > 0.$$", "Let p(x) = 2 x, x > 0."),
        (r"As \(N \to \infty\), for $5 or $6", "As N → ∞, for $5 or $6"),
    ],
)
def test_a_question_reads_as_it_was_written(sheet_of, typed, shown):
    assert shown in repr(sheet_of(f"[[exercise]]\nid = 1\nanswer = 1\nquestion = '{typed}'"))


def test_any_question_for_a_model_and_its_notation(exercise_of):
    density = "density = 'a exp(-a x)'\ngiven = 'x > 0'"
    assert exercise_of(density, "ask = 'moment'", "order = 3").mark("6/a^3").correct
    estimate = exercise_of(density, "ask = 'mle'", "parameter = 'a'")
    assert "The sample is x₁, …, x_N." in repr(estimate)
    assert "$x_1$" in estimate._repr_markdown_().replace(" ", "")


def test_draws_never_change_and_keep_to_the_givens(exercise_of):
    exercise = exercise_of(
        "answer = 'a + 1/(b - 3)'",
        "given = 'a < b'",
        "draw = {a = {from = 1, to = 9}, b = {from = 1, to = 9}}",
    )

    def numbers(student):
        return tuple(int(plain(x)) for _, x in exercise.for_student(student).marker.key.values)

    drawn = [numbers(f"s{n}") for n in range(40)]
    assert drawn[:3] == [(3, 7), (1, 8), (4, 8)]
    assert all(a < b != 3 for a, b in drawn) and len(set(drawn)) > 10
    assert numbers("S1@example.edu") == drawn[1]


def test_a_sheet_can_be_sent_to_a_spawned_worker(sheet_of):
    sheet = sheet_of("[[exercise]]\nid = 'q'\nquestion = '?'\nresult = 'beta.mean'")
    assert pickle.loads(pickle.dumps(sheet))["q"].mark("1 - b/(a+b)").correct
