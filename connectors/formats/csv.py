"""A plain CSV file, which anyone's script can write: a name and a time in each row."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.measurements import Case, Commit, Format, Hints, Measurement
from connectors.measurements.cases import (
    IMPLEMENTATION,
    case_of,
    commit_of,
    protocol_of,
    unreadable,
)
from connectors.measurements.dates import read_dates
from connectors.measurements.numbers import Numbers
from connectors.measurements.sheet import (
    Line,
    Sheet,
    cells_of,
    filled_lines,
    first_with,
    read_sheet,
)
from connectors.measurements.units import Unit, unit_named, units_of, unknown_unit

COLUMNS = ("name", "commit", "date", "implementation", "gpu", "memory_mb")
TIMES = "time_ns, time_us, time_ms or time_s"
FIGURE = re.compile(r"(?i)(?:time|value)(?:[-_ ]+(.+)|\s*[(\[](.+)[)\]])?")
MEGABYTES = Unit("memory", 1.0)


def recognizes(head: str) -> bool:
    for _, line in islice(filled_lines(head.lower()), 100):
        cells = cells_of(line)
        # Triton's files, whose columns end in a unit, may sweep a `name` too.
        if len(cells) > 1 and (
            any(map(_is_time, cells)) or ("name" in cells and not cells[-1].endswith(")"))
        ):
            return True
    return False


def _is_time(column: str) -> bool:
    return bool(FIGURE.fullmatch(column) and unit_named(_unit_in(column)))


def _unit_in(column: str) -> str:
    found = FIGURE.fullmatch(column)
    return (found[1] or found[2] or "") if found else ""


def read(raw: bytes, hints: Hints) -> Iterator[Measurement]:
    sheet = read_sheet(raw, first_with("name"), (*COLUMNS, "unit"))
    if "name" not in sheet.header:
        raise BadInput("its header lacks name")
    table = _Table(sheet, hints)
    # A row whose commit cannot be read is listed with its neighbour's.
    commit = next(filter(None, (table.commits.get(name) for name in table.column("commit"))), None)
    for line in sheet.lines:
        commit = table.commits.get(line.cells.get("commit", ""), commit)
        try:
            yield from table.measurements(line)
        except BadInput as error:
            yield unreadable(line.place, line.cells.get("name"), error, line.text, commit)


def _figure_column(header: list[str]) -> str:
    found = [*filter(_is_time, header)] or [*filter(FIGURE.fullmatch, header)]
    if len(found) != 1:
        has = f"both {found[0]:.40} and {found[1]:.40}" if found else "no time"
        raise BadInput(f"its header has {has}. It needs exactly one of {TIMES}.")
    return found[0]


class _Table:
    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._lines, self._figure = sheet.lines, _figure_column(sheet.header)
        self._unit = _unit_in(self._figure)
        self._has_units = "unit" in sheet.header and not self._unit
        self._units = units_of(self.column("unit") if self._has_units else [self._unit], hints.unit)
        taken = {*COLUMNS, self._figure, *["unit"] * self._has_units}
        others = [name for name in sheet.header if name not in taken]
        if lacking := [name for name in hints.parameters if name not in others]:
            raise BadInput(f"--parameters names {lacking[0]!r:.40}, which is no further column")
        self._parameters = sorted(hints.parameters or others)
        figures = [*self.column(self._figure), *self.column("memory_mb")]
        self._numbers = Numbers(figures, sheet.delimiter)
        dates = read_dates(self.column("date"), day_first=sheet.delimiter == ";")
        self._dates = {text: tuple(map(instant, times)) for text, times in dates.items()}
        self.commits: dict[str, Commit] = {}
        for name in filter(None, self.column("commit")):
            with suppress(BadInput):
                self.commits[name] = commit_of(name)
        self._case = cache(self._new_case)

    def column(self, name: str) -> dict[str, None]:
        """Its distinct cells, in order."""
        return dict.fromkeys([line.cells.get(name, "") for line in self._lines if not line.fault])

    def _new_case(self, name: str, *cells: str) -> Case:
        named = zip(self._parameters, cells, strict=True)
        return case_of(name, {key: self._numbers.parameter(cell) for key, cell in named if cell})

    def measurements(self, line: Line) -> list[Measurement]:
        place, text, cells, fault = line
        if fault:
            raise BadInput(fault)
        date, sha = cells.get("date", ""), cells.get("commit", "")
        if date and not self._dates[date]:
            raise BadInput(f"date is {date!r:.40}, which is no date")
        stated = cells["unit"] if self._has_units else self._unit
        if not (unit := self._units[stated]):
            raise unknown_unit(stated)
        case = self._case(cells["name"], *map(cells.__getitem__, self._parameters))
        commit = self.commits.get(sha) or (commit_of(sha) if sha or self.commits else None)
        figures = [(self._figure, unit)]
        if cells.get("memory_mb"):
            figures.append(("memory_mb", MEGABYTES))
        rows = []
        for column, unit in figures:
            value, reason, detail = self._numbers.outcome(cells, column)
            rows.append(
                Measurement(
                    place,
                    case,
                    cells.get("implementation") or IMPLEMENTATION,
                    value * unit.factor,
                    unit.metric,
                    card=cells.get("gpu") or None,
                    dates=self._dates[date],
                    reason=reason,
                    detail=detail,
                    text=text,
                    commit=commit,
                    unit=unit.name,
                )
            )
        return rows


PROTOCOL = protocol_of("CSV", "unspecified", "median", "The file names no timer and no statistic.")
FORMAT = Format("CSV", recognizes, read, lambda _: PROTOCOL, "median", language="unknown")
