from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, TypeVar

from warehouse.schema import Connection, current_database, use

Row = dict[str, Any]
Answer = TypeVar("Answer")


def rows_as_dicts(connection: Connection, query: str, parameters: object = ()) -> list[Row]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def side_by_side(
    connection: Connection, ask: Callable[[Connection, str], Answer], queries: Mapping[str, str]
) -> dict[str, Answer]:
    """DuckDB plans a query on one core, and that can take as long as running it."""
    with ExitStack() as scope:
        cursors = [scope.enter_context(connection.cursor()) for _ in queries]
        threads = scope.enter_context(ThreadPoolExecutor(2))
        for cursor in cursors:
            use(cursor, current_database(connection))
            # Or an error or Ctrl-C would wait for its query.
            scope.callback(cursor.interrupt)
        return dict(zip(queries, threads.map(ask, cursors, queries.values()), strict=True))


def folder_caveats(connection: Connection) -> list[str]:
    return [row[0] for row in connection.execute("FROM folder_caveats ORDER BY ALL").fetchall()]


def source_caveats(
    connection: Connection, sources: Iterable[str], *, with_failures: bool = True
) -> list[str]:
    query = (
        "SELECT caveat FROM source_caveats WHERE source = ? AND (? OR kind <> 'failure') "
        "ORDER BY kind DESC"
    )
    return [
        caveat
        for source in sorted(set(sources))
        for (caveat,) in connection.execute(query, [source, with_failures]).fetchall()
    ]


def team_answer(connection: Connection, source: str, user_id: int | None) -> dict[str, list[Row]]:
    """One team's rows of the views about teams."""

    def rows(view: str, order: str) -> list[Row]:
        query = f"FROM {view} WHERE source = ? AND user_id = ? ORDER BY {order}"
        return rows_as_dicts(connection, query, [source, user_id])

    kernels = rows("team_kernels", "collection, operation, card, comparison_key")
    gains = [row for row in kernels if row["score_gain"]]
    return {
        "collections": rows("team_places", "collection, card"),
        "leads": [row for row in kernels if row["leads"]],
        "records": [row for row in kernels if row["holds_record"]],
        "lost": rows("team_losses", "lost_at DESC, operation, lost, run_digest"),
        "moves": rows("team_moves", "collection_gain DESC NULLS LAST, operation, card"),
        "gains": sorted(gains, key=lambda row: -row["score_gain"]),
        "not_entered": rows("kernels_not_entered", "collection, operation"),
        "kernels": kernels,
    }
