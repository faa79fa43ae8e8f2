import csv
import io
from datetime import datetime

import pytest
from openpyxl import Workbook

from derivations.exercises.exports import read_export
from derivations.exercises.tables import csv_text
from symbolic.terms.outcomes import BadInput

QUESTIONS = {"mean": "Mean of Bin(N, μ)?", "mode": "Mode of Beta(a, b)?"}
MEAN, MODE = QUESTIONS.values()


@pytest.fixture
def export(tmp_path):
    def read(content, questions=QUESTIONS, encoding="utf-8", **options):
        path = tmp_path / "export.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_export(path, questions, **options)

    return read


def answers(export):
    return {s.id: [list(a.values()) for a in attempts] for s, attempts in export.attempts.items()}


def table(*rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_table_however_it_is_saved(export, delimiter, encoding):
    rows = [["Quiz 3, autumn"], [], [" Student ", "MODE", "mean", ""], [], ["u1", "B(a,b)", "Nμ"]]
    found = export(table(*rows, ["", "", ""], delimiter=delimiter), encoding=encoding)
    assert answers(found) == {"u1": [["Nμ", "B(a,b)"]]}


@pytest.mark.parametrize("answer", ["(a+b)²", "a×b", "N·µ", "½", "a–b"])
@pytest.mark.parametrize("name", ["Ann", "Zoë Müller", "José"])
def test_western_windows_file(export, answer, name):
    text = table(["student", "name", "mean", "mode"], ["u1", name, answer, "a/b"])
    assert answers(export(text, encoding="cp1252")) == {"u1": [[answer, "a/b"]]}


@pytest.mark.parametrize("word", ["Response", "Réponse", "Antwort", "Válasz"])
def test_moodle_by_response_number(export, word):
    found = export(
        table(
            ["Nom", "Prénom", "Adresse", "Note/2,00", f"{word} 1", f"{word} 2"],
            ["Lee", "Kim", "k1@example.edu", "-", "'=N mu", "-"],
            ["Lee", "Kim", "k2@example.edu", "-", "'-a", "'+b"],
        )
    )
    assert answers(found) == {"k1@example.edu": [["=N mu", ""]], "k2@example.edu": [["-a", "+b"]]}
    assert found.matches["mode"].how == "response number"


def test_moodle_with_shuffled_questions(export):
    header = ["Email address"] + [
        f"{word} {n}" for n in (1, 2) for word in ("Question", "Response", "Right answer")
    ]
    rows = [
        ["a@x.edu", MODE, "1", "k", MEAN, "2", "k"],
        ["b@x.edu", MEAN, "3", "k", MODE, "4", "k"],
    ]
    assert answers(export(table(header, *rows))) == {
        "a@x.edu": [["2", "1"]],
        "b@x.edu": [["3", "4"]],
    }


def test_canvas_orders_attempts_and_keeps_namesakes_apart(export):
    found = export(
        table(
            ["name", "id", "sis_id", "attempt", f"7: {MODE}", "1", f"8: {MEAN}", "2", "score"],
            ["Kim Lee", "11", "", "2", "late", "0", "x", "0", "0"],
            ["Kim Lee", "12", "", "1", "other", "0", "y", "0", "0"],
            ["Kim Lee", "11", "", "1", "early", "0", "z", "0", "0"],
        ),
        {"1": MEAN, "2": MODE},
    )
    assert answers(found) == {"11": [["z", "early"], ["x", "late"]], "12": [["y", "other"]]}


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026/10/05 1:05:00 PM GMT+2", "2026/10/05 9:05:00 AM GMT+2"),
        ("5 October 2026  10:00 AM", "5 October 2026  9:30 AM"),
        ("2026-10-05 10:00:00 UTC", "2026-10-05 09:35:00 UTC"),
        ("2. November 2026  08:00", "30. Oktober 2026  09:00"),
        ("lundi 1 juillet 2026, 08:00", "mardi 30 juin 2026, 09:00"),
        ("Oct 5, 2026 12:10 PM", "Oct 5, 2026 12:20 AM"),
        ("2026/10/05 1:05:00 p. m. GMT-3", "2026/10/05 9:05:00 a. m. GMT-3"),
        ("10/5/26 10:00:00", "10/5/26 9:00:00"),
        ("46300.5", "46300.25"),
        ("01.11.2026 08:00", "30.10.2026 09:00"),
    ],
)
def test_attempts_are_ordered_by_time(export, later, earlier):
    rows = [[later, "a@x.edu", "2", "", ""], [earlier, "A@x.edu", "1", "", ""]]
    found = export(table(["Timestamp", "Username", MEAN, f"{MEAN} [Score]", MODE], *rows))
    assert answers(found) == {"a@x.edu": [["1", ""], ["2", ""]]}
    assert not found.unordered


def test_ambiguous_dates_give_no_order(export):
    rows = [["01/02/2026 09:00", "u", "1", ""], ["02/01/2026 09:00", "u", "2", ""]]
    assert export(table(["Timestamp", "student", "mean", "mode"], *rows)).unordered


def test_anonymous_microsoft_form_with_formulas(export):
    header = ["ID", "Start time", "Completion time", "Email", "Name", f"{MEAN} ", MODE]
    time = datetime(2026, 1, 2)
    rows = [[n, time, time, "anonymous", "Kim Lee", "=N*mu", 0.00001 * n] for n in (1, 2)]
    assert answers(export(workbook([["Notes"]], [header, *rows]))) == {
        "Kim Lee (line 2)": [["=N*mu", "0.00001"]],
        "Kim Lee (line 3)": [["=N*mu", "0.00002"]],
    }


