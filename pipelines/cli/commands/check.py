from pathlib import Path
from typing import Any

import click

from pipelines.cli import check_text
from pipelines.cli.formats import format_option, print_answer
from pipelines.cli.options import (
    GATE_FAILED,
    data_dir_option,
    json_option,
    open_warehouse,
    percent_option,
)
from warehouse.analysis.checking.checked import FAILED
from warehouse.wording import visible


@click.command("check")
@click.argument("name", metavar="HOST[@COMMIT][:IMPLEMENTATION]")
@data_dir_option
@percent_option(
    "--max-slowdown",
    "Fail a kernel that is slower than its level by more than this, whatever its noise.",
)
@percent_option(
    "--max-memory", "Fail a kernel whose peak memory is above its level by more than this."
)
@click.option(
    "--require-all/--allow-missing",
    help="Whether to fail if a result is missing or was not timed again. By default it does not.",
)
@click.option("--gpu", metavar="NAME", help="Take only the results of this card, such as H100.")
@format_option
@json_option
def command(data_dir: Path, style: str, as_json: bool, **asked: Any) -> None:
    """Judge one sitting by those before it, and exit with 3 if a kernel became worse.

    Without @COMMIT, it is the newest commit, or a branch's sitting if that was imported last. Where
    the history is too short or the machine too unsteady, it says that it cannot tell, and exits
    with 0.
    """
    from warehouse.analysis.checking.check import check

    with open_warehouse(data_dir) as connection:
        answer = check(connection, **asked)
    print_answer(answer, check_text.blocks(answer), style, as_json)
    if answer.verdict == FAILED:
        click.echo(f"The check failed: {visible(answer.summary)}", err=True)
        raise SystemExit(GATE_FAILED)
