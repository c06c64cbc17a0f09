"""Rows that one connector passes on for another's source count until that source shows them itself.

They wait in relayed_rows. Those that count are copied into the history tables, where the flag
second_hand marks a record, and a scope that begins with `relayed/` marks any other row.
"""

import json

from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.script import run_script

PREFIX = "relayed/"
STAMPS = ("source", "added_by", "removed_by", "version")


def reconcile(connection: Connection, source: str, ingest_id: int, first_version: int) -> int:
    """Make the copies all that the source lacks. Returns how many record versions that took."""
    stamp: dict[str, object] = {"source": source, "ingest": ingest_id}
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE own_operations AS "
        "SELECT operation, workload_digest, arg_max(scope, (is_current, added_by, scope)) AS scope "
        "FROM operation_history WHERE source = ? AND removed_by IS NULL "
        "AND NOT starts_with(scope, ?) GROUP BY ALL",
        [source, PREFIX],
    )
    _offer(connection, source, "manifest_store")
    connection.execute(
        "INSERT INTO manifest_store BY NAME SELECT DISTINCT ON (digest) *, ? AS added_by "
        "FROM offered ANTI JOIN manifest_store USING (digest)",
        [ingest_id],
    )
    for table in ("operation_history", "workload_history", "argument_history"):
        columns = _offer(connection, source, table)
        connection.execute(
            "DELETE FROM offered WHERE (operation, workload_digest) IN "
            "(SELECT operation, workload_digest FROM own_operations)"
        )
        if "is_current" in columns:
            # Where the source describes an operation at all, it says which version is today's.
            connection.execute(
                "UPDATE offered SET is_current = false "
                "WHERE operation IN (SELECT operation FROM own_operations)"
            )
        new = _retire(connection, table, columns, f"starts_with(scope, '{PREFIX}')", stamp)
        connection.execute(f"INSERT INTO {table} BY NAME {new}", stamp)
    columns = _offer(connection, source, "record_history")
    for name in ("load_relayed_records", "judge_relayed_records"):
        run_script(connection, statement(name), stamp)
    new = _retire(connection, "record_history", columns, "'second_hand' IN flags", stamp)
    [(added,)] = connection.execute(
        "INSERT INTO record_history BY NAME "
        f"SELECT *, $first - 1 + row_number() OVER (ORDER BY record_key) AS version FROM ({new})",
        stamp | {"first": first_version},
    ).fetchall()
    return int(added)


def _offer(connection: Connection, source: str, table: str) -> list[str]:
    """Fill the temporary table `offered` with the rows meant for `table`. Returns its columns."""
    target = connection.table(table)
    types = {
        name: str(kind)
        for name, kind in zip(target.columns, target.types, strict=True)
        if name not in STAMPS
    }
    selected = ", ".join(
        f"'{PREFIX}' || {name} AS {name}" if name in ("scope", "record_key") else f'"{name}"'
        for name in types
    )
    # A result whose loss is held stands in for the unreadable row that took its place.
    one_each = (
        "QUALIFY lost_since IS NOT NULL OR "
        "count(lost_since) OVER (PARTITION BY fields ->> 'record_key') = 0"
    )
    connection.execute(
        f"CREATE OR REPLACE TEMP TABLE offered AS SELECT {selected} FROM ("
        f"SELECT unnest(from_json(fields, '{json.dumps(types)}')) FROM relayed_rows "
        f"WHERE source = ? AND target = ? {one_each if 'record_key' in types else ''})",
        [source, table],
    )
    return list(types)


def _retire(
    connection: Connection, table: str, columns: list[str], is_copy: str, stamp: dict[str, object]
) -> str:
    """Remove the copies that are not on offer. Returns a query of the offers without a copy."""
    # Being passed on again in another file is no difference.
    same = " AND ".join(
        f'held."{c}" IS NOT DISTINCT FROM offered."{c}"' for c in columns if c != "raw_sha256"
    )
    copies = f"source = $source AND removed_by IS NULL AND {is_copy}"
    connection.execute(
        f"UPDATE {table} AS held SET removed_by = $ingest "
        f"WHERE {copies} AND NOT EXISTS (FROM offered WHERE {same})",
        stamp,
    )
    return (
        "SELECT offered.*, $source AS source, $ingest AS added_by "
        f"FROM offered ANTI JOIN (FROM {table} WHERE {copies}) AS held ON {same}"
    )
