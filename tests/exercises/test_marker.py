import pytest

from derivations.exercises import Detail

MEAN = "answer = 'a/(a+b)'"
DATA = "answer = 'm/N'\ngiven = ['N in NN', 'x_n > 0 for n in {1..N}', 'm = sum_(n=1)^N x_n']"
POSTERIOR = "answer = 'Beta(x | a+1, b)'\ngiven = '0 < x < 1'\nup_to = 'factor'\nvariable = 'x'"
TAIL = "answer = '1 - 0.7^5'\ndigits = 3"  # 0.83193
SET = "result = 'beta.mean'\nvalues = {a = 10, b = 2}"
INTEGRAL = "int_0^1 mu Beta(mu | a, b) dmu"


@pytest.mark.parametrize(
    ("fields", "verdicts"),
    [
        (MEAN, {"E[mu] = 1 - b/(a+b)": "right", "a/a+b": "wrong", " ": "blank", "0.5": "wrong"}),
        (MEAN, {"a/(a+": "review", "no idea, sorry": "review", "#NAME?": "review"}),
        (MEAN, {INTEGRAL: "wrong", f"{INTEGRAL} = a/(a+b)": "right", "B(a+1,b)/B(a,b)": "right"}),
        (MEAN + "\nclosed_form = false", {INTEGRAL: "right"}),
        (f"answer = '{INTEGRAL}'", {INTEGRAL: "right", "a/(a+b)": "right"}),
        (DATA, {"1/N sum_(n=1)^N x_n": "right", "sum_(k=1)^N m/N^2": "wrong"}),
        ("answer = 'a (a+1) (a+2)'", {"prod_(k=0)^2 (a+k)": "right"}),
        ("answer = '1/3'", {"0.333": "review", "0.3": "review", "0,33": "review", "33%": "review"}),
        ("answer = '2/3'", {"0.66": "review", "0.67": "review", "0.68": "wrong", "1": "wrong"}),
        ("answer = '3/5'", {"0.6": "right", "0,6": "right", "0.5": "wrong", "0.61": "wrong"}),
        ("answer = 'a/3'", {"0.333a": "review", "0.35a": "wrong", "0.333b": "wrong"}),
        ("answer = '(1/3, 2)'", {"(0.33, 2)": "review", "(0.33, 3)": "wrong"}),
        ("answer = 0.833", {"5/6": "review", "0.833": "right", "0.9": "wrong"}),
        ("answer = '1/2'", {"2026-01-02 00:00:00": "review", "2-Jan": "review"}),
        ("answer = '1/2'", {"01/02/2026": "review", "1/2/1": "right"}),
        ("answer = '9/10'\nwrong = [{answer = '5/6', points = 0.5}]", {"0.833": "review"}),
        ("answer = 1500", {"1,500": "review"}),
        (TAIL, {"0.832": "right", "0.8319": "right", "1 - 0.7^5": "right", "83.2%": "right"}),
        (TAIL, {"1 - 0.7^5 = 0.832": "right", "1 - 0.7^5 = 0.83": "review"}),
        (TAIL, {"0.83": "wrong", "0.831": "wrong", "0.833": "wrong"}),
        ("answer = '3/2'", {"Beta(1/2 | 2, 2)": "wrong"}),
        (POSTERIOR, {"x^a (1-x)^(b-1)": "right", "x^a (1-x)^b": "wrong", "0": "wrong"}),
        (POSTERIOR, {"Beta(a+1, b)": "right", "Beta(b, a+1)": "wrong"}),
        ("answer = 'a ln b'\nup_to = 'constant'\nvariable = 'b'", {"a ln(2b)": "right"}),
        (SET, {"5/6": "right", "a/(a+b)": "review", "b/(a+b)": "wrong", "0.83": "review"}),
        ("answer = '(a+1, b)'", {"a' = a+1, b' = b": "right", "(b, a+1)": "wrong"}),
        ("density = 'a exp(-a x)'\ngiven = 'x > 0'\nask = 'mean'", {"1/a": "right", "a": "wrong"}),
    ],
)
def test_verdicts(exercise_of, fields, verdicts):
    exercise = exercise_of(fields)
    marks = {answer: exercise.mark(answer, Detail.NONE) for answer in verdicts}
    assert {answer: mark.verdict for answer, mark in marks.items()} == verdicts
    points = {"right": 1, "wrong": 0, "blank": 0, "review": None}
    assert all(mark.points == points[mark.verdict] for mark in marks.values())


