"""Imports in Dagster's lineage. A command makes them, so they are reported rather than run."""

import dagster as dg

from pipelines.folder import DataFolder
from pipelines.instance import open_instance
from pipelines.previews import describe
from pipelines.source_assets import MANIFESTS_OF_SOURCE, group_of, key_of
from pipelines.sources import IMPORTS

IMPORTS_ASSET = dg.AssetSpec(
    key_of(IMPORTS, "imports"),
    group_name=group_of(IMPORTS),
    kinds={"python"},
    description="Users' own timings, evaluations and traces, as `kernelrank import` archived them.",
)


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
