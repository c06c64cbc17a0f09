"""The invariants that block publishing. Each is a query for the rows that break it."""

from typing import NamedTuple

import pandas as pd

from warehouse.catalog import declarations
from warehouse.schema import Connection

SHOWN_ROWS = 20


class CheckResult(NamedTuple):
    name: str
    offenders: pd.DataFrame
    """At most SHOWN_ROWS of them."""

    @property
    def passed(self) -> bool:
        return self.offenders.empty


def run_checks(connection: Connection) -> list[CheckResult]:
    return [
        CheckResult(check.name, connection.sql(check.sql).limit(SHOWN_ROWS).df())
        for check in declarations("checks")
    ]
