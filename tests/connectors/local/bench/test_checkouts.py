"""What an import takes from a git checkout and from CI."""

import os
import random
import subprocess
from unittest import mock

import pytest

from connectors.errors import BadInput
from connectors.local.bench import checkout
from tests.connectors.local.bench.desk import A, B, data_js, day, nightly, times
from tests.support.importer import write


def test_head_gives_the_commit_its_date_and_its_place(desk, repo, tmp_path):
    repo.commit(1)
    head = repo.commit(2)
    plan = desk.bring(repo.results(times(a=1)))
    state = desk.sittings[head]
    assert (state.committed_at, state.commit_position) == ("2026-01-02T12:00:00.000Z", 2)
    assert plan.notes == [f"The commit is HEAD of the checkout {repo.path}."]
    head = repo.commit(3)
    desk.bring(repo.shallow_clone(tmp_path / "shallow").results(times(a=2)))
    state = desk.sittings[head]
    assert (state.committed_at[:10], state.commit_position) == ("2026-01-03", None)
    assert state.is_history


@pytest.mark.parametrize("names", ["aaa", "abc"])
def test_files_of_several_nights_are_not_of_head(desk, repo, monkeypatch, names):
    repo.commit(9)
    monkeypatch.chdir(repo.path)
    desk.bring(*(nightly(day(n), **{name: n}) for n, name in enumerate(names, 1)))
    assert {name: [*desk.standing(name).values()] for name in desk.sittings} == {
        f"2026-01-0{n}T120000Z": [n] for n in (1, 2, 3)
    }


def test_one_night_is_of_head_and_is_pointed_out_if_it_is_older(desk, repo, monkeypatch):
    head = repo.commit(9)
    monkeypatch.chdir(repo.path)
    plan = desk.bring(nightly(day(8), a=1), nightly("2026-01-08T12:05:00Z", a=2))
    assert (len(plan.notes), desk.standing(head)) == (1, {("a", "time"): 2})
    [_, note] = desk.bring(nightly(day(7), b=3)).notes
    assert "measured on 2026-01-07, and that commit was made on 2026-01-09" in note
    assert ("--commit" in note, list(desk.sittings)) == (True, [head])


def test_the_current_folder_counts_but_never_kernelranks_own(desk, repo, monkeypatch):
    head = repo.commit(1)
    monkeypatch.chdir(repo.path)
    desk.bring(times(a=1))
    desk.bring(data_js((A, 5, 5)))
    monkeypatch.setattr(checkout, "OWN_ROOT", repo.path)
    desk.bring(repo.results(times(a=2)))
    assert [state.commit for state in desk.sittings.values()] == [head, A, None]


def test_places_are_gits_own_counts_and_take_no_more_commands_for_more(repo):
    chance, commits = random.Random(1), [repo.commit(1)]
    for number in range(2, 20):
        parents = chance.sample(commits[-5:], min(len(commits), chance.choice([1, 1, 2])))
        commits.append(repo.commit(number, *parents))
    repo.git("update-ref", "refs/heads/main", commits[14])
    with mock.patch.object(subprocess, "run", wraps=subprocess.run) as run:
        places = checkout.Checkout(repo.path).places([*commits, A])
    assert (run.call_count, list(places)) == (4, commits)
    on_main = repo.git("rev-list", "main").split()
    for sha, place in places.items():
        assert place.position == int(repo.git("rev-list", "--count", sha))
        assert place.is_on_main == (sha in on_main)
        assert place.base.sha in repo.git("merge-base", "--all", sha, "main").split()


def test_changes_to_other_tracked_files_make_it_dirty(desk, repo):
    repo.git("add", repo.results(times(a=1)))
    head = repo.commit(1)
    desk.bring(repo.results(times(a=2)))
    write(repo.path / "kernel.py", "size = 100\n")
    assert "Changed since that commit: kernel.py." in desk.bring(repo.results(times(a=3))).notes
    desk.bring(repo.results(times(b=4)), commit=head)
    assert desk.standing(head) == {("a", "time"): 2, ("b", "time"): 4}
    assert not desk.sittings[f"{head}-dirty"].is_history


