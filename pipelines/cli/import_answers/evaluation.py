from collections.abc import Iterator
from itertools import groupby

from connectors.local.evaluation import PROBLEM_NUMBER
from connectors.local.imports import Import
from pipelines.cli.import_answers.answer import Answer, Row, figure, some_of
from pipelines.cli.terminal import duration

SUSPICIOUS_SPEEDUP = 10
# Another unit is off by 1,000, and a true geometric mean is seldom beyond 10 either way.
IMPLAUSIBLE_MEAN = 100
# Level 1's 100 problems against level 3's 50 leave only about half unmatched.
SUSPICIOUS_UNMATCHED_SHARE = 1 / 3
NOISE = {True: "yes", False: "no", None: "unknown"}


def explain(held: Import, answer: Answer) -> None:
    key = held.name, held.level
    samples, scores = answer.rows("samples", *key), answer.rows("fast_p", *key)
    if others := sum(not sample["is_first"] for sample in samples):
        answer.warnings.append(
            f"this scores first samples; `kernelrank score` adds the {others:,} other samples"
        )
    speedups = answer.rows("speedups", *key)
    numbers = {sample["problem"] for sample in samples}
    unmatched = numbers - {row["problem"] for row in speedups}
    if len(unmatched) > SUSPICIOUS_UNMATCHED_SHARE * len(numbers):
        answer.warnings.append(
            f"{len(unmatched)} of the file's {len(numbers)} problem numbers have no baseline in "
            f"level {held.level} on {held.host}: is --level right?"
        )
    keys = (row["operation"].partition("/")[2] for row in answer.exclusions(held))
    present = numbers | {int(key) for key in keys if PROBLEM_NUMBER.fullmatch(key)}
    for mode, group in groupby(speedups, lambda row: row["baseline"]):
        rows = list(group)
        answer.say(f"Against {mode} on {held.baseline_source}/{held.host}:")
        answer.show(
            ["problem", "outcome", "baseline", "runtime", "speedup", "exceeds noise"],
            map(_cells, rows),
            text=2,
        )
        answer.warnings += [f"{mode}: {message}" for message in _warnings(rows, numbers, present)]
    for mode, group in groupby(scores, lambda row: row["baseline"]):
        rows = list(group)
        first = rows[0]
        if (mean := first["geomean_speedup"]) and max(mean, 1 / mean) > IMPLAUSIBLE_MEAN:
            answer.warnings.append(
                f"{mode}: a geometric mean speedup of {mean:.5g} suggests another unit, or other "
                "problem shapes. Runtimes and baselines were both read as milliseconds."
            )
        answer.say(
            f"Against {mode}: {first['correct']} of {first['problems']} problems correct and "
            f"timed; geometric mean speedup {figure(first['geomean_speedup'], '.5g') or 'none'}."
        )
        answer.show(
            ["p", "fast_p", "problems"],
            [(f"{r['p']:g}", f"{r['share']:.4g}", f"{r['fast']} of {r['problems']}") for r in rows],
        )


def _cells(row: Row) -> list[object]:
    return [
        row["operation"],
        row["outcome"],
        duration(row["baseline_ns"]),
        duration(row["latency_ns"]),
        figure(row["speedup"], ".4g"),
        None if row["speedup"] is None else NOISE[row["exceeds_noise"]],
    ]


def _warnings(rows: list[Row], readable: set[int], present: set[int]) -> Iterator[str]:
    """`present` has the number of each problem in the file, and `readable` those with a sample."""
    named = [row for row in rows if row["hardware"] and row["baseline_hardware"]]
    if differing := [row for row in named if row["hardware"] != row["baseline_hardware"]]:
        yield (
            f"the GPU differs: {len(differing)} results ran on "
            f"{some_of(row['hardware'] for row in differing)}, and their baselines on "
            f"{some_of(row['baseline_hardware'] for row in differing)}"
        )
    compared = [row for row in rows if row["speedup"] is not None]
    if unnamed := sum(not (row["hardware"] and row["baseline_hardware"]) for row in compared):
        yield f"for {unnamed} speedups one side names no GPU, so the two may differ"
    if edited := [row["operation"] for row in rows if row["predates_edit"]]:
        yield f"the baseline predates an edit of its problem, which has changed: {some_of(edited)}"
    if assumed := sum("problem_assumed" in row["baseline_flags"] for row in rows):
        yield (
            f"the problems' version is only assumed for {assumed} of {len(rows)} baselines "
            "(problem_assumed), so they may have timed other shapes. Import the timings again "
            "with --ref."
        )
    if any("retired" in row["baseline_flags"] for row in rows):
        yield "these baselines are retired: upstream deleted their file"
    if fast := [row for row in compared if row["speedup"] > SUSPICIOUS_SPEEDUP]:
        listed = ", ".join(f"{row['operation']} ({row['speedup']:.4g}×)" for row in fast)
        yield f"speedups over {SUSPICIOUS_SPEEDUP} often mean that work was skipped: {listed}"
    missing = [row["problem"] for row in rows if row["outcome"] == "missing"]
    if absent := [problem for problem in missing if problem not in present]:
        yield f"problems with no result count as failed: {some_of(absent)}"
    if unusable := [problem for problem in missing if problem in present]:
        yield f"problems without a readable first sample count as failed: {some_of(unusable)}"
    if untimed := [row["problem"] for row in rows if row["outcome"] == "not_timed"]:
        yield f"problems that are correct but have no runtime count as failed: {some_of(untimed)}"
    if unmatched := sorted(readable - {row["problem"] for row in rows}):
        yield f"problems without exactly one baseline leave the denominator: {some_of(unmatched)}"