def test_a_known_wrong_answer_in_any_form(exercise_of):
    wrong = "wrong = [{answer = 'b/(a+b)', points = 0.5, feedback = 'That is for $1 - mu$.'}]"
    mark = exercise_of(MEAN, "points = 2", wrong).mark("1 - a/(a+b)")
    assert (mark.verdict, mark.points, mark.out_of) == ("partly right", 0.5, 2)
    assert mark.feedback == "That is for 1 - μ."
    assert r"$1 - \mu$" in mark._repr_markdown_()


def test_copying_the_question_earns_nothing_unseen(sheet_of):
    sheet = sheet_of("[[exercise]]\nid = 'q'\nquestion = 'Expand $(x+1)^2$.'\nanswer = 'x^2+2x+1'")
    assert sheet["q"].mark("(x+1)^2").verdict == "review"


def test_only_full_feedback_gives_the_key_away(exercise_of):
    exercise = exercise_of(MEAN)
    assert "brackets" in (nudge := repr(exercise.mark("a/a+b"))) and "a/(a + b)" not in nudge
    assert "a/(a + b)" in exercise.mark("a/a+b", Detail.FULL).feedback
    assert "11/12" not in repr(exercise_of("answer = '11/12'").mark("12/11"))


START = "E[x] = (a+b)^2 - (a-b)^2"


@pytest.mark.parametrize(
    ("lines", "points"),
    [
        ([START, "a^2 + 2ab + b^2 - (a^2 - 2ab + b^2)", "2ab + 2ab", "4ab"], 3),
        ([START, "a^2 + 2ab + b^2 - (a^2 - 2ab - b^2)", "4ab + 2b^2", "2b(2a + b)"], 2),
        ([START, "a^2 + 2ab + b^2 - a^2", "2ab + b^2", "4ab"], 1),
        ([START, "2b^2"], 0),
        ([START, "2b^2", "2b^2", "2b^2"], 0),
        ([START, "b", *(f"b + {n} - {n}" for n in range(1, 20))], 2.4),
        (["E[x] = int_0^a 4b dx", "4b int_0^a 1 dx"], 0),
        (["a + b", "b + a", "b + a + 0", "1"], None),
        (["(a+b)^2 - (a-b)^2\n4ab"], None),
        (["P = (a+b)^2", "a^2 + b^2\nQ = P - (a-b)^2", "a^2 + b^2 - (a-b)^2", "2ab"], 2),
        (["4ab"], None),
        (["E[x] = 4ab"], None),
        (["E[x] = 3ab"], 0),
        (["1 + 1", "2", "4/2"], None),
        ([START, "2ab + (", "4ab"], None),
    ],
)
def test_working_carries_errors_forward(exercise_of, lines, points):
    exercise = exercise_of("answer = '4ab'", "working = true", "points = 3")
    earned = exercise.mark("\n= ".join(lines)).points
    assert (earned if points is None else float(earned)) == points


def test_rounding_is_no_slip_in_working(exercise_of):
    exercise = exercise_of(SET, "working = true", "points = 2", "digits = 3")
    assert exercise.mark("a/(a+b) = 10/12 = 0.833").points == 2
    assert exercise.mark("a/(a+b) = 10/13 = 0.769").points == 1


def test_equal_mistakes_share_a_signature(exercise_of):
    exercise = exercise_of(POSTERIOR)
    first, same, other = (exercise.mark(f"Beta({x}, a)").signature for x in ("2b", "b+b", "b"))
    assert first == same != other


def test_solving_an_equation_as_working(exercise_of):
    exercise = exercise_of(MEAN, "given = '0 < mu < 1'", "working = true", "points = 2")
    opening = "a/mu - b/(1-mu) = 0\n=> "
    assert exercise.mark(opening + "a(1-mu) = b mu\n=> mu = a/(a+b)").points == 2
    slipped = exercise.mark(opening + "a mu = b (1-mu)\n=> mu = b/(a+b)")
    assert slipped.points == 1 and "Link 2 is wrong" in slipped.feedback


def test_working_for_a_special_case_goes_to_review(exercise_of):
    exercise = exercise_of("answer = '4ab'", "working = true", "points = 3")
    mark = exercise.mark("Suppose a = b\n(a+b)^2 = 4a^2 = 4ab")
    assert mark.points is None
    assert "supposes an equation" in mark.feedback