@pytest.mark.parametrize("environment", [{}, {"GIT_CONFIG": os.devnull}])
def test_no_program_of_the_repository_runs_and_a_filtered_file_is_clean(
    desk, repo, tmp_path, environment
):
    program = write(tmp_path / "program", f"#!/bin/sh\ntouch {tmp_path}/ran\ntr a-z A-Z\n")
    program.chmod(0o755)
    write(repo.path / ".git/info/attributes", "*.bin filter=large\n")
    # A time after the index's makes git read the file again.
    os.utime(write(repo.path / "weights.bin", "weights"), (4e9, 4e9))
    repo.git("config", "filter.large.clean", program)
    repo.git("config", "filter.large.required", "true")
    repo.git("add", "weights.bin")
    head = repo.commit(1)
    (tmp_path / "ran").unlink()
    repo.git("config", "core.fsmonitor", program)
    (repo.path / ".git/hooks").mkdir(exist_ok=True)
    (repo.path / ".git/hooks/post-index-change").symlink_to(program)
    with mock.patch.dict(os.environ, environment):
        desk.bring(repo.results(times(a=1)))
        write(repo.path / "weights.bin", "heights")
        desk.bring(repo.results(times(a=2)))
    assert list(desk.sittings) == [head, f"{head}-dirty"]
    assert not (tmp_path / "ran").exists()


def test_a_broken_checkout_is_refused_only_where_it_must_give_the_commit(desk, tmp_path):
    write(tmp_path / "broken/.git", "gitdir: nowhere")
    file = write(tmp_path / "broken/results.csv", times(a=1))
    with pytest.raises(BadInput, match=r"git cannot read .*broken: .* --commit"):
        desk.bring(file)
    stating = write(tmp_path / "broken/stating.csv", f"commit,name,time_us\n{A},a,1\n")
    with pytest.raises(BadInput, match=r"git cannot read .*broken: .* --commit"):
        desk.bring(stating)
    assert "git cannot read" in desk.bring(file, commit=A).warnings[0]


def test_a_branch_becomes_history_when_it_is_imported_from_main(desk, repo):
    base = repo.commit(1)
    repo.git("checkout", "-b", "feature")
    head = repo.commit(2)
    [change] = desk.bring(repo.results(times(a=1))).changes
    assert change.why_pull_request == "the checkout shows that it is not on the branch main"
    assert (desk.sittings[head].is_history, desk.sittings[head].base_commit) == (False, base)
    with pytest.raises(BadInput, match="--main-branch names 'trunk'"):
        desk.bring(repo.results(times(a=1)), main_branch="trunk")
    desk.bring(repo.results(times(a=1)), main_branch="feature")
    assert desk.sittings[head].is_history


def test_origins_default_branch_goes_before_main(desk, repo, tmp_path):
    repo.commit(1)
    repo.git("checkout", "-b", "trunk")
    head = repo.commit(2)
    clone = type(repo)(tmp_path / "clone", repo.path)
    desk.bring(clone.results(times(a=1)))
    assert desk.sittings[head].is_history


@pytest.mark.parametrize(
    ("environment", "is_history"),
    [
        ({"GITHUB_EVENT_NAME": "pull_request"}, False),
        ({"GITHUB_EVENT_NAME": "pull_request_target"}, False),
        ({"GITHUB_EVENT_NAME": "merge_group"}, False),
        ({"CI_MERGE_REQUEST_IID": "7"}, False),
        ({"CI_COMMIT_BRANCH": "feature", "CI_DEFAULT_BRANCH": "trunk"}, False),
        ({"GITHUB_REF_TYPE": "branch", "GITHUB_REF_NAME": "feature"}, False),
        ({"GITHUB_REF_TYPE": "branch", "GITHUB_REF_NAME": "trunk"}, True),
        ({"GITHUB_EVENT_NAME": "push", "CI_MERGE_REQUEST_IID": ""}, True),
    ],
)
def test_ci_tells_of_a_pull_request(desk, tmp_path, environment, is_history):
    event = write(tmp_path / "event.json", {"repository": {"default_branch": "trunk"}})
    with mock.patch.dict(os.environ, environment, GITHUB_EVENT_PATH=str(event)):
        desk.bring(data_js((A, 1, 1), (B, 2, 2)))
    assert [state.is_history for state in desk.sittings.values()] == [True, is_history]


def test_a_pull_request_never_alters_history(desk):
    desk.bring(times(a=1), commit=A)
    assert desk.bring(times(a=1), commit=A, pull_request=True).imports == []
    desk.bring(times(a=2), commit=A, pull_request=True)
    assert (desk.standing(A), desk.standing(f"{A}-pr")) == ({("a", "time"): 1}, {("a", "time"): 2})
    assert [state.is_history for state in desk.sittings.values()] == [True, False]
