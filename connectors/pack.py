"""A pack: all the new content of one ingest in one file, as one gzip stream after another.

Its index has a line `sha256 offset length` for each. The index is written last, so only what is
safely on disk can be found, and it can be made again from the pack.
"""

import hashlib
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kernelrank._disk import flush_to_disk, write_whole

GZIP = 31
"""zlib's `wbits` for a gzip stream."""
# Twice as fast as the default, for a sixth more space.
LEVEL = 2


class Place(NamedTuple):
    path: Path
    offset: int = 0
    length: int = -1

    def read(self) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return file.read(self.length)


class Pack:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.index_path = path.with_suffix(".index")
        self.places: dict[str, Place] = {}
        self.size = 0

    def append(self, sha256: str, content: bytes) -> None:
        compressed = zlib.compress(content, LEVEL, GZIP)
        with self.path.open("ab") as file:
            file.write(compressed)
        self._place(sha256, len(compressed))

    def _place(self, sha256: str, length: int) -> None:
        self.places[sha256] = Place(self.path, self.size, length)
        self.size += length

    def sync(self) -> None:
        if self.places:
            flush_to_disk(self.path)

    def seal(self) -> None:
        if not self.places:
            return
        self.sync()
        lines = (f"{sha256} {at.offset} {at.length}\n" for sha256, at in self.places.items())
        write_whole(self.index_path, "".join(lines).encode())
        flush_to_disk(self.path.parent)

    def scan(self) -> None:
        """Find what a killed writer left whole. A torn end stays, and is never read."""
        with suppress(FileNotFoundError, zlib.error), self.path.open("rb") as file:
            while True:
                stream, digest = zlib.decompressobj(GZIP), hashlib.sha256()
                while not stream.eof and (block := file.read(2**14)):
                    digest.update(stream.decompress(block))
                if not stream.eof:
                    return
                end = file.seek(-len(stream.unused_data), io.SEEK_CUR)
                self._place(digest.hexdigest(), end - self.size)

    def mend_index(self) -> None:
        lengths = [place.length for _, place in self.indexed()]
        if self.path.exists() and sum(lengths) < self.path.stat().st_size:
            self.scan()
            if len(self.places) > len(lengths):
                self.seal()

    def indexed(self) -> Iterator[tuple[str, Place]]:
        """A damaged index ends early, and what it lacks is then reported as missing."""
        with suppress(ValueError, FileNotFoundError), self.index_path.open() as index:
            for sha256, offset, length in map(str.split, index):
                yield sha256, Place(self.path, int(offset), int(length))
