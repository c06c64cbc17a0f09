from pathlib import Path

import click

from pipelines.cli.finding import find_run
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text
from warehouse.answers import rows_as_dicts


@click.command("cite")
@click.argument("identifier", metavar="ID")
@data_dir_option
@json_option
def command(identifier: str, data_dir: Path, as_json: bool) -> None:
    """Print a BibTeX entry for one run. ID is whatever `show` takes."""
    with open_warehouse(data_dir) as connection:
        digest = find_run(connection, identifier)
        [citation] = rows_as_dicts(connection, "FROM citations WHERE run_digest = ?", [digest])
    if not citation["counts"]:
        click.echo("warning: this digest no longer counts. `kernelrank show` says why.", err=True)
    click.echo(json_text(citation) if as_json else citation["bibtex"])
