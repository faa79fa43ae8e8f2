import json

import click

from derivations.cli.failure import Exit
from derivations.cli.progress import progress

MOST_WORKERS = 8  # each holds its own copy of a document


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--given",
    multiple=True,
    metavar="STATEMENT",
    help='What holds throughout, such as "0 < mu < 1". May be repeated.',
)
@click.option("--json", "as_json", is_flag=True, help="One array, with an object for each sign.")
@click.option("-v", "--verbose", is_flag=True, help="List every relation, not only the refuted.")
@click.option(
    "--allow-unchecked", is_flag=True, help="Exit with 0, not 3, if some relations are unchecked."
)
def audit(
    files: tuple[str, ...],
    given: tuple[str, ...],
    as_json: bool,
    verbose: bool,
    allow_unchecked: bool,
) -> None:
    """Check the displayed mathematics of LaTeX, Markdown and notebooks.

    Each relation is proved, tested, refuted or unchecked. A folder stands for the files in it.

    \b
    Examples:
      derive audit notes.tex
      derive audit -v solutions.md --given "0 < mu < 1"

    \b
    Comments in a document (in Markdown, <!-- audit: skip -->):
      % audit: given a > 0, b > 0
      % audit: skip
    """
    from symbolic.checking import documents
    from symbolic.present.escape import printable
    from symbolic.workers import cores

    workers = min(cores(), MOST_WORKERS)
    found = documents.audit(*files, given=given, workers=workers, progress=progress())
    if as_json:
        objects = ",\n".join(json.dumps(link.as_json()) for link in found.links)
        click.echo(f"[\n{objects}\n]" if objects else "[]")
    else:
        for link in found.links if verbose else found.refuted:
            click.echo("\n".join(map(printable, link.lines())))
    for problem in found.problems:
        click.echo(printable(problem), err=True)
    is_open = any(link.why not in (None, documents.Why.SKIPPED) for link in found.links)
    if found.links or not found.problems:
        hint = " Add -v to see each." if is_open and not (verbose or as_json) else ""
        click.echo(found.summary() + hint, err=as_json)
    if found.problems or found.refuted:
        raise SystemExit(Exit.BAD_INPUT if found.problems else Exit.REFUTED)
    if is_open and not allow_unchecked:
        raise SystemExit(Exit.UNDECIDED)
