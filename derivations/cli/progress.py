"""How far a long run has come, on standard error."""

import sys
import time
from collections.abc import Callable

import click

QUIET_SECONDS, LIVE_SECONDS, LOG_SECONDS = 2, 0.2, 10


def progress() -> Callable[[int, int, str], None]:
    """A counter on a terminal, and a line now and then in a log. A short run shows neither."""
    live, due, shown = sys.stderr.isatty(), time.monotonic() + QUIET_SECONDS, False

    def report(done: int, total: int, noun: str) -> None:
        nonlocal due, shown
        if time.monotonic() > due or (shown and done == total):
            line = "\r" * live + f"Done {done:,} of {total:,} {noun}"
            click.echo(line, err=True, nl=not live or done == total)
            due, shown = time.monotonic() + (LIVE_SECONDS if live else LOG_SECONDS), done < total

    return report
