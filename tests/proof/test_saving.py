"""A saved proof replays through the kernel, so no edit to it yields a false theorem."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from flint import arb

from derivations import bernoulli, beta, binomial
from symbolic import BadInput
from symbolic.numeric import examine
from symbolic.proof import WrongLine, dumps, loads


def test_a_proof_comes_back_whole():
    original = [binomial.mean(), bernoulli.mle()]
    assert [d.page for d in loads(dumps(original))] == [d.page for d in original]


def test_a_proof_saved_in_version_1_still_replays():
    saved = loads(Path(__file__).with_name("version_1.json").read_text(encoding="utf-8"))
    assert [derivation.id for derivation in saved] == ["beta.mean", "binomial.theorem"]
    assert {step.status for derivation in saved for step in derivation.steps} == {"proved"}
    assert saved[0].value({"a": 1, "b": 3}) == 0.25


def tampered(saved, random):
    rows = json.loads(json.dumps(saved["objects"]))
    n = random.randrange(1, len(rows))
    row, alike = rows[n], [other for other in rows[:n] if other[0] == rows[n][0]]
    place = random.randrange(1, len(row))
    choices = [{"ref": random.randrange(n)}, {"number": [random.randrange(4), 1]}, [], None, "<"]
    choices += [other[place] for other in random.sample(alike, min(len(alike), 8))]
    row[place] = random.choice(choices)
    return json.dumps(saved | {"objects": rows})


@pytest.mark.parametrize("result", [bernoulli.variance, binomial.pascal, beta.uniform])
def test_tampering_never_yields_a_false_theorem(result):
    saved, random, replayed = json.loads(dumps([result()])), Random(1), []
    for _ in range(150):
        with suppress(BadInput, WrongLine):
            replayed += loads(tampered(saved, random))
    assert 0 < len(replayed) < 75
    proved = {
        (i.theorem.statement, i.theorem.givens)
        for d in replayed
        for i in d.steps + d.claims
        if i.theorem
    }
    for statement, givens in proved:
        assert examine(statement, givens, 6, real=arb).status != "refuted"
    for derivation in replayed:
        assert derivation.render()


def test_a_page_cannot_hide_a_hypothesis():
    saved = json.loads(dumps([beta.uniform()]))
    saved["objects"][-1][1] = []
    [derivation] = loads(json.dumps(saved))
    assert "0 ≤ μ ≤ 1" in derivation.render()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "damaged"),
        ('{"format": "derivations-proof", "version": 2}', "version 1"),
        (
            '{"format": "derivations-proof", "version": 1, "objects": [["os.system", "ls"]]}',
            "damaged",
        ),
        ("[" * 100_000, "damaged"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        loads(text)
