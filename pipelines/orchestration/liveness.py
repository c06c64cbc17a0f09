"""Stop a run that is to stop, and end one whose process has died.

Each process of a run holds a locked file in the data folder, and removes it when it is done. The
system releases the lock of one that dies, so a file without a lock tells of a death.
"""

import fcntl
import logging
import os
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from connectors.storage.lock import Lock

log = logging.getLogger("kernelrank")

POLL_SECONDS = 2
CONDUCTOR = "run"
"""The part of the process that starts the steps. Any other part is named after its step."""
DIED = "A process of this run was killed, or its machine went down"


def _signs(data_dir: Path, run_id: str = "*") -> list[Path]:
    return sorted((data_dir / "locks/runs").glob(f"{run_id}.*.alive"))


def is_any_run_alive(data_dir: Path) -> bool:
    return any(Lock(sign).is_held() for sign in _signs(data_dir))


@contextmanager
def attending(
    instance: dg.DagsterInstance, run_id: str, data_dir: Path, part: str
) -> Iterator[None]:
    """Show that this process is alive, and interrupt it once its run is cancelled or ended."""
    if instance.is_ephemeral:
        yield
        return
    sign = data_dir / f"locks/runs/{run_id}.{part}.{uuid.uuid4().hex[:8]}.alive"
    sign.parent.mkdir(parents=True, exist_ok=True)
    # Locked before it gets its name, so that it never looks dead.
    with (unnamed := sign.with_suffix(".new")).open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        unnamed.rename(sign)
        try:
            with _watching(instance, run_id, data_dir):
                yield
        finally:
            sign.unlink(missing_ok=True)


@contextmanager
def _watching(instance: dg.DagsterInstance, run_id: str, data_dir: Path) -> Iterator[None]:
    is_done = threading.Event()
    # Only the main thread can be interrupted.
    can_be_stopped = threading.current_thread() is threading.main_thread()

    def watch() -> None:
        while not is_done.wait(POLL_SECONDS):
            try:
                _end_if_abandoned(instance, run_id, data_dir)
                if can_be_stopped and is_to_stop(instance, run_id):
                    os.kill(os.getpid(), signal.SIGINT)
            except Exception:
                log.debug("the state of the run could not be read", exc_info=True)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_done.set()
        watcher.join()


def is_to_stop(instance: dg.DagsterInstance, run_id: str) -> bool:
    run = instance.get_run_by_id(run_id)
    return bool(run and (run.is_finished or run.status == dg.DagsterRunStatus.CANCELING))


def end_abandoned_runs(instance: dg.DagsterInstance, data_dir: Path) -> None:
    for run_id in {sign.name.partition(".")[0] for sign in _signs(data_dir)}:
        _end_if_abandoned(instance, run_id, data_dir)


def _end_if_abandoned(instance: dg.DagsterInstance, run_id: str, data_dir: Path) -> None:
    signs = _signs(data_dir, run_id)
    # One that ends well is removed before it is unlocked.
    dead = [sign for sign in signs if not Lock(sign).is_held() and sign.exists()]
    # A step that is still at work may finish, since a night that is not fetched is lost.
    if not dead or any(_part(sign) != CONDUCTOR for sign in signs if sign not in dead):
        return
    if (run := instance.get_run_by_id(run_id)) is None:
        return  # It belongs to another instance.
    steps = "".join(f", in {part}" for part in map(_part, dead) if part != CONDUCTOR)
    if run.status == dg.DagsterRunStatus.CANCELING:
        instance.report_run_canceled(run, f"{DIED}{steps}.")
    elif not run.is_finished:
        instance.report_run_failed(run, f"{DIED}{steps}.")
    for sign in dead:
        sign.unlink(missing_ok=True)


def _part(sign: Path) -> str:
    return sign.name.split(".")[1]
