"""The assets that bring a source's results in: its snapshot, and the two that are loaded."""

import hashlib
from functools import partial
from typing import Any

import dagster as dg

from connectors.journal import Snapshot
from connectors.source import Source
from pipelines.etl import steps
from pipelines.etl.loading import try_load_pending
from pipelines.orchestration.chores import backed_up_on_failure
from pipelines.orchestration.location import Location, group_of, loaded_assets
from pipelines.orchestration.previews import PREVIEW_ROWS, describe, row_count, table_metadata
from pipelines.orchestration.share_steps import after_shares
from pipelines.orchestration.step import JOURNAL, Events, Step, passed_on, step_asset
from pipelines.orchestration.table_previews import describe_tables
from warehouse.schema import Connection
from warehouse.wording import visible

ADDED_BY_SOURCE = "added_by IN (SELECT ingest_id FROM ingest_log WHERE source = ?)"
# To preview every manifest, DuckDB would first make all those that are not stored.
STORED_MANIFESTS = "SELECT digest, kind, body FROM stored_manifests WHERE kind <> 'Form'"
NEWEST_JOURNAL = "SELECT arg_max(journal, ingest_id) FROM ingest_log WHERE source = ?"
SNAPSHOT_COLUMNS = {
    "address": "Where the reply or file came from.",
    "fetched_at": "When it was fetched, in UTC.",
    "sha256": "Its name in the archive.",
    "error": "Why it cannot be used, if it cannot.",
}
LOADED = {
    "manifests": ("duckdb", "The archived results as validated, content-addressed manifests."),
    "runs": ("duckdb", "The results that count, with their history. The rest are exclusions."),
    "files": ("parquet", "The files of results that are held, with what became of their rows."),
    "results": ("duckdb", "Their rows that count. They are not in runs, and are ranked on demand."),
}
"""For each asset that a load makes, its kind and its description."""


def source_failure(source: Source, cause: str, metadata: Any = None) -> dg.Failure:
    return dg.Failure(visible(f"{source.name}: {cause}"), metadata)


def snapshot_asset(location: Location, source: Source) -> dg.AssetsDefinition:
    key = location.archived_key(source)

    def fetch(step: Step) -> Events:
        if step.leaves_out(source):
            step.context.log.info(f"{source.name} is not among this run's `sources`.")
            return
        taken = steps.snapshot(step.settings, source)
        if not taken.failures:
            yield snapshot_result(key, taken)
            return
        # What it did get is still loaded and published.
        yield passed_on(key, {JOURNAL: taken.name})
        if step.may_fail_alone or not step.is_in_run(location.results_key(source)):
            raise source_failure(source, taken.failures[0])
        step.context.log.error(visible(f"{source.name}: {taken.failures[0]}"))

    said = f"What {source.connector.credit.title} served, archived before it is parsed."
    spec = dg.AssetSpec(key, kinds={"python"}, description=said)
    return step_asset(location, fetch, spec, group=group_of(source))


def snapshot_result(key: dg.AssetKey, taken: Snapshot) -> dg.MaterializeResult[None]:
    parts = [part for capture in taken.captures for part in capture.parts.values()]
    preview = [[getattr(part, c) for c in SNAPSHOT_COLUMNS] for part in parts[:PREVIEW_ROWS]]
    columns = [dg.TableColumn(name, description=text) for name, text in SNAPSHOT_COLUMNS.items()]
    return dg.MaterializeResult(
        asset_key=key,
        metadata={
            **table_metadata(dg.TableSchema(columns), preview, len(parts)),
            "ingest_id": taken.ingest_id,
            JOURNAL: taken.name,
            "facts": dg.MetadataValue.json(taken.facts),
        },
    )


def load_assets(location: Location, source: Source) -> dg.AssetsDefinition:
    """One step, because both are stored in one transaction."""
    specs, before = [], location.archived_key(source)
    for asset in loaded_assets(source):
        key, (kind, description) = location.key_of(source, asset), LOADED[asset]
        specs.append(dg.AssetSpec(key, deps=[before], kinds={kind}, description=description))
        before = key
    name, group = location.key_of(source, "load"), group_of(source)
    assets = step_asset(location, partial(load, source), *specs, name=name, group=group)
    return after_shares(location, source, assets) if source.connector.gives_tables else assets


def load(source: Source, step: Step) -> Events:
    if step.leaves_out(source):
        return
    folder = step.folder(source.upstream is not None)
    describe_loaded = describe_tables if source.connector.gives_tables else describe_runs
    with backed_up_on_failure(step), steps.draft(folder) as connection:
        try_load_pending(connection, folder, source)
        described = describe_loaded(connection, source)
        [(journal,)] = connection.execute(NEWEST_JOURNAL, [source.name]).fetchall()
    for asset, metadata in zip(loaded_assets(source), described, strict=True):
        yield dg.MaterializeResult(
            asset_key=step.location.key_of(source, asset),
            metadata=metadata,
            data_version=dg.DataVersion(hashlib.sha256(str(journal).encode()).hexdigest()),
        )


def describe_runs(connection: Connection, source: Source) -> tuple[dict[str, Any], ...]:
    """The metadata of the source's manifests, and of its runs."""
    own = f"WHERE source IN (SELECT source FROM source_history WHERE {ADDED_BY_SOURCE})"
    manifests, name = f"every_manifest WHERE {ADDED_BY_SOURCE}", [source.name]
    return (
        describe(connection, "manifests", f"{STORED_MANIFESTS} AND {ADDED_BY_SOURCE}", name)
        | {"dagster/row_count": row_count(connection, manifests, name)},
        describe(connection, "runs", f"FROM runs {own}", name)
        | {"excluded": row_count(connection, f"exclusions {own}", name)},
    )
