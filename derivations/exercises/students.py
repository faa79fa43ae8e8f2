"""Who wrote each row of an export, and in what order their attempts came."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from derivations.exercises.columns import column_named, letters
from derivations.exercises.tables import Table
from derivations.exercises.times import readings
from symbolic.terms.outcomes import BadInput

# Microsoft Forms has this column, and its `ID` numbers the responses rather than the students.
_FORMS_START = "starttime|heurededebut|startzeit|horadeinicio"
# What each kind of column is headed, as `letters` spells it.
_HEADERS = {
    "student": "student|students|etudiante?|estudiante|alumn[oa]",
    "sis": "sisid|sisuserid|idnumber|numerodidentification|idnummer|orgdefinedid|numerodeid",
    "email": "(your|student|university)?e?mail(address|adresse)?|adresse(de?)?"
    "(courriel|e?mail|messagerie)|courriel|.*correo.*",
    "login": "username|login|sisloginid|userid|netid|nomdutilisateur|(anmelde|benutzer|nutzer)name",
    "typed": "(please)?(enter|whatis)?(your)?(student|matriculation|candidate|registration|roll)"
    "(id|number|no)(number)?|matrikelnummer|numero(d)?etudiant",
    "id": "id",
    "first": "firstname|givenname|prenom|vorname|nombre|nome|voornaam",
    "last": "lastname|surname|familyname|nom(defamille)?|nachname|apellidos?|cognome|achternaam",
    "name": "(whatis)?(your)?(full|student)?name",
    "section": "section",
    "attempt": "attempt(number|no)?|versuch|tentative|intento",
    "time": "timestamp|submitted(at|on)?|started(on)?|date|time|horodateur|zeitstempel|iniziato"
    f"|marcatemporal|commence(le)?|begonnen(am)?|comenzado(el)?|{_FORMS_START}",
}
_IDENTIFYING = ("sis", "email", "login", "typed", "id")
_NOBODY = frozenset(["", "-", "anonymous", "anonym", "anonyme", "anónimo", "n/a"])
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_SUMMARY = re.compile("(grand)?totals?|sum|(overall)?average|mean|pointspossible|")

Identity = tuple[str, ...]  # the kind of column, and what one student's rows share in it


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
    word = letters(header.partition("(")[0])
    return next((role for role, words in _HEADERS.items() if re.fullmatch(words, word)), None)


def _tidy(cell: str) -> str:
    return "" if cell.casefold() in _NOBODY else " ".join(cell.split())


class Register:
    """Groups rows by student. A name alone never joins two rows."""

    def __init__(self, table: Table, answers: Collection[int], chosen: Sequence[str] = ()) -> None:
        self.table, self.answers, self.notices = table, answers, list[str]()
        self.columns: dict[str, int] = {}
        others = [n for n in range(len(table.header)) if n not in answers]
        for column in others:
            self.columns.setdefault(role(table.header[column]) or "", column)
        for column in others:
            cells = [cell for cell in table.column(column) if cell.casefold() not in _NOBODY]
            if cells and all(map(_EMAIL.fullmatch, cells)) and role(table.header[column]) is None:
                self.columns.setdefault("email", column)
        if any(re.fullmatch(_FORMS_START, letters(header)) for header in table.header):
            self.columns.pop("id", None)
        self.chosen = [column_named(table, name, "--student") for name in chosen]
        order = ("student", *_IDENTIFYING, "name", "last", "first")
        used = (self.columns[r] for r in order if any(self._cell(c, r) for _, c in table.rows))
        self.identified_by = ", ".join(table.header[n] for n in self.chosen or islice(used, 1))
        if not table.rows:
            raise BadInput(f"{table.path} has a header, but no student.")
        if not self.identified_by:
            raise BadInput(
                f"No column of {table.path} names the students. Head one `student`, or give "
                f"`derive grade` --student HEADER. The first is headed {table.header[0]!r}."
            )

    def _cell(self, cells: Sequence[str], role: str) -> str:
        return _tidy(cells[self.columns[role]]) if role in self.columns else ""

    def _name(self, cells: Sequence[str]) -> str:
        first, last, name = (self._cell(cells, role) for role in ("first", "last", "name"))
        return " ".join(filter(None, [first, last or name])) if first else name or last

    def _identity(self, line: int, cells: Sequence[str]) -> tuple[str, Identity]:
        """What to call the row's student, and what their other rows have in common with it."""
        if chosen := " ".join(_tidy(cells[column]) for column in self.chosen).strip():
            return chosen, ("chosen", chosen.casefold())
        called, name = self._cell(cells, "student"), self._name(cells)
        for role in _IDENTIFYING:
            if id := self._cell(cells, role):
                # An id that was typed may be someone else's, and a site may fill in a placeholder.
                account = self._cell(cells, "id") or self._cell(cells, "email")
                witness = {"typed": letters(called or name), "sis": account.casefold()}
                return called or id, (role, id.casefold(), witness.get(role, ""))
        is_id = (" " not in called and called.isascii()) or re.search(r"\d", called)
        if called and (is_id or self._cell(cells, "attempt")):
            return called, ("student", called.casefold(), letters(name))
        return called or name or f"line {line}", ("line", str(line))

    def _is_nobody(self, label: str, line: int, cells: Sequence[str]) -> bool:
        """A row of totals, or a remark with neither a student nor an answer."""
        if any(_tidy(cells[column]) for column in self.answers):
            is_last = line == self.table.rows[-1][0]
            return is_last and label.casefold() in ("total", "average")
        return label == f"line {line}" or bool(_SUMMARY.fullmatch(letters(label)))

    def _groups(self) -> list[tuple[str, Identity, list[int]]]:
        groups: dict[Identity, tuple[str, Identity, list[int]]] = {}
        made = set()
        for position, (line, cells) in enumerate(self.table.rows):
            label, identity = self._identity(line, cells)
            if self._is_nobody(label, line, cells):
                first = next(filter(None, cells))[:40]
                self.notices.append(f'Line {line}, "{first}", is no student and is left out.')
                continue
            if identity[0] == "student" and " " in label and (n := self._cell(cells, "attempt")):
                if (identity, n) in made:  # nobody makes the same attempt twice
                    identity = ("line", str(line))
                made.add((identity, n))
            groups.setdefault(identity, (label, identity, []))[2].append(position)
        if not groups:
            raise BadInput(f"{self.table.path} has a header, but no student.")
        return list(groups.values())

    def students(self) -> dict[Student, list[int]]:
        """The rows of each student, by their positions in the table."""
        groups = self._groups()
        uses = Counter(label.casefold() for label, _, _ in groups)
        found, taken = {}, set(uses)
        for label, identity, positions in groups:
            line, cells = self.table.rows[positions[0]]
            id = label
            if uses[label.casefold()] > 1:
                has_other_id = identity[0] != "line" and identity[1] != label.casefold()
                id = f"{label} ({identity[1] if has_other_id else f'line {line}'})"
                while id.casefold() in taken:
                    id += "'"
                taken.add(id.casefold())
                if not has_other_id:
                    self.notices.append(
                        f"{id} shares a name or an id with another row, and is kept apart. If "
                        "they are one student's attempts, say which column shows it with --student."
                    )
            if identity[0] == "student" and positions[1:] and label.istitle() and label.isalpha():
                self.notices.append(
                    f"The rows of {label} are taken for one student's attempts. If they are "
                    "several students', add a column `id`."
                )
            sis_id = self._cell(cells, "sis") or self._cell(cells, "typed")
            login = self._cell(cells, "login") or self._cell(cells, "email")
            lms_id, section = self._cell(cells, "id"), self._cell(cells, "section")
            found[Student(id, self._name(cells), lms_id, sis_id, login, section, label)] = positions
        return found

    def in_order(self, positions: list[int]) -> list[int] | None:
        """The rows from the earliest attempt to the latest, if the export says which is which."""
        rows = [self.table.rows[position][1] for position in positions]
        numbers = [self._cell(cells, "attempt") for cells in rows]
        if all(number.isdecimal() for number in numbers) and len(set(numbers)) == len(numbers):
            return [p for _, p in sorted(zip(map(int, numbers), positions, strict=True))]
        orders = {
            tuple(p for _, p in sorted(zip(times, positions, strict=True)))
            for times in readings([self._cell(cells, "time") for cells in rows])
        }
        return list(orders.pop()) if len(orders) == 1 else None
