"""Show a connection only the rows that may leave the data folder."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from warehouse import schema
from warehouse.catalog import declarations, statement
from warehouse.schema import SPELLINGS, Connection, literal

IMPORTS = "local"
_MAY_NAME_PATHS = ("address", "detail", "message", "problem_uri", "problem_version")
_OF_STANDING_IMPORTS = ("step_store", "step_searches")
"""Derived tables, which hold nothing of an import's earlier states."""


def has_imports(connection: Connection) -> bool:
    return _finds(connection, "FROM imports")


def ever_had_imports(connection: Connection) -> bool:
    sources = "SELECT source FROM ingest_log UNION SELECT source FROM load_faults"
    return _finds(connection, f"FROM ({sources}) WHERE source = '{IMPORTS}'")


@contextmanager
def shareable(
    connection: Connection, *, with_imports: bool, only: Collection[str] | None = None
) -> Iterator[None]:
    """Declare the views anew, over the public rows, so that no query needs a filter of its own.

    `with_imports` adds each import as it stands, without its earlier states. Of a path on this
    machine, only the last part is left.
    """
    with_imports = with_imports and has_imports(connection)
    folders = literal(_folders_pattern(connection))
    with schema.scratch(connection, "shareable") as stored:
        connection.execute(
            f"CREATE MACRO without_folders(text) AS regexp_replace(text, {folders}, '\\1', 'g')"
        )
        _declare_tables(connection, stored, with_imports)
        schema.declare_views(connection, only)
        yield


def _declare_tables(connection: Connection, stored: str, with_imports: bool) -> None:
    # The first that has tables of its own, which no rewinding has changed.
    [(present,)] = connection.execute(
        "SELECT arg_min(database_name, database_oid) || '.internal' FROM duckdb_tables() "
        "WHERE schema_name = 'internal' AND table_name = 'warehouse_format'"
    ).fetchall()

    def run(name: str) -> None:
        sql = statement(name).replace("stored.", f"{stored}.")
        connection.execute(sql.replace("present.", f"{present}."))

    standing = "removed_by IS NULL AND scope NOT IN (FROM removed_imports)"
    if with_imports:
        run("shareable_removed_imports")
        with_imports = _finds(connection, f"FROM {stored}.import_history WHERE {standing}")
    tables = {
        t.name: connection.sql(f"FROM {stored}.{t.name}").columns for t in declarations("tables")
    }
    histories = [name for name, columns in tables.items() if "removed_by" in columns]
    for name in histories:
        shown = standing if with_imports else None
        connection.execute(f"CREATE VIEW {name} AS {_rows(stored, name, tables[name], shown)}")
    # The credit dates from the first import ever, which may be gone.
    ingests = [
        f"SELECT ingest_id FROM {stored}.ingest_log WHERE source <> '{IMPORTS}'",
        *(
            f"SELECT added_by FROM {name} WHERE source = '{IMPORTS}'"
            for name in histories
            if with_imports and name != "source_history"
        ),
    ]
    connection.execute(f"CREATE TABLE shown_ingests AS {' UNION '.join(ingests)}")
    run("shareable_logs")
    run("shareable_manifests")
    for name, columns in tables.items():
        is_whole = name in SPELLINGS or (with_imports and name in _OF_STANDING_IMPORTS)
        rows = f"FROM {stored}.{name}" if is_whole else _rows(stored, name, columns, None)
        if "ingest_id" in columns:
            rows = f"FROM ({rows}) WHERE ingest_id IN (FROM shown_ingests)"
        connection.execute(f"CREATE VIEW IF NOT EXISTS {name} AS {rows}")


def _rows(stored: str, table: str, columns: list[str], shown_imports: str | None) -> str:
    """The table's public rows, and those of imports that meet the condition."""
    every = f"FROM {stored}.{table}"
    if "source" not in columns:
        return every
    public = f"{every} WHERE source <> '{IMPORTS}'"
    if shown_imports is None:
        return public
    shortened = {name: f"without_folders({name})" for name in _MAY_NAME_PATHS}
    shortened["paths"] = "[without_folders(path) FOR path IN paths]"
    selected = ", ".join(shortened.get(name, f'"{name}"') for name in columns)
    return (
        f"{public} UNION ALL SELECT {selected} {every} "
        f"WHERE source = '{IMPORTS}' AND {shown_imports}"
    )


def _folders_pattern(connection: Connection) -> str:
    """Matches an absolute path up to its last slash. Only known folders can hold a space."""
    query = "SELECT address FROM ingest_log UNION SELECT unnest(paths) FROM import_history"
    paths = [path.removeprefix("file://") for (path,) in connection.execute(query).fetchall()]
    known = {f"{up}/" for path in paths if path[:1] == "/" for up in PurePosixPath(path).parents}
    longest_first = sorted(known | {"/"}, key=lambda folder: (-len(folder), folder))
    folders = "|".join(re.sub(r"[\\.^$*+?()[\]{}|]", r"\\\g<0>", each) for each in longest_first)
    return rf"""(^|[\s'"(=])(?:file://)?(?:{folders})(?:[^/\s]+/)*"""


def _finds(connection: Connection, query: str) -> bool:
    return bool(connection.execute(f"{query} LIMIT 1").fetchall())
