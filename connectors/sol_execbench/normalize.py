"""Fold one leaderboard snapshot into what the warehouse already holds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.journal import Capture, Snapshot
from connectors.rows import Record, ScopeState
from connectors.sol_execbench.collection import normalize_collection
from connectors.sol_execbench.definition import Definition
from connectors.sol_execbench.homes import LIST, Homes
from connectors.sol_execbench.kernel import KernelNight
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.replies import data_of

CAPTURES_PER_BATCH = 250
"""Bounds the memory that a load takes."""


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    fingerprints = memory.fingerprints()
    homes = Homes(snapshot, fingerprints, archive, memory)
    at_home = (replace(c, scope=homes.by_scope.get(c.scope, c.scope)) for c in snapshot.captures)
    changed = [c for c in at_home if c.fingerprint() != fingerprints.get(c.scope)]
    names = Names(snapshot.started_at)
    for start in range(0, len(changed), CAPTURES_PER_BATCH):
        captures = changed[start : start + CAPTURES_PER_BATCH]
        yield _normalize_captures(captures, snapshot, archive, memory, names)
    yield names.as_batch()
    yield _listing(homes, archive)


def _listing(homes: Homes, archive: Archive) -> Batch:
    batch = homes.batch
    batch.states.append(ScopeState(LIST, None, homes.registry.model_dump_json()))
    for home, state in homes.delisted_states().items():
        number = homes.registry.labels[home].id
        definitions = (Definition(data_of(archive.get(raw)), raw) for raw in state.definitions)
        rows = [each.operation_row(False, None)._replace(kernel_id=number) for each in definitions]
        batch.replace("operation_history", home, rows)
        for board in state.boards:
            batch.replace("board_history", f"{home}/{board}", [])
        # Without a fingerprint, so that it is read again if it returns unchanged.
        batch.states.append(ScopeState(home, None, state.model_dump_json()))
    return batch


def _normalize_captures(
    captures: list[Capture], snapshot: Snapshot, archive: Archive, memory: Memory, names: Names
) -> Batch:
    batch, now = Batch(), snapshot.started_at
    states = defaultdict(lambda: "{}", memory.states([capture.scope for capture in captures]))
    nights = []
    for capture in captures:
        scope = capture.scope
        batch.add_raw_files(capture.parts.values())
        if scope.startswith("kernel/"):
            nights.append(KernelNight(capture, states[scope], now, archive, batch))
        elif scope.startswith("collection/"):
            state = normalize_collection(capture, states[scope], now, archive, batch, names)
            states[scope] = state.model_dump_json()
    held: dict[str, list[Record]] = defaultdict(list)
    for record in memory.records(
        [night.scope for night in nights if night.needs_all_records],
        {night.scope: night.ids for night in nights},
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
