"""What paired times say about the speed of one side against the other."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

_SEED = 0


class Estimate(NamedTuple):
    geomean: float | None = None
    ci95_low: float | None = None
    ci95_high: float | None = None
    p_value: float | None = None


def estimate(ratios: Sequence[float]) -> Estimate:
    """The geometric mean with Student's interval, and Wilcoxon's signed-rank test, all of the
    logarithms. One ratio has a mean and no more."""
    logs = [math.log(ratio) for ratio in ratios]
    if len(logs) < 2:
        return Estimate(*ratios)
    from scipy import stats

    mean = fmean(logs)
    margin = stats.t.ppf(0.975, len(logs) - 1) * stdev(logs) / math.sqrt(len(logs))
    low, high = math.exp(mean - margin), math.exp(mean + margin)
    return Estimate(math.exp(mean), low, high, _signed_rank(logs))


def _signed_rank(logs: list[float]) -> float:
    from scipy import stats

    # Equal ratios must tie, whatever their last bits. Equal times tell nothing either way.
    changed = [rounded for log in logs if (rounded := round(log, 12))]
    if len(changed) < 2:
        return 1.0
    if len(changed) > 50:
        return float(stats.wilcoxon(changed).pvalue)
    # Among few pairs neither the normal curve nor the exact table holds, once there are ties.
    return float(stats.wilcoxon(changed, method=stats.PermutationMethod(rng=_SEED)).pvalue)
