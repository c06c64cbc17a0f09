import math
import random

import pytest

from pipelines.cli.analysis.statistics import estimate

TRIALS = 1000
TRUE_MEAN = 0.06
NOISES = {
    "normal": lambda chance: chance.gauss(0, 0.2),
    "skewed": lambda chance: (chance.gammavariate(2, 1) - 2) / 10,
}


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_the_interval_covers_the_true_mean_95_times_in_100(noise):
    chance, covered = random.Random(12), 0
    for _ in range(TRIALS):
        found = estimate([math.exp(TRUE_MEAN + noise(chance)) for _ in range(100)])
        covered += found.ci95_low <= math.exp(TRUE_MEAN) <= found.ci95_high
    assert 0.93 <= covered / TRIALS <= 0.97


def test_three_ratios_by_hand():
    # The logarithms are 1, 2 and 3: their deviation is 1, and t for two degrees of freedom 4.3027.
    found = estimate([math.e, math.e**2, math.e**3])
    margin = 4.302653 / math.sqrt(3)
    assert found == pytest.approx((math.e**2, math.exp(2 - margin), math.exp(2 + margin), 2 / 8))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ([], (None, None, None, None)),
        ([1.5], (1.5, None, None, None)),
        ([1.0] * 80, (1, 1, 1, 1)),
        ([0.3 / 0.1, 3.0, 0.6 / 0.2, 3.0], (3, 3, 3, 2 / 16)),
    ],
)
def test_too_few_ratios_or_no_spread_give_no_nan(ratios, expected):
    assert estimate(ratios) == pytest.approx(expected)
