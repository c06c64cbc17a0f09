"""A data folder: its archive, its warehouse, and the lock that writers take turns at."""

import fcntl
import logging
import os
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from connectors.archive import Archive
from connectors.errors import ArchiveError, BadInput
from connectors.journal import Journal
from kernelrank._disk import write_whole
from pipelines.etl.text import moment
from warehouse.store import Store

log = logging.getLogger("kernelrank")

LOCK_WAIT_SECONDS = 3600
SAMPLE_MARKER = "archive/SAMPLE"


def is_sample(data_dir: Path) -> bool:
    return (data_dir / SAMPLE_MARKER).exists()


class DataFolder:
    def __init__(self, path: Path, lock_wait_seconds: float = LOCK_WAIT_SECONDS) -> None:
        self.path = path
        self.lock_wait_seconds = lock_wait_seconds
        self.archive = Archive(path / "archive")
        self.journal = Journal(self.archive)
        self.store = Store(path)
        self.dagster_home = path / "dagster"
        self.report = path / "report.html"
        self._lock_file = path / "writer.lock"
        self._holder_file = path / "writer.holder"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Re-entrant within a thread. The system releases it when its holder dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._lock_file, is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("waiting for another ingest in %s: %s", self.path, self._holder())
            try:
                lock.acquire(self.lock_wait_seconds)
            except Timeout:
                raise TimeoutError(
                    f"gave up waiting for {self.path} after {self.lock_wait_seconds:g} s: "
                    f"{self._holder()}. KERNELRANK_LOCK_WAIT_SECONDS sets the time."
                ) from None
        try:
            if lock.lock_counter == 1:
                holder = f"process {os.getpid()} on {socket.gethostname()}"
                self._holder_file.write_text(f"{holder}, since {moment(datetime.now(UTC))}")
            yield
        finally:
            lock.release()

    def _holder(self) -> str:
        with suppress(FileNotFoundError):
            return f"its lock is held by {self._holder_file.read_text(errors='replace')}"
        return "its lock is held by an unknown process"

    def is_locked(self) -> bool:
        """Needs no right to write, unlike FileLock."""
        try:
            with self._lock_file.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def require_journals(self, names: Collection[str] = ()) -> None:
        """The named ones, and at least one."""
        held = {file.name for file in (*self.journal.unsealed(), *self.journal.sealed())}
        if (missing := set(names) - held) or not held:
            lacks = f"lacks the snapshot {min(missing)}" if missing else "holds no snapshot"
            raise ArchiveError(
                f"{self.path} on {socket.gethostname()} {lacks}. Fetch a source first, and give "
                "every worker the same data folder."
            )

    @property
    def is_sample(self) -> bool:
        return is_sample(self.path)

    def claim_for_sample(self) -> None:
        if self.is_sample:
            return
        if self.journal.sealed() or self.journal.unsealed() or self.store.current.exists():
            raise BadInput(f"{self.path} holds real data. Give the demo another --data-dir.")
        write_whole(self.path / SAMPLE_MARKER, b"This folder holds kernelrank's invented sample.\n")

    def require_real(self) -> None:
        if self.is_sample:
            raise BadInput(f"{self.path} holds the demo's invented sample. Use another --data-dir.")
