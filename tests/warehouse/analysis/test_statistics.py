import math
import random

import pytest
from scipy import stats

from warehouse.analysis.statistics import estimate, signed_rank_p

TRIALS = 1000
TRUE_MEAN = 0.06
NOISES = {
    "normal": lambda chance: chance.gauss(0, 0.2),
    "skewed": lambda chance: (chance.gammavariate(2, 1) - 2) / 10,
}
SIZES = [1, 2, 3, 4, 5, 6] * 15 + [1, 1, 8, 10, 13] * 2


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_the_interval_covers_the_true_mean_95_times_in_100(noise):
    """An operation's workloads share most of their noise, and their number varies."""
    chance, covered = random.Random(12), 0
    for _ in range(TRIALS):
        shifts = [TRUE_MEAN + noise(chance) for _ in SIZES]
        found = estimate(
            [
                [math.exp(shift + noise(chance) / 2) for _ in range(size)]
                for shift, size in zip(shifts, SIZES, strict=True)
            ]
        )
        covered += found.ci95_low <= math.exp(TRUE_MEAN) <= found.ci95_high
    assert 0.93 <= covered / TRIALS <= 0.97


@pytest.mark.parametrize("workloads", [1, 50])
def test_three_operations_by_hand(workloads):
    # The logarithms are 1, 2 and 3: their deviation is 1, and t for two degrees of freedom 4.3027.
    found = estimate([[math.e**power] * workloads for power in (1, 2, 3)])
    margin = 4.302653 / math.sqrt(3)
    assert found == pytest.approx((math.e**2, math.exp(2 - margin), math.exp(2 + margin), 2 / 8))


def test_the_mean_is_that_of_the_pairs():
    assert estimate([[16.0], [1.0] * 3]).geomean == pytest.approx(2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ([[1.0, 4.0]], (2, None, None, None)),
        ([[1.0]] * 80, (1, 1, 1, 1)),
        ([[0.3 / 0.1], [3.0], [0.6 / 0.2], [3.0]], (3, 3, 3, 2 / 16)),
    ],
)
def test_too_few_operations_or_no_spread_give_no_nan(operations, expected):
    assert estimate(operations) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 3, 8, 13, 14, 30, 50, 51, 400])
@pytest.mark.parametrize("digits", [1, 12], ids=["ties", "no ties"])
def test_the_signed_rank_test_is_scipys(count, digits):
    chance = random.Random(count)
    for shift in (0, 0.3, -2):
        differences = [round(chance.gauss(shift, 1), digits) or 0.1 for _ in range(count)]
        expected = stats.wilcoxon(differences).pvalue
        assert signed_rank_p(differences) == pytest.approx(expected, rel=1e-6, abs=0)
