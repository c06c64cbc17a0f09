"""A step's data folder. Dagster carries no data, so a worker may have been given another."""

import dagster as dg

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.resources import settings_of

JOURNAL = "journal"
"""The metadata by which a snapshot names what it archived."""


def folder_of(context: dg.AssetExecutionContext, needs_a_snapshot: bool = True) -> DataFolder:
    """Fails unless it holds what this run has fetched so far."""
    settings = settings_of(context)
    folder = DataFolder(settings.data_dir, settings.lock_wait_seconds)
    events = context.instance.all_logs(
        context.run.run_id, dg.DagsterEventType.ASSET_MATERIALIZATION
    )
    fetched = {
        str(materialization.metadata[JOURNAL].value)
        for event in events
        if (materialization := event.asset_materialization) and JOURNAL in materialization.metadata
    }
    if fetched or needs_a_snapshot:
        folder.require_journals(fetched)
    return folder
