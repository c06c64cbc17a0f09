"""What the rows of a Liger benchmark file say, or why they cannot be read."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import rfc8785

from connectors.conventions import nanoseconds
from connectors.errors import BadInput
from connectors.future import horizon_of
from connectors.liger.sheet import NO_NUMBER, Line, Numbers, Times, read_lines
from connectors.parsing import MAX_SAFE_INTEGER, parse_json
from connectors.rows import Reason

COLUMNS = (
    *("kernel_name", "kernel_provider", "kernel_operation_mode", "metric_name", "metric_unit"),
    *("x_name", "x_label", "x_value", "y_value_50", "y_value_20", "y_value_80"),
    *("extra_benchmark_config_str", "gpu_name", "timestamp", "liger_version"),
)
NAMES = ("kernel_name", "kernel_provider", "x_name", "x_value", "gpu_name")
UNITS = {"speed": "ms", "speed_graph": "ms", "memory": "MB"}


class Case(NamedTuple):
    """What was run, whoever implemented it and wherever it ran."""

    kernel: str
    mode: str
    x_name: str
    x_value: int | str
    parameters: str
    """Canonical JSON, so that equal values are equal text."""
    in_graph: bool
    """A time taken inside a CUDA graph lacks the cost of launching, so it is a case of its own."""


class Subject(NamedTuple):
    """A file holds one speed and one memory figure for each."""

    case: Case
    provider: str
    gpu: str


class Result(NamedTuple):
    line: int
    subject: Subject
    x_label: str
    median: float
    """In ms, or in MB for memory."""
    spread_ns: tuple[int | None, int | None]
    measured_at: str
    version: str
    is_future: bool


class Rejected(NamedTuple):
    line: Line
    reason: Reason
    cause: str
    subject: Subject | None = None
    """What was not timed, so that a comparison can tell that it stopped passing."""


class Results(NamedTuple):
    speeds: list[Result]
    """Oldest first, and of equal times in the file's order."""
    memories: dict[Subject, Result]
    versions: set[str]
    rejected: list[Rejected]
    counted: set[int]
    """The lines that have the last word on a result or its memory, with or without a figure."""
    successors: dict[int, int]
    """By the line of a row that does not count, the line that counts in its place."""
    warnings: list[str]
    ambiguity: str | None = None
    """Why the file does not tell which of its rows count, if it does not."""


class _Attempt(NamedTuple):
    """A row, with or without a figure. Of those for one thing, the greatest counts."""

    is_credible: bool
    measured_at: str
    line: int


def read_results(raw: bytes, fetched_at: datetime) -> Results:
    """Raises BadInput for a file of which nothing can be read. A bad row spoils only itself."""
    lines, delimiter = read_lines(raw, COLUMNS)
    if not lines:
        raise BadInput("it holds no rows")
    numbers = Numbers(line.cells.get("y_value_50", "") for line in lines)
    stamps = [line.cells.get("timestamp", "") for line in lines]
    times, horizon = Times(stamps, delimiter, numbers), horizon_of(fetched_at)
    results = _read(lines, numbers, times, horizon)
    if times.doubtful is None:
        return results
    doubt = f"dates such as {times.doubtful!r:.40} do not tell day from month"
    remedy = "Save them as YYYY-MM-DD."
    other = _read(lines, numbers, Times(stamps, delimiter, numbers, swapped=True), horizon)
    if changed := results.counted ^ other.counted:
        cause = f"{doubt}, and their order decides whether line {min(changed)} counts. {remedy}"
        return results._replace(ambiguity=cause)
    first = "day" if times.is_day_first else "month"
    warning = f"{doubt}, and are shown with the {first} first. No figure depends on it. {remedy}"
    return results._replace(warnings=[warning])


