"""A screenful on an evaluation: its scores, and each reason to doubt them, once."""

import shlex
from collections.abc import Iterator
from itertools import groupby

from connectors.local.evaluation import PROBLEM_NUMBER
from connectors.local.imports import Import
from pipelines.cli.analysis.doubts import SUSPICIOUS_SPEEDUP, is_far_off, likeness, unknown_version
from pipelines.cli.analysis.formats import a_few, five_digits
from pipelines.cli.import_answers._level import level_hint
from pipelines.cli.import_answers.answer import Answer, Row

# Another unit is off by 1,000, and a true geometric mean is seldom beyond 10 either way.
IMPLAUSIBLE_MEAN = 100
# Level 1's 100 problems against level 3's 50 leave only about half unmatched.
SUSPICIOUS_UNMATCHED_SHARE = 1 / 3


def explain(held: Import, answer: Answer) -> None:
    key = held.name, held.level
    samples, speedups = answer.rows("samples", *key), answer.rows("speedups", *key)
    scores, left_out = answer.rows("fast_p", *key), answer.rows("left_out", *key)
    [file] = held.files.values()
    version = file.problems.description if file.problems else None
    lines = [
        f"Baselines: {held.baseline_source}/{held.host}. Problems: {version or 'version unknown'}.",
        *_scores(scores),
        *_omissions(left_out),
    ]
    if left_out and not scores:
        hosts = a_few(row["host"] for row in answer.rows("matching_hosts", held.scope))
        lines.append(
            "No score: no baseline is left. "
            + (f"These hosts timed this version: {hosts}." if hosts else "Import your own timings.")
        )
    answer.say(*lines)
    answer.say(
        f"For more, run `kernelrank score {shlex.quote(held.name)}` or `kernelrank compare`.",
        "The views `evaluation_speedups` and `evaluation_pairs` have each problem.",
    )
    numbers = {sample["problem"] for sample in samples}
    keys = (row["operation"].partition("/")[2] for row in answer.exclusions(held))
    present = numbers | {int(key) for key in keys if PROBLEM_NUMBER.fullmatch(key)}
    fits = answer.rows("level_fits", held.scope)
    if hint := level_hint(held, numbers, fits, SUSPICIOUS_UNMATCHED_SHARE):
        answer.warnings.append(f"{hint}: is --level right?")
    if version is None:
        answer.warnings += unknown_version(speedups)
    answer.warnings += likeness(speedups)
    answer.warnings += _plausibility(scores, speedups, is_version_known=version is not None)
    answer.warnings += _gaps(samples, speedups, left_out, present)


def _scores(scores: list[Row]) -> Iterator[str]:
    for mode, group in groupby(scores, lambda row: row["baseline"]):
        first, *_ = rows = list(group)
        yield (
            f"{mode}: {first['correct']} of {first['problems']} problems correct and timed; "
            f"geometric mean speedup {five_digits(first['geomean_speedup'])}."
        )
        shares = ", ".join(f"{row['share']:.4g} (>{row['p']:g})" for row in rows)
        yield f"  fast_p: {shares}"


def _omissions(left_out: list[Row]) -> Iterator[str]:
    for reason, group in groupby(left_out, lambda row: row["why_left_out"]):
        names = [row["problem"] or row["operation"] for row in group]
        yield f"{len(names)} left out, as {reason}: {a_few(names)}"


def _plausibility(scores: list[Row], rows: list[Row], is_version_known: bool) -> Iterator[str]:
    """Of the first mode that gives cause, since the others would repeat it."""
    for score in scores:
        if (mean := score["geomean_speedup"]) and max(mean, 1 / mean) > IMPLAUSIBLE_MEAN:
            yield (
                f"{score['baseline']}: a geometric mean speedup of {five_digits(mean)} suggests "
                "another unit, or other problem shapes. Both sides were read as milliseconds."
            )
            break
    if not is_version_known and is_far_off(rows):
        return
    for mode, group in groupby(rows, lambda row: row["baseline"]):
        if fast := [row for row in group if (row["speedup"] or 0) > SUSPICIOUS_SPEEDUP]:
            fast.sort(key=lambda row: -row["speedup"])
            listed = a_few(f"{row['operation']} ({row['speedup']:.4g}×)" for row in fast)
            yield (
                f"{mode}: speedups over {SUSPICIOUS_SPEEDUP} often mean that work was skipped: "
                + listed
            )
            return


def _gaps(
    samples: list[Row], rows: list[Row], left_out: list[Row], present: set[int]
) -> Iterator[str]:
    """`present` has the number of each problem in the file, readable or not."""
    if others := sum(not sample["is_first"] for sample in samples):
        yield f"this scores first samples; `kernelrank score` adds the {others:,} other samples"
    missing = [row["problem"] for row in rows if row["outcome"] == "missing"]
    if absent := [problem for problem in missing if problem not in present]:
        yield f"problems with no result count as failed: {a_few(absent)}"
    if unusable := [problem for problem in missing if problem in present]:
        yield f"problems without a readable first sample count as failed: {a_few(unusable)}"
    if untimed := [row["problem"] for row in rows if row["outcome"] == "not_timed"]:
        yield f"problems that are correct but have no runtime count as failed: {a_few(untimed)}"
    numbers = {sample["problem"] for sample in samples}
    numbers -= {row["problem"] for row in left_out if row["evaluated_operation"]}
    unmatched: set[int] = set()
    for _, group in groupby(rows, lambda row: row["baseline"]):
        unmatched |= numbers - {row["problem"] for row in group}
    if unmatched:
        yield (
            "problems without exactly one baseline leave the denominator: "
            + a_few(sorted(unmatched))
        )
