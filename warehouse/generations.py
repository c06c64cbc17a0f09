"""The published copies of the warehouse, which analysts may lock or write to.

    NAME.duckdb      one copy. It is never moved, since its clients name their log after it
    NAME.duckdb.wal  a client's log of writes
    NAME.duckdb.sum  the copy's fingerprint as it was published

A copy is deleted only when it is known to hold nothing of a client's.
"""

import fcntl
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# DuckDB's three headers. Every checkpoint changes one, and merely opening the file changes none.
_HEADER_BYTES = 3 * 4096


class Generations:
    def __init__(self, folder: Path, link: Path) -> None:
        self._folder, self._link = folder, link

    def add(self, content: Path) -> Path:
        self._folder.mkdir(exist_ok=True)
        copy = self._new_name()
        _note_fingerprint(copy, content)
        with written_aside(copy) as partial:
            shutil.copyfile(content, partial)
        flush_to_disk(self._folder)
        return copy

    def adopt(self, current: Path) -> None:
        """Take in copies that have no fingerprint, as an earlier release's have, and a file that
        stands in the link's place, as after `cp -rL`. They were published as `current` is."""
        if self._link.is_file() and not self._link.is_symlink():
            self._folder.mkdir(parents=True, exist_ok=True)
            copy = self._new_name()
            os.link(self._link, copy)
            self.prepare_link(copy).replace(self._link)
        for copy in self._copies():
            if current.exists() and not _beside(copy, "sum").exists():
                _note_fingerprint(copy, current)

    def prepare_link(self, copy: Path) -> Path:
        """A link to be renamed into the published one's place."""
        link = self._link.with_suffix(".link")
        link.unlink(missing_ok=True)
        link.symlink_to(copy.relative_to(self._link.parent))
        return link

    def switch(self, prepared_link: Path) -> None:
        # Clients before DuckDB 1.5 keep their log beside the link, and would replay it into the
        # new copy. Beside the old one, any client finds it.
        if _has_log(self._link):
            old = self._folder / self._link.resolve().name
            name = f"{uuid.uuid4().hex[:6]}.wal" if _has_log(old) else "wal"
            shutil.move(_beside(self._link, "wal"), _beside(old, name))
        _beside(self._link, "wal").unlink(missing_ok=True)
        prepared_link.replace(self._link)

    def clear_old(self) -> None:
        """Clients that read one keep reading it; its space returns when they close it."""
        for copy in self._old_copies():
            # A client that has it open for writing holds the lock, and may write yet.
            with suppress(BlockingIOError, PermissionError), copy.open("rb") as file:
                fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                if not _is_written(copy, file):
                    copy.unlink()
                    _beside(copy, "wal").unlink(missing_ok=True)
        for path in [*self._folder.glob("*.sum"), *self._folder.glob("*.partial")]:
            if not path.with_suffix("").exists():
                path.unlink()

    def kept(self) -> list[Path]:
        """The replaced copies that a client has written to."""
        kept = []
        for copy in self._old_copies():
            with suppress(FileNotFoundError), copy.open("rb") as file:
                if _beside(copy, "sum").exists() and _is_written(copy, file):
                    kept.append(copy)
        return kept

    def _copies(self) -> list[Path]:
        return sorted(self._folder.glob("kernelrank_*.duckdb"))

    def _old_copies(self) -> list[Path]:
        newest = self._link.resolve().name
        return [copy for copy in self._copies() if copy.name != newest]

    def _new_name(self) -> Path:
        # Never a name used before: a client may still write its log beside a deleted copy.
        return self._folder / f"kernelrank_{uuid.uuid4().hex[:12]}.duckdb"


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """A file that then takes the path's place. A full disk is not left full of half a copy."""
    (partial := _beside(path, "partial")).unlink(missing_ok=True)
    try:
        yield partial
        flush_to_disk(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def _has_log(path: Path) -> bool:
    log = _beside(path, "wal")
    return log.exists() and log.stat().st_size > 0


def _fingerprint(file: BinaryIO) -> bytes:
    header = hashlib.sha256(file.read(_HEADER_BYTES)).hexdigest()
    return f"{header} {os.fstat(file.fileno()).st_size}\n".encode()


def _note_fingerprint(copy: Path, content: Path) -> None:
    with content.open("rb") as file, written_aside(_beside(copy, "sum")) as partial:
        partial.write_bytes(_fingerprint(file))


def _is_written(copy: Path, file: BinaryIO) -> bool:
    noted = _beside(copy, "sum")
    return _has_log(copy) or not noted.exists() or noted.read_bytes() != _fingerprint(file)
