"""Show a connection the warehouse as it was published at an earlier time."""

from datetime import datetime

from warehouse.catalog import declarations, statement
from warehouse.errors import WarehouseError
from warehouse.schema import SPELLINGS, Connection


def newest_publication(connection: Connection) -> datetime | None:
    [(at,)] = connection.execute("SELECT max(published_at) FROM ingest_log").fetchall()
    return at  # type: ignore[no-any-return]


def rewind(connection: Connection, at: datetime) -> None:
    """Declare every view anew, over only the rows that had been published by then.

    So no answer needs a second form for the past. Nothing is copied but the ranks.
    """
    query = "SELECT min(published_at), max(published_at), current_database() FROM ingest_log"
    [(first, newest, stored)] = connection.execute(query).fetchall()
    if first is None or at < first:
        began = f" The first publication was at {first.isoformat()}." if first else ""
        raise WarehouseError(f"nothing had been published by {at.isoformat()}.{began}")
    if at >= newest:
        return
    connection.execute("ATTACH ':memory:' AS past")
    published = "SELECT ingest_id FROM ingest_log WHERE published_at <= ?"
    connection.execute(f"CREATE TABLE past.published AS {published}", [at])
    connection.execute("CREATE TABLE past.rank_store AS FROM ranking_as_of(?)", [at])
    connection.execute("USE past")
    connection.execute(statement("rewind_manifests").replace("stored.", f"{stored}.main."))
    for declared in declarations("tables"):
        table = f"{stored}.main.{declared.name}"
        rows = f"FROM {table}" if declared.name in SPELLINGS else _as_it_was(connection, table)
        connection.execute(f"CREATE VIEW IF NOT EXISTS {declared.name} AS {rows}")
    for view in declarations("views"):
        connection.execute(view.sql)


def _as_it_was(connection: Connection, table: str) -> str:
    columns = connection.sql(f"FROM {table}").columns
    published = "IN (FROM past.published)"
    selected = "*"
    if "removed_by" in columns:
        selected += f" REPLACE (CASE WHEN removed_by {published} THEN removed_by END AS removed_by)"
    stamps = [f"{name} {published}" for name in ("added_by", "ingest_id") if name in columns]
    # A table that names no ingest tells only of the present.
    return f"SELECT {selected} FROM {table} WHERE {' AND '.join(stamps) or 'false'}"
