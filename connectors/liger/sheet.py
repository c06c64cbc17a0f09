"""A CSV file's cells, as Liger's scripts write them or as a spreadsheet saves them again."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.parsing import decode_file

MAX_LINES = 100_000
NO_NUMBER = {"", "nan", "#n/a", "#num!"}
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
DATE = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)(?:,? +|$)(.*)")
ISO_DATE = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[ T]+|$)(.*)")
HEADING = re.compile(r"kernel_provider", re.IGNORECASE)
UNIT_CELL = re.compile(r'(?:^|[,;\t])[ "]*(?:ms|MB)[ "]*(?:$|[,;\t])')
CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")


class Line(NamedTuple):
    number: int
    text: str
    cells: dict[str, str]
    fault: str | None


def read_lines(raw: bytes, columns: Iterable[str]) -> tuple[list[Line], str]:
    """The rows of results, and the delimiter. A row is one line, so that an open quote
    spoils only its own."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook, not text. Save it as CSV.")
    texts = list(islice(io.StringIO(decode_file(raw), newline=None), MAX_LINES + 1))
    if len(texts) > MAX_LINES:
        raise BadInput(f"longer than the limit of {MAX_LINES:,} lines")
    filled = [
        (number, text.strip("\n\ufeff"))
        for number, text in enumerate(texts, start=1)
        if text.strip(' ,;"\t\n\ufeff') and not text.startswith(("sep=", '"sep='))
    ]
    if not filled:
        raise BadInput("it is empty")
    start = next((n for n, (_, text) in enumerate(filled) if HEADING.search(text)), 0)
    heading = filled[start][1]
    # Above the header stands a title or, once the whole sheet was sorted, part of the results.
    rows = [row for row in filled[:start] if UNIT_CELL.search(row[1])] + filled[start + 1 :]
    delimiter = max(",;\t", key=heading.count)
    header = [name.strip(' "').lower() for name in heading.split(delimiter)]
    if lacking := [name for name in columns if name not in header]:
        raise BadInput(f"it is no Liger benchmark file: its header lacks {', '.join(lacking)}")
    if twice := [name for name in columns if header.count(name) > 1]:
        raise BadInput(f"its header has {', '.join(twice)} twice")
    width = 1 + max(map(header.index, columns))
    lines = [_line(*row, header, width, delimiter) for row in rows if row[1] != heading]
    return lines, delimiter


def _line(number: int, text: str, header: list[str], width: int, delimiter: str) -> Line:
    try:
        [cells] = csv.reader([text], delimiter=delimiter, strict=True)
    except csv.Error as error:
        return Line(number, text, {}, f"not readable as CSV: {error}")
    fits = len(cells) >= width and not any(cells[len(header) :])
    fault = None if fits else f"it has {len(cells)} cells, and the header {len(header)}"
    return Line(number, text, dict(zip(header, map(str.strip, cells), strict=False)), fault)


class Numbers:
    """Reads numbers with the decimal mark that most of a file's figures have."""

    def __init__(self, figures: Iterable[str]) -> None:
        has_comma = Counter(f.rfind(",") > f.rfind(".") for f in figures if "," in f or "." in f)
        self._mark, other = (",", ".") if has_comma[True] > has_comma[False] else (".", ",")
        grouping = f"{other} '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
        whole = rf"\d*|[1-9]\d?\d?(?:[{grouping}]\d{{3}})+"
        self._form = re.compile(rf"-?(?=[.,]?\d)(?:{whole})(?:[{self._mark}]\d*)?(?:[eE][-+]?\d+)?")
        self._plain = str.maketrans(self._mark, ".", grouping)

    def read(self, cell: str) -> float | None:
        """None for anything but a number."""
        return float(cell.translate(self._plain)) if self._form.fullmatch(cell) else None


class Times:
    """Reads times, with day and month in the order that a file's own dates show."""

    def __init__(
        self, cells: Iterable[str], delimiter: str, numbers: Numbers, *, swapped: bool = False
    ) -> None:
        self._numbers = numbers
        distinct = sorted(set(cells))
        dates = [found for cell in distinct if (found := DATE.fullmatch(cell))]
        shown = {int(d[1]) > 12 for d in dates if max(int(d[1]), int(d[3])) > 12}
        is_dotted = any(date[2] == "." for date in dates)
        self.is_day_first = (is_dotted or (True in shown if shown else delimiter == ";")) != swapped
        doubtful = [date[0] for date in dates if int(date[1]) != int(date[3])]
        self.doubtful = doubtful[0] if doubtful and not is_dotted and len(shown) != 1 else None
        """A date that could be read in the other order too."""
        self._instants = {cell: self._instant(cell) for cell in distinct}

    def read(self, cell: str) -> str | None:
        """None for anything but a time."""
        return self._instants[cell]

    def _instant(self, cell: str) -> str | None:
        days = self._numbers.read(cell) or 0
        if 36_526 <= days < 73_051:  # this century, as a spreadsheet counts it
            return instant(SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400)))
        with suppress(ValueError, OverflowError):
            return instant(datetime.fromisoformat(cell))
        if found := ISO_DATE.fullmatch(cell):
            year, month, day, clock = found.groups()
        elif found := DATE.fullmatch(cell):
            month, _, day, year, clock = found.groups()
            month, day = (day, month) if self.is_day_first else (month, day)
        else:
            return None
        for form in CLOCKS:
            with suppress(ValueError):
                text = f"{('20' + year)[-4:]} {month} {day} {clock or '0:00'}"
                return instant(datetime.strptime(text, f"%Y %m %d {form}").replace(tzinfo=UTC))
        return None
