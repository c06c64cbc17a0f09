"""The level and the noise of series. A row holds one series' logarithms, with NaN for a gap."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from warehouse.analysis.detector import LASTING
from warehouse.analysis.gaps import Floats, counts, mean, quantile

_LEVEL_SITTINGS = 7
_FALSE_ALARMS = 0.02
_BURST_QUANTILE = 0.99
_HOST_QUANTILE = 0.97
_HOST_SITTINGS = 12
_SURPRISE_MARGIN = 1.5
# After n sittings, a series is not expected to outdo its largest burst by more than this over n.
_PATIENCE = 1000


class Levels(NamedTuple):
    """They differ while it is open whether the newest sittings began a new level."""

    low: Floats
    high: Floats


def without_gaps(history: Floats) -> Floats:
    """Each row's values moved to its end, in rows that are long enough to take a level from."""
    padded = np.pad(history, ((0, 0), (_LEVEL_SITTINGS, 0)), constant_values=np.nan)
    return np.take_along_axis(padded, np.argsort(np.isfinite(padded), kind="stable"), 1)


def noise_limits(history: Floats, largest_surprise: float) -> Floats:
    """For each series, the rise that noise is not expected to reach in any of them."""
    sittings = np.maximum(counts(history), 2)
    scatter, seen = _scatter_limits(history, sittings), excursions(history)
    margin = 1.4 + 6 / sittings
    own = np.fmax(scatter, margin * quantile(seen, _BURST_QUANTILE))
    # A series may not have shown its rare bursts yet, but the others tell how large those get.
    common = quantile(seen.ravel(), _HOST_QUANTILE) * np.sqrt(_HOST_SITTINGS / sittings)
    largest, second = two_largest_bursts(seen)
    surprises = np.sort(np.where(largest > np.fmax(scatter, margin * second), largest, 0))[::-1]
    tolerated = min(int((1 - _BURST_QUANTILE) * sittings.max()), len(surprises) - 1)
    surprise = min(_SURPRISE_MARGIN * surprises[tolerated], largest_surprise)
    borrowed = np.fmin(np.fmax(common, surprise), np.fmax(largest, scatter) * _PATIENCE / sittings)
    return np.asarray(np.fmax(own, borrowed))


def two_largest_bursts(seen: Floats) -> tuple[Floats, Floats]:
    """A burst is an excursion with those of its neighbours."""
    seen = np.nan_to_num(seen)
    distance = np.abs(np.arange(seen.shape[1]) - seen.argmax(axis=1)[:, None])
    return seen.max(axis=1), np.where(distance >= LASTING, seen, 0).max(axis=1)


def present_levels(history: Floats, limits: Floats) -> Levels:
    """The median of the newest sittings, or of those since a step."""
    newest = history[:, -_LEVEL_SITTINGS:]
    settled = quantile(newest)
    is_near_last = np.abs(newest - newest[:, -1:]) <= np.abs(newest - settled[:, None])
    is_since = np.logical_and.accumulate(is_near_last[:, ::-1], axis=1)[:, ::-1]
    recent = quantile(np.where(is_since, newest, np.nan))
    recent = np.where(np.abs(recent - settled) > limits / 2, recent, settled)
    has_lasted = (is_since.sum(axis=1) >= LASTING) & (np.abs(recent - settled) > limits)
    settled = np.where(has_lasted, recent, settled)
    return Levels(np.minimum(settled, recent), np.maximum(settled, recent))


def _scatter_limits(history: Floats, sittings: NDArray[np.int64]) -> Floats:
    """What everyday noise can reach, by the moves from one sitting to the next."""
    moves = np.abs(np.diff(history))
    # A move far beyond the usual is a step or a burst.
    usual = np.where(moves <= 5 * quantile(moves)[:, None], moves, np.nan)
    deviation = np.sqrt(mean(usual**2) / 2)
    # The tail of Student's t, in a closed form. Neighbouring moves share a sitting.
    freedom, odds = 0.75 * (sittings - 1), len(history) / _FALSE_ALARMS
    return np.asarray(deviation * np.sqrt(freedom * (odds ** (2 / freedom) - 1)))


def excursions(history: Floats) -> Floats:
    """How far each sitting lay outside the levels before, around and after it. A step has none."""
    width, length = _LEVEL_SITTINGS, history.shape[1]
    padded = np.pad(history, ((0, 0), (width, width)), constant_values=np.nan)
    medians = quantile(sliding_window_view(padded, width, axis=1))
    levels = [medians[:, start : start + length] for start in (0, width // 2 + 1, width + 1)]
    return np.abs(history - np.clip(history, np.min(levels, axis=0), np.max(levels, axis=0)))
