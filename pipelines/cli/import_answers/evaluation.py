"""A screenful on an evaluation: its scores, and each reason to doubt them, once."""

import shlex
from collections.abc import Iterator
from itertools import groupby

from connectors.local.evaluation import PROBLEM_NUMBER
from connectors.local.imports import Import
from pipelines.cli.import_answers._level import level_hint
from pipelines.cli.import_answers.answer import Answer, Row, figure, some_of

SUSPICIOUS_SPEEDUP = 10
# Another unit is off by 1,000, and a true geometric mean is seldom beyond 10 either way.
IMPLAUSIBLE_MEAN = 100
# Level 1's 100 problems against level 3's 50 leave only about half unmatched.
SUSPICIOUS_UNMATCHED_SHARE = 1 / 3
NOISE = {True: "yes", False: "no", None: "unknown"}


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
        hosts = some_of(row["host"] for row in answer.rows("matching_hosts", held.scope))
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
    if speedups and version is None:
        answer.warnings += _unknown_version(speedups)
    answer.warnings += _likeness(speedups)
    answer.warnings += _plausibility(scores, speedups, is_version_known=version is not None)
    answer.warnings += _gaps(samples, speedups, left_out, present)


def _scores(scores: list[Row]) -> Iterator[str]:
    for mode, group in groupby(scores, lambda row: row["baseline"]):
        first, *_ = rows = list(group)
        yield (
            f"{mode}: {first['correct']} of {first['problems']} problems correct and timed; "
            f"geometric mean speedup {figure(first['geomean_speedup'], '.5g') or 'none'}."
        )
        shares = ", ".join(f"{row['share']:.4g} (>{row['p']:g})" for row in rows)
        yield f"  fast_p: {shares}"


def _omissions(left_out: list[Row]) -> Iterator[str]:
    for reason, group in groupby(left_out, lambda row: row["why_left_out"]):
        names = [row["problem"] or row["operation"] for row in group]
        yield f"{len(names)} left out, as {reason}: {some_of(names)}"


def _is_far_off(rows: list[Row]) -> bool:
    """A kernel may be ten times as fast as PyTorch. Much of a level is so for other reasons."""
    speedups = [row["speedup"] for row in rows if row["speedup"]]
    fast = [row for row in rows if (row["speedup"] or 0) > SUSPICIOUS_SPEEDUP]
    return len({row["problem"] for row in fast}) > 2 and len(fast) > len(speedups) / 3


def _unknown_version(rows: list[Row]) -> Iterator[str]:
    if _is_far_off(rows):
        yield (
            f"over a third of the speedups exceed {SUSPICIOUS_SPEEDUP}, so the baselines probably "
            "timed a different version of the problems. Name the one that was evaluated with --ref."
        )
        return
    yield "results are paired by number alone. Name the problems' version with --ref."
    if edited := [row["operation"] for row in rows if row["predates_edit"]]:
        yield f"the baseline predates an edit of its problem, which has changed: {some_of(edited)}"


def _likeness(rows: list[Row]) -> Iterator[str]:
    """How the two sides may differ in more than the kernel. A problem has a row for each mode."""
    if assumed := sum("problem_assumed" in row["baseline_flags"] for row in rows):
        yield (
            f"the problems' version is only assumed for {assumed} of {len(rows)} baselines "
            "(problem_assumed). Import the timings again with --ref."
        )
    if any("retired" in row["baseline_flags"] for row in rows):
        yield "these baselines are retired: upstream deleted their file"
    if any(row["predates_l2_flush"] for row in rows):
        yield (
            "the baselines were timed by the older method: only since 2025-12-15 does KernelBench "
            "flush the L2 cache before each trial."
        )
    yield from _precisions(rows)
    named = [row for row in rows if row["hardware"] and row["baseline_hardware"]]
    if differing := [row for row in named if row["hardware"] != row["baseline_hardware"]]:
        yield (
            f"the GPU differs: {len({row['problem'] for row in differing})} results ran on "
            f"{some_of(row['hardware'] for row in differing)}, and their baselines on "
            f"{some_of(row['baseline_hardware'] for row in differing)}"
        )
    if unnamed := {
        row["problem"]
        for row in rows
        if row["speedup"] and not (row["hardware"] and row["baseline_hardware"])
    }:
        yield f"for {len(unnamed)} speedups one side names no GPU, so the two may differ"


def _precisions(rows: list[Row]) -> Iterator[str]:
    own = rows[0]["precision"] if rows else None
    theirs = [row["baseline_precision"] for row in rows]
    if own and (others := [each for each in theirs if each not in (None, own)]):
        yield f"the precisions differ: {own} here, and {some_of(others)} in the baselines"
    elif rows and (own is None or None in theirs):
        unknown = ["the evaluation (--precision)"] * (own is None)
        unknown += ["the baselines"] * (None in theirs)
        yield (
            f"the precision of {' and of '.join(unknown)} is unknown. KernelBench's stock scripts "
            "time baselines in bf16 but evaluate in fp32."
        )


def _plausibility(scores: list[Row], rows: list[Row], is_version_known: bool) -> Iterator[str]:
    """Of the first mode that gives cause, since the others would repeat it."""
    for score in scores:
        if (mean := score["geomean_speedup"]) and max(mean, 1 / mean) > IMPLAUSIBLE_MEAN:
            yield (
                f"{score['baseline']}: a geometric mean speedup of {mean:.5g} suggests another "
                "unit, or other problem shapes. Both sides were read as milliseconds."
            )
            break
    if not is_version_known and _is_far_off(rows):
        return
    for mode, group in groupby(rows, lambda row: row["baseline"]):
        if fast := [row for row in group if (row["speedup"] or 0) > SUSPICIOUS_SPEEDUP]:
            fast.sort(key=lambda row: -row["speedup"])
            listed = some_of(f"{row['operation']} ({row['speedup']:.4g}×)" for row in fast)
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
        yield f"problems with no result count as failed: {some_of(absent)}"
    if unusable := [problem for problem in missing if problem in present]:
        yield f"problems without a readable first sample count as failed: {some_of(unusable)}"
    if untimed := [row["problem"] for row in rows if row["outcome"] == "not_timed"]:
        yield f"problems that are correct but have no runtime count as failed: {some_of(untimed)}"
    numbers = {sample["problem"] for sample in samples}
    numbers -= {row["problem"] for row in left_out if row["evaluated_operation"]}
    unmatched: set[int] = set()
    for _, group in groupby(rows, lambda row: row["baseline"]):
        unmatched |= numbers - {row["problem"] for row in group}
    if unmatched:
        yield (
            "problems without exactly one baseline leave the denominator: "
            + some_of(sorted(unmatched))
        )
