"""The raw archive: every byte that was fetched, stored once by hash."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

from connectors.errors import ArchiveError
from kernelrank._disk import flush_to_disk, write_whole

Migration = Callable[[Path], None]

MIGRATIONS: Mapping[int, Migration] = {}
"""By version, the step that brings the previous format up to it. A step must be repeatable."""


class Archive:
    """Writers hold the data folder's lock."""

    def __init__(self, root: Path, migrations: Mapping[int, Migration] = MIGRATIONS) -> None:
        self.root = root
        self._migrations = migrations
        self._format_file = root / "FORMAT"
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

    def path_of(self, sha256: str) -> Path:
        return self.root / f"objects/{sha256[:2]}/{sha256}.gz"

    def put(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        try:
            self.get(sha256)
        except ArchiveError:  # new, or damaged and so mended
            write_whole(self.path_of(sha256), gzip.compress(content, compresslevel=6, mtime=0))
        return sha256

    def flush_names(self) -> None:
        """Make the objects' names, not just their bytes, outlast a power cut."""
        for folder in (*self.root.glob("objects/*"), *self.root.glob("objects"), self.root):
            flush_to_disk(folder)

    def get(self, sha256: str) -> bytes:
        path = self.path_of(sha256)
        content = read_compressed(path)
        if hashlib.sha256(content).hexdigest() != sha256:
            raise ArchiveError(f"{path} does not match its hash. Restore it from a back-up.")
        return content


def read_compressed(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise ArchiveError(f"{path} cannot be read ({error}). Restore it from a back-up.") from None
