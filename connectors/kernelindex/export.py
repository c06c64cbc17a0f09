"""The export as a stream of lines. It is never unpacked whole."""

import io
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module

from connectors.errors import BadInput

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
MAX_UNPACKED_BYTES = 2**30
MAX_LINE_BYTES = 4 * 2**20
MAX_LINES = 2_000_000
MAX_UNREADABLE_LINES = 1000
# Real exports unpack to 16 times their size. Far more than that is junk, made of repeats.
MAX_RATIO, ANY_RATIO_BYTES = 100, 64 * 2**20


def pack(content: bytes) -> bytes:
    return bytes(import_module(ZSTD).compress(content))


def most_runs_in(export: bytes) -> int:
    """Each true run has a digest of its own, whose 32 bytes no packing makes fewer."""
    return MAX_UNREADABLE_LINES + len(export) // 32


def check_whole(export: bytes, promised_lines: int) -> None:
    """A quick pass before any line is parsed, so that a bad export changes nothing."""
    if promised_lines > MAX_LINES:
        raise BadInput(f"it has more lines than the limit of {MAX_LINES:,}")
    size = count = 0
    limit = min(MAX_UNPACKED_BYTES, ANY_RATIO_BYTES + MAX_RATIO * len(export))
    for count, line in lines_of(export):
        size += len(line)
        if size > limit:
            raise BadInput(f"unpacked, it is larger than the limit of {limit:,} bytes")
        if count > promised_lines:
            raise BadInput(f"it has more than the {promised_lines:,} lines that latest.json gives")
    if count < promised_lines:
        raise BadInput(f"it is cut off after {count:,} of {promised_lines:,} lines")


def lines_of(export: bytes) -> Iterator[tuple[int, bytes]]:
    """Numbered from 1."""
    zstd = import_module(ZSTD)
    try:
        with zstd.ZstdFile(io.BytesIO(export)) as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
                if len(line) > MAX_LINE_BYTES:
                    raise BadInput(
                        f"line {number} is longer than the limit of {MAX_LINE_BYTES:,} bytes"
                    )
                yield number, line
    except EOFError:
        raise BadInput("it is cut off: its zstd stream does not end") from None
    except zstd.ZstdError as error:
        raise BadInput(f"it is not readable as zstd: {error}") from None
