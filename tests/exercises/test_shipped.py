"""Each shipped key is derived by the toolkit, or reached by checked steps from its definition."""

from functools import cache

import mpmath
import pytest

from derivations import catalogue
from derivations.exercises import Detail, load_sheet, pages, shipped_sheets
from symbolic.numeric import evaluate
from symbolic.present import render
from symbolic.syntax import plain

sheet = cache(load_sheet)
EXERCISES = [(name, exercise.id) for name in shipped_sheets() for exercise in sheet(name)]


@pytest.mark.parametrize(("name", "id"), EXERCISES)
def test_key(name, id):
    exercise = sheet(name)[id]
    exercise.validate()
    derivation = exercise.general.derivation
    lines = derivation.steps if derivation else [x for c in pages.steps(exercise) for x in c.lines]
    assert lines or (name, id) == ("beta", "one-head")
    assert all(line.status in ("proved", "tested") for line in lines)
    assert exercise.marker.mark_result(plain(exercise.key), Detail.NONE).correct
    assert exercise.hints
    assert "$" not in render([exercise.page(hints=True), exercise.solution_page()])


def test_one_head_gives_the_posterior():
    a, b = map(evaluate, sheet("beta")["one-head"].key.items)
    posterior = catalogue.get("beta.posterior").value({"a": 2, "b": 2, "N": 1, "m": 1, "mu": 0.3})
    assert float(posterior) == pytest.approx(0.3 ** (a - 1) * 0.7 ** (b - 1) / mpmath.beta(a, b))


@pytest.mark.parametrize(
    ("id", "answer"),
    [("peak", "4.2616"), ("density-at", "2.5682"), ("tail", "0.68726"), ("skewed-mean", "5/6")],
)
def test_worked_numbers(id, answer):
    assert sheet("beta")[id].mark(answer).correct


def test_the_library_is_covered():
    results = {e.result.partition(".")[0] for name in shipped_sheets() for e in sheet(name)}
    assert len(EXERCISES) >= 40
    assert set(catalogue.FAMILIES) <= results


@pytest.mark.parametrize("solutions", [False, True])
def test_the_sheets_typeset(typeset, solutions):
    everything = [page for name in shipped_sheets() for page in sheet(name).pages(solutions, True)]
    assert typeset(render(everything, "latex", standalone=True))
