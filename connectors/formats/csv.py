"""A plain CSV file, which anyone's script can write: a name and a time in each row."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import compress
from operator import not_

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
from connectors.measurements.numbers import NUMBER, Numbers
from connectors.measurements.sheet import (
    Sheet,
    cells_of,
    filled_lines,
    first_with,
    read_sheet,
)
from connectors.measurements.units import unit_named, units_of, unknown_unit

COLUMNS = ("name", "commit", "date", "implementation", "gpu", "memory_mb")
TIMES = "time_ns, time_us, time_ms or time_s"
FIGURE = re.compile(r"(?i)(?:time|value)(?:[-_ ]+(.+)|\s*[(\[](.+)[)\]])?")


def recognizes(head: str) -> bool:
    for line in filled_lines(head.lower())[1][:100]:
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
    figure, parameters, stated_units = _layout(sheet, hints)
    has_figures = any(map(NUMBER.fullmatch, sheet.sound(figure)))
    no_figures = "" if has_figures else f"its column {figure!r:.40} holds no plain number"
    units = units_of(set(compress(stated_units, map(not_, sheet.faults))), hints.unit, no_figures)
    numbers = Numbers({*sheet.sound(figure), *sheet.sound("memory_mb")}, sheet.delimiter)
    readings = read_dates(sheet.sound("date"), day_first=sheet.delimiter == ";")
    dates = {text: tuple(map(instant, times)) for text, times in readings.items()}
    commits = _commits(sheet.sound("commit"))

    @cache
    def case_named(name: str, *cells: str) -> Case:
        named = zip(parameters, cells, strict=True)
        return case_of(name, {key: numbers.parameter(cell) for key, cell in named if cell})

    # A row whose commit cannot be read is listed with that of the row before it.
    commit = next(iter(commits.values()), None)
    for place, text, fault, key, cell, stated, sha, date, implementation, card, memory in zip(
        sheet.places,
        sheet.texts,
        sheet.faults,
        zip(*map(sheet.column, ["name", *parameters]), strict=True),
        sheet.column(figure),
        stated_units,
        *map(sheet.column, COLUMNS[1:]),
        strict=True,
    ):
        commit = commits.get(sha, commit)
        try:
            if fault:
                raise BadInput(fault)
            if sha not in commits and (sha or commits):
                commit_of(sha)  # raises, with the cause
            if date and not dates[date]:
                raise BadInput(f"date is {date!r:.40}, which is no date")
            if not (unit := units[stated]):
                raise unknown_unit(stated)
            case = case_named(*key)
        except BadInput as error:
            yield unreadable(place, key[0], error, text, commit)
            continue
        value, reason, detail = numbers.outcome(figure, cell)
        row = Measurement(
            place,
            case,
            implementation or IMPLEMENTATION,
            value * unit.factor,
            unit.metric,
            card=card or None,
            dates=dates[date],
            reason=reason,
            detail=detail,
            text=text,
            commit=commit,
            unit=unit.name,
        )
        yield row
        if memory:
            value, reason, detail = numbers.outcome("memory_mb", memory)
            yield row._replace(value=value, metric="memory", reason=reason, detail=detail, unit="")


def _layout(sheet: Sheet, hints: Hints) -> tuple[str, list[str], list[str]]:
    """The column of the figures, those of the parameters, and each row's unit."""
    header = list(sheet.columns)
    if "name" not in header:
        raise BadInput("its header lacks name")
    found = [*filter(_is_time, header)] or [*filter(FIGURE.fullmatch, header)]
    if len(found) != 1:
        has = f"both {found[0]:.40} and {found[1]:.40}" if found else "no time"
        raise BadInput(f"its header has {has}. It needs exactly one of {TIMES}.")
    [figure] = found
    unit = _unit_in(figure)
    taken = {*COLUMNS, figure} if unit else {*COLUMNS, figure, "unit"}
    others = [name for name in header if name not in taken]
    # `name` alone says that there is no parameter.
    stated = [name for name in hints.parameters if name != "name"]
    if lacking := [name for name in stated if name not in others]:
        raise BadInput(f"--parameters names {lacking[0]!r:.40}, which is no further column")
    units = [unit] * len(sheet.places) if unit else sheet.column("unit")
    return figure, sorted({*stated} if hints.parameters else others), units


def _commits(cells: list[str]) -> dict[str, Commit]:
    commits = {}
    for name in dict.fromkeys(cells):
        with suppress(BadInput):
            commits[name] = commit_of(name)
    return commits


PROTOCOL = protocol_of("CSV", "unspecified", "median", "The file names no timer and no statistic.")
FORMAT = Format(
    "CSV",
    recognizes,
    read,
    lambda _: PROTOCOL,
    "median",
    language="unknown",
    has_sitting_dates=True,
    has_parameter_columns=True,
)
