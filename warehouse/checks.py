"""The invariants of a published warehouse. Each is a query for the rows that break it.

An ingest is checked as it is loaded, and the whole once more before it is published. The queries
look at the rows of the ingests from `checked_from` on, and at the ranks if `is_ranked` is set.
"""

from typing import NamedTuple

import pandas as pd

from warehouse.catalog import declarations
from warehouse.errors import WarehouseError
from warehouse.schema import Connection

SHOWN_ROWS = 20
_QUOTED_ROWS = 3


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
    # A constant, unlike a join, lets DuckDB skip the older rows unread.
    connection.execute(
        f"SET VARIABLE is_ranked = {is_ranked}; SET VARIABLE checked_from = "
        f"(SELECT coalesce(min(ingest_id), {2**31 - 1}) FROM ingest_log WHERE {which_ingests})"
    )
    return [
        CheckResult(check.name, connection.execute(f"FROM ({check.sql}) LIMIT {SHOWN_ROWS}").df())
        for check in declarations("checks")
    ]
