"""Say which bytes each file has tonight: AISimulate's, else those held, else AIConfigurator's."""

import posixpath
from collections.abc import Container, Iterator, Mapping
from functools import partial

import orjson

from connectors.aisimulate.fetch import FROZEN, LIVE
from connectors.aisimulate.operations import Place
from connectors.aisimulate.systems import Peaks, read_peaks
from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.errors import BadInput
from connectors.journal import Capture, Part, Snapshot
from connectors.tables import HeldFile, Results, TableFile

DATA = "data/"


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    captures = {capture.scope: capture for capture in snapshot.captures}
    frozen, live = captures.get(FROZEN), captures.get(LIVE)
    held, batch = memory.files(HeldFile), Batch()
    night = _Night(archive, frozen, live, held, batch)
    if live:
        batch.files = [night.offered(path, live) for path in night.live]
        batch.files += [night.kept(path) for path in sorted(held.keys() - night.live.keys())]
    yield batch
    # Only now, so that one stands in for a file of AISimulate's that was held back.
    if frozen:
        lacking = sorted(night.frozen.keys() - memory.files(HeldFile).keys())
        standing_in = [path for path in lacking if not night.is_as_frozen(path)]
        yield Batch(files=[night.offered(path, frozen) for path in standing_in])


class _Night:
    def __init__(
        self,
        archive: Archive,
        frozen: Capture | None,
        live: Capture | None,
        held: Mapping[str, HeldFile],
        batch: Batch,
    ) -> None:
        self._archive, self._frozen, self._held = archive, frozen, held
        self.frozen, self.live = _tables(frozen), _tables(live)
        self._stated = _peaks(live, archive, batch)
        # A system keeps the peaks that it last had, when its file goes or cannot be read.
        self._peaks = _peaks(frozen, archive, batch, unless_in=self._stated)
        for file in held.values():
            self._peaks |= {name: used for name, used in orjson.loads(file.notes).items() if used}
        self._peaks |= self._stated
        systems = {Place.of(path).system for path in (*self.frozen, *self.live)}
        for system in sorted(systems - self._peaks.keys()):
            message = f"{system}.yaml gives no peaks, so no result of {system} is judged by them"
            batch.warn("drift", system, message)
        for capture in filter(None, (frozen, live)):
            for path in capture.facts.get("unread_paths", ()):
                batch.warn("drift", path, f"{path} is not read, since it lies at another depth")

    def is_as_frozen(self, path: str) -> bool:
        frozen, live = self.frozen.get(path), self.live.get(path)
        return bool(frozen and live and frozen.sha256 == live.sha256)

    def offered(self, path: str, capture: Capture) -> TableFile:
        about = capture.parts.get(f"{DATA}{posixpath.dirname(path)}/collection_meta.yaml")
        # So that every data folder gives those bytes the same address and date.
        origin = self._frozen if self._frozen and self.is_as_frozen(path) else capture
        return self._file(path, origin.parts[DATA + path], origin.facts["committed_at"], about)

    def kept(self, path: str) -> TableFile:
        file = self._held[path]
        return self._file(path, file.part, file.committed_at, None)

    def _file(self, path: str, part: Part, committed_at: str, about: Part | None) -> TableFile:
        place, held, frozen = Place.of(path), self._held.get(path), self.frozen.get(path)
        repository, is_outdated = LIVE, False
        if frozen and frozen.sha256 == part.sha256:
            # Its method depends on that, which a night without AIConfigurator could not know.
            repository, part = FROZEN, frozen
            is_outdated = held is not None and held.address != frozen.address
        judged_by = orjson.loads(held.notes) if held else {}
        is_outdated |= any(self._peaks.get(name, {}) != used for name, used in judged_by.items())
        return TableFile(
            path,
            part,
            partial(self._read, place, repository, about),
            committed_at,
            share=place.system,
            is_pruned=bool(self.live) and path not in self.live,
            is_outdated=is_outdated,
        )

    def _read(self, place: Place, repository: str, about: Part | None, content: bytes) -> Results:
        # Here, so that a command that reads no file does not wait for Arrow.
        from connectors.aisimulate.reading import read

        described = self._archive.get(about.sha256) if about and about.sha256 else None
        return read(content, place, repository, self._peaks, described)


def _tables(capture: Capture | None) -> dict[str, Part]:
    parts = sorted(capture.parts.items()) if capture else ()
    return {name.removeprefix(DATA): part for name, part in parts if name.endswith(".parquet")}


def _peaks(
    capture: Capture | None, archive: Archive, batch: Batch, unless_in: Container[str] = ()
) -> dict[str, Peaks]:
    found = {}
    for name, part in capture.parts.items() if capture else ():
        if not name.startswith(DATA) and (system := name.removesuffix(".yaml")) not in unless_in:
            try:
                found[system] = read_peaks(part.content(archive))
            except BadInput as error:
                batch.fail("unreadable", system, f"{name} is held back: {error}")
    return found
