from pathlib import Path

import click

from pipelines.cli.options import data_dir_option
from pipelines.etl.text import visible
from warehouse.export import COPY_OPTIONS, export
from warehouse.store import Store


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@data_dir_option
@click.option(
    "--format", "form", type=click.Choice(list(COPY_OPTIONS)), default="parquet", show_default=True
)
def command(folder: Path, data_dir: Path, form: str) -> None:
    """Write the tables to DIR, with the manifests as JSON Lines, attribution and checksums."""
    with Store(data_dir).read(allow_files=True) as connection:
        files = export(connection, folder, form)
    for file in files:
        click.echo(visible(str(file)))
