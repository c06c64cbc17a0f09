"""The detector, on plain arrays."""

import runpy

import numpy as np
import pytest

from tests.support.reference import reference
from warehouse.analysis.detector.search import Kernel, find_steps

SEEDS = range(5)


def noise(seed, sittings, columns, size=0.01):
    return np.random.default_rng(seed).normal(0, size, (sittings, columns))


def search(logs, width=1, **options):
    starts = range(0, logs.shape[1], width)
    kernels = [Kernel(f"op{start}", slice(start, start + width)) for start in starts]
    return find_steps(np.exp(logs), kernels, **options)


def own(found):
    return [(each.kernel, each.row) for each in found if not each.is_machine]


def shifts(found):
    return {each.row for each in found if each.is_machine}


def factor(step):
    return np.exp(np.log(list(step.factors.values())).mean())


@pytest.mark.parametrize(("sittings", "at"), [(6, 3), (10, 3), (10, 7), (700, 301), (700, 697)])
def test_one_kernel_that_doubles(sittings, at):
    for seed in SEEDS:
        logs = noise(seed, sittings, 1, 0.02)
        logs[at:] += np.log(2)
        [step] = search(logs)
        assert (step.row, step.previous_row, step.margin) == (at, at - 1, 0)
        assert factor(step) == pytest.approx(2, rel=0.06)


@pytest.mark.parametrize(
    ("levels", "rows"),
    [
        ([1] * 12, []),
        ([1] * 6 + [1.01] * 6, []),
        ([1] * 6 + [1.03] * 6, [6]),
        ([1] * 10 + [2] * 2, []),
        ([1] * 8 + [2] * 4 + [1] * 8, []),
        ([1] * 8 + [2] * 5 + [1] * 8, [8, 13]),
        ([1] * 4 + [1.8] * 3 + [1.4] * 20, [4, 7]),
        ([1] * 3 + [1.4] * 2 + [1.55] * 20, [3, 5]),
        (([1] * 20 + [2] * 3) * 3 + [1] * 20 + [2] * 6 + [1] * 20, []),
    ],
)
def test_only_a_level_that_lasts_is_a_step(levels, rows):
    assert [each.row for each in search(np.log(levels)[:, None])] == rows


def sticky(draw, shape):
    values = draw.normal(0, 0.02, shape)
    for row in range(1, shape[0]):
        values[row] += 0.6 * values[row - 1]
    return values


NOISES = {
    "normal": lambda draw, shape: draw.normal(0, 0.05, shape),
    "tiny": lambda draw, shape: draw.normal(0, 1e-5, shape),
    "heavy tails": lambda draw, shape: draw.standard_t(2, shape) * 0.02,
    "two values": lambda draw, shape: (draw.random(shape) < 0.4) * 0.15,
    "rounded": lambda draw, shape: np.log(np.round(draw.normal(20.5, 0.3, shape))),
    "sticky": sticky,
    "shared": lambda draw, shape: draw.normal(0, 0.08, (shape[0], 1)) * draw.random(shape[1]),
}


@pytest.mark.parametrize("kind", NOISES)
def test_noise_is_no_step_and_hides_no_large_one(kind):
    logs = NOISES[kind](np.random.default_rng(1), (150, 30))
    logs[60:, 3] += np.log(1.6)
    logs[110:, 7] -= np.log(1.6)
    assert own(search(logs)) == [(3, 60), (7, 110)]


def test_the_unit_and_the_direction_change_no_step():
    logs = noise(0, 80, 6)
    logs[30:, 2] += 0.1
    assert own(search(logs)) == own(search(logs + 20)) == own(search(-logs)) == [(2, 30)]


def test_a_step_is_found_beneath_the_noise_that_kernels_share():
    logs = noise(0, 60, 12) + noise(1, 60, 1, 0.15)
    logs[30:, 0] += np.log(1.15)
    [step] = search(logs)
    assert (step.kernel, step.row, factor(step)) == (0, 30, pytest.approx(1.15, abs=0.02))
    assert search(logs[:, :1]) == []


