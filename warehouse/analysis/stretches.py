"""A long history is searched in overlapping stretches, so a new sitting changes only the last."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

_LENGTH = 500
_OVERLAP = 100
"""On each side of a seam. The detector judges a step by no more sittings than that."""
_FEWEST_IN_OVERLAP = 50
_SEAM_WIDTH = 25


def stretches(is_known: NDArray[np.bool_]) -> list[range]:
    """Of the rows of a table that has a column for each series."""
    length = len(is_known)
    seams = [at for at in range(_LENGTH, length - _OVERLAP, _LENGTH) if _may_cut(is_known, at)]
    starts, ends = [0, *(at - _OVERLAP for at in seams)], [*(at + _OVERLAP for at in seams), length]
    return list(map(range, starts, ends))


def _may_cut(is_known: NDArray[np.bool_], at: int) -> bool:
    """Not where a series that goes on has too few figures nearby to show a step."""
    crosses = is_known[: at + _SEAM_WIDTH].any(axis=0) & is_known[at - _SEAM_WIDTH :].any(axis=0)
    for near, far in (
        (is_known[at - _OVERLAP : at], is_known[: at - _OVERLAP]),
        (is_known[at : at + _OVERLAP], is_known[at + _OVERLAP :]),
    ):
        if (crosses & far.any(axis=0) & (near.sum(axis=0) < _FEWEST_IN_OVERLAP)).any():
            return False
    return True


def handover(later: range, steps: Collection[int]) -> int:
    """The row from which the later of two stretches counts. It is as far as can be from the rows
    where either has found a step, since the two can put one step in different rows."""
    seam = later.start + _OVERLAP
    rows = range(seam - _SEAM_WIDTH, seam + _SEAM_WIDTH + 1)
    return max(rows, key=lambda row: min((abs(row - 0.5 - at) for at in steps), default=0))
