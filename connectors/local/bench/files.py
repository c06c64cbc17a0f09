"""Read a benchmark file once, and cut it into the groups of rows that sittings are made of."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.local.documents import bytes_of, other_kind
from connectors.local.imports import BENCH, path_text
from connectors.measurements import (
    MAX_FILE_BYTES,
    Case,
    Commit,
    Hints,
    Measurement,
    format_named,
    reading,
    recognize,
)

_NO_CLOCK = datetime(9000, 1, 1, tzinfo=UTC)
"""Which row counts is settled again within its sitting, by the time of its import."""
Groups = dict[str, list[Measurement]]
"""In the file's order. The journal names groups by these keys, so their form must never change."""


class BenchFile(NamedTuple):
    path: Path
    raw: bytes
    format: str
    hints: Hints
    groups: Groups
    warnings: list[str]


def read_file(path: Path, format_name: str | None, hints: Hints) -> BenchFile:
    with bytes_of(path, MAX_FILE_BYTES) as raw:
        try:
            format_name = format_name or recognize(raw)
        except BadInput as error:
            raise other_kind(raw, BENCH) or error from None
        groups = groups_in(raw, format_name, hints)
        rows = [row for group in groups.values() for row in group]
        if all(row.reason == "invalid" for row in rows):
            raise BadInput(f"nothing in it can be read; {rows[0].place}: {rows[0].detail}")
        warnings = reading.date_warnings(rows, datetime.now(UTC))
        if warnings:
            _require_one_order(groups)
        return BenchFile(path, raw, format_name, hints, groups, warnings)


@lru_cache(maxsize=4)  # an import reads a file to plan, and again to load
def groups_in(raw: bytes, format_name: str, hints: Hints) -> Groups:
    """By commit or, where a format's dates tell sittings apart, by date."""
    format_ = format_named(format_name)
    rows = reading.read(format_, raw, _NO_CLOCK, hints)
    keys = [_key(row, format_.has_sitting_dates) for row in rows]
    groups = defaultdict(list)
    # A row that is too broken to tell its sitting goes with the row before it.
    last = next((key for key in keys if key is not None), "")
    for key, row in zip(keys, rows, strict=True):
        last = last if key is None else key
        groups[last].append(row)
    return dict(groups)


def _key(row: Measurement, by_date: bool) -> str | None:
    if row.commit:
        return f"commit {row.commit.sha}" + " dirty" * row.commit.is_dirty
    if by_date and row.dates:
        return f"date {row.dates[0]}"
    return None if row.reason == "invalid" else ""


def commit_of(group: Iterable[Measurement]) -> Commit | None:
    return next((row.commit for row in group if row.commit), None)


def of_files(some: Sequence[BenchFile], every: Sequence[BenchFile]) -> str:
    """For a sentence that is not about every file of the import."""
    more = f" and {len(some) - 1:,} more" * (len(some) > 1)
    return f" of {path_text(some[0].path.name)}{more}" * (len(some) < len(every))


def first_date(rows: Iterable[Measurement]) -> str | None:
    return min((row.dates[0] for row in rows if row.dates), default=None)


def _require_one_order(groups: Groups) -> None:
    dated = [rows[0] for key, rows in groups.items() if key.startswith("date ") and rows[0].dates]
    if sorted(dated, key=lambda row: row.dates[0]) != sorted(dated, key=lambda row: row.dates[-1]):
        raise BadInput(
            "its dates do not tell day from month, and the order of its sittings depends on it. "
            "Save them as YYYY-MM-DD."
        )


def figure_of(row: Measurement) -> str:
    """The same for any saving of a file, though spreadsheets cut digits."""
    about = _text(row.case, row.implementation, row.card, row.metric, row.unit, row.reason)
    return f"{about} {row.value:.9g}"


@lru_cache(maxsize=4096)  # every sitting repeats the same cases
def _text(case: Case, *words: str | None) -> str:
    return ascii((*case, *words))


def fingerprint(rows: Iterable[Measurement], date: str | None) -> str:
    """The date counts to the minute, since spreadsheets drop the seconds."""
    figures = sorted(map(figure_of, rows))
    return hashlib.sha256("\n".join([(date or "")[:16], *figures]).encode()).hexdigest()[:32]
