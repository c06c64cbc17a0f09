"""The main views as virtual assets: they are never built, and follow the published file."""

import warnings
from functools import cache, partial
from typing import Any

import dagster as dg
import duckdb

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.import_lineage import describe_imports
from pipelines.orchestration.location import Location, group_of
from pipelines.orchestration.previews import column_schema, describe, row_count
from pipelines.orchestration.table_previews import result_count
from pipelines.sources import SOURCES
from warehouse import schema
from warehouse.answers import side_by_side
from warehouse.catalog import views, views_behind

warnings.filterwarnings("ignore", "Virtual assets", dg.PreviewWarning)

GROUP = "views"
TABLE_VIEWS = {
    view.name: source
    for source in SOURCES
    for view in views()
    if source.connector.gives_tables and view.name == f"{group_of(source)}_runs"
}
"""Where a table source has a view of its results. Counting its rows would rank them all."""
MAIN_VIEWS = (
    "runs",
    "ranks",
    "exclusions",
    "changes",
    "operations",
    "leaderboard",
    "record_progression",
    "collection_standings",
    "kernel_overview",
    "compile_speedups",
    "fast_p",
    *TABLE_VIEWS,
)
PUBLICATION = "publication"
"""The metadata that tells one published file from another."""


def view_assets(location: Location) -> list[dg.AssetSpec]:
    key = partial(location.key, GROUP)
    described = {view.name: view.description for view in views()}
    return [
        dg.AssetSpec(
            key(name),
            deps=[
                location.key("warehouse"),
                *map(key, sorted(views_behind([name], MAIN_VIEWS) & {*MAIN_VIEWS})),
            ],
            is_virtual=True,
            group_name=location.name(GROUP),
            kinds={"duckdb", "view"},
            description=described[name],
            metadata={"dagster/table_name": name, "dagster/column_schema": columns},
        )
        for name, columns in _column_schemas().items()
    ]


@cache
def _column_schemas() -> dict[str, dg.TableSchema]:
    with duckdb.connect() as connection:
        schema.create_tables(connection)
        schema.declare_views(connection, MAIN_VIEWS)
        return {name: column_schema(connection, name) for name in MAIN_VIEWS}


def describe_published(location: Location, folder: DataFolder) -> dict[dg.AssetKey, dict[str, Any]]:
    """The metadata of the warehouse and of its views."""
    published = folder.store.published
    file = {"path": dg.MetadataValue.path(published), PUBLICATION: published.resolve().name}
    with folder.store.read() as connection:
        counts = side_by_side(connection, _row_count, {name: name for name in MAIN_VIEWS}).items()
        of_views = {location.key(GROUP, name): {"dagster/row_count": n} for name, n in counts}
        return {location.key("warehouse"): describe(connection, "runs") | file} | of_views


def _row_count(connection: schema.Connection, view: str) -> int:
    source = TABLE_VIEWS.get(view)
    return result_count(connection, source) if source else row_count(connection, view)


def report_publication(instance: dg.DagsterInstance, location: Location) -> None:
    """Renew the row counts after a publication that no run made, such as an import's."""
    folder = location.settings.folder()
    last = instance.get_latest_materialization_event(warehouse := location.key("warehouse"))
    before = last.asset_materialization if last else None
    publication = dg.MetadataValue.text(folder.store.published.resolve().name)
    if not before or before.metadata.get(PUBLICATION) != publication:
        described = describe_imports(location, folder) | describe_published(location, folder)
        for key, metadata in described.items():
            # With the same data version, since no command leaves the report out of date.
            tags = before.tags if before and key == warehouse else None
            event = dg.AssetMaterialization(key, metadata=metadata, tags=tags)
            instance.report_runless_asset_event(event)
