"""The report: the results of the queries in sql/report, and what shows them."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import orjson

from warehouse.catalog import declarations
from warehouse.report._document import FOLDER as FOLDER
from warehouse.report._document import MODULES, render_document
from warehouse.report._tables import by_column, packed
from warehouse.schema import Connection

SCRIPTS = " ".join(module.stem for module in MODULES)
_MOST_PLAIN_ROWS = 1000
# Views that many queries read, each after those that it reads. A temporary table of the same name
# stands in for one, also within other views, so that it is worked out once.
_MUCH_READ = {
    "common": "operations workload_labels stacks standing_records team_entries "
    "record_progression changes leaderboard",
    "sol-execbench": "collection_standings",
    "kernelbench": "compile_speedups",
    "liger": "liger_runs",
}


class Result(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def render_report(connection: Connection, stale_after_hours: float = 36) -> str:
    """The same warehouse gives the same page. Its reader's clock decides what is stale."""
    results = _answers(connection)
    small: dict[str, object] = {}
    large: dict[str, object] = {}
    for name, result in results.items():
        (large if len(result.rows) > _MOST_PLAIN_ROWS else small)[name] = by_column(*result)
    credits = results["credits"]
    return render_document(
        "report.html",
        {"stale_after_hours": float(stale_after_hours), "tables": small},
        packed=packed(orjson.dumps(large)),
        credits=[dict(zip(credits.columns, row, strict=True)) for row in credits.rows],
    )


def _answers(connection: Connection) -> dict[str, Result]:
    # Planning a query costs as much as running it, so a folder is skipped without its source.
    held = connection.execute("SELECT DISTINCT source FROM ingest_log ORDER BY ALL").fetchall()
    folders = ["common", *(source for (source,) in held)]
    queries = [query for folder in folders for query in declarations(f"report/{folder}")]
    with ExitStack() as cleanup:
        for view in (view for folder in folders for view in _MUCH_READ.get(folder, "").split()):
            connection.execute(f"CREATE TEMP TABLE {view} AS FROM {view}")
            cleanup.callback(connection.execute, f"DROP TABLE temp.{view}")
        return {query.name: _run(connection, query.sql) for query in queries}


def _run(connection: Connection, query: str) -> Result:
    cursor = connection.execute(query)
    return Result([column[0] for column in cursor.description], cursor.fetchall())
