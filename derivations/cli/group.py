"""Imports a subcommand only when it is asked for, so that each starts quickly."""

import gc
import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from derivations.cli.failure import Failure
from symbolic.terms.outcomes import BadInput

COMMANDS = ("list", "show", "verify", "check", "solve", "sheet", "grade", "audit")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in COMMANDS if find_spec(f"derivations.cli.{name}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"derivations.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            raise Failure(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise Failure(f"{error.filename}: {error.strerror}.") from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="derivations")
def main() -> None:
    """Derive, prove, typeset and check results about probability distributions.

    \b
    Examples:
      derive list
      derive show beta.variance --format latex
      derive show --all -o booklet.pdf
      derive check "a/(a+b)" "1 - b/(a+b)" --given "a > 0" --given "b > 0"

    Exit status: 0 all holds, 1 something is refuted, 2 bad input, 3 undecided or not derivable.
    """
    gc.set_threshold(50_000)  # proving makes many small objects, and hardly any cycles
    # A redirected stream may default to a code page that has no Greek.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
