"""Fold one leaderboard snapshot into what the warehouse already holds."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from connectors.archive import Archive
from connectors.batch import Batch, FramedBatch, Memory
from connectors.journal import Capture, Snapshot
from connectors.rows import ScopeState
from connectors.sol_execbench.collection import (
    COLLECTIONS,
    normalize_collection,
    report_unread_list,
)
from connectors.sol_execbench.definition import Definition
from connectors.sol_execbench.homes import KERNEL, LIST, Homes
from connectors.sol_execbench.kernel import KernelNight
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.replies import data_of
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.window import CLOSED
from connectors.workers import pool
from connectors.workers.progress import with_progress

CAPTURES_PER_BATCH = 250
"""Bounds the memory that a load takes."""


class _Task(NamedTuple):
    captures: list[Capture]
    states: dict[str, str]
    now: datetime
    archive: Archive


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    fingerprints, now = memory.fingerprints(), snapshot.started_at
    homes = Homes(snapshot, fingerprints, archive, memory)
    at_home = (
        replace(capture, scope=homes.by_scope.get(capture.scope, capture.scope))
        for capture in snapshot.captures
        if capture.scope in homes.by_scope or not capture.scope.startswith(KERNEL)
    )
    changed = [c for c in at_home if c.fingerprint() != fingerprints.get(c.scope)]
    states = memory.states([capture.scope for capture in changed])

    def task(captures: list[Capture]) -> _Task:
        own = {c.scope: states[c.scope] for c in captures if c.scope in states}
        return _Task(captures, own, now, archive)

    names = Names(now)
    starts = range(0, len(changed), CAPTURES_PER_BATCH)
    groups = [changed[start : start + CAPTURES_PER_BATCH] for start in starts]
    if pool.is_worthwhile(len(changed)):
        tasks = [task(share) for group in groups for share in _shares(group)]
        with closing(pool.each(_fold_into_frames, tasks, memory)) as results:
            for _ in with_progress(groups, "sol-execbench: loading"):
                batches, seen = zip(*islice(results, pool.WORKERS), strict=True)
                names.merge(seen)
                yield FramedBatch.joined(batches)
                del batches  # or they would stay in memory while the next arrive
    else:
        for group in with_progress(groups, "sol-execbench: loading"):
            yield _fold(task(group), memory, names)
    yield names.as_batch()
    yield _listing(homes, archive)
    yield _unread_feeds(snapshot, archive)


def _unread_feeds(snapshot: Snapshot, archive: Archive) -> Batch:
    """Told every night, whether or not the replies are new."""
    batch, closed = Batch(), 0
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
    return batch


def _shares(captures: list[Capture]) -> list[list[Capture]]:
    size = math.ceil(len(captures) / pool.WORKERS)
    return [captures[n * size : (n + 1) * size] for n in range(pool.WORKERS)]


def _fold_into_frames(task: _Task, memory: Memory) -> tuple[FramedBatch, Names]:
    names = Names(task.now)
    return FramedBatch.of(_fold(task, memory, names)), names


def _listing(homes: Homes, archive: Archive) -> Batch:
    batch = homes.batch
    batch.states.append(ScopeState(LIST, None, homes.registry.model_dump_json()))
    for home, state in homes.newly_delisted.items():
        number = homes.registry.labels[home].id
        definitions = (Definition(data_of(archive.get(raw)), raw) for raw in state.definitions)
        rows = [each.operation_row(number, False, None) for each in definitions]
        batch.replace("operation_history", home, rows)
        for board in state.boards:
            batch.replace("board_history", f"{home}/{board}", [])
        # Without a fingerprint, so that it is read again if it returns unchanged.
        batch.states.append(ScopeState(home, None, state.model_dump_json()))
    return batch


def _fold(task: _Task, memory: Memory, names: Names) -> Batch:
    captures, saved, now, archive = task
    batch, states = Batch(), defaultdict(lambda: "{}", saved)
    nights = []
    for capture in captures:
        scope = capture.scope
        batch.add_raw_files(capture.parts.values())
        if scope.startswith("kernel/"):
            nights.append(KernelNight(capture, states[scope], now, archive, batch))
        elif scope.startswith("collection/"):
            state = normalize_collection(capture, states[scope], now, archive, batch, names)
            states[scope] = state.model_dump_json()
    held: dict[str, list[SolEntry]] = defaultdict(list)
    if known := [night for night in nights if night.scope in saved]:
        for record in memory.records(
            SolEntry,
            [night.scope for night in known if night.needs_all_records],
            {night.scope: night.ids for night in known},
        ):
            held[record.scope].append(record)
    for night in nights:
        night.apply(held[night.scope], names)
        states[night.scope] = night.state.model_dump_json()
    # These are read again: the same replies mean something else once a fault has lasted, and a
    # warning of stale figures must last as long as they do.
    unsettled = {
        notice.scope
        for notice in batch.notices
        if notice.level == "failure" or notice.kind in ("held", "empty", "bad_row")
    }
    batch.states = [
        ScopeState(c.scope, None if c.scope in unsettled else c.fingerprint(), states[c.scope])
        for c in captures
        if c.scope != LIST
    ]
    return batch
