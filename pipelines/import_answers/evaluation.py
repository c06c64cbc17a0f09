from collections.abc import Iterator
from itertools import groupby

from connectors.local.imports import Import
from pipelines.import_answers.answer import Answer, Row, figure, some_of
from pipelines.terminal import duration

SUSPICIOUS_SPEEDUP = 10
NOISE = {True: "yes", False: "no", None: "unknown"}


def explain(held: Import, answer: Answer) -> None:
    key = held.name, held.level
    samples, scores = answer.rows("samples", *key), answer.rows("fast_p", *key)
    if others := sum(sample["sample_id"] != 0 for sample in samples):
        answer.warnings.append(
            f"only sample 0 is scored; {others:,} other samples are in `evaluation_samples`"
        )
    speedups = answer.rows("speedups", *key)
    for mode, group in groupby(speedups, lambda row: row["baseline"]):
        rows = list(group)
        answer.say(f"Against {mode} on {held.baseline_source}/{held.host}:")
        answer.show(
            ["problem", "outcome", "baseline", "runtime", "speedup", "exceeds noise"],
            map(_cells, rows),
            text=2,
        )
        answer.warnings += [f"{mode}: {message}" for message in _warnings(rows, samples)]
    for mode, group in groupby(scores, lambda row: row["baseline"]):
        rows = list(group)
        first = rows[0]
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


def _warnings(rows: list[Row], samples: list[Row]) -> Iterator[str]:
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
    if any("retired" in row["baseline_flags"] for row in rows):
        yield "these baselines are retired: upstream deleted their file"
    if fast := [row for row in compared if row["speedup"] > SUSPICIOUS_SPEEDUP]:
        listed = ", ".join(f"{row['operation']} ({row['speedup']:.4g}×)" for row in fast)
        yield f"speedups over {SUSPICIOUS_SPEEDUP} often mean that work was skipped: {listed}"
    if missing := [row["problem"] for row in rows if row["outcome"] == "missing"]:
        yield f"problems without a readable sample 0 count as failed: {some_of(missing)}"
    if untimed := [row["problem"] for row in rows if row["outcome"] == "not_timed"]:
        yield f"problems that are correct but have no runtime count as failed: {some_of(untimed)}"
    if unmatched := sorted({s["problem"] for s in samples} - {row["problem"] for row in rows}):
        yield f"problems without exactly one baseline leave the denominator: {some_of(unmatched)}"
