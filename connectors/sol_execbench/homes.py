"""Tell which known kernel each listed one is, though upstream may change its id or its name.

A kernel's *home* is the scope of its records. It is named after the kernel's first id, and stays.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import NamedTuple

from pydantic import BaseModel

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.errors import BadInput
from connectors.journal import Snapshot
from connectors.rows import ScopeState
from connectors.sol_execbench.boards import data_in
from connectors.sol_execbench.definition import Definition, definition_in
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.replies import data_of, rows_of
from connectors.sol_execbench.states import KernelState, believed_losses
from connectors.sol_execbench.window import CLOSED, external_id_of, whole_number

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
        self,
        snapshot: Snapshot,
        registry: str,
        known: Collection[str],
        archive: Archive,
        memory: Memory,
    ) -> None:
        self._archive, self._memory, self._now = archive, memory, snapshot.started_at
        self.batch = Batch()
        self.registry = Registry.model_validate_json(registry)
        self.consulted: set[str] = set()
        """The homes whose states it has gone by."""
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
        self._undecided: list[Label] = []
        homes = self._match([*dict.fromkeys([*self._captures, *listed])])
        if is_whole and not self._undecided:
            for home, state in self._states(self._delist({*homes.values()})).items():
                self._retire(home, state)
        self.by_scope = {
            capture.scope: self._settle(label, homes.get(label))
            for label, capture in self._captures.items()
            if label not in self._undecided
        }
        """The homes of the kernels' captures. One that is absent must wait for another night."""
        for label in self._undecided:
            message = (
                f"kernel {label.id} has a new id or name, and without its submissions it cannot "
                "be told which known kernel it is; it is left as it was"
            )
            self.batch.fail("fetch", f"{KERNEL}{label.id}", message)

    def _label_older_homes(self, homes: Collection[str]) -> None:
        """Format 1 kept no labels."""
        for home, state in sorted(self._states(homes).items()):
            names = [data_of(self._archive.get(sha256))["name"] for sha256 in state.definitions]
            number = int(home.removeprefix(KERNEL))
            self.registry.labels[home] = Label(number, names[-1] if names else None)

    def _states(self, homes: Collection[str]) -> dict[str, KernelState]:
        self.consulted.update(homes)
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
        # A kernel may be listed under its new id before its submissions arrive there.
        names = {label.name for label in free.values()}
        for home, state in self._states([h for k, h in homes.items() if k.name in names]).items():
            if not state.window_ids:
                free[home] = labels[home]
                del homes[labels[home]]
        strangers = [label for label in listed if label not in homes]
        if not (free and strangers):
            return homes
        was = defaultdict(KernelState, self._states(free))
        now = {label: self._own_submissions(label) for label in strangers}

        def by_submissions(label: Label, home: str) -> bool:
            return not (now[label] or set()).isdisjoint(was[home].window_ids)

        def by_name(label: Label, home: str) -> bool:
            return label.name == free[home].name

        def by_id(label: Label, home: str) -> bool:
            if label.id != free[home].id or home in delisted:
                return False
            may_be_other = self._is_closed(label) or (now[label] and was[home].window_ids)
            return not (may_be_other and self._differs(label, was[home]))

        def match_by(sign: Callable[[Label, str], bool], candidates: list[Label]) -> None:
            for label in candidates:
                if label not in homes and (fitting := [h for h in free if sign(label, h)]):
                    homes[label] = max(fitting, key=lambda h: by_name(label, h) + by_id(label, h))
                    del free[homes[label]]

        match_by(by_submissions, strangers)
        match_by(by_name, [label for label in strangers if now[label] is not None])
        # A second listing that is held back must not keep other kernels from being delisted.
        taken = {label.name for label in homes}
        self._undecided = [
            label
            for label in strangers
            if label not in homes and now[label] is None and free.keys() - delisted
            if label in self._captures or label.name not in taken
            if sum(by_name(label, home) or by_id(label, home) for home in free) != 1
        ]
        for sign in (by_name, by_id):
            match_by(sign, [label for label in strangers if label not in self._undecided])
        return homes

    def _is_closed(self, label: Label) -> bool:
        return label in self._captures and self._captures[label].parts["window"].status == CLOSED

    def _own_submissions(self, label: Label) -> set[str] | None:
        """Not collection uploads, which several kernels show. None if they cannot be read."""
        if self._is_closed(label):
            return set()  # no later night would tell more
        with suppress(BadInput):
            if capture := self._captures.get(label):
                rows = rows_of(data_in(capture.parts["window"], self._archive), "submissions")
                return {
                    external_id_of(row, "id")
                    for row in rows
                    if isinstance(row, dict) and row.get("type") != "collection"
                }
        return None

    def _differs(self, label: Label, state: KernelState) -> bool:
        """Whether its definition is known to do other work than the state's."""
        with suppress(BadInput, IndexError):
            now = Definition(data_in(self._captures[label].parts["kernel"], self._archive), "")
            was = Definition(data_of(self._archive.get(state.definitions[-1])), "")
            return not now.does_same_work_as(was)
        return False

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

    def _retire(self, home: str, state: KernelState) -> None:
        number = self.registry.labels[home].id
        definitions = (definition_in(self._archive.get(raw), raw) for raw in state.definitions)
        rows = [each.operation_row(number, False, None) for each in definitions]
        self.batch.replace("operation_history", home, rows)
        for board in state.boards:
            self.batch.replace("board_history", f"{home}/{board}", [])
        # Without a fingerprint, so that it is read again if it returns unchanged.
        self.batch.states.append(ScopeState(home, None, state.model_dump_json()))

    def _delist(self, present: Collection[str]) -> list[str]:
        registry = self.registry
        expected = sorted(registry.labels.keys() - {*registry.delisted})
        registry.missing_since = {
            home: registry.missing_since.get(home, self._now)
            for home in expected
            if home not in present
        }
        lost_most = 2 * len(registry.missing_since) > len(expected)
        believed = believed_losses(registry.missing_since, lost_most, self._now)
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
