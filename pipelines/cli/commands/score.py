from pathlib import Path

import click

from pipelines.cli.analysis import scoring
from pipelines.cli.analysis.formats import format_option, render
from pipelines.cli.analysis.quantities import Quantity
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text


def _spans(_context: object, _option: object, texts: tuple[str, ...]) -> list[scoring.Span]:
    return [span for text in texts for span in scoring.spans(text)]


@click.command("score")
@click.argument("name")
@data_dir_option
@click.option("--baseline", metavar="MODE", help="Only against this mode, such as torch.")
@click.option("--level", "levels", type=int, multiple=True, help="Only this level. Repeatable.")
@click.option(
    "--problems",
    "only",
    metavar="LIST",
    multiple=True,
    callback=_spans,
    help="Only these problems, such as 1-50,60 in each level, or level2/1-50.",
)
@click.option(
    "--exclude",
    "without",
    metavar="LIST",
    multiple=True,
    callback=_spans,
    help="Leave these problems out.",
)
@click.option(
    "--p",
    "thresholds",
    type=Quantity("x"),
    multiple=True,
    default=(0, 0.5, 0.8, 1, 1.5, 2),
    show_default=True,
    help="The speedup for fast_p to exceed. Repeatable.",
)
@click.option(
    "--k",
    "ks",
    type=click.IntRange(min=1),
    multiple=True,
    help="Show pass@k for this k, in place of round values. Repeatable. JSON has every k.",
)
@format_option
@json_option
def command(
    name: str,
    data_dir: Path,
    baseline: str | None,
    levels: tuple[int, ...],
    only: list[scoring.Span],
    without: list[scoring.Span],
    thresholds: tuple[float, ...],
    ks: tuple[int, ...],
    style: str,
    as_json: bool,
) -> None:
    """Give an evaluation's fast_p and pass@k, for a paper.

    NAME is the name that `import eval` gave it.
    """
    with open_warehouse(data_dir) as connection:
        answer = scoring.score(
            connection,
            name,
            baseline=baseline,
            levels=levels,
            only=only,
            without=without,
            thresholds=list(thresholds),
        )
    if beyond := set(ks) - {row["k"] for row in answer["scores"]}:
        raise click.ClickException(f"no problem has the {min(beyond):,} samples that --k asks for")
    click.echo(json_text(answer) if as_json else render(scoring.blocks(answer, ks), style))
