"""Create the schema, migrate it step by step, and keep its views up to date."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

import duckdb

from warehouse.catalog import Declaration, declarations, shared_columns
from warehouse.errors import WarehouseError

Connection = duckdb.DuckDBPyConnection

MIGRATIONS: Mapping[int, str] = {
    2: "UPDATE change_log AS c SET source = i.source FROM ingest_log AS i "
    "WHERE i.ingest_id = c.ingest_id",
    3: "-- No row changes, but a release that knows nothing of held_losses must not load into it.",
}
"""By version, the SQL that brings the previous version's rows up to it. Views, macros, new tables
and new columns at a table's end need no step: they follow their files."""
SPELLINGS = ("card_spellings", "dtype_spellings", "operation_families")
"""The tables that each release fills anew from the others, with its own vocabulary."""


@contextmanager
def transaction(connection: Connection, *, commit: bool = True) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    if commit:
        connection.commit()
    else:
        connection.rollback()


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
    if version == newest and is_declared_as_today(connection):
        return
    # DuckDB cannot alter a table and change its rows in one transaction. This part is repeatable.
    with transaction(connection):
        _declare(connection)
    with transaction(connection):
        for step in range(version + 1, newest + 1):
            connection.execute(migrations[step])
        connection.execute("DELETE FROM ranked_through")
        connection.execute(
            "UPDATE warehouse_format SET format_version = ?, declarations_sha256 = ?",
            [newest, _digest()],
        )


def is_declared_as_today(connection: Connection) -> bool:
    declared = connection.execute("SELECT declarations_sha256 FROM warehouse_format").fetchall()
    return declared == [(_digest(),)]


def overlay(connection: Connection, stored: str) -> None:
    """Declare today's views in the connection's own database, over the tables of the attached
    one, which an earlier release wrote and which cannot be changed."""
    for table in declarations("tables"):
        selected = f"FROM {stored}.{table.name}"
        missing = _missing_columns(connection, table, stored)
        if missing is None or table.name in SPELLINGS:
            connection.execute(table.sql)
            continue
        added = "".join(f', {default}::{kind} AS "{name}"' for name, kind, default in missing)
        connection.execute(f"CREATE VIEW {table.name} AS SELECT *{added} {selected}")
    _declare_views(connection)


@cache
def _digest() -> str:
    declared = (declarations("tables"), declarations("views"), shared_columns())
    return hashlib.sha256(repr(declared).encode()).hexdigest()


def _missing_columns(
    connection: Connection, table: Declaration, database: str
) -> list[tuple[str, str, str]] | None:
    """Name, type and default of those that the stored table lacks; None if there is no table."""
    listed = "SELECT 1 FROM duckdb_tables() WHERE database_name = ? AND table_name = ?"
    if not connection.execute(listed, [database, table.name]).fetchall():
        return None
    stored = connection.sql(f'FROM "{database}".main.{table.name}').columns
    connection.execute(table.sql.replace(f"TABLE {table.name}", "TEMP TABLE declared", 1))
    declared = connection.execute("DESCRIBE temp.declared").fetchall()
    connection.execute("DROP TABLE temp.declared")
    return [(row[0], row[1], row[4] or "NULL") for row in declared if row[0] not in stored]


def _declare(connection: Connection) -> None:
    [(database,)] = connection.execute("SELECT current_database()").fetchall()
    for table in declarations("tables"):
        missing = _missing_columns(connection, table, database)
        if missing is None:
            connection.execute(table.sql)
        for name, kind, default in missing or ():
            connection.execute(f'ALTER TABLE {table.name} ADD "{name}" {kind} DEFAULT {default}')
    _describe(connection, declarations("tables"))
    _declare_views(connection)


def _declare_views(connection: Connection) -> None:
    views = declarations("views")
    connection.execute("\n;".join(v.sql.replace("CREATE", "CREATE OR REPLACE", 1) for v in views))
    _describe(connection, views)


def _describe(connection: Connection, declared: Sequence[Declaration]) -> None:
    query = (
        "SELECT table_name, list(column_name) FROM duckdb_columns() "
        "WHERE database_name = current_database() AND NOT internal GROUP BY table_name"
    )
    columns, comments = dict(connection.execute(query).fetchall()), []
    for each in declared:
        described = shared_columns() | each.columns
        comments.append(f"COMMENT ON {each.kind} {each.name} IS {literal(each.description)}")
        comments += [
            f'COMMENT ON COLUMN {each.name}."{column}" IS {literal(described[column])}'
            for column in columns.get(each.name, ())
            if column in described
        ]
    connection.execute(";".join(comments))


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
