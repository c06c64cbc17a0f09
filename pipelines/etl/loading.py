"""Carry journalled ingests from the archive, through their connector, into the warehouse."""

import json
import logging
from collections.abc import Collection, Iterator, Mapping

import duckdb

from connectors.batch import Batch
from connectors.errors import ArchiveError
from connectors.journal import Snapshot
from connectors.rows import Credit, Record
from pipelines.etl.folder import DataFolder
from pipelines.etl.text import moment
from pipelines.sources import Source
from warehouse import ingests
from warehouse.load import Ingest, Load
from warehouse.recall import Recall
from warehouse.schema import Connection, transaction

log = logging.getLogger("kernelrank")


class WarehouseMemory(Recall):
    def records(
        self, whole_scopes: Collection[str], named: Mapping[str, Collection[str]]
    ) -> list[Record]:
        rows = self.record_rows(Record._fields, whole_scopes, named)
        at = Record._fields.index("flags")
        return [Record._make((*row[:at], tuple(row[at]), *row[at + 1 :])) for row in rows]


def load_pending(connection: Connection, folder: DataFolder, source: Source) -> None:
    """Load the source's ingests that the draft lacks, oldest first, each whole or not at all."""
    folder.journal.seal_all()
    loaded = ingests.loaded_journals(connection)
    if lost := set(loaded.values()) - {file.name for file in folder.journal.sealed()}:
        raise ArchiveError(
            f"{folder.archive.root} lacks the journal of ingest {min(lost)}, which the warehouse "
            "holds. Restore the archive, or run `kernelrank rebuild` to keep only what it has."
        )
    for file in folder.journal.sealed(source.name):
        if file.ingest_id not in loaded:
            snapshot = folder.journal.read(file)
            log.info("%s: loading the snapshot of %s", source.name, moment(snapshot.started_at))
            with transaction(connection):
                _load(connection, folder, source, snapshot)


def try_load_pending(connection: Connection, folder: DataFolder, source: Source) -> None:
    """A source that cannot be loaded is marked as failing, so that the others still publish."""
    try:
        load_pending(connection, folder, source)
    except (OSError, duckdb.OperationalError, duckdb.FatalException):
        raise  # the machine's fault, not the source's
    except Exception as error:
        log.debug("%s could not be loaded", source.name, exc_info=True)
        cause = str(error) if isinstance(error, ArchiveError) else repr(error)
        ingests.set_load_fault(connection, source.name, f"cannot be loaded: {cause}")
    else:
        ingests.set_load_fault(connection, source.name, None)


def _load(connection: Connection, folder: DataFolder, source: Source, snapshot: Snapshot) -> None:
    load = Load(
        connection,
        Ingest(
            snapshot.ingest_id,
            snapshot.source,
            snapshot.name,
            snapshot.address,
            snapshot.started_at,
            snapshot.finished_at,
            json.dumps(snapshot.facts),
        ),
    )
    for batch in _batches(connection, folder, source, snapshot):
        load.apply(batch.frames(), batch.replacements, batch.dropped_keys, batch.source)
        del batch  # or it would stay in memory while the next is made
    load.finish()


def _batches(
    connection: Connection, folder: DataFolder, source: Source, snapshot: Snapshot
) -> Iterator[Batch]:
    connector = source.connector
    for name, credit in {source.name: connector.credit, **connector.other_sources}.items():
        credited = Batch(source=name)
        credited.replace(
            "source_history", name, [_invented(credit) if folder.is_sample else credit]
        )
        yield credited
    about = Batch()
    for message in snapshot.failures:
        about.fail("fetch", source.name, message)
    if snapshot.finished_at is None:
        about.fail("interrupted", source.name, "the fetch was interrupted; what it got is kept")
    yield about
    memory = WarehouseMemory(connection, source.name, connector.other_sources)
    yield from connector.normalize(snapshot, folder.archive, memory)


def _invented(credit: Credit) -> Credit:
    return credit._replace(
        title=f"Invented sample in the form of {credit.title}",
        publisher="kernelrank",
        licence="MIT; every name and figure is invented",
    )
