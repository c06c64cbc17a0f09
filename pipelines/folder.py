"""A data folder: its archive, its warehouse, and the lock that writers take turns at."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from connectors.archive import Archive
from connectors.errors import BadInput
from connectors.files import write_whole
from connectors.journal import Journal
from warehouse.store import Store

log = logging.getLogger("kernelrank")


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.archive = Archive(path / "archive")
        self.journal = Journal(self.archive)
        self.store = Store(path)
        self.dagster_home = path / "dagster"
        self.report = path / "report.html"
        self._lock_file = path / "writer.lock"
        self._sample_marker = self.archive.root / "SAMPLE"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Re-entrant within a thread. The system releases it when its holder dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._lock_file, is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("waiting for another ingest in %s", self.path)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def is_locked(self) -> bool:
        if not self._lock_file.exists():
            return False
        try:
            with FileLock(self._lock_file, blocking=False):
                return False
        except Timeout:
            return True

    @property
    def is_sample(self) -> bool:
        return self._sample_marker.exists()

    def claim_for_sample(self) -> None:
        if self.is_sample:
            return
        if self.journal.sealed() or self.journal.unsealed() or self.store.current.exists():
            raise BadInput(f"{self.path} holds real data. Give the demo another --data-dir.")
        write_whole(self._sample_marker, b"This folder holds kernelrank's invented sample.\n")

    def require_real(self) -> None:
        if self.is_sample:
            raise BadInput(f"{self.path} holds the demo's invented sample. Use another --data-dir.")
