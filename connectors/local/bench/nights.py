"""Tell sittings apart by their dates, where there is no commit to do it."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import TypeVar

from connectors.measurements import Measurement

T = TypeVar("T")
Night = tuple[list[T], str | None]
"""What belongs to one sitting, and when that began."""

LONGEST_PAUSE = timedelta(hours=6)
"""A script may date each row as it goes, so rows with less between them are one run."""


def are_several_nights(parts: Iterable[tuple[T, str | None, list[Measurement]]]) -> bool:
    """A run that is merely repeated within hours is of the same night."""
    starts = [date for _, date in by_night(parts) if date]
    return bool(starts) and between(starts[0], starts[-1]) > LONGEST_PAUSE


def by_night(parts: Iterable[tuple[T, str | None, list[Measurement]]]) -> list[Night[T]]:
    """Oldest first. Parts without a date join the others if those are one sitting."""
    parts = list(parts)
    dated = sorted(((p, date, rows) for p, date, rows in parts if date), key=lambda each: each[1])
    found = list(_dated_nights(dated))
    undated = [part for part, date, _ in parts if not date]
    if len(found) == 1:
        found[0][0].extend(undated)
    elif undated:
        found.append((undated, None))
    return found


def _dated_nights(parts: list[tuple[T, str, list[Measurement]]]) -> Iterator[Night[T]]:
    """A sitting ends with a long pause, or where something is timed again at a later date."""
    night: list[T] = []
    timed: set[object] = set()
    began = last = ""
    for part, date, rows in parts:
        slots = {(row.subject, row.metric, row.unit) for row in rows if row.reason != "invalid"}
        if night and date != last and (slots & timed or between(last, date) > LONGEST_PAUSE):
            yield night, began
            night, timed = [], set()
        began, last = began if night else date, date
        night.append(part)
        timed |= slots
    if night:
        yield night, began


def between(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
