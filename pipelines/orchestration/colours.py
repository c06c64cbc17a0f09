"""An asset's colour. Dagster paints it red if the last run that planned it failed without it,
and nothing has materialized it since."""

from collections.abc import Collection

import dagster as dg
from dagster._core.instance.utils import RUNLESS_RUN_ID

PLANNED = dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED


def last_run_of(instance: dg.DagsterInstance, key: dg.AssetKey) -> dg.RunRecord | None:
    planned = instance.get_latest_planned_materialization_info(key)
    return instance.get_run_record_by_id(planned.run_id) if planned and planned.run_id else None


def is_red(instance: dg.DagsterInstance, key: dg.AssetKey) -> bool:
    record, last = last_run_of(instance, key), instance.get_latest_materialization_event(key)
    if record is None or not record.dagster_run.is_failure:
        return False
    run_id, ended_at = record.dagster_run.run_id, record.end_time or 0
    return last is None or not (last.run_id == run_id or last.timestamp > ended_at)


def planned_by(instance: dg.DagsterInstance, run_id: str) -> set[dg.AssetKey]:
    return set(instance.get_asset_keys_for_run(run_id, PLANNED))


def leave_as_they_were(
    instance: dg.DagsterInstance, run_id: str, keys: Collection[dg.AssetKey]
) -> None:
    """For assets that a run planned before its settings were read, and that do not concern it.
    Each goes back to the run before, or this one's outcome would turn red green, and green red."""
    for key in planned_by(instance, run_id).intersection(keys) if keys else ():
        plans = dg.EventRecordsFilter(PLANNED, key)
        newest, *earlier = instance.event_log_storage.get_event_records(plans, limit=2)
        if newest.run_id == run_id:
            entry = (earlier[0] if earlier else newest).event_log_entry
            owner = entry.run_id if earlier else RUNLESS_RUN_ID
            instance.report_dagster_event(
                entry.get_dagster_event(), owner, timestamp=entry.timestamp
            )
