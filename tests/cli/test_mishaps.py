import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import catalogue
from derivations.cli import main

MINE = '''\
from symbolic.proof import given, result

@result("Doubling à la main")
def double():
    """{idea}"""
    return given("a > 0").calc("a + a").eq("2 a")
'''
READERS = {
    "a.py": ["show"],
    "a.json": ["verify"],
    "a.txt": ["check", "--working"],
    "a.toml": ["sheet"],
    "a.csv": ["grade", "beta"],
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def derive(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize("name", READERS)
def test_every_command_explains_a_bad_file_alike(name):
    assert f"{name} is not a text file" in refused(name, bytes(range(256)))
    os.truncate(name, 10**9)
    assert f"{name} is larger than" in derive(*READERS[name], name, status=2)


def refused(name, content):
    Path(name).write_bytes(content)
    return derive(*READERS[name], name, status=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_python_file_is_read_however_it_was_saved(encoding):
    Path("a.py").write_text(MINE.format(idea="Add."), encoding, newline="\r\n")
    assert "Doubling à la main" in derive("show", "a.py")


def test_a_fault_in_a_docstring_is_placed():
    assert "a.py, line 3:" in refused("a.py", MINE.format(idea="Add $a +$.").encode())


def test_a_refusal_in_a_python_file_is_undecided():
    Path("a.py").write_text('from symbolic import Model\nModel("x", given=["0 < x < 1"]).mean()')
    assert "1/2, not 1" in derive("show", "a.py", status=3)


def test_results_of_one_name_in_two_files_stay_two():
    for name in ("a.py", "b.py"):
        Path(name).write_text(MINE.format(idea=f"From {name}"), "utf-8")
    assert derive("show", "a.py", "b.py", "--lemmas").count("Doubling") == 2


def test_marks_are_not_written_to_a_file_called_dash():
    Path("a.csv").write_text("student,mean\ns1,a")
    Path("a.toml").write_text("[[exercise]]\nid = 'mean'\nquestion = 'Say a.'\nanswer = 'a'")
    assert "Give a name" in derive("grade", "a.toml", "a.csv", "-o", "-", status=2)


def test_the_shipped_sheets_are_listed_as_json():
    assert "beta" in [entry["id"] for entry in json.loads(derive("sheet", "--json"))]


def test_a_family_stands_for_its_results():
    ids = [id for id in catalogue.IDS if id.startswith("bernoulli.")]
    assert derive("show", "bernoulli", "bernoulli.mean") == derive("show", *ids)


def test_a_file_for_another_command_is_pointed_there():
    Path("notes.tex").touch()
    assert "derive audit" in derive("show", "notes.tex", status=2)


def test_a_formula_may_start_with_a_minus_sign():
    assert "= 1/4" in derive("solve", "-log(x)", "--given", "0 < x < 1", "--ask", "mean")
    assert "Equal" in derive("check", "-cos(theta)", "-cos(-theta)", "--given", "-1 < theta")
    assert not os.listdir()


@pytest.mark.parametrize("command", [["solve", "x"], ["check", "x", "x"]])
def test_a_misspelt_option_suggests_the_right_one(command):
    assert "--given" in derive(*command, "--gvien", "x > 0", status=2)


@pytest.mark.parametrize("command", [["show", "bernoulli.mean"], ["check", "x", "x"]])
def test_commands_share_their_output_options(command):
    derive(*command, "-o", "a.json")
    saved = json.loads(Path("a.json").read_text("utf-8"))
    assert saved == json.loads(derive(*command, "--json"))
    assert saved == json.loads(derive(*command, "--format", "json", "-o", "-"))
    assert "no .docx format" in derive(*command, "-o", "a.docx", status=2)


def test_a_report_is_not_written_over_its_working():
    Path("a.txt").write_text("x + x = 2 x")
    assert "is an input" in derive("check", "--working", "a.txt", "-o", "a.txt", status=2)


def test_an_interruption_is_no_refutation(monkeypatch):
    def interrupt(id):
        raise KeyboardInterrupt

    monkeypatch.setattr(catalogue, "get", interrupt)
    derive("show", "beta.mean", status=130)


def test_a_closed_pipe_is_no_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "derivations", "list"]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")
