"""The verdicts and the root of the errors that every floor shares."""

from enum import StrEnum


class Status(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"


class Explained(Exception):
    """An error whose message is all that a user needs, so a notebook shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class BadInput(Explained, ValueError):
    """Something that a user gave cannot be used. The message names the cause and the place."""
