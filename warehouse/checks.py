"""The invariants of a published warehouse. Each is a query for the rows that break it.

An ingest is checked as it is loaded, and the whole once more before it is published. The queries
look at the rows of the ingests from `checked_from` on, and at the ranks if `is_ranked` is set.
"""

from typing import NamedTuple

import pandas as pd

from warehouse.catalog import Declaration, declarations
from warehouse.errors import WarehouseError
from warehouse.schema import Connection

SHOWN_ROWS = 20
_QUOTED_ROWS = 3
_KEYED_ON_LOAD = {"held_records", "counted_records", "held_users", "held_bounds", "held_sittings"}
"""A repeat in one of these would multiply runs. The tests check the keys of all other views."""


class CheckResult(NamedTuple):
    name: str
    offenders: pd.DataFrame
    """At most SHOWN_ROWS of them."""

    @property
    def passed(self) -> bool:
        return self.offenders.empty

    def describe(self) -> str:
        rows = self.offenders.head(_QUOTED_ROWS).dropna(axis="columns", how="all")
        shown = (", ".join(f"{k} {v}" for k, v in row.items()) for _, row in rows.iterrows())
        return f"the check {self.name} fails, as in: {'; '.join(shown)}"


class UnsoundIngest(WarehouseError):
    """An ingest that would break an invariant."""


def repeated_keys(relation: Declaration, *, of_new_rows: bool = False) -> str:
    """A query for the values of a relation's key that several of its rows have."""
    key = ", ".join(f'"{column}"' for column in relation.key)
    rows, places = relation.full_name, ""
    if of_new_rows:
        new = f"SELECT {key} FROM {rows} WHERE added_by >= getvariable('checked_from')"
        rows += f" SEMI JOIN ({new}) AS new USING ({key})"
        place = "external_id || ' in ' || scope" if relation.name.endswith("records") else "scope"
        places = f", min({place}) || ' and ' || max({place}) AS places"
    return (
        f"SELECT '{relation.name}' AS relation, concat_ws(' ', {key}) AS key, count(*) AS rows"
        f"{places} FROM {rows} GROUP BY {key} HAVING count(*) > 1"
    )


def every_check() -> list[Declaration]:
    loaded = (view for view in declarations("staging") if view.name in _KEYED_ON_LOAD)
    keys = " UNION ALL ".join(repeated_keys(view, of_new_rows=True) for view in loaded)
    description = "No two runs share a digest, and no record, user or sitting is given twice."
    return [*declarations("checks"), Declaration("keys_unique", "QUERY", keys, description)]


def require_sound(connection: Connection, ingest_id: int) -> None:
    """For the transaction that loads it, and so before it is ranked."""
    results = _run(connection, f"ingest_id = {ingest_id:d}", is_ranked=False)
    if failed := [result.describe() for result in results if not result.passed]:
        raise UnsoundIngest("; ".join(failed))
    connection.execute("INSERT INTO checked_ingests VALUES (?)", [ingest_id])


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

    def offenders(sql: str) -> pd.DataFrame:
        if first is None and "checked_from" in sql and "is_ranked" not in sql:
            return pd.DataFrame()  # It is about new rows alone, and there are none.
        return connection.execute(f"FROM ({sql}) LIMIT {SHOWN_ROWS}").df()

    checks = (each for each in every_check() if is_ranked or "rank_store" not in each.reads)
    return [CheckResult(check.name, offenders(check.sql)) for check in checks]
