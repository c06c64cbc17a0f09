"""The archive's files in bundles that are checked and copied together.

A bundle is an ingest's journal, pack and index, or one publication, or one object of format 1.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import translate
from pathlib import Path
from typing import NamedTuple

from connectors.archive import Archive, Damaged
from connectors.storage import publications
from connectors.storage.journals import Journal
from connectors.storage.pack import Pack, Place
from connectors.storage.timeline import STEM, journal_file

# In this order, a listing made during an ingest has all that its files refer to.
FOLDERS = ("publications", "journal", "packs", "objects")

_FORMS = [
    re.compile(form)
    for form in (
        rf"journal/\d{{6}}_{STEM}\.jsonl(\.gz)?",
        rf"packs/{STEM}\.(pack|index)",
        rf"publications/(?P<stem>{translate(publications.NAME)})",
        r"objects/(?P<start>[0-9a-f]{2})/(?P<stem>(?P=start)[0-9a-f]{62})\.gz",
    )
]


class Bundle(NamedTuple):
    key: str
    names: list[str]
    """Within the archive. A file comes after those that it refers to."""

    @property
    def is_closed(self) -> bool:
        """Whether its fetch has ended."""
        return any(name.endswith((".gz", ".index")) for name in self.names)


def bundles(names: Iterable[str]) -> list[Bundle]:
    """Oldest first, without stray files."""
    grouped: dict[str, list[str]] = {}
    for name in sorted(names, reverse=True):
        if found := next(filter(None, (form.fullmatch(name) for form in _FORMS)), None):
            grouped.setdefault(found["stem"], []).append(name)
    by_age = sorted(grouped, key=lambda key: ("T" in key, key.replace(".", "")))
    return [Bundle(key, grouped[key]) for key in by_age]


def file_names(root: Path) -> list[str]:
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return [path.relative_to(root).as_posix() for path in paths if path.is_file()]


class Flaw(NamedTuple):
    path: Path
    fault: str
    contents: frozenset[str] | None = None
    """The hashes of what it costs, if no other file holds them. None if it costs the file."""
    remade: bytes | None = None
    """What the file should hold, if that can be worked out."""


class Inspection(NamedTuple):
    flaws: list[Flaw]
    needs: set[str]
    """The hashes of the content that its journal names."""


def inspect(archive: Archive, bundle: Bundle) -> Inspection:
    """Reads every byte of it."""
    flaws, needs, packed = [], set[str](), None
    for path in (archive.root / name for name in bundle.names if name.endswith(".gz")):
        try:
            if file := journal_file(path):
                snapshot = Journal.read(file)
                packed = max(packed or 0, snapshot.packed)
                parts = (part for capture in snapshot.captures for part in capture.parts.values())
                needs |= {part.sha256 for part in parts if part.sha256}
            elif path.parent.name == "publications":
                publications.read_publication(path)
            elif Place(path).content(bundle.key) is None:
                flaws.append(Flaw(path, "is damaged", frozenset([bundle.key])))
        except Damaged as damaged:
            flaws.append(Flaw(path, damaged.fault))
    if packed or any(name.startswith("packs/") for name in bundle.names):
        flaws += _pack_flaws(archive.pack(bundle.key), packed)
    if packed is None and archive.pack(bundle.key).index_path.exists():
        # Looked for anew, since the bundle may have been listed while its journal was sealed.
        forms = (f"journal/*_{bundle.key}{end}" for end in (".jsonl", ".jsonl.gz"))
        if not any(any(archive.root.glob(form)) for form in forms):
            path = archive.root / f"journal/*_{bundle.key}.jsonl.gz"
            flaws.append(Flaw(path, "is missing, though its pack is there"))
    return Inspection(flaws, needs)


def _pack_flaws(pack: Pack, packed: int | None) -> Iterator[Flaw]:
    """`packed` is the size that the journal gives it. A kill can leave a torn end after that."""
    pack.scan()
    indexed = dict(pack.indexed())
    listed = sum(place.length for place in indexed.values())
    if packed is None:
        packed = max(listed, 1)
        with suppress(OSError):
            packed = max(packed, pack.path.stat().st_size)
    if pack.size < packed:
        fault = "is damaged" if pack.path.exists() else "is missing"
        lost = frozenset(sha for sha, place in indexed.items() if place.content(sha) is None)
        yield Flaw(pack.path, fault, lost if listed >= packed else None)
        if listed < packed and pack.index_path.exists():
            yield Flaw(pack.index_path, "does not list all of its pack")
    elif not pack.index_path.is_file():
        if pack.places:
            yield Flaw(pack.index_path, "is missing", remade=pack.index())
    elif pack.index_path.read_bytes() != pack.index():
        yield Flaw(pack.index_path, "is damaged", remade=pack.index())
