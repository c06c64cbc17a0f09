"""The main views as virtual assets: they are never built, and follow the published file."""

import warnings
from functools import cache, partial

import dagster as dg
import duckdb

from pipelines.orchestration.previews import column_schema
from warehouse import schema
from warehouse.catalog import declarations, views_read_by

warnings.filterwarnings("ignore", "Virtual assets", dg.PreviewWarning)

GROUP = "views"
MAIN_VIEWS = (
    "runs",
    "ranked_runs",
    "exclusions",
    "changes",
    "operations",
    "leaderboard",
    "record_progression",
    "collection_standings",
    "kernel_overview",
    "compile_speedups",
    "fast_p",
)


def _key(prefix: str, name: str) -> dg.AssetKey:
    return dg.AssetKey([*prefix.split(), GROUP, name])


def view_assets(warehouse: dg.AssetKey, prefix: str = "") -> list[dg.AssetSpec]:
    key = partial(_key, prefix)
    described = {view.name: view.description for view in declarations("views")}
    return [
        dg.AssetSpec(
            key(name),
            deps=[*map(key, sorted(views_read_by(name, MAIN_VIEWS)))]
            or [warehouse.with_prefix(prefix.split())],
            is_virtual=True,
            group_name=GROUP,
            kinds={"duckdb", "view"},
            description=described[name],
            metadata={"dagster/table_name": name, "dagster/column_schema": columns},
        )
        for name, columns in _column_schemas().items()
    ]


@cache
def _column_schemas() -> dict[str, dg.TableSchema]:
    with duckdb.connect() as connection:
        schema.create(connection)
        return {name: column_schema(connection, name) for name in MAIN_VIEWS}


def report_new_views(instance: dg.DagsterInstance, prefix: str = "") -> None:
    """Dagster warns of an asset that was never materialized, even a virtual one. The event belongs
    to no run, so it outlives the logs of old runs."""
    keys = [_key(prefix, name) for name in MAIN_VIEWS]
    known = instance.get_latest_materialization_events(keys)
    for key in keys:
        if not known.get(key):
            said = "First published. A view always shows the newest warehouse."
            instance.report_runless_asset_event(dg.AssetMaterialization(key, said))
