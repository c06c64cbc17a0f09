"""Histories with real noise and steps that are known, and a score for what a detector finds."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Places = dict[str, list[int]]
"""By series, the number of each commit that begins a new level."""

KERNELS = 56
_BLOCK, _SHORTEST_LEVEL, _COMMITS_A_STEP, _NEAR = 3, 12, 330, 2


class Planted(NamedTuple):
    times: pd.DataFrame
    """In nanoseconds, with a row for each commit."""
    steps: Places


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return f"precision {self.precision:.2f}, recall {self.recall:.2f}, F1 {self.f1:.2f}"


def real_noise(data_js: Path) -> NDArray[np.float64]:
    """The logarithms of a github-action-benchmark history, less their running medians."""
    [commits] = json.loads(data_js.read_text().partition("=")[2])["entries"].values()
    table = pd.DataFrame([{b["name"]: b["value"] for b in each["benches"]} for each in commits])
    logs = table.dropna(axis=1, thresh=len(table) * 9 // 10).dropna().apply(np.log)
    return (logs - logs.rolling(21, center=True, min_periods=1).median()).to_numpy()


def invented_noise() -> NDArray[np.float64]:
    """With heavy tails, and a part that the kernels share."""
    draw = np.random.default_rng(0)
    own, shared = draw.standard_t(3, (330, KERNELS)), draw.standard_t(3, (330, 1))
    return (own + shared * draw.random(KERNELS)) * draw.lognormal(-4.5, 0.8, KERNELS)


def plant(noise: NDArray[np.float64], commits: int, seed: int) -> Planted:
    """Blocks of whole commits are drawn from the noise, which keeps bursts and what kernels share.
    A series gets one step in 330 commits on average, of 3% to 100% either way."""
    draw = np.random.default_rng(seed)
    starts = draw.integers(len(noise) - _BLOCK + 1, size=commits // _BLOCK + 1)
    logs = noise[(starts[:, None] + np.arange(_BLOCK)).ravel()[:commits]]
    steps: Places = {}
    for column in range(logs.shape[1]):
        count = draw.poisson(commits / _COMMITS_A_STEP)
        gaps = np.sort(draw.integers(commits - (count + 1) * _SHORTEST_LEVEL, size=count))
        places = steps[f"kernel_{column}"] = (
            gaps + _SHORTEST_LEVEL * np.r_[1 : count + 1]
        ).tolist()
        for place in places:
            size = np.exp(draw.uniform(*np.log(np.log([1.03, 2]))))
            logs[place:, column] += draw.choice([-size, size])
    return Planted(pd.DataFrame(50_000 * np.exp(logs), columns=list(steps)), steps)


def write_csv(times: pd.DataFrame, path: Path) -> None:
    """A commit's name is its number, in seven digits."""
    first = datetime(2020, 1, 1, tzinfo=UTC)
    commits = times.assign(
        commit=[f"{number:07}" for number in times.index],
        date=[(first + timedelta(hours=6 * number)).isoformat() for number in times.index],
    )
    rows = commits.melt(["commit", "date"], var_name="name", value_name="time_ns")
    rows.to_csv(path, index=False, float_format="%.1f")


def score(found: Places, planted: Places) -> Score:
    """Planted steps are far apart, so nothing that is found is near two of them."""
    hits = sum(
        any(abs(place - each) <= _NEAR for each in found.get(name, []))
        for name, places in planted.items()
        for place in places
    )
    claimed, true = (sum(map(len, each.values())) for each in (found, planted))
    return Score(hits / max(claimed, 1), hits / true, 2 * hits / (claimed + true))
