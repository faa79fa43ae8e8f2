"""Documents in several hands, with planted errors and many invitations to a false alarm.

A line that ends in the comment `wrong` must have a refuted relation, and no other line may.
The last relation of a line must be proved or tested after `holds`, and unchecked after `open`.
"""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from symbolic.checking.documents import audit

FOLDER = Path(__file__).parent
MARK = re.compile(r"(?:%|<!--) (wrong|holds|open)(?: -->)?$")


def verdict(links, mark):
    if any(link.status == "refuted" for link in links):
        return "wrong"
    return mark and ("holds" if links[-1].holds else "open")


@pytest.mark.parametrize(
    "name",
    [
        "manual/manual.tex",
        "homework.tex",
        "lectures.tex",
        "slides.tex",
        "notes.md",
        "statistics.md",
    ],
)
def test_each_line_gets_the_verdict_that_it_is_marked_with(name):
    found = audit(FOLDER / name)
    by_line = defaultdict(list)
    for link in found.links:
        by_line[link.place.file, link.place.line].append(link)
    marks = {
        (file, number): mark[1]
        for file in {file for file, _ in by_line}
        for number, line in enumerate(Path(file).read_text(encoding="utf-8").splitlines(), 1)
        if (mark := MARK.search(line))
    }
    verdicts = {place: verdict(links, marks.get(place)) for place, links in by_line.items()}
    assert {place: said for place, said in verdicts.items() if said} == marks
    assert found.problems == []
    assert all(link.message for link in found.links if not link.holds)
