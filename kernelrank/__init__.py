"""Read a kernelrank data folder from Python. Only `definitions` loads Dagster.

>>> import kernelrank
>>> kernelrank.query("SELECT count(*) FROM runs WHERE gpu = ?", ["NVIDIA B200"], data_dir="data")
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import dagster as dg
    import duckdb
    import pandas as pd

__all__ = ["connect", "definitions", "query"]


def connect(data_dir: str | os.PathLike[str] | None = None) -> "duckdb.DuckDBPyConnection":
    """A read-only connection to the published warehouse, with times in UTC.

    `data_dir` is a data folder or a copy of its `kernelrank.duckdb`. It defaults to
    KERNELRANK_DATA_DIR, and then to `data`. The connection never blocks an ingest, and keeps
    showing what was published when it was made. Close it, or use it in a `with` block.
    """
    from pipelines.etl.spelling import spell
    from warehouse.read_only import read_only
    from warehouse.store import Store

    path = Path(data_dir or os.environ.get("KERNELRANK_DATA_DIR") or "data").expanduser()
    return read_only(Store(path, spell))


def query(
    sql: str,
    parameters: Sequence[object] | Mapping[str, object] = (),
    *,
    data_dir: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """The rows of one query. `parameters` fill its `?` or `$name` places."""
    with connect(data_dir) as connection:
        return connection.execute(sql, parameters).df()


def definitions(prefix: str = "kernelrank") -> "dg.Definitions":
    """The Dagster definitions, to give to `Definitions.merge` with your own.

    `prefix` goes before every asset key, group, job, schedule and sensor, so that none collides
    with yours. The settings come from the KERNELRANK_ variables.
    """
    from pipelines.orchestration.nightly import build_definitions
    from pipelines.settings import Settings

    return build_definitions(Settings(), prefix)
