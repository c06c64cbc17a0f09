"""The order that the view sittings gives to what was imported."""

import pytest

from tests.connectors.local.bench.desk import A, B, data_js, day, times
from tests.support.literal import Literal


@pytest.fixture
def order(desk, tmp_path):
    def order():
        literal = Literal(tmp_path / "literal.duckdb")
        for name, state in desk.sittings.items():
            about = {"source": "local", "scope": name, "sitting_id": name}
            literal.add("sitting_history", **about, **state.columns())
        with literal.connection:
            return [name for (name,) in literal.rows("SELECT sitting_id FROM sittings")]

    return order


def test_a_data_js_and_shallow_and_full_checkouts_make_one_order(desk, repo, order, tmp_path):
    commits = [repo.commit(number) for number in (1, 2, 3, 4, 5)]
    desk.bring(data_js((commits[0], 1, 1), (commits[3], 4, 4), (commits[2], 3, 9)))
    desk.bring(repo.shallow_clone(tmp_path / "shallow").results(times(a=1)))
    # The second of these has a date before all others, as after a wrong clock.
    commits += [repo.commit(6), repo.commit(1)]
    for commit in (commits[6], commits[5], commits[1]):
        desk.bring(repo.results(times(a=2)), commit=commit)
    assert order() == commits


def test_what_has_no_date_keeps_the_order_of_file_and_import(desk, repo, order):
    desk.bring(f"name,commit,date,time_ms\na,z,,1\na,y,{day(2)},1\na,x,,1\na,w,{day(3)},1\n")
    desk.bring("name,commit,time_ms\na,v,1\na,u,1\n")
    desk.bring(times(a=1), commit="t")
    head = repo.commit(9)
    desk.bring(repo.results(times(a=1)))
    desk.bring(data_js((A, 1, 1)))
    desk.bring(times(a=2), commit="y", measured_at="2026-05-01T00:00:00.000Z")
    assert order() == [A, "z", "y", "x", "w", "v", "u", "t", head]


def test_a_file_that_runs_from_new_to_old_is_read_backwards(desk, order):
    desk.bring(f"name,commit,date,time_ms\na,x,{day(2)},1\na,y,{day(2)},1\na,z,{day(1)},1\n")
    assert order() == ["z", "y", "x"]


def test_what_is_no_history_follows_the_commit_it_branched_from(desk, repo, order):
    first, untimed, last = (repo.commit(number) for number in (1, 2, 3))
    desk.bring(data_js((first, 1, 1), (last, 3, 3)))
    desk.bring(times(a=1), commit=B, pull_request=True)
    branch = repo.commit(8, untimed)
    desk.bring(repo.results(times(a=1)), commit=branch)
    desk.bring(times(a=1), commit=first, pull_request=True)
    assert order() == [first, branch, f"{first}-pr", last, B]
