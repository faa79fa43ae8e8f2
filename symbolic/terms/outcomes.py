"""The verdicts and the root of the errors that every floor shares."""

from enum import StrEnum


class Status(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"


class BadInput(ValueError):
    """Something that a user gave cannot be used. The message names the cause and the place."""
