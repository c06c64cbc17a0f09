from pathlib import Path

import click

from pipelines.cli.analysis import comparison, comparison_text
from pipelines.cli.analysis.formats import Grid, counted, format_option, render, warn
from pipelines.cli.analysis.quantities import Quantity
from pipelines.cli.analysis.sides import find_sides
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.pages import check_page_target, write_page
from pipelines.cli.terminal import json_text

_GATE_FAILED = 3


@click.command("compare")
@click.argument("base")
@click.argument("new")
@data_dir_option
@click.option(
    "--max-slowdown",
    type=Quantity("%"),
    metavar="PERCENT",
    help="Exit 3 if NEW is slower than this by geometric mean, or if anything stopped passing.",
)
@click.option(
    "--require-all",
    is_flag=True,
    help="With --max-slowdown, also exit 3 if something that passed in BASE cannot be paired.",
)
@click.option("--same-gpu", is_flag=True, help="Leave out pairs that ran on different cards.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="The most rows in each list. JSON has every row.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the comparison as one HTML page that works offline.",
)
@format_option
@json_option
def command(
    base: str,
    new: str,
    data_dir: Path,
    max_slowdown: float | None,
    require_all: bool,
    same_gpu: bool,
    limit: int,
    out: Path | None,
    style: str,
    as_json: bool,
) -> None:
    """Tell whether NEW is faster than BASE, workload by workload.

    Each is an evaluation, a trace, a host, or HOST:IMPLEMENTATION. Two bare hosts pair each
    implementation with itself. `kernelrank hosts` lists the names.
    """
    if require_all and max_slowdown is None:
        raise click.UsageError("--require-all needs --max-slowdown")
    if out:
        check_page_target(out, data_dir)
    with open_warehouse(data_dir) as connection:
        answer = comparison.compare(connection, *find_sides(connection, base, new), limit, same_gpu)
    if not (answer["pairs"] or answer["began_passing"] or answer["stopped_passing"]):
        warn(answer["warnings"])
        raise click.ClickException(
            f"nothing to pair: {comparison_text.reasons(answer['unpaired'])}"
        )
    if max_slowdown is not None:
        answer["gate"] = comparison.gate(answer, max_slowdown, require_all)
        if not require_all and (lost := comparison.unchecked(answer)):
            answer["warnings"].append(
                f"the gate does not cover {counted(lost, 'result')} of the base that passed and "
                "could not be paired; see --require-all"
            )
    blocks = list(comparison_text.blocks(answer, limit))
    # Whoever reads the Markdown in a pull request does not see standard error.
    if style == "markdown" and answer["warnings"]:
        blocks.append(Grid("Warnings", ["warning"], [[each] for each in answer["warnings"]]))
    click.echo(json_text(answer) if as_json else render(blocks, style))
    warn(answer["warnings"])
    if out:
        from warehouse.report import render_comparison

        write_page(render_comparison(answer), out)
    if answer["gate"] and answer["gate"]["failures"]:
        click.echo(f"The gate failed: {'; '.join(answer['gate']['failures'])}.", err=True)
        raise SystemExit(_GATE_FAILED)
    if not answer["pairs"]:
        raise click.ClickException("nothing to pair: no workload has a time on both sides")
