"""Who wrote each row of an export, and in what order their attempts came."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import product

from derivations.exercises.columns import column_named, letters
from derivations.exercises.tables import Table
from symbolic.terms.outcomes import BadInput

# What each kind of column is headed, as `letters` spells it.
_HEADERS = {
    "student": "student|students|etudiante?|estudiante|alumn[oa]",
    "sis": "sisid|sisuserid|idnumber|numerodidentification|idnummer|numerodeid",
    "email": "e?mail(address|adresse)?|adressede?(courriel|e?mail)|courriel|.*correo.*",
    "login": "username|login|sisloginid|userid|netid|nomdutilisateur|(anmelde|benutzer|nutzer)name",
    "typed": "(your|whatisyour)?(student|matriculation|candidate|registration|roll)(id|number|no)"
    "(number)?|matrikelnummer|numero(d)?etudiant",
    "id": "id",
    "first": "firstname|givenname|prenom|vorname|nombre|nome|voornaam",
    "last": "lastname|surname|familyname|nom(defamille)?|nachname|apellidos?|cognome|achternaam",
    "name": "(your|full|student)?name",
    "section": "section",
    "attempt": "attempt(number|no)?|versuch|tentative|intento",
    "time": "timestamp|submitted(at|on)?|started(on)?|starttime|date|time|horodateur|zeitstempel",
}
_IDENTIFYING = ("sis", "email", "login", "typed", "id")
_NOBODY = frozenset(["", "-", "anonymous", "anonym", "anonyme", "anónimo", "n/a"])
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_DAYS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d %B %Y", "%B %d %Y")
_CLOCKS = (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "")


@dataclass(frozen=True)
class Student:
    id: str  # differs for each student: it heads their row of the marks
    name: str = ""
    lms_id: str = ""
    sis_id: str = ""
    login: str = ""
    section: str = ""
    known_as: str = ""  # the id before it was made unique, from which their numbers are drawn


def role(header: str) -> str | None:
    word = letters(header)
    return next((role for role, words in _HEADERS.items() if re.fullmatch(words, word)), None)


class Register:
    """Groups rows by student. A name alone never joins two rows."""

    def __init__(self, table: Table, answers: Collection[int], chosen: str | None) -> None:
        self.table, self.notices = table, list[str]()
        self.columns: dict[str, int] = {}
        others = [n for n in range(len(table.header)) if n not in answers]
        for column in others:
            self.columns.setdefault(role(table.header[column]) or "", column)
        for column in others:
            cells = [cell for cell in table.column(column) if cell.casefold() not in _NOBODY]
            if cells and all(map(_EMAIL.fullmatch, cells)) and role(table.header[column]) is None:
                self.columns.setdefault("email", column)
        if {"starttime", "completiontime"} <= set(map(letters, table.header)):
            self.columns.pop("id", None)  # Microsoft Forms numbers its responses
        if chosen is not None:
            self.columns["chosen"] = column_named(table, chosen, "--student")
        order = ("chosen", "student", *_IDENTIFYING, "name", "last", "first")
        used = (self.columns[r] for r in order if any(self._cell(c, r) for _, c in table.rows))
        self.identified_by = next((table.header[column] for column in used), "")
        if not table.rows:
            raise BadInput(f"{table.path} has a header, but no student.")
        if not self.identified_by:
            raise BadInput(
                f"No column of {table.path} names the students. Head one `student`, or give "
                f"`derive grade` --student HEADER. The first is headed {table.header[0]!r}."
            )

    def _cell(self, cells: Sequence[str], role: str) -> str:
        cell = cells[self.columns[role]] if role in self.columns else ""
        return "" if cell.casefold() in _NOBODY else " ".join(cell.split())

    def _name(self, cells: Sequence[str]) -> str:
        first, last, name = (self._cell(cells, role) for role in ("first", "last", "name"))
        return " ".join(filter(None, [first, last or name])) if first else name or last

    def _identity(self, line: int, cells: Sequence[str]) -> tuple[str, tuple[object, ...]]:
        """What to call the row's student, and what their other rows have in common with it."""
        if chosen := self._cell(cells, "chosen"):
            return chosen, ("chosen", chosen.casefold())
        called, name = self._cell(cells, "student"), self._name(cells)
        for role in _IDENTIFYING:
            if id := self._cell(cells, role):
                # An id that was typed may be a slip for someone else's.
                witness = letters(called or name) if role == "typed" else ""
                return called or id, (role, id.casefold(), witness)
        is_id = " " not in called or re.search(r"\d", called)
        if called and (is_id or self._cell(cells, "attempt")):
            return called, ("student", called.casefold(), letters(name))
        return called or name or f"line {line}", ("line", line)

    def students(self) -> dict[Student, list[int]]:
        """The rows of each student, by their positions in the table."""
        groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
        labels: dict[tuple[object, ...], str] = {}
        for position, (line, cells) in enumerate(self.table.rows):
            label, identity = self._identity(line, cells)
            attempts = [self._cell(self.table.rows[p][1], "attempt") for p in groups[identity][:50]]
            if (
                identity[0] == "student"
                and " " in label
                and self._cell(cells, "attempt") in (set(attempts) - {""})
            ):
                identity = ("line", line)  # nobody makes the same attempt twice
            groups[identity].append(position)
            labels.setdefault(identity, label)
        uses = Counter(label.casefold() for label in labels.values())
        found, taken = {}, set(uses)
        for identity, label in labels.items():
            line, cells = self.table.rows[groups[identity][0]]
            id = label
            if uses[label.casefold()] > 1:
                is_other_id = identity[0] != "line" and identity[1] != label.casefold()
                id = f"{label} ({identity[1] if is_other_id else f'line {line}'})"
                while id.casefold() in taken:
                    id += "'"
                taken.add(id.casefold())
                if not is_other_id:
                    self.notices.append(
                        f"{id} shares a name or an id with another row, and is kept apart. If "
                        "they are one student's attempts, say which column shows it with --student."
                    )
            lms_id, sis_id = self._cell(cells, "id"), self._cell(cells, "sis")
            login = self._cell(cells, "login") or self._cell(cells, "email")
            sis_id = sis_id or self._cell(cells, "typed")
            name, section = self._name(cells), self._cell(cells, "section")
            found[Student(id, name, lms_id, sis_id, login, section, label)] = groups[identity]
        return found

    def in_order(self, positions: list[int]) -> list[int] | None:
        """The rows from the earliest attempt to the latest, if the export says which is which."""
        rows = [self.table.rows[position][1] for position in positions]
        numbers = [self._cell(cells, "attempt") for cells in rows]
        if all(number.isdecimal() for number in numbers) and len(set(numbers)) == len(numbers):
            return [p for _, p in sorted(zip(map(int, numbers), positions, strict=True))]
        orders = {
            tuple(p for _, p in sorted(zip(times, positions, strict=True)))
            for times in _readings([self._cell(cells, "time") for cells in rows])
        }
        return list(orders.pop()) if len(orders) == 1 else None


def _readings(times: list[str]) -> list[list[datetime]]:
    """Each way to read all the times alike: 01/02/2026 has two."""
    with suppress(ValueError):
        moments = [datetime.fromisoformat(time.removesuffix(" UTC")) for time in times]
        return [[m.replace(tzinfo=None) - (m.utcoffset() or m - m) for m in moments]]
    zoneless = [re.sub(r" (?![AP]M$)[A-Z]{2,5}([+-][\d:]+)?$", "", time) for time in times]
    plain = [re.sub(r"(?<=\d)[.-](?=\d)", "/", time).replace(",", "") for time in zoneless]
    readings = []
    for day, clock in product(_DAYS, _CLOCKS):
        if ("/" in day, clock.count(":")) == ("/" in plain[0], plain[0].count(":")):
            with suppress(ValueError):
                readings.append([datetime.strptime(time, day + clock) for time in plain])
    return readings
