"""A screenful on an evaluation: its scores, and each reason to doubt them, once."""

import shlex
from collections.abc import Iterator
from itertools import groupby

from connectors.local.imports import Import
from pipelines.cli.formats import five_digits, notes
from pipelines.cli.import_answers.answer import Answer
from warehouse.analysis.scoring import Caveat, merged_caveats
from warehouse.answers import Row
from warehouse.wording import counted


def explain(held: Import, answer: Answer) -> None:
    key = held.name, held.level
    [file] = held.files.values()
    [passes], scores = answer.rows("pass_at_1", *key), answer.rows("fast_p", *key)
    host = f"{held.baseline_source}/{held.host}" if held.host else "none"
    version = file.problems.description if file.problems else "version unknown"
    answer.say(
        f"Baselines: {host}. Problems: {version}.",
        f"pass@1: {passes['share']:.1%} of {counted(passes['problems'], 'problem')}.",
        *_scores(scores),
    )
    if caveats := merged_caveats([Caveat(**row) for row in answer.rows("caveats", *key)]):
        answer.blocks.append(notes(caveats))
    answer.say(
        f"For more, run `kernelrank score {shlex.quote(held.name)}` or `kernelrank compare`.",
        "The view `evaluation_speedups` has each problem's speedup.",
    )


def _scores(scores: list[Row]) -> Iterator[str]:
    for mode, group in groupby(scores, lambda row: row["baseline"]):
        first, *_ = rows = list(group)
        yield (
            f"{mode}: {first['correct']} of {first['problems']} problems correct and timed; "
            f"geometric mean speedup {five_digits(first['geomean_speedup'])}."
        )
        shares = ", ".join(f"{row['share']:.4g} (>{row['p']:g})" for row in rows)
        yield f"  fast_p: {shares}"
