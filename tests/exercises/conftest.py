import pytest

from derivations.exercises import load_sheet


@pytest.fixture
def sheet_of(tmp_path):
    def load(text):
        (path := tmp_path / "quiz.toml").write_text(text, encoding="utf-8")
        return load_sheet(path)

    return load


@pytest.fixture
def exercise_of(sheet_of):
    """The one exercise of a sheet, from its fields other than the id and the question."""
    opening = "given = ['a > 0', 'b > 0']\n[[exercise]]\nid = 'q'\nquestion = 'What is it?'\n"
    return lambda *lines: sheet_of(opening + "\n".join(lines))["q"]
