import fcntl
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger("kernelrank")

WAIT_SECONDS = 3600


class Lock:
    """Re-entrant within a thread. The system releases it when its holder dies."""

    def __init__(self, path: Path, wait_seconds: float = WAIT_SECONDS) -> None:
        self._path, self._wait_seconds = path, wait_seconds
        self._holder_file = path.with_suffix(".holder")

    @contextmanager
    def held(self) -> Iterator[None]:
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._path, is_singleton=True)
        try:
            # Not at once: a short turn of another's is not worth a message.
            lock.acquire(min(self._wait_seconds, 0.5))
        except Timeout:
            log.info("waiting for another ingest in %s: %s", folder, self._holder())
            try:
                lock.acquire(self._wait_seconds)
            except Timeout:
                raise TimeoutError(
                    f"gave up waiting for {folder} after {self._wait_seconds:g} s: "
                    f"{self._holder()}. KERNELRANK_LOCK_WAIT_SECONDS sets the time."
                ) from None
        try:
            if lock.lock_counter == 1:
                holder = f"process {os.getpid()} on {socket.gethostname()}"
                self._holder_file.write_text(f"{holder}, since {datetime.now(UTC):%F %T} UTC")
            yield
        finally:
            lock.release()

    def _holder(self) -> str:
        with suppress(FileNotFoundError):
            return f"its lock is held by {self._holder_file.read_text(errors='replace')}"
        return "its lock is held by an unknown process"

    def is_held(self) -> bool:
        """Needs no right to write, unlike FileLock."""
        try:
            with self._path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False
