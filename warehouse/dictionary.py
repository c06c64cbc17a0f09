"""Print docs/dictionary.md from the descriptions that an empty warehouse holds."""

import duckdb

from warehouse import schema
from warehouse.catalog import declarations, shared_columns
from warehouse.schema import Connection

OPENING = """# Data dictionary

`make docs` generates this page from the descriptions in the database, which `duckdb_views()`,
`duckdb_columns()` and `duckdb_functions()` show in their `comment` column.
Times are `TIMESTAMPTZ`, which clients show in their own zone.
"""
STORAGE = """## Storage

The views above are made from these tables and macros. Their columns are described in the database.
"""
OBJECTS = """
    SELECT view_name, NULL, comment FROM duckdb_views() WHERE NOT internal
    UNION ALL SELECT function_name, parameters, comment FROM duckdb_functions() WHERE NOT internal
    UNION ALL SELECT table_name, NULL, comment FROM duckdb_tables()
    ORDER BY 1
"""


def dictionary() -> str:
    with duckdb.connect() as connection:
        schema.create(connection)
        tables = {table.name for table in declarations("tables")}
        names, sections, storage = [], [], []
        for name, parameters, comment in connection.execute(OBJECTS).fetchall():
            if name in tables or comment.endswith("Internal."):
                storage.append([f"`{name}`", comment])
                continue
            call = "" if parameters is None else f"({', '.join(parameters)})"
            columns = _columns(connection, name, parameters)
            listing = _table(["Column", "Type", "Meaning"], columns) if columns else ""
            names.append(f"[`{name}`](#{name})")
            sections.append(
                f"## {name}\n\n{f'`{name}{call}`: ' if call else ''}{comment}\n\n{listing}"
            )
    parts = [OPENING, " · ".join(names), *sections, STORAGE, _table(["Name", "Holds"], storage)]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _columns(connection: Connection, name: str, parameters: list[str] | None) -> list[list[str]]:
    if parameters is None:
        query = "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ?"
        rows = connection.execute(query + " ORDER BY column_index", [name]).fetchall()
    else:
        # DuckDB keeps no comments on a macro's columns. One that declares none mirrors a view.
        [own] = [view.columns for view in declarations("views") if view.name == name]
        if not own:
            return []
        result = connection.sql(f"FROM {name}({', '.join(['NULL'] * len(parameters))})")
        described = shared_columns() | own
        rows = [(c, t, described[c]) for c, t in zip(result.columns, result.types, strict=True)]
    return [
        [f"`{column}`", str(kind).replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"), comment]
        for column, kind, comment in rows
    ]


def _table(headers: list[str], rows: list[list[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


if __name__ == "__main__":
    print(dictionary(), end="")