@pytest.mark.parametrize("weights", [[1] * 12, [0] * 6 + [1, 0.8, 0.5, 1, 0.4, 0.6]])
def test_a_lasting_shift_is_the_machines_and_a_kernel_can_step_with_it(weights):
    for seed in SEEDS:
        state = noise(seed + 10, 60, 1, 0.04)
        state[30:] += np.log(1.5)
        logs = noise(seed, 60, 12) + state * weights
        found = search(logs)
        assert (own(found), shifts(found)) == ([], {30})
        assert {each.kernel for each in found} == set(np.flatnonzero(weights))
        logs[30:, 11] += np.log(3)
        [step] = [each for each in search(logs) if not each.is_machine]
        assert (step.kernel, step.row, factor(step)) == (11, 30, pytest.approx(3, rel=0.1))


@pytest.mark.parametrize(("kernels", "moved"), [(2, 2), (10, 3), (10, 6)])
def test_a_few_kernels_that_step_together_are_not_the_machine(kernels, moved):
    logs = noise(0, 30, kernels)
    logs[15:, :moved] += 0.5
    found = search(logs)
    assert (own(found), shifts(found)) == ([(kernel, 15) for kernel in range(moved)], set())


def test_memory_is_never_the_machines():
    logs = np.zeros((10, 5))
    logs[5:] += 0.5
    assert len(own(search(logs, can_shift=False))) == 5


def test_a_step_in_one_case_of_many():
    logs = noise(0, 30, 40)
    logs[15:, 23] += np.log(1.5)
    [step] = search(logs, width=20)
    assert (step.kernel, step.row, step.changed, len(step.factors)) == (1, 15, [23], 20)
    assert step.factors[23] == pytest.approx(1.5, abs=0.03)


def test_gaps_and_cases_that_come_and_go_make_one_step():
    for seed in SEEDS:
        logs = noise(seed, 60, 4) + np.arange(4)
        logs[30:] += 0.4
        logs[np.random.default_rng(seed).random(logs.shape) < 0.3] = np.nan
        logs[20:, 2] = logs[:40, 3] = np.nan
        logs[29:31, 0] = [0, 0.4]
        [step] = search(logs, width=4)
        assert (step.previous_row, step.row, step.changed) == (29, 30, [0, 1])


def test_any_pattern_of_gaps_gives_steps_between_measured_sittings():
    count = 0
    for seed in range(80):
        draw = np.random.default_rng(seed)
        sittings, width = draw.integers(6, 40), draw.integers(1, 4)
        shape = (sittings, width * draw.integers(1, 7))
        logs = noise(seed, *shape, draw.choice([0, 0.01, 0.3]))
        logs += np.cumsum(draw.random(shape) < 0.03, axis=0)
        logs[draw.integers(sittings) :] += draw.choice([0, 0.5])
        is_gap = draw.random(shape) < draw.random(shape[1]) ** 2
        is_gap[draw.integers(sittings, size=shape[1]), range(shape[1])] = False
        logs[is_gap] = np.nan
        for step in search(logs, width):
            count += 1
            assert step.previous_row < step.row and step.margin >= 0
            assert set(step.changed) <= set(step.factors) and 0 < factor(step) < np.inf
            assert np.isfinite(logs[: step.row, step.changed]).any(axis=0).all()
            assert np.isfinite(logs[step.row :, step.changed]).any(axis=0).all()
    assert count > 50


def test_steps_planted_in_real_noise():
    planted = runpy.run_path(str(reference("series/planted.py")))
    found, truth = {}, {}
    for seed in range(1, 5):
        times, steps = planted["plant"](reference("series/cuda-jl.data.js"), seed)
        truth |= {(seed, kernel): rows for kernel, rows in enumerate(steps.values())}
        for kernel, row in own(search(np.log(list(times.values())).T)):
            found.setdefault((seed, kernel), []).append(row)
    score = planted["score"](found, truth)
    assert score["f1"] >= 0.87 and score["precision"] >= 0.9
