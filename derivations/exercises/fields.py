"""The fields of a sheet, each with the check of its type."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from symbolic.terms.outcomes import BadInput

VERSION = 1
MOST_DIGITS = 20
RESERVED_IDS = ("student", "total", "review")

Reader = Callable[[Any], Any]


def read_fields(table: Any, readers: Mapping[str, Reader], required: Sequence[str] = ()) -> dict:
    """The table's values, each as its reader makes it."""
    if not isinstance(table, dict):
        raise BadInput(f"expected a table with the fields {', '.join(readers)}.")
    for name in table:
        if name not in readers:
            near = get_close_matches(name.lower(), readers, n=1)
            hint = f"Did you mean `{near[0]}`?" if near else f"The fields are {', '.join(readers)}."
            raise BadInput(f"there is no field `{name}`. {hint}")
    if missing := [name for name in required if name not in table]:
        raise BadInput(f"`{missing[0]}` is missing.")
    values = {}
    for name, value in table.items():
        try:
            values[name] = readers[name](value)
        except BadInput as error:
            raise BadInput(f"`{name}`: {error}") from error
    return values


def text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise BadInput("write some text, in quotes.")
    # In double quotes TOML turns \frac, \beta and \theta into a control character and a word.
    if re.search(r"[\b\f\r]|\t(heta|imes|ext|au|frac|ilde|o\b)|\n(u|eq?|abla)\b", value):
        raise BadInput("in double quotes a backslash is an escape. Put LaTeX in 'single quotes'.")
    return value.strip()


def formula(value: Any) -> str:
    """Text, or a bare number, which keeps the digits that were written."""
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 1000:
        return format(value, "f")
    return str(value) if type(value) is int else text(value)


def several(reader: Reader) -> Reader:
    """A list; one item alone needs no brackets."""
    return lambda value: tuple(map(reader, value if isinstance(value, list) else [value]))


def one_of(*choices: str) -> Reader:
    def read(value: Any) -> str:
        if value not in choices:
            raise BadInput(f"choose {', '.join(map(repr, choices))}.")
        return value

    return read


def _unquoted(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,20}(\.\d{1,20})?", value):
        return Decimal(value) if "." in value else int(value)
    return value


def whole(low: float = -math.inf, high: float = math.inf) -> Reader:
    def read(value: Any) -> int:
        value = _unquoted(value)
        if type(value) is not int or not low <= value <= high:
            span = f" from {low} to {high}" if high < math.inf else ""
            raise BadInput(f"write a whole number{span}.")
        return value

    return read


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadInput("write true or false, without quotes.")
    return value


def points(value: Any) -> Fraction:
    value = _unquoted(value)
    if type(value) not in (int, Decimal) or not 0 <= float(value) < 1e6:
        raise BadInput("write a number that is not negative.")
    return Fraction(round(Decimal(value), 4))


def identifier(value: Any) -> str:
    id = formula(value)
    if not re.fullmatch(r"\w[\w. ()-]*", id):
        raise BadInput("use letters, digits, spaces, dots and hyphens.")
    if id.casefold() in RESERVED_IDS:
        raise BadInput(f"the marks have a column {id!r} already. Choose another.")
    return id


def version(value: Any) -> int:
    if str(value) != str(VERSION):
        raise BadInput(f"this release reads version = {VERSION}. A later one needs an upgrade.")
    return VERSION


def by_name(reader: Reader) -> Reader:
    def read(table: Any) -> tuple[tuple[str, Any], ...]:
        if not isinstance(table, dict):
            raise BadInput("write a table, such as { a = ..., b = ... }.")
        return tuple(read_fields(table, dict.fromkeys(table, reader)).items())

    return read


def number_or_vector(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(number_or_vector, value))})"
    return formula(value)


def choices(value: Any) -> Sequence[int | str]:
    if isinstance(value, list) and value:
        return tuple(map(number_or_vector, value))
    if not isinstance(value, dict):
        raise BadInput("write a list of numbers, or { from = 1, to = 9 }.")
    ends = read_fields(value, dict.fromkeys(["from", "to"], whole(-(10**9), 10**9)), ["from", "to"])
    if ends["from"] > ends["to"]:
        raise BadInput("`from` is greater than `to`.")
    return range(ends["from"], ends["to"] + 1)
