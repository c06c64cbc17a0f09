"""A machine's series as one array, with a row for each sitting and a column for each case."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warehouse.analysis.hosts import Machine, Sitting, sittings_of
from warehouse.catalog import statement
from warehouse.schema import Connection


class Case(NamedTuple):
    """What one series is of."""

    card: str | None
    metric: str
    unit: str
    operation: str
    implementation: str | None
    workload_digest: str
    workload: str | None


class Series(NamedTuple):
    sittings: list[Sitting]
    """All of the machine's, oldest first, with those that are not history."""
    cases: list[Case]
    """Sorted, so that those of one card, metric and kernel lie together."""
    costs: NDArray[np.float64]
    """More is worse, for a rate too. NaN where a sitting has no figure."""

    def part(self, rows: list[int], columns: list[int]) -> "Series":
        """Without the sittings and cases that have no figure in it."""
        is_known = np.isfinite(self.costs[np.ix_(rows, columns)])
        rows = [rows[at] for at in np.flatnonzero(is_known.any(axis=1))]
        columns = [columns[at] for at in np.flatnonzero(is_known.any(axis=0))]
        sittings, cases = [self.sittings[r] for r in rows], [self.cases[c] for c in columns]
        return Series(sittings, cases, self.costs[np.ix_(rows, columns)])


def read_series(connection: Connection, machine: Machine) -> Series:
    sittings = sittings_of(connection, machine)
    named = {"source": machine.source, "machine": machine.name}
    rows = connection.execute(statement("machine_series"), named).fetchall()
    costs = np.full((len(sittings), len(rows)), np.nan)
    known = np.array([each.position for each in sittings])
    for column, (*_, positions, figures) in enumerate(rows):
        costs[np.searchsorted(known, positions), column] = figures
    return Series(sittings, [Case(*row[:-2]) for row in rows], costs)
