"""When each ingest went public, which is the clock of the as-of macros. One file a publication."""

import gzip
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import orjson
from pydantic import AwareDatetime, BaseModel, ValidationError

from connectors.archive import Damaged, read_compressed
from connectors.storage.disk import flush_to_disk, write_whole
from connectors.storage.timeline import TOLERANCE, JournalFile

NAME = "[0-9]" * 8 + "T" + "[0-9]" * 6 + "." + "[0-9]" * 6 + "Z.json.gz"


class Publication(BaseModel):
    at: AwareDatetime
    ingests: list[str]
    """The journals that it dates. By name, since a merge changes their ids."""
    held_back: dict[str, list[str]] = {}
    """By journal, the scopes left out. One that was held back whole has its source's name."""
    redated: dict[str, AwareDatetime] = {}
    """By journal, the time that stands for a wrong clock's."""
    placed: dict[str, AwareDatetime] = {}
    """The same, where a merge has decided it. The journals' names could not tell it again."""
    lost: list[str] = []
    """The damage that the user has accepted."""
    lapsed: dict[str, list[str]] = {}
    """By an earlier publication's file name, what it had lost or held back and is here again."""


def read_publication(path: Path) -> Publication:
    try:
        return Publication.model_validate_json(read_compressed(path))
    except ValidationError:
        raise Damaged(path, "is damaged: it is no record of a publication") from None


class Publications:
    """Those that can be read, as they were when this was made."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.by_path: dict[Path, Publication] = {}
        self.damaged: list[Path] = []
        for path in sorted(folder.glob(NAME), key=str):
            try:
                self.by_path[path] = read_publication(path)
            except Damaged:
                self.damaged.append(path)

    def path_at(self, at: datetime) -> Path:
        return self._folder / f"{at.astimezone(UTC):%Y%m%dT%H%M%S.%fZ}.json.gz"

    def record(self, publication: Publication) -> None:
        """Adds to one of the same time, if there is one."""
        path, fields = self.path_at(publication.at), publication.model_dump()
        for name, earlier in self.by_path.get(path, ()):
            if name != "at":
                is_list = isinstance(earlier, list)
                fields[name] = [*earlier, *fields[name]] if is_list else earlier | fields[name]
        write_whole(path, gzip.compress(orjson.dumps(fields), mtime=0))
        flush_to_disk(self._folder)
        self.by_path[path] = Publication(**fields)

    def names(self) -> set[str]:
        return {name for each in self.by_path.values() for name in each.ingests}

    def redated(self) -> dict[str, datetime]:
        return {name: at for each in self.by_path.values() for name, at in each.redated.items()}

    def placed(self) -> dict[str, datetime]:
        return {name: at for each in self.by_path.values() for name, at in each.placed.items()}

    def _standing(self) -> Iterator[tuple[str, str | None, str]]:
        """What was lost or held back and has not come back: the publication's file name, the
        journal if it is a scope that was held back, and the loss or the scope."""
        lapsed = {
            (name, entry)
            for each in self.by_path.values()
            for name, entries in each.lapsed.items()
            for entry in entries
        }
        for path, each in self.by_path.items():
            for journal, subjects in ((None, each.lost), *each.held_back.items()):
                for subject in subjects:
                    if (path.name, _entry(journal, subject)) not in lapsed:
                        yield path.name, journal, subject

    def accepted_losses(self) -> set[str]:
        return {subject for _, journal, subject in self._standing() if journal is None}

    def lapsing(
        self, recovered: Collection[str], loaded: Collection[str], held: Mapping[str, list[str]]
    ) -> dict[str, list[str]]:
        """What is here again, so that to lose it a second time is a new loss."""
        found = defaultdict(list)
        for name, journal, subject in self._standing():
            if journal is None:
                is_back = subject in recovered
            else:
                is_back = journal in loaded and subject not in held.get(journal, ())
            if is_back:
                found[name].append(_entry(journal, subject))
        return found

    def held_back_scopes(self) -> dict[str, list[str]]:
        """For each published journal, what was left out of it and has not been shown since."""
        scopes: dict[str, list[str]] = {name: [] for name in self.names()}
        for _, journal, scope in self._standing():
            if journal is not None:
                scopes[journal] = sorted({*scopes.get(journal, ()), scope})
        return scopes

    def has_shown(self, file: JournalFile) -> bool:
        """Whether it was ever published without being held back whole."""
        return any(
            file.name in each.ingests and file.source not in each.held_back.get(file.name, ())
            for each in self.by_path.values()
        )

    def times(self, files: Iterable[JournalFile]) -> dict[str, datetime]:
        """When each of the journals was first published, for those that were."""
        recorded = defaultdict(list)
        for each in self.by_path.values():
            for name in each.ingests:
                recorded[name].append(each.at)
        return {
            file.name: min(recorded[file.name], key=lambda at: (is_too_early(at, file), at))
            for file in files
            if file.name in recorded
        }


def _entry(journal: str | None, subject: str) -> str:
    return subject if journal is None else f"{journal}/{subject}"


def is_too_early(published_at: datetime, file: JournalFile) -> bool:
    return file.at - published_at > TOLERANCE


def settled(times: Mapping[str, datetime], files: Sequence[JournalFile]) -> dict[str, datetime]:
    """An ingest builds on its source's earlier ones, so none of those can be public any later."""
    result: dict[str, datetime] = {}
    soonest: dict[str, datetime] = {}
    for file in reversed(files):
        if known := [at for at in (times.get(file.name), soonest.get(file.source)) if at]:
            result[file.name] = soonest[file.source] = min(known)
    return result


def passed_over(times: Mapping[str, datetime], files: Sequence[JournalFile]) -> list[JournalFile]:
    """Those whose publication is lost, since their archive published a later one of the source."""
    found, published = [], set[str]()
    for file, following in reversed(list(zip(files, [*files[1:], None], strict=False))):
        if following and following.number <= file.number:  # another archive's
            published.clear()
        if file.name in times:
            published.add(file.source)
        elif file.source in published:
            found.append(file)
    return found[::-1]
