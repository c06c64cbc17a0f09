"""What paired times say about the speed of one side against the other."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple


class Estimate(NamedTuple):
    geomean: float | None = None
    ci95_low: float | None = None
    ci95_high: float | None = None
    p_value: float | None = None


def estimate(ratios: Sequence[float]) -> Estimate:
    """The geometric mean with Student's interval, and Wilcoxon's signed-rank test, all of the
    logarithms. None of them draws at random. One ratio has a mean and no more."""
    logs = [math.log(ratio) for ratio in ratios]
    if len(logs) < 2:
        return Estimate(*ratios)
    from scipy import stats

    mean = fmean(logs)
    margin = stats.t.ppf(0.975, len(logs) - 1) * stdev(logs) / math.sqrt(len(logs))
    # Equal ratios must tie, whatever their last bits. Equal times tell nothing either way.
    changed = [rounded for log in logs if (rounded := round(log, 12))]
    p_value = float(stats.wilcoxon(changed).pvalue) if len(changed) > 1 else 1.0
    return Estimate(math.exp(mean), math.exp(mean - margin), math.exp(mean + margin), p_value)
