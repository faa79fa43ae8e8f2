"""The list of answers that a person must mark. What they write in it survives every rerun."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

from derivations.exercises.columns import letters
from derivations.exercises.tables import csv_text, number_text, read_table
from symbolic.terms.outcomes import BadInput

VERSION = "v1"
LONGEST_SHOWN = 2000  # characters of an answer; a spreadsheet's cell holds only so many


@dataclass(frozen=True)
class Entry:
    """A row of the list. The assistant fills in `points` and, for the student, `comment`."""

    student: str
    exercise: str
    answer: str
    reason: str
    out_of: str
    points: str
    comment: str
    ref: str

    def decision(self, out_of: Fraction) -> Fraction | None:
        if not self.points:
            return None
        if re.fullmatch(r"\d{1,9}([.,]\d{0,20}|/[1-9]\d{0,8})?|[.,]\d{1,20}", self.points):
            points = Fraction(self.points.replace(",", "."))
            if points <= out_of:
                return points
        raise BadInput(
            f"In the review list, {self.student} has {self.points!r} points for {self.exercise}. "
            f"Write a number from 0 to {number_text(out_of)}, or leave the cell empty."
        )


COLUMNS = [field.name for field in fields(Entry)]


def reference(student: str, exercise: str, answer: str) -> str:
    """Finds a row again after a spreadsheet has turned 1/2 into a date, or 007 into 7."""
    return f"{VERSION}-{sha256(repr((student, exercise, answer)).encode()).hexdigest()[:16]}"


def new_entry(student: str, exercise: str, answer: str, reason: str, out_of: Fraction) -> Entry:
    shown = answer[:LONGEST_SHOWN] + " …" * (len(answer) > LONGEST_SHOWN)
    ref = reference(student, exercise, answer)
    return Entry(student, exercise, shown, reason[:LONGEST_SHOWN], number_text(out_of), "", "", ref)


def read_review(path: Path) -> dict[str, Entry]:
    """The rows that someone has written in, by reference."""
    if not path.exists() or not path.stat().st_size:
        return {}
    wanted = list(map(letters, COLUMNS))
    table = read_table(path, lambda cells: sum(letters(cell) in wanted for cell in cells))
    header = list(map(letters, table.header))
    if sorted(header) != sorted(wanted):
        raise BadInput(
            f"{path} would be written over, but does not have the columns of a review list: "
            f"{', '.join(COLUMNS)}. Restore them, or move the file away."
        )
    entries: dict[str, Entry] = {}
    for line, cells in table.rows:
        entry = Entry(*(cells[header.index(name)] for name in wanted))
        if not (entry.points or entry.comment):
            continue
        if not re.fullmatch(VERSION + "-[0-9a-f]{16}", entry.ref):
            raise BadInput(f"{path}, line {line}: the `ref` is not one that this release wrote.")
        if entries.setdefault(entry.ref, entry) != entry:
            raise BadInput(f"{path}, line {line}: an earlier row decides the same answer.")
    return entries


def review_text(pending: Iterable[Entry], kept: Mapping[str, Entry]) -> str:
    """Open rows first, with equal answers together. The byte order mark is for Excel."""
    entries = {entry.ref: entry for entry in pending} | dict(kept)
    ordered = sorted(entries.values(), key=lambda e: (bool(e.points), e.exercise, e.answer))
    return "\ufeff" + csv_text([COLUMNS, *map(astuple, ordered)])
