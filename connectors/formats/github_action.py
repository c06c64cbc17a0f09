"""The data.js of github-action-benchmark: for each suite, every run that it has kept."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from heapq import merge
from statistics import median
from typing import Any, NamedTuple

from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.measurements import MAX_FILE_BYTES, Case, Commit, Format, Hints, Measurement
from connectors.measurements.cases import (
    IMPLEMENTATION,
    case_of,
    commit_of,
    protocol_of,
    unreadable,
)
from connectors.measurements.document import (
    as_dates,
    as_list,
    as_object,
    check_count,
    document_with,
    has_key,
    with_figure,
)
from connectors.measurements.repetitions import summarized
from connectors.measurements.units import Unit, units_of, unknown_unit
from connectors.parsing import decode_file

# The action copies Google Benchmark's aggregates as if they were times.
NO_TIME = re.compile(r"_(stddev|cv|BigO|RMS)$")


class Entry(NamedTuple):
    place: str
    suite: str
    commit: Commit
    dates: tuple[str, ...]
    tool: object
    benches: list[dict[str, Any]]


def recognizes(head: str) -> bool:
    return "window.BENCHMARK_DATA" in head or has_key(head, "benches")


def read(raw: bytes, hints: Hints) -> Iterator[Measurement]:
    suites = as_object(document_with("entries", decode_file(raw, MAX_FILE_BYTES))["entries"])
    histories: list[list[Entry]] = []
    faults: list[Measurement] = []
    for suite, runs in suites.items():
        histories.append([])
        for number, run in enumerate(as_list(runs, f"the suite {suite!r:.60}"), 1):
            place = f"{suite:.60}, run {number}"
            try:
                histories[-1].append(_entry(place, suite, as_object(run)))
            except BadInput as error:
                faults.append(unreadable(place, suite, error, ascii(run)))
    entries = list(merge(*histories, key=lambda entry: entry.dates))
    check_count(len(faults) + sum(len(entry.benches) for entry in entries))
    units = units_of({_unit(bench) for entry in entries for bench in entry.benches}, hints.unit)
    for entry in entries:
        rows = (_result(entry, n, bench, units) for n, bench in enumerate(entry.benches, 1))
        if entry.tool == "googlecpp":
            rows = (row for row in rows if not NO_TIME.search(row.case.operation))
            yield from summarized(rows, median)
        else:
            yield from rows
    # A run that cannot be read is listed with the newest commit.
    yield from (row._replace(commit=entries[-1].commit if entries else None) for row in faults)


def _entry(place: str, suite: str, run: dict[str, Any]) -> Entry:
    stated, date = as_object(run.get("commit")), run.get("date")
    commit = commit_of(stated.get("id"), next(iter(as_dates(stated.get("timestamp"))), None))
    is_date = isinstance(date, int | float) and 1e11 < date < 1e13
    dates = (instant(datetime.fromtimestamp(run["date"] / 1000, UTC)),) if is_date else ()
    benches = list(map(as_object, as_list(run.get("benches"), "benches")))
    return Entry(place, suite, commit, dates, run.get("tool"), benches)


def _unit(bench: dict[str, Any]) -> str:
    # Go's further figures follow its unit, after a tab.
    return str(bench.get("unit") or "").partition("\t")[0]


def _result(
    entry: Entry, number: int, bench: dict[str, Any], units: dict[str, Unit | None]
) -> Measurement:
    place, name, value = f"{entry.place}, result {number}", bench.get("name"), bench.get("value")
    try:
        case = _case(entry.suite, name if isinstance(name, str) else "")
        if not (unit := units[stated := _unit(bench)]):
            raise unknown_unit(stated)
    except BadInput as error:
        return unreadable(place, name, error, ascii(bench), entry.commit)
    row = Measurement(
        place,
        case,
        IMPLEMENTATION,
        metric=unit.metric,
        dates=entry.dates,
        text=case.operation,
        commit=entry.commit,
        unit=unit.name,
    )
    return with_figure(row, value, "value", unit.factor)


@lru_cache(maxsize=4096)
def _case(suite: str, name: str) -> Case:
    """With its suite even where there is only one, so that a second changes no case."""
    return case_of(name, {"suite": suite})


TOOL = "github-action-benchmark"
PROTOCOL = protocol_of(TOOL, "unspecified", "median", "The file names no timer and no statistic.")
FORMAT = Format(TOOL, recognizes, read, lambda _: PROTOCOL, "median", language="unknown")