def _read(lines: list[Line], numbers: Numbers, times: Times, horizon: str) -> Results:
    speeds: list[Result] = []
    memories: list[Result] = []
    rejected = []
    attempts: dict[tuple[Subject, bool], list[_Attempt]] = defaultdict(list)
    for line in lines:
        try:
            subject, at = _subject(line, numbers), _time(line, times)
            is_speed = line.cells["metric_name"] != "memory"
            attempts[subject, is_speed].append(_Attempt(at <= horizon, at, line.number))
            if (median := _figure(line.cells, "y_value_50", numbers)) is not None:
                spread = _spread_ns(line.cells, median, numbers) if is_speed else (None, None)
                label, version = line.cells["x_label"], line.cells["liger_version"]
                (speeds if is_speed else memories).append(
                    Result(line.number, subject, label, median, spread, at, version, at > horizon)
                )
            elif is_speed:
                rejected.append(Rejected(line, "not_timed", "y_value_50 holds no figure", subject))
        except BadInput as error:
            rejected.append(Rejected(line, "invalid", str(error)))
    ordered = [[attempt.line for attempt in sorted(each)] for each in attempts.values()]
    successors = {line: last for *earlier, last in ordered for line in earlier}
    return Results(
        speeds=sorted(speeds, key=lambda result: result.measured_at),
        memories={each.subject: each for each in memories if each.line not in successors},
        versions={result.version for result in (*speeds, *memories)} - {""},
        rejected=rejected,
        counted={each[-1] for each in ordered},
        successors=successors,
        warnings=[],
    )


def _subject(line: Line, numbers: Numbers) -> Subject:
    if line.fault:
        raise BadInput(line.fault)
    cells = line.cells
    metric, unit = cells["metric_name"], cells["metric_unit"]
    if UNITS.get(metric) != unit:
        raise BadInput(f"{metric!r:.40} in {unit!r:.40} is neither speed in ms nor memory in MB")
    for column in NAMES:
        if not cells[column]:
            raise BadInput(f"{column} is empty")
    in_graph, mode = metric == "speed_graph", cells["kernel_operation_mode"]
    case = Case(
        cells["kernel_name"],
        f"{mode}-graph".removeprefix("-") if in_graph else mode,
        cells["x_name"],
        _x_value(cells["x_value"], numbers),
        _parameters(cells["extra_benchmark_config_str"], cells["x_name"]),
        in_graph,
    )
    return Subject(case, cells["kernel_provider"], cells["gpu_name"])


def _time(line: Line, times: Times) -> str:
    cell = line.cells["timestamp"]
    if (measured_at := times.read(cell)) is None:
        raise BadInput(f"timestamp is {cell!r:.40}, which is no date and time")
    return measured_at


def _figure(cells: dict[str, str], column: str, numbers: Numbers) -> float | None:
    figure = numbers.read(cells[column])
    if figure is None and cells[column].lower() in NO_NUMBER:
        return None
    if figure is None or not 0 <= figure <= 1e9:
        raise BadInput(f"{column} is {cells[column]!r:.40}, which is no number from 0 to 1e9")
    return figure


def _spread_ns(
    cells: dict[str, str], median: float, numbers: Numbers
) -> tuple[int | None, int | None]:
    low, high = _figure(cells, "y_value_20", numbers), _figure(cells, "y_value_80", numbers)
    low_ns = None if low is None else nanoseconds(low)
    high_ns = None if high is None else nanoseconds(high)
    if (median_ns := nanoseconds(median)) == 0:
        raise BadInput(f"y_value_50 is {median} ms, which is less than a nanosecond")
    if (low_ns or 0) > median_ns or (high_ns is not None and high_ns < median_ns):
        raise BadInput(f"the median {median} ms is not between its quantiles {low} and {high}")
    # One end alone is no spread.
    return (None, None) if None in (low, high) else (low_ns, high_ns)


def _x_value(cell: str, numbers: Numbers) -> int | str:
    number = numbers.read(cell)
    if number is None:
        return cell.capitalize() if cell.lower() in ("true", "false") else cell
    if abs(number) > MAX_SAFE_INTEGER:
        raise BadInput(f"x_value is {cell!r:.40}, which is too large")
    return int(number) if number.is_integer() else str(number)


@lru_cache(maxsize=256)
def _parameters(cell: str, x_name: str) -> str:
    try:
        parameters = parse_json(cell.encode() or b"{}")
        if not isinstance(parameters, dict):
            raise BadInput("not a JSON object")
        parameters.pop(x_name, None)
        return rfc8785.dumps(parameters).decode()
    except (BadInput, rfc8785.CanonicalizationError) as error:
        raise BadInput(f"extra_benchmark_config_str: {error!s:.200}") from None
