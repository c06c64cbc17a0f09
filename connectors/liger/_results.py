"""What the rows of a Liger benchmark file say, or why they cannot be read."""

from functools import lru_cache
from typing import NamedTuple

import rfc8785

from connectors.conventions import nanoseconds
from connectors.errors import BadInput
from connectors.liger._sheet import NO_NUMBER, Line, Numbers, Times, read_lines
from connectors.parsing import MAX_SAFE_INTEGER, parse_json
from connectors.rows import Reason

COLUMNS = (
    *("kernel_name", "kernel_provider", "kernel_operation_mode", "metric_name", "metric_unit"),
    *("x_name", "x_label", "x_value", "y_value_50", "y_value_20", "y_value_80"),
    *("extra_benchmark_config_str", "gpu_name", "timestamp", "liger_version"),
)
NAMES = ("kernel_name", "kernel_provider", "x_name", "x_value", "gpu_name")
UNITS = {"speed": "ms", "memory": "MB"}


class Case(NamedTuple):
    """What was run, whoever implemented it and wherever it ran."""

    kernel: str
    mode: str
    x_name: str
    x_value: int | str
    parameters: str
    """Canonical JSON, so that equal values are equal text."""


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


class Rejected(NamedTuple):
    line: Line
    reason: Reason
    cause: str
    subject: Subject | None = None
    """What was not timed, so that a comparison can tell that it stopped passing."""


class Results(NamedTuple):
    speeds: list[Result]
    """Oldest first, and of equal times in the file's order."""
    memory_mb: dict[Subject, float]
    versions: set[str]
    rejected: list[Rejected]
    warnings: list[str]


def read_results(raw: bytes) -> Results:
    """Raises BadInput for a file of which nothing can be read. A bad row spoils only itself."""
    lines, delimiter = read_lines(raw, COLUMNS)
    if not lines:
        raise BadInput("it holds no rows")
    numbers = Numbers(line.cells.get("y_value_50", "") for line in lines)
    times = Times((line.cells.get("timestamp", "") for line in lines), delimiter, numbers)
    read: dict[str, list[Result]] = {metric: [] for metric in UNITS}
    rejected = []
    for line in lines:
        try:
            subject = _subject(line, numbers)
            if result := _result(line, subject, numbers, times):
                read[line.cells["metric_name"]].append(result)
            elif line.cells["metric_name"] == "speed":
                rejected.append(Rejected(line, "not_timed", "y_value_50 holds no figure", subject))
        except BadInput as error:
            rejected.append(Rejected(line, "invalid", str(error)))
    speeds, memories = (sorted(read[metric], key=lambda r: r.measured_at) for metric in UNITS)
    return Results(
        speeds=speeds,
        memory_mb={result.subject: result.median for result in memories},
        versions={result.version for result in (*speeds, *memories)} - {""},
        rejected=rejected,
        warnings=[times.doubt] if times.doubt else [],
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
    case = Case(
        cells["kernel_name"],
        cells["kernel_operation_mode"],
        cells["x_name"],
        _x_value(cells["x_value"], numbers),
        _parameters(cells["extra_benchmark_config_str"], cells["x_name"]),
    )
    return Subject(case, cells["kernel_provider"], cells["gpu_name"])


def _result(line: Line, subject: Subject, numbers: Numbers, times: Times) -> Result | None:
    """None for a row without a median."""
    cells = line.cells
    is_speed = cells["metric_name"] == "speed"
    if (measured_at := times.read(cells["timestamp"])) is None:
        raise BadInput(f"timestamp is {cells['timestamp']!r:.40}, which is no date and time")
    if (median := _figure(cells, "y_value_50", numbers)) is None:
        return None
    return Result(
        line=line.number,
        subject=subject,
        x_label=cells["x_label"],
        median=median,
        spread_ns=_spread_ns(cells, median, numbers) if is_speed else (None, None),
        measured_at=measured_at,
        version=cells["liger_version"],
    )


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
