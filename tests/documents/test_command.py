"""`derive audit`: what it reads, what it prints, and what it refuses."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main
from symbolic.checking.documents import audit

RIGHT = r"(a+b)^2 = a^2 + 2ab + b^2"
WRONG = r"(a+b)^2 = a^2 - 2ab + b^2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(files, *arguments):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return CliRunner().invoke(
        main, ["audit", *(arguments or list(files)[:1])], catch_exceptions=False
    )


def statuses(files, *arguments):
    result = run(files, "--json", *(arguments or list(files)[:1]))
    return [(link["file"], link["line"], link["status"]) for link in json.loads(result.stdout)]


def test_an_alarm_has_the_place_the_sides_a_counterexample_and_the_slip():
    result = run({"a.tex": f"Hence\n\\[ {WRONG} \\]"})
    headline, left, right, summary = result.stdout.splitlines()
    assert headline.startswith("a.tex:2:12: refuted: At a = 2, b = 3 the left side is 25, ")
    assert "Check the signs" in headline
    assert (left.split(), right.split()[0]) == (["left:", "(a+b)^2"], "right:")
    assert summary == "1 relation: 0 proved, 0 tested, 1 refuted, 0 unchecked."
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("formula", "options", "status"),
    [
        (RIGHT, [], 0),
        ("y = x^2", [], 3),
        ("y = x^2", ["--allow-unchecked"], 0),
        (WRONG, ["--allow-unchecked"], 1),
    ],
)
def test_exit_statuses(formula, options, status):
    assert run({"a.md": f"$$ {formula} $$"}, "a.md", *options).exit_code == status


def test_a_given_decides_what_an_ordinary_range_would_have_rescued():
    files = {"a.md": r"$$ \sqrt{4 x^2} = 2 |x| = 2 x $$"}
    assert statuses(files)[-1][-1] in ("proved", "tested")
    assert statuses(files, "a.md", "--given", "x < 0")[-1][-1] == "refuted"


def test_a_case_proves_nothing_about_the_next():
    text = r"If $N = 0$: $$ N (N+1) = 0 $$ In general, $$ S = N (N + 1) = N^2 - N $$"
    assert statuses({"a.md": text})[-1][-1] == "refuted"


def test_an_equation_that_is_solved_later_excuses_no_slip_in_a_derivative():
    text = r"$$ D = \frac{d}{dx} (x - a)^2 = 3 (x - a) $$ Setting it to zero, $$ 2 x - 2 a = 0 $$"
    assert statuses({"a.md": text})[1][-1] == "refuted"


def test_a_bad_display_or_file_stops_no_other():
    files = {"a.tex": f"\\[ x = \\frac{{1 \\]\n\n\\[ ) = ( \\]\n\n\\[ {RIGHT} \\]"}
    assert [status for _, _, status in statuses(files, "gone.tex", "a.tex")][-2:] == [
        "unchecked",
        "proved",
    ]
    result = run(files, "gone.tex", "a.tex")
    assert (result.exit_code, result.stderr) == (
        2,
        "Cannot read gone.tex: No such file or directory.\n",
    )


def test_an_input_is_audited_once_with_the_macros_of_its_document():
    files = {
        "main.tex": "\\newcommand{\\sq}[1]{(#1)^2}\n\\input{parts/one}",
        "parts/one.tex": "\n\\[ \\sq{a+b} = a^2 - 2ab + b^2 \\]",
    }
    assert statuses(files, "parts/one.tex", "main.tex") == [("parts/one.tex", 2, "refuted")]


def test_a_notebook_is_reported_at_the_line_of_its_file():
    cells = [
        {"cell_type": "code", "source": [f"'$$ {WRONG} $$'"]},
        {"cell_type": "markdown", "source": ["Müller’s sum\n", f"$$ {WRONG} $$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    (link,) = json.loads(run({"a.ipynb": text}, "--json", "a.ipynb").stdout)
    assert (link["status"], link["cell"]) == ("refuted", 2)
    assert text.splitlines()[link["line"] - 1][link["column"] - 1 :].startswith("= a^2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(encoding):
    text = f"Übung\r\n\r\n$$ 2 × 3 = 6 $$\r\n$$ {WRONG} $$\r\n".encode(encoding)
    assert statuses({"A.MD": text}) == [("A.MD", 3, "proved"), ("A.MD", 4, "refuted")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.tex": "\\def\\x{\\x}\n\\[ \\x = 1 \\]"}, "a.tex:2:4: the macro \\x expands for ever"),
        ({"a.tex": "\\def\\x{\\x\\x}\\x"}, "expands for ever"),
        ({"a.tex": "\\input{b}", "b.tex": "\\input{a}"}, "in a loop: a.tex -> b.tex -> a.tex"),
        ({"in/a.tex": "\\input{../b}", "b.tex": ""}, "no file within the document's folder"),
        ({"a.tex": "% audit: given a >\n\\[ a = a \\]"}, "a.tex:1:1: The given cannot be read"),
        ({"a.tex": "% audit: skp"}, "write given, skip, off or on"),
        ({"a.ipynb": "{"}, "its JSON is broken"),
        ({"a.ipynb": "[]"}, "not a notebook"),
        ({"a.pdf": ""}, "only LaTeX"),
        ({"a.tex": bytes(range(256))}, "not a text file"),
        ({"a.md": " " * 5_000_001}, "larger than 5 MB"),
    ],
)
def test_bad_input_is_refused_with_its_cause(files, message):
    result = run(files)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_folder_without_documents_is_bad_input():
    assert run({"in/a.txt": ""}, "in").exit_code == 2


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in run({"a.tex": "\\[ a \x1b[2J = 1 \\]"}, "-v", "a.tex").output


def test_workers_give_the_same_links_in_the_same_order_and_report_progress():
    rows = (f"$$ (x + {n})^2 = x^2 + {2 * n} x + {n * n + (n == 17)} $$" for n in range(2, 42))
    Path("a.md").write_text("\n\n".join(rows))
    heard = []
    shared = audit("a.md", workers=2, progress=lambda *counts: heard.append(counts[:2]))
    assert shared.links == audit("a.md").links
    assert [link.place.line for link in shared.refuted] == [31]
    assert heard == [(10, 40), (20, 40), (30, 40), (40, 40)]
