"""Write the tables as files, with credit and checksums. The same data gives the same bytes."""

import hashlib
import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from warehouse import export_folder
from warehouse.answers import folder_caveats
from warehouse.catalog import statement
from warehouse.rewind import newest_publication
from warehouse.schema import Connection
from warehouse.shareable import IMPORTS, shareable
from warehouse.spreadsheet import FORMULA_START

TABLES = (
    "runs",
    "ranks",
    "all_runs",
    "all_ranks",
    "sittings",
    "rates",
    "exclusions",
    "changes",
    "operations",
    "workloads",
    "tensors",
    "boards",
    "collection_boards",
    "teams",
    "sources",
    "evaluation_pairs",
    "evaluation_speedups",
    "fast_p",
    "trace_lines",
    "projections",
    "evaluations",
    "pass_at_k",
    "evaluation_caveats",
    "ingests",
    "leaderboard",
)
_OF_SOURCES = "list_contains($sources, source)"
_OF_IMPORTS = f"list_contains($sources, '{IMPORTS}')"
# Other tables are chosen by their column source or, having none, are about imports.
_CHOSEN_ROWS = {
    "ranks": f"run_digest IN (SELECT run_digest FROM runs WHERE {_OF_SOURCES})",
    "all_ranks": f"run_digest IN (SELECT run_digest FROM all_runs WHERE {_OF_SOURCES})",
    "ingests": "list_contains($connectors, source)",
}
COPY_OPTIONS = {
    "parquet": "FORMAT parquet, COMPRESSION zstd",
    "csv": "FORMAT csv, HEADER",
    "jsonl": "FORMAT json",
}


def connectors_by_source(connection: Connection) -> dict[str, list[str]]:
    return dict(connection.execute("FROM source_connectors").fetchall())


def export(
    connection: Connection, folder: Path, form: str, sources: Sequence[str] | None = None
) -> list[Path]:
    """Returns the files written. Imports are left out unless `sources` names them."""
    # More threads could cut Parquet's row groups differently from run to run.
    connection.execute("SET threads = 1")
    # Parquet marks columns as required by the planner's statistics, which later ingests change.
    connection.execute("SET disabled_optimizers = 'statistics_propagation,projection_pullup'")
    with (
        export_folder.replacing(folder, TABLES, form, COPY_OPTIONS) as staging,
        shareable(connection, with_imports=IMPORTS in (sources or ())),
    ):
        names = _write_tables(connection, staging, form, sources)
        _describe(connection, staging, form, names)
        files = sorted(staging.iterdir())
        checksums = staging / export_folder.CHECKSUMS
        checksums.write_text("".join(f"{_sha256(file)}  {file.name}\n" for file in files))
    return [folder / file.name for file in (*files, checksums)]


def _write_tables(
    connection: Connection, folder: Path, form: str, sources: Sequence[str] | None
) -> list[str]:
    """Returns the sources that they hold."""
    held = connectors_by_source(connection)
    names = [source for source in held if sources is None or source in sources]
    connectors = [connector for source in names for connector in held[source]]
    chosen = {"sources": names, "connectors": connectors}
    for table in TABLES:
        columns = _csv_columns(connection, table) if form == "csv" else "*"
        rows = "true" if sources is None else _chosen_rows(connection, table)
        query = f"SELECT {columns} FROM (FROM {table} WHERE {rows}) ORDER BY ALL"
        _copy(connection, query, chosen, folder / f"{table}.{form}", form)
    everything = "SELECT digest, kind, manifest FROM manifests ORDER BY digest"
    manifests = everything if sources is None else statement("export_manifests")
    _copy(connection, manifests, chosen, folder / export_folder.MANIFESTS, "jsonl")
    return names


def _describe(connection: Connection, folder: Path, form: str, sources: list[str]) -> None:
    published_at, caveats = newest_publication(connection), folder_caveats(connection)
    about = {
        "kernelrank_version": version("kernelrank"),
        "as_of": published_at and published_at.isoformat(),
        "sources": sources,
        "format": form,
        **({"caveats": caveats} if caveats else {}),
    }
    (folder / export_folder.ABOUT).write_text(json.dumps(about, indent=2) + "\n")
    attribution = "\n\n".join([*caveats, _attribution(connection, sources)])
    (folder / export_folder.ATTRIBUTION).write_text(attribution, encoding="utf-8")


def _chosen_rows(connection: Connection, table: str) -> str:
    has_source = "source" in connection.view(table).columns
    return _CHOSEN_ROWS.get(table, _OF_SOURCES if has_source else _OF_IMPORTS)


def _copy(
    connection: Connection, query: str, chosen: dict[str, list[str]], path: Path, form: str
) -> None:
    used = {name: names for name, names in chosen.items() if f"${name}" in query}
    connection.execute(
        f"COPY ({query}) TO $path ({COPY_OPTIONS[form]})", used | {"path": str(path)}
    )


def _csv_columns(connection: Connection, table: str) -> str:
    relation = connection.view(table)
    columns = []
    for name, kind in zip(relation.columns, relation.types, strict=True):
        value = f'"{name}"'
        if kind.id in ("list", "map", "struct"):
            value = f"to_json({value})"
        elif kind.id == "varchar":
            value = f"if(regexp_matches({value}, '{FORMULA_START}'), '''' || {value}, {value})"
        columns.append(f'{value} AS "{name}"')
    return ", ".join(columns)


def _attribution(connection: Connection, sources: list[str]) -> str:
    credits = connection.execute(
        "SELECT source, title, publisher, url, licence FROM sources ORDER BY source"
    ).fetchall()
    paragraphs = [
        f"Rows whose source is {source}: {title}, by {publisher}.\n{url}\nTerms: {licence}"
        for source, title, publisher, url, licence in credits
        if source in sources
    ]
    opening = "Collected and ranked by kernelrank. The figures belong to their sources."
    closing = "Manifests follow KernelIndex's format, kernelindex.dev/v1alpha1."
    return "\n\n".join([opening, *paragraphs, closing]) + "\n"


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
