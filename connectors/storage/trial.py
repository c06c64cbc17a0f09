"""A journal that is kept out of the archive until it has been loaded and is about to be published.

That is for an import, which the user can repeat. One that fails or is killed leaves nothing.
"""

import gzip
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from connectors.archive import Archive
from connectors.journal import Recorder
from connectors.storage.disk import flush_to_disk, write_whole
from connectors.storage.journals import Journal, new_stem
from connectors.storage.pack import Pack
from connectors.storage.timeline import JournalFile, journal_files

TRIED = "tried"
"""The fact that such a journal notes."""
_SEALED = ".jsonl.gz"


class Overtaken(Exception):
    """A fetch ended during the trial, which must be made again after it."""


class TrialJournal(Journal):
    """Shows the journals that the archive had at first, and what was recorded through it."""

    def __init__(self, archive: Archive, lock_wait_seconds: float, room: Path) -> None:
        super().__init__(archive, lock_wait_seconds)
        self._room = room
        self._admitted: list[Path] = []
        self._held = ExitStack()
        self._before = super()._files(_SEALED)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Fetches go on meanwhile. They wait only from `admit` to the end of the block."""
        with self._held:
            try:
                yield
            except BaseException:
                published = {f"{name}.jsonl.gz" for name in self.publications().names()}
                if not any(path.name in published for path in self._admitted):
                    for path in reversed(self._admitted):
                        path.unlink()
                raise

    def _files(self, ending: str) -> list[JournalFile]:
        if ending != _SEALED:
            return super()._files(ending)
        return [*self._before, *journal_files(self._room, ending)]

    def seal_all(self) -> None:
        """Nothing, since it would number them after a journal that may never be admitted."""

    @contextmanager
    def record(self, source: str, address: str) -> Iterator[Recorder]:
        started_at = datetime.now(UTC)
        stem, lines = new_stem(source, started_at), self._room / "lines"
        pack = Pack(self._room / f"{stem}.pack")
        self._room.mkdir()
        with (
            lines.open("wb") as file,
            closing(Recorder(self.archive, file, None, pack)) as recorder,
        ):
            recorder.write("start", at=started_at, address=address)
            recorder.note(**{TRIED: True})
            yield recorder
            recorder.write("finish", at=datetime.now(UTC))
        self.archive.read_index(pack)
        path = self._room / f"{self._next_number():06}_{stem}.jsonl.gz"
        write_whole(path, gzip.compress(lines.read_bytes(), mtime=0))

    def admit(self) -> None:
        """Move it into the archive, unless a fetch has taken its number."""
        self._held.enter_context(self._lock("journal").held())
        if super()._files(_SEALED) != self._before:
            raise Overtaken
        self.archive.prepare()
        # An index can be made again, and one without a journal would tell of a lost night.
        for folder, pattern in (("packs", "*.pack"), ("journal", "*.gz"), ("packs", "*.index")):
            for path in self._room.glob(pattern):
                target = self.archive.root / folder / path.name
                target.parent.mkdir(exist_ok=True)
                self._admitted.append(path.replace(target))
                flush_to_disk(target.parent)
