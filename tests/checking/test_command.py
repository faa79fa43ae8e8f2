import json

import pytest
from click.testing import CliRunner

from derivations.cli import main

GIVEN = ["--given", "a > 0", "--given", "b > 0"]
WORKING = "E[x] = a/(a+b)\n= 1 - b/(a+b)\n= 1 + b×(a+b)\n"


def run(*arguments, **options):
    return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False, **options)


@pytest.mark.parametrize(
    ("answer", "status", "code"),
    [
        ("1 - b/(a+b)", "proved", 0),
        ("-a/(a+b)", "refuted", 1),
        ("a/(a+", "unreadable", 2),
        ("E[mu]", "undecided", 3),
    ],
)
def test_the_exit_status_follows_the_verdict(answer, status, code):
    result = run("a/(a+b)", answer, *GIVEN, "--json")
    assert (json.loads(result.output)["status"], result.exit_code) == (status, code)


def test_options_loosen_the_comparison():
    assert run("2 a^b", "a^b", *GIVEN, "--up-to", "factor", "--variable", "a").exit_code == 0
    assert run("5/6", "0.833", "--digits", "3").exit_code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_working_is_read_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "steps.txt").write_text(WORKING, encoding, newline="\r\n")
    result = run("--working", str(path), *GIVEN, "--json")
    assert (json.loads(result.output)["first_wrong"], result.exit_code) == (3, 1)


def test_a_working_comes_from_standard_input():
    assert "Link 3 is wrong" in run("--working", "-", *GIVEN, input=WORKING).output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a"], "EXPECTED and ANSWER"),
        (["a", "a", "--gven", "a > 0"], "--gven"),
        (["a", "a", "--given", "a > 1", "--given", "a < 0"], "contradict"),
        (["a", "a", "--up-to", "factor", "--variable", "z"], "variable z"),
        (["--working", "missing.tex"], "missing.tex"),
    ],
)
def test_bad_input_is_explained(arguments, cause):
    result = run(*arguments)
    assert result.exit_code == 2 and cause in result.output
