"""A CSV file's cells, as a tool writes them or as a spreadsheet saves them again."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.parsing import decode_file

MAX_LINES = 100_000


class Line(NamedTuple):
    place: str
    text: str
    cells: dict[str, str]
    fault: str | None


def read_lines(raw: bytes, columns: Sequence[str]) -> tuple[list[Line], str]:
    """The rows, which must have these columns, and the delimiter. A row is one line, so that an
    open quote spoils only its own."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook, not text. Save it as CSV.")
    texts = list(islice(io.StringIO(decode_file(raw), newline=None), MAX_LINES + 1))
    if len(texts) > MAX_LINES:
        raise BadInput(f"longer than the limit of {MAX_LINES:,} lines")
    filled = [(n, t.strip("\n\ufeff")) for n, t in enumerate(texts, 1) if re.search(r"\w", t)]
    if not filled:
        raise BadInput("it is empty")
    start = next((n for n, (_, text) in enumerate(filled) if columns[0] in text.lower()), 0)
    heading = filled[start][1]
    try:
        delimiter = csv.Sniffer().sniff(heading[:1000], ",;\t|").delimiter
    except csv.Error:
        raise BadInput(f"it is no CSV file with the columns {', '.join(columns)}") from None
    header = [name.strip(' "').lower() for name in heading.split(delimiter)]
    if lacking := [name for name in columns if name not in header]:
        raise BadInput(f"its header lacks {', '.join(lacking)}")
    if twice := [name for name in columns if header.count(name) > 1]:
        raise BadInput(f"its header has {', '.join(twice)} twice")
    width = 1 + max(map(header.index, columns))
    lines = [_line(*row, header, width, delimiter) for row in filled if row[1] != heading]
    # Above the header stands a title or, once the whole sheet was sorted, part of the results.
    above = [each for each in lines[:start] if sum(map(bool, each.cells.values())) > width / 2]
    return above + lines[start:], delimiter


def _line(number: int, text: str, header: list[str], width: int, delimiter: str) -> Line:
    try:
        [cells] = csv.reader([text], delimiter=delimiter, strict=True)
    except csv.Error as error:
        return Line(f"line {number}", text, {}, f"not readable as CSV: {error}")
    fits = len(cells) >= width and not any(cells[len(header) :])
    fault = None if fits else f"it has {len(cells)} cells, and the header {len(header)}"
    named = dict(zip(header, map(str.strip, cells), strict=False))
    return Line(f"line {number}", text, named, fault)


class Numbers:
    """Reads numbers with the decimal mark that most of a file's figures have."""

    def __init__(self, figures: Iterable[str]) -> None:
        has_comma = Counter(f.rfind(",") > f.rfind(".") for f in figures if "," in f or "." in f)
        mark, other = (",", ".") if has_comma[True] > has_comma[False] else (".", ",")
        grouping = f"{other} '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
        # pandas drops a separator wherever it stands, and so reads 0.5 among decimal commas as 5.
        whole = rf"\d*|[1-9]\d?\d?(?:[{grouping}]\d{{3}})+"
        self._form = re.compile(rf"-?(?=[.,]?\d)(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?")
        self._plain = str.maketrans(mark, ".", grouping)

    def read(self, cell: str) -> float | None:
        """None for anything but a number."""
        return float(cell.translate(self._plain)) if self._form.fullmatch(cell) else None
