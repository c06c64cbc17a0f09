"""Run several statements, and give one many values."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from warehouse.schema import Connection

GIVEN = "(SELECT cells[1] AS key, cells[2] AS value FROM unnest($given::JSON::TEXT[][]) _ (cells))"
"""A mapping as rows, if the parameter is made by `given` of its items."""


def given(values: Iterable[object]) -> str:
    """As JSON, since DuckDB binds a list's values one by one, which is slow."""
    return orjson.dumps([*values]).decode()


def insert_rows(connection: Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    """A list is read from its JSON text, so it may hold no control character."""
    cells = ", ".join(f"cells[{at}]" for at, _ in enumerate(connection.table(table).columns, 1))
    query = f"INSERT INTO {table} SELECT {cells} FROM unnest(?::JSON::TEXT[][]) _ (cells)"
    connection.execute(query, [json.dumps([*rows])])


def run_script(
    connection: Connection, sql: str, known: Mapping[str, object], incoming: object = None
) -> list[tuple[Any, ...]]:
    """Give each statement the parameters that it names. Returns the rows of the last.

    DuckDB finds the relation `incoming` here by its name. Registered, it would stay in memory for
    as long as the transaction lasts.
    """
    for each in connection.extract_statements(sql):
        connection.execute(each, {key: known[key] for key in each.named_parameters})
    return connection.fetchall()
