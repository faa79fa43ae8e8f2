import json

import click

from derivations import catalogue


@click.command()
@click.option("--json", "as_json", is_flag=True, help='A list of objects with "id" and "title".')
def list(as_json: bool) -> None:
    """List the library's results, in teaching order."""
    titles = {id: catalogue.title(id) for id in catalogue.IDS}
    if as_json:
        entries = [{"id": id, "title": title} for id, title in titles.items()]
        click.echo(json.dumps(entries, indent=2))
        return
    width = max(map(len, titles))
    for id, title in titles.items():
        click.echo(f"{id:{width}}  {title}")
