from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipelines.cli.commands import rebuild
from pipelines.cli.commands.backup import url_argument
from pipelines.cli.formats import warn
from pipelines.cli.options import data_dir_option, folder_to_write
from warehouse.wording import counted

if TYPE_CHECKING:
    from pipelines.etl.merging import Age


@click.command("restore")
@url_argument
@data_dir_option
@click.option(
    "--own-nights",
    type=click.Choice(["older", "newer"]),
    help="Whether the folder's nights are older or newer than the back-up's, if a clock leaves "
    "that in doubt.",
)
@click.pass_context
def command(context: click.Context, url: str, data_dir: Path, own_nights: "Age | None") -> None:
    """Merge the back-up at URL into the folder, mend what is damaged, and publish.

    Newer nights in the folder are kept. The default URL is KERNELRANK_BACKUP_URL."""
    from pipelines.etl.backup import restore

    folder = folder_to_write(data_dir)
    with folder.lock():
        copied = restore(folder, url, own_nights)
        warn(copied.warnings)
        click.echo(f"Restored {counted(copied.files, 'file')}, {copied.size / 1e6:,.1f} MB.")
        context.invoke(rebuild.command, data_dir=data_dir, accept_loss=False)
