import csv
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main
from derivations.exercises import grading, load_sheet, reports
from derivations.exercises.reports import file_names
from symbolic.syntax import plain

SHEET = """
title = "Quiz 1"
given = ['a > 0', 'b > 0']
[[exercise]]
id = "mean"
question = "The mean?"
answer = 'a/(a+b)'
[[exercise]]
id = "third"
question = "A third?"
answer = '1/3'
points = 2
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("quiz.toml").write_text(SHEET)


def derive(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def save(path, rows, **format):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, **format).writerows(rows)


def load(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def grade(rows, *options, header=("student", "mean", "third"), status=0):
    save("answers.csv", [header, *rows])
    return derive("grade", "quiz.toml", "answers.csv", *options, status=status)


@pytest.mark.parametrize(
    ("policy", "row"),
    [("best", ["0", "2", "2"]), ("first", ["0", "0", "0"]), ("last", ["1", "0", "1"])],
)
def test_the_attempt_that_counts(policy, row):
    rows = [
        ["s1", 4, "", ""],
        ["s1", 3, "=a/(a+b)", "1"],
        ["s1", 1, "a", ""],
        ["s1", 2, "b", "2/6"],
    ]
    grade(
        [*rows, ["s2", 1, "", ""]],
        "--attempt",
        policy,
        header=["student", "attempt", "mean", "third"],
    )
    assert load("marks.csv") == [
        ["student", "mean", "third", "total"],
        ["s1", *row],
        ["s2", *"000"],
    ]
    assert not Path("marks-review.csv").exists()


def test_without_numbers_or_times_the_rows_order_the_attempts():
    output = grade([["s1", "", "1/3"], ["s1", "a/(a+b)", ""]], "--attempt", "last")
    assert "the last row counts" in output
    assert load("marks.csv")[1] == ["s1", "1", "0", "1"]


def test_a_page_that_fails_costs_that_page_alone(monkeypatch):
    grade(rows := [["s1", "a", "1"], ["s2", "b", "1/3"]], "--feedback", "pages")
    monkeypatch.setattr(reports, "feedback_pages", lambda sheet, script: [] * int(2 / script.total))
    assert "The page of s1 failed" in grade(rows, "--feedback", "pages")
    assert os.listdir("pages") == ["s2.md"]


def test_the_summary_groups_equal_mistakes():
    answers = ["b/(a+b)", "1 - a/(a+b)", "b/(a+b)", "abs(a-b)", "a/(b+a)"]
    output = grade([[f"s{n}", answer, "1/3"] for n, answer in enumerate(answers)])
    assert 'column 2, "mean", by id' in output
    assert "mean: 20% right (1 of 5), 4 wrong\n      3 × b/(a + b)\n      1 × " in output


def test_decisions_survive_reruns_and_a_spreadsheet():
    rows = [["007", "a over a+b", "0.33"], ["s2", "a/(a+b)", "1/3"]]
    assert "To review: 2 answers" in grade(rows, "--canvas", "canvas.csv")
    assert load("marks.csv")[1] == ["007", "", "", "0", "Awaits review: mean, third"]
    assert [row[-1] for row in load("canvas.csv")] == ["Quiz 1", "3.00", "", "3.00"]

    header, mean, third = load("marks-review.csv")
    third[0], third[2], third[5], third[6] = "7", "0,33", "1,5", "Give it exactly."
    save("marks-review.csv", [header, third, mean], delimiter=";")
    for _ in range(2):
        grade(rows, "--feedback", "pages")
        assert load("marks.csv")[1] == ["007", "", "1.5", "1.5", "Awaits review: mean"]
    assert "Give it exactly." in Path("pages/007.md").read_text()

    grade([["007", "", "0.333"]])  # another answer is another question
    assert load("marks.csv")[1][2] == ""
    grade(rows)
    assert load("marks.csv")[1][2] == "1.5"


@pytest.mark.parametrize("points", ["3", "-1", "yes"])
def test_a_bad_decision_changes_nothing(points):
    grade(rows := [["s1", "", "0.33"]])
    header, row = load("marks-review.csv")
    save("marks-review.csv", edited := [header, [*row[:5], points, *row[6:]]])
    assert "from 0 to 2" in grade(rows, status=2)
    assert load("marks-review.csv") == edited


def test_another_attempt_is_reviewed_only_if_it_could_count():
    grade([["s1", "a/(a+b)", ""], ["s1", "", "0.33"], ["s2", "", "1/3"], ["s2", "what?!", ""]])
    assert [row[-1] for row in load("marks.csv")[1:]] == [
        "Awaits review: third in another attempt",
        "",
    ]


def test_a_killed_worker_costs_one_answer(monkeypatch):
    monkeypatch.setattr(grading, "_mark", fatal)
    grade([[f"s{n}", f"a/(a+b) + {n} - {n}", "fatal" if n == 5 else "1/3"] for n in range(20)])
    assert [row[3] for row in load("marks.csv")[1:]] == ["3"] * 5 + ["1"] + ["3"] * 14
    assert "was killed" in load("marks-review.csv")[1][3]


def fatal(sheet, detail, job):
    return os._exit(1) if job.answer == "fatal" else sheet[job.exercise].mark(job.answer, detail)


def test_an_interrupted_run_leaves_the_old_marks(monkeypatch):
    grade([["s1", "a", "1"]])
    before = Path("marks.csv").read_bytes()

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    grade([["s1", "a/(a+b)", "1/3"]], status=130)
    assert Path("marks.csv").read_bytes() == before
    assert sorted(os.listdir()) == ["answers.csv", "marks.csv", "quiz.toml"]


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "answers.csv"],
        ["-o", "./quiz.toml"],
        ["--canvas", "marks.csv"],
        ["--review", "answers.csv"],
        ["--review", "other.csv"],
        ["-o", "missing/marks.csv"],
        ["--gradescope", "results.json"],
    ],
)
def test_nothing_is_written_where_something_would_be_lost(options):
    save("other.csv", [["my", "notes"]])
    grade([["s1", "?", "1"], ["s2", "a", "1"]], *options, status=2)
    assert sorted(os.listdir()) == ["answers.csv", "other.csv", "quiz.toml"]
    assert load("answers.csv")[0] == ["student", "mean", "third"]


def test_canvas_and_gradescope():
    header = ["name", "id", "sis_id", "section", "1: The mean?", "1.0", "2: A third?", "2.0"]
    options = ["--canvas", "up.csv", "--assignment", "Quiz (9)", "--gradescope", "results.json"]
    grade([["Kim Lee", "11", "s1", "A", "b", "0", "1/3", "0"]], *options, header=header)
    assert load("up.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (9)"],
        ["    Points Possible", "", "", "", "", "3.00"],
        ["Kim Lee", "11", "s1", "", "A", "2.00"],
    ]
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 2
    assert [
        (t["score"], t["max_score"], t["status"], t["output_format"]) for t in results["tests"]
    ] == [
        (0, 1, "failed", "text"),
        (2, 2, "passed", "text"),
    ]


ODD = ["=1+1", "../../up", r"\input{x} 100% $", "<b>bold</b> [x](y)", "\x1b[31mred"]


def test_names_and_answers_stay_text(typeset):
    rows = [[text, text, "1/3"] for text in ODD]
    output = grade(rows, "--feedback", "pages", "--canvas", "up.csv", "--gradescope", "scope")
    assert "\x1b" not in output
    for name in ("marks.csv", "marks-review.csv", "up.csv"):
        assert not any(cell.startswith("=") for row in load(name) for cell in row)
    pages = [page.read_text() for page in Path("pages").iterdir()]
    assert len(pages) == len(list(Path("scope").glob("*/results.json"))) == len(ODD)
    assert not any("<b>" in page or "[x](y)" in page for page in pages)
    grade(rows[2:3], "--feedback", "tex", "--feedback-format", "latex")
    (page,) = Path("tex").iterdir()
    assert typeset(page.read_text())


def test_file_names_are_distinct_and_no_paths():
    names = file_names(["a/b", "a_b", "A_B", "..", "", "CON", "é" * 300, "s1@example.edu"])
    assert len({name.casefold() for name in names.values()}) == 8
    assert all(name.strip(".") and "/" not in name and len(name) < 70 for name in names.values())
    assert (names["CON"], names["s1@example.edu"]) == ("_CON", "s1@example.edu")


def test_each_student_is_marked_on_the_numbers_of_their_handout():
    Path("quiz.toml").write_text(
        SHEET.replace("'a/(a+b)'", "'a'\ndraw = {a = {from = 1, to = 9999}}")
    )
    save("class.csv", [["student"], ["s1"], ["s2"]])
    derive("sheet", "quiz.toml", "--roster", "class.csv", "-o", "out/quiz.txt")
    number = plain(load_sheet("quiz.toml")["mean"].for_student("s1").key)
    assert f"a = {number}." in Path("out/quiz-s1.txt").read_text()
    assert f"a = {number}." in derive("sheet", "quiz.toml", "--student", "s1")
    grade([["s1", number, ""], ["s2", number, ""]])
    assert [row[1] for row in load("marks.csv")[1:]] == ["1", "0"]


def test_the_sheet_command():
    assert "16 exercises" in derive("sheet")
    assert "a + b" not in derive("sheet", "quiz.toml") + derive(
        "sheet", "quiz.toml", "--format", "json"
    )
    solutions = json.loads(derive("sheet", "quiz.toml", "--solutions", "--format", "json"))
    assert solutions["exercises"][0]["key"] == "a/(a + b)"
    assert "input" in derive("sheet", "quiz.toml", "-o", "quiz.toml", status=2)
