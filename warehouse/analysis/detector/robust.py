"""Statistics that a few outliers do not move. NumPy's own median is slow on short arrays."""

import math
from collections.abc import Callable

import numpy as np
from scipy.ndimage import median_filter

from warehouse.analysis.gaps import Floats

LEAST_NOISE = 0.001
"""What a constant series is taken to have, so that nothing is divided by zero."""


def median(values: Floats) -> float:
    return middle(np.sort(values))


def middle(ordered: Floats) -> float:
    return (ordered.item(len(ordered) // 2) + ordered.item((len(ordered) - 1) // 2)) / 2


def inner_mean(ordered: Floats) -> float:
    """Of sorted values, without the outer tenths."""
    outer = (len(ordered) + 7) // 10
    return float(ordered[outer : len(ordered) - outer].sum()) / (len(ordered) - 2 * outer)


def running_median(series: Floats, width: int) -> Floats:
    return median_filter(series, min(width, (len(series) - 1) | 1), mode="mirror")


def usual_spread(deviations: Floats) -> float:
    """The standard deviation, if the smaller three quarters were of a normal distribution."""
    ordered = np.sort(np.abs(deviations))
    return max(float(ordered[len(ordered) * 3 // 4]) / 1.15, LEAST_NOISE)


def spread(deviations: Floats, spared: int = 1) -> float:
    """The root mean square, tails included. Only the `spared` largest, and one more in each
    hundred, are cut down to the next."""
    sizes = np.sort(np.abs(deviations))
    capped = np.minimum(sizes, sizes[-1 - spared - len(sizes) // 100])
    return max(math.sqrt(capped @ capped / (len(sizes) - 1)), LEAST_NOISE)


def persistence(deviations: Floats, levels: int) -> float:
    """How much less sure a level is because each sitting resembles the one before."""
    limit = 2 * usual_spread(deviations)
    clipped = np.clip(deviations, -limit, limit)
    clipped -= clipped.mean()
    power = float(clipped @ clipped) + len(clipped) * LEAST_NOISE**2
    likeness = float(clipped[1:] @ clipped[:-1]) / power
    # Each level that was fitted has taken some of the likeness out.
    likeness += (1 + 3 * likeness) * levels / len(clipped)
    # And among a few sittings, much of it is chance.
    likeness = min(likeness, 0.9) * len(clipped) / (len(clipped) + 8)
    return math.sqrt((1 + likeness) / (1 - likeness)) if likeness > 0 else 1.0


def log_density(deviations: Floats) -> Callable[[Floats], Floats]:
    """How likely such deviations are, be they skewed or of two kinds. Its tails are heavy."""
    ordered = np.sort(deviations)
    samples = ordered[:: 1 + len(ordered) // 100]
    width = max(median(np.abs(ordered)), LEAST_NOISE)

    def density(values: Floats) -> Floats:
        nearness = 1 / (1 + np.square((values[:, None] - samples) / width))
        logs: Floats = np.log(np.square(nearness).sum(axis=1))
        return logs

    return density
