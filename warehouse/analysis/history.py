"""What `kernelrank history` answers. The fields are the keys of its JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from statistics import median
from typing import NamedTuple

from warehouse.analysis.compared import grouped
from warehouse.analysis.detector import FEWEST_SITTINGS
from warehouse.analysis.hosts import Machine, find_target
from warehouse.analysis.steps import Step, steps_of
from warehouse.answers import folder_caveats
from warehouse.catalog import statement
from warehouse.errors import BadArgument, WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import offer, suggestions
from warehouse.wording import a_few, counted


@dataclass(frozen=True)
class MachineShift:
    """Most kernels moved together: the machine changed, or a commit changed them all."""

    card: str | None
    metric: str
    commit: str | None
    previous_commit: str | None
    sitting_id: str
    previous_sitting_id: str
    short_name: str | None
    previous_short_name: str | None
    margin: int
    factor: float
    """The median of its kernels' factors."""
    kernels: list[Step]


@dataclass(frozen=True)
class Point:
    sitting_id: str
    short_name: str | None
    commit: str | None
    position: int
    value: float | None
    outcome: str


@dataclass(frozen=True)
class CaseSeries:
    operation: str
    implementation: str | None
    card: str | None
    metric: str
    unit: str
    workload: str | None
    workload_digest: str
    points: list[Point]


@dataclass(frozen=True)
class History:
    host: str
    operation: str | None
    implementation: str | None
    """The one that was asked for, if any."""
    implementations: list[str]
    sittings: int
    """How many of the host's were searched."""
    cannot_tell: str | None
    """Why no steps could be searched for. Only without it does an empty list mean that none is."""
    steps: list[Step]
    """Kernels' own, oldest first."""
    machine_shifts: list[MachineShift]
    series: list[CaseSeries]
    """Those of the operation, if one was named."""
    warnings: list[str]


class _Sitting(NamedTuple):
    sitting_id: str
    is_placed: bool
    is_searched: bool


class _Kernel(NamedTuple):
    operation: str
    implementation: str | None
    sittings: int


def history(connection: Connection, host: str, operation: str | None) -> History:
    machine, sitting, implementation = find_target(connection, host)
    if sitting:
        raise BadArgument(f"{host!r} is one sitting. Its history is that of {machine.label!r}.")
    kernels = _kernels(connection, machine, operation, implementation)
    query = """
        SELECT sitting_id, is_placed, is_searched FROM history_sittings
        WHERE source = ? AND machine = ? ORDER BY "position"
    """
    sittings = [_Sitting(*row) for row in connection.execute(query, machine[:2]).fetchall()]
    cannot_tell = _why_not(machine, operation, sittings, kernels)
    places = {each.sitting_id: place for place, each in enumerate(sittings)}
    asked = {kernel[:2] for kernel in kernels}
    found = [] if cannot_tell else steps_of(connection, machine)
    found = [step for step in found if (step.operation, step.implementation) in asked]
    found.sort(key=lambda step: (places[step.sitting_id], *_names(step)))
    shifted = grouped((step for step in found if step.cause == "machine"), "sitting_id", "card")
    caveats = () if cannot_tell else _caveats(machine, sittings, kernels)
    return History(
        host=machine.label,
        operation=operation,
        implementation=implementation,
        implementations=sorted({each.implementation for each in kernels if each.implementation}),
        sittings=sum(each.is_searched for each in sittings),
        cannot_tell=cannot_tell,
        steps=[step for step in found if step.cause == "kernel"],
        machine_shifts=[_shift(steps) for steps in shifted.values()],
        series=[] if operation is None else _series(connection, machine, operation, implementation),
        warnings=[*folder_caveats(connection), *caveats],
    )


def _names(step: Step) -> tuple[str, bool, str, str, str]:
    is_memory = step.metric == "memory"
    return step.card or "", is_memory, step.operation, step.implementation or "", step.unit


def _kernels(
    connection: Connection, machine: Machine, operation: str | None, implementation: str | None
) -> list[_Kernel]:
    named = {"source": machine.source, "machine": machine.name}
    rows = connection.execute(statement("history_kernels"), named).fetchall()
    kernels = [each for each in map(_Kernel._make, rows) if implementation in (None, each[1])]
    names = dict.fromkeys(each.operation for each in kernels)
    if operation is not None and operation not in names:
        by = f" by {implementation!r}" if implementation else ""
        hint = suggestions(operation, names) or offer(names)
        raise WarehouseError(f"{machine.label!r} has no operation {operation!r}{by}{hint}")
    return [each for each in kernels if operation in (None, each.operation)]


def _why_not(
    machine: Machine, operation: str | None, sittings: list[_Sitting], kernels: list[_Kernel]
) -> str | None:
    longest = max((each.sittings for each in kernels), default=0)
    if longest >= FEWEST_SITTINGS:
        return None
    if unplaced := sum(not each.is_searched for each in sittings):
        return (
            f"The order of the commits is unknown for {unplaced:,} of "
            f"{counted(len(sittings), 'sitting')}. {_how_to_place(machine)}"
        )
    return (
        f"The history is too short: the longest series of {operation or machine.label} has "
        f"{counted(longest, 'sitting')}, and it takes {FEWEST_SITTINGS} to find a step."
    )


def _how_to_place(machine: Machine) -> str:
    return f"`kernelrank ingest --source {machine.source}` reads it from a full clone."


def _caveats(machine: Machine, sittings: list[_Sitting], kernels: list[_Kernel]) -> Iterator[str]:
    if left_out := [each.sitting_id for each in sittings if not each.is_searched]:
        yield (
            f"The order of the commits is unknown for {a_few(left_out)}, which the search left "
            f"out. {_how_to_place(machine)}"
        )
    if assumed := sum(each.is_searched and not each.is_placed for each in sittings):
        yield (
            f"The order of the commits is unknown for {counted(assumed, 'sitting')}, so it goes by "
            "their dates, or else by their imports. An import inside the git checkout reads it."
        )
    lengths = {each.operation: each.sittings for each in sorted(kernels, key=lambda k: k.sittings)}
    short = [
        name if lengths[name] < FEWEST_SITTINGS else f"{name} ({implementation})"
        for name, implementation, length in kernels
        if length < FEWEST_SITTINGS
    ]
    if short:
        yield f"Too short to search, with under {FEWEST_SITTINGS} sittings: {a_few(short)}."


def _shift(steps: list[Step]) -> MachineShift:
    shared = {field.name for field in fields(MachineShift)} - {"factor", "kernels"}
    place = {name: getattr(steps[0], name) for name in shared}
    return MachineShift(**place, factor=median(step.factor for step in steps), kernels=steps)


def _series(
    connection: Connection, machine: Machine, operation: str, implementation: str | None
) -> list[CaseSeries]:
    named = {"source": machine.source, "machine": machine.name, "operation": operation}
    rows = connection.execute(
        statement("history_series"), named | {"implementation": implementation}
    )
    return [
        CaseSeries(*case, points=[Point(*point) for point in points])  # type: ignore[misc]
        for *case, points in rows.fetchall()
    ]
