"""Fold a kernel's or a collection's captures into its history. This asks the warehouse nothing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from connectors.archive import Archive
from connectors.batch import Batch
from connectors.journal import Capture
from connectors.rows import ScopeState
from connectors.sol_execbench.collection import normalize_collection
from connectors.sol_execbench.homes import KERNEL
from connectors.sol_execbench.kernel import KernelNight
from connectors.sol_execbench.ledger import Ledger
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.rows import SolEntry
from connectors.workers.changes import Changes, changes_of

_UNSETTLED = ("held", "empty", "bad_row")
"""After such a warning, or a failure, the same replies are read again. They mean something else
once a fault has lasted, and a warning of stale figures must last as long as they do."""


class Visit(NamedTuple):
    ingest_id: int
    now: datetime
    capture: Capture


class Story(NamedTuple):
    """What was known of a scope, and what has been fetched of it since."""

    earlier: ScopeState
    records: list[SolEntry]
    """At least those that the visits can change."""
    visits: list[Visit]


def fold(archive: Archive, stories: list[Story]) -> tuple[Changes, dict[int, Names]]:
    """Also returns the names that each ingest has seen, since a user enters many kernels."""
    names: dict[int, Names] = defaultdict(Names)
    return changes_of(b for story in stories for b in _batches(story, archive, names)), names


def _batches(
    story: Story, archive: Archive, names: dict[int, Names]
) -> Iterator[tuple[int, Batch]]:
    scope, settled_as, state = story.earlier
    ledger = Ledger(scope, story.records)
    for ingest_id, now, capture in story.visits:
        if (fingerprint := capture.fingerprint()) == settled_as:
            continue
        batch, seen = Batch(), names[ingest_id]
        batch.add_raw_files(capture.parts.values())
        if scope.startswith(KERNEL):
            night = KernelNight(capture, state, now, archive, batch)
            night.apply(ledger, seen)
            state = night.state.model_dump_json()
        elif scope.startswith("collection/"):
            state = normalize_collection(capture, state, now, archive, batch, seen)
        is_unsettled = any(n.level == "failure" or n.kind in _UNSETTLED for n in batch.notices)
        settled_as = None if is_unsettled else fingerprint
        batch.states.append(ScopeState(scope, settled_as, state))
        yield ingest_id, batch
