"""The assets that each source has: snapshot, manifests, runs and health."""

from collections.abc import Iterator
from datetime import timedelta

import dagster as dg

from pipelines.etl import steps
from pipelines.etl.loading import try_load_pending
from pipelines.etl.text import visible
from pipelines.orchestration.inputs import JOURNAL, folder_of
from pipelines.orchestration.previews import PREVIEW_ROWS, describe, table_of
from pipelines.orchestration.resources import resource_defs, settings_of
from pipelines.settings import Settings
from pipelines.sources import Source
from warehouse.ingests import Health, health_by_source

MANIFESTS_OF_SOURCE = """
    FROM manifests SEMI JOIN (
        SELECT digest FROM manifest_store
        WHERE added_by IN (SELECT ingest_id FROM ingest_log WHERE source = ?)
    ) USING (digest)
"""
SOURCES_OF_CONNECTOR = """
    SELECT source FROM source_history
    WHERE added_by IN (SELECT ingest_id FROM ingest_log WHERE source = ?)
"""
SNAPSHOT_COLUMNS = {
    "address": "Where the reply or file came from.",
    "fetched_at": "When it was fetched, in UTC.",
    "sha256": "Its name in the archive.",
    "error": "Why it cannot be used, if it cannot.",
}


def group_of(source: Source) -> str:
    return source.name.replace("-", "_")


def key_of(source: Source, step: str, prefix: str = "") -> dg.AssetKey:
    return dg.AssetKey([*prefix.split(), group_of(source), step])


def snapshot_asset(settings: Settings, source: Source, prefix: str = "") -> dg.AssetsDefinition:
    @dg.asset(
        key=key_of(source, "snapshot", prefix),
        group_name=group_of(source),
        resource_defs=resource_defs(settings),
        kinds={"python"},
        description=f"What {source.connector.credit.title} served, archived before it is parsed.",
    )
    def snapshot(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        taken = steps.snapshot(settings_of(context), source)
        parts = [part for capture in taken.captures for part in capture.parts.values()]
        preview = [[getattr(part, c) for c in SNAPSHOT_COLUMNS] for part in parts[:PREVIEW_ROWS]]
        columns = [
            dg.TableColumn(name, description=text) for name, text in SNAPSHOT_COLUMNS.items()
        ]
        return dg.MaterializeResult(
            metadata={
                "dagster/row_count": len(parts),
                "dagster/column_schema": dg.TableSchema(columns),
                "preview": table_of(list(SNAPSHOT_COLUMNS), preview),
                "ingest_id": taken.ingest_id,
                JOURNAL: taken.name,
                "facts": dg.MetadataValue.json(taken.facts),
            }
        )

    return snapshot


def load_assets(
    settings: Settings, source: Source, upstream: list[dg.AssetKey], prefix: str = ""
) -> dg.AssetsDefinition:
    manifests, runs = key_of(source, "manifests", prefix), key_of(source, "runs", prefix)
    is_fetched = bool(upstream and source.upstream)

    # One step, because a run and its manifests are stored in one transaction.
    @dg.multi_asset(
        name=key_of(source, "load", prefix).to_python_identifier(),
        group_name=group_of(source),
        resource_defs=resource_defs(settings),
        can_subset=True,
        specs=[
            dg.AssetSpec(
                manifests,
                deps=upstream,
                kinds={"pandas"},
                description="The archived results as validated, content-addressed manifests.",
            ),
            dg.AssetSpec(
                runs,
                deps=[manifests],
                kinds={"duckdb"},
                description="The results that count, with their history. The rest are exclusions.",
            ),
        ],
    )
    def load(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        folder, name = folder_of(context, is_fetched), [source.name]
        with steps.draft(folder) as connection:
            try_load_pending(connection, folder, source)
            excluded = f"SELECT count(*) FROM exclusions WHERE source IN ({SOURCES_OF_CONNECTOR})"
            own_runs = f"FROM runs WHERE source IN ({SOURCES_OF_CONNECTOR})"
            metadata = {
                manifests: describe(connection, "manifests", MANIFESTS_OF_SOURCE, name),
                runs: describe(connection, "runs", own_runs, name)
                | {"excluded": connection.execute(excluded, name).fetchall()[0][0]},
            }
        for key in metadata:
            if key in context.selected_asset_keys:
                yield dg.MaterializeResult(asset_key=key, metadata=metadata[key])

    return load


def freshness_policy(settings: Settings) -> dg.FreshnessPolicy:
    return dg.FreshnessPolicy.time_window(timedelta(hours=settings.stale_after_hours))


def health_asset(settings: Settings, source: Source, prefix: str = "") -> dg.AssetsDefinition:
    # A leaf, because Dagster skips whatever lies downstream of a failure.
    @dg.asset(
        key=key_of(source, "health", prefix),
        group_name=group_of(source),
        resource_defs=resource_defs(settings),
        deps=[key_of(source, "runs", prefix)],
        # Nobody has to import anything.
        freshness_policy=source.upstream and freshness_policy(settings),
        description="Fails when the newest ingest missed something. The last good data stays.",
    )
    def health(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        unread = Health(failures=("no ingest",) if source.upstream else ())
        with steps.latest(folder_of(context, source.upstream is not None)) as connection:
            state = health_by_source(connection).get(source.name, unread)
        said = [("failure", m) for m in state.failures] + [("warning", m) for m in state.warnings]
        metadata = {
            "failures": dg.MetadataValue.int(len(state.failures)),
            "warnings": dg.MetadataValue.int(len(state.warnings)),
            "notices": table_of(["level", "message"], said[:50]),
        }
        if state.failures:
            raise dg.Failure(visible(f"{source.name}: {state.failures[0]}"), metadata)
        return dg.MaterializeResult(metadata=metadata)

    return health
