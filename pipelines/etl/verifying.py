"""Find what is damaged or missing in the archive, and mend what can be worked out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from connectors.archive import WAY_OUT
from connectors.storage.bundles import Bundle, Flaw, bundles, file_names, inspect
from connectors.storage.disk import write_whole
from connectors.workers.progress import with_progress
from pipelines.etl.chronicle import Chronicle, time_of
from pipelines.etl.folder import DataFolder
from warehouse.wording import a_few

SHARE_BYTES = 16 * 2**20
"""A night reads this much of what is new, of what was damaged and of the rest, each."""
_LEAST_BYTES = 2**13
"""What a small file counts as, since it takes time to open."""
_SHA256 = re.compile("[0-9a-f]{64}")
_MENDABLE = "Nothing is lost: the next ingest or `kernelrank rebuild` makes it again."


class Damage(NamedTuple):
    path: Path
    fault: str
    losses: frozenset[str] = frozenset()
    """What the user would have to accept the loss of. Empty if it can be mended."""
    remade: bytes | None = None

    def __str__(self) -> str:
        return f"{self.path} {self.fault}. {WAY_OUT if self.losses else _MENDABLE}"


class Checked(NamedTuple):
    files: int
    size: int
    mended: list[str]
    damage: list[str]


class _Seen(BaseModel):
    """Which bundles were checked, the longest ago first, with their sizes and times of change."""

    sound: dict[str, str] = {}
    damaged: dict[str, str] = {}


def _seen_file(folder: DataFolder) -> Path:
    return folder.path / "checked.json"


def _seen_in(folder: DataFolder) -> _Seen:
    with suppress(OSError, ValueError):
        return _Seen.model_validate_json(_seen_file(folder).read_bytes())
    return _Seen()


def known_damage(folder: DataFolder) -> set[str]:
    """The bundles in which earlier checks found some."""
    return {*_seen_in(folder).damaged}


class Survey:
    """One look at an archive. It takes no lock, and changes nothing unless it is told to."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder, self._archive = folder, folder.archive
        self.chronicle = Chronicle(folder)
        self._accepted = self.chronicle.publications.accepted_losses()
        names = file_names(self._archive.root)
        found = bundles(names)
        self.strays = sorted({*names} - {name for bundle in found for name in bundle.names})
        self.bundles = [bundle for bundle in found if bundle.is_closed]
        self._seen = _seen_in(folder)
        self.files = self.size = 0
        self.spare: list[Flaw] = []
        """The flaws that cost nothing, since other files hold the same content."""

    def _stats(self, bundle: Bundle) -> list[tuple[int, int]]:
        stats = []
        for name in bundle.names:
            with suppress(OSError):
                stat = (self._archive.root / name).stat()
                stats.append((stat.st_size, stat.st_mtime_ns))
        return stats

    def _share_of(self, candidates: Iterable[Bundle]) -> Iterator[Bundle]:
        left = SHARE_BYTES
        for bundle in candidates:
            yield bundle
            left -= max(sum(size for size, _ in self._stats(bundle)), _LEAST_BYTES)
            if left <= 0:
                return

    def suspects(self) -> list[Bundle]:
        """A share of those that were damaged, and of those that are new or have changed."""
        sound, damaged = self._seen.sound, self._seen.damaged
        changed = [
            bundle
            for bundle in reversed(self.bundles)
            if bundle.key not in damaged and sound.get(bundle.key) != str(self._stats(bundle))
        ]
        changed.sort(key=lambda bundle: bundle.key not in sound)
        return [*self._share_of(self._among(damaged)), *self._share_of(changed)]

    def nights_share(self) -> list[Bundle]:
        chosen = (*self.suspects(), *self._share_of(self._among(self._seen.sound)))
        return list({bundle.key: bundle for bundle in chosen}.values())

    def _among(self, keys: Iterable[str]) -> list[Bundle]:
        by_key = {bundle.key: bundle for bundle in self.bundles}
        return [by_key[key] for key in keys if key in by_key]

    def damage(self, chosen: Iterable[Bundle]) -> list[Damage]:
        """In those bundles, and whatever is missing from the whole."""
        found = list(self.missing())
        lacking: set[str] = set()
        for bundle in chosen:
            stats, (flaws, needs) = self._stats(bundle), inspect(self._archive, bundle)
            own = self.judge(flaws)
            unlisted = {s for s in needs - self._accepted if not self._archive.lists(s)}
            lacking |= unlisted
            self.files += len(stats)
            self.size += sum(size for size, _ in stats)
            self._seen.sound.pop(bundle.key, None)
            self._seen.damaged.pop(bundle.key, None)
            (self._seen.damaged if own or unlisted else self._seen.sound)[bundle.key] = str(stats)
            found += own
        return found + self._lacking(lacking, found)

    def judge(self, flaws: Iterable[Flaw]) -> list[Damage]:
        """Those that cost something, and that the user has not accepted."""
        found = []
        for flaw in flaws:
            path, fault, contents, remade = flaw
            if path.parent.name == "publications":
                continue  # what it costs depends on the others
            if path.name.startswith("*") and any(
                path.name == f"*{name[6:]}.jsonl.gz" for name in self.chronicle.lost_journals()
            ):
                continue  # `missing` gives its whole name
            losses = {path.name} if contents is None else contents
            losses = {
                s for s in losses - self._accepted if not (contents and self._archive.holds(s))
            }
            if remade is not None:
                found.append(Damage(path, fault, remade=remade))
            elif losses:
                found.append(Damage(path, fault, frozenset(losses)))
            elif contents is not None and not contents & self._accepted:
                self.spare.append(flaw)
        return found

    def _lacking(self, hashes: set[str], found: Sequence[Damage]) -> list[Damage]:
        """Content that a journal names and no file holds, unless an index is about to list it."""
        indexes = b"".join(each.remade or b"" for each in found).decode()
        if not (hashes := hashes - {*indexes.split()}):
            return []
        first = self._archive.single_file(min(hashes)).relative_to(self._archive.root)
        fault = f"lacks {len(hashes):,} of the files that were fetched: no pack lists {min(hashes)}"
        if (self._archive.root / "objects").is_dir():
            fault += f", and there is no {first}"
        return [Damage(self._archive.root, fault, frozenset(hashes))]

    def missing(self) -> Iterator[Damage]:
        chronicle, root, accepted = self.chronicle, self._archive.root, self._accepted
        lost = [name for name in chronicle.lost_journals() if not {name, name[:6]} & accepted]
        if lost and not chronicle.files:
            fault = "has lost all its journals" if root.exists() else "is missing"
            yield Damage(root, fault, frozenset(lost))
            return
        for name in lost:
            path = root / f"journal/{name if '_' in name else name + '_*'}.jsonl.gz"
            yield Damage(path, "is missing", frozenset([name]))
        if chronicle.files and self._archive.stated_version() is None:
            yield Damage(root / "FORMAT", "is missing or damaged")
        undated = chronicle.undated()
        times = frozenset(time_of(file.name) for file in undated)
        damaged = chronicle.publications.damaged
        for path in damaged:
            # Without a warehouse, nothing tells that it is not the newest.
            is_needed = undated or (not chronicle.shown and self.unpublished())
            yield Damage(path, "is damaged", times | {path.name} if is_needed else frozenset())
        for publication in chronicle.remakable():
            if (path := chronicle.publications.path_at(publication.at)) not in damaged:
                yield Damage(path, "is missing")
        if undated and not damaged:
            ids = a_few((file.ingest_id for file in undated), 8)
            yield Damage(root / "publications", f"lacks the file that dates ingest {ids}", times)

    def recovered(self) -> set[str]:
        """The accepted losses that are lost no more."""
        chronicle, accepted = self.chronicle, self._accepted
        hashes = set(filter(_SHA256.fullmatch, accepted))
        others = accepted - hashes
        named = (each for each in self.bundles if any(each.key in loss for loss in others))
        still = {
            *(flaw.path.name for each in named for flaw in inspect(self._archive, each).flaws),
            *(form for name in chronicle.lost_journals() for form in (name, name[:6])),
            # Its guess stays on record.
            *(time_of(file.name) for file in chronicle.files),
        }
        return (others - still) | self._archive.held_among(hashes)

    def unpublished(self) -> list[int]:
        """The ingests that wait for their first publication, as far as the archive tells."""
        dated = {*self.chronicle.times(), *(file.name for file in self.chronicle.undated())}
        return [file.ingest_id for file in self.chronicle.files if file.name not in dated]

    def everything(self) -> list[Damage]:
        return self.damage(with_progress(self.bundles, "verifying"))

    def remember(self) -> None:
        """So that `status` knows of what was found, and the next night reads other files."""
        with suppress(OSError):  # a reader may have no right to write
            if self._folder.path.is_dir():
                write_whole(_seen_file(self._folder), self._seen.model_dump_json().encode())

    def mend(self, found: Sequence[Damage]) -> list[Damage]:
        """Returns what is lost. The caller holds the writer's lock."""
        self._archive.prepare()
        self.chronicle.mend()
        for each in found:
            if each.remade is not None:
                write_whole(each.path, each.remade)
        return [each for each in found if each.losses]


def mend_indexes(folder: DataFolder) -> bool:
    """For a load that lacks some content. Returns whether it is worth another try."""
    survey = Survey(folder)
    indexes = [each for each in survey.damage(survey.suspects()) if each.remade is not None]
    survey.mend(indexes)
    return bool(indexes)


def check_a_share(folder: DataFolder) -> Checked:
    """The night's check. It comes round to every file in turn."""
    with folder.lock():
        survey = Survey(folder)
        found = survey.damage(survey.nights_share())
        lost = survey.mend(found)
        survey.remember()
    mended = [str(each.path) for each in found if not each.losses]
    return Checked(survey.files, survey.size, mended, list(map(str, lost)))
