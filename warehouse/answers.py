from typing import Any

from warehouse.schema import Connection


def rows_as_dicts(
    connection: Connection, query: str, parameters: object = ()
) -> list[dict[str, Any]]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
