"""The JSON file of Google Benchmark: a record for each repetition, and then their aggregates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from connectors.errors import BadInput
from connectors.measurements import MAX_FILE_BYTES, Case, Format, Hints, Measurement
from connectors.measurements.cases import IMPLEMENTATION, case_of, protocol_of, unreadable
from connectors.measurements.document import (
    as_dates,
    as_list,
    as_object,
    document_with,
    has_key,
    with_figure,
)
from connectors.measurements.repetitions import summarized
from connectors.measurements.units import Unit, units_of, unknown_unit
from connectors.parsing import decode_file

# Spellings of C++ that Python's JSON does not take.
NO_NUMBER = re.compile(r'(": )(?:-NaN|-?nan|-?inf)\b')
ARGUMENT = re.compile(r"(?:([^:]+):)?(-?\d{1,20}(?:\.\d+)?)")
CLOCKS = ("manual_time", "real_time", "process_time")
SETTINGS = ("min_time", "min_warmup_time", "iterations", "repeats")
RESULTS = ("", "median", "mean")
"""Repetitions or, where a file has none, the aggregate that stands for them."""


def recognizes(head: str) -> bool:
    return has_key(head, "real_time", "num_cpus") and has_key(head, "benchmarks", "context")


def read(raw: bytes, hints: Hints) -> Iterator[Measurement]:
    text = NO_NUMBER.sub(r"\1NaN", decode_file(raw, MAX_FILE_BYTES))
    document = document_with("benchmarks", text)
    records = list(map(as_object, as_list(document["benchmarks"], "benchmarks")))
    dates = as_dates(as_object(document.get("context")).get("date"))
    results = list(_results(records))
    if records and not results:
        raise BadInput("it holds only aggregates, and no mean or median among them")
    units = units_of({str(record.get("time_unit", "")) for *_, record in results}, hints.unit)
    rows = []
    for place, name, namesakes, record in results:
        try:
            row = Measurement(place, _case(name, namesakes), IMPLEMENTATION, dates=dates, text=name)
            rows.append(_with_time(row, record, units))
        except BadInput as error:
            rows.append(unreadable(place, name, error, ascii(record)))
    return summarized(rows, median)


def _results(records: list[dict[str, Any]]) -> Iterator[tuple[str, str, int, dict[str, Any]]]:
    """Each with its place, its name, and how many earlier benchmarks have that name."""
    names = {str(record.get("name")) for record in records}
    found: dict[str, dict[str, dict[str, list[int]]]] = defaultdict(dict)
    for index, record in enumerate(records):
        name, aggregate = _name_and_aggregate(record, names)
        if aggregate in RESULTS:
            family = found[name].setdefault(str(record.get("family_index")), {})
            family.setdefault(aggregate, []).append(index)
    for name, families in found.items():
        for namesakes, family in enumerate(families.values()):
            for index in family[min(family, key=RESULTS.index)]:
                yield f"benchmark {index + 1}", name, namesakes, records[index]


def _name_and_aggregate(record: dict[str, Any], names: set[str]) -> tuple[str, str]:
    name = record["name"] if isinstance(record.get("name"), str) else ""
    base, _, suffix = name.rpartition("_")
    if "run_type" in record:
        is_aggregate = record["run_type"] == "aggregate"
    else:
        # Older files tell an aggregate only by its name, but BM_reduce_mean may be a benchmark.
        is_aggregate = suffix in ("BigO", "RMS") or f"{base}_stddev" in names
    return (base, str(record.get("aggregate_name", suffix))) if is_aggregate else (name, "")


def _case(name: str, namesakes: int) -> Case:
    """`BM_gemm/1024/k:8/manual_time` is BM_gemm with arg0, k and a clock."""
    parts = name.split("/")
    start = len(parts)
    while start > 1 and (parts[start - 1] in CLOCKS or ARGUMENT.fullmatch(parts[start - 1])):
        start -= 1
    parameters: dict[str, object] = {}
    for position, part in enumerate(parts[start:]):
        if not (found := ARGUMENT.fullmatch(part)):
            parameters["clock"] = f"{parameters.get('clock', '')} {part}".strip()
            continue
        key, value = found.groups()
        key = key if key and key not in parameters else f"arg{position}"
        # As text, a setting is not taken for the swept size.
        parameters[key] = value if key in SETTINGS or "." in value else int(value)
    if namesakes:
        parameters["occurrence"] = str(namesakes + 1)
    return case_of("/".join(parts[:start]), parameters)


def _with_time(
    row: Measurement, record: dict[str, Any], units: dict[str, Unit | None]
) -> Measurement:
    if record.get("error_occurred"):
        return row._replace(reason="failed", detail=str(record.get("error_message"))[:300])
    if record.get("skipped"):
        return row._replace(reason="skipped", detail=str(record.get("skip_message"))[:300])
    if not (unit := units[stated := str(record.get("time_unit", ""))]):
        return row._replace(reason="invalid", detail=str(unknown_unit(stated)))
    if unit.metric != "time":
        return row._replace(reason="invalid", detail="the unit of real_time is not one of time")
    return with_figure(row, record.get("real_time"), "real_time", unit.factor)


TOOL = "Google Benchmark"
PROTOCOL = protocol_of(
    TOOL,
    "real_time",
    "median",
    "Median of the repetitions, each the mean of its iterations, or their mean if the file has "
    "only that.",
)
FORMAT = Format(TOOL, recognizes, read, lambda _: PROTOCOL, "median", language="cpp")
