"""Sort any number of leaderboard snapshots by kernel, and have each kernel's folded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from more_itertools import constrained_batches, map_reduce

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.journal import Snapshot
from connectors.rows import ScopeState
from connectors.sol_execbench.collection import COLLECTIONS, report_unread_list
from connectors.sol_execbench.fold import Story, Visit, fold
from connectors.sol_execbench.homes import KERNEL, LIST, Homes
from connectors.sol_execbench.kernel import ids_concerned
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.window import CLOSED
from connectors.workers import pool
from connectors.workers.changes import Changes, changes_of
from connectors.workers.progress import with_progress

CAPTURES_PER_TASK = 200
"""Bounds the memory that a load takes."""


def normalize(snapshots: Sequence[Snapshot], archive: Archive, memory: Memory) -> Iterator[Changes]:
    waiting, registry = _Round(archive, memory), memory.states([LIST]).get(LIST, "{}")
    for snapshot in snapshots:
        homes = Homes(snapshot, registry, waiting.fingerprints, archive, memory)
        # Only when kernels move or leave does it need to know what became of some.
        if not homes.consulted.isdisjoint(waiting.visits):
            yield from waiting.changes()
            waiting = _Round(archive, memory)
            homes = Homes(snapshot, registry, waiting.fingerprints, archive, memory)
        registry = homes.registry.model_dump_json()
        homes.batch.states.append(ScopeState(LIST, None, registry))
        waiting.add(snapshot, homes)
    yield from waiting.changes()


class _Round:
    """Nights in which no kernel depends on another."""

    def __init__(self, archive: Archive, memory: Memory) -> None:
        self._archive, self._memory = archive, memory
        self.fingerprints = memory.fingerprints()
        self.visits: dict[str, list[Visit]] = defaultdict(list)
        self._listings: list[tuple[int, Batch]] = []

    def add(self, snapshot: Snapshot, homes: Homes) -> None:
        self._listings.append((snapshot.ingest_id, homes.batch))
        marks = self.fingerprints
        marks |= {state.scope: state.fingerprint for state in homes.batch.states}
        _report_unread_feeds(snapshot, self._archive, homes.batch)
        for capture in snapshot.captures:
            scope = homes.by_scope.get(capture.scope, capture.scope)
            is_homeless = scope.startswith(KERNEL) and capture.scope not in homes.by_scope
            is_known = scope not in self.visits and capture.fingerprint() == marks.get(scope)
            if scope == LIST:
                homes.batch.add_raw_files(capture.parts.values())
            elif not (is_homeless or is_known):
                at_home = replace(capture, scope=scope)
                self.visits[scope].append(Visit(snapshot.ingest_id, snapshot.started_at, at_home))

    def changes(self) -> Iterator[Changes]:
        yield changes_of(self._listings)
        groups, names = list(self._groups()), defaultdict[int, Names](Names)
        work = partial(fold, self._archive)
        with closing(pool.each(work, map(self._stories, groups), len(groups))) as results:
            for _ in with_progress(groups, "sol-execbench: loading"):
                changes, seen = next(results)
                for ingest_id, some in seen.items():
                    names[ingest_id].merge(some)
                yield changes
        yield changes_of((ingest_id, names[ingest_id].as_batch()) for ingest_id in sorted(names))

    def _groups(self) -> Iterator[tuple[str, ...]]:
        """In one order, however the nights are divided, so that records are numbered alike."""
        scopes = sorted(self.visits, key=lambda scope: (len(scope), scope))
        return constrained_batches(
            scopes, CAPTURES_PER_TASK, get_len=lambda scope: len(self.visits[scope]), strict=False
        )

    def _stories(self, scopes: Sequence[str]) -> list[Story]:
        states, marks = self._memory.states(scopes), self.fingerprints
        concerned = {
            scope: ids_concerned(
                [visit.capture for visit in self.visits[scope]], state, self._archive
            )
            for scope, state in states.items()
            if scope.startswith(KERNEL)
        }
        whole = [scope for scope, ids in concerned.items() if ids is None]
        named = {scope: ids for scope, ids in concerned.items() if ids is not None}
        held = map_reduce(self._memory.records(SolEntry, whole, named), lambda record: record.scope)
        return [
            Story(ScopeState(s, marks.get(s), states.get(s, "{}")), held.get(s, []), self.visits[s])
            for s in scopes
        ]


def _report_unread_feeds(snapshot: Snapshot, archive: Archive, batch: Batch) -> None:
    """Told every night, whether or not the replies are new."""
    closed = 0
    for capture in snapshot.captures:
        if capture.scope == COLLECTIONS:
            report_unread_list(capture, archive, batch)
        elif capture.scope.startswith(KERNEL):
            closed += capture.parts["window"].status == CLOSED
    if closed:
        message = (
            f"the submissions of {closed:,} kernels are not public (HTTP 401), so only their "
            "boards are read. Those show each user's best result and no other."
        )
        batch.warn("closed", LIST, message)
