import numpy as np
import pytest

from warehouse.analysis.checking import noise
from warehouse.analysis.checking.judgement import Outcome, judge_memory, judge_times

WORSE, WITHIN = Outcome.WORSE, Outcome.WITHIN


def costs(kernels=1, sittings=30, cases=1, deviation=0.01, seed=0):
    """Kernels by cases by sittings, with the one to judge after the history."""
    shape = (kernels, cases, sittings + 1)
    return 100 * np.exp(np.random.default_rng(seed).normal(0, deviation, shape))


def outcomes(kernels, max_percent=None):
    return [each.outcome for each in judge_times(list(kernels), max_percent)]


def memory(*figures, max_percent=None):
    return judge_memory([np.array([figures], float)], max_percent)[0].outcome


def test_quantiles_are_those_of_numpy():
    values = costs(20, 12)[:, 0]
    values[values > 101] = np.nan
    for share in (0, 0.5, 0.99):
        assert noise.quantile(values, share) == pytest.approx(np.nanquantile(values, share, axis=1))


@pytest.mark.parametrize("kernels", [1, 3, 12])
@pytest.mark.parametrize("sittings", [8, 30])
def test_noise_seldom_fails_and_a_doubling_does(kernels, sittings):
    alarms = caught = 0
    for seed in range(40):
        own = costs(kernels, sittings, deviation=0.03, seed=seed)
        alarms += WORSE in outcomes(own)
        own[0, :, -1] *= 2
        caught += outcomes(own)[0] is WORSE
    assert alarms <= 2
    assert caught == 40


@pytest.mark.parametrize(
    ("sittings", "sound", "doubled"),
    [
        (1, Outcome.SHORT_HISTORY, Outcome.SHORT_HISTORY),
        (3, Outcome.SHORT_HISTORY, Outcome.SHORT_HISTORY),
        (4, Outcome.SHORT_HISTORY, WORSE),
        (7, Outcome.SHORT_HISTORY, WORSE),
        (8, WITHIN, WORSE),
    ],
)
def test_a_short_history_can_fail_sooner_than_it_can_pass(sittings, sound, doubled):
    own = costs(sittings=sittings)
    assert outcomes(own) == [sound]
    own[..., -1] *= 2
    assert outcomes(own) == [doubled]


def test_the_limit_that_is_told_is_the_one_that_holds():
    own = costs()
    [found] = judge_times(list(own))
    for by, expected in ((0.999, WITHIN), (1.001, WORSE)):
        changed = own.copy()
        changed[..., -1] *= by * found.limit / found.factor
        assert outcomes(changed) == [expected]


@pytest.mark.parametrize("max_percent", [None, 10])
def test_a_slowdown_that_was_accepted_fails_once(max_percent):
    own = costs(sittings=40)
    own[..., 20:] *= 1.5
    found = [outcomes(own[..., : end + 1], max_percent)[0] for end in range(20, 41)]
    assert found == [WORSE, Outcome.UNSETTLED, Outcome.UNSETTLED] + [WITHIN] * 18


@pytest.mark.parametrize("step", [0.1, 3])
@pytest.mark.parametrize("since", [3, 5, 20])
def test_a_past_step_sets_the_level_and_is_no_noise(step, since):
    own = costs(sittings=40)
    own[..., -since - 1 :] *= step
    own[..., -1] *= 1.2
    assert outcomes(own) == [WORSE]


def test_the_end_of_one_quick_sitting_is_no_failure():
    own = costs()
    own[..., -2] /= 2
    assert outcomes(own) == [Outcome.UNSETTLED]


def test_bursts_that_would_hide_a_doubling_give_no_pass():
    own = costs()
    own[..., 3:-3:6] *= 2
    assert outcomes(own) == [Outcome.UNSTEADY]


def test_a_shift_of_the_machine_hides_no_kernel_that_it_does_not_reach():
    weights = np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 3])
    shifts = np.r_[np.random.default_rng(1).normal(0, 0.03, 30), 0.2]
    own = costs(10, deviation=0.004) * np.exp(weights[:, None, None] * shifts)
    assert outcomes(own) == [WITHIN] * 3 + [Outcome.SHIFTED] * 7
    own[0, :, -1] *= 1.5
    assert [each is WORSE for each in outcomes(own)] == [True] + [False] * 9


@pytest.mark.parametrize("kernels", [1, 2, 5, 20])
@pytest.mark.parametrize("deviation", [0.002, 0.05])
def test_a_sitting_in_which_everything_is_slower_never_passes(kernels, deviation):
    own = costs(kernels, deviation=deviation)
    own[..., -1] *= 1.5
    assert WITHIN not in outcomes(own)
    own[..., -1] *= 1.5
    assert set(outcomes(own)) == {WORSE}


def test_one_case_that_doubles_among_many_is_named():
    own = costs(3, cases=60, deviation=0.03)
    own[1, 17, -1] *= 2
    found = judge_times(list(own))
    assert [(each.outcome, each.case) for each in found] == [
        (WITHIN, None),
        (WORSE, 17),
        (WITHIN, None),
    ]


def test_cases_that_come_and_go_move_no_level():
    own = costs(cases=3) * np.array([1, 100, 10_000])[:, None]
    own[0, 2, ::3][:-1] = np.nan
    [found] = judge_times(list(own))
    assert (found.outcome, found.limit < 1.1) == (WITHIN, True)
    own[0, 1, :-3] = np.nan
    [found] = judge_times(list(own))
    assert (found.outcome, found.case, found.sittings) == (Outcome.SHORT_HISTORY, 1, 2)


def test_a_stated_limit_replaces_the_learnt_one():
    assert outcomes([np.array([[100, 105.0]])], 5) == [Outcome.SHORT_HISTORY]
    assert outcomes([np.array([[100, 105.1]])], 5) == [WORSE]
    own = costs()
    own[..., -1] *= 2
    assert outcomes(own, 150) == [WITHIN]


def test_exact_memory_needs_little_history():
    assert memory(100, 150) is Outcome.SHORT_HISTORY
    assert memory(100, 150, max_percent=10) is WORSE
    assert memory(100, 100, 102) is WORSE
    assert memory(100, 100, 102, max_percent=2) is WITHIN
    assert memory(100, 100, 150, 150) is WITHIN
    assert memory(100, 100, 100, 150, 100, 100, 150) is WORSE


def test_memory_that_varies_is_judged_by_its_noise():
    assert memory(*[100, 100, 100, 100, 110] * 4) is WITHIN
    figures = costs(deviation=0.03)[0, 0]
    assert memory(*figures[:-1], 105) is WITHIN
    assert memory(*figures[:-1], 150) is WORSE
