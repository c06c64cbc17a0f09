"""What paired times say about the speed of one side against the other."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import fmean, pvariance
from typing import NamedTuple


class Estimate(NamedTuple):
    geomean: float
    ci95_low: float | None = None
    ci95_high: float | None = None
    p_value: float | None = None


def estimate(operations: Sequence[Sequence[float]]) -> Estimate:
    """The geometric mean of all the operations' ratios. The workloads of one operation move
    together, so the operation is the unit of the interval, which is the jackknife's, and of
    Wilcoxon's signed-rank test. Neither draws at random. One operation has a mean and no more."""
    logs = [[math.log(ratio) for ratio in ratios] for ratios in operations]
    if sum(map(len, logs)) < 2:
        return Estimate(*chain(*operations))
    total, pairs = math.fsum(map(math.fsum, logs)), sum(map(len, logs))
    mean = total / pairs
    if len(logs) == 1:
        return Estimate(math.exp(mean))
    from scipy.special import stdtrit

    without_each = [(total - math.fsum(own)) / (pairs - len(own)) for own in logs]
    error = math.sqrt((len(logs) - 1) * pvariance(without_each))
    # Operations of unequal size count as fewer, by Kish's effective number.
    effective = pairs**2 / sum(len(own) ** 2 for own in logs)
    margin = stdtrit(max(effective - 1, 1), 0.975) * error
    # Equal ratios must tie, whatever their last bits. Equal times tell nothing either way.
    changed = [rounded for own in logs if (rounded := round(fmean(own), 12))]
    p_value = signed_rank_p(changed)
    return Estimate(math.exp(mean), math.exp(mean - margin), math.exp(mean + margin), p_value)


def signed_rank_p(differences: Sequence[float]) -> float:
    """Two-sided, as SciPy's `wilcoxon` gives it. That takes a second to import."""
    sizes = sorted(map(abs, differences))
    # Twice the ranks, so that those which ties share are whole.
    ranks = [bisect_left(sizes, abs(d)) + bisect_right(sizes, abs(d)) + 1 for d in differences]
    positive = sum(rank for rank, d in zip(ranks, differences, strict=True) if d > 0)
    smaller = min(positive, sum(ranks) - positive)
    if len(ranks) > (50 if len({*ranks}) == len(ranks) else 13):
        return math.erfc((sum(ranks) - 2 * smaller) / math.hypot(*ranks) / math.sqrt(2))
    ways = Counter([0])
    for rank in ranks:
        ways.update({total + rank: n for total, n in ways.items() if total + rank <= smaller})
    return min(ways.total() / 2.0 ** (len(ranks) - 1), 1.0)
