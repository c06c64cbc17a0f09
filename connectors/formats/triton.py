"""The CSV file of Triton's `perf_report`: the swept columns, and then one for each provider."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PureWindowsPath

from connectors.errors import BadInput
from connectors.measurements import Format, Hints, Measurement
from connectors.measurements.cases import case_of, protocol_of, unreadable
from connectors.measurements.numbers import NO_NUMBER, NUMBER, Numbers
from connectors.measurements.sheet import Line, cells_of, filled_lines, read_sheet
from connectors.measurements.units import unit_named, units_of, unknown_unit

LABELLED = re.compile(r"(.+?) ?\(((?:[^()]|\([^()]*\))*)\)")
PARAMETER_NAME = re.compile(
    r"(?i).{1,2}|([a-z]|num)_.*|.*(size|dim|len|batch|head|seq|ctx|hidden|tokens|rows|cols).*"
    r"|dropout.*|sparsity|density|ratio|eps|scale|alpha|beta"
)
PROVIDER_NAME = re.compile(r"(?i).*(\W|triton|torch|blas|cuda|cudnn|cutlass|flash|naive|apex).*")
ROUNDED = "is 0. Triton rounds what it saves, so raise save_precision or use a smaller unit."
NO_TIMES = (
    "it has no column of times. A plain CSV file needs the column name, and one such as time_ms."
)


def recognizes(head: str) -> bool:
    try:
        header = cells_of(_heading_among(filled_lines(head)[1]))
    except BadInput:
        return False
    # Swept columns are named after a function's arguments.
    return len(header) > 1 and any(name.isidentifier() for name in header)


def _heading_among(lines: list[str]) -> str:
    for above, line in pairwise(lines[:100]):
        if any(map(NUMBER.fullmatch, cells_of(line))):
            return above
    raise BadInput("it has no header with rows of numbers below it")


def read(raw: bytes, hints: Hints) -> Iterator[Measurement]:
    sheet = read_sheet(raw, _heading_among)
    header = list(sheet.columns)
    if not (operation := PureWindowsPath(re.sub(r"(?i)\.[ct]sv$", "", hints.file_name)).name):
        raise BadInput("its name is its benchmark's only name, so it needs one")
    # What `diff_col` adds is no result.
    header = header[:2] if header[2:] == ["Diff"] else header
    lines = _with_cut_marked(sheet.lines(), raw)
    columns = {name: [line.cells[name] for line in lines if not line.fault] for name in header}
    numbers = Numbers((cell for cells in columns.values() for cell in cells), sheet.delimiter)
    swept = _swept(columns, numbers, hints.parameters)
    providers = _providers([name for name in header if name not in swept])
    if not providers:
        raise BadInput("it has no column for a provider")
    # Any table with a number in it is taken for Triton's, so this may be no benchmark's file.
    no_figures = "" if any(_has_results(name, columns[name]) for name in providers) else NO_TIMES
    units = units_of((label for _, label in providers.values()), hints.unit, no_figures)
    series = []
    for column, (provider, label) in providers.items():
        if not (unit := units[label]):
            raise BadInput(f"in the column {column!r:.40}, {unknown_unit(label)}")
        series.append((column, provider, unit))
    for place, text, cells, fault in lines:
        try:
            if fault or (fault := next((f"{x} is empty" for x in swept if not cells[x]), "")):
                raise BadInput(fault)
            case = case_of(operation, {name: numbers.parameter(cells[name]) for name in swept})
        except BadInput as error:
            yield unreadable(place, operation, error, text)
            continue
        for column, provider, (metric, factor, rate) in series:
            value, reason, detail = numbers.outcome(column, cells[column])
            if value == 0 and metric == "time":
                reason, detail = "invalid", f"{column} {ROUNDED}"
            row = Measurement(place, case, provider, value * factor, metric, unit=rate)
            yield row._replace(reason=reason, detail=detail, text=f"{column} {text}")


def _with_cut_marked(lines: list[Line], raw: bytes) -> list[Line]:
    """Triton ends each line, and gives each number as many decimals, a size too."""
    if lines[1:] and (size := re.match(r"\d+\.(0+),", lines[0].text)):
        ending = re.compile(rf"\.\d{{{len(size[1])}}}$")
        is_ended = raw.rstrip(b"\0").endswith((b"\r", b"\n"))
        if ending.search(lines[0].text) and not (is_ended or ending.search(lines[-1].text)):
            return [*lines[:-1], lines[-1]._replace(fault="the file is cut off in this line")]
    return lines


def _providers(columns: list[str]) -> dict[str, tuple[str, str]]:
    """Each column's provider and unit. Newer versions end every heading in the same label, while
    in older ones the brackets of `Torch (jit)` are part of the name."""
    found = {name: LABELLED.fullmatch(name) for name in columns}
    is_shared = len({parts and parts[2] for parts in found.values()}) == 1
    return {
        name: (parts[1], parts[2]) if parts and (is_shared or unit_named(parts[2])) else (name, "")
        for name, parts in found.items()
    }


def _swept(columns: dict[str, list[str]], numbers: Numbers, stated: tuple[str, ...]) -> list[str]:
    """In the file's order. Raises BadInput unless its headings, or `stated`, settle which."""
    names = list(columns)
    plain = [name for name in names if not LABELLED.fullmatch(name)]
    labels = _providers([name for name in names if name not in plain]).values()
    if plain and labels and all(unit_named(label) for _, label in labels):
        return plain
    if lacking := [name for name in stated if name not in names]:
        raise BadInput(f"--parameters names {lacking[0]!r:.40}, which is none of its columns")
    if stated:
        return [name for name in names if name in stated]
    values = {name: [*map(numbers.parameter, cells)] for name, cells in columns.items()}
    kinds = [_is_swept(name, values[name]) for name in names[1:-1]]
    if _is_provider(names[0]):
        raise BadInput(
            f"its first column, {names[0]!r:.40}, looks like a provider. "
            "Name the swept columns with --parameters."
        )
    count = 1 + next((index for index, kind in enumerate(kinds) if not kind), len(kinds))
    if None in kinds[count - 1 : count] or any(kinds[count:]):
        raise BadInput(
            f"the column {names[count]!r:.40} could be a parameter or a provider. Name the swept "
            f"columns, as in --parameters {','.join(names[:count]):.200} or "
            f"--parameters {','.join(names[: count + 1]):.200}."
        )
    return names[:count]


