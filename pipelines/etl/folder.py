"""A data folder: its archive, its warehouse, and the lock that writers take turns at."""

import shutil
import socket
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from connectors.archive import Archive
from connectors.errors import ArchiveError, BadInput
from connectors.storage.disk import write_whole
from connectors.storage.journals import Journal
from connectors.storage.lock import WAIT_SECONDS, Lock
from connectors.storage.trial import TrialJournal
from pipelines.etl.spelling import spell
from warehouse.store import Store

SAMPLE_MARKER = "archive/SAMPLE"


def is_sample(data_dir: Path) -> bool:
    return (data_dir / SAMPLE_MARKER).exists()


class DataFolder:
    def __init__(self, path: Path, lock_wait_seconds: float = WAIT_SECONDS) -> None:
        if path.is_file():
            raise BadInput(f"{path} is a file, and this command needs the data folder.")
        self.path = path
        self.lock_wait_seconds = lock_wait_seconds
        self.archive = Archive(path / "archive")
        self.journal = Journal(self.archive, lock_wait_seconds)
        self.store = Store(path, spell)
        self.dagster_home = path / "dagster"
        self.report = path / "report.html"
        self._trial_room = path / "importing"
        self._writer = Lock(path / "writer.lock", lock_wait_seconds)
        self._command = Lock(path / "command.lock", lock_wait_seconds)

    def lock(self) -> AbstractContextManager[None]:
        """For whoever writes to the warehouse. A fetch does not need it."""
        return self._writer.held()

    def command_turn(self) -> AbstractContextManager[None]:
        """For a command that runs the whole job."""
        return self._command.held()

    def is_locked(self) -> bool:
        return self._writer.is_held() or self._command.is_held() or self.journal.is_fetching()

    @contextmanager
    def on_trial(self) -> Iterator[TrialJournal]:
        """For an import. Within the block, the folder's journal is the one that is given."""
        journal = self.journal
        with self.lock():
            self.drop_failed_import()
            journal.seal_all()
            trial = TrialJournal(self.archive, self.lock_wait_seconds, self._trial_room)
            try:
                self.journal = trial
                with trial.trial():
                    yield trial
            finally:
                self.journal = journal
                self.drop_failed_import()

    def drop_failed_import(self) -> None:
        """And the draft that it may be in. The caller holds the writer's lock."""
        if self._trial_room.exists() and not isinstance(self.journal, TrialJournal):
            self.store.discard_draft()
            shutil.rmtree(self._trial_room)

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
