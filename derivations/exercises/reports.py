"""The marks as a table, a Canvas gradebook, Gradescope's results and a page for each student."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from hashlib import sha256

from derivations.exercises.grading import Script
from derivations.exercises.mark import Verdict, points_text
from derivations.exercises.pages import answer
from derivations.exercises.sheet import Sheet
from derivations.exercises.tables import csv_text, number_text
from symbolic.present import Block, Page
from symbolic.present.escape import printable

LONGEST_QUOTE = 1000
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def marks_csv(scripts: Sequence[Script]) -> str:
    """A mark that awaits review is empty, and a last column, `review`, then says so."""
    noted = any(script.pending for script in scripts)
    rows = [["student", *scripts[0].marks, "total", *["review"] * noted]]
    for script in scripts:
        marks = ("" if m.points is None else number_text(m.points) for m in script.marks.values())
        rows.append([script.student.id, *marks, number_text(script.total), *[script.note] * noted])
    return csv_text(rows)


def _out_of(script: Script) -> Fraction:
    return sum((mark.out_of for mark in script.marks.values()), Fraction())


def canvas_csv(scripts: Sequence[Script], assignment: str) -> str:
    """Canvas has no place for a note, so a total that awaits review is left out."""
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
        ["    Points Possible", "", "", "", "", f"{float(_out_of(scripts[0])):.2f}"],
    ]
    for script in scripts:
        s, total = script.student, "" if script.pending else f"{float(script.total):.2f}"
        has_no_id = not (s.sis_id or s.lms_id or s.login)
        sis_id = s.known_as if has_no_id and " " not in s.known_as else s.sis_id
        rows.append([s.name or s.id, s.lms_id, sis_id, s.login, s.section, total])
    return csv_text(rows)


def _quoted(answer: str) -> str:
    return answer[:LONGEST_QUOTE] + " …" * (len(answer) > LONGEST_QUOTE)


def _standing(script: Script) -> str:
    so_far = f" so far. {script.note}" if script.pending else ""
    return f"{number_text(script.total)} of {points_text(_out_of(script))}{so_far}."


def gradescope_json(sheet: Sheet, script: Script) -> str:
    """All output is declared as text, since Gradescope would otherwise take it for HTML."""
    tests = []
    for number, (id, mark) in enumerate(script.marks.items(), 1):
        typed = script.answers[id] and f"You typed: {_quoted(script.answers[id])}"
        lines = [typed, mark.read_as and f"Read as: {mark.read_as}", mark.headline, mark.feedback]
        output = "\n".join(filter(None, lines)).splitlines()
        test = {
            "number": str(number),
            "name": sheet[id].question,
            "name_format": "text",
            "score": float(mark.points or 0),
            "max_score": float(mark.out_of),
            "status": "passed" if mark.correct else "failed",
            "output": "\n".join(map(printable, output)),
            "output_format": "text",
        }
        if mark.verdict == Verdict.REVIEW:
            del test["score"], test["status"]
        tests.append(test)
    results = {
        "score": float(script.total),
        "output": _standing(script),
        "output_format": "text",
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json.dumps(results, indent=1) + "\n"


def feedback_pages(sheet: Sheet, script: Script) -> list[Page]:
    student = script.student
    who = f"{student.name} ({student.id})" if student.name not in student.id else student.id
    pages = [Page("", "", blocks=((f"{_quoted(who)}: {_standing(script)}",),))]
    for id, mark in script.marks.items():
        exercise = sheet[id].for_student(student.known_as)
        typed = _quoted(script.answers[id]).splitlines()
        blocks: list[Block] = [*exercise.page().blocks]
        blocks += [(("You typed: " if n == 0 else "") + line,) for n, line in enumerate(typed)]
        blocks += mark.page.blocks
        if not mark.correct:
            blocks += [("The answer is",), answer(exercise)]
        pages.append(Page("", exercise.heading, blocks=tuple(blocks)))
    return pages


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """A name for each id that is no path, and differs from the others on any file system."""

    def safe(id: str) -> str:
        name = re.sub(r"[^\w@.-]+|\.{2,}", "_", unicodedata.normalize("NFKC", id)).strip("._-")
        return "_" * bool(_DEVICES.match(name)) + name[:50]

    names = {id: safe(id) for id in ids}
    uses = Counter(name.casefold() for name in names.values())
    return {
        id: name
        if name and uses[name.casefold()] == 1
        else f"{name or 'student'}+{sha256(id.encode()).hexdigest()[:12]}"
        for id, name in names.items()
    }
