"""Imports in Dagster's lineage. A command makes them, and a sensor or run reports them."""

from functools import partial
from typing import Any

import dagster as dg

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.location import Location, group_of
from pipelines.orchestration.previews import describe
from pipelines.orchestration.source_assets import MANIFESTS_OF_SOURCE
from pipelines.orchestration.step import Events, Step, step_asset
from pipelines.sources import IMPORTS


def imports_asset(location: Location) -> dg.AssetsDefinition:
    """Part of the job, or a folder without imports would show them as missing."""
    spec = dg.AssetSpec(
        location.archived_key(IMPORTS),
        kinds={"python"},
        description="Your own timings, evaluations and traces, as `kernelrank import` kept them.",
    )

    def count(step: Step) -> Events:
        journals = step.settings.folder().journal.sealed(IMPORTS.name)
        yield dg.MaterializeResult(asset_key=spec.key, metadata={"journals": len(journals)})

    return step_asset(location, count, spec, group=group_of(IMPORTS))


def describe_imports(location: Location, folder: DataFolder) -> dict[dg.AssetKey, dict[str, Any]]:
    """The metadata of their assets, if there has been an import."""
    if not folder.journal.sealed(IMPORTS.name):
        return {}
    name, key = [IMPORTS.name], partial(location.key_of, IMPORTS)
    with folder.store.read() as connection:
        return {
            location.archived_key(IMPORTS): describe(connection, "imports"),
            key("manifests"): describe(connection, "manifests", MANIFESTS_OF_SOURCE, name),
            key("runs"): describe(connection, "runs", "FROM runs WHERE source = ?", name),
        }
