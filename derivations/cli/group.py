"""Imports a subcommand only when it is asked for, so that each starts quickly."""

import gc
import io
import os
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from derivations.cli.failure import Exit, Failure
from symbolic.terms.outcomes import BadInput

COMMANDS = ("list", "show", "verify", "check", "solve", "sheet", "grade", "audit")


class LazyCommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        if name not in COMMANDS:
            raise KeyError(name)
        return getattr(import_module(f"derivations.cli.{name}"), name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class Derive(click.Group):
    """Left to itself, click ends any mishap with status 1, which here means "refuted"."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            raise Failure(str(error)) from error
        except KeyboardInterrupt:
            raise Failure("Interrupted.", Exit.INTERRUPTED) from None
        except OSError as error:
            if error.filename is not None:
                raise Failure(f"{error.filename}: {error.strerror}.") from error
            sys.stdout = open(os.devnull, "w")  # noqa: SIM115  or Python flushes it again at exit
            if isinstance(error, BrokenPipeError):
                raise SystemExit(Exit.PIPE_CLOSED) from None
            raise Failure(f"The output is incomplete: {error.strerror or error}.") from error


@click.group(
    cls=Derive, commands=LazyCommands(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="derivations")
def main() -> None:
    """Derive, prove, typeset and check results about probability distributions.

    \b
    Examples:
      derive list
      derive show beta.variance --format latex
      derive show --all -o booklet.pdf
      derive check "a/(a+b)" "1 - b/(a+b)" --given "a > 0" --given "b > 0"
      derive solve "6 x (1-x)" --given "0 < x < 1" --ask variance
      derive grade quiz.toml responses.csv -o marks.csv
      derive audit notes.tex

    Exit status: 0 all holds, 1 something is refuted, 2 bad input, 3 undecided or not derivable.
    """
    gc.set_threshold(50_000)  # proving makes many small objects, and hardly any cycles
    # A redirected stream may default to a code page that has no Greek.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
