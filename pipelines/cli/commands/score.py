from pathlib import Path
from typing import Any

import click

from pipelines.cli import score_comparison_text, score_text
from pipelines.cli.formats import format_option, print_answer
from pipelines.cli.options import data_dir_option, json_option, open_warehouse, quantity
from warehouse.analysis.score_comparison import ScoreComparison, compare_scores
from warehouse.analysis.scoring import THRESHOLDS, Choice, Scores, score, spans
from warehouse.errors import BadArgument


def _problems(_context: object, _option: object, texts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(span.typed for span in spans(texts))
    except BadArgument as error:
        raise click.BadParameter(str(error)) from None


@click.command("score")
@click.argument("name")
@click.argument("others", metavar="[NAME]...", nargs=-1)
@data_dir_option
@click.option("--baseline", metavar="MODE", help="Only against this mode, such as torch.")
@click.option("--level", type=int, multiple=True, help="Only this level. Repeatable.")
@click.option(
    "--problems",
    metavar="LIST",
    multiple=True,
    callback=_problems,
    help="Only these problems, such as 1-50,60 in each level, or level2/1-50.",
)
@click.option(
    "--exclude", metavar="LIST", multiple=True, callback=_problems, help="Leave these problems out."
)
@click.option(
    "--p",
    type=quantity("x"),
    multiple=True,
    default=THRESHOLDS,
    show_default=True,
    help="The speedup for fast_p to exceed. Repeatable.",
)
@click.option(
    "--k",
    type=click.IntRange(min=1),
    multiple=True,
    help="Show pass@k for this k, in place of round values. Repeatable. JSON has every k.",
)
@format_option
@json_option
def command(
    name: str, others: tuple[str, ...], data_dir: Path, style: str, as_json: bool, **options: Any
) -> None:
    """Give an evaluation's fast_p and pass@k, for a paper.

    NAME is the name that `import eval` gave it. Several are set side by side, with a paired test
    of each difference in fast_p.
    """
    choice = Choice(**{option: value for option, value in options.items() if value != ()})
    answer: Scores | ScoreComparison
    with open_warehouse(data_dir) as connection:
        if others:
            answer = compare_scores(connection, [name, *others], choice)
            blocks = score_comparison_text.blocks(answer, options["k"])
        else:
            answer = score(connection, name, choice)
            blocks = score_text.blocks(answer, options["k"])
    print_answer(answer, blocks, style, as_json)
