"""kill -9 and full disks."""

import errno
import gzip
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import duckdb
import psutil
import pytest

from connectors.sol_execbench import normalize
from connectors.workers import pool
from tests.support.project import Project
from tests.support.serving import wait_for
from tests.support.upstreams import EAGER, timings

pytestmark = pytest.mark.slow

KILLS = 7
TABLES = ("runs", "ranks", "manifests", "exclusions", "operations", "workloads", "boards", "teams")


def contents(project):
    changes = project.rows("SELECT * EXCLUDE (seen_at, ingest_id) FROM changes ORDER BY ALL")
    return project.tables(*TABLES) | {"changes": changes}


def copy_of(project, path):
    shutil.copytree(project.data_dir, path, symlinks=True)
    return Project(path, project.settings.kernelbench_repo, project.settings.sol_url)


@pytest.fixture
def evening(both, site, repository):
    """A folder with one night behind it, and upstreams that have moved on since."""
    for number in range(3, 25):
        site.add_kernel(f"{number:03}_more", ["L2"], width=number)
    first = [site.enter(kernel_id, 1, 0.05) for kernel_id in site.kernels]
    both.ingest()
    for kernel_id in site.kernels:
        site.enter(kernel_id, 1, 0.04)
        site.enter(kernel_id, 2, 0.03)
    first[3]["is_disqualified"] = True
    repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4)})
    return both


def use_a_pool():
    """So that kills meet the worker processes too, though there is little to do."""
    pool.WORKERS, normalize.CAPTURES_PER_TASK = 2, 2


def living_in_session(leader):
    found = []
    for process in psutil.process_iter(["status"]):
        with suppress(ProcessLookupError):
            if os.getsid(process.pid) == leader and process.info["status"] != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def test_ingests_killed_at_random_moments_end_like_an_undisturbed_one(evening, tmp_path):
    before = evening.tables("runs", "ranks")
    undisturbed = copy_of(evening, tmp_path / "undisturbed")
    process, began = undisturbed.start("ingest", prepare=use_a_pool), time.monotonic()
    process.wait()
    duration, expected = time.monotonic() - began, contents(undisturbed)
    assert process.returncode == 0
    after = undisturbed.tables("runs", "ranks")
    chance, kills = random.Random(1), 0
    while kills < KILLS:
        project = copy_of(evening, tmp_path / "killed")
        process = project.start("ingest", prepare=use_a_pool)
        # One kill in each part of the run. An ingest that outruns its kill is tried again.
        if process.wait(duration * (kills + chance.random()) / KILLS) is None:
            process.send_signal(signal.SIGKILL)
            process.wait()
            kills += 1
            wait_for(lambda pid=process.pid: not living_in_session(pid), "its helpers to end", 60)
            assert project.tables("runs", "ranks") in (before, after)
            if kills % 4:
                assert project.ingest() == []
            else:
                assert project.invoke("ingest").exit_code == 0
            assert contents(project) == expected
        else:
            duration *= 0.8
        shutil.rmtree(project.data_dir)


def test_what_a_killed_fetch_got_is_kept_and_the_rest_is_no_disappearance(sol, site):
    site.enter(2, 1, 0.05)
    sol.ingest()
    fleeting = site.enter(1, 1, 0.04)

    def kill_once_the_first_kernel_is_journalled(request):
        [journal] = sol.folder.journal.unsealed()
        wait_for(lambda: b'"kernel/1"' in journal.path.read_bytes(), "the journal")
        os.killpg(process.pid, signal.SIGKILL)

    site.faults["/kernels/2"] = kill_once_the_first_kernel_is_journalled
    process = sol.start("ingest")
    process.wait()
    site.faults.clear()
    site.submissions[1].remove(fleeting)
    site.enter(1, 1, 0.03)
    assert sol.ingest() == []
    assert sol.column("SELECT latency_ns FROM runs ORDER BY 1") == [30_000, 40_000, 50_000]
    assert sol.column("SELECT outcome FROM ingests ORDER BY ingest_id") == [
        "ok",
        "interrupted",
        "ok",
    ]
    # Readers could not see it before the next publication, so the as-of macros do not either.
    fetched = sol.value("SELECT max(started_at) FROM ingests")
    assert sol.value("SELECT count(*) FROM runs_as_of(?)", fetched) == 1


def test_abandoned_rebuild_is_finished_by_the_next_ingest(evening):
    evening.ingest()
    expected = contents(evening)
    evening.folder.store.begin_draft(empty=True)
    evening.configure(sources=("kernelbench",))
    assert evening.ingest() == []
    assert contents(evening) == expected


def test_ctrl_c_says_what_happens_next(sol, site):
    site.faults["/kernels/2"] = lambda request: process.send_signal(signal.SIGINT)
    with sol.start("ingest") as process:
        _, said = process.communicate()
    assert process.returncode == 1
    assert said.splitlines()[-1] == "Error: interrupted; the next ingest finishes the job"