def test_a_name_alone_joins_no_rows_unless_asked(export):
    text = "student,mean,mode\nKim Lee,1,\nKim Lee,2,\nu7,3,\nU7,4,\n,5,\n"
    found = export(text)
    assert list(answers(found)) == ["Kim Lee (line 2)", "Kim Lee (line 3)", "u7", "line 6"]
    assert "--student" in found.notices[0]
    assert len(answers(export(text, student=["student"]))["Kim Lee"]) == 2


def test_a_shared_id_number_joins_no_two_accounts(export):
    found = export("ID number,Email address,mean,mode\n0,a@x.edu,1,\n0,b@x.edu,2,\n")
    assert list(answers(found).values()) == [[["1", ""]], [["2", ""]]]


def test_answers_from_a_rich_text_box(export):
    found = export("Username,Answer 1,Answer 2\nu,<p>a &lt; b</p><p>&lt; c</p>,<Unanswered>\n")
    assert answers(found) == {"u": [["a < b\n< c", ""]]}


def test_a_name_of_one_word(export):
    found = export("student,mean,mode\nKim,1,\nKim,2,\n王伟,3,\n王伟,4,\n")
    assert list(answers(found)) == ["Kim", "王伟 (line 4)", "王伟 (line 5)"]
    assert "add a column `id`" in found.notices[0]


def test_namesakes_with_ids(export):
    found = export("student,id,mean,mode\nKim Lee,1,a,\nKim Lee,2,b,\nKim Lee,1,c,\n")
    assert answers(found) == {"Kim Lee (1)": [["a", ""], ["c", ""]], "Kim Lee (2)": [["b", ""]]}


@pytest.mark.parametrize(
    "header",
    [
        "1. Mean of Bin(N, μ)? (2 points)",
        r"mean of bin($N, \mu$)",
        "Mean: anything",
        "501:\xa0Mean\xa0of Bin(N, μ)?",
        "<p>Mean&nbsp;of <b>Bin</b>(N, &mu;)?</p>",
        "501: A coin is tossed. Mean of Bin(N, μ)?\nUse * to multiply.",
    ],
)
def test_decorated_questions(export, header):
    headers = ["student", header, f"{header} [Score]", f"Points - {header}", "mode"]
    assert export(table(headers, "u1234")).matches["mean"].column == 1


@pytest.mark.parametrize("words", [("Kérdés", "Válasz"), ("Válasz", "Helyes válasz")])
def test_the_response_is_the_column_that_varies(export, words):
    header = ["Email", *(f"{word} {n}" for n in (1, 2) for word in words)]
    rows = [
        [id, *(x if word == "Válasz" else "k" for x in id for word in words)] for id in ("ab", "cd")
    ]
    assert answers(export(table(header, *rows))) == {"ab": [["a", "b"]], "cd": [["c", "d"]]}


def test_a_skipped_exercise_need_have_no_response(export):
    assert answers(export("student,Response 1\nu,1\n", skip=["mean"])) == {"u": [["1"]]}


@pytest.mark.parametrize("footer", ["Total,3,4", "Overall average,,", "```"])
def test_a_footer_is_no_student_and_is_named(export, footer):
    found = export(f"student,mean,mode\nu,1,2\nv,,\n{footer}\n")
    assert list(answers(found)) == ["u", "v"]
    assert "Line 4" in found.notices[0]


def test_two_columns_can_name_the_student(export):
    text = "Last name,First name,mean,mode\nLee,Kim,1,\nLee,Kim,2,\nLee,Jo,3,\n"
    assert len(export(text).attempts) == 3
    assert list(answers(export(text, student=["First name", "Last name"]))) == ["Kim Lee", "Jo Lee"]


def test_questions_that_differ_only_in_a_sign_or_a_case(export):
    questions = {"p": "E[n+1]?", "q": "E[n-1]?", "r": "E[N+1]?"}
    found = export("student,E[N+1]?,E[n-1]?,E[n+1]?\nu,1,2,3\n", questions)
    assert answers(found) == {"u": [["3", "2", "1"]]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("student,mean,mode\n", "no student"),
        ("student,mean,mean,mode\nu,1,2,3\n", "columns 2 and 3 match"),
        ("student,mean\nu,1\n", "mode: no column"),
        ("student,Response 1,Response 2,Response 3\nu,1,2,3\n", "--column"),
        ("who,mean,mode\nu,1,2\n", "--student"),
        ("student,mean,mode\nu,1,B(a,b)\n", "line 2: the row has more cells"),
        ('student,mean,mode\nu,"1,2\nv,3,4\n', "line 2: a cell opens with a double quote"),
        (b"PK\x03\x04 broken", "xlsx"),
    ],
)
def test_refusals_name_their_cause(export, text, message):
    with pytest.raises(BadInput, match=message):
        export(text)


def test_options_settle_what_is_ambiguous(export):
    text = "who,mean,mean\nu,1,2\n"
    found = export(text, columns={"mean": "3"}, student=["Who"], skip=["mode"])
    assert answers(found) == {"u": [["2"]]}


def test_a_huge_cell_costs_no_row(export):
    assert len(export(f"student,mean,mode\nu,{'(' * 500_000},1\nv,1,2\n").attempts) == 2


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "x;=1"])
def test_no_written_cell_is_a_formula(cell):
    for delimiter in ",;":
        (row,) = csv.reader([csv_text([["a", cell]])], delimiter=delimiter)
        assert not any(written.strip().startswith(tuple("=+-@＝")) for written in row)
