"""A night whose clock was wrong is dated anew."""

import json
import shutil
from datetime import timedelta

import pytest

from connectors.storage.publications import Publication
from pipelines.etl import steps
from pipelines.sources import BY_NAME
from tests.support.stories import FIRST_NIGHT, after

RUNS_AT = "SELECT count(*) FROM runs_as_of(?)"


def night(project, site, day):
    site.enter(1, abs(day), 0.5 - day / 1000)
    with after(days=day):
        return project.ingest()


def day(number):
    return FIRST_NIGHT + timedelta(days=number)


def test_a_night_a_year_ahead_is_corrected_by_the_next(sol, site):
    night(sol, site, 0)
    night(sol, site, 366)
    with after(days=366):
        assert sol.invoke("watch", "add", "sol-execbench/0").exit_code == 0
    with after(days=1):
        status = sol.invoke("status")
    assert status.exit_code == 1 and "in the future" in status.stdout
    assert night(sol, site, 2) == night(sol, site, 3) == []
    assert [sol.value(RUNS_AT, day(number)) for number in range(4)] == [1, 1, 3, 4]
    [watch] = json.loads((sol.data_dir / "watches.json").read_text())
    assert day(1).isoformat() < watch["told_until"] < day(2).isoformat()
    for days, state in ((4, " ok "), (5, " stale ")):
        with after(days=days):
            assert state in sol.invoke("status").stdout
    published = sol.tables("ingests", "changes", "raw_files")
    with after(days=500):
        sol.rebuild()
    assert sol.tables(*published) == published


def test_a_folder_whose_later_nights_were_all_dated_in_that_year_recovers(sol, site):
    """As release 0.1 left it: each publication a microsecond after the one before."""
    for ticks, number in enumerate((0, 366, 2, 3), -1):
        site.enter(1, number, 0.5 - number / 1000)
        with after(days=number):
            name = steps.snapshot(sol.settings, BY_NAME["sol-execbench"]).name
        at = day(366) + ticks * timedelta.resolution if number else day(0)
        sol.folder.journal.publications().record(Publication(at=at, ingests=[name]))
    with after(days=4):
        sol.rebuild()
    assert [sol.value(RUNS_AT, day(number + 0.1)) for number in range(4)] == [1, 1, 3, 4]


def test_a_night_a_year_behind_leaves_the_past_alone(sol, site):
    for number in (0, 1, -363, 3):
        assert night(sol, site, number) == []
        assert sol.value(RUNS_AT, day(0)) == 1
    assert [sol.value(RUNS_AT, day(number)) for number in range(4)] == [1, 2, 3, 4]


def lose_after(days, project, site, url):
    for number in days:
        night(project, site, number)
    assert project.invoke("backup", url).exit_code == 0
    shutil.rmtree(project.data_dir)


def assert_nothing_was_withdrawn(project, counts):
    for _ in range(2):
        assert {n: project.value(RUNS_AT, day(n + 0.01)) for n in counts} == counts
        assert project.rows("FROM changes WHERE change IN ('excluded', 'restored')") == []
        assert project.invoke("verify").exit_code == 0
        project.rebuild()


@pytest.mark.parametrize("backed_up", [(0,), (0, 1, 2)])
def test_a_night_that_seems_older_than_the_back_up_is_not_guessed_at(
    sol, site, tmp_path, backed_up
):
    url = tmp_path / "copy"
    lose_after(backed_up, sol, site, url)
    night(sol, site, -362)
    for days in (-362, 4):
        with after(days=days):
            refused = sol.invoke("restore", url)
        assert refused.exit_code == 1 and "--own-nights newer" in refused.stderr
        assert len(sol.folder.journal.sealed()) == 1
    with after(days=4):
        assert sol.invoke("restore", url, "--own-nights=newer").exit_code == 0
    night(sol, site, 5)
    counts = {-1: 0, 4: len(backed_up) + 1, 5: len(backed_up) + 2}
    with after(days=6):
        assert_nothing_was_withdrawn(sol, counts | {n: n + 1 for n in backed_up})


def test_a_folder_that_really_is_older_keeps_its_dates(sol, site, tmp_path):
    night(sol, site, 0)
    older = sol.data_dir.rename(tmp_path / "older")
    lose_after([300], sol, site, tmp_path / "copy")
    older.rename(sol.data_dir)
    with after(days=301):
        assert sol.invoke("restore", tmp_path / "copy", "--own-nights=older").exit_code == 0
        assert_nothing_was_withdrawn(sol, {0: 1, 299: 1, 300: 2})


@pytest.mark.parametrize("backed_up", [(0, 368), (368,)])
def test_a_back_ups_night_that_lay_ahead_goes_before_the_newer_one(sol, site, tmp_path, backed_up):
    lose_after(backed_up, sol, site, tmp_path / "copy")
    night(sol, site, 4)
    with after(days=4, hours=2):
        said = ["--own-nights=newer"] * (len(backed_up) == 1)
        assert sol.invoke("restore", tmp_path / "copy", *said).exit_code == 0
    night(sol, site, 5)
    with after(days=6):
        count = len(backed_up)
        assert_nothing_was_withdrawn(sol, {3: count - 1, 4: count + 1, 5: count + 2})


def test_a_merge_keeps_the_order_that_an_archives_numbers_had_proved(sol, site, tmp_path):
    """No publication corrects its night that lay ahead, as in release 0.1."""
    for number in (0, 366, 2):
        site.enter(1, number, 0.5 - number / 1000)
        with after(days=number):
            steps.snapshot(sol.settings, BY_NAME["sol-execbench"])
    lose_after([], sol, site, tmp_path / "copy")
    night(sol, site, 4)
    with after(days=5):
        assert sol.invoke("restore", tmp_path / "copy").exit_code == 0
    assert [file.stamp for file in sol.folder.journal.sealed()] == [*map(day, (0, 366, 2, 4))]
