"""A CSV file's cells, as a tool writes them or as a spreadsheet saves them again."""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import itemgetter, not_
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.measurements import MAX_FILE_BYTES, MAX_ROWS
from connectors.parsing import decode_file

DELIMITERS = ",;\t|"
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000
_FILLED = re.compile(r"\w")
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')


class Line(NamedTuple):
    place: str
    text: str
    cells: dict[str, str]
    fault: str


class Sheet(NamedTuple):
    """Each list has one item for each row."""

    columns: dict[str, list[str]]
    """Without those that have no name, such as pandas' index."""
    places: list[str]
    texts: list[str]
    faults: list[str]
    delimiter: str

    def column(self, name: str) -> list[str]:
        return self.columns.get(name) or [""] * len(self.places)

    def sound(self, name: str) -> list[str]:
        """The column's cells in the rows that have no fault."""
        return [*compress(self.column(name), map(not_, self.faults))]

    def lines(self) -> list[Line]:
        rows = zip(*self.columns.values(), strict=True)
        cells = (dict(zip(self.columns, row, strict=True)) for row in rows)
        return [*map(Line, self.places, self.texts, cells, self.faults)]


def delimiter_of(line: str) -> str:
    return max(DELIMITERS, key=_ENCLOSED.sub("", line[:10_000]).count)


def cells_of(line: str) -> list[str]:
    """Of a line whose delimiter is not known yet."""
    [cells] = csv.reader([line[:10_000]], delimiter=delimiter_of(line), skipinitialspace=True)
    return [cell.strip() for cell in cells]


def filled_lines(text: str) -> tuple[list[int], list[str]]:
    """Their numbers, and the lines."""
    lines = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    are_filled = [*map(bool, map(_FILLED.search, lines))]
    return [*compress(count(1), are_filled)], [*compress(lines, are_filled)]


def read_sheet(
    raw: bytes,
    heading_among: Callable[[list[str]], str],
    known: Sequence[str] = (),
    *,
    reads_others: bool = True,
) -> Sheet:
    """The names of `known` columns may be in any case, or in words. A row is one line, so that an
    open quote spoils only its own."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook, not text. Save it as CSV.")
    text = decode_file(raw, MAX_FILE_BYTES)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise BadInput(f"longer than the limit of {MAX_ROWS:,} lines")
    numbers, texts = filled_lines(text)
    if not texts:
        raise BadInput("it is empty")
    heading = heading_among(texts)
    delimiter = delimiter_of(heading)
    names = [_name(cell, known) for cell in cells_of(heading)]
    is_read = re.compile(r"(?!Unnamed: \d+$).").match if reads_others else known.__contains__
    if not (header := [name for name in names if is_read(name)]):
        return Sheet({}, [], [], [], delimiter)
    if len(header) > MAX_COLUMNS or len(heading) > 10_000:
        raise BadInput(f"its header is over the limit of {MAX_COLUMNS} columns or 10,000 letters")
    if max(len(names) * len(texts), text.count(delimiter)) > MAX_CELLS:
        raise BadInput(f"it has more than the limit of {MAX_CELLS:,} cells")
    if twice := sorted({name for name in header if header.count(name) > 1}):
        raise BadInput(f"its header has {', '.join(twice):.200} twice")
    width, start = 1 + names.index(header[-1]), texts.index(heading)
    rows = [_quoted(t, delimiter) if '"' in t else t.split(delimiter) for t in texts]
    # Above the header stands a title or, once the whole sheet was sorted, part of the results.
    kept = [
        index
        for index, line in enumerate(texts)
        if line != heading and (index > start or _is_result(rows[index], width))
    ]
    rows, faults = [rows[index] for index in kept], [""] * len(kept)
    for index, cells in enumerate(rows):
        if len(cells) != len(names) and (len(cells) < width or any(cells[len(names) :])):
            sizes = f"it has {len(cells)} cells, and the header {len(names)}"
            faults[index] = sizes if cells else "not readable as CSV: a quote is out of place"
            cells += [""] * (width - len(cells))
    columns = {name: [*map(str.strip, map(itemgetter(names.index(name)), rows))] for name in header}
    places = [f"line {numbers[index]}" for index in kept]
    return Sheet(columns, places, [texts[index] for index in kept], faults, delimiter)


def first_with(word: str) -> Callable[[list[str]], str]:
    """Finds the header by one of its columns. If no line has that, it is the first."""

    def heading_among(lines: list[str]) -> str:
        likely = (line for line in lines if word in line.lower())
        return next((line for line in likely if word in cells_of(line.lower())), lines[0])

    return heading_among


def _name(cell: str, known: Sequence[str]) -> str:
    name = unicodedata.normalize("NFKC", cell)
    plain = re.sub(r"\W+", "_", name.lower()).strip("_")
    return plain if plain in known else name


def _is_result(cells: list[str], width: int) -> bool:
    filled = [*filter(None, map(str.strip, cells))]
    return len(filled) > width / 2 and any(cell[0].isdigit() for cell in filled)


def _quoted(line: str, delimiter: str) -> list[str]:
    """No cells if a quote is out of place."""
    try:
        [cells] = csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)
    except csv.Error:
        return []
    return [] if line.count('"') % 2 else cells
