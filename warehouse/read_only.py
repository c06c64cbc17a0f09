"""A connection that other programs can treat as one opened on the file itself."""

import tempfile

from warehouse.schema import Connection, current_database, literal, use_as_client
from warehouse.store import Store


def read_only(store: Store) -> Connection:
    """A cursor, as pandas and threads use, starts in the first database that is attached. So the
    one in memory has to go, which is also the only one that can be written to."""
    connection = store.read(allow_files=True)
    if current_database(connection) == "memory":
        _freeze_overlay(connection)
    use_as_client(connection)
    connection.execute("DETACH memory")
    return connection


def _freeze_overlay(connection: Connection) -> None:
    """Move today's views of an earlier release's tables to a file, which can be read-only."""
    stored = "SELECT path FROM duckdb_databases() WHERE database_name = 'kernelrank'"
    [(path,)] = connection.execute(stored).fetchall()
    with tempfile.TemporaryDirectory() as folder:
        views = literal(f"{folder}/views.duckdb")
        connection.execute(f"""
            ATTACH {views} AS today; COPY FROM DATABASE memory TO today; DETACH today;
            ATTACH {views} AS today (READ_ONLY); USE today;
            DETACH kernelrank; ATTACH {literal(path)} AS kernelrank (READ_ONLY, TYPE duckdb)
        """)
