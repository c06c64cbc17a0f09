"""A watch on a host: which of its steps the webhook has not been told of.

Steps are found anew whenever the sittings change, so one can move, vanish and return. No time
tells which are new, and the watch keeps each that it has told.
"""

from bisect import bisect_left
from math import inf
from typing import Any

from more_itertools import map_reduce
from pydantic import BaseModel

from pipelines.etl.step_message import message_text
from warehouse.analysis.hosts import Machine
from warehouse.analysis.steps import steps_of
from warehouse.answers import Row, rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

MOST_MOVED = 5
"""By how many of its kernel's sittings a step may move beyond its margin, and stay the same."""


class Told(BaseModel, frozen=True):
    card: str | None
    operation: str
    implementation: str | None
    metric: str
    unit: str
    direction: int
    """1 for worse, -1 for better, and 0 where its cases moved both ways."""
    cause: str
    sitting_id: str
    previous_sitting_id: str
    margin: int

    @classmethod
    def of(cls, step: Row) -> "Told":
        return cls(**step, direction=(step["greatest_factor"] > 1) - (step["least_factor"] < 1))

    @property
    def kernel(self) -> tuple[str | None, str, str | None, str]:
        return self.card, self.operation, self.implementation, self.unit

    @property
    def shift(self) -> tuple[str | None, str, int] | None:
        """What the steps of one shift of the machine share."""
        return (self.card, self.metric, self.direction) if self.cause == "machine" else None


class HostWatch(BaseModel):
    source: str
    machine: str
    told: list[Told]
    """With the steps that there were when the watch began."""

    @classmethod
    def from_now(cls, connection: Connection, source: str, machine: str) -> "HostWatch":
        # Not from the view, which is empty in a folder of an earlier release.
        steps = steps_of(connection, Machine(source, machine, label=""))
        return cls(source=source, machine=machine, told=[Told.of(vars(step)) for step in steps])

    @property
    def subject(self) -> tuple[str, str]:
        return self.source, self.machine

    @property
    def name(self) -> str:
        return f"{self.source}/{self.machine}"

    def untold(self, connection: Connection) -> list[Row]:
        named = self.model_dump(exclude={"told"})
        found = rows_as_dicts(connection, statement("watch_steps"), named)
        steps, told = {Told.of(step): step for step in found}, set(self.told)
        new = [step for step in steps if step not in told]
        if new and told:
            places = _Places(connection, named)
            new = _without_moved(new, [step for step in self.told if step not in steps], places)
            new = _without_known_shifts(new, self.told, places)
        return [steps[step] for step in new]

    def mark_told(self, steps: list[Row]) -> None:
        self.told += map(Told.of, steps)

    def news(self, steps: list[Row]) -> dict[str, Any]:
        return {"text": message_text(self.name, steps), "steps": steps}


class _Places:
    """Where steps lie today. Positions are not kept, since an older commit can be timed late."""

    def __init__(self, connection: Connection, named: dict[str, str]) -> None:
        sittings = connection.execute(statement("watch_sittings"), named).fetchall()
        kernels = connection.execute(statement("watch_kernels"), named).fetchall()
        self._positions: dict[str, int] = dict(sittings)
        self._measured_at = {tuple(kernel): positions for *kernel, positions in kernels}

    def are_near(self, step: Told, told: Told) -> bool:
        return self.distance(step, told) <= MOST_MOVED + max(step.margin, told.margin)

    def distance(self, step: Told, told: Told) -> float:
        """In the sittings that measured the step's kernel."""
        was = self._positions.get(told.sitting_id) or self._positions.get(told.previous_sitting_id)
        if was is None:
            return inf
        measured_at, now = self._measured_at[step.kernel], self._positions[step.sitting_id]
        return abs(bisect_left(measured_at, now) - bisect_left(measured_at, was))


def _without_moved(new: list[Told], gone: list[Told], places: _Places) -> list[Told]:
    """Each told step that is gone accounts for one new step at most, the nearest."""
    alike = map_reduce(gone, lambda told: told.kernel)
    pairs = [(s, t) for s in new for t in alike.get(s.kernel, ()) if s.direction * t.direction >= 0]
    paired: set[Told] = set()
    for pair in sorted(pairs, key=lambda pair: places.distance(*pair)):
        if places.are_near(*pair) and paired.isdisjoint(pair):
            paired.update(pair)
    return [step for step in new if step not in paired]


def _without_known_shifts(new: list[Told], told: list[Told], places: _Places) -> list[Told]:
    """It is no news that a shift of the machine has reached one more kernel."""
    shifts = {(each.shift, each.sitting_id): each for each in told if each.shift}.values()
    return [
        step
        for step in new
        if not any(s.shift == step.shift and places.are_near(step, s) for s in shifts)
    ]
