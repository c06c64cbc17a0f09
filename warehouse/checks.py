"""The invariants of a published warehouse. Each is a query for the rows that break it.

An ingest is checked as it is loaded, and the whole once more before it is published. The queries
look at the rows of the ingests from `checked_from` on, and at the ranks if `is_ranked` is set.
"""

from typing import NamedTuple

from warehouse.answers import Row, rows_as_dicts
from warehouse.catalog import Declaration, declarations
from warehouse.errors import WarehouseError
from warehouse.schema import Connection

SHOWN_ROWS = 20
_QUOTED_ROWS = 3
_KEYED_ON_LOAD = {
    "held_records": "record_history",
    "counted_records": "(FROM record_history WHERE reason IS NULL)",
    "held_users": "user_history",
    "held_bounds": "operation_bounds",
    "held_sittings": "sitting_history",
}
"""A repeat in one of these views would multiply runs. Each is given with every version of its rows.
The tests check the keys of all other views."""


class CheckResult(NamedTuple):
    name: str
    offenders: list[Row]
    """At most SHOWN_ROWS of them."""

    @property
    def passed(self) -> bool:
        return not self.offenders

    def describe(self) -> str:
        rows = self.offenders[:_QUOTED_ROWS]
        shown = (", ".join(f"{k} {v}" for k, v in row.items() if v is not None) for row in rows)
        return f"the check {self.name} fails, as in: {'; '.join(shown)}"


class UnsoundIngest(WarehouseError):
    """An ingest that would break an invariant."""


def _repeated_keys(view: Declaration) -> str:
    """A query for the keys that several rows have had at once, of which one is new."""
    key, rows = ", ".join(view.key), _KEYED_ON_LOAD[view.name]
    place = "external_id || ' in ' || scope" if view.name.endswith("records") else "scope"
    new = f"SELECT DISTINCT {key}, checked_after(added_by) AS ingest FROM {rows}"
    return (
        f"SELECT '{view.name}' AS relation, concat_ws(' ', {key}) AS key, count(*) AS rows, "
        f"min({place}) || ' and ' || max({place}) AS places FROM {rows} "
        f"JOIN ({new} WHERE added_by >= getvariable('checked_from')) USING ({key}) "
        "WHERE stands_after(ingest, added_by, removed_by) "
        f"GROUP BY {key}, ingest HAVING count(*) > 1"
    )


def every_check() -> list[Declaration]:
    loaded = (view for view in declarations("staging") if view.name in _KEYED_ON_LOAD)
    keys = " UNION ALL ".join(map(_repeated_keys, loaded))
    description = "No two runs share a digest, and no record, user or sitting is given twice."
    return [*declarations("checks"), Declaration("keys_unique", "QUERY", keys, description)]


def require_sound(connection: Connection, ingest_ids: list[int]) -> None:
    """For the transaction that loads them, and so before they are ranked."""
    results = _run(connection, f"ingest_id = {min(ingest_ids):d}", is_ranked=False)
    if failed := [result.describe() for result in results if not result.passed]:
        raise UnsoundIngest("; ".join(failed))
    connection.execute("INSERT INTO checked_ingests SELECT unnest(?)", [ingest_ids])


def run_checks(connection: Connection) -> list[CheckResult]:
    """Of the ranks and views, and of any unpublished ingest that was not checked on loading."""
    unchecked = "published_at IS NULL AND ingest_id NOT IN (FROM checked_ingests)"
    return _run(connection, unchecked, is_ranked=True)


def _run(connection: Connection, which_ingests: str, is_ranked: bool) -> list[CheckResult]:
    query = f"SELECT min(ingest_id) FROM ingest_log WHERE {which_ingests}"
    [(first,)] = connection.execute(query).fetchall()
    # A constant, unlike a join, lets DuckDB skip the older rows unread.
    connection.execute(f"SET VARIABLE checked_from = {first or 2**31 - 1}")
    connection.execute(f"SET VARIABLE is_ranked = {is_ranked}")

    def offenders(sql: str) -> list[Row]:
        if first is None and "checked_from" in sql and "is_ranked" not in sql:
            return []  # It is about new rows alone, and there are none.
        return rows_as_dicts(connection, f"FROM ({sql}) LIMIT {SHOWN_ROWS}")

    checks = (each for each in every_check() if is_ranked or "rank_store" not in each.reads)
    return [CheckResult(check.name, offenders(check.sql)) for check in checks]
