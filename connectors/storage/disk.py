import errno
import os
import threading
from contextlib import suppress
from pathlib import Path


def files_in(folder: Path, ending: str) -> list[os.DirEntry[str]]:
    """By name. Many times as quick as `glob`, in a folder that gains a file with every import."""
    with (
        suppress(FileNotFoundError, NotADirectoryError, PermissionError),
        os.scandir(folder) as found,
    ):
        files = (each for each in found if each.name.endswith(ending) and each.is_file())
        return sorted(files, key=lambda each: each.name)
    return []


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: bytes) -> None:
    """Write, then rename: after a crash the file is whole or absent."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{threading.current_thread().name}.partial")
    try:
        partial.write_bytes(content)
        flush_to_disk(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_disk_fault(error: BaseException) -> bool:
    """Such a fault stops the run. Any other fails the source that met it alone."""
    faults = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)
    return isinstance(error, OSError) and error.errno in faults
