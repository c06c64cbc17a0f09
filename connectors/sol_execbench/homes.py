"""Tell which known kernel each listed one is, though upstream may change its id or its name.

A kernel's *home* is the scope of its records. It is named after the kernel's first id, and stays.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import NamedTuple

from pydantic import BaseModel

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.confirmation import is_confirmed
from connectors.errors import BadInput
from connectors.journal import Capture, Snapshot
from connectors.sol_execbench.boards import data_in
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.kernel import KernelState
from connectors.sol_execbench.replies import data_of, rows_of
from connectors.sol_execbench.window import external_id_of, whole_number

LIST = "kernels"
KERNEL = "kernel/"


class Label(NamedTuple):
    id: int
    name: str | None


class Registry(BaseModel):
    labels: dict[str, Label] = {}
    """By home."""
    delisted: list[str] = []
    missing_since: dict[str, datetime] = {}


class Homes:
    def __init__(
        self, snapshot: Snapshot, known: Collection[str], archive: Archive, memory: Memory
    ) -> None:
        self._archive, self._memory, self._now = archive, memory, snapshot.started_at
        self.batch = Batch()
        self.registry = Registry.model_validate_json(memory.states([LIST]).get(LIST, "{}"))
        self._label_older_homes(
            {s for s in known if s.startswith(KERNEL)} - {*self.registry.labels}
        )
        self._captures = {
            Label(c.facts["kernel_id"], c.facts["name"]): c
            for c in snapshot.captures
            if c.scope.startswith(KERNEL)
        }
        listed, is_whole = self._read_list(snapshot)
        # A listed kernel that was not fetched is matched too, so that no other takes its home.
        homes = self._match([*dict.fromkeys([*self._captures, *listed])])
        self.newly_delisted = self._delist({*homes.values()}) if is_whole else []
        self.by_scope = {
            capture.scope: self._settle(label, homes.get(label))
            for label, capture in self._captures.items()
        }

    def _label_older_homes(self, homes: Collection[str]) -> None:
        """Format 1 kept no labels."""
        for home, state in sorted(self._states(homes).items()):
            names = [data_of(self._archive.get(sha256))["name"] for sha256 in state.definitions]
            number = int(home.removeprefix(KERNEL))
            self.registry.labels[home] = Label(number, names[-1] if names else None)

    def _states(self, homes: Collection[str]) -> dict[str, KernelState]:
        saved = self._memory.states(homes) if homes else {}
        return {home: KernelState.model_validate_json(text) for home, text in saved.items()}

    def _read_list(self, snapshot: Snapshot) -> tuple[list[Label], bool]:
        """Its kernels, and whether they are surely all."""
        for capture in snapshot.captures:
            with suppress(BadInput):  # the fetch has reported it
                if capture.scope == LIST:
                    rows = rows_of(data_in(capture.parts["list"], self._archive), "kernels")
                    report_unknown_keys(self.batch, LIST, "kernel list", rows)
                    labels = [
                        Label(number, str(row.get("name")))
                        for row in rows
                        if (number := whole_number(row, "id")) is not None
                    ]
                    return labels, 0 < len(labels) == len(rows)
        return [], False

    def _match(self, listed: list[Label]) -> dict[Label, str]:
        """By the surest sign first: id and name, then shared submissions, the name, the id."""
        labels, delisted = self.registry.labels, set(self.registry.delisted)
        unchanged = {labels[home]: home for home in sorted(labels, key=lambda h: h not in delisted)}
        homes = {label: unchanged[label] for label in listed if label in unchanged}
        free = {home: labels[home] for home in sorted(labels.keys() - {*homes.values()})}
        strangers = [label for label in listed if label not in homes]
        if not (free and strangers):
            return homes
        was = {home: set(state.window_ids) for home, state in self._states(free).items()}
        now = {label: self._own_submissions(self._captures.get(label)) for label in strangers}
        signs: tuple[Callable[[Label, str], bool], ...] = (
            lambda label, home: not now[label].isdisjoint(was.get(home, ())),
            lambda label, home: label.name == free[home].name,
            lambda label, home: label.id == free[home].id and home not in delisted,
        )
        for sign in signs:
            for label in strangers:
                fitting = [home for home in free if label not in homes and sign(label, home)]
                if fitting:
                    homes[label] = max(fitting, key=lambda home: free[home].name == label.name)
                    del free[homes[label]]
        return homes

    def _own_submissions(self, capture: Capture | None) -> set[str]:
        """Not collection uploads, which several kernels show."""
        with suppress(BadInput):
            if capture:
                rows = rows_of(data_in(capture.parts["window"], self._archive), "submissions")
                return {
                    external_id_of(row, "id")
                    for row in rows
                    if isinstance(row, dict) and row.get("type") != "collection"
                }
        return set()

    def _settle(self, label: Label, home: str | None) -> str:
        registry = self.registry
        if home is None:
            names = (f"{KERNEL}{label.id}{f'-{n}' * (n > 1)}" for n in count(1))
            home = next(name for name in names if name not in registry.labels)
        elif (before := registry.labels[home]).id != label.id:
            message = f"kernel {before.id} is now kernel {label.id}; its results follow it"
            self.batch.warn("drift", LIST, message)
        registry.labels[home] = label
        if home in registry.delisted:
            registry.delisted.remove(home)
        return home

    def _delist(self, present: Collection[str]) -> list[str]:
        registry = self.registry
        expected = sorted(registry.labels.keys() - {*registry.delisted})
        registry.missing_since = {
            home: registry.missing_since.get(home, self._now)
            for home in expected
            if home not in present
        }
        lost_most = 2 * len(registry.missing_since) > len(expected)
        believed = [
            home
            for home, since in registry.missing_since.items()
            if not lost_most or is_confirmed(since, self._now)
        ]
        for home in believed:
            del registry.missing_since[home]
            message = (
                f"kernel {registry.labels[home].id} is no longer listed; it leaves the standings "
                "and keeps its history"
            )
            self.batch.warn("drift", LIST, message)
        if registry.missing_since:
            message = (
                f"the list lost {len(registry.missing_since)} of its {len(expected)} kernels; they "
                "leave the standings only if an ingest at least 12 hours later confirms it"
            )
            self.batch.warn("held", LIST, message)
        registry.delisted += believed
        return believed

    def delisted_states(self) -> Mapping[str, KernelState]:
        return self._states(self.newly_delisted)
