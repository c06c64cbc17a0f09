from dataclasses import asdict
from pathlib import Path

import click

from pipelines.cli import comparison_text, table_comparison_text
from pipelines.cli.formats import format_option, print_answer
from pipelines.cli.options import (
    GATE_FAILED,
    data_dir_option,
    json_option,
    limit_option,
    open_warehouse,
    percent_option,
)
from pipelines.cli.pages import check_page_target, discard_page, write_page
from warehouse.analysis.compared_tables import TableComparison
from warehouse.analysis.comparison import compare
from warehouse.analysis.gate import Limits
from warehouse.wording import visible


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A run with a wrong option has failed too, and must not leave an earlier verdict."""
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            super().parse_args(lenient, given)
            discard_page(lenient.params.get("out"))
            raise


@click.command("compare", cls=_Command)
@click.argument("base")
@click.argument("new")
@data_dir_option
@percent_option(
    "--max-slowdown", "Exit 3 if any operation and implementation is slower than this in NEW."
)
@percent_option(
    "--max-mean-slowdown",
    "Exit 3 if NEW is slower than this by the geometric mean of a card's pairs.",
)
@percent_option(
    "--max-memory",
    "Exit 3 if the peak memory of any operation and implementation grew by more than this.",
)
@click.option(
    "--require-all/--allow-missing",
    default=None,
    help="Whether a gate fails if NEW lacks a result that passed in BASE. By default it does.",
)
@click.option("--gpu", metavar="NAME", help="Take only the results of this card, such as H100.")
@click.option("--same-gpu", is_flag=True, help="Leave out pairs that ran on different cards.")
@click.option(
    "--operation", metavar="NAME", help="Of frameworks' versions, take one operation, such as gemm."
)
@click.option(
    "--dtype", metavar="TYPE", help="Of frameworks' versions, take one type, such as bfloat16."
)
@limit_option(5, "The most rows in each list. JSON has every row, except for frameworks' versions.")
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
    require_all: bool | None,
    gpu: str | None,
    same_gpu: bool,
    operation: str | None,
    dtype: str | None,
    limit: int,
    out: Path | None,
    style: str,
    as_json: bool,
    **maxima: float | None,
) -> None:
    """Tell whether NEW is faster than BASE, workload by workload.

    Each is an evaluation, a trace, a host or HOST@COMMIT, and may end in :IMPLEMENTATION. Two bare
    hosts pair each implementation with itself. `kernelrank hosts` lists the names.

    Or both are a framework's version on a system, such as h200_sxm/vllm/0.24.0. They are paired by
    shape, and each operation and type has a figure of its own.

    Any --max option makes it a gate, which also fails if something stopped passing or is missing.
    """
    if out:
        check_page_target(out, data_dir)
        discard_page(out)
    if require_all is not None and all(each is None for each in maxima.values()):
        flag = "--require-all" if require_all else "--allow-missing"
        raise click.UsageError(f"{flag} needs --max-slowdown, --max-mean-slowdown or --max-memory")
    limits = Limits(**maxima, require_all=require_all)
    with open_warehouse(data_dir) as connection:
        answer = compare(connection, base, new, limits, gpu, same_gpu, limit, operation, dtype)
    if isinstance(answer, TableComparison):
        blocks = table_comparison_text.blocks(answer)
    else:
        blocks = comparison_text.blocks(answer, limit)
    print_answer(answer, blocks, style, as_json)
    if out:
        from pipelines.report import render_comparison

        write_page(render_comparison(asdict(answer)), out)
    if answer.gate and not answer.gate.passed:
        click.echo(f"The gate failed: {visible(answer.gate.verdict)}", err=True)
        raise SystemExit(GATE_FAILED)
    if not (answer.operations or answer.gate):
        raise click.ClickException("nothing to pair: no workload has a time on both sides")
