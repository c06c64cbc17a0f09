"""Tell whether kernels that moved at one sitting moved with the whole machine."""

import numpy as np

from warehouse.analysis.detector import SMALLEST_STEP
from warehouse.analysis.gaps import Floats

FEWEST_OPERATIONS = 3
"""Fewer that move together say nothing of the machine."""
_MOVED_PER_STILL = 3


def machine_parts(moves: Floats, errors: Floats, weights: Floats, usual: float) -> Floats | None:
    """The machine's part in each kernel's move, or None if the machine did not shift.

    It did if most kernels moved one way, or most of those that its noise reaches. `usual` is the
    move of those that are known to have moved. The arrays have one figure for each kernel, and
    `weights` tell how much of the sittings' shared noise reaches it.
    """
    sizes = moves * np.sign(usual)
    has_moved = sizes > np.maximum(2 * errors, SMALLEST_STEP / 2)
    is_still = ~has_moved & (abs(usual) - sizes > 2 * errors)
    if has_moved.sum() < FEWEST_OPERATIONS:
        return None
    patterns = [
        pattern
        for pattern in (np.ones(len(sizes)), weights)
        if pattern[has_moved].sum() > _MOVED_PER_STILL * pattern[is_still].sum()
    ]
    if not patterns:
        return None
    expected = min((_fitted(sizes, each) for each in patterns), key=lambda e: _misfit(sizes, e))
    allowed = np.maximum(3 * _misfit(sizes, expected), 5 * errors)
    is_own = np.abs(sizes - expected) > np.maximum(allowed, expected / 2)
    is_own &= (sizes > expected) | (sizes < -SMALLEST_STEP)
    parts: Floats = np.where(is_own, expected, sizes) * np.sign(usual)
    return parts


def _fitted(sizes: Floats, pattern: Floats) -> Floats:
    is_usable = np.isfinite(sizes) & (pattern > 0)
    ratios, weights = sizes[is_usable] / pattern[is_usable], pattern[is_usable]
    return float(np.quantile(ratios, 0.5, weights=weights, method="inverted_cdf")) * pattern


def _misfit(sizes: Floats, expected: Floats) -> float:
    return float(np.nanquantile(np.abs(sizes - expected), 0.8, method="lower"))
