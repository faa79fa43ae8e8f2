import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import catalogue
from derivations.cli import main
from derivations.cli.group import COMMANDS

MINE = '''\
from derivations.beta import mean
from symbolic.proof import given, result
print("noise")

@result("Cancelling")
def cancel():
    """Divide by $a$."""
    return (
        given({givens})
        .calc("(a^2 + a) / a")
        .eq("{line}")
    )
'''


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def derive(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output if result.exit_code else result.stdout


def mine(line="a + 1", givens='"a > 0"', encoding="utf-8"):
    Path("mine.py").write_text(MINE.format(line=line, givens=givens), encoding=encoding)
    return "mine.py"


def test_help_names_every_command_and_imports_no_mathematics():
    command = [sys.executable, "-X", "importtime", "-m", "derivations", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    assert not any(heavy in done.stderr for heavy in ("sympy", "rich", "openpyxl"))


def test_list():
    assert [entry["id"] for entry in json.loads(derive("list", "--json"))] == list(catalogue.IDS)
    assert "Mean of the beta distribution" in derive("list")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("show beta.varience", "Did you mean beta.variance?"),
        ("verify beta.varience", "Did you mean beta.variance?"),
        ("show", "derive list"),
        ("show absent.py", "absent.py: No such file"),
        ("show bernoulli.mean --set a", "NAME=VALUE"),
        ("show bernoulli.mean --set a=1,a=2", "twice"),
        ("show bernoulli.mean --set mu=2", "0 ≤ μ ≤ 1"),
        ("show bernoulli.mean --set mu=1 --format json", "leave out"),
        ("show bernoulli.mean --format markdown -o notes.pdf", "latex or beamer"),
        ("show bernoulli.mean -o absent/notes.tex", "Cannot write"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert message in derive(*arguments.split(), status=2)


@pytest.mark.parametrize(("name", "format"), [("a.tex", "latex"), ("a.MD", "markdown")])
def test_the_suffix_chooses_the_format(name, format):
    assert derive("show", "bernoulli.mean", "-o", name) == ""
    assert Path(name).read_text("utf-8") == derive("show", "bernoulli.mean", "--format", format)


def test_a_pdf(typeset):
    derive("show", "bernoulli.mean", "-o", "notes.pdf")
    assert Path("notes.pdf").read_bytes().startswith(b"%PDF")
    assert list(Path().iterdir()) == [Path("notes.pdf")]


def test_all_is_a_whole_document():
    booklet = derive("show", "--all", "--format", "latex")
    assert booklet.startswith(r"\documentclass") and r"\tableofcontents" in booklet


def test_a_list_and_a_number_in_one_option():
    assert "1/3" in derive("show", "dirichlet.mean", "--set", "alpha=2,3,4,j=2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_shows_its_own_results_only(encoding):
    page = derive("show", mine(encoding=encoding))
    assert page.startswith("Cancelling") and "beta" not in page


def test_a_file_may_assign_a_derivation_to_a_name():
    Path("short.py").write_text('from symbolic import given\nd = given().calc("a + a").eq("2 a")')
    assert "a + a = 2" in derive("show", "short.py")


@pytest.mark.parametrize(
    ("change", "status", "place", "cause"),
    [
        ({"line": "a + 2"}, 1, "line 11", "wrong"),
        ({"givens": ""}, 3, "line 1", "needs a"),
        ({"line": "a +"}, 2, "line 11", "a +"),
        ({"givens": "positive"}, 2, "line 9", "NameError"),
        ({"givens": "a b"}, 2, "line 9", "SyntaxError"),
    ],
)
def test_an_error_in_a_file_names_its_line(change, status, place, cause):
    message = derive("show", mine(**change), status=status)
    assert f"mine.py, {place}" in message and cause in message and "Traceback" not in message


def test_a_file_with_no_derivation():
    Path("empty.py").touch()
    assert "holds no derivation" in derive("show", "empty.py", status=2)


def test_the_input_is_not_written_over():
    before = Path(mine()).read_text()
    assert "is an input" in derive("show", "mine.py", "-o", "./mine.py", status=2)
    assert Path("mine.py").read_text() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_proof_replays(encoding):
    Path("saved.json").write_text(derive("show", "bernoulli.mean", "--format", "json"), encoding)
    assert derive("show", "saved.json") == derive("show", "bernoulli.mean")


def test_a_saved_proof_that_was_altered_is_refused():
    derive("show", mine(), "-o", "saved.json")
    assert "1 proved" in derive("verify", "saved.json")
    saved = Path("saved.json").read_text()
    Path("saved.json").write_text(saved.replace('{"number":[2,1]}', '{"number":[3,1]}'))
    assert "does not replay" in derive("verify", "saved.json", status=1)


def test_verify_shares_several_results_among_workers():
    ids = [f"bernoulli.{name}" for name in ("normalisation", "mean", "variance", "entropy")]
    report = derive("verify", *ids)
    assert all(f"[{n}/4] {id}: proved" in report for n, id in enumerate(ids, 1))
    assert "axioms: " in report and report.endswith("4 proved.\n")


def test_verify_fails_if_the_numbers_disagree(monkeypatch):
    from symbolic.numeric import examine
    from symbolic.proof import verifying
    from symbolic.syntax import read

    monkeypatch.setattr(verifying, "examine", lambda *_: examine(read("a = a + 1")))
    assert "numerically refuted" in derive("verify", mine(), status=1)
