"""One figure for a case that a tool timed several times in one run."""

from collections.abc import Callable, Iterable, Iterator
from math import inf

from more_itertools import map_reduce

from connectors.measurements import Measurement


def summarized(
    rows: Iterable[Measurement], average: Callable[[list[float]], float]
) -> Iterator[Measurement]:
    """With the least and the greatest as its spread. A case fails if any repetition does, while
    one that cannot be read costs only itself."""
    for group in map_reduce(rows, lambda row: (row.subject, row.metric, row.unit)).values():
        timed = [row for row in group if not row.reason and 0 < row.value < inf]
        if len(group) == 1 or not group[0].implementation:
            yield from group
        elif failed := [row for row in group if row.reason == "failed"]:
            yield failed[0]
        elif not timed:
            yield group[0]
        else:
            values = [row.value for row in timed]
            yield timed[0]._replace(value=average(values), spread=(min(values), max(values)))
            # Without an implementation, these do not stand in for the figure.
            bad = (row for row in group if row.reason != "skipped" and not 0 < row.value < inf)
            yield from (row._replace(implementation="") for row in bad)
