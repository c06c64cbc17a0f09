from warehouse.catalog import statement
from warehouse.schema import Connection, transaction


def recompute(connection: Connection) -> None:
    with transaction(connection):
        connection.execute("TRUNCATE rank_store; TRUNCATE ranked_ingests")
        connection.execute(statement("store_ranks"))


def recompute_if_stale(connection: Connection) -> None:
    """Only where an ingest has changed something since."""
    if connection.execute("SELECT ingest_id FROM ingest_log EXCEPT FROM ranked_ingests").fetchall():
        with transaction(connection):
            connection.execute(statement("store_ranks"))
