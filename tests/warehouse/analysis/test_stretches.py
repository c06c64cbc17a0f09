"""A long history is searched piece by piece, and gives each step once."""

import numpy as np
import pytest

from tests.support.histories import commit_of, history_file, import_history
from tests.support.project import Project
from warehouse.analysis import steps
from warehouse.analysis.stretches import handover, stretches


@pytest.mark.parametrize(
    ("length", "expected"),
    [
        (600, [range(600)]),
        (601, [range(600), range(400, 601)]),
        (1200, [range(600), range(400, 1100), range(900, 1200)]),
    ],
)
def test_a_longer_history_changes_only_the_last_stretch(length, expected):
    assert stretches(np.ones((length, 2), bool)) == expected


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (slice(None, None, 20), 1),
        (np.r_[:380, 620:700], 1),
        (slice(None, 300), 2),
        (slice(495, None), 2),
        (slice(490, 510), 2),
    ],
)
def test_a_series_is_not_cut_where_it_has_too_few_figures(rows, count):
    is_known = np.ones((700, 2), bool)
    is_known[:, 1] = False
    is_known[rows, 1] = True
    assert len(stretches(is_known)) == count


def test_two_stretches_never_part_at_a_step():
    draw = np.random.default_rng(1)
    for _ in range(200):
        first = int(draw.integers(460, 540))
        second = first + int(draw.integers(-10, 11))
        row = handover(range(400, 700), [first, second])
        assert (first < row) + (second >= row) == 1


def test_steps_at_a_seam_are_found_once_and_old_stretches_are_not_searched_again(
    tmp_path, monkeypatch
):
    planted = {"early": 100, "before": 499, "seam": 500, "after": 520, "late": 640}

    def rows_at(number):
        levels = {name: 10 * (1 + (number >= at)) for name, at in planted.items()}
        flat = dict.fromkeys("abcde", 10)
        return [{"name": name, "value": value} for name, value in (levels | flat).items()]

    def found():
        return project.rows('SELECT operation, "commit" FROM steps ORDER BY "position"')

    def counting(part):
        searched.append(len(part.sittings))
        return detected(part)

    project, searched, detected = Project(tmp_path / "data"), [], steps._detected
    monkeypatch.setattr(steps, "_detected", counting)
    for numbers in (range(641), range(641, 650)):
        file = history_file(tmp_path / "times.csv", numbers, rows_at)
        import_history(project, file, "box", unit="us")
    assert searched == [600, 241, 250]
    assert found() == [(name, commit_of(at)) for name, at in planted.items()]
