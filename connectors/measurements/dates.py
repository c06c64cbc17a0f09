"""Dates as people and spreadsheets write them. One without a zone is taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil.parser import parse

DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2")
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# dateutil takes what a text lacks from a default, so a whole date is the same with either.
DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


def read_dates(texts: Iterable[str], *, day_first: bool = False) -> dict[str, list[datetime]]:
    """The instants that each text may mean: none, one, or two if no text tells day from month.
    `day_first` says which of two is the likelier."""
    distinct = set(texts)
    dates = [found for text in distinct if (found := DAY_AND_MONTH.match(text))]
    shown = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    if any(date[2] == "." for date in dates):
        shown = {True}
    orders = sorted(shown, reverse=True) or [day_first, not day_first]
    return {
        text: list(dict.fromkeys(filter(None, (_read(text, order) for order in orders))))
        for text in distinct
    }


def _read(text: str, day_first: bool) -> datetime | None:
    if re.fullmatch(r"[3-7]\d{4}([.,]\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError, OverflowError):
        at = datetime.fromisoformat(text)  # a hundred times as fast as dateutil
        return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    # dateutil would swap the day and month of 2026/05/01, and the sign of UTC+2.
    day_first = day_first and not text[:4].isdecimal()
    text = re.sub(r"(?i)(UTC|GMT)(?=[-+])", "", text)
    with suppress(ValueError, OverflowError):
        one, other = (parse(text, default=d, dayfirst=day_first, tzinfos=_zone) for d in DEFAULTS)
        return one.astimezone(UTC) if one == other else None
    return None


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise ValueError(f"{name} may name several zones")
    return offset or 0
