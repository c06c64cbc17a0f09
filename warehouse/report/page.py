"""The report: the results of the queries in sql/report, and what shows them."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

import orjson

from warehouse.catalog import declarations
from warehouse.report._document import FOLDER as FOLDER
from warehouse.report._document import MODULES, render_document
from warehouse.report._tables import Columns, by_column, packed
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
    """Released, and so kept, though the page is made of columns."""

    columns: list[str]
    rows: list[tuple[Any, ...]]


def render_report(connection: Connection, stale_after_hours: float = 36) -> str:
    """The same warehouse gives the same page. Its reader's clock decides what is stale."""
    small: dict[str, object] = {}

    def large_tables() -> Iterator[bytes]:
        for name, columns in _answers(connection):
            if len(next(iter(columns.values()))) > _MOST_PLAIN_ROWS:
                yield b"[%b,%b]\n" % (orjson.dumps(name), by_column(columns))
            else:
                small[name] = orjson.Fragment(by_column(columns))

    large = packed(large_tables())
    [query] = (query for query in declarations("report/common") if query.name == "credits")
    credits = connection.sql(query.sql)
    return render_document(
        "report.html",
        {"stale_after_hours": float(stale_after_hours), "tables": small},
        packed=large,
        credits=[dict(zip(credits.columns, row, strict=True)) for row in credits.fetchall()],
    )


def _answers(connection: Connection) -> Iterator[tuple[str, Columns]]:
    # Planning a query costs as much as running it, so a folder is skipped without its source.
    held = connection.execute("SELECT DISTINCT source FROM ingest_log ORDER BY ALL").fetchall()
    folders = ["common", *(source for (source,) in held)]
    queries = [query for folder in folders for query in declarations(f"report/{folder}")]
    with ExitStack() as cleanup:
        for view in (view for folder in folders for view in _MUCH_READ.get(folder, "").split()):
            connection.execute(f"CREATE TEMP TABLE {view} AS FROM {view}")
            cleanup.callback(connection.execute, f"DROP TABLE temp.{view}")
        # The largest first, so that it is compressed while the others run.
        for query in sorted(queries, key=lambda query: query.name != "results"):
            yield query.name, connection.execute(query.sql).fetchnumpy()
