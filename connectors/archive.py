"""The raw archive: every byte that was fetched, stored once by hash."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from connectors.errors import ArchiveError
from connectors.storage.disk import files_in, write_whole
from connectors.storage.pack import Pack, Place

# Format 2 adds packs. The single files of format 1 stay where they are, and are read as before.
# Format 3 lets journals share a number, and publications correct times and accept losses.
# Format 4 changed only the warehouse, which an earlier release would take for damaged.
FORMAT_VERSION = 4

WAY_OUT = (
    "Restore it from a back-up with `kernelrank restore URL`, or go on without it with "
    "`kernelrank rebuild --accept-loss`."
)


class Damaged(ArchiveError):
    """A file of the archive that is missing, or not as it was written."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(path, fault)
        self.path, self.fault = path, fault

    def __str__(self) -> str:
        return f"{self.path} {self.fault}. {WAY_OUT}"


class Archive:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._format_file = root / "FORMAT"
        self._places: dict[str, list[Place]] = {}
        self._indexes_read: set[tuple[str, int]] = set()
        self._pack: Pack | None = None
        if (stated := self.stated_version() or 0) > FORMAT_VERSION:
            raise ArchiveError(
                f"{self._format_file} states format version {stated}, newer than the "
                f"version {FORMAT_VERSION} that this release reads. Upgrade kernelrank. "
                "If no later release has written there, that file is damaged: delete it, and "
                "it will be made again."
            )

    def stated_version(self) -> int | None:
        """None if the file that states it is missing or damaged."""
        with suppress(FileNotFoundError):
            if found := re.fullmatch(rb"([1-9]\d{0,3})\r?\n?", self._format_file.read_bytes()):
                return int(found[1])
        return None

    def prepare(self) -> None:
        """Create the archive, or mark it with this format, which needs no file rewritten."""
        if self.stated_version() != FORMAT_VERSION:
            write_whole(self._format_file, b"%d\n" % FORMAT_VERSION)

    def __reduce__(self) -> tuple[Callable[[Path], "Archive"], tuple[Path]]:
        """Another process reads the indexes itself, once."""
        return _opened, (self.root,)

    def pack(self, name: str) -> Pack:
        return Pack(self.root / f"packs/{name}.pack")

    def writing_to(self, pack: Pack) -> "Archive":
        """The same archive, but what is put in it goes to the pack."""
        pack.path.parent.mkdir(parents=True, exist_ok=True)
        self._read_new_indexes()
        archive = Archive(self.root)
        archive._places = self._places
        archive._pack = pack
        return archive

    def read_index(self, pack: Pack) -> None:
        for sha256, place in pack.indexed():
            self._places.setdefault(sha256, []).append(place)

    def _read_new_indexes(self) -> None:
        for index in files_in(self.root / "packs", ".index"):
            # One that was mended is another file.
            if (identity := (index.name, index.inode())) not in self._indexes_read:
                self.read_index(self.pack(index.name.removesuffix(".index")))
                self._indexes_read.add(identity)

    def single_file(self, sha256: str) -> Path:
        return self.root / f"objects/{sha256[:2]}/{sha256}.gz"

    def _known_places(self, sha256: str) -> list[Place]:
        """Newest first. Content has several once a damaged copy has been mended."""
        if self._pack is not None and sha256 in self._pack.places:
            return [self._pack.places[sha256]]
        single = self.single_file(sha256)
        return self._places.get(sha256, [])[::-1] + [Place(single)] * single.exists()

    def _sound_copy(self, sha256: str) -> bytes | None:
        copies = (place.content(sha256) for place in self._known_places(sha256))
        return next((content for content in copies if content is not None), None)

    def _find(self, sha256: str) -> bytes | None:
        if (content := self._sound_copy(sha256)) is None and self._pack is None:
            self._read_new_indexes()
            return self._sound_copy(sha256)
        return content

    def lists(self, sha256: str) -> bool:
        """Whether it has a place for the content. What lies there is not read."""
        if not self._known_places(sha256):
            self._read_new_indexes()
        return bool(self._known_places(sha256))

    def newest_place(self, sha256: str) -> Place | None:
        return next(iter(self._known_places(sha256)), None)

    def holds(self, sha256: str) -> bool:
        return self._find(sha256) is not None

    def held_among(self, hashes: Iterable[str]) -> set[str]:
        """Quicker than `holds` where many are missing."""
        self._read_new_indexes()
        return {sha256 for sha256 in hashes if self._sound_copy(sha256) is not None}

    def put(self, content: bytes) -> str:
        """Content whose stored copy is damaged is stored again."""
        sha256 = hashlib.sha256(content).hexdigest()
        assert self._pack is not None, "only a recorder's archive can be added to"
        if not self.holds(sha256):
            self._pack.append(sha256, content)
        return sha256

    def get(self, sha256: str) -> bytes:
        if (content := self._find(sha256)) is not None:
            return content
        if not (places := self._known_places(sha256)):
            raise Damaged(self.root, f"lacks the content {sha256}")
        raise Damaged(places[0].path, "is damaged" if places[0].path.exists() else "is missing")

    def hashes_starting_with(self, prefix: str) -> list[str]:
        self._read_new_indexes()
        singles = (path.stem for path in self.root.glob("objects/*/*.gz"))
        return sorted(each for each in {*self._places, *singles} if each.startswith(prefix))


@cache
def _opened(root: Path) -> Archive:
    return Archive(root)


def read_compressed(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise Damaged(path, f"cannot be read ({error})") from None
