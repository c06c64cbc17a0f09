"""What a fetch writes, and what a connector later reads of it."""

import hashlib
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import IO, Any

import orjson

from connectors.archive import Archive
from connectors.errors import BadInput
from connectors.storage.pack import Pack

CHECKPOINT_SECONDS = 2
"""The most that a power cut takes from a fetch. A kill takes nothing."""


@dataclass(frozen=True, slots=True)
class Part:
    """One reply or file. With `error` set it is not to be used, though its bytes may be kept."""

    address: str
    fetched_at: str
    sha256: str | None = None
    status: int | None = None
    error: str | None = None

    def content(self, archive: Archive) -> bytes:
        if self.error or self.sha256 is None:
            raise BadInput(self.error)
        return archive.get(self.sha256)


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
    packed: int = 0
    """How many bytes it put into its pack."""


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Recorder:
    """What a fetch writes to."""

    def __init__(
        self,
        archive: Archive,
        file: IO[bytes],
        previous: Snapshot | None,
        pack: Pack,
        older: Callable[[], Iterator[Snapshot]] = lambda: iter(()),
    ) -> None:
        self.archive = archive.writing_to(pack)
        self.previous = previous
        self.trusts_previous = False
        """Whether all that `previous` names was loaded, and so need not be looked at again."""
        self.damaged_packs: Collection[str] = ()
        """The names of those in which a check has found damage."""
        self._file, self._pack, self._older = file, pack, older
        self._synced_at = time.monotonic()

    def earlier(self) -> Iterator[Snapshot]:
        """The source's snapshots from `previous` back to its first, each read on demand."""
        if self.previous:
            yield self.previous
        yield from self._older()

    def still_holds(self, sha256: str) -> bool:
        """Whether a part may name this content without `keep`. It is read only if in doubt."""
        place = self.archive.newest_place(sha256)
        if place is None:
            return False
        is_trusted = self.trusts_previous and place.path.stem not in self.damaged_packs
        if place.path == self._pack.path or (is_trusted and place.looks_untouched()):
            return True
        return self.archive.holds(sha256)

    def keep(self, address: str, content: bytes, status: int | None = None) -> Part:
        return Part(address, timestamp(), self.archive.put(content), status)

    def capture(self, scope: str, parts: Mapping[str, Part], **facts: object) -> None:
        self.write("capture", scope=scope, parts=parts, facts=facts)

    def note(self, **facts: object) -> None:
        self.write("facts", facts=facts)

    def write(self, event: str, **fields: object) -> None:
        # A line may reach the disk before the bytes that it names. `packed` tells if they did.
        line = {"event": event, **fields, "packed": self._pack.size}
        self._file.write(orjson.dumps(line) + b"\n")
        self._file.flush()
        if time.monotonic() - self._synced_at > CHECKPOINT_SECONDS:
            self._pack.sync()
            os.fsync(self._file.fileno())
            self._synced_at = time.monotonic()

    def close(self) -> None:
        self._pack.seal()
