from collections.abc import Mapping
from typing import Any

from warehouse.schema import Connection


def run_script(
    connection: Connection, sql: str, known: Mapping[str, object]
) -> list[tuple[Any, ...]]:
    """Give each statement the parameters that it names. Returns the rows of the last."""
    for each in connection.extract_statements(sql):
        connection.execute(each, {key: known[key] for key in each.named_parameters})
    return connection.fetchall()
