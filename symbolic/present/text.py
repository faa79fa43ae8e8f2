"""Pages as plain text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic.present.breaking import plain_lines
from symbolic.present.escape import printable
from symbolic.present.layout import Booklet, Medium, Row, flow, rows, spell
from symbolic.present.page import Chain, Page, Prose
from symbolic.syntax import plain

PLAIN = Medium(
    plain_lines,
    len,
    {sign: sign for sign in "=<>"}
    | {"<=": "≤", ">=": "≥", "!=": "≠", "propto": "∝", "approx": "≈", "sim": "~"}
    | {"implies": "⇒", "iff": "⇔"},
    indent="  ",
    sign_width=4,
)
MARGIN, GAP, NARROWEST = 2, 3, 40
_TIE = "\ue000"  # stands for a space at which no line should break


def text(pages: Sequence[Page], title: str | None, columns: int) -> str:
    writer = _Writer(Booklet(pages), max(columns, NARROWEST))
    return "\n\n".join(filter(None, writer.document(title))) + "\n"


@dataclass(frozen=True)
class _Writer:
    booklet: Booklet
    columns: int

    def document(self, title: str | None) -> Iterator[str]:
        yield self.underlined(title or "", "#")
        if self.booklet.has_contents:
            yield "\n".join(self.contents())
        for number, (section, pages) in enumerate(self.booklet.sections, 1):
            yield self.underlined(section and f"{number} {section}", "=")
            for page in pages:
                yield self.underlined(self.booklet.heading(page), "-")
                for lead, block in flow(page):
                    if isinstance(block, Chain):
                        yield "\n".join(map(printable, self.display(block)))
                    else:
                        yield "\n".join(self.wrap(f"{lead} {self.prose(block)}"))

    def contents(self) -> Iterator[str]:
        for number, (section, pages) in enumerate(self.booklet.sections, 1):
            yield from self.wrap(f"{number} {section}")
            for page in pages:
                yield from self.wrap(self.booklet.heading(page), MARGIN)

    def underlined(self, heading: str, rule: str) -> str:
        lines = self.wrap(heading)
        return "\n".join([*lines, rule * max(map(len, lines))]) if lines else ""

    def wrap(self, words: str, indent: int = 0) -> list[str]:
        room = self.columns - indent
        lines = textwrap.wrap(printable(words).strip(), room, break_on_hyphens=False)
        return [" " * indent + line.replace(_TIE, " ") for line in lines]

    def prose(self, prose: Prose) -> str:
        def tied(formula: str) -> str:
            return formula.replace(" ", _TIE) if len(formula) < self.columns / 2 else formula

        return spell(prose, str, lambda term: tied(plain(term)), self.booklet.citation)

    def note(self, row: Row) -> str:
        mark, reason = row.mark and f"[{row.mark.upper()}]", self.prose(row.reason)
        return f"{mark} {reason and f'({reason})'}".strip()

    def display(self, chain: Chain) -> Iterator[str]:
        display = rows(chain, PLAIN, self.columns - MARGIN - 1, lambda r: len(self.note(r)) + GAP)
        left = max(len(row.left) for row in display)
        formulas = [
            " " * MARGIN + f"{row.left:>{left}}{' ' * bool(left)}{row.right}" for row in display
        ]
        notes = list(map(self.note, display))
        ends = [len(formula) + GAP for formula, note in zip(formulas, notes, strict=True) if note]
        longest = max(map(len, notes))
        column = min(max(ends, default=0), max(self.columns - longest, self.columns // 2))
        for formula, note in zip(formulas, notes, strict=True):
            start = max(min(column, self.columns - len(note)), len(formula) + GAP)
            if not note or start + len(note) <= self.columns:
                yield (formula.ljust(start) + note.replace(_TIE, " ")).rstrip()
            else:
                yield formula
                yield from self.wrap(note, max(min(column, self.columns - len(note)), 2 * GAP))
