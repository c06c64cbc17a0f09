"""A history of commits: how well its steps are found, and how its import grows."""

import json
import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import kernelrank
from benchmarks import planting
from benchmarks.bench import KERNELRANK, Bench, first_row
from benchmarks.measure import (
    ROOT,
    Command,
    Contender,
    Figure,
    copy_over,
    expect_results,
    in_turn,
    remove,
)
from benchmarks.real_input import REFERENCE

_DATA_JS = REFERENCE / "series/cuda-jl.data.js"
_OTAVA: Command = [ROOT / ".venv-bench/otava/bin/python", "-m", "benchmarks.baseline.with_otava"]
COMMITS, HISTORIES = 332, 4


def planted_steps(bench: Bench) -> Iterator[Figure]:
    noise, kind = available_noise()
    csv, out, data_dir = (bench.scratch / name for name in ("steps.csv", "steps.json", "steps"))
    planted: planting.Places = {}
    ours: planting.Places = {}
    theirs: planting.Places = {}
    our_seconds = their_seconds = 0.0
    for seed in range(bench.seed, bench.seed + HISTORIES):
        times, steps = planting.plant(noise, COMMITS, seed)
        planting.write_csv(times.add_suffix(f"_{seed}"), csv)
        planted |= {f"{name}_{seed}": places for name, places in steps.items()}
        remove(data_dir)
        our_seconds += _cpu_seconds(_importing(csv, data_dir))
        for step in kernelrank.history("box", data_dir=data_dir).steps:
            ours.setdefault(step.operation, []).append(int(str(step.commit)))
        their_seconds += _cpu_seconds([*_OTAVA, csv, out])
        theirs |= json.loads(out.read_text())
    score = planting.score(ours, planted)
    count = sum(map(len, planted.values()))
    yield Figure(
        f"Finding {count} steps that were planted in {len(planted)} series of {kind} noise",
        f"{score}; {our_seconds / HISTORIES:.1f} CPU s a history, with its import",
        "F1 0.87, precision 0.9",
        score.f1 >= 0.87 and score.precision >= 0.9,
    )
    yield Figure(
        "The same with Apache Otava, as it comes",
        f"{planting.score(theirs, planted)}; {their_seconds / HISTORIES:.1f} CPU s a history",
    )


def long_history(bench: Bench) -> Iterator[Figure]:
    noise, _ = available_noise()
    times = planting.plant(noise, 10 * COMMITS + 1, bench.seed).times
    data_dir, start = bench.scratch / "commits", bench.scratch / "commits-start"

    def importing(name: str, first: int, end: int) -> Contender:
        csv = bench.scratch / f"{name}.csv"
        planting.write_csv(times[first:end], csv)
        restore = partial(copy_over, start, data_dir) if first else partial(remove, data_dir)
        check = partial(_check_runs, data_dir, times[:end].size)
        return Contender(name, _importing(csv, data_dir), restore, check)

    contenders = [importing("short", 0, COMMITS), importing("long", 0, 10 * COMMITS)]
    short, long = in_turn(contenders, bench.repeats)
    copy_over(data_dir, start)
    [one] = in_turn([importing("one-more", 10 * COMMITS, len(times))], bench.repeats)
    work = f"`import bench` of {COMMITS} commits of {times.shape[1]} kernels"
    yield Figure(work, str(short), "under 15 s", short.seconds < 15)
    slower, larger = long.seconds / short.seconds, long.peak_bytes / short.peak_bytes
    yield Figure(
        f"The same of {10 * COMMITS:,} commits",
        f"{slower:.1f} times the time and {larger:.1f} times the memory ({long})",
        "at most 10 times",
        max(slower, larger) <= 10,
    )
    yield Figure("Adding one commit to those", str(one), "under 5 s", one.seconds < 5)


def available_noise() -> tuple[NDArray[np.float64], str]:
    if _DATA_JS.exists():
        return planting.real_noise(_DATA_JS), "CUDA.jl's"
    return planting.invented_noise(), "invented"


def _importing(csv: Path, data_dir: Path) -> Command:
    return [KERNELRANK, "import", "bench", csv, "--host", "box", "--data-dir", data_dir]


def _cpu_seconds(command: Command) -> float:
    """In user and in system mode."""
    before = sum(os.times()[2:4])
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def _check_runs(data_dir: Path, expected: int) -> None:
    expect_results(data_dir, first_row(data_dir, "SELECT count(*) FROM runs")[0], expected)
