"""Write a page whole, and never over kernelrank's data."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from connectors.storage.disk import flush_to_disk

_KEPT = ("archive", "warehouse", "clones", "dagster", "watches.*", "*.lock")
"""What a data folder holds beside its database and its report."""
_COMPARISON_TITLE = b"<title>kernelrank comparison</title>"
_HEAD_BYTES = 2048


def check_page_target(out: Path, data_dir: Path) -> None:
    if what := _data_at(out.expanduser(), data_dir):
        raise click.ClickException(f"will not write {out}: it is {what}. Name another --out.")


def write_page(page: str, out: Path) -> None:
    out = out.expanduser()
    out.parent.mkdir(parents=True, exist_ok=True)
    content, target = page.encode(), Path(os.path.realpath(out))
    try:
        if _is_stream(out) or not os.access(target.parent, os.W_OK):
            out.write_bytes(content)
        else:
            _replace(target, content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(out)) from None
    click.echo(f"Wrote {out}", err=True)


def discard_page(out: Path | None) -> None:
    """The verdict of an earlier comparison must not outlast a run that fails. Any other file
    stays. So does a link, through which the next page is written."""
    if not out or not (page := Path(os.path.realpath(out.expanduser()))).is_file():
        return
    with page.open("rb") as file:
        if _COMPARISON_TITLE not in file.read(_HEAD_BYTES):
            return
    if os.access(page.parent, os.W_OK):
        page.unlink()
    else:
        page.write_bytes(b"")


def _is_stream(out: Path) -> bool:
    """/dev/stdout is one even while it leads to a file, which the shell holds open."""
    is_descriptor = str(out.absolute()).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_descriptor or (out.exists() and not out.is_file())


def _replace(target: Path, content: bytes) -> None:
    """Written aside first, so that a full disk leaves the earlier page whole."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".page-") as folder:
        aside = Path(folder) / target.name
        aside.write_bytes(content)
        flush_to_disk(aside)
        if target.exists():
            shutil.copymode(target, aside)
        # A rename would part a file from its other names, and cannot replace a mounted one.
        if not (target.exists() and target.stat().st_nlink > 1):
            with suppress(OSError):
                aside.replace(target)
                return
    target.write_bytes(content)


def _data_at(out: Path, data_dir: Path) -> str | None:
    target = Path(os.path.realpath(out))
    if any({".duckdb", ".wal"} & set(path.suffixes[-1:]) for path in (out, target)):
        return "the name of a DuckDB database"
    if target.is_file():
        with target.open("rb") as file:
            if file.read(12)[8:] == b"DUCK":
                return "a DuckDB database"
    # The path as typed counts too, since a data folder's archive may be a link to another disk.
    above = {*target.parents, *Path(os.path.normpath(out.absolute())).parents}
    for folder in sorted({data_dir, *filter(_is_data_folder, above)}):
        if any(_is_within(target, kept) for kept in _kept_in(folder)):
            return f"part of the data folder {folder}"
    return None


def _is_data_folder(path: Path) -> bool:
    marks = ("writer.lock", "warehouse/current.duckdb", "archive/journal")
    return any(os.path.lexists(path / mark) for mark in marks)


def _kept_in(folder: Path) -> Iterator[Path]:
    """Those that do not exist yet are kept free."""
    for name in _KEPT:
        yield from folder.glob(name) if "*" in name else [folder / name]


def _is_within(target: Path, kept: Path) -> bool:
    if target.is_relative_to(os.path.realpath(kept)):
        return True
    has_other_names = target.is_file() and target.stat().st_nlink > 1
    return has_other_names and any(p.is_file() and p.samefile(target) for p in kept.rglob("*"))
