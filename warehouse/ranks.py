from warehouse.catalog import statement
from warehouse.schema import Connection, transaction


def recompute(connection: Connection) -> None:
    with transaction(connection):
        connection.execute(statement("store_ranks"))


def recompute_if_stale(connection: Connection) -> None:
    query = "SELECT count(*) FROM ranked_through WHERE edits = rank_edits()"
    if connection.execute(query).fetchall() == [(0,)]:
        recompute(connection)
