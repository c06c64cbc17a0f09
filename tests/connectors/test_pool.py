"""Normalizing in worker processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from connectors.errors import BadInput
from connectors.sol_execbench.kernel import KernelNight
from connectors.workers import pool
from tests.support.reference import ROOT
from tests.support.serving import wait_for

pytestmark = pytest.mark.slow

TABLES = ("record_history", "ranks", "manifests", "boards", "teams", "changes", "scope_states")


@pytest.fixture(autouse=True)
def _two_workers(monkeypatch):
    monkeypatch.setattr(pool, "WORKERS", 2)


def refuse(task):
    raise BadInput(f"no {task}")


def die(task):
    os.kill(os.getpid(), signal.SIGKILL)


def own_id(task):
    return os.getpid()


def is_alive(process_id):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True)
    return listed.stdout.strip()[:1] not in (b"", b"Z")


def test_workers_give_the_same_rows_as_one_process(sol, site, monkeypatch):
    for number in range(3, 8):
        site.add_kernel(f"{number:03}_more", ["L2"], width=number)
    first = [site.enter(kernel_id, kernel_id % 3, 0.05) for kernel_id in site.kernels]
    sol.ingest()
    first[3]["is_disqualified"] = True
    for kernel_id in site.kernels:
        site.enter(kernel_id, 1, 0.04, username=f"Renamed {kernel_id}")
    sol.ingest()
    alone = sol.tables(*TABLES)
    monkeypatch.setattr("connectors.sol_execbench.normalize.CAPTURES_PER_TASK", 4)
    # Workers import their own copy, so this fails only if the work stays here.
    monkeypatch.setattr(KernelNight, "apply", None)
    sol.rebuild()
    assert sol.tables(*TABLES) == alone


def test_a_workers_fault_is_raised_and_its_death_is_the_machines():
    with pytest.raises(BadInput, match="no 1"):
        list(pool.each(refuse, [1, 2, 3], 3))
    with pytest.raises(OSError, match="a worker process died"):
        list(pool.each(die, [1, 2, 3], 3))


def test_results_keep_their_order_and_tasks_are_taken_only_just_ahead():
    tasks = iter(range(20))
    results = pool.each(abs, tasks, 20)
    assert [next(results), next(results)] == [0, 1]
    results.close()
    assert next(tasks) == 4


def test_workers_import_nothing_from_the_current_folder(tmp_path):
    (tmp_path / "random.py").write_text("open('ran', 'w')")
    script = "from connectors.workers import pool; pool.WORKERS = 2\n"
    script += "print(*pool.each(abs, [-1, -2, -3], 3))"
    done = subprocess.run(
        [sys.executable, "-P", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
    )
    assert (done.stdout, done.stderr, (tmp_path / "ran").exists()) == (b"1 2 3\n", b"", False)


def test_workers_never_see_ctrl_c_but_their_parent_still_does():
    blocked = partial(signal.pthread_sigmask, signal.SIG_BLOCK)
    assert [*pool.each(blocked, [()] * 6, 6)] == [{signal.SIGINT}] * 6
    assert blocked(()) == set()


def test_a_daemon_does_the_work_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert list(pool.each(own_id, [1, 2, 3], 3)) == [os.getpid()] * 3


def test_workers_end_with_a_killed_parent_and_do_not_run_its_script(tmp_path):
    (script := tmp_path / "unguarded.py").write_text(
        f"import os; from connectors.workers import pool; from {__name__} import own_id\n"
        "pool.WORKERS = 2; results = pool.each(own_id, [1, 2, 3], 3)\n"
        "print(next(results), flush=True); os.kill(os.getpid(), 9)"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    killed = subprocess.run([sys.executable, script], env=environment, capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    wait_for(lambda: not is_alive(int(killed.stdout)), "the worker's end")
