"""Fold one leaderboard snapshot into what the warehouse already holds."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.errors import BadInput
from connectors.journal import Capture, Snapshot
from connectors.rows import Record, ScopeState
from connectors.sol_execbench.boards import data_in
from connectors.sol_execbench.collection import normalize_collection
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.kernel import KernelNight
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.replies import rows_of
from connectors.sol_execbench.window import whole_number

CAPTURES_PER_BATCH = 250
"""Bounds the memory that a load takes."""


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    fingerprints = memory.fingerprints()
    changed = [c for c in snapshot.captures if c.fingerprint() != fingerprints.get(c.scope)]
    names = Names()
    for start in range(0, len(changed), CAPTURES_PER_BATCH):
        captures = changed[start : start + CAPTURES_PER_BATCH]
        yield _normalize_captures(captures, snapshot, archive, memory, names)
    yield names.as_batch()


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
        elif scope == "kernels":
            with suppress(BadInput):  # the fetch has reported it
                states[scope] = _watch_list(capture, states[scope], archive, batch)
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
    ]
    return batch


def _watch_list(capture: Capture, saved: str, archive: Archive, batch: Batch) -> str:
    """Tell of kernels that have left the list. Returns the ids to remember."""
    listed = rows_of(data_in(capture.parts["list"], archive), "kernels")
    report_unknown_keys(batch, capture.scope, "kernel list", listed)
    ids = {number for row in listed if (number := whole_number(row, "id")) is not None}
    if not ids:
        return saved
    for number in sorted(set(json.loads(saved).get("ids", ())) - ids):
        message = f"kernel {number} is no longer listed; its results and boards stay as they were"
        batch.warn("drift", capture.scope, message)
    return json.dumps({"ids": sorted(ids)})
