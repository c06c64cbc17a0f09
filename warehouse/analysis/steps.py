"""Find a machine's steps, and keep those of every machine stored."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import groupby
from operator import attrgetter
from statistics import geometric_mean
from typing import TYPE_CHECKING

import msgspec

from warehouse.analysis.detector import FEWEST_SITTINGS, METHOD
from warehouse.analysis.hosts import Machine
from warehouse.answers import rows_as_dicts
from warehouse.schema import Connection, transaction
from warehouse.script import insert_rows

if TYPE_CHECKING:
    from warehouse.analysis.series import Series

log = logging.getLogger("kernelrank")
_Fingerprints = dict[tuple[str, str], str]


@dataclass(frozen=True)
class Step:
    """A row of the view `steps`, whose dictionary entry describes the fields."""

    operation: str
    implementation: str | None
    card: str | None
    metric: str
    unit: str
    commit: str | None
    previous_commit: str | None
    sitting_id: str
    previous_sitting_id: str
    short_name: str | None
    previous_short_name: str | None
    margin: int
    cause: str
    factor: float
    cases: int
    changed_cases: int
    changed_factor: float
    least_factor: float
    greatest_factor: float
    changed_workloads: list[str]


_Stretches = dict[str, list[Step]]
"""What was found in each stretch of a history, by the hash of all that it depends on."""


def store_steps(connection: Connection) -> None:
    """Search the machines whose history has changed. One that fails is tried again next time."""
    wanted, stored = _fingerprints(connection)
    for key in sorted({key for key, _ in wanted.items() ^ stored.items()}):
        steps, stretches = None, _Stretches()
        try:
            if key in wanted:
                steps, stretches = find_steps(connection, Machine(*key, label=""))
        except Exception as error:
            log.warning("the steps of %s/%s could not be found: %r", *key, error)
        with transaction(connection):
            for table in ("step_store", "step_searches"):
                connection.execute(f"DELETE FROM {table} WHERE source = ? AND machine = ?", key)
            if steps is not None:
                search = [*key, wanted[key], msgspec.json.encode(stretches).decode()]
                connection.execute("INSERT INTO step_searches VALUES (?, ?, ?, ?)", search)
                cells = attrgetter(*connection.table("step_store").columns[len(key) :])
                insert_rows(connection, "step_store", ((*key, *cells(step)) for step in steps))


def steps_of(connection: Connection, machine: Machine) -> list[Step]:
    """The stored ones if they are current, as they are not in a folder of an earlier release."""
    key = (machine.source, machine.name)
    wanted, stored = _fingerprints(connection)
    if wanted.get(key) != stored.get(key):
        return find_steps(connection, machine)[0]
    columns = ", ".join(f'"{field.name}"' for field in fields(Step))
    query = f"SELECT {columns} FROM stored_steps WHERE source = ? AND machine = ?"
    return [Step(**row) for row in rows_as_dicts(connection, query, key)]


def find_steps(connection: Connection, machine: Machine) -> tuple[list[Step], _Stretches]:
    from warehouse.analysis.series import read_series

    query = (
        "SELECT sitting_id FROM history_sittings WHERE source = ? AND machine = ? AND is_searched"
    )
    searched = {each for (each,) in connection.execute(query, machine[:2]).fetchall()}
    series = read_series(connection, machine)
    rows = [row for row, each in enumerate(series.sittings) if each.sitting_id in searched]
    search, steps = _Search(connection, machine), list[Step]()
    for _, columns in groupby(range(len(series.cases)), lambda column: series.cases[column][:2]):
        steps += search.steps_in(series.part(rows, list(columns)))
    return steps, search.found


class _Search:
    """Searches only the stretches that the last search of the machine did not have."""

    def __init__(self, connection: Connection, machine: Machine) -> None:
        query = "SELECT stretches FROM searched_machines WHERE source = ? AND machine = ?"
        [(stored,)] = connection.execute(query, machine[:2]).fetchall() or [("{}",)]
        self._known = msgspec.json.decode(stored, type=dict[str, msgspec.Raw])
        self.found = _Stretches()

    def steps_in(self, series: "Series") -> list[Step]:
        """Of one card and metric."""
        from warehouse.analysis.stretches import handover, stretches

        row_of = {each.sitting_id: row for row, each in enumerate(series.sittings)}
        kept: dict[object, list[Step]] = defaultdict(list)
        for rows in stretches(series.costs > 0):
            later: dict[object, list[Step]] = {kernel: [] for kernel in kept}
            for step in self._of_stretch(series.part(list(rows), list(range(len(series.cases))))):
                later.setdefault((step.operation, step.implementation), []).append(step)
            for kernel, own in later.items():
                places = [row_of[step.sitting_id] for step in (*kept[kernel], *own)]
                start = rows.start and handover(rows, [at for at in places if at >= rows.start])
                kept[kernel] = [step for step in kept[kernel] if row_of[step.sitting_id] < start]
                kept[kernel] += [step for step in own if row_of[step.sitting_id] >= start]
        return [step for own in kept.values() for step in own]

    def _of_stretch(self, part: "Series") -> list[Step]:
        names = [(each.sitting_id, each.commit, each.short_name) for each in part.sittings]
        described = msgspec.json.encode([METHOD, names, part.cases])
        key = hashlib.sha256(described + part.costs.tobytes()).hexdigest()
        known = self._known.get(key)
        steps = msgspec.json.decode(known, type=list[Step]) if known else list(_detected(part))
        self.found[key] = steps
        return steps


def _detected(series: "Series") -> Iterator[Step]:
    if len(series.sittings) < FEWEST_SITTINGS:
        return
    from warehouse.analysis.detector import search

    kernels: list[search.Kernel] = []
    for (_, operation, _), cases in groupby(series.cases, lambda case: case[2:5]):
        start = kernels[-1].cases.stop if kernels else 0
        kernels.append(search.Kernel(operation, slice(start, start + len(list(cases)))))
    for found in search.find_steps(
        series.costs, kernels, can_shift=series.cases[0].metric == "time"
    ):
        case = series.cases[found.changed[0]]
        first, previous = series.sittings[found.row], series.sittings[found.previous_row]
        changes = [found.factors[column] for column in found.changed]
        yield Step(
            operation=case.operation,
            implementation=case.implementation,
            card=case.card,
            metric=case.metric,
            unit=case.unit,
            commit=first.commit,
            previous_commit=previous.commit,
            sitting_id=first.sitting_id,
            previous_sitting_id=previous.sitting_id,
            short_name=first.short_name,
            previous_short_name=previous.short_name,
            margin=found.margin,
            cause="machine" if found.is_machine else "kernel",
            factor=_rounded(geometric_mean(found.factors.values())),
            cases=len(found.factors),
            changed_cases=len(changes),
            changed_factor=_rounded(geometric_mean(changes)),
            least_factor=_rounded(min(changes)),
            greatest_factor=_rounded(max(changes)),
            changed_workloads=sorted(series.cases[each].workload_digest for each in found.changed),
        )


def _rounded(factor: float) -> float:
    """So that the last digits of a machine's linear algebra do not show."""
    return float(f"{factor:.6g}")


def _fingerprints(connection: Connection) -> tuple[_Fingerprints, _Fingerprints]:
    """By source and machine: those of today's sittings, and those that were searched."""
    today = []
    # They are slow to plan, even where no machine has a second sitting.
    if connection.execute("FROM held_sittings LIMIT 1").fetchall():
        today = connection.execute("FROM machine_fingerprints(?)", [FEWEST_SITTINGS]).fetchall()
    stored = connection.execute(
        "SELECT source, machine, fingerprint FROM searched_machines"
    ).fetchall()
    return (
        {(source, machine): f"{METHOD} {mark}" for source, machine, mark in today},
        {(source, machine): mark for source, machine, mark in stored},
    )
