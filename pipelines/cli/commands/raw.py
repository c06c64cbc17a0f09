import re
import sys
from pathlib import Path

import click

from pipelines.cli.options import data_dir_option
from warehouse.wording import visible

SHOWN_HASHES = 5


@click.command("raw")
@click.argument("typed", metavar="SHA256")
@data_dir_option
def command(typed: str, data_dir: Path) -> None:
    """Print an archived reply or file, byte for byte.

    SHA256 is its hash, or the start of it, as `show` and the column raw_sha256 give it.
    """
    from pipelines.etl.folder import DataFolder

    prefix = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{1,64}", prefix):
        raise click.UsageError(f"{typed!r} is not a SHA-256 hash in hexadecimal, nor its start")
    archive = DataFolder(data_dir).archive
    if not archive.root.is_dir():
        raise click.ClickException(f"{data_dir} has no archive. Name another --data-dir.")
    found = archive.hashes_starting_with(prefix)
    if not found:
        raise click.ClickException(
            f"nothing in {archive.root} has a hash that starts with {prefix}. Take it from the "
            "column raw_sha256, not from a run's digest. If you did, run `kernelrank verify`."
        )
    if len(found) > 1:
        listing = "\n".join(found[:SHOWN_HASHES])
        raise click.ClickException(f"{len(found):,} hashes start with {prefix}, as in:\n{listing}")
    content = archive.get(found[0])
    if sys.stdout.isatty():
        click.echo("\n".join(map(visible, content.decode(errors="backslashreplace").split("\n"))))
    else:
        click.echo(content, nl=False)
