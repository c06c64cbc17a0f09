"""A CSV file's cells, as a tool writes them or as a spreadsheet saves them again."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.measurements import MAX_FILE_BYTES, MAX_ROWS
from connectors.parsing import decode_file

DELIMITERS = ",;\t|"
MAX_COLUMNS = 200
_FILLED = re.compile(r"\w")
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')


class Line(NamedTuple):
    place: str
    text: str
    cells: dict[str, str]
    fault: str | None


class Sheet(NamedTuple):
    header: list[str]
    """Without the columns that have no name, such as pandas' index."""
    lines: list[Line]
    delimiter: str


def delimiter_of(line: str) -> str:
    return max(DELIMITERS, key=_ENCLOSED.sub("", line[:10_000]).count)


def cells_of(line: str) -> list[str]:
    """Of a line whose delimiter is not known yet."""
    [cells] = csv.reader([line[:10_000]], delimiter=delimiter_of(line), skipinitialspace=True)
    return [cell.strip() for cell in cells]


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if _FILLED.search(line):
            yield number, line.strip("\n\ufeff")


def read_sheet(
    raw: bytes,
    heading_among: Callable[[Iterable[str]], str],
    known: Sequence[str] = (),
    *,
    reads_others: bool = True,
) -> Sheet:
    """The names of `known` columns may be in any case. A row is one line, so that an open quote
    spoils only its own."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook, not text. Save it as CSV.")
    text = decode_file(raw, MAX_FILE_BYTES)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise BadInput(f"longer than the limit of {MAX_ROWS:,} lines")
    if not (filled := list(filled_lines(text))):
        raise BadInput("it is empty")
    heading = heading_among(line for _, line in filled)
    delimiter = delimiter_of(heading)
    names = [name.lower() if name.lower() in known else name for name in cells_of(heading)]
    is_read = re.compile(r"(?!Unnamed: \d+$).").match if reads_others else known.__contains__
    if not (header := [name for name in names if is_read(name)]):
        return Sheet([], [], delimiter)
    if len(header) > MAX_COLUMNS or len(heading) > 10_000:
        raise BadInput(f"its header is over the limit of {MAX_COLUMNS} columns or 10,000 letters")
    if twice := sorted({name for name in header if header.count(name) > 1}):
        raise BadInput(f"its header has {', '.join(twice):.200} twice")
    width = 1 + names.index(header[-1])
    start = next(index for index, (_, line) in enumerate(filled) if line == heading)
    lines = [_line(n, line, names, width, delimiter) for n, line in filled if line != heading]
    # Above the header stands a title or, once the whole sheet was sorted, part of the results.
    above = [each for each in lines[:start] if _is_result(each, width)]
    return Sheet(header, above + lines[start:], delimiter)


def first_with(word: str) -> Callable[[Iterable[str]], str]:
    """Finds the header by one of its columns. If no line has that, it is the first."""

    def heading_among(lines: Iterable[str]) -> str:
        rest = iter(lines)
        first = list(islice(rest, 1))
        likely = (line for part in (first, rest) for line in part if word in line.lower())
        return next((line for line in likely if word in cells_of(line.lower())), first[0])

    return heading_among


def _is_result(line: Line, width: int) -> bool:
    cells = list(filter(None, line.cells.values()))
    return len(cells) > width / 2 and any(cell[0].isdigit() for cell in cells)


def _line(number: int, text: str, names: list[str], width: int, delimiter: str) -> Line:
    try:
        [cells] = (
            csv.reader([text], delimiter=delimiter, strict=True, skipinitialspace=True)
            if '"' in text
            else [text.split(delimiter)]
        )
    except csv.Error as error:
        return Line(f"line {number}", text, {}, f"not readable as CSV: {error}")
    fits = len(cells) >= width and not any(cells[len(names) :])
    fault = None if fits else f"it has {len(cells)} cells, and the header {len(names)}"
    return Line(
        f"line {number}", text, dict(zip(names, map(str.strip, cells), strict=False)), fault
    )
