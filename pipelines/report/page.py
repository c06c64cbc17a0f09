"""The report: the results of the queries in sql/, and what shows them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import orjson

from connectors.storage.disk import write_whole
from pipelines.report import lasting_tables
from pipelines.report.document import QUERIES, render_document
from pipelines.report.lasting_tables import Lasting, Summary
from pipelines.report.tables import by_column, packed
from warehouse import schema
from warehouse.analysis.detector import FEWEST_SITTINGS
from warehouse.answers import folder_caveats, rows_as_dicts, side_by_side
from warehouse.catalog import Declaration, declarations
from warehouse.schema import Connection
from warehouse.shareable import ever_had_imports, shareable
from warehouse.wording import MOVE_ASSUMPTION, MOVE_GOALS

_MOST_PLAIN_BYTES = 20_000
[_BEST_BY_SIZE] = declarations(QUERIES / "shapes")
# Views that many queries read, and that are therefore worked out once.
_MUCH_READ = [
    "operations",
    "workload_labels",
    "stacks",
    "standing_records",
    "team_entries",
    "record_progression",
    "changes",
    "all_leaderboards",
    "collection_standings",
    "kernel_overview",
    "team_kernels",
    "compile_speedups",
    "sittings",
    "suspect_runs",
]


def render_report(
    connection: Connection,
    stale_after_hours: float = 36,
    *,
    with_imports: bool = False,
    kept: Path | None = None,
    borrowed: Path | None = None,
) -> str:
    """The same warehouse gives the same page. Its reader's clock decides what is stale.

    `kept` is a file in which the large tables stay for this warehouse's next report. `borrowed` is
    such a file that is only read, and only for its summary of the results of whole files.
    """
    earlier = lasting_tables.read(path) if (path := kept or borrowed) else None
    with ExitStack() as scope:
        # Declaring the views anew takes time, and the page shows no source's address.
        if ever_had_imports(connection):
            read = {name for query in declarations(QUERIES) for name in query.reads}
            only = {*read, "folder_caveats", "stacks", "board_reading", "unread_kernels"}
            scope.enter_context(shareable(connection, with_imports=with_imports, only=only))
        return _render(connection, stale_after_hours, kept, earlier)


def _render(
    connection: Connection, stale_after_hours: float, kept: Path | None, earlier: Lasting | None
) -> str:
    # Planning a query costs as much as running it, so a folder is skipped without its source.
    held = connection.execute("SELECT DISTINCT source FROM ingest_log ORDER BY ALL").fetchall()
    folders = ["common", *(source for (source,) in held)]
    declared = [query for folder in folders for query in declarations(QUERIES / folder)]
    queries = {query.name: query.sql for query in declared}
    edition = lasting_tables.edition_of(connection) if kept else ""
    lasting = earlier if earlier and earlier.edition == edition else None
    with nullcontext() if lasting else _worked_out_once(connection, [*declared, _BEST_BY_SIZE]):
        if not lasting:
            lasting = _lasting_tables(connection, queries, edition, earlier)
            if kept:
                write_whole(kept, lasting.model_dump_json().encode())
        others = {name: sql for name, sql in queries.items() if name not in lasting_tables.LASTING}
        texts = lasting.plain | side_by_side(connection, _table, others)
    tables = {name: orjson.Fragment(text) for name, text in texts.items()}
    credits, caveats = rows_as_dicts(connection, queries["credits"]), folder_caveats(connection)
    limits = {"stale_after_hours": float(stale_after_hours), "fewest_sittings": FEWEST_SITTINGS}
    words = {"move_goals": MOVE_GOALS, "move_assumption": MOVE_ASSUMPTION}
    return render_document(
        "report.html",
        {**limits, **words, "caveats": caveats, "tables": tables},
        packed=lasting.packed,
        credits=credits,
        caveats=caveats,
    )


@contextmanager
def _worked_out_once(connection: Connection, queries: Iterable[Declaration]) -> Iterator[None]:
    with schema.scratch(connection, "report") as stored:
        for table in declarations("tables"):
            connection.execute(f"CREATE VIEW {table.name} AS FROM {stored}.{table.name}")
        schema.declare_views(connection, {n for query in queries for n in query.reads}, _MUCH_READ)
        yield


def _lasting_tables(
    connection: Connection, queries: dict[str, str], edition: str, earlier: Lasting | None
) -> Lasting:
    of_blocks = _best_of_blocks(connection, earlier)
    asked = {name: sql for name, sql in queries.items() if name in lasting_tables.LASTING}
    asked["best_of_runs"] = _best_by_size(of_blocks=False)
    texts = side_by_side(connection, _table, asked)
    texts["best_of_blocks"] = of_blocks.text.encode()
    small = {name: text.decode() for name, text in texts.items() if len(text) <= _MOST_PLAIN_BYTES}
    large = b"".join(b"[%b,%b]\n" % (orjson.dumps(n), texts[n]) for n in texts if n not in small)
    return Lasting(edition=edition, packed=packed(large), plain=small, best_of_blocks=of_blocks)


def _best_of_blocks(connection: Connection, earlier: Lasting | None) -> Summary:
    edition = lasting_tables.edition_of_blocks(connection)
    if earlier and earlier.best_of_blocks.edition == edition:
        return earlier.best_of_blocks
    return Summary(edition=edition, text=_table(connection, _best_by_size(of_blocks=True)).decode())


def _best_by_size(of_blocks: bool) -> str:
    return _BEST_BY_SIZE.sql.replace("$of_blocks", str(of_blocks))


def _table(connection: Connection, query: str) -> bytes:
    return by_column(connection.execute(query).fetchnumpy())