def test_spoiled_files_are_made_again(evening):
    evening.folder.store.draft.write_bytes(b"not a database")
    evening.folder.store.current.write_bytes(b"not a database")
    assert "kernelrank rebuild" in evening.invoke("sql", "FROM runs").stderr
    assert evening.ingest() == []
    assert evening.value("SELECT count(*) FROM exclusions") == 2


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=96m", "none", disk], capture_output=True
    )
    if mount.returncode:
        pytest.skip("mounting a small file system needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def leave_free(disk, free_bytes):
    with (disk / "ballast").open("wb") as ballast:
        os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - free_bytes)


@pytest.mark.plain_duckdb
def test_full_disk_at_any_point(evening, small_disk, tmp_path):
    before = evening.tables("runs", "ranks")
    undisturbed = copy_of(evening, tmp_path / "undisturbed")
    undisturbed.ingest()
    expected = contents(undisturbed)
    size = evening.folder.store.current.stat().st_size
    # From the first reply, through the draft's copy and checkpoint, to the published copy.
    for free_bytes in (0, 40_000, size // 2, size + 600_000, size * 2):
        project = copy_of(evening, small_disk / "data")
        leave_free(small_disk, free_bytes)
        with pytest.raises((OSError, duckdb.Error), match=os.strerror(errno.ENOSPC)):
            project.ingest()
        assert project.tables("runs", "ranks") == before
        (small_disk / "ballast").unlink()
        assert project.ingest() == []
        assert contents(project) == expected
        shutil.rmtree(project.data_dir)


@pytest.mark.parametrize("free_bytes", [100_000, 3_000_000])
@pytest.mark.plain_duckdb
def test_full_disk_is_one_clear_message(evening, small_disk, free_bytes):
    project = copy_of(evening, small_disk / "data")
    leave_free(small_disk, free_bytes)
    result = project.run("ingest")
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "No space left" in result.stderr or "disk is not full" in result.stderr
    (small_disk / "ballast").unlink()
    assert project.invoke("ingest").exit_code == 0


def test_rebuild_refuses_a_damaged_archive_and_keeps_the_warehouse(evening):
    evening.ingest()
    expected = contents(evening)
    journal = evening.folder.journal.sealed()[1].path
    pack = evening.file_holding(evening.value("SELECT min(raw_sha256) FROM runs"))
    for path in (journal, pack):
        whole = path.read_bytes()
        path.unlink()
        result = evening.invoke("rebuild")
        assert result.exit_code == 1
        assert path.name in result.stderr
        assert contents(evening) == expected
        path.write_bytes(whole)


def test_archive_older_than_the_warehouse_is_noticed(sol, site):
    sol.ingest()
    sol.ingest()
    sol.folder.journal.sealed()[-1].path.unlink()
    site.enter(1, 1, 0.01)
    [failure] = set(sol.ingest())
    assert "lacks the journal of ingest" in failure
    assert "--accept-loss" in sol.invoke("rebuild").stderr
    assert sol.invoke("rebuild", "--accept-loss").exit_code == 0
    assert sol.value("SELECT count(*) FROM runs") == 1
    assert sol.rows("FROM ingests WHERE published_at < started_at") == []


def test_fetching_again_mends_the_archive(both, site):
    site.enter(1, 1, 0.01)
    both.ingest()
    raws = both.column("SELECT min(raw_sha256) FROM runs GROUP BY source")
    damaged, lost = map(both.file_holding, raws)
    damaged.write_bytes(b"damaged")
    lost.unlink()
    assert both.ingest() == []
    both.rebuild()
    assert both.value("SELECT count(*) FROM runs") == 5


def test_stale_open_journal_in_a_back_up_does_no_harm(sol, site):
    site.enter(1, 1, 0.01)
    sol.ingest()
    [sealed] = sol.folder.journal.sealed()
    first_line = gzip.decompress(sealed.path.read_bytes()).splitlines(keepends=True)[0]
    sealed.path.with_suffix("").write_bytes(first_line)
    sol.rebuild()
    assert sol.value("SELECT count(*) FROM runs") == 1


def test_nothing_goes_public_unless_its_time_is_recorded(sol, site):
    sol.ingest()
    site.enter(1, 1, 0.01)
    publications = sol.folder.archive.root / "publications"
    kept = publications.rename(sol.data_dir / "kept")
    publications.write_text("not a folder")
    with pytest.raises(FileExistsError):
        sol.ingest()
    assert sol.value("SELECT count(*) FROM runs") == 0
    meanwhile = sol.value("SELECT now()")
    publications.unlink()
    kept.rename(publications)
    sol.ingest()
    assert sol.value("SELECT count(*) FROM runs") == 1
    assert sol.value("SELECT count(*) FROM runs_as_of(?)", meanwhile) == 0
