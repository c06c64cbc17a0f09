"""The JSON file of pytest-benchmark: the statistics of each test, and the commit that ran."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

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
    as_number,
    as_object,
    document_with,
    has_key,
    with_figure,
)
from connectors.measurements.repetitions import summarized
from connectors.parsing import decode_file

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
FOLDERS = re.compile(r"(?<![\w.)\]])(?:[A-Za-z]:)?[/\\]+(?:[^/\\\s:]+[/\\]+)+")
OBJECT = "UNSERIALIZABLE["
NAMED_OBJECT = re.compile(r"UNSERIALIZABLE\[(?:<(?:class '|function ))?([\w.]+)'?>?\]")
MAX_VALUE_LENGTH = 100


def recognizes(head: str) -> bool:
    return has_key(head, "machine_info", "commit_info", "ld15iqr")


def read(raw: bytes, _hints: Hints) -> Iterator[Measurement]:
    document = document_with("benchmarks", decode_file(raw, MAX_FILE_BYTES))
    commit = _commit(as_object(document.get("commit_info")))
    dates = as_dates(document.get("datetime"))
    tests: dict[Case, dict[str, int]] = defaultdict(dict)
    rows = []
    for number, test in enumerate(map(as_object, as_list(document["benchmarks"], "benchmarks")), 1):
        place, name = f"benchmark {number}", test.get("fullname")
        try:
            if not isinstance(name, str):
                raise BadInput("it has no fullname")
            operation, parameters = _operation_and_parameters(name, as_object(test.get("params")))
            case = case_of(operation, parameters)
        except BadInput as error:
            rows.append(unreadable(place, name, error, ascii(name), commit))
            continue
        if namesakes := tests[case].setdefault(name, len(tests[case])):
            case = case_of(operation, parameters | {"occurrence": str(namesakes + 1)})
        row = Measurement(place, case, IMPLEMENTATION, dates=dates, text=name, commit=commit)
        rows += _with_figures(row, as_object(test.get("stats")), as_object(test.get("extra_info")))
    return summarized(rows, median)


def _commit(stated: dict[str, Any]) -> Commit | None:
    if stated.get("id") in (None, "", "unversioned", "unknown"):
        return None
    committed_at = next(iter(as_dates(stated.get("time"))), None)
    return commit_of(stated["id"], committed_at, stated.get("dirty") is True)


def _operation_and_parameters(name: str, stated: dict[str, Any]) -> tuple[str, dict[str, object]]:
    """pytest's id for the parameters stands in for those that may differ from run to run."""
    path, _, test = _portable(name[:5000]).partition("::")
    test, _, id_ = test.partition("[")
    values = {key: _steady(stated[key]) for key in sorted(stated)}
    parameters = {key: value for key, value in values.items() if value is not ...}
    if id_ and (not stated or len(parameters) < len(stated)):
        parameters["[id]"] = id_.removesuffix("]")
    return "::".join(filter(None, [path, test])), parameters


def _portable(text: str) -> str:
    return FOLDERS.sub("", ADDRESS.sub("", text))


def _steady(value: object) -> object:
    """An ellipsis for data, or for an object that has no name."""
    if len(text := str(value)) > 1000 or len(text := _portable(text)) > MAX_VALUE_LENGTH:
        return ...
    if isinstance(value, str) and (named := NAMED_OBJECT.fullmatch(text)):
        return named[1]
    if OBJECT in text or (isinstance(value, list | dict) and re.search(r"\d\.\d{7}", text)):
        return ...
    if isinstance(value, dict):
        return _portable(json.dumps(value, sort_keys=True))
    return value if text == str(value) else text


def _with_figures(
    row: Measurement, stats: dict[str, Any], extra: dict[str, Any]
) -> Iterator[Measurement]:
    if isinstance(card := extra.get("gpu"), str) and card:
        row = row._replace(card=card)
    try:
        value = as_number(stats.get("median"), "stats.median") * 1000
        low, high = (as_number(stats.get(end, "nan"), end) * 1000 for end in ("q1", "q3"))
        yield row._replace(value=value, spread=(low, high) if low <= value <= high else None)
    except BadInput as error:
        yield row._replace(reason="invalid", detail=str(error))
    if "memory_mb" in extra:
        yield with_figure(row._replace(metric="memory"), extra["memory_mb"], "extra_info.memory_mb")


TOOL = "pytest-benchmark"
PROTOCOL = protocol_of(TOOL, "wall_clock", "median", "Median of the rounds, by the host's clock.")
FORMAT = Format(TOOL, recognizes, read, lambda _: PROTOCOL, "median", ("p25", "p75"))
