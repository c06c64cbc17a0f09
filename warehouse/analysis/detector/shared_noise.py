"""The noise that the benchmarks of one sitting have in common."""

import math

import numpy as np

from warehouse.analysis.detector.robust import usual_spread
from warehouse.analysis.gaps import Floats

_CLIPPED_AT = 3
_SITTINGS_PER_PATTERN = 10


def shared_noise(residuals: Floats, kernels: list[slice]) -> Floats:
    """For each sitting and case, the part of its residual that the other kernels' foretell.

    Their leading principal components are the machine's state, which reaches each case with a
    weight of its own. A kernel has no say in the state that it is corrected by.
    """
    is_known = np.isfinite(residuals)
    scales = np.array([usual_spread(each[np.isfinite(each)]) for each in residuals.T])
    scores = np.clip(np.nan_to_num(residuals / scales), -_CLIPPED_AT, _CLIPPED_AT)
    scores = np.where(is_known, scores - scores.sum(axis=0) / is_known.sum(axis=0), 0)
    by_kernel = np.column_stack([scores[:, cases].mean(axis=1) for cases in kernels])
    by_kernel /= np.maximum(by_kernel.std(axis=0), 1e-9)
    patterns = _patterns(by_kernel)
    state = by_kernel @ patterns.T
    shared = np.zeros_like(residuals)
    for index, cases in enumerate(kernels):
        rows = is_known[:, cases].any(axis=1)
        others = (state - np.outer(by_kernel[:, index], patterns[:, index]))[rows]
        if rows.sum() >= _SITTINGS_PER_PATTERN * len(patterns) > 0:
            weights = np.linalg.lstsq(others, scores[rows, cases], rcond=None)[0]
            shared[rows, cases] = others @ weights * scales[cases]
    return shared


def _patterns(scores: Floats) -> Floats:
    """Those that are stronger than independent noise would make any (Marchenko and Pastur)."""
    sittings, kernels = scores.shape
    _, strengths, patterns = np.linalg.svd(scores, full_matrices=False)
    beyond_chance = int((strengths > math.sqrt(sittings) + math.sqrt(kernels)).sum())
    return patterns[: min(beyond_chance, sittings // _SITTINGS_PER_PATTERN)]
