"""Which of several rows for one thing counts."""

from datetime import datetime
from itertools import pairwise
from operator import attrgetter

from more_itertools import map_reduce

from connectors.doubts import horizon_of
from connectors.measurements import Measurement

_THING = attrgetter("case", "implementation", "card", "commit", "metric", "unit")
MIDNIGHT = "T00:00:00.000Z"
SORTED_ROWS = 6
"""Fewer may be in the order of their figures by chance."""


def attempts(rows: list[Measurement], now: datetime, reading: int = 0) -> list[list[int]]:
    """For each thing that has several rows, their indexes. The last counts, with or without a
    figure: the newest that is not dated in the future, and of those the lowest in the file."""
    first: dict[object, int] = {}
    repeated: dict[int, list[int]] = {}
    for index, row in enumerate(rows):
        if (earlier := first.setdefault(_THING(row), index)) != index:
            repeated.setdefault(earlier, [earlier]).append(index)
    horizon = horizon_of(now)

    def age(index: int) -> tuple[bool, str]:
        date = date_of(rows[index], reading)
        return date <= horizon, date

    return [sorted(indexes, key=age) for indexes in repeated.values()]


def date_of(row: Measurement, reading: int = 0) -> str:
    return row.dates[reading] if row.dates else ""


def settle(rows: list[Measurement], now: datetime) -> None:
    """Marks the rows that do not count. Tools append, so of two rows of one day the lower is the
    newer, unless the sheet was sorted. Then nothing tells, and neither counts."""
    groups = attempts(rows, now)
    resorted = _resorted_operations(rows) if groups else set()
    for indexes in groups:
        last = rows[indexes[-1]]
        date = date_of(last)
        tied = [index for index in indexes if date_of(rows[index]) == date]
        for index in indexes[:-1]:
            is_tied = date_of(rows[index]) == date
            rows[index] = rows[index]._replace(superseded_by=last.place, is_tied=is_tied)
        lacks_time = not date or date.endswith(MIDNIGHT)
        differ = len({f"{rows[index].value:.6g}" for index in tied}) > 1
        if lacks_time and differ and last.implementation and last.case.operation in resorted:
            for index in tied:
                other = rows[tied[0] if index == tied[-1] else tied[-1]].place
                detail = (
                    f"{other} has another figure for the same case, and no time of day tells "
                    "which is newer. Nor does their order, since the rows were sorted. Delete one."
                )
                rows[index] = rows[index]._replace(reason="invalid", detail=detail)


def _resorted_operations(rows: list[Measurement]) -> set[str]:
    """Those whose dates go back, or all if the rows are in the order of their figures. A sort by
    name keeps the order within an operation."""
    timed = [row for row in rows if row.metric != "memory" and not row.reason]
    values = [row.value for row in timed]
    is_by_figure = len(set(values)) >= SORTED_ROWS and sorted(values) in (values, values[::-1])
    if is_by_figure and len({row.subject for row in timed}) > 1:
        return {row.case.operation for row in rows}
    dated = (row for row in timed if row.dates)
    dates = map_reduce(dated, lambda row: row.case.operation, lambda row: row.dates[0])
    return {name for name, each in dates.items() if any(b < a for a, b in pairwise(each))}
