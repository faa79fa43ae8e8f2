"""A class's answers, read from a quiz export as it was downloaded."""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.exercises.columns import (
    Match,
    Questions,
    Titles,
    is_numbered,
    match_columns,
    numbered_columns,
)
from derivations.exercises.students import Register, Student, role
from derivations.exercises.tables import Table, read_table
from symbolic.terms.outcomes import BadInput

NO_ANSWER = ("", "-", "<Unanswered>")

Attempt = dict[str, str]  # the answer to each exercise, by id


@dataclass(frozen=True)
class Export:
    path: Path
    matches: dict[str, Match]
    identified_by: str  # the header of the column that tells students apart
    attempts: dict[Student, list[Attempt]]  # from the earliest to the latest
    unordered: frozenset[Student]  # whose attempts stand in the file's order, for want of a better
    notices: tuple[str, ...]


def read_export(
    path: Path | str,
    questions: Questions,
    columns: Mapping[str, str] | None = None,
    student: Sequence[str] = (),
    skip: Collection[str] = (),
) -> Export:
    """`columns` and `student` name columns by header or number, where matching needs help."""
    columns, titles = columns or {}, Titles(questions)
    if unknown := [id for id in (*columns, *skip) if id not in questions]:
        raise BadInput(f"The sheet has no exercise {unknown[0]!r}. It has {', '.join(questions)}.")
    if set(skip) >= set(questions):
        raise BadInput("Every exercise is skipped, so there is nothing to mark.")

    def likeness(cells: list[str]) -> int:
        # A row of Moodle's can hold every question too, but only a header says who answered.
        headers = [cell for cell in cells if len(cell) < 5000]
        known = sum(bool(titles.named(cell)[0]) for cell in headers)
        named = sum(cell in (*student, *columns.values()) for cell in headers)
        return 3 * sum(bool(role(cell)) for cell in headers) + known + named + _run(headers)

    table = read_table(Path(path), likeness)
    matches = match_columns(table, questions, columns, frozenset(skip))
    register = Register(table, {match.column for match in matches.values()}, student)
    routes = _routes(table, matches)
    attempts, unordered = {}, set()
    for person, positions in register.students().items():
        order = register.in_order(positions) if len(positions) > 1 else positions
        if order is None:
            unordered.add(person)
        attempts[person] = [
            _attempt(table, position, matches, routes, titles) for position in order or positions
        ]
    notices = tuple(register.notices)
    return Export(
        table.path, matches, register.identified_by, attempts, frozenset(unordered), notices
    )


def read_roster(path: Path) -> list[Student]:
    """The students of any table, told apart as they are in an export."""
    table = read_table(path, lambda cells: sum(bool(role(cell)) for cell in cells))
    return list(Register(table, ()).students())


def _run(headers: list[str]) -> int:
    """How many cells are numbered as Response 1, Response 2 and so on are."""
    return 2 * sum(is_numbered(cell) and " " in cell for cell in headers)


def _routes(table: Table, matches: Mapping[str, Match]) -> list[int]:
    """The columns whose text says, row by row, which question the next column answers."""
    if all(match.question_column is None for match in matches.values()):
        return []
    return list(numbered_columns(table)[1].values())


def _attempt(
    table: Table, position: int, matches: Mapping[str, Match], routes: list[int], titles: Titles
) -> Attempt:
    line, cells = table.rows[position]
    asked = {id: column + 1 for column in routes for id in titles.named(cells[column])[0]}
    attempt = {}
    for id, match in matches.items():
        column = match.column if match.question_column is None else asked.get(id)
        if column is None and match.column not in asked.values():
            column = match.column
            if cells[column] not in NO_ANSWER and cells[column - 1] not in NO_ANSWER:
                raise BadInput(
                    f"{table.path}, line {line}: the sheet has no question "
                    f"{cells[column - 1][:80]!r}. If it is {id}, say so with "
                    f"--column {id}={column + 1}."
                )
        attempt[id] = "" if column is None else _answer(cells[column])
    return attempt


def _answer(cell: str) -> str:
    if cell.startswith("<p>"):  # from a rich text box
        cell = html.unescape(re.sub(r"</p>\s*|<br ?/?>", "\n", cell.replace("<p>", ""))).strip()
    return "" if cell in NO_ANSWER else cell
