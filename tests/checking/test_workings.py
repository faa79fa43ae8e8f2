from pathlib import Path

import pytest

from symbolic import check_working

BLOCKS = (Path(__file__).parent / "workings.txt").read_text("utf-8").split("\n## ")[1:]
MARKS = {"proved": "+=", "tested": "+=", "refuted": "-~", "unreadable": "?~", "undecided": "=~"}
GIVEN = ["a > 0", "b > 0"]
TWO_SLIPS = "E[mu] = a/(a+b)\n= 1 + b/(a+b)\n= (a+2b)/(a+b)\n= a/(a+b)"


@pytest.mark.parametrize("block", BLOCKS, ids=range(1, len(BLOCKS) + 1))
def test_each_link_gets_its_verdict(block):
    heading, _, text = block.partition("\n")
    given, marks = map(str.strip, heading.split("::"))
    working = check_working(text, given.split(";"))
    assert working.problem is None
    for link, mark in zip(working.links, marks, strict=True):
        assert mark in MARKS[link.status], f"link {link.number}\n{working}"


def test_two_errors_that_cancel_are_both_found():
    working = check_working(TWO_SLIPS, GIVEN)
    assert (working.correct, working.first_wrong) == (False, 2)
    assert working.summary == "Links 2 and 4 are wrong. The others hold."


def test_every_format_marks_the_wrong_links(typeset):
    working = check_working(TWO_SLIPS, GIVEN)
    assert [line.split()[-1] for line in str(working).splitlines() if "[WRONG]" in line] == [
        "2)",
        "4)",
    ]
    assert working._repr_markdown_().count("[wrong]") == 2
    assert working.latex().count("wrong]") == 2
    assert typeset(working.latex(standalone=True))


def test_a_counterexample_with_indices_and_primes_typesets(typeset):
    text = r"\alpha_0 \mu^{\alpha_0} \propto \mu^{\sigma_N} = \bar{x} \# _"
    working = check_working(text, ["0 < mu < 1", "alpha_0 > 0", "sigma_N > 0"], variables="mu")
    assert [link.status for link in working.links] == ["refuted", "unreadable"]
    assert typeset(working.latex(standalone=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no ="),
        ("just words", "no ="),
        ("a" + " = a" * 1001, "more than 1,000 links"),
        ("a = " + "a+" * 60_000, "longer than"),
        ("a = a\nb + 1", "no relation sign"),
    ],
    ids=range(5),
)
def test_what_is_no_working_is_unreadable(text, cause):
    working = check_working(text, GIVEN)
    assert (working.status, working.first_wrong) == ("unreadable", None)
    assert cause in working.message


def test_running_out_of_time_is_neither_right_nor_wrong():
    working = check_working("a/(a+b) = 1 - b/(a+b) = 1", GIVEN, seconds=0)
    assert (working.status, working.first_wrong) == ("undecided", None)