def _is_swept(name: str, values: list[bool | float | str]) -> bool | None:
    """None unless its name and its values agree."""
    figures = [value for value in values if isinstance(value, float)]
    words = [v for v in values if not isinstance(v, float) and not _is_figure(str(v))]
    if _is_provider(name):
        return False
    if len(words) > len(values) / 2:
        return True
    if not figures:
        return False
    if all(figure.is_integer() for figure in figures):
        are_sizes = all(figure and figure % 16 == 0 for figure in figures)
        return True if are_sizes or PARAMETER_NAME.fullmatch(name) else None
    is_varied = len(set(figures)) > len(figures) / 2 or len(figures) == 1
    return False if is_varied and not PARAMETER_NAME.fullmatch(name) else None


def _has_results(name: str, cells: list[str]) -> bool:
    """Words are none, and nor are whole numbers under the name of a parameter."""
    figures = [*filter(NUMBER.fullmatch, cells)]
    are_sizes = PARAMETER_NAME.fullmatch(name) and all(map(str.isdecimal, figures))
    return bool(figures) and not are_sizes


def _is_provider(name: str) -> bool:
    return bool(PROVIDER_NAME.fullmatch(name) and not PARAMETER_NAME.fullmatch(name))


def _is_figure(cell: str) -> bool:
    return cell.lower() in NO_NUMBER or bool(NUMBER.fullmatch(cell))


PROTOCOL = protocol_of(
    "Triton", "unspecified", "median", "What the benchmark returned to Triton's perf_report."
)
FORMAT = Format(
    "Triton", recognizes, read, lambda _: PROTOCOL, "median", has_parameter_columns=True
)
