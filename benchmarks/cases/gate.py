"""How often `check` fails a sound sitting, and how often it catches a slower kernel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks import planting
from benchmarks.bench import Bench
from benchmarks.cases.commits import COMMITS, HISTORIES, available_noise
from benchmarks.measure import Figure
from warehouse.analysis.checking.judgement import SITTINGS_TO_PASS, Outcome, judge_times

SLOWDOWNS = (2, 1.25)


class Rates(NamedTuple):
    false_alarms: float
    doubled: float
    quarter_slower: float

    def __str__(self) -> str:
        return (
            f"fails {self.false_alarms:.1%} of sound sittings; catches {self.doubled:.0%} of "
            f"doublings, and {self.quarter_slower:.0%} of kernels that are 25% slower"
        )


def check_rates(bench: Bench) -> Iterator[Figure]:
    noise, kind = available_noise()
    seeds = range(bench.seed, bench.seed + HISTORIES)
    found = rates(noise, seeds, COMMITS)
    yield Figure(
        f"`check` on each of {COMMITS} commits, for kernels of {kind} noise without a step",
        str(found),
        "at most 5%; 90% and 60%",
        found.false_alarms <= 0.05 and found.doubled >= 0.9 and found.quarter_slower >= 0.6,
    )
    for sittings in (30, SITTINGS_TO_PASS):
        yield Figure(f"The same with a history of {sittings}", str(rates(noise, seeds, sittings)))


def rates(noise: NDArray[np.float64], seeds: range, sittings: int, every: int = 1) -> Rates:
    """Each sitting is judged as it is, and with one kernel slowed by each of SLOWDOWNS."""
    trials = []
    for seed in seeds:
        times, steps = planting.plant(noise, COMMITS, seed)
        steady = times[[name for name in steps if not steps[name]]].to_numpy().T[:, None]
        for commit in range(SITTINGS_TO_PASS, COMMITS, every):
            kernels = steady[..., max(commit - sittings, 0) : commit + 1]
            trial = [any(each.outcome is Outcome.WORSE for each in judge_times(list(kernels)))]
            for factor in SLOWDOWNS:
                slowed, which = kernels.copy(), commit % len(kernels)
                slowed[which, :, -1] *= factor
                trial.append(judge_times(list(slowed))[which].outcome is Outcome.WORSE)
            trials.append(trial)
    return Rates(*np.mean(trials, axis=0).tolist())
