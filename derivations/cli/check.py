"""`derive check`: judge an answer against a key, or each link of a working."""

import json
import sys
from pathlib import Path

import click

from derivations.cli.failure import Exit
from derivations.cli.formulas import TakesFormulas, given_option
from derivations.cli.output import Output, format_options
from symbolic.terms.outcomes import BadInput, Status

MOST_BYTES = 400_000
TOO_LONG = "For a document, use derive audit."
EXITS = {
    Status.REFUTED: Exit.REFUTED,
    Status.UNREADABLE: Exit.BAD_INPUT,
    Status.UNDECIDED: Exit.UNDECIDED,
}


@click.command(cls=TakesFormulas)
@click.argument("formulas", nargs=-1, metavar="[EXPECTED ANSWER]")
@click.option(
    "--working",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Check each link of the working in this file (- for standard input).",
)
@given_option
@click.option(
    "--up-to",
    type=click.Choice(["factor", "constant"]),
    help="Allow a constant factor, or an added constant.",
)
@click.option(
    "--variable",
    "variables",
    multiple=True,
    metavar="SYMBOL",
    help="What such a constant must not depend on.",
)
@click.option(
    "--digits",
    type=click.IntRange(1, 100),
    help="Accept a decimal that is right to this many significant digits.",
)
@format_options
def check(
    formulas: tuple[str, ...],
    working: Path | None,
    given: tuple[str, ...],
    up_to: str | None,
    variables: tuple[str, ...],
    digits: int | None,
    output: Output,
) -> None:
    """Check an answer, or find the first wrong line of a working.

    \b
    Examples:
      derive check "a/(a+b)" "1 - b/(a+b)" --given "a > 0" --given "b > 0"
      derive check --working steps.tex --given "0 < mu < 1"

    Exit status: 0 right, 1 wrong, 2 unreadable or bad input, 3 undecided.
    """
    if len(formulas) != (0 if working else 2):
        raise click.UsageError("Give EXPECTED and ANSWER, each in quotes, or else --working FILE.")
    if working and (up_to or digits):
        raise click.UsageError(
            "--up-to and --digits are for an answer. In a working, write ∝ or ≈."
        )
    from symbolic import checking

    report: checking.Verdict | checking.Working
    if working:
        report = checking.check_working(_text(working), given, variables=variables)
    else:
        expected, answer = formulas
        report = checking.check(
            expected, answer, given, up_to=up_to, variables=variables, digits=digits
        )
    inputs = [working] if working else []
    if output.format == "json":
        output.deliver(json.dumps(report.as_json(), indent=2) + "\n", inputs)
    elif output.format == "text":
        output.deliver(report.text(), inputs)
    else:
        output.pages([report.page], inputs=inputs)
    raise SystemExit(EXITS.get(report.status, Exit.HOLDS))


def _text(path: Path) -> str:
    from symbolic.present.files import as_text, read_text

    if path != Path("-"):
        return read_text(path, MOST_BYTES, TOO_LONG)
    if sys.stdin is None:
        raise BadInput("Standard input is closed. Give --working a file.")
    if len(data := sys.stdin.buffer.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise BadInput(f"Standard input is too long for one working. {TOO_LONG}")
    return as_text(data, "Standard input")
