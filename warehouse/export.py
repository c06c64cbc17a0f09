"""Write the tables as files, with credit and checksums. The same data gives the same bytes."""

import hashlib
import tempfile
from pathlib import Path

from warehouse.schema import Connection
from warehouse.spreadsheet import FORMULA_START

# Nothing that changes with the clock, or with an ingest that finds no news.
TABLES = (
    "runs",
    "ranks",
    "exclusions",
    "changes",
    "operations",
    "workloads",
    "tensors",
    "boards",
    "collection_boards",
    "users",
    "teams",
    "sources",
    "evaluation_speedups",
    "fast_p",
    "trace_lines",
    "projections",
)
COPY_OPTIONS = {
    "parquet": "FORMAT parquet, COMPRESSION zstd",
    "csv": "FORMAT csv, HEADER",
    "jsonl": "FORMAT json",
}


def export(connection: Connection, folder: Path, form: str) -> list[Path]:
    """Returns the files written. Files of other names in the folder are left alone."""
    # More threads could cut Parquet's row groups differently from run to run.
    connection.execute("SET threads = 1")
    folder.mkdir(parents=True, exist_ok=True)
    # Written aside first, so that a failure does not leave old and new files mixed.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as name:
        staging = Path(name)
        for table in TABLES:
            columns = _csv_columns(connection, table) if form == "csv" else "*"
            query = f"SELECT {columns} FROM {table} ORDER BY ALL"
            _copy(connection, query, staging / f"{table}.{form}", form)
        manifests = "SELECT digest, kind, manifest FROM manifests ORDER BY digest"
        _copy(connection, manifests, staging / "manifests.jsonl", "jsonl")
        (staging / "ATTRIBUTION.txt").write_text(_attribution(connection), encoding="utf-8")
        files = sorted(staging.iterdir())
        checksums = staging / "SHA256SUMS"
        checksums.write_text("".join(f"{_sha256(file)}  {file.name}\n" for file in files))
        return [file.replace(folder / file.name) for file in (*files, checksums)]


def _copy(connection: Connection, query: str, path: Path, form: str) -> None:
    connection.execute(f"COPY ({query}) TO $path ({COPY_OPTIONS[form]})", {"path": str(path)})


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


def _attribution(connection: Connection) -> str:
    credits = connection.execute(
        "SELECT source, title, publisher, url, licence FROM sources ORDER BY source"
    ).fetchall()
    paragraphs = [
        f"Rows whose source is {source}: {title}, by {publisher}.\n{url}\nTerms: {licence}"
        for source, title, publisher, url, licence in credits
    ]
    opening = "Collected and ranked by kernelrank. The figures belong to their sources."
    closing = "Manifests follow KernelIndex's format, kernelindex.dev/v1alpha1."
    return "\n\n".join([opening, *paragraphs, closing]) + "\n"


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
