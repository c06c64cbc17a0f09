"""Judge one sitting by those before it, on plain arrays.

A kernel is an array of costs, with a row for each case and a column for each sitting, oldest first.
The last column is the sitting to judge, which has every case. A gap in another is NaN.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from warehouse.analysis.checking import noise, shift
from warehouse.analysis.gaps import Floats, counts, mean, quantile

HISTORY_SITTINGS = 200
SITTINGS_TO_FAIL = 4
SITTINGS_TO_PASS = 8
SITTINGS_IF_EXACT = 2

_SMALLEST_LIMIT = math.log(1.02)
_SMALLEST_CASE_LIMIT = math.log(1.25)
_LARGEST_SURPRISE = math.log(1.22)
_LARGEST_CASE_SURPRISE = math.log(1.8)
_LARGEST_LIMIT_TO_PASS = math.log(2)
_LARGEST_RISE_TO_PASS = math.log(1.25)
_NOTABLE_SHIFT = math.log(1.1)
_LARGEST_SHIFT = math.log(1.5)
_SAME_MEMORY = math.log(1.001)
_EXACT_LIMIT = math.log(1.01)
_EXACT_CASE_LIMIT = math.log(1.1)
_ROUNDING = 1e-9


class Outcome(Enum):
    WORSE = auto()
    SHORT_HISTORY = auto()
    SHIFTED = auto()
    """The machine may be what made it worse."""
    UNSETTLED = auto()
    """It is worse than one of two levels, and which of them lasts is open."""
    UNSTEADY = auto()
    WITHIN = auto()


class Judgement(NamedTuple):
    outcome: Outcome
    factor: float
    """The cost over its level. NaN without a history."""
    limit: float
    """The factor above which it fails. NaN where none would."""
    sittings: int
    """How many earlier sittings it rests on."""
    case: int | None = None
    """The row, if this is about one case alone."""
    needed: int | None = None
    """How many earlier sittings a pass needs, if there are fewer."""


def judge_times(kernels: Sequence[Floats], max_percent: float | None = None) -> list[Judgement]:
    """The kernels are those of one card, so that what they share is the machine's."""
    return _judge(_logarithms(kernels), max_percent, can_shift=True)


def judge_memory(kernels: Sequence[Floats], max_percent: float | None = None) -> list[Judgement]:
    """Memory that mostly repeats is exact, and any other is as noisy as a time."""
    logs = _logarithms(kernels)
    exact = [_usual_move(mean(own.T)) <= _SAME_MEMORY for own in logs]
    noisy = [own for own, is_exact in zip(logs, exact, strict=True) if not is_exact]
    others = iter(_judge(noisy, max_percent, can_shift=False) if noisy else [])
    return [
        _judge_exact(own, max_percent) if is_exact else next(others)
        for own, is_exact in zip(logs, exact, strict=True)
    ]


def _logarithms(kernels: Sequence[Floats]) -> list[Floats]:
    """Relative to the sitting, so that a mean over cases does not jump where some are missing."""
    return [np.log(own[:, -HISTORY_SITTINGS - 1 :] / own[:, -1:]) for own in kernels]


