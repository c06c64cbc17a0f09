"""Normalizing in worker processes."""

import os
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest

from connectors.errors import BadInput
from connectors.sol_execbench.kernel import KernelNight
from connectors.workers import pool
from tests.support.reference import ROOT
from tests.support.serving import wait_for

pytestmark = pytest.mark.slow

TABLES = ("record_history", "ranks", "manifests", "boards", "teams", "changes", "scope_states")


def refuse(task, memory):
    raise BadInput(f"no {task}")


def die(task, memory):
    os.kill(os.getpid(), signal.SIGKILL)


def own_id(task, memory):
    return os.getpid()


def recall(task, memory):
    return task, memory.states([task])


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
    monkeypatch.setattr(pool, "WORKERS", 2)
    monkeypatch.setattr(pool, "WORTH_A_POOL", 0)
    # Workers import their own copy, so this fails only if the work stays here.
    monkeypatch.setattr(KernelNight, "apply", None)
    sol.rebuild()
    assert sol.tables(*TABLES) == alone


def test_a_workers_fault_is_raised_and_its_death_is_the_machines():
    with pool.workers():
        with pytest.raises(BadInput, match="no 1"):
            list(pool.each(refuse, [1], None))
        with pytest.raises(OSError, match="a worker process died"):
            list(pool.each(die, [1], None))


def test_a_task_that_was_broken_off_does_not_answer_for_the_next(monkeypatch):
    monkeypatch.setattr(pool, "WORKERS", 1)
    memory = Mock(**{"states.side_effect": [RuntimeError("aborted"), "held", "held"]})
    with pool.workers():
        with pytest.raises(RuntimeError, match="aborted"):
            list(pool.each(recall, ["first"], memory))
        assert list(pool.each(recall, ["second"], memory)) == [("second", "held")]
        with pytest.raises(ChildProcessError):
            list(pool.each(die, [1], None))
        assert list(pool.each(recall, ["third"], memory)) == [("third", "held")]


def test_workers_end_with_a_killed_parent():
    script = (
        f"import os; from connectors.workers import pool; from {__name__} import own_id\n"
        "with pool.workers():\n"
        "    print(*pool.each(own_id, [1], None), flush=True); os.kill(os.getpid(), 9)"
    )
    killed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    wait_for(lambda: not is_alive(int(killed.stdout)), "the worker's end")
