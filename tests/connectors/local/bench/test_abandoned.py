"""Commits that were history, and are on no main branch any more."""

import pytest

from tests.connectors.local.bench.desk import A, data_js, times


@pytest.fixture
def commits(desk, repo):
    """Two that are history, after one that git does not know. Main is back at the first."""
    base, last = repo.commit(2), repo.commit(3)
    desk.bring(data_js((A, 1, 1), (base, 2, 2), (last, 3, 3)))
    repo.git("reset", "--hard", base)
    return base, last


def history(desk):
    return [name for name, state in desk.sittings.items() if state.is_history]


def test_an_amended_commit_leaves_the_history_until_main_has_it_again(desk, repo, commits):
    (base, last), amended = commits, repo.commit(4)
    desk.bring(repo.results(times(a=1)))
    desk.bring(data_js((base, 2, 2), (last, 3, 3)))
    assert (history(desk), desk.sittings[last].base_commit) == ([A, base, amended], base)
    repo.git("reset", "--hard", last)
    desk.bring(repo.results(times(a=2)), commit=base)
    assert history(desk) == [A, base, last]


@pytest.mark.parametrize("remote", ["origin", "github"])
def test_a_stale_local_main_takes_nothing_out(desk, repo, commits, remote):
    repo.git("update-ref", f"refs/remotes/{remote}/main", commits[1])
    desk.bring(repo.results(times(a=1)))
    assert history(desk) == [A, *commits]


def test_neither_does_a_pull_request_or_a_shallow_clone(desk, repo, commits, tmp_path):
    desk.bring(repo.results(times(a=1)), pull_request=True)
    desk.bring(repo.results(times(a=2)), commit=repo.commit(5, commits[0]))
    repo.git("branch", "old", commits[1])
    shallow = repo.shallow_clone(tmp_path / "shallow", "--no-single-branch")
    desk.bring(shallow.results(times(a=3)))
    assert history(desk) == [A, *commits]
