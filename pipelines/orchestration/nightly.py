"""Assemble the assets into the nightly job, its schedule and its failure sensor."""

import pkgutil
from typing import Any

import dagster as dg

from pipelines.etl.text import INTERRUPTED
from pipelines.etl.webhook import report_failure
from pipelines.orchestration.import_lineage import imports_asset
from pipelines.orchestration.instance import COMMAND_TAG
from pipelines.orchestration.source_assets import health_asset, key_of, load_assets, snapshot_asset
from pipelines.orchestration.view_assets import view_assets
from pipelines.orchestration.warehouse_assets import (
    WAREHOUSE,
    housekeeping_asset,
    ranks_asset,
    report_asset,
    warehouse_asset,
)
from pipelines.orchestration.watch_asset import watch_asset
from pipelines.settings import Settings
from pipelines.sources import DEFAULTS, IMPORTS, SOURCES, enabled_sources

JOB_NAME = "nightly"


def build_definitions(settings: Settings, prefix: str = "") -> dg.Definitions:
    """They merge with a team's own. A `prefix` goes before every key and name,
    for a team that has a `report` or a `nightly` already."""

    def regroup(spec: dg.AssetSpec) -> dg.AssetSpec:
        return spec.replace_attributes(group_name=_named(prefix, spec.group_name))

    assets = [asset.map_asset_specs(regroup) for asset in _assets(settings, prefix)]
    job = _job(assets, settings, prefix)
    schedule = dg.ScheduleDefinition(
        name=f"{job.name}_schedule",
        job=job,
        cron_schedule=settings.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    url = settings.webhook_url
    # Assets materialized outside the job get the location's executor, of which there is only one.
    is_chosen = "executor" in settings.model_fields_set and not prefix
    return dg.Definitions(
        assets=[*assets, *map(regroup, view_assets(WAREHOUSE, prefix))],
        jobs=[job],
        schedules=[schedule],
        sensors=[_failure_sensor(url, job, prefix)] if url else [],
        executor=_executor(settings) if is_chosen else None,
    )


def _named(prefix: str, name: str | None) -> str:
    return "_".join(filter(None, (prefix, name)))


def in_process_job(settings: Settings) -> dg.JobDefinition:
    """The job as commands run it. Refuses a bad schedule or executor all the same."""
    assets = _assets(settings, "")
    dg.ScheduleDefinition(job=_job(assets, settings, ""), cron_schedule=settings.schedule)
    job = dg.define_asset_job(JOB_NAME, executor_def=dg.in_process_executor)
    return dg.Definitions(assets=assets, jobs=[job]).resolve_job_def(JOB_NAME)


def _assets(settings: Settings, prefix: str) -> list[dg.AssetsDefinition]:
    enabled = enabled_sources(settings)
    assets, runs = [], []
    for source in SOURCES:
        if source == IMPORTS:
            first = [imports_asset(settings, prefix)]
        elif source in enabled:
            first = [snapshot_asset(settings, source, prefix)]
        elif source.name in DEFAULTS:
            # Turned off, it keeps what it has loaded, but is neither fetched nor watched.
            first = []
        else:
            continue
        assets += [*first, load_assets(settings, source, [each.key for each in first], prefix)]
        assets += [health_asset(settings, source, prefix) for _ in first]
        runs.append(key_of(source, "runs", prefix))
    shared = (warehouse_asset, report_asset, watch_asset, housekeeping_asset)
    return [
        *assets,
        ranks_asset(settings, runs, prefix),
        *(make(settings, prefix) for make in shared),
    ]


def _job(assets: list[dg.AssetsDefinition], settings: Settings, prefix: str) -> Any:
    return dg.define_asset_job(
        _named(prefix, JOB_NAME),
        assets,
        description="Fetch, load, rank, check and publish.",
        executor_def=_executor(settings),
    )


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    executor: dg.ExecutorDefinition = pkgutil.resolve_name(settings.executor)
    return executor.configured(settings.executor_config) if settings.executor_config else executor


def _failure_sensor(url: str, job: Any, prefix: str) -> dg.SensorDefinition:
    # A sensor rather than a hook, so that a run whose process died is reported too.
    @dg.run_failure_sensor(
        name=_named(prefix, "failure_webhook"),
        monitored_jobs=[job],
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def failure_webhook(context: dg.RunFailureSensorContext) -> None:
        """Posts to KERNELRANK_WEBHOOK_URL when a run fails."""
        if COMMAND_TAG not in context.dagster_run.tags:
            causes = [describe_failure(event) for event in context.get_step_failure_events()]
            whole_run = [context.failure_event.message or "the run failed"]
            report_failure(url, context.dagster_run.run_id, causes or whole_run)

    return failure_webhook


def describe_failure(event: dg.DagsterEvent) -> str:
    """A failed step's own message, without Dagster's wrapping or a traceback."""
    error = event.step_failure_data.error
    if error is None:
        return event.message or f"{event.step_key} failed"
    if error.cls_name in ("DagsterExecutionInterruptedError", "KeyboardInterrupt"):
        return INTERRUPTED
    said = (error.cause or error).message.strip()
    return said.partition(": ")[2] or said
