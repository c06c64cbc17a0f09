"""What Dagster's UI shows about whole files of results. Nothing here reads or ranks them all."""

from typing import Any

import dagster as dg

from connectors.source import Source
from pipelines.orchestration.previews import PREVIEW_ROWS, table_metadata
from warehouse.schema import Connection

FILE_COLUMNS = {
    "path": "The file's name in the history.",
    "is_pruned": "Whether upstream has dropped it. Its rows count all the same.",
    "upstream_rows": "Number of rows in the file, which is the sum of the next four.",
    "counted_rows": "Number of its rows that count as results.",
    "repeated_rows": "Number of rows that repeat an earlier row's parameters and kernel.",
    "invalid_rows": "Number of rows whose latency is no positive number, or that lack a parameter.",
    "copied_rows": "Number of rows that yield to another file.",
    "raw_sha256": "Its name in the archive.",
}
RESULT_COLUMNS = {
    "external_id": "The result's id, which ends with its parameters.",
    "system": "The kind of machine that it was timed on.",
    "operation": "What was computed.",
    "framework": "Whose kernel was timed.",
    "version": "The framework's version.",
    "latency_ns": "Latency in nanoseconds.",
    "above_peak": "Whether it states more work a second than the card can do.",
}
_FILES = f"SELECT {', '.join(FILE_COLUMNS)} FROM table_files WHERE source = ? ORDER BY path"
_FIRST_BLOCKS = f"SELECT block FROM counted_blocks WHERE source = ? ORDER BY 1 LIMIT {PREVIEW_ROWS}"
_RESULTS = f"""
    SELECT {", ".join(RESULT_COLUMNS)} FROM (
        SELECT *, table_result_id(b, r) AS external_id
        FROM (FROM block_rows WHERE block IN ({{blocks}}) LIMIT {PREVIEW_ROWS}) AS r
        JOIN result_block_history AS b USING (block)
    )
"""


def describe_tables(connection: Connection, source: Source) -> tuple[dict[str, Any], ...]:
    """The metadata of the source's files, and of their results."""
    files = connection.execute(_FILES, [source.name]).fetchall()
    totals = {
        name.replace("_", " "): sum(file[place] for file in files)
        for place, name in enumerate(FILE_COLUMNS)
        if name.endswith("_rows")
    }
    pruned = sum(is_pruned for _, is_pruned, *_ in files)
    of_files = _shown(connection, FILE_COLUMNS, files, len(files)) | totals | {"pruned": pruned}
    blocks = connection.execute(_FIRST_BLOCKS, [source.name]).fetchall()
    # Constants, unlike a join, let DuckDB skip the other blocks unread.
    query = _RESULTS.format(blocks=", ".join(str(block) for (block,) in blocks) or "NULL")
    results = connection.execute(query).fetchall()
    return of_files, _shown(connection, RESULT_COLUMNS, results, totals["counted rows"])


def result_count(connection: Connection, source: Source) -> int:
    query = "SELECT coalesce(sum(results), 0) FROM counted_blocks WHERE source = ?"
    [(count,)] = connection.execute(query, [source.name]).fetchall()
    return int(count)


def _shown(
    connection: Connection, described: dict[str, str], rows: list[Any], count: int
) -> dict[str, Any]:
    """Of the connection's last query."""
    columns = [dg.TableColumn(n, str(kind), described[n]) for n, kind, *_ in connection.description]
    return table_metadata(dg.TableSchema(columns), rows, count)
