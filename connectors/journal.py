"""The archive's journal: what each ingest fetched, from where and when, and when it went public.

An ingest appends one line an event to its own file. The file is sealed (compressed) when the
fetch ends, or by the next writer if the fetch was killed. Only sealed files are ever loaded.
"""

import gzip
import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson

from connectors.archive import Archive, read_compressed
from connectors.errors import FetchError
from kernelrank._disk import flush_to_disk, write_whole

WRITERS = 8


@dataclass(frozen=True, slots=True)
class Part:
    """One reply or file. With `error` set it is not to be used, though its bytes may be kept."""

    address: str
    fetched_at: str
    sha256: str | None = None
    status: int | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Capture:
    """The parts that are normalized together, such as one kernel's. Journalled whole or not."""

    scope: str
    parts: dict[str, Part]
    facts: dict[str, Any]

    def fingerprint(self) -> str:
        """Equal for two captures that brought the same content."""
        content = {name: (p.sha256, p.status, p.error) for name, p in self.parts.items()}
        encoded = orjson.dumps([content, self.facts], option=orjson.OPT_SORT_KEYS)
        return hashlib.sha256(encoded).hexdigest()


class JournalFile(NamedTuple):
    ingest_id: int
    source: str
    name: str
    path: Path


@dataclass
class Snapshot:
    """One ingest of one source, as its journal tells it."""

    ingest_id: int
    source: str
    name: str
    address: str
    started_at: datetime
    finished_at: datetime | None = None
    captures: list[Capture] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Recorder:
    """What a fetch writes to.

    Threads do the writing, so that files share their waits for the disk. A line waits for all that
    came before it, and so never names bytes that are not yet safe.
    """

    def __init__(self, archive: Archive, file: IO[bytes], previous: Snapshot | None) -> None:
        self.archive = archive
        self.previous = previous
        self._file = file
        self._writer = ThreadPoolExecutor(WRITERS)
        self._queued: deque[Future[object]] = deque()

    def keep(self, address: str, content: bytes, status: int | None = None) -> Part:
        self._queue(self.archive.put, content)
        return Part(address, timestamp(), hashlib.sha256(content).hexdigest(), status)

    def capture(self, scope: str, parts: Mapping[str, Part], **facts: object) -> None:
        self.write("capture", scope=scope, parts=parts, facts=facts)

    def note(self, **facts: object) -> None:
        self.write("facts", facts=facts)

    def write(self, event: str, **fields: object) -> None:
        line = orjson.dumps({"event": event, **fields}) + b"\n"
        self._queue(self._append, line, list(self._queued))

    def _append(self, line: bytes, earlier: list[Future[object]]) -> None:
        for write in earlier:
            write.result()
        self._file.write(line)
        self._file.flush()

    def _queue(self, write: Callable[..., object], *arguments: object) -> None:
        self._queued.append(self._writer.submit(write, *arguments))
        while self._queued and (self._queued[0].done() or len(self._queued) > 2 * WRITERS):
            self._queued[0].result()
            self._queued.popleft()

    def close(self) -> None:
        self._writer.shutdown()
        for write in self._queued:
            write.result()


class Journal:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._folder = archive.root / "journal"
        self._publications = archive.root / "publications"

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
        for file in self.unsealed():
            # A killed writer may have left half a line, and a power cut a run of zeros.
            written = file.path.read_bytes().partition(b"\0")[0]
            whole_lines = written[: written.rfind(b"\n") + 1]
            sealed = file.path.with_suffix(".jsonl.gz")
            # A back-up can hold a stale open journal beside the sealed one.
            if whole_lines and not sealed.exists():
                self.archive.flush_names()
                write_whole(sealed, gzip.compress(whole_lines, compresslevel=6, mtime=0))
                flush_to_disk(self._folder)
            file.path.unlink()

    @contextmanager
    def record(self, source: str, address: str) -> Iterator[Recorder]:
        """Journal one fetch. A FetchError ends it and is journalled instead of raised."""
        self.archive.prepare()
        self.seal_all()
        earlier = self.sealed(source)
        previous = self.read(earlier[-1]) if earlier else None
        ingest_id = max((file.ingest_id for file in self.sealed()), default=0) + 1
        started_at = datetime.now(UTC)
        self._folder.mkdir(exist_ok=True)
        path = self._folder / f"{ingest_id:06}_{started_at:%Y%m%dT%H%M%S%fZ}_{source}.jsonl"
        with path.open("xb") as file, closing(Recorder(self.archive, file, previous)) as recorder:
            recorder.write("start", at=started_at, address=address)
            try:
                yield recorder
            except FetchError as error:
                recorder.write("failure", message=str(error))
            recorder.write("finish", at=datetime.now(UTC))
        self.seal_all()

    def read(self, file: JournalFile) -> Snapshot:
        start, *events = map(orjson.loads, read_compressed(file.path).splitlines())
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

    def record_publication(self, at: datetime, journal_names: Iterable[str]) -> None:
        """By name, because an id comes round again if the newest journal is lost."""
        content = orjson.dumps({"at": at, "ingests": sorted(journal_names)})
        path = self._publications / f"{at:%Y%m%dT%H%M%S.%fZ}.json.gz"
        write_whole(path, gzip.compress(content, mtime=0))
        flush_to_disk(self._publications)

    def publication_times(self) -> dict[str, datetime]:
        """When readers first saw each ingest. This is the clock of the as-of macros."""
        times = {}
        for path in self._publications.glob("*.json.gz"):
            publication = orjson.loads(read_compressed(path))
            for name in publication["ingests"]:
                times[name] = datetime.fromisoformat(publication["at"])
        return times
