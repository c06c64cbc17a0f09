"""Imports in Dagster's lineage. A command makes them, and reports them to the instance."""

import dagster as dg

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import open_instance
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


def report_imports(folder: DataFolder) -> None:
    name = [IMPORTS.name]
    with folder.store.read() as connection:
        metadata = {
            "imports": describe(connection, "imports"),
            "manifests": describe(connection, "manifests", MANIFESTS_OF_SOURCE, name),
            "runs": describe(connection, "runs", "FROM runs WHERE source = ?", name),
        }
    with open_instance(folder) as instance:
        for asset, described in metadata.items():
            event = dg.AssetMaterialization([group_of(IMPORTS), asset], metadata=described)
            instance.report_runless_asset_event(event)
