from pathlib import Path

import pytest

from symbolic import check

HERE = Path(__file__).parent
FILES = [HERE / "answers.txt", HERE / "traps.txt", HERE.parent.parent / "benchmarks/answers.txt"]
ALLOWED = {
    "+": {"proved", "tested"},
    "-": {"refuted"},
    "?": {"unreadable"},
    "~": {"refuted", "undecided", "unreadable"},
    "=": {"proved", "tested", "undecided"},
}


def exercises():
    for path in FILES:
        for number, block in enumerate(path.read_text("utf-8").split("\n## ")[1:], 1):
            heading, *lines = block.strip("\n").splitlines()
            given, key, *rest = map(str.strip, heading.split("::"))
            pairs = (pair.split("=") for pair in " ".join(rest).split())
            options = {name: int(x) if x.isdigit() else x for name, x in pairs}
            name = f"{path.parent.name}/{path.stem}-{number}"
            yield pytest.param(given.split(";"), key, options, lines, id=name)


@pytest.mark.parametrize(("given", "key", "options", "lines"), list(exercises()))
def test_each_answer_gets_its_verdict(given, key, options, lines):
    found = [(line, check(key, line[2:], given, **options).status) for line in lines]
    assert [(line, status) for line, status in found if status not in ALLOWED[line[0]]] == []
