"""Cut one series of logarithms into levels. ruptures proposes cuts, and each must pass a test."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from ruptures import KernelCPD

from warehouse.analysis.detector import FEWEST_SITTINGS, LASTING, SMALLEST_STEP
from warehouse.analysis.detector.robust import (
    inner_mean,
    log_density,
    median,
    middle,
    persistence,
    running_median,
    spread,
    usual_spread,
)
from warehouse.analysis.gaps import Floats

_ALWAYS_A_BURST = 4
"""A level that is no longer than this, and then returns to the one before, did not last."""
_LONGEST_BURST = 10
"""In a series that has other bursts."""
REACH = 100
"""The most sittings on each side that a cut is judged by."""
_WINDOW, _OVERLAP = 200, 50
_PENALTY = 12.0
"""For each cut that ruptures proposes, in variances of the noise."""
_CAUTION = 20
"""Raises the bar, as if each series had this many times as many places for a cut."""


class Cut(NamedTuple):
    start: int
    """Where the old level begins, or REACH before the cut."""
    at: int
    end: int
    size: float
    margin: int
    """By how many sittings noise may have misplaced it."""


def find_cuts(series: Floats, tries: int = 1) -> list[Cut]:
    """`tries` is the number of series in which a false cut would be the same false step."""
    if len(series) < FEWEST_SITTINGS or np.ptp(running_median(series, LASTING)) < SMALLEST_STEP:
        return []
    needed = math.sqrt(2 * math.log(_CAUTION * tries * len(series)))
    places = sorted({*_proposed(series), *_jumps(series)})
    while places:
        cuts = _placed(series, _pruned(series, places, needed))
        if len(cuts) == len(places):
            return [cut for cut in cuts if abs(cut.size) >= SMALLEST_STEP / 2]
        places = [cut.at for cut in cuts]
    return []


def residuals(series: Floats, places: list[int]) -> Floats:
    levels = pairwise([0, *places, len(series)])
    return np.concatenate([series[a:b] - median(series[a:b]) for a, b in levels])


def _proposed(series: Floats) -> list[int]:
    """Generously, and with outliers pulled in."""
    smooth = running_median(series, 15)
    limit = 1.5 * usual_spread(np.diff(series)) / math.sqrt(2)
    clipped = smooth + np.clip(series - smooth, -limit, limit)
    signal = (clipped - clipped[0]) / (spread(np.diff(clipped)) / math.sqrt(2))
    # The search is quadratic, so a long series is searched by pairs and in windows.
    stride = 1 if len(series) <= _WINDOW else 2
    signal = signal[: len(signal) // stride * stride].reshape(-1, stride).mean(axis=1)
    places = []
    for start in range(0, max(1, len(signal) - _OVERLAP), _WINDOW - _OVERLAP):
        search = KernelCPD(min_size=LASTING).fit(signal[start : start + _WINDOW])
        places += [(start + int(at)) * stride for at in search.predict(pen=_PENALTY / stride)[:-1]]
    return places


def _jumps(series: Floats) -> list[int]:
    """The edges of levels that are too short to outlast the clipping."""
    least = max(SMALLEST_STEP, 2.5 * spread(np.diff(series), spared=3))
    jumps = np.abs(np.diff(running_median(series, 2 * LASTING - 1)))
    return [int(at) + 1 for at in np.flatnonzero(jumps >= least)]


def _pruned(series: Floats, places: list[int], needed: float) -> list[int]:
    """Drop the weakest cut, and judge its neighbours anew, until all pass."""
    left = residuals(series, places)
    noise, needed = spread(left), needed * persistence(left, len(places) + 1)
    edges = [0, *places, len(series)]

    def strength(index: int) -> float:
        if any(_is_burst(series, edges, level, left) for level in (index - 1, index)):
            return 0
        start, at, end = _within_reach(*edges[index - 1 : index + 2])
        return _evidence(series, start, at, end, noise) / needed

    strengths = [strength(index) for index in range(1, len(edges) - 1)]
    while strengths and (weakest := min(strengths)) < 1:
        gone = strengths.index(weakest)
        del strengths[gone], edges[gone + 1]
        for index in range(max(0, gone - 2), min(len(strengths), gone + 2)):
            strengths[index] = strength(index + 1)
    return edges[1:-1]


def _is_burst(series: Floats, edges: list[int], level: int, left: Floats) -> bool:
    """Whether a level is too short to have lasted. That takes longer in a series whose residuals,
    `left`, go as far in runs of their own."""
    length, last = edges[level + 1] - edges[level], len(edges) - 2
    if length > _LONGEST_BURST:
        return False
    before, own, after = (
        median(series[edges[each] : edges[each + 1]])
        for each in (level - 1 if level else 1, level, level + 1 if level < last else last - 1)
    )
    if abs(after - before) >= min(abs(own - before), abs(own - after)) / 2:
        return False
    is_as_far = left / (own - (before + after) / 2) > 0.6
    longest = int(np.diff(np.flatnonzero(np.r_[True, ~is_as_far, True])).max()) - 1
    return length <= max(3 * longest * (longest > 1), _ALWAYS_A_BURST * (0 < level < last))


def _evidence(series: Floats, start: int, at: int, end: int, noise: float) -> float:
    """In standard errors, by the better of two tests. Ranks see a small step among outliers, but
    need many sittings. The size needs few, and must be the clearer the fewer they are."""
    old, new = np.sort(series[start:at]), np.sort(series[at:end])
    size = abs(middle(new) - middle(old))
    shorter = min(len(old), len(new))
    if size < SMALLEST_STEP or shorter < 2 or not LASTING <= at <= len(series) - LASTING:
        # It fails, but of two such cuts side by side the smaller should go first.
        return size / (1 + size)
    pairs, total = len(old) * len(new), len(old) + len(new)
    above = (old.searchsorted(new, "left").sum() + old.searchsorted(new, "right").sum()) / 2
    by_rank = abs(above - pairs / 2) / math.sqrt(pairs * (total + 1) / 12)
    # A median jumps when a series with two usual values has a few more of one.
    size = min(size, abs(inner_mean(new) - inner_mean(old)))
    by_size = size / noise * math.sqrt(pairs / total) / (1.2 + 2.4 / shorter)
    # A short series tells little of its own noise.
    return float(max(by_rank, by_size / (1 + (5 / len(series)) ** 2)))


def _placed(series: Floats, places: list[int]) -> list[Cut]:
    """Move each cut to where it is likeliest, given the shape of the series' own noise."""
    if not places:
        return []
    # The sittings beside a misplaced cut must not vouch for themselves.
    beside = [at + offset for at in places for offset in (-1, 0)]
    likelihood = log_density(np.delete(residuals(series, places), beside))
    edges, margins = [0, *places, len(series)], []
    for index in range(1, len(edges) - 1):
        start, at, end = _within_reach(*edges[index - 1 : index + 2])
        near, old, new = series[start:end], median(series[start:at]), median(series[at:end])
        fits = np.cumsum(likelihood(near - old) - likelihood(near - new))[1:-2]
        chances = np.cumsum(np.exp(fits - fits.max()))
        first, middle, last = chances.searchsorted(chances[-1] * np.array([0.025, 0.5, 0.975]))
        edges[index] = start + 2 + int(middle)
        margins.append(int(max(middle - first, last - middle)))
    cuts = []
    for index, margin in enumerate(margins):
        start, at, end = _within_reach(*edges[index : index + 3])
        size = median(series[at:end]) - median(series[start:at])
        cuts.append(Cut(start, at, end, size, min(margin, at - start - 1, end - at - 1)))
    return cuts


def _within_reach(start: int, at: int, end: int) -> tuple[int, int, int]:
    return max(start, at - REACH), at, min(end, at + REACH)
