"""Sittings that were timed with uncommitted changes."""

import pytest

from tests.connectors.local.bench.desk import A, B, times
from tests.support.importer import write


def dirty_file(commit):
    return f"name,commit,time_ms\na,{commit}-dirty,1\n"


@pytest.mark.parametrize(("stated", "name"), [(A, f"{A}-dirty"), (A[:8], f"{A}-dirty"), (B, B)])
def test_a_file_stays_dirty_unless_another_commit_is_stated(desk, stated, name):
    desk.bring(dirty_file(A), commit=stated)
    assert {each: s.is_history for each, s in desk.sittings.items()} == {name: stated == B}


def test_a_tag_of_the_files_commit_keeps_its_clean_and_dirty_rows_apart(desk, repo):
    first = repo.commit(1)
    repo.git("tag", "v1")
    repo.commit(2)
    desk.bring(repo.results(dirty_file(first) + f"a,{first},2\n"), commit="v1")
    assert desk.standing(first) == {("a", "time"): 2}
    assert desk.standing(f"{first}-dirty") == {("a", "time"): 1}


def test_a_name_of_head_is_tested_for_changes_and_a_hash_is_not(desk, repo):
    first, head = repo.commit(1), repo.commit(2)
    write(repo.path / "kernel.py", "edited")
    names = [None, "HEAD", "main", head[:8], "HEAD~1"]
    plans = [desk.bring(repo.results(times(a=n)), commit=c) for n, c in enumerate(names, 1)]
    assert [plan.imports[0].sitting.name for plan in plans] == [*[f"{head}-dirty"] * 3, head, first]


@pytest.mark.parametrize("is_stated", [False, True])
def test_another_edit_begins_the_sitting_anew(desk, repo, is_stated):
    name = f"{repo.commit(1)}-dirty"

    def result(operation, ms):
        text = f"name,commit,time_ms\n{operation},{name},{ms}\n"
        return write(
            repo.path / f"{operation}.csv", text if is_stated else times(**{operation: ms})
        )

    write(repo.path / "kernel.py", "edit 1")
    desk.bring(result("a", 1))
    desk.bring(left_over := result("b", 2))
    assert desk.standing(name) == {("a", "time"): 1, ("b", "time"): 2}
    write(repo.path / "kernel.py", "edit 2")
    assert desk.bring(left_over).imports == []
    [change] = desk.bring(result("a", 3), left_over).changes
    assert (change.began_anew, change.replaced) == (True, {"time": 2})
    desk.bring(result("c", 4), left_over)
    assert desk.standing(name) == {("a", "time"): 3, ("c", "time"): 4}
    (repo.path / "kernel.py").unlink()
    desk.bring(result("b", 5))
    assert desk.standing(name) == {("b", "time"): 5}


def test_tracked_results_that_are_imported_one_by_one_are_no_other_edit(desk, repo):
    repo.git("add", *(write(repo.path / f"{name}.csv", "") for name in "ab"))
    head = repo.commit(1)
    write(repo.path / "kernel.py", "edited")
    for name in "ab":
        desk.bring(write(repo.path / f"{name}.csv", times(**{name: 1})))
    assert desk.standing(f"{head}-dirty") == {("a", "time"): 1, ("b", "time"): 1}
