from pathlib import Path
from typing import Any

import click

from derivations.cli.progress import progress

FILE = click.Path(dir_okay=False, path_type=Path)


def _columns(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{bad[0]!r} is not of the form ID=COLUMN.")
    return {id.strip(): column.strip() for id, column in (pair.split("=", 1) for pair in pairs)}


@click.command()
@click.argument("source", metavar="SHEET")
@click.argument("answers", metavar="EXPORT", type=FILE)
@click.option(
    "-o",
    "--output",
    "marks",
    type=FILE,
    default="marks.csv",
    show_default=True,
    help="Write the marks to this file.",
)
@click.option(
    "--attempt",
    type=click.Choice(["best", "first", "last"], case_sensitive=False),
    default="best",
    show_default=True,
    help="Which of a student's attempts counts.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ID=COLUMN",
    callback=_columns,
    help="The column, by header or number, that answers an exercise.",
)
@click.option(
    "--student",
    multiple=True,
    metavar="COLUMN",
    help="The column, or columns, that tell students apart.",
)
@click.option("--skip", multiple=True, metavar="ID", help="Leave an exercise out.")
@click.option("--review", type=FILE, help="The review list. By default marks-review.csv.")
@click.option("--canvas", type=FILE, help="Also write a Canvas gradebook import.")
@click.option("--assignment", help='Its column in Canvas, such as "Quiz 1 (9001)".')
@click.option(
    "--gradescope",
    type=click.Path(path_type=Path),
    help="Also write results.json: to this .json file, or for each student in this folder.",
)
@click.option(
    "--feedback",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a page for each student in this folder.",
)
@click.option(
    "--feedback-format",
    "page_format",
    type=click.Choice(["markdown", "text", "latex", "pdf"], case_sensitive=False),
    default="markdown",
    show_default=True,
    help="The format of those pages.",
)
@click.option("--workers", type=click.IntRange(1), help="By default one for each core.")
def grade(
    source: str,
    answers: Path,
    attempt: str,
    columns: dict[str, str],
    student: tuple[str, ...],
    skip: tuple[str, ...],
    workers: int | None,
    **destinations: Any,
) -> None:
    """Mark a class's answers to a sheet.

    EXPORT is a quiz's download from Moodle, Canvas, Google Forms or Microsoft Forms, or a table
    with the column `student` and one for each exercise id. What only a person can mark goes on a
    review list: write the points there, and run the command again.

    \b
    Examples:
      derive grade quiz.toml responses.csv -o marks.csv
      derive grade quiz.toml responses.xlsx --attempt last --feedback pages
      derive grade quiz.toml analysis.csv --canvas upload.csv --assignment "Quiz 1 (9001)"
    """
    from derivations.exercises import Detail, load_sheet
    from derivations.exercises.exports import read_export
    from derivations.exercises.files import Files
    from derivations.exercises.grading import Marking
    from derivations.exercises.summary import matching, summary
    from symbolic.present.escape import printable
    from symbolic.present.sentences import counted
    from symbolic.workers import Crew

    sheet = load_sheet(source)
    export = read_export(answers, sheet.questions, columns, student, skip)
    marking = Marking(sheet, export, attempt)
    files = Files(sheet, answers, **destinations)
    files.check([person.id for person in export.attempts])
    click.echo(matching(marking))
    detail = Detail.FULL if files.feedback or files.gradescope else Detail.NONE
    crew = Crew(workers, progress())
    marks = marking.judge(crew, detail)
    # Read again, since the assistant may have saved decisions in the meantime.
    scripts = marking.scripts(marks, decisions := files.decisions())
    for fault in files.write(scripts, decisions, crew):
        click.echo(printable(fault), err=True)
    click.echo(f"\n{summary(scripts)}\n\nWrote {', '.join(map(str, files.written))}.")
    if pending := sum(len(script.pending) for script in scripts):
        click.echo(
            f"To review: {counted(pending, 'answer')}. Write the points in {files.review_list}, "
            "and run this again."
        )
        if files.canvas:
            click.echo(f"Until then, {files.canvas} has no grade for those students.")
