"""How the two sides of a speedup may differ in more than the kernel.

The rows are those of evaluation_speedups, where a problem has one for each baseline mode.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from pipelines.cli.analysis.formats import a_few

_Row = dict[str, Any]
SUSPICIOUS_SPEEDUP = 10
OLDER_METHOD = (
    "timed by the older method: only since 2025-12-15 does KernelBench flush the L2 cache before "
    "each trial."
)
_NAME_THE_VERSION = "Name the version that was evaluated with `import eval --ref`."


def is_far_off(rows: list[_Row]) -> bool:
    """A kernel may be ten times as fast as PyTorch. Much of a level is so for other reasons."""
    speedups = [row["speedup"] for row in rows if row["speedup"]]
    fast = [row for row in rows if (row["speedup"] or 0) > SUSPICIOUS_SPEEDUP]
    return _problems(fast) > 2 and len(fast) > len(speedups) / 3


def unknown_version(rows: list[_Row]) -> Iterator[str]:
    if is_far_off(rows):
        yield (
            f"over a third of the speedups exceed {SUSPICIOUS_SPEEDUP}, so the baselines probably "
            f"timed a different version of the problems. {_NAME_THE_VERSION}"
        )
        return
    if rows:
        yield f"results are paired by number alone. {_NAME_THE_VERSION}"
    if edited := [row["operation"] for row in rows if row["predates_edit"]]:
        yield f"the baseline predates an edit of its problem, which has changed: {a_few(edited)}"


def likeness(rows: list[_Row]) -> Iterator[str]:
    if assumed := sum("problem_assumed" in row["baseline_flags"] for row in rows):
        yield (
            f"the problems' version is only assumed for {assumed} of {len(rows)} baselines "
            "(problem_assumed). Import the timings again with --ref."
        )
    if any("retired" in row["baseline_flags"] for row in rows):
        yield "these baselines are retired: upstream deleted their file"
    if any(row["predates_l2_flush"] for row in rows):
        yield f"the baselines were {OLDER_METHOD}"
    yield from precisions([(row["precision"], row["baseline_precision"]) for row in rows])
    named = [row for row in rows if row["hardware"] and row["baseline_hardware"]]
    if differing := [row for row in named if row["hardware"] != row["baseline_hardware"]]:
        yield (
            f"the GPU differs: {_problems(differing)} results ran on "
            f"{a_few(row['hardware'] for row in differing)}, and their baselines on "
            f"{a_few(row['baseline_hardware'] for row in differing)}"
        )
    if unnamed := _problems(
        row for row in rows if row["speedup"] and not (row["hardware"] and row["baseline_hardware"])
    ):
        yield f"for {unnamed} speedups one side names no GPU, so the two may differ"


def precisions(pairs: list[tuple[str | None, str | None]]) -> Iterator[str]:
    """Each pair is the evaluation's precision and its baseline's."""
    if differing := [(own, other) for own, other in pairs if own and other and own != other]:
        here, there = map(a_few, zip(*differing, strict=True))
        yield f"the precisions differ: {here} here, and {there} in the baselines"
    unknown = ["the evaluation (--precision)"] * any(own is None for own, _ in pairs)
    unknown += ["the baselines"] * any(other is None for _, other in pairs)
    if unknown:
        yield (
            f"the precision of {' and of '.join(unknown)} is unknown. KernelBench's stock scripts "
            "time baselines in bf16 but evaluate in fp32."
        )


def _problems(rows: Iterable[_Row]) -> int:
    return len({(row["level"], row["problem"]) for row in rows})
