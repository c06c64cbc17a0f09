"""What the kernels of a sitting share: one shift, which reaches each with a weight of its own."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from warehouse.analysis.gaps import Floats, counts, mean, quantile

FEWEST_KERNELS = 5
_BASELINE_SITTINGS = 15
_ROUNDS = 3
_TINY = 1e-4


def shared_shifts(kernels: Floats) -> Floats:
    """One for each column, of which the last is the sitting to judge. Too few kernels have none."""
    moved = _off_baseline(kernels)
    shifts = _weighted_median(moved, np.ones(len(moved)))
    for _ in range(_ROUNDS):
        weight, error = _fit(moved[:, :-1], shifts[:-1])
        # Those that follow the machine most surely say most, but never a few of them alone.
        sureness = np.maximum(weight, 0) / error
        say = np.minimum(sureness, np.sort(sureness)[-FEWEST_KERNELS:][0])
        weight = np.maximum(weight, _TINY)
        typical = _weighted_median(weight[:, None], say)
        shifts = _weighted_median(moved / weight[:, None], say) * typical
    return shifts


def weights(series: Floats, shifts: Floats) -> tuple[Floats, Floats]:
    """How much of a shift reaches each series, by the sittings before the last, and its error."""
    return _fit(_off_baseline(series)[:, :-1], shifts[:-1])


def _off_baseline(series: Floats) -> Floats:
    history = series[:, :-1]
    width = min(_BASELINE_SITTINGS, history.shape[1])
    medians = quantile(sliding_window_view(history, width, axis=1))
    return series - np.pad(medians, ((0, 0), (width // 2, width - width // 2)), mode="edge")


def _fit(moved: Floats, shifts: Floats) -> tuple[Floats, Floats]:
    """A robust line through zero. Where the history tells little, the weight stays near 1."""
    known = np.isfinite(moved)
    trust, values = known.astype(float), np.nan_to_num(moved)
    variance = np.nan_to_num(mean(moved**2)) + _TINY**2
    for _ in range(_ROUNDS):
        evidence = trust @ shifts**2 + variance
        weight = ((trust * values) @ shifts + variance) / evidence
        left = moved - weight[:, None] * shifts
        variance = np.nan_to_num(1.5 * quantile(np.abs(left))) ** 2 + _TINY**2
        trust = known / (1 + np.nan_to_num(left) ** 2 / (9 * variance[:, None]))
    return weight, np.sqrt(variance / evidence)


def _weighted_median(values: Floats, say: Floats) -> Floats:
    """Of each column. A tie goes to the lower value, so half of the kernels are no machine."""
    order = np.argsort(values, axis=0)
    ordered = np.take_along_axis(values, order, 0)
    votes = np.cumsum(say[order] * np.isfinite(ordered), axis=0)
    middle = np.argmax(votes >= votes[-1] / 2 - 1e-9, axis=0)
    median = ordered[middle, np.arange(values.shape[1])]
    return np.where(counts(values.T) >= FEWEST_KERNELS, median, 0.0)
