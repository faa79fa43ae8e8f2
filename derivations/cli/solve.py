from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import click

from derivations.cli.failure import Exit, Failure
from derivations.cli.formulas import TakesFormulas, given_option
from derivations.cli.output import Output, output_options

if TYPE_CHECKING:
    from symbolic.proof import Derivation
    from symbolic.tactics import CannotDerive, Model

OF_THE_DENSITY = ("normaliser", "mean", "variance", "mode", "entropy", "mgf")
OF_A_PARAMETER = ("fisher", "mle")
OF_A_PRIOR = ("posterior", "posterior_mean", "posterior_mode", "evidence", "predictive")
QUESTIONS = OF_THE_DENSITY + OF_A_PARAMETER + OF_A_PRIOR

Question = tuple[str, Callable[[], "Derivation"]]


def _known(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    asks = [ask.strip().lower() for text in texts for ask in text.split(",")]
    asks = [ask.replace("-", "_").replace(" ", "_").replace("izer", "iser") for ask in asks]
    for ask in asks:
        if ask not in QUESTIONS:
            raise click.BadParameter(f"{ask!r} is not one of {', '.join(QUESTIONS)}.")
    return list(dict.fromkeys(asks))


@click.command(cls=TakesFormulas)
@click.argument("density")
@click.option("--variable", default="x", show_default=True, help="The random variable.")
@given_option
@click.option(
    "--ask", "asks", multiple=True, metavar="QUESTION", callback=_known, help=", ".join(QUESTIONS)
)
@click.option("--moment", "orders", multiple=True, metavar="ORDER", help="Ask for E[x^ORDER].")
@click.option("--expect", "functions", multiple=True, metavar="G", help="Ask for E[G].")
@click.option("--parameter", help="The parameter to estimate. By default, each in turn.")
@click.option("--prior", help="A prior for the parameter, up to a constant.")
@click.option("--lemmas", is_flag=True, help="Also every result that the pages cite.")
@click.option("--title", help="A title for the document.")
@output_options
def solve(
    density: str,
    variable: str,
    given: tuple[str, ...],
    asks: list[str],
    orders: tuple[str, ...],
    functions: tuple[str, ...],
    parameter: str | None,
    prior: str | None,
    lemmas: bool,
    title: str | None,
    output: Output,
) -> None:
    """Derive and prove results for a density of your own.

    The givens state the support, and the range of each parameter.
    With no question, make a handout of all that can be derived.

    \b
    Examples:
      derive solve "lambda e^(-lambda x)" --given "x > 0" --given "lambda > 0" --ask variance
      derive solve "6 x (1-x)" --given "0 < x < 1" -o handout.pdf
      derive solve "p (1-p)^(k-1)" --variable k --given "k in NN" --given "0 < p < 1" \\
        --prior "1" --ask posterior
    """
    from symbolic.proof import with_lemmas
    from symbolic.tactics import CannotDerive, Model

    model = Model(density, variable, given)
    is_handout = not (asks or orders or functions)
    if is_handout:
        asks = [*OF_THE_DENSITY, *OF_A_PARAMETER, *OF_A_PRIOR * (prior is not None)]
    derivations, refusals = list["Derivation"](), dict[str, list[str]]()
    try:
        questions = list(_questions(model, asks, parameter, prior, is_handout))
    except CannotDerive as refusal:
        raise Failure(refusal.reason, Exit.UNDECIDED) from refusal
    questions += [(f"moment {order}", partial(model.moment, order)) for order in orders]
    questions += [(f"E[{g}]", partial(model.expectation, g)) for g in functions]
    for name, question in questions:
        try:
            derivation = question()
            if any(derivation.id == earlier.id for earlier in derivations):
                derivation = replace(derivation, id=f"{derivation.id}.{len(derivations) + 1}")
            derivations.append(derivation)
        except CannotDerive as refusal:
            text = refusal.reason if is_handout else _with_steps(refusal)
            refusals.setdefault(text, []).append(name)
    if derivations:
        output.derivations(with_lemmas(derivations) if lemmas else derivations, title)
    report = "\n".join(f"Not derived: {', '.join(names)}. {why}" for why, names in refusals.items())
    if refusals and not (is_handout and derivations):
        raise Failure(report, Exit.UNDECIDED)
    if refusals:
        click.echo(Failure(report).message, err=True)


def _questions(
    model: Model, asks: list[str], parameter: str | None, prior: str | None, is_handout: bool
) -> Iterator[Question]:
    for ask in asks:
        method = getattr(model, ask)
        if ask in OF_THE_DENSITY:
            yield ask, method
            continue
        names = [parameter] if parameter else list(model.parameters)
        if not names and not is_handout:
            raise click.UsageError(f"The density has no parameter, and {ask} needs one.")
        if ask in OF_A_PARAMETER:
            yield from ((f"{ask} of {name}", partial(method, name)) for name in names)
        elif prior is None or len(names) != 1:
            raise click.UsageError(f"{ask} needs --prior, and --parameter if there are several.")
        else:
            yield ask, partial(method, names[0], prior)


def _with_steps(refusal: CannotDerive) -> str:
    from symbolic.syntax import plain

    lines = [f"  {s.relation} {plain(s.line)}    [{s.reason}]" for s in refusal.steps]
    if not lines:
        return refusal.reason
    start = plain(refusal.steps[0].statement.children[0])
    return "\n".join([refusal.reason, "The steps so far:", f"  {start}", *lines])
