"""The nightly job on two Celery workers. `make test-cluster` runs these."""

import os
import signal
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from dagster import DagsterEventType
from git import Repo

from tests.cluster.cluster import Cluster, end
from tests.support.aisimulate import Upstream, gemm, place
from tests.support.project import Project
from tests.support.serving import wait_for

PATIENCE = 600
MINUTES = 300
WORKERS = ("one", "two")


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def cluster(services):
    services.have_workers(*WORKERS)
    return services


def launch(cluster, project):
    tables = ("aisimulate_repo", "aiconfigurator_repo", "aiconfigurator_ref")
    return cluster.launch(
        **{name: getattr(project.settings, name) for name in tables},
        sources=list(project.settings.sources),
        data_dir=str(project.data_dir),
        kernelbench_repo=project.settings.kernelbench_repo,
        sol_url=project.settings.sol_url,
        sol_delay=0.0,
        sol_timeout=float(PATIENCE),
    )


def succeed(cluster, project):
    process = launch(cluster, project)
    assert process.wait(PATIENCE) == 0, process.log.read_text()
    assert cluster.newest_run().is_success


def test_both_workers_take_steps_and_agree_with_one_process(cluster, both, site, tmp_path):
    for number in range(40):
        site.enter(1 + number % 2, number % 7, 0.01 + number / 1000)
    succeed(cluster, both)
    assert {worker for worker, _ in cluster.steps_taken().values()} == set(WORKERS)
    alone = Project(tmp_path / "alone", both.settings.kernelbench_repo, site.url)
    assert alone.invoke("ingest").exit_code == 0
    assert alone.value("SELECT count(*) FROM ranks") == 44
    assert both.tables("runs", "ranks") == alone.tables("runs", "ranks")


def test_failed_fetch_fails_its_step_and_the_rest_is_published(cluster, both, site):
    site.faults["/kernels"] = (503, b"")
    assert launch(cluster, both).wait(PATIENCE) == 1
    failed = cluster.instance.all_logs(cluster.newest_run().run_id, DagsterEventType.STEP_FAILURE)
    assert {e.step_key for e in failed} == {"sol_execbench__snapshot", "sol_execbench__health"}
    assert both.value("SELECT count(*) FROM ranks") == 4
    assert both.folder.report.exists()


@contextmanager
def served(repository, before_each_reply):
    with Repo(repository.path) as repo:
        repo.git.update_server_info()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            before_each_reply()
            super().do_GET()

    handler = partial(Handler, directory=repository.path / ".git")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_two_slow_sources_are_fetched_side_by_side(cluster, repository, site, tmp_path):
    """Each upstream is so slow that it answers only once the other has been asked."""
    asked = {"git": threading.Event(), "http": threading.Event()}
    waited_in_vain = []

    def meet(own, other):
        asked[own].set()
        if not waited_in_vain and not asked[other].wait(120):
            waited_in_vain.append(own)
        return True

    site.enter(1, 1, 0.01)
    site.faults["/"] = lambda _: meet("http", "git")
    with served(repository, partial(meet, "git", "http")) as url:
        project = Project(tmp_path / "data", url, site.url)
        succeed(cluster, project)
    assert waited_in_vain == []
    assert project.value("SELECT count(*) FROM ranks") == 5
    first, second = project.rows("SELECT started_at, finished_at FROM ingests ORDER BY 1")
    assert second[0] < first[1]


@pytest.mark.parametrize("killed", ["the step's process", "the whole worker"])
def test_worker_killed_in_mid_step_ends_its_run_and_loses_nothing(cluster, both, site, killed):
    site.enter(1, 1, 0.03)
    assert both.ingest() == []
    before = both.tables("runs", "ranks")
    seen_once = site.enter(1, 2, 0.02)
    site.enter(2, 3, 0.01)
    is_halfway, is_dead = threading.Event(), threading.Event()

    def stall(request):
        is_halfway.set()
        is_dead.wait(PATIENCE)
        request.close_connection = True

    site.faults["/submissions?kernel_id=2&"] = stall
    doomed = launch(cluster, both)
    assert is_halfway.wait(PATIENCE), doomed.log.read_text()
    journals = both.folder.journal.unsealed
    wait_for(lambda: any(b'"kernel/1"' in f.path.read_bytes() for f in journals()), "the journal")
    worker, pid = cluster.steps_taken()["sol_execbench__snapshot"]
    if killed == "the whole worker":
        end(cluster.workers[worker])
    else:
        os.kill(pid, signal.SIGKILL)
    is_dead.set()
    assert doomed.wait(MINUTES) == 1, doomed.log.read_text()
    assert cluster.newest_run().is_failure
    assert both.tables("runs", "ranks") == before

    # Only the killed step ever saw this row, which has now left the list of recent submissions.
    site.faults.clear()
    site.windows[1] = []
    succeed(cluster, both)
    assert both.rows(
        "SELECT kernel_id, rank, user_id, flags "
        "FROM all_runs NATURAL JOIN all_ranks WHERE kernel_id > 0 ORDER BY ALL"
    ) == [(1, 1, seen_once["user_id"], []), (1, 2, 1, []), (2, 1, 3, [])]
    tables = both.tables("runs", "ranks")
    both.rebuild()
    assert both.tables("runs", "ranks") == tables


SYSTEMS = [f"system_{number}" for number in range(6)]
READ = "aisimulate__load_by_share.read"


@pytest.fixture
def tables(tmp_path):
    rows = [gemm(m, latency=m / 100) for m in range(1, 11)]
    return Upstream(tmp_path, {place(system=system): rows for system in SYSTEMS})


def test_two_workers_share_the_systems_and_agree_with_one_process(cluster, tables, tmp_path):
    succeed(cluster, tables.project)
    taken = {step: worker for step, (worker, _) in cluster.steps_taken().items() if READ in step}
    assert taken.keys() == {f"{READ}[{system}]" for system in SYSTEMS}
    assert set(taken.values()) == set(WORKERS)
    said = {entry.user_message for entry in cluster.instance.all_logs(cluster.newest_run().run_id)}
    assert {f"aisimulate: read 1 file of {system}" for system in SYSTEMS} <= said
    assert list(tables.project.data_dir.glob("readings*")) == []
    alone = tables.reader(tmp_path / "alone")
    assert alone.ingest() == []
    assert alone.value("SELECT count(*) FROM aisimulate_runs") == 60
    assert tables.project.tables("aisimulate_runs") == alone.tables("aisimulate_runs")


def test_worker_killed_in_a_share_ends_its_run_and_loses_nothing(cluster, tables, repository):
    project = tables.project
    project.configure(sources=("aisimulate", "kernelbench"), kernelbench_repo=str(repository.path))
    doomed, signs = launch(cluster, project), project.data_dir / "locks/runs"
    deadline = time.monotonic() + PATIENCE
    # A share's step is short, so this does not pause between its looks.
    while not (sign := next(signs.glob("*_read[[]*.alive"), None)):
        assert doomed.poll() is None and time.monotonic() < deadline, doomed.log.read_text()
    for worker in cluster.workers.values():
        end(worker)
    assert sign.exists()
    wait_for(lambda: cluster.newest_run().is_failure, "the run's end", PATIENCE)

    # Celery gives up a task only through a living worker.
    cluster.have_workers(*WORKERS)
    assert doomed.wait(MINUTES) == 1, doomed.log.read_text()
    succeed(cluster, project)
    assert project.value("SELECT count(*) FROM aisimulate_runs") == 60
    assert project.value("SELECT count(*) FROM ranks") == 4
    assert list(project.data_dir.glob("readings*")) == []
