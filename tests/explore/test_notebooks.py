import json
import re

import nbformat
import pytest

from notebooks.refresh import FOLDER, NOTEBOOKS, WIDGET, executed, for_reading

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def kinds(notebook):
    """What sort of thing each code cell shows."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    return [[sorted(o.get("data", [o.get("name")])) for o in cell.outputs] for cell in cells]


def test_there_are_six():
    assert [path.name[0] for path in NOTEBOOKS] == list("123456")


@each_notebook
def test_it_runs_without_a_warning_and_shows_what_is_stored(path):
    fresh = kinds(for_reading(executed(path)))
    assert "stderr" not in str(fresh)
    assert fresh == kinds(nbformat.read(path, as_version=4))


def test_the_numbers_of_the_course_are_on_show():
    shown = NOTEBOOKS[1].read_text(encoding="utf-8")
    assert "= 0.68726" in shown and r"\\frac{11}{12}" in shown


@each_notebook
def test_it_reads_well_without_being_run(path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 400_000
    assert WIDGET not in text
    cells = json.loads(text)["cells"]
    assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code")
    assert all((FOLDER / link).exists() for link in re.findall(r"\]\(([\w-]+\.ipynb)\)", text))
