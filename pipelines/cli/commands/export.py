import re
from datetime import datetime
from pathlib import Path

import click

from pipelines.cli.options import as_of_option, data_dir_option, open_warehouse
from warehouse.export import COPY_OPTIONS, connectors_by_source, export
from warehouse.schema import Connection
from warehouse.shareable import has_imports
from warehouse.suggestions import suggestions
from warehouse.wording import visible


def _local_folder(_context: click.Context, _parameter: click.Parameter, text: str) -> Path:
    if re.match(r"[A-Za-z][\w+.-]*://", text):
        raise click.BadParameter(f"{text!r} is an address. Export to a folder, and upload that.")
    return Path(text).expanduser()


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False), callback=_local_folder)
@data_dir_option
@click.option(
    "--format", "form", type=click.Choice(list(COPY_OPTIONS)), default="parquet", show_default=True
)
@click.option(
    "--source",
    "named",
    metavar="SOURCE",
    multiple=True,
    help="Only this source; repeat it for several. Your imports are left out unless you name "
    "the source local.",
)
@as_of_option
def command(
    folder: Path, data_dir: Path, form: str, named: tuple[str, ...], as_of: datetime | None
) -> None:
    """Write the tables to DIR, with the manifests as JSON Lines, attribution and checksums.

    They replace an earlier export in DIR. Other files there are left alone.
    """
    with open_warehouse(data_dir, as_of, allow_files=True) as connection:
        sources = _sources(connection, named) if named else None
        files = export(connection, folder, form, sources)
        are_left_out = not named and has_imports(connection)
    for file in files:
        click.echo(visible(str(file)))
    if are_left_out:
        click.echo("Your imports are left out. --source local exports them.", err=True)


def _sources(connection: Connection, named: tuple[str, ...]) -> list[str]:
    """A connector's name, as `ingest` takes it, stands for the sources that only it gives."""
    connectors = connectors_by_source(connection)
    sources = []
    for name in named:
        meant = [each for each, by in connectors.items() if each == name or by == [name]]
        if not meant:
            offer = suggestions(name, connectors) or f". It has {', '.join(connectors)}."
            raise click.ClickException(f"the warehouse has no source {name!r}{offer}")
        sources += meant
    return sources
