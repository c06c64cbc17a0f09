from pathlib import Path

import click

from pipelines.cli.formats import warn
from pipelines.cli.options import data_dir_option, folder_to_write
from warehouse.wording import counted

url_argument = click.argument("url", envvar="KERNELRANK_BACKUP_URL")


@click.command("backup")
@url_argument
@data_dir_option
def command(url: str, data_dir: Path) -> None:
    """Copy what is new in the archive, and the watches, to URL.

    URL is a path or an address such as s3://bucket/kernelrank. The default is
    KERNELRANK_BACKUP_URL."""
    from pipelines.etl.backup import back_up

    folder = folder_to_write(data_dir)
    copied = back_up(folder, url)
    warn(copied.warnings)
    click.echo(f"Backed up {counted(copied.files, 'file')}, {copied.size / 1e6:,.1f} MB.")
