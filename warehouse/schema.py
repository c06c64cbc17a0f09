"""Create the schema, migrate it step by step, and keep its views up to date."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import duckdb

from warehouse.catalog import Declaration, declarations, shared_columns
from warehouse.errors import WarehouseError

Connection = duckdb.DuckDBPyConnection

MIGRATIONS: Mapping[int, str] = {}
"""By version, the SQL that brings the previous version's tables up to it. Views, macros and new
tables need no step: they follow their files."""


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def stored_version(connection: Connection, migrations: Mapping[int, str] = MIGRATIONS) -> int:
    """The file's format version. Refuses one that is newer than this release."""
    [(version,)] = connection.execute("SELECT format_version FROM warehouse_format").fetchall()
    supported = max(migrations, default=1)
    if version > supported:
        raise WarehouseError(
            f"the warehouse has format version {version}, newer than the version {supported} "
            "that this release reads. Upgrade kernelrank."
        )
    return int(version)


def create(connection: Connection) -> None:
    with transaction(connection):
        _declare(connection)
        connection.execute(
            "INSERT INTO warehouse_format VALUES (?, ?)", [max(MIGRATIONS, default=1), _digest()]
        )


def upgrade(connection: Connection, migrations: Mapping[int, str] = MIGRATIONS) -> None:
    version, newest = stored_version(connection, migrations), max(migrations, default=1)
    declared = connection.execute("SELECT declarations_sha256 FROM warehouse_format").fetchall()
    if version == newest and declared == [(_digest(),)]:
        return
    with transaction(connection):
        for step in range(version + 1, newest + 1):
            connection.execute(migrations[step])
        _declare(connection)
        connection.execute("DELETE FROM ranked_through")
        connection.execute(
            "UPDATE warehouse_format SET format_version = ?, declarations_sha256 = ?",
            [newest, _digest()],
        )


def _digest() -> str:
    declared = (declarations("tables"), declarations("views"), shared_columns())
    return hashlib.sha256(repr(declared).encode()).hexdigest()


def _declare(connection: Connection) -> None:
    for table in declarations("tables"):
        connection.execute(table.sql.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS", 1))
        _describe(connection, table)
    for view in declarations("views"):
        connection.execute(view.sql.replace("CREATE", "CREATE OR REPLACE", 1))
        _describe(connection, view)


def _describe(connection: Connection, declaration: Declaration) -> None:
    name = declaration.name
    comments = [f"COMMENT ON {declaration.kind} {name} IS {_literal(declaration.description)}"]
    if declaration.kind in ("TABLE", "VIEW"):
        described = shared_columns() | declaration.columns
        comments += [
            f'COMMENT ON COLUMN {name}."{column}" IS {_literal(described[column])}'
            for column in connection.sql(f"FROM {name}").columns
            if column in described
        ]
    connection.execute(";".join(comments))


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
