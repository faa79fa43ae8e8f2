"""An exercise sheet, read from TOML. docs/marking.md describes the format."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from derivations.exercises import fields as f
from derivations.exercises.exercise import Exercise, KnownWrong
from symbolic.present import Page, render
from symbolic.present.files import read_text
from symbolic.syntax import plain
from symbolic.terms.outcomes import BadInput

SHIPPED = Path(__file__).with_name("sheets")
LARGEST_SHEET = 2_000_000  # bytes


def _known_wrong(table: Any) -> KnownWrong:
    readers = {"answer": f.formula, "feedback": f.text, "points": f.points}
    return KnownWrong(**f.read_fields(table, readers, ["answer"]))


_SHEET = {
    "version": f.version,
    "title": f.formula,
    "given": f.several(f.text),
    "seed": f.formula,
    "exercise": f.several(lambda table: table),
}
_EXERCISE = {
    "id": f.identifier,
    "question": f.text,
    "given": f.several(f.text),
    "points": f.points,
    "answer": f.formula,
    "result": f.text,
    "density": f.formula,
    "variable": f.text,
    "ask": f.text,
    "order": f.formula,
    "function": f.formula,
    "parameter": f.text,
    "prior": f.formula,
    "up_to": f.one_of("factor", "constant"),
    "digits": f.whole(1, f.MOST_DIGITS),
    "closed_form": f.flag,
    "working": f.flag,
    "hints": f.several(f.text),
    "wrong": f.several(_known_wrong),
    "solution": f.text,
    "steps": f.several(f.formula),
    "values": f.by_name(f.number_or_vector),
    "draw": f.by_name(f.choices),
}


@dataclass(frozen=True, repr=False)
class Sheet:
    """Index it by an exercise's id, or iterate over its exercises."""

    title: str
    exercises: tuple[Exercise, ...]
    path: Path

    @cached_property
    def _by_id(self) -> dict[str, Exercise]:
        return {exercise.id: exercise for exercise in self.exercises}

    def __getitem__(self, id: str) -> Exercise:
        if id not in self._by_id:
            near = get_close_matches(str(id), self._by_id, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"It has {', '.join(self._by_id)}."
            raise BadInput(f"The sheet has no exercise {id!r}. {hint}")
        return self._by_id[id]

    def __iter__(self) -> Iterator[Exercise]:
        return iter(self.exercises)

    def __len__(self) -> int:
        return len(self.exercises)

    @property
    def questions(self) -> dict[str, str]:
        return {exercise.id: exercise.question for exercise in self}

    def pages(self, solutions: bool = False, hints: bool = False) -> list[Page]:
        """The handout, or the worked solutions."""
        return [e.solution_page() if solutions else e.page(hints) for e in self]

    def json(self, solutions: bool = False, hints: bool = False) -> str:
        """The handout or the solutions for another program, with the text as Markdown."""
        exercises = [
            {
                "id": e.id,
                "points": float(e.points),
                "text": render([replace(page, title="")], "markdown"),
            }
            | ({"key": plain(e.key)} if solutions else {})
            for e, page in zip(self, self.pages(solutions, hints), strict=True)
        ]
        return (
            json.dumps(
                {"version": f.VERSION, "title": self.title, "exercises": exercises}, indent=1
            )
            + "\n"
        )

    def for_student(self, student: str) -> "Sheet":
        """The sheet with this student's own numbers."""
        return Sheet(self.title, tuple(e.for_student(student) for e in self), self.path)

    def __repr__(self) -> str:
        return render(self.pages(), title=self.title)

    def _repr_markdown_(self) -> str:
        return render(self.pages(), "markdown", title=self.title)


def shipped_sheets() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def load_sheet(source: Path | str) -> Sheet:
    """A sheet by its path, or a shipped one by its name. All its mistakes are reported at once."""
    path = Path(source)
    is_shipped = not path.is_file() and str(source) in shipped_sheets()
    if is_shipped:
        path = SHIPPED / f"{source}.toml"
    elif not path.exists():
        names = ", ".join(shipped_sheets())
        raise BadInput(f"There is no file {source}, and the shipped sheets are {names}.")
    top = _top_level(path)
    exercises: dict[str, Exercise] = {}
    mistakes = []
    for number, table in enumerate(top["exercise"], 1):
        try:
            exercise = Exercise(
                **f.read_fields(table, _EXERCISE, ["id", "question"]),
                number=number,
                shared=top.get("given", ()),
                seed=top.get("seed", ""),
            )
            if exercises.setdefault(exercise.id.casefold(), exercise) is not exercise:
                raise BadInput("an earlier exercise has the same id.")
            if not is_shipped:  # the tests check those, and a notebook should not wait for it
                exercise.validate()
        except BadInput as error:
            name = f" ({table['id']})" if isinstance(table, dict) and "id" in table else ""
            mistakes.append(f"{path}, exercise {number}{name}: {error}")
    if mistakes:
        raise BadInput("\n".join(mistakes))
    return Sheet(top.get("title", path.stem), tuple(exercises.values()), path)


def _top_level(path: Path) -> dict[str, Any]:
    source = normalize("NFC", read_text(path, LARGEST_SHEET)).replace("\N{NO-BREAK SPACE}", " ")
    try:
        document = tomllib.loads("\n".join(source.splitlines()), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        hint = " Put LaTeX in 'single quotes'." if "\\" in str(error) or "hex" in str(error) else ""
        raise BadInput(f"{path} is not valid TOML: {error}.{hint}") from error
    try:
        f.read_fields({"version": document.get("version", f.VERSION)}, _SHEET)
        top = f.read_fields(document, _SHEET)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    if not top.get("exercise"):
        raise BadInput(f"{path} has no exercise. Begin each with [[exercise]].")
    return top
