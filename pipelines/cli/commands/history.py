from dataclasses import asdict
from pathlib import Path

import click

from pipelines.cli import history_text
from pipelines.cli.formats import format_option, render
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text
from warehouse.analysis.history import history


@click.command("history")
@click.argument("host")
@click.argument("operation", required=False)
@data_dir_option
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=30,
    show_default=True,
    help="How many of its newest sittings a series shows, besides its steps. JSON has all.",
)
@format_option
@json_option
def command(
    host: str, operation: str | None, data_dir: Path, limit: int, style: str, as_json: bool
) -> None:
    """List the commits at which a kernel's time or memory changed for good.

    HOST is the name that you imported under, or liger/ci, and may end in :IMPLEMENTATION.
    With an OPERATION, this also shows its figures sitting by sitting.
    """
    with open_warehouse(data_dir) as connection:
        answer = history(connection, host, operation)
    blocks = history_text.blocks(answer, limit)
    click.echo(json_text(asdict(answer)) if as_json else render(blocks, style))
