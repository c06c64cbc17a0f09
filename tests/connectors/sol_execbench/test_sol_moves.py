"""Kernels that change their id or name, or leave the list."""

import pytest

from tests.support.project import Project
from tests.support.renumbering import RenumberingSite
from tests.support.stories import NOT_FOUND, SERVER_ERROR, after

RESULTS = (
    "SELECT operation, kernel_id, latency_ns, board_rank "
    "FROM all_runs NATURAL JOIN all_ranks ORDER BY ALL"
)
CURRENT = "SELECT kernel_id, operation FROM operations WHERE is_current ORDER BY ALL"


@pytest.fixture
def site():
    site = RenumberingSite()
    for number, name in enumerate(("norm", "gemm", "conv"), start=1):
        site.add_kernel(name, ["L1", name], width=number)
        site.enter(number, 1, number / 100)
    with site.serve() as site.url:
        yield site


@pytest.fixture
def sol(tmp_path, site):
    project = Project(tmp_path, sol_url=site.url)
    with after(days=0):
        project.ingest()
    return project


def tonights_changes(project):
    return project.rows("FROM changes WHERE ingest_id = (SELECT max(ingest_id) FROM ingests)")


def test_a_moved_kernel_keeps_its_results_once_and_can_move_back(sol, site):
    before = sol.tables("runs", "ranks", "boards", "operations")
    site.shown_as[1] = [9]
    assert sol.ingest() == []
    assert sol.rows(RESULTS)[2:] == [("norm", 9, 10_000, 1)]
    assert sol.tables("ranks") == {"ranks": before["ranks"]}
    assert tonights_changes(sol) == []
    site.shown_as.clear()
    assert sol.ingest() == []
    assert sol.tables(*before) == before


def test_submissions_tell_swapped_names_from_swapped_ids(sol, site):
    site.kernels[1]["name"], site.kernels[2]["name"] = "gemm", "norm"
    site.kernels[3]["name"], site.shown_as[3] = "moved_and_renamed", [7]
    assert sol.ingest() == []
    assert sol.rows(RESULTS) == [
        ("gemm", 1, 10_000, 1),
        ("moved_and_renamed", 7, 30_000, 1),
        ("norm", 2, 20_000, 1),
    ]


def test_a_kernel_listed_twice_is_held_back_until_the_old_id_goes(sol, site):
    site.shown_as[2] = [2, 9]
    site.enter(3, 2, 0.025)
    [failure] = sol.ingest()
    assert failure.startswith("kernel/9 is held back: the check keys_unique fails")
    assert "submission/2 in kernel/2 and submission/2 in kernel/9" in failure
    assert sol.value("SELECT count(*) FROM runs") == 4
    site.shown_as[2] = [9]
    assert sol.ingest() == []
    assert ("gemm", 9, 20_000, 1) in sol.rows(RESULTS)


def test_a_kernel_that_is_held_back_does_not_delay_the_delisting_of_another(sol, site):
    site.shown_as = {1: [], 2: [2, 9]}
    [failure] = sol.ingest()
    assert failure.startswith("kernel/9 is held back")
    assert sol.rows(CURRENT) == [(2, "gemm"), (3, "conv")]


def test_a_delisted_kernel_leaves_the_standings_and_keeps_its_history(sol, site):
    standings = "SELECT kernels, kernels_entered FROM collection_standings WHERE stack = 'v1.1'"
    site.shown_as[1] = []
    assert sol.ingest() == []
    assert sol.rows(standings) == [(2, 2)]
    assert sol.rows(RESULTS)[2:] == [("norm", 1, 10_000, None)]
    site.shown_as.clear()
    sol.ingest()
    assert sol.rows(standings) == [(3, 3)]
    assert sol.rows(RESULTS)[2:] == [("norm", 1, 10_000, 1)]


@pytest.mark.parametrize("nights_between, width", [(1, 1), (0, 7)])
def test_a_new_kernel_under_a_delisted_id_inherits_nothing(sol, site, nights_between, width):
    site.shown_as[1] = []
    for _ in range(nights_between):
        sol.ingest()
    site.add_kernel("newcomer", ["L1", "norm"], width=width)
    site.shown_as[4] = [1]
    site.enter(4, 2, 0.5)
    assert sol.ingest() == []
    assert sol.rows(RESULTS)[2:] == [("newcomer", 1, 500_000, 1), ("norm", 1, 10_000, None)]


def test_most_kernels_leave_only_after_twelve_hours(sol, site):
    site.shown_as = {1: [], 2: []}
    for hours, left in ((1, 3), (12, 3), (13, 1)):
        with after(hours=hours):
            assert sol.ingest() == []
        assert len(sol.rows(CURRENT)) == left


def test_a_kernel_listed_anew_before_its_submissions_arrive_still_finds_its_home(sol, site):
    site.shown_as[2] = [2, 9]
    site.faults = {"kernel_id=2&": NOT_FOUND, "/leaderboard/kernel/2/": SERVER_ERROR}
    sol.ingest()
    site.shown_as[2], site.faults = [9], {}
    assert sol.ingest() == []
    assert sol.rows(RESULTS)[1] == ("gemm", 9, 20_000, 1)
    assert sol.rows(CURRENT) == [(1, "norm"), (3, "conv"), (9, "gemm")]


def test_swapped_names_wait_until_the_submissions_can_be_read(sol, site):
    before = sol.rows(RESULTS)
    site.kernels[1]["name"], site.kernels[2]["name"] = "gemm", "norm"
    site.faults = {"/submissions": NOT_FOUND}
    assert "it cannot be told which known kernel it is" in sol.ingest()[-1]
    assert sol.rows(RESULTS) == before
    site.faults = {}
    assert sol.ingest() == []
    assert sol.rows(RESULTS)[1:] == [("gemm", 1, 10_000, 1), ("norm", 2, 20_000, 1)]
    assert tonights_changes(sol) == []


def test_a_takeover_on_the_night_of_a_rename_is_a_new_leader(sol, site):
    site.kernels[1]["name"] = "renamed"
    site.enter(1, 2, 0.005)
    sol.ingest()
    query = "SELECT operation, user_id, previous_user_id FROM changes WHERE change = 'new_leader'"
    assert sol.rows(query) == [("renamed", 2, 1)]
