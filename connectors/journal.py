"""The archive's journal: what each ingest fetched, from where and when, and when it went public.

An ingest appends one line an event to its own file. The file is sealed (numbered and compressed)
when the fetch ends, or by the next writer if the fetch was killed. Only sealed files are loaded.
Sources fetch side by side, so numbers are given at sealing: they are the order of loading.
"""

import gzip
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from connectors.archive import Archive, read_compressed
from connectors.errors import ArchiveError, FetchError
from connectors.recorder import Capture, Part, Recorder, Snapshot, timestamp
from kernelrank._disk import flush_to_disk, write_whole
from kernelrank._lock import WAIT_SECONDS, Lock

__all__ = ["Capture", "Journal", "JournalFile", "Part", "Recorder", "Snapshot", "timestamp"]

UNNUMBERED = 0


class JournalFile(NamedTuple):
    ingest_id: int
    source: str
    name: str
    path: Path


class Journal:
    def __init__(self, archive: Archive, lock_wait_seconds: float = WAIT_SECONDS) -> None:
        self.archive = archive
        self._folder = archive.root / "journal"
        self._publications = archive.root / "publications"
        self._lock_wait_seconds = lock_wait_seconds

    def _lock(self, name: str) -> Lock:
        return Lock(self.archive.root.parent / f"locks/{name}.lock", self._lock_wait_seconds)

    def turn(self, source: str) -> AbstractContextManager[None]:
        """One fetch of a source at a time, so that its snapshots are in the order of time."""
        return self._lock(f"fetch-{source}").held()

    def is_fetching(self) -> bool:
        return any(self._lock(f"fetch-{file.source}").is_held() for file in self.unsealed())

    def sealed(self, source: str | None = None) -> list[JournalFile]:
        """Oldest first."""
        return [f for f in self._files("*.jsonl.gz") if source in (None, f.source)]

    def unsealed(self) -> list[JournalFile]:
        """The fetch under way, or one that was killed."""
        return self._files("*.jsonl")

    def _files(self, pattern: str) -> list[JournalFile]:
        files = []
        for path in self._folder.glob("[0-9]*_*_" + pattern):
            name = path.name.split(".")[0]
            number, _started, source = name.split("_", 2)
            files.append(JournalFile(int(number), source, name, path))
        return sorted(files)

    def lost_ingests(self) -> list[int]:
        """Those whose journal is missing, as far as later ones and the publications tell."""
        sealed = self.sealed()
        ids = {file.ingest_id for file in sealed}
        unknown = self.publication_times().keys() - {file.name for file in sealed}
        gaps = set(range(1, max(ids, default=0))) - ids
        return sorted(gaps | {int(name.partition("_")[0]) for name in unknown})

    def seal_all(self) -> None:
        """Seal what killed fetches left."""
        for source in dict.fromkeys(file.source for file in self.unsealed()):
            with self._lock("journal").held():
                if not self._lock(f"fetch-{source}").is_held():
                    self._seal_killed(source)

    def index_packs(self) -> None:
        """Make lost or damaged indexes again."""
        for file in self.sealed():
            self.archive.pack(file.name.partition("_")[2]).mend_index()

    def _seal_killed(self, source: str) -> None:
        for file in self.unsealed():
            if file.source == source:
                pack = self.archive.pack(file.name.partition("_")[2])
                pack.scan()
                if not pack.index_path.exists():
                    pack.seal()
                self._seal(file, _safe_lines(file.path.read_bytes(), pack.size))

    def _seal(self, file: JournalFile, lines: bytes) -> None:
        sealed, stem = self.sealed(), file.name.partition("_")[2]
        # A back-up can hold a stale open journal beside the sealed one.
        if lines and not any(each.name.endswith(stem) for each in sealed):
            self.archive.flush_names()
            number = file.ingest_id or max((each.ingest_id for each in sealed), default=0) + 1
            compressed = gzip.compress(lines, compresslevel=6, mtime=0)
            write_whole(self._folder / f"{number:06}_{stem}.jsonl.gz", compressed)
            flush_to_disk(self._folder)
        file.path.unlink()

    @contextmanager
    def record(self, source: str, address: str) -> Iterator[Recorder]:
        """Journal one fetch. A FetchError ends it and is journalled instead of raised."""
        with self.turn(source):
            with self._lock("journal").held():
                self.archive.prepare()
                self._folder.mkdir(exist_ok=True)
                self._seal_killed(source)
                self.seal_all()
                started_at = datetime.now(UTC)
                # A clock can stand still or be set back.
                stem = f"{started_at:%Y%m%dT%H%M%S%fZ}-{secrets.token_hex(3)}_{source}"
                name = f"{UNNUMBERED:06}_{stem}"
                opened = JournalFile(UNNUMBERED, source, name, self._folder / f"{name}.jsonl")
            previous, pack = self._newest(source), self.archive.pack(stem)
            held_back = self.held_back_scopes()
            with (
                opened.path.open("xb") as file,
                closing(Recorder(self.archive, file, previous, pack)) as recorder,
            ):
                recorder.trusts_previous = bool(previous and held_back.get(previous.name) == [])
                recorder.write("start", at=started_at, address=address)
                try:
                    yield recorder
                except FetchError as error:
                    recorder.write("failure", message=str(error))
                recorder.write("finish", at=datetime.now(UTC))
            with self._lock("journal").held():
                self._seal(opened, opened.path.read_bytes())

    def _newest(self, source: str) -> Snapshot | None:
        # A fetch can do without it, and the load reports it.
        with suppress(ArchiveError, IndexError):
            return self.read(self.sealed(source)[-1])
        return None

    def read(self, file: JournalFile) -> Snapshot:
        start, *events = _json_lines(file.path)
        started_at = datetime.fromisoformat(start["at"])
        snapshot = Snapshot(file.ingest_id, file.source, file.name, start["address"], started_at)
        for event in events:
            match event["event"]:
                case "capture":
                    parts = {name: Part(**part) for name, part in event["parts"].items()}
                    snapshot.captures.append(Capture(event["scope"], parts, event["facts"]))
                case "facts":
                    snapshot.facts.update(event["facts"])
                case "failure":
                    snapshot.failures.append(event["message"])
                case "finish":
                    snapshot.finished_at = datetime.fromisoformat(event["at"])
        return snapshot

    def record_publication(
        self,
        at: datetime,
        journal_names: Iterable[str],
        held_back: Mapping[str, list[str]] | None = None,
    ) -> None:
        """By name, because an id comes round again if the newest journal is lost."""
        names = sorted(journal_names)
        held = {name: scopes for name, scopes in (held_back or {}).items() if name in names}
        content = orjson.dumps({"at": at, "ingests": names, "held_back": held})
        path = self._publications / f"{at:%Y%m%dT%H%M%S.%fZ}.json.gz"
        write_whole(path, gzip.compress(content, mtime=0))
        flush_to_disk(self._publications)

    def _read_publications(self) -> Iterator[dict[str, Any]]:
        return (_json_lines(path)[0] for path in self._publications.glob("*.json.gz"))

    def publication_times(self) -> dict[str, datetime]:
        """When readers first saw each ingest. This is the clock of the as-of macros."""
        return {
            name: datetime.fromisoformat(publication["at"])
            for publication in self._read_publications()
            for name in publication["ingests"]
        }

    def held_back_scopes(self) -> dict[str, list[str]]:
        """For each published ingest. One that was held back whole has its source's name."""
        return {
            name: publication.get("held_back", {}).get(name, [])
            for publication in self._read_publications()
            for name in publication["ingests"]
        }


def _json_lines(path: Path) -> list[Any]:
    try:
        return [orjson.loads(line) for line in read_compressed(path).splitlines() or [b""]]
    except orjson.JSONDecodeError as error:
        raise ArchiveError(f"{path} is damaged ({error}). Restore it from a back-up.") from None


def _safe_lines(written: bytes, packed: int) -> bytes:
    """A kill may leave half a line. A power cut may leave zeros, or lines without their bytes."""
    safe = []
    with suppress(orjson.JSONDecodeError):
        for line in written.split(b"\n")[:-1]:
            if orjson.loads(line).get("packed", 0) > packed:
                break
            safe.append(line + b"\n")
    return b"".join(safe)
