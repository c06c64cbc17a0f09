"""The tables that give the vocabulary's word for each name that a source has stated."""

import json
from collections.abc import Callable
from typing import Any

from warehouse.catalog import statement
from warehouse.schema import Connection


def fill(connection: Connection, table: str, spell: Callable[..., tuple[str | None, ...]]) -> None:
    """Make the table anew. `spell` gets each row of the statement `stated_TABLE`."""
    stated: list[Any] = connection.execute(statement(f"stated_{table}")).fetchall()
    rows = [spell(*row) for row in stated]
    columns = ", ".join(f"cells[{at}]" for at, _ in enumerate(connection.table(table).columns, 1))
    connection.execute(f"TRUNCATE {table}")
    # As JSON, since DuckDB binds a list's values one by one, which is slow.
    given = "SELECT unnest(?::JSON::VARCHAR[][]) AS cells"
    connection.execute(f"INSERT INTO {table} SELECT {columns} FROM ({given})", [json.dumps(rows)])
