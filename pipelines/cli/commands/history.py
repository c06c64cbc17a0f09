from pathlib import Path

import click

from pipelines.cli import history_text
from pipelines.cli.formats import format_option, print_answer
from pipelines.cli.options import data_dir_option, json_option, limit_option, open_warehouse
from warehouse.analysis.history import history


@click.command("history")
@click.argument("host")
@click.argument("operation", required=False)
@data_dir_option
@limit_option(
    30, "How many of its newest sittings a series shows, besides its steps. JSON has all."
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
    print_answer(answer, history_text.blocks(answer, limit), style, as_json)
