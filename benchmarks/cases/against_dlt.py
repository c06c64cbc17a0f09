"""A first ingest and the night after it, against dlt and the earlier release."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from benchmarks import earlier_release
from benchmarks.bench import KERNELRANK, Bench, check_results
from benchmarks.earlier_release import COMMIT
from benchmarks.leaderboard import GrowingLeaderboard
from benchmarks.measure import (
    MB,
    Contender,
    Cost,
    Figure,
    copy_over,
    expect_results,
    in_turn,
    remove,
)
from connectors.sol_execbench.replies import WINDOW

KERNELS = 2000
NEW_A_CHANGED_KERNEL = 10


def first_ingest(bench: Bench) -> Iterator[Figure]:
    leaderboard = _first_night(bench)
    ours, dlt, earlier = _race(bench, leaderboard, bench.repeats)
    kernels = len(leaderboard.kernels)
    yield Figure(
        f"First ingest of {kernels * WINDOW:,} submissions ({kernels:,} kernels)",
        _compared(ours, dlt, earlier),
        "1.25 times as fast as dlt, under 700 MB",
        dlt.seconds >= 1.25 * ours.seconds and ours.peak_bytes < 700 * MB,
    )


def next_night(bench: Bench) -> Iterator[Figure]:
    leaderboard = _first_night(bench)
    state, start = bench.scratch / "race", bench.scratch / "race-start"
    if not state.exists():
        _race(bench, leaderboard, repeats=1)
    state.rename(start)
    changed = list(leaderboard.kernels)[::100]
    leaderboard.advance(NEW_A_CHANGED_KERNEL, changed)
    ours, dlt, earlier = _race(bench, leaderboard, bench.repeats, start)
    yield Figure(
        f"The next night, with {NEW_A_CHANGED_KERNEL} new submissions in each of "
        f"{len(changed)} kernels",
        _compared(ours, dlt, earlier),
        "3 times as fast as dlt",
        dlt.seconds >= 3 * ours.seconds,
    )


def _first_night(bench: Bench) -> GrowingLeaderboard:
    leaderboard = bench.leaderboard(KERNELS, nights=2)
    leaderboard.advance(WINDOW)
    return leaderboard


def _race(
    bench: Bench, leaderboard: GrowingLeaderboard, repeats: int, start: Path | None = None
) -> list[Cost]:
    """kernelrank, dlt and the earlier release, each from its copy in `start` or from nothing."""
    bench.require_dlt()
    bench.server.show(leaderboard.replies())
    ours, theirs, earlier = (bench.scratch / "race" / name for name in ("ours", "dlt", COMMIT))

    def restore(folder: Path) -> None:
        if start:
            copy_over(start / folder.name, folder)
        else:
            remove(folder)

    def check_dlt() -> None:
        with duckdb.connect(theirs / "baseline.duckdb", read_only=True) as connection:
            [(found,)] = connection.execute("SELECT count(*) FROM sol.ranks").fetchall()
        expect_results("dlt", found, leaderboard.results)

    def ingesting(name: str, program: Path, folder: Path) -> Contender:
        check = partial(check_results, folder, leaderboard.results)
        command = [program, *bench.ingest(folder)[1:]]
        return Contender(name, command, partial(restore, folder), check)

    with_dlt = (bench.dlt_python, "-m", "benchmarks.baseline.with_dlt", bench.server.url, theirs)
    contenders = [
        ingesting("kernelrank", KERNELRANK, ours),
        Contender("dlt", with_dlt, partial(restore, theirs), check_dlt),
        ingesting(COMMIT, earlier_release.installed(bench.work_dir), earlier),
    ]
    return in_turn(contenders, repeats)


def _compared(ours: Cost, dlt: Cost, earlier: Cost) -> str:
    return (
        f"{ours.against(dlt)} dlt, and {ours.against(earlier)} {COMMIT} "
        f"(kernelrank {ours}; dlt {dlt}; {COMMIT} {earlier})"
    )
