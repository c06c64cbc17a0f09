"""Read the tables of a file that another release wrote, as this one declares them.

Views, new tables and new columns follow their files. Where a format changed rows, a query in
sql/migrations/VERSION, named after a table, makes its rows of the tables of the format before.
"""

from warehouse import ranks, schema
from warehouse.catalog import declarations
from warehouse.errors import WarehouseError
from warehouse.schema import Connection

_MADE_ANEW = ("warehouse_format", "rank_store", "ranked_ingests", *schema.SPELLINGS)


def is_declared_as_today(connection: Connection, database: str) -> bool:
    """Refuses a file of a newer format."""
    return _format_of(connection, database)[1] == schema.digest()


def copy_rows(connection: Connection, database: str) -> None:
    """Fill the empty warehouse that is in use from an attached one."""
    for table, rows in _stored_rows(connection, database).items():
        connection.execute(f"INSERT INTO {table} {rows}")


def overlay(connection: Connection, database: str) -> None:
    """Make the empty database that is in use a warehouse over the rows of an attached one, which
    cannot be changed."""
    schema.create_tables(connection)
    for table, rows in _stored_rows(connection, database).items():
        connection.execute(f"DROP TABLE {table}; CREATE VIEW {table} AS {rows}")
    schema.declare_views(connection)
    schema.describe(connection)
    ranks.recompute(connection)


def _format_of(connection: Connection, database: str) -> tuple[int, str]:
    stated = _stored_tables(connection, database).get("warehouse_format", "warehouse_format")
    [(version, digest)] = connection.execute(f"FROM {database}.{stated}").fetchall()
    if version > schema.FORMAT_VERSION:
        raise WarehouseError(
            f"the warehouse has format version {version}, newer than the version "
            f"{schema.FORMAT_VERSION} that this release reads. Upgrade kernelrank."
        )
    return version, digest


def _stored_tables(connection: Connection, database: str) -> dict[str, str]:
    """Each with its schema, which was main before format 4."""
    listed = (
        "SELECT table_name, schema_name || '.' || table_name FROM duckdb_tables() "
        "WHERE database_name = ? ORDER BY schema_name = 'internal', schema_name = 'main'"
    )
    return dict(connection.execute(listed, [database]).fetchall())


def _stored_rows(connection: Connection, database: str) -> dict[str, str]:
    """By table, a query that has today's columns."""
    stored = _stored_tables(connection, database)
    rows = {
        table.name: _as_declared(connection, table.name, f"FROM {database}.{stored[table.name]}")
        if table.name in stored
        else _as_declared(connection, table.name, "SELECT 1 WHERE false")
        for table in declarations("tables")
        if table.name not in _MADE_ANEW
    }
    for version in range(_format_of(connection, database)[0] + 1, schema.FORMAT_VERSION + 1):
        before = dict(rows)
        for step in declarations(f"migrations/{version}"):
            read = sorted(step.reads & before.keys())
            given = ", ".join(f"{table} AS ({before[table]})" for table in read)
            rows[step.name] = _as_declared(connection, step.name, f"WITH {given} FROM ({step.sql})")
    return rows


def _as_declared(connection: Connection, table: str, query: str) -> str:
    held = connection.sql(query).columns
    columns = [
        (f'"{name}"' if name in held else default or "NULL") + f'::{kind} AS "{name}"'
        for name, kind, _, _, default, _ in connection.execute(f"DESCRIBE {table}").fetchall()
    ]
    return f"SELECT {', '.join(columns)} FROM ({query}) AS stored"
