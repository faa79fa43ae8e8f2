"""Rows of text from a CSV file or a workbook, and back to a CSV file that holds no formula."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path

from symbolic.present.escape import printable
from symbolic.present.files import as_text, read_bytes
from symbolic.terms.outcomes import BadInput

LARGEST_FILE = 200_000_000  # bytes, once unpacked
HEADER_WITHIN = 30  # rows that are not empty
SEPARATORS = ",;\t|"

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class Table:
    """Every row is as long as the header, and none is empty."""

    path: Path
    header: list[str]
    rows: list[Row]

    def column(self, position: int) -> list[str]:
        return [cells[position] for _, cells in self.rows]


def read_table(path: Path, likeness: Callable[[list[str]], int]) -> Table:
    """The table whose header has the most `likeness`, under any title, separator or worksheet."""
    data = read_bytes(path, LARGEST_FILE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path} is an old or locked Excel file. Save it as .xlsx or CSV.")
    readings = _worksheets(path, data) if data.startswith(b"PK\x03\x04") else _splits(path, data)
    candidates = [
        ((likeness(cells), -number, len(cells)), reading, number)
        for reading in readings
        for number, cells in enumerate(_opening(reading()))
    ]
    if not candidates:
        for reading in readings:
            next(reading(), None)  # raises the fault that left no header, if there is one
        raise BadInput(f"{path} is empty.")
    _, reading, number = max(candidates, key=lambda candidate: candidate[0])
    (_, header), *rows = islice(reading(), number, None)
    width = max(n for n, cell in enumerate(header, 1) if cell)
    header = header[:width]
    fitted = [(line, _fitted(path, line, cells, width)) for line, cells in rows]
    # Two downloads pasted together repeat the header.
    return Table(path, header, [row for row in fitted if row[1] != header])


def _opening(rows: Iterator[Row]) -> Iterator[list[str]]:
    """The first rows. A fault here may only mean that this is not the file's separator."""
    try:
        yield from (cells for _, cells in islice(rows, HEADER_WITHIN))
    except BadInput:
        return


def _fitted(path: Path, line: int, cells: list[str], width: int) -> list[str]:
    if any(cells[width:]):
        raise BadInput(
            f"{path}, line {line}: the row has more cells than the header's {width}. "
            "Put an answer that contains the separator in double quotes, or head the extra column."
        )
    return cells[:width] + [""] * (width - len(cells))


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        if any(cells := [_unguarded(cell) for cell in raw]):
            yield line, cells


def _unguarded(cell: str) -> str:
    """The cell without the apostrophe that keeps a spreadsheet from running it."""
    cell = unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b").strip())
    return cell[1:].lstrip() if cell[:1] == "'" and _is_formula(cell[1:]) else cell


def _is_formula(cell: str) -> bool:
    return unicodedata.normalize("NFKC", cell.lstrip()[:1]) in ("=", "+", "-", "@")


def _splits(path: Path, data: bytes) -> list[Callable[[], Iterator[Row]]]:
    text = as_text(data, str(path), "Save it as CSV in UTF-8, or as .xlsx.")
    csv.field_size_limit(LARGEST_FILE)

    def records(separator: str) -> Iterator[Row]:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise BadInput(
                f"{path}, line {line}: a cell opens with a double quote that is not closed at its "
                'end. Inside a quoted cell, write a quote as "".'
            ) from error

    def rows(separator: str) -> Iterator[Row]:
        return _filled(records(separator))

    return [partial(rows, separator) for separator in SEPARATORS]


def _worksheets(path: Path, data: bytes) -> list[Callable[[], Iterator[Row]]]:
    from openpyxl import load_workbook

    def text(value: object) -> str:
        if isinstance(value, float):
            return format(Decimal(f"{value:.15g}"), "f")
        return "" if value is None else str(getattr(value, "text", value))

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).filelist
        if sum(part.file_size for part in parts) > LARGEST_FILE:
            raise ValueError(f"it unpacks to more than {LARGEST_FILE // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):
            # An answer such as =a/(a+b) is stored as a formula, which has no value.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=False)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some writers state too few
                rows = (map(text, values) for values in sheet.values)
                sheets.append(list(_filled(enumerate(rows, 1))))
    except Exception as error:  # openpyxl lets the errors of its parsers through
        raise BadInput(f"{path} cannot be read: {error}. Save it as .xlsx or CSV.") from error
    return [sheet.__iter__ for sheet in sheets]


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which no cell is a formula, even to a spreadsheet that splits at semicolons."""

    def guarded(cell: str) -> str:
        cell = "\n".join(map(printable, cell.splitlines()))
        cell = re.sub(r"(?<=[;\n])(?=[ \"]*[=+@-])", "'", cell)
        return "'" + cell if _is_formula(cell) else cell

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(guarded, row) for row in rows)
    return out.getvalue()


def number_text(number: Fraction) -> str:
    """Points as a spreadsheet reads them: 2, 0.5 or 0.6667."""
    return f"{float(number):.4f}".rstrip("0").removesuffix(".")
