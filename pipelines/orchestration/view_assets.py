"""The main views as virtual assets: they are never built, and follow the published file."""

import dagster as dg
import duckdb

from pipelines.orchestration.previews import column_schema
from pipelines.orchestration.warehouse_assets import WAREHOUSE
from warehouse import schema
from warehouse.catalog import declarations, views_read_by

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


def view_assets(prefix: str = "") -> list[dg.AssetSpec]:
    def key(name: str) -> dg.AssetKey:
        return dg.AssetKey([*prefix.split(), GROUP, name])

    described = {view.name: view.description for view in declarations("views")}
    with duckdb.connect() as connection:
        schema.create(connection)
        return [
            dg.AssetSpec(
                key(name),
                deps=[*map(key, sorted(views_read_by(name, MAIN_VIEWS)))]
                or [WAREHOUSE.with_prefix(prefix.split())],
                is_virtual=True,
                group_name=GROUP,
                kinds={"duckdb", "view"},
                description=described[name],
                metadata={
                    "dagster/table_name": name,
                    "dagster/column_schema": column_schema(connection, name),
                },
            )
            for name in MAIN_VIEWS
        ]
