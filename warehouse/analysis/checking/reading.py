"""Read the sitting to judge and its history."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from warehouse.analysis.checking.judgement import HISTORY_SITTINGS
from warehouse.analysis.gaps import Floats
from warehouse.analysis.hosts import Machine, Sitting
from warehouse.catalog import statement
from warehouse.errors import WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import offer


class KernelKey(NamedTuple):
    operation: str | None
    implementation: str | None
    card: str | None


class Line(NamedTuple):
    """One series, up to the sitting."""

    card: str | None
    metric: str
    unit: str
    operation: str | None
    implementation: str | None
    workload_digest: str | None
    workload: str | None
    positions: list[int]
    costs: list[float]
    last_timed: int | None
    last_failed: int | None
    outcome: str | None
    """In the sitting itself. None if it is not there."""

    @property
    def kernel(self) -> KernelKey:
        return KernelKey(self.operation, self.implementation, self.card)


def newest_sitting(connection: Connection, machine: Machine) -> Sitting:
    """The newest of the history, unless the last import was of a branch or of edited files."""
    query = """
        SELECT sitting_id, host, "commit", "position", is_history, short_name
        FROM sittings WHERE source = ? AND machine = ?
        QUALIFY is_history OR imported_at = max(imported_at) OVER ()
        ORDER BY is_history, "position" DESC LIMIT 1
    """
    [row] = connection.execute(query, machine[:2]).fetchall()
    return Sitting(*row)


def read_lines(connection: Connection, machine: Machine, sitting: Sitting) -> list[Line]:
    named = {"source": machine.source, "machine": machine.name, "sittings": HISTORY_SITTINGS}
    named |= {"position": sitting.position, "sitting_id": sitting.sitting_id}
    return [Line(*row) for row in connection.execute(statement("check_series"), named).fetchall()]


def read_measured(
    connection: Connection, machine: Machine, sitting: Sitting
) -> dict[KernelKey, set[str]]:
    """The workloads that the sitting has a figure for, whether or not it is a new one."""
    named = {"source": machine.source, "sitting_id": sitting.sitting_id}
    measured = defaultdict(set)
    for *kernel, digest in connection.execute(statement("check_measured"), named).fetchall():
        measured[KernelKey(*kernel)].add(digest)
    return measured


def find_cards(connection: Connection, typed: str, cards: set[str]) -> set[str]:
    """Those of the cards that `typed` names, in a source's spelling or the vocabulary's."""
    query = "SELECT stated, card FROM cards WHERE list_contains(?::VARCHAR[], card)"
    spellings = dict(connection.execute(query, [sorted(cards)]).fetchall())
    named = {"typed": typed, "cards": list(spellings)}
    if not (found := connection.execute(statement("compare_cards"), named).fetchall()):
        raise WarehouseError(f"the sitting has no result on {typed!r}{offer(sorted(cards))}")
    return {spellings[stated] for (stated,) in found}


def as_arrays(kernels: list[list[Line]]) -> list[Floats]:
    """Each with the same columns: the sittings in which any of the cases has a result."""
    known = np.unique(np.concatenate([line.positions for lines in kernels for line in lines]))
    arrays = [np.full((len(lines), len(known) + 1), np.nan) for lines in kernels]
    for array, lines in zip(arrays, kernels, strict=True):
        for row, line in zip(array, lines, strict=True):
            # The first column stays empty, so that the first sitting has a history too.
            row[1 + np.searchsorted(known, line.positions)] = line.costs
    return arrays
