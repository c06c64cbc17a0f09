"""Who waits for whom."""

import json
import os
import subprocess
import threading

import pytest

from pipelines.etl import steps
from pipelines.sources import BY_NAME
from tests.support.project import KERNELRANK
from tests.support.serving import wait_for


def in_another_thread(call):
    outcome = []
    thread = threading.Thread(target=lambda: outcome.append(call()))
    thread.start()
    thread.join()
    return outcome[0]


def test_waiting_for_the_lock_names_its_holder_and_ends(sol):
    sol.ingest()
    sol.configure(lock_wait_seconds=0)
    with sol.folder.lock():
        refused = in_another_thread(lambda: sol.invoke("rebuild"))
    assert refused.exit_code == 1
    assert f"held by process {os.getpid()} on" in refused.stderr


def test_a_fetch_does_not_wait_for_a_writer(sol):
    sol.configure(lock_wait_seconds=0)
    with sol.folder.lock():
        taken = in_another_thread(lambda: steps.snapshot(sol.settings, BY_NAME["sol-execbench"]))
    assert (taken.ingest_id, taken.failures) == (1, [])


@pytest.mark.slow
def test_a_command_fetches_its_sources_side_by_side(both, site):
    # KernelBench comes first in the job, and is kept waiting until the leaderboard is archived.
    with both.folder.journal.turn("kernelbench"):
        process = both.start("ingest")
        wait_for(both.folder.journal.sealed, "the leaderboard's journal")
    process.communicate()
    assert process.returncode == 0
    assert both.column("SELECT source FROM ingests ORDER BY ingest_id") == [
        "sol-execbench",
        "kernelbench",
    ]


@pytest.mark.slow
def test_status_works_on_a_read_only_folder(sol, tmp_path):
    sol.ingest()
    view = tmp_path / "view"
    view.mkdir()
    if subprocess.run(["mount", "--bind", "-o", "ro", sol.data_dir, view]).returncode:
        pytest.skip("mounting needs root")
    try:
        command = [KERNELRANK, "status", "--json", "--data-dir", view]
        done = subprocess.run(command, capture_output=True, env=sol.settings.as_environment())
    finally:
        subprocess.run(["umount", "--lazy", view], check=True)
    assert done.returncode == 0
    states = {row["source"]: row["state"] for row in json.loads(done.stdout)}
    assert states == {"kernelbench": "off", "sol-execbench": "ok"}
