"""Imports in Dagster's lineage. A command makes them, and reports them to the instance."""

import dagster as dg

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import open_instance
from pipelines.orchestration.previews import describe
from pipelines.orchestration.resources import resource_defs, settings_of
from pipelines.orchestration.source_assets import MANIFESTS_OF_SOURCE, group_of, key_of
from pipelines.settings import Settings
from pipelines.sources import IMPORTS

IMPORTS_ASSET = dg.AssetSpec(
    key_of(IMPORTS, "imports"),
    group_name=group_of(IMPORTS),
    kinds={"python"},
    description="Users' own timings, evaluations and traces, as `kernelrank import` archived them.",
)


def imports_asset(settings: Settings, prefix: str = "") -> dg.AssetsDefinition:
    # Part of the job, or a folder without imports would show them as missing.
    @dg.multi_asset(
        name=key_of(IMPORTS, "imports", prefix).to_python_identifier(),
        specs=[IMPORTS_ASSET.replace_attributes(key=key_of(IMPORTS, "imports", prefix))],
        resource_defs=resource_defs(settings),
    )
    def imports(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        folder = DataFolder(settings_of(context).data_dir)
        return dg.MaterializeResult(metadata={"journals": len(folder.journal.sealed(IMPORTS.name))})

    return imports


def report_imports(folder: DataFolder) -> None:
    name = [IMPORTS.name]
    with folder.store.read() as connection:
        metadata = {
            "imports": describe(connection, "imports"),
            "manifests": describe(connection, "manifests", MANIFESTS_OF_SOURCE, name),
            "runs": describe(connection, "runs", "FROM runs WHERE source = ?", name),
        }
    with open_instance(folder) as instance:
        for step, described in metadata.items():
            event = dg.AssetMaterialization(key_of(IMPORTS, step), metadata=described)
            instance.report_runless_asset_event(event)
