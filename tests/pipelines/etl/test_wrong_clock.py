"""A night whose clock was wrong is dated anew."""

import json
from datetime import timedelta

from connectors.publications import Publication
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
