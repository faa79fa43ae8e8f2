"""The options that every command which prints pages shares."""

from __future__ import annotations

import functools
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.present import Page
    from symbolic.proof import Derivation

SUFFIXES = {".txt": "text", ".tex": "latex", ".pdf": "latex", ".md": "markdown", ".json": "json"}
NOT_MADE = (".html", ".htm", ".doc", ".docx", ".odt", ".pptx", ".png", ".jpg", ".svg", ".ipynb")
WIDEST_TERMINAL = 120


@dataclass(frozen=True)
class Output:
    """How and where the user wants the pages."""

    format: str
    standalone: bool | None  # None leaves it to the command
    path: Path | None
    renames: dict[str, str]
    values: dict[str, str]
    brief: bool

    @property
    def is_pdf(self) -> bool:
        return self.path is not None and self.path.suffix.lower() == ".pdf"

    def derivations(
        self, derivations: Sequence[Derivation], title: str | None = None, inputs: Iterable = ()
    ) -> None:
        """Print or write the derivations' pages, or as JSON their proofs."""
        if self.format != "json":
            self.pages([derivation.page for derivation in derivations], title, inputs)
        elif self.renames or self.values:
            raise BadInput("JSON saves the proof as it was proved: leave out --rename and --set.")
        else:
            from symbolic.proof import dumps

            self.deliver(dumps(derivations).rstrip("\n") + "\n", inputs)

    def pages(self, pages: Sequence[Page], title: str | None = None, inputs: Iterable = ()) -> None:
        """Print or write the pages. `inputs` are the files read, which are never written over."""
        from symbolic.present import adapt, render

        if self.format == "json":
            raise BadInput("Only a proof can be saved as JSON: choose another --format.")
        pages = adapt(pages, rename=self.renames, values=self.values, brief=self.brief)
        standalone = self.is_pdf or bool(self.standalone)
        columns = min(shutil.get_terminal_size((100, 24)).columns, WIDEST_TERMINAL)
        self.deliver(render(pages, self.format, standalone, title, columns), inputs)

    def deliver(self, text: str, inputs: Iterable[Path | str] = ()) -> None:
        """Print or write text that is already rendered."""
        from symbolic.present import pdf, write

        if self.path is None:
            click.echo(text, nl=False)
        else:
            write(self.path, pdf(text) if self.is_pdf else text, inputs)
            click.echo(f"Wrote {self.path}", err=True)


def _pairs(ctx: click.Context, option: click.Parameter, texts: Sequence[str]) -> dict[str, str]:
    """Reads `a=10, alpha=2,3,4`: a comma starts a new pair only before a name and `=`."""
    pairs: dict[str, str] = {}
    for text in texts:
        for pair in re.split(r"[,;](?=[^,;=]+=)", text):
            name, _, value = map(str.strip, pair.partition("="))
            if not name or not value:
                raise click.BadParameter(f"{pair!r} is not of the form {option.metavar}.")
            if pairs.setdefault(name, value) != value:
                raise click.BadParameter(f"{name} is given twice.")
    return pairs


_FORMAT_OPTIONS = (
    click.option(
        "--format",
        type=click.Choice(["text", "latex", "beamer", "markdown", "json"], case_sensitive=False),
        help="By default what the suffix of -o suggests, else text.",
    ),
    click.option("--json", "as_json", is_flag=True, help="The same as --format json."),
    click.option(
        "--standalone/--fragment",
        default=None,
        help="A whole LaTeX document, or a fragment to put into your own.",
    ),
    click.option(
        "-o",
        "--output",
        "path",
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
        help="Write to this file. A name that ends in .pdf runs pdflatex.",
    ),
)
_PAGE_OPTIONS = (
    click.option(
        "--rename",
        "renames",
        multiple=True,
        metavar="OLD=NEW",
        callback=_pairs,
        help="Use your own notation: a=alpha,b=beta,mu=x.",
    ),
    click.option(
        "--set",
        "values",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_pairs,
        help="Make a worked example: a=10,b=2 or K=3 or alpha=2,3,4.",
    ),
    click.option("--brief/--full", help="Leave out the routine steps, or show all (the default)."),
)


def _format(asked: str | None, as_json: bool, standalone: bool | None, path: Path | None) -> str:
    if as_json and asked not in (None, "json"):
        raise click.UsageError(f"Give --json or --format {asked}, not both.")
    suffix = path.suffix.lower() if path else ""
    format = "json" if as_json else asked or SUFFIXES.get(suffix)
    if suffix in NOT_MADE and not format:
        raise BadInput(f"There is no {suffix} format. End {path} in one of {', '.join(SUFFIXES)}.")
    if suffix == ".pdf" and format not in ("latex", "beamer"):
        raise BadInput(f"A PDF is made from --format latex or beamer, not from {format}.")
    return format or ("latex" if standalone else "text")


def _with_output(options: Sequence[Any], command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which receives them as `output: Output`."""

    @functools.wraps(command)
    def with_output(
        format: str | None,
        as_json: bool,
        standalone: bool | None,
        path: Path | None,
        renames: dict[str, str] | None = None,
        values: dict[str, str] | None = None,
        brief: bool = False,
        **others: Any,
    ) -> None:
        path = None if path == Path("-") else path
        format = _format(format, as_json, standalone, path)
        output = Output(format, standalone, path, renames or {}, values or {}, brief)
        command(output=output, **others)

    for option in reversed(options):
        with_output = option(with_output)
    return with_output


format_options = functools.partial(_with_output, _FORMAT_OPTIONS)
output_options = functools.partial(_with_output, _FORMAT_OPTIONS + _PAGE_OPTIONS)
