"""What Dagster's UI shows about a table."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from warehouse.catalog import views
from warehouse.schema import Connection
from warehouse.wording import visible

PREVIEW_ROWS = 5
CELL_LENGTH = 240


def table_of(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> dg.TableMetadataValue:
    """A table rather than Markdown, in which upstream text could turn into links and images."""
    return dg.MetadataValue.table(
        [
            dg.TableRecord({c: _cell(value) for c, value in zip(columns, row, strict=True)})
            for row in rows
        ],
        dg.TableSchema([dg.TableColumn(column) for column in columns]),
    )


def _cell(value: object) -> str:
    text = "" if value is None else visible(str(value))
    return text if len(text) <= CELL_LENGTH else f"{text[: CELL_LENGTH - 1]}…"


def table_metadata(schema: dg.TableSchema, rows: Sequence[Any], count: int) -> dict[str, Any]:
    return {
        "dagster/row_count": count,
        "dagster/column_schema": schema,
        "preview": table_of([column.name for column in schema.columns], rows[:PREVIEW_ROWS]),
    }


def describe(
    connection: Connection, view: str, rows: str | None = None, parameters: Sequence[str] = ()
) -> dict[str, Any]:
    """Row count, column schema and preview of a view, or of the query `rows` on it."""
    query = rows or f"FROM {view}"
    preview = connection.execute(f"{query} LIMIT {PREVIEW_ROWS}", parameters).fetchall()
    columns = column_schema(connection, view)
    count = row_count(connection, f"({query})", parameters)
    return table_metadata(columns, preview, count) | {"dagster/table_name": view}


def row_count(connection: Connection, rows: str, parameters: Sequence[str] = ()) -> int:
    [(count,)] = connection.execute(f"SELECT count(*) FROM {rows}", parameters).fetchall()
    return int(count)


def column_schema(connection: Connection, view: str) -> dg.TableSchema:
    [described] = (each.columns for each in views() if each.name == view)
    relation = connection.sql(f"FROM {view}")
    columns = zip(relation.columns, map(str, relation.types), strict=True)
    return dg.TableSchema([dg.TableColumn(n, kind, described.get(n)) for n, kind in columns])