def _usual_move(series: Floats) -> float:
    """The lower median, from one earlier sitting to the next."""
    moves = np.sort(np.abs(np.diff(series[:-1][np.isfinite(series[:-1])])))
    return float(moves[(len(moves) - 1) // 2]) if len(moves) else 0.0


def _judge(logs: list[Floats], max_percent: float | None, can_shift: bool) -> list[Judgement]:
    means = np.array([mean(own.T) for own in logs])
    if max_percent is not None:
        found = _by_stated_limit(means, math.log1p(max_percent / 100))
    else:
        shifts = shift.shared_shifts(means) if can_shift else np.zeros(means.shape[1])
        found, reach = _by_noise(means, shifts)
        found = _with_single_cases(found, logs, is_shifted=reach > _NOTABLE_SHIFT)
    return [_if_old_enough(*each, SITTINGS_TO_PASS) for each in zip(found, logs, strict=True)]


def _if_old_enough(found: Judgement, cases: Floats, needed: int) -> Judgement:
    ages = counts(cases[:, :-1])
    if found.outcome is Outcome.WORSE or ages.min() >= needed:
        return found
    case = int(ages.argmin()) if ages.max() >= needed else None
    age = int(ages.max() if case is None else ages.min())
    return found._replace(outcome=Outcome.SHORT_HISTORY, sittings=age, case=case, needed=needed)


class _Standing(NamedTuple):
    """Where the sitting stands in each series."""

    rise: Floats
    """Over the higher of the levels that may be the present one."""
    rise_at_most: Floats
    limit: Floats
    """NaN where the history is too short to fail by."""


def _standing(series: Floats, smallest_limit: float, largest_surprise: float) -> _Standing:
    history = noise.without_gaps(series[:, :-1])
    limits = np.fmax(noise.noise_limits(history, largest_surprise), smallest_limit)
    levels = noise.present_levels(history, limits)
    limits[counts(history) < SITTINGS_TO_FAIL] = np.nan
    return _Standing(series[:, -1] - levels.high, series[:, -1] - levels.low, limits)


def _by_noise(means: Floats, shifts: Floats) -> tuple[list[Judgement], float]:
    """Also tells how much the machine slowed the kernels that it reaches most."""
    weight, error = shift.weights(means, shifts)
    plain = _standing(means, _SMALLEST_LIMIT, _LARGEST_SURPRISE)
    own = _standing(means - weight[:, None] * shifts, _SMALLEST_LIMIT, _LARGEST_SURPRISE)
    share = weight * shifts[-1]
    # Weights that were learnt from small shifts hold only roughly for a large one.
    doubt = abs(shifts[-1]) * (1 + np.abs(weight) + 2 * error)
    # A kernel that merely did not gain from a quick machine has not become slower.
    limit = np.maximum(plain.rise - own.rise, 0) + np.hypot(own.limit, doubt)
    if quantile(plain.rise) > _LARGEST_SHIFT:
        limit = np.minimum(limit, plain.limit)
    doubts = {
        Outcome.SHIFTED: (plain.rise > plain.limit) | (share > _NOTABLE_SHIFT),
        Outcome.UNSETTLED: (plain.rise_at_most > limit) & (own.rise_at_most > own.limit),
        Outcome.UNSTEADY: (limit > _LARGEST_LIMIT_TO_PASS) | (plain.rise > _LARGEST_RISE_TO_PASS),
    }
    return _judgements(means, plain.rise, limit, doubts), float(quantile(share, 0.9))


def _by_stated_limit(means: Floats, limit: float) -> list[Judgement]:
    history, limits = noise.without_gaps(means[:, :-1]), np.full(len(means), limit)
    learnt = noise.noise_limits(history, _LARGEST_SURPRISE)
    levels = noise.present_levels(history, np.fmin(limits, learnt))
    doubts = {
        Outcome.UNSETTLED: -levels.low > limit + _ROUNDING,
        Outcome.UNSTEADY: np.array([_usual_move(each) > limit for each in means]),
    }
    return _judgements(means, -levels.high, limits, doubts)


def _with_single_cases(
    found: list[Judgement], logs: list[Floats], is_shifted: bool
) -> list[Judgement]:
    """A mean over many cases hides one that became much worse."""
    places = [(k, row) for k, own in enumerate(logs) if len(own) > 1 for row in range(len(own))]
    if not places:
        return found
    cases = np.array([logs[kernel][row] for kernel, row in places])
    rise, _, limit = _standing(cases, _SMALLEST_CASE_LIMIT, _LARGEST_CASE_SURPRISE)
    singles, found = _judgements(cases, rise, limit, {}), list(found)
    # A slow machine holds up the shortest cases far more than any kernel's mean.
    outcome = Outcome.SHIFTED if is_shifted else Outcome.WORSE
    for index in np.argsort(-rise):
        kernel, row = places[index]
        if singles[index].outcome is Outcome.WORSE and found[kernel].outcome.value > outcome.value:
            found[kernel] = singles[index]._replace(outcome=outcome, case=row)
    return found


def _judge_exact(cases: Floats, max_percent: float | None) -> Judgement:
    """The level is the newest figure. Only what came and went twice is noise."""
    series = np.vstack([mean(cases.T), cases])
    history = noise.without_gaps(series[:, :-1])
    _, recurring = noise.two_largest_bursts(noise.excursions(history))
    limit = np.r_[_EXACT_LIMIT, np.full(len(cases), _EXACT_CASE_LIMIT)] + recurring
    limit[counts(history) < SITTINGS_IF_EXACT] = np.nan
    if max_percent is not None:
        limit = np.r_[math.log1p(max_percent / 100), np.full(len(cases), np.nan)]
    doubts = {Outcome.UNSTEADY: limit > _LARGEST_LIMIT_TO_PASS} if max_percent is None else {}
    whole, *singles = _judgements(series, -history[:, -1], limit, doubts)
    worse = [j._replace(case=row) for row, j in enumerate(singles) if j.outcome is Outcome.WORSE]
    if worse and whole.outcome is not Outcome.WORSE:
        return max(worse, key=lambda each: each.factor)
    return _if_old_enough(whole, cases, SITTINGS_IF_EXACT)


def _judgements(
    series: Floats, rise: Floats, limit: Floats, doubts: dict[Outcome, np.ndarray]
) -> list[Judgement]:
    """Of the outcomes that hold for a series, the first counts."""
    holds = {Outcome.WORSE: rise > limit + _ROUNDING, **doubts}
    outcomes = np.select(list(holds.values()), [each.value for each in holds], Outcome.WITHIN.value)
    figures = np.exp(rise), np.exp(np.minimum(limit, 100)), counts(series[:, :-1])
    rows = zip(outcomes, *(each.tolist() for each in figures), strict=True)
    return [Judgement(Outcome(outcome), *rest) for outcome, *rest in rows]
