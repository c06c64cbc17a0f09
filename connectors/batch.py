"""What a connector's normalizer reads from the warehouse, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from connectors.archive import Archive
from connectors.journal import Part, Snapshot
from connectors.manifests import Manifest
from connectors.rows import AnyRow, Credit, Notice, RawFile, Record, Relayed, ScopeState, Sighting
from connectors.tables import HeldFile, TableFile
from connectors.vocabulary.families import FamilyOf, family_table
from connectors.vocabulary.shapes import BlockShape, WorkloadShape
from connectors.workers.changes import Changes

Kind = TypeVar("Kind", bound=Record)


class Memory(Protocol):
    """What earlier snapshots of the same source left in the warehouse."""

    def fingerprints(self) -> dict[str, str | None]: ...

    def states(self, scopes: Collection[str]) -> dict[str, str]: ...

    def records(
        self,
        kind: type[Kind],
        whole_scopes: Collection[str],
        named: Mapping[str, Collection[str]] | None = None,
    ) -> list[Kind]:
        """Every record of `whole_scopes`, as the type that the connector gave it; of the scopes in
        `named`, those that a board has shown, or that have one of the ids or aliases."""

    def files(self, kind: type[HeldFile]) -> dict[str, HeldFile]:
        """The files that were loaded whole, by path."""


@dataclass
class Batch:
    """Changes to the warehouse. Whatever a batch does not mention stays as it is."""

    records: list[Record] = field(default_factory=list)
    """New or changed; each replaces the one with its record_key."""
    dropped_keys: list[str] = field(default_factory=list)
    manifests: dict[str, Manifest] = field(default_factory=dict)
    sightings: list[Sighting] = field(default_factory=list)
    raw_files: list[RawFile] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    states: list[ScopeState] = field(default_factory=list)
    replacements: dict[str, dict[str, Sequence[AnyRow]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    source: str | None = None
    """The `source` of its rows, if not the connector's name: one of its `other_sources`."""
    files: list[TableFile] = field(default_factory=list)
    """Files of results that are loaded whole. One that is held as it is costs nothing."""

    def replace(self, table: str, scope: str, rows: Sequence[AnyRow]) -> None:
        """Make `rows` all that the history table holds for `scope` from now on."""
        self.replacements[table][scope] = rows

    def relay(self, other: "Batch") -> None:
        """Pass on all that this connector knows of `other.source`, which another connector reads:
        its records, manifests, operations, workloads and arguments. They count, as `second_hand`,
        once that source has had an ingest, and only where it has not shown them itself."""
        source = str(other.source)
        relayed = [Relayed(source, "record_history", row._asdict()) for row in other.records]
        relayed += [
            Relayed(source, "manifest_store", m._asdict()) for m in other.manifests.values()
        ]
        for table, by_scope in other.replacements.items():
            for scope, rows in by_scope.items():
                relayed += [Relayed(source, table, r._asdict() | {"scope": scope}) for r in rows]
        self.replace("relayed_rows", source, relayed)

    def replace_records(self, before: Iterable[Record], after: Iterable[Record]) -> None:
        held = {record.record_key: record for record in before}
        self.records += [record for record in after if held.pop(record.record_key, None) != record]
        self.dropped_keys += held

    def add_manifests(self, manifests: Iterable[Manifest]) -> None:
        self.manifests |= {manifest.digest: manifest for manifest in manifests}

    def add_raw_files(self, parts: Iterable[Part]) -> None:
        self.raw_files += [RawFile(p.sha256, p.address, p.fetched_at) for p in parts if p.sha256]

    def fail(self, kind: str, scope: str, message: str) -> None:
        self.notices.append(Notice("failure", kind, scope, message))

    def warn(self, kind: str, scope: str, message: str) -> None:
        self.notices.append(Notice("warning", kind, scope, message))


class Fold(NamedTuple):
    """A `normalize` that takes many snapshots at once, and so is rebuilt in one pass."""

    normalize: Callable[[Sequence[Snapshot], Archive, Memory], Iterator[Changes]]


@dataclass(frozen=True)
class Connector:
    source: str
    credit: Credit
    normalize: Callable[[Snapshot, Archive, Memory], Iterator[Batch]] | Fold
    """A function of its arguments alone, so that replaying the archive gives the same history."""
    other_sources: Mapping[str, Credit] = field(default_factory=dict)
    """The further `source` values that its batches give, each with its credit."""
    has_independent_captures: bool = False
    """Whether a snapshot that lacks a capture merely says nothing of it. A capture that cannot
    be loaded is then held back alone, and otherwise the whole snapshot is."""
    confirms_losses_itself: bool = False
    """Whether `normalize` waits before it believes a mass loss. Otherwise the warehouse does."""
    family_of: FamilyOf = field(default=family_table({}))
    """An operation's family, from its name and its stated one; a word outside the vocabulary counts
    as none. It is asked about users' imports too, with no stated family."""
    workload_shape: WorkloadShape | None = None
    """A workload's shape, or else the least work that it needs. It is asked about users' imports
    too."""
    gives_tables: bool = False
    """Whether its results are in `Batch.files`, and so not in `runs`."""
    block_shape: Callable[[str, Sequence[str]], BlockShape | None] | None = None
    """The family of shapes of such results, from their operation and labels."""
    relays: Collection[str] = ()
    """The sources whose results it passes on with `Batch.relay`."""
