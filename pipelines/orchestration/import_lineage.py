"""Imports in Dagster's lineage. A command makes them, and a sensor or run reports them."""

from typing import Any

import dagster as dg

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.location import Location, group_of
from pipelines.orchestration.previews import describe
from pipelines.orchestration.source_assets import describe_runs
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
    with folder.store.read() as connection:
        described = (describe(connection, "imports"), *describe_runs(connection, IMPORTS))
    return dict(zip(location.keys_of(IMPORTS), described, strict=False))
