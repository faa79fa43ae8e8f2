"""`derive check`: judge an answer against a key, or each link of a working."""

import json
from pathlib import Path

import click

from derivations.cli.failure import Exit
from symbolic.terms.outcomes import BadInput, Status

MOST_BYTES = 400_000
EXITS = {
    Status.REFUTED: Exit.REFUTED,
    Status.UNREADABLE: Exit.BAD_INPUT,
    Status.UNDECIDED: Exit.UNDECIDED,
}


# An answer may start with a minus sign, and -theta holds no option -h.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("formulas", nargs=-1, metavar="[EXPECTED ANSWER]")
@click.option(
    "--working",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Check each link of the working in this file (- for standard input).",
)
@click.option(
    "--given",
    multiple=True,
    metavar="STATEMENT",
    help='A condition, such as "a > 0". May be repeated.',
)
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
@click.option(
    "--format",
    type=click.Choice(["text", "latex", "markdown"], case_sensitive=False),
    default="text",
    help="How to write the report.",
)
@click.option("--standalone", is_flag=True, help="Write a whole LaTeX document.")
@click.option("--json", "as_json", is_flag=True, help="Write the verdict as JSON.")
def check(
    formulas: tuple[str, ...],
    working: Path | None,
    given: tuple[str, ...],
    up_to: str | None,
    variables: tuple[str, ...],
    digits: int | None,
    format: str,
    standalone: bool,
    as_json: bool,
) -> None:
    """Check an answer, or find the first wrong line of a working.

    \b
    Examples:
      derive check "a/(a+b)" "1 - b/(a+b)" --given "a > 0" --given "b > 0"
      derive check --working steps.tex --given "0 < mu < 1"

    Exit status: 0 right, 1 wrong, 2 unreadable or bad input, 3 undecided.
    """
    if len(formulas) != (0 if working else 2):
        if unknown := [word for word in formulas if word.startswith("--")]:
            raise click.NoSuchOption(unknown[0])
        if formulas == ("-h",):
            click.echo(click.get_current_context().get_help())
            return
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
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
    elif format == "latex" or standalone:
        click.echo(report.latex(standalone), nl=False)
    else:
        click.echo(report.markdown() if format == "markdown" else report.text(), nl=False)
    raise SystemExit(EXITS.get(report.status, Exit.HOLDS))


def _text(path: Path) -> str:
    from symbolic.syntax.decoding import decoded

    with click.open_file(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadInput(f"{path} is too long for one working. For a document, use derive audit.")
    if (text := decoded(data)) is None or "\0" in text:
        raise BadInput(f"{path} is not a text file. Save it as UTF-8.")
    return "\n".join(text.splitlines())
