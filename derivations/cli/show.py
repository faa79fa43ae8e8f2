from dataclasses import replace

import click

from derivations import catalogue
from derivations.cli.output import Output, output_options
from derivations.cli.sources import is_file, load

BOOKLET = "Probability distributions, derived"


@click.command()
@click.argument("sources", nargs=-1, metavar="[ID | FILE.py | FILE.json]...")
@click.option("--all", "everything", is_flag=True, help="The whole library, as one booklet.")
@click.option("--lemmas", is_flag=True, help="Also every result that these cite.")
@click.option("--title", help="A title for the document.")
@output_options
def show(
    sources: tuple[str, ...], everything: bool, lemmas: bool, title: str | None, output: Output
) -> None:
    """Prove results and print their derivations.

    An ID comes from `derive list`; a family, such as beta, stands for all its results.
    FILE.py holds derivations of your own, and is run.
    FILE.json holds saved proofs, which are checked again.

    \b
    Examples:
      derive show beta.variance --format latex
      derive show beta.mean --rename a=alpha,b=beta,mu=x
      derive show beta.variance --set a=10,b=2 --brief
      derive show dirichlet.mean --set K=3 --format beamer -o slides.pdf
      derive show --all -o booklet.pdf
    """
    from symbolic.proof import with_lemmas

    if not sources and not everything:
        raise click.UsageError("Name a result or a file, or give --all. `derive list` lists them.")
    if everything:
        sources, title = (*catalogue.IDS, *sources), title or BOOKLET
        output = replace(output, standalone=output.standalone is not False)
    derivations = load(sources)
    if everything or lemmas:
        derivations = with_lemmas(derivations)
    output.derivations(derivations, title, inputs=[s for s in sources if is_file(s)])
