"""Statistics of arrays in which NaN stands for a sitting without a figure."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def quantile(values: Floats, share: float = 0.5) -> Floats:
    """Along the last axis and without the gaps. NumPy's own takes a Python loop for that."""
    ordered = np.sort(values, axis=-1)
    place = share * np.maximum(counts(values) - 1, 0)[..., None]
    below, above = (
        np.take_along_axis(ordered, near(place).astype(int), -1) for near in (np.floor, np.ceil)
    )
    between: Floats = below + (above - below) * (place % 1)
    return between[..., 0]


def counts(values: Floats) -> NDArray[np.int64]:
    return np.asarray(np.isfinite(values).sum(axis=-1))


def mean(values: Floats) -> Floats:
    """Along the last axis and without the gaps."""
    known = counts(values)
    return np.asarray(np.nansum(values, axis=-1) / np.where(known, known, np.nan))
