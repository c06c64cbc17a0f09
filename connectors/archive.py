"""The raw archive: every byte that was fetched, stored once by hash."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from connectors.errors import ArchiveError
from connectors.pack import GZIP, Pack, Place
from kernelrank._disk import flush_to_disk, write_whole

Migration = Callable[[Path], None]

# Format 2 adds packs. The single files of format 1 stay where they are, and are read as before.
MIGRATIONS: Mapping[int, Migration] = {2: lambda root: None}
"""By version, the step that brings the previous format up to it. A step must be repeatable."""


class Archive:
    def __init__(self, root: Path, migrations: Mapping[int, Migration] = MIGRATIONS) -> None:
        self.root = root
        self._migrations = migrations
        self._format_file = root / "FORMAT"
        self._places: dict[str, Place] = {}
        self._indexes_read: set[Path] = set()
        self._pack: Pack | None = None
        self.supported_version = max(migrations, default=1)
        if self.version() > self.supported_version:
            raise ArchiveError(
                f"{root} has format version {self.version()}, newer than the version "
                f"{self.supported_version} that this release reads. Upgrade kernelrank."
            )

    def version(self) -> int:
        if not self._format_file.exists():
            return self.supported_version
        text = self._format_file.read_text(errors="replace").strip()
        if not text.isdecimal():
            raise ArchiveError(f"{self._format_file} should hold a version number, not {text!r}")
        return int(text)

    def prepare(self) -> None:
        """Create the archive, or bring it up to this release's format."""
        if not self._format_file.exists():
            write_whole(self._format_file, b"%d\n" % self.supported_version)
        for version in range(self.version() + 1, self.supported_version + 1):
            self._migrations[version](self.root)
            write_whole(self._format_file, b"%d\n" % version)

    def __reduce__(self) -> tuple[Callable[[Path], "Archive"], tuple[Path]]:
        """Another process reads the indexes itself, once."""
        return _opened, (self.root,)

    def pack(self, name: str) -> Pack:
        return Pack(self.root / f"packs/{name}.pack")

    def writing_to(self, pack: Pack) -> "Archive":
        """The same archive, but what is put in it goes to the pack."""
        pack.path.parent.mkdir(exist_ok=True)
        archive = Archive(self.root, self._migrations)
        archive._read_new_indexes()
        archive._pack = pack
        return archive

    def _read_new_indexes(self) -> None:
        # Oldest first, so that a copy that mends a damaged one is the one that is read.
        for index in sorted({*self.root.glob("packs/*.index")} - self._indexes_read):
            self._places.update(self.pack(index.stem).indexed())
            self._indexes_read.add(index)

    def _single_file(self, sha256: str) -> Path:
        return self.root / f"objects/{sha256[:2]}/{sha256}.gz"

    def _place_of(self, sha256: str) -> Place:
        if self._pack is not None and sha256 in self._pack.places:
            return self._pack.places[sha256]
        if self._pack is None and sha256 not in self._places:
            self._read_new_indexes()
        return self._places.get(sha256) or Place(self._single_file(sha256))

    def path_of(self, sha256: str) -> Path:
        """The file that holds it: a pack, or a file of its own."""
        return self._place_of(sha256).path

    def put(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        try:
            self.get(sha256)
        except ArchiveError:  # new, or damaged and so mended
            if self._pack is None:
                write_whole(self._single_file(sha256), gzip.compress(content, mtime=0))
            else:
                self._pack.append(sha256, content)
        return sha256

    def flush_names(self) -> None:
        """Make the objects' names, not just their bytes, outlast a power cut."""
        for folder in (*self.root.glob("objects/*"), *self.root.glob("objects"), self.root):
            flush_to_disk(folder)

    def get(self, sha256: str) -> bytes:
        place = self._place_of(sha256)
        try:
            content = zlib.decompress(place.read(), GZIP)
        except (OSError, zlib.error) as error:
            fault = f"{place.path} cannot be read ({error})"
            if place.path.suffix != ".pack":
                fault += f", and no index in {self.root / 'packs'} lists it"
            raise ArchiveError(f"{fault}. Restore it from a back-up.") from None
        if hashlib.sha256(content).hexdigest() != sha256:
            raise ArchiveError(f"{place.path} does not match its hash. Restore it from a back-up.")
        return content

    def gzipped(self, sha256: str) -> bytes:
        """As stored, unchecked."""
        return self._place_of(sha256).read()


@cache
def _opened(root: Path) -> Archive:
    return Archive(root)


def read_compressed(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise ArchiveError(f"{path} cannot be read ({error}). Restore it from a back-up.") from None
