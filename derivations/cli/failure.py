"""The exit statuses, and the error that ends a command with one of them."""

from enum import IntEnum

import click


class Exit(IntEnum):
    HOLDS = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130  # these two as a shell reports them
    PIPE_CLOSED = 141


class Failure(click.ClickException):
    """Prints its message with no traceback."""

    def __init__(self, message: str, status: Exit = Exit.BAD_INPUT) -> None:
        from symbolic.present.escape import printable

        super().__init__("\n".join(map(printable, message.splitlines())))
        self.exit_code = status  # type: ignore[misc]
