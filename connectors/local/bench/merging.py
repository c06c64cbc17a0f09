"""Which of a sitting's measurements count. A later file replaces only what it timed again."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from functools import cache

from more_itertools import map_reduce

from connectors.local.bench.files import Groups, figure_of, groups_in
from connectors.local.imports import Excerpt, File
from connectors.measurements import Hints, Measurement, format_named
from connectors.measurements.records import FileRows
from connectors.measurements.succession import settle
from connectors.vocabulary.cards import card_identity


class Merger:
    """Reads a file once for all of its sittings."""

    def __init__(self, content_of: Callable[[str], bytes]) -> None:
        @cache
        def groups(sha256: str, format_name: str, hints: Hints) -> Groups:
            return groups_in(content_of(sha256), format_name, hints)

        self._groups = groups

    def merge(self, files: Iterable[File]) -> list[FileRows]:
        """Takes them in the order of their import."""
        merged: list[FileRows] = []
        cards: dict[Hashable, str | None] = {}
        for file in files:
            excerpt = file.excerpt
            assert excerpt is not None
            name, at = excerpt.hints.file_name, datetime.fromisoformat(excerpt.imported_at)
            rows = self._rows(file, excerpt, cards)
            settle(rows, at)
            if excerpt.begins_anew:
                merged = [_outdated(earlier, name) for earlier in merged]
            if merged:
                rows = _without_repeats(rows, merged)
                merged = [_replaced(earlier, rows, name) for earlier in merged]
            merged.append(FileRows(format_named(excerpt.format), name, file.sha256, at, rows))
        return merged

    def missing_groups(self, file: File) -> list[str]:
        """Those that the journal names, but this release's reader does not give."""
        excerpt = file.excerpt
        assert excerpt is not None
        groups = self._groups(file.sha256, excerpt.format, excerpt.hints)
        return [key for key in excerpt.groups if key not in groups]

    def _rows(
        self, file: File, excerpt: Excerpt, cards: dict[Hashable, str | None]
    ) -> list[Measurement]:
        """A card keeps the spelling that the sitting had first."""
        groups = self._groups(file.sha256, excerpt.format, excerpt.hints)
        stated = (file.measured_at,) if file.measured_at else None
        return [
            row._replace(
                commit=None,
                superseded_by=None,
                is_tied=False,
                dates=stated or row.dates,
                card=cards.setdefault(card_identity(row.card), row.card),
            )
            for key in excerpt.groups
            for row in groups.get(key, ())
        ]


def lost_figures(before: Iterable[FileRows], after: Iterable[FileRows]) -> Counter[str]:
    """By metric, how many counted before and no longer do."""
    old, new = (
        Counter((row.metric, _stamp(row)) for row in _standing(files) if not row.reason)
        for files in (before, after)
    )
    return Counter(metric for metric, _ in (old - new).elements())


def _standing(files: Iterable[FileRows]) -> Iterable[Measurement]:
    return (row for file in files for row in file.rows if not row.superseded_by)


def _stamp(row: Measurement) -> Hashable:
    return figure_of(row), row.dates, row.reason and row.text


def _without_repeats(rows: list[Measurement], earlier: list[FileRows]) -> list[Measurement]:
    """A file that has grown holds its old rows too, and those were not timed again."""
    held = {_stamp(row) for file in earlier for row in (*file.rows, *file.replaced)}
    standing = set(map(_stamp, _standing(earlier)))
    return [
        row
        for row in rows
        if _stamp(row) not in (held if row.superseded_by or row.dates else standing)
    ]


def _outdated(earlier: FileRows, later_name: str) -> FileRows:
    kept, replaced = [], [*earlier.replaced]
    for row in earlier.rows:
        if row.superseded_by and not row.reason:
            kept.append(row)
        else:
            replaced.append(row._replace(superseded_by=later_name, is_outdated=True))
    return earlier._replace(rows=kept, replaced=replaced)


def _replaced(earlier: FileRows, later: list[Measurement], later_name: str) -> FileRows:
    rivals = map_reduce((row for row in later if not row.superseded_by), lambda row: row.subject)
    kept, replaced = [], [*earlier.replaced]
    for row in earlier.rows:
        successor = next((new for new in rivals.get(row.subject, ()) if _replaces(new, row)), None)
        if successor and not row.superseded_by:
            replaced.append(row._replace(superseded_by=f"{later_name}, {successor.place}"))
        else:
            kept.append(row)
    return earlier._replace(rows=kept, replaced=replaced)


def _replaces(new: Measurement, old: Measurement) -> bool:
    """A failure replaces a figure. What is skipped, blank or unreadable was not timed again."""
    if (new.metric == "memory") != (old.metric == "memory"):
        return False
    if new.reason == "failed":
        return True
    if new.reason:
        return new.reason == old.reason
    return bool(old.reason) or (new.metric, new.unit) == (old.metric, old.unit)
