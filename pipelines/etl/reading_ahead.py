"""Read a table source's new files before its load, a share at a time and without the writer's lock.

This only spares the load some work. Whatever is left undone here, the load does itself.
"""

import re
from contextlib import suppress

import duckdb
from more_itertools import map_reduce

from connectors.batch import Fold
from connectors.errors import BadInput
from connectors.source import Source
from connectors.tables import HeldFile, TableFile
from pipelines.etl.folder import DataFolder
from pipelines.etl.shelf import Shelf, clear_shelf
from pipelines.etl.table_loading import unread
from warehouse import ingests, schema
from warehouse.recall import Recall

MOST_SHARES = 32
"""Upstream names the shares, and each costs a step. The load reads the smallest beyond these."""


def plan_shares(folder: DataFolder, source: Source) -> list[str]:
    """Those that have unread files. The largest is first, so that the workers end together."""
    if (waiting := _waiting(folder, source)) is None:
        return []
    shelf, shares = waiting
    shelf.path.mkdir(exist_ok=True)
    return sorted(shares, key=lambda name: -len(shares[name]))[:MOST_SHARES]


def read_share(folder: DataFolder, source: Source, share: str) -> int:
    """Returns how many readings it left on the shelf."""
    from connectors.tables.readings import reading_of

    if (waiting := _waiting(folder, source)) is None:
        return 0
    shelf, shares = waiting
    left = 0
    for file in shares.get(share, ()):
        if not shelf.path.exists():
            break  # Another step has loaded the snapshot.
        # The load holds such a file back, with its cause.
        with suppress(BadInput):
            reading = reading_of(file, folder.archive)
            try:
                shelf.put(file, reading)
                left += 1
            except OSError:
                # The disk may be full, and the warehouse needs it more.
                clear_shelf(folder, source.name)
                raise
    return left


def _waiting(folder: DataFolder, source: Source) -> tuple[Shelf, dict[str, list[TableFile]]] | None:
    """The first unpublished snapshot that has unread files. Later ones depend on its load."""
    with _published(folder) as connection:
        loaded = set(ingests.loaded_journals(connection).values())
        memory = Recall(connection, source.name, source.connector.other_sources)
        held = memory.files(HeldFile)
        for journal in folder.journal.sealed(source.name):
            if journal.name in loaded:
                continue
            snapshot, by_path = folder.journal.read(journal), dict[str, TableFile]()
            assert not isinstance(source.connector.normalize, Fold)
            for batch in source.connector.normalize(snapshot, folder.archive, memory):
                for file in batch.files:
                    # A later one of the same path is only needed if this one is held back.
                    by_path.setdefault(file.path, file)
            if shares := map_reduce(unread(by_path.values(), held), lambda f: _step_name(f.share)):
                return Shelf(folder, snapshot, memory), shares
    return None


def _step_name(share: str) -> str:
    """As Dagster allows it. Shares that then have one name are read together."""
    return re.sub(r"\W", "_", share[:64], flags=re.ASCII) or "_"


def _published(folder: DataFolder) -> schema.Connection:
    if folder.store.current.exists():
        return folder.store.read()
    schema.create_tables(empty := duckdb.connect())
    return empty
