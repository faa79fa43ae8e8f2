import json
from dataclasses import replace
from pathlib import Path

import click

from derivations.cli.output import Output, output_options
from symbolic.terms.outcomes import BadInput


@click.command()
@click.argument("source", metavar="[SHEET]", required=False)
@click.option("--solutions", is_flag=True, help="The worked solutions.")
@click.option("--hints", is_flag=True, help="The handout with its hints.")
@click.option("--student", metavar="ID", help="With the numbers drawn for this student.")
@click.option(
    "--roster",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A table of students: -o sheets/quiz.pdf then writes sheets/quiz-ID.pdf for each.",
)
@output_options
def sheet(
    source: str | None,
    solutions: bool,
    hints: bool,
    student: str | None,
    roster: Path | None,
    output: Output,
) -> None:
    """Print an exercise sheet, or its worked solutions.

    SHEET is a TOML file, or the name of a shipped sheet. Without it, those are listed.

    \b
    Examples:
      derive sheet beta
      derive sheet quiz.toml -o handout.pdf
      derive sheet quiz.toml --solutions --format latex
      derive sheet quiz.toml --roster class.csv -o handouts/quiz.pdf
    """
    from derivations.exercises import load_sheet, shipped_sheets
    from derivations.exercises.exports import read_roster
    from derivations.exercises.reports import file_names
    from symbolic.present.escape import printable

    if source is None:
        shipped = {name: load_sheet(name) for name in shipped_sheets()}
        if output.format == "json":
            entries = [{"id": n, "title": s.title, "exercises": len(s)} for n, s in shipped.items()]
            lines = [json.dumps(entries, indent=2)]
        elif output.format == "text":
            lines = [f"{n:<20}{len(s):>3} exercises  {s.title}" for n, s in shipped.items()]
        else:
            raise click.UsageError(f"Name a file, or one of the sheets {', '.join(shipped)}.")
        output.deliver("\n".join(lines) + "\n")
        return
    if output.values or output.renames:
        raise BadInput("Answers are marked in the sheet's own symbols and numbers: edit those.")
    loaded = load_sheet(source)
    for exercise in loaded:
        for formula in exercise.unread:
            note = f"{exercise.id}: {formula} cannot be read, and is shown as it was typed."
            click.echo(printable(note), err=True)
    inputs = [path for path in (loaded.path, roster) if path]

    def deliver(output: Output, id: str | None, drawn_for: str | None) -> None:
        own = loaded.for_student(drawn_for) if drawn_for else loaded
        title = own.title + ": solutions" * solutions + (f" ({id})" if id else "")
        if output.format == "json":
            output.deliver(own.json(solutions, hints), inputs)
        else:
            output.pages(own.pages(solutions, hints), title, inputs)

    if not roster:
        deliver(output, student, student)
        if not student and (drawn := [exercise.id for exercise in loaded if exercise.draw]):
            advice = "For each student's own, give --student or --roster."
            click.echo(f"The numbers in {', '.join(drawn)} are a sample. {advice}", err=True)
        return
    if student or not (path := output.path):
        raise click.UsageError("--roster needs -o FILE, and no --student.")
    students = read_roster(roster)
    names = file_names(person.id for person in students)
    path.parent.mkdir(parents=True, exist_ok=True)
    for person in students:
        own_path = path.with_name(f"{path.stem}-{names[person.id]}{path.suffix}")
        deliver(replace(output, path=own_path), person.id, person.known_as)
