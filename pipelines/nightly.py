"""Assemble the assets into the nightly job, its schedule and its failure sensor."""

import pkgutil

import dagster as dg

from pipelines.import_lineage import IMPORTS_ASSET
from pipelines.instance import COMMAND_TAG
from pipelines.settings import Settings
from pipelines.source_assets import health_asset, key_of, load_assets, snapshot_asset
from pipelines.sources import IMPORTS, SOURCES, enabled_sources
from pipelines.warehouse_assets import ranks_asset, report_asset, warehouse_asset
from pipelines.webhook import report_failure

JOB_NAME = "nightly"


def build_definitions(settings: Settings) -> dg.Definitions:
    assets: list[dg.AssetsDefinition | dg.AssetSpec] = [IMPORTS_ASSET]
    enabled = enabled_sources(settings)
    for source in SOURCES:
        # A source that is turned off keeps what it has loaded, but is neither fetched nor watched.
        if source in enabled:
            assets += [snapshot_asset(settings, source), health_asset(settings, source)]
        upstream = [key_of(source, "snapshot")] if source in enabled else []
        if source == IMPORTS:
            upstream = [IMPORTS_ASSET.key]
        assets.append(load_assets(settings, source, upstream))
    runs = [key_of(source, "runs") for source in SOURCES]
    assets += [ranks_asset(settings, runs), warehouse_asset(settings), report_asset(settings)]
    job = dg.define_asset_job(JOB_NAME, description="Fetch, load, rank, check and publish.")
    schedule = dg.ScheduleDefinition(
        name="nightly_schedule",
        job=job,
        cron_schedule=settings.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    return dg.Definitions(
        assets=assets,
        jobs=[job],
        schedules=[schedule],
        sensors=[_failure_sensor(settings.webhook_url)] if settings.webhook_url else [],
        executor=_executor(settings),
    )


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    executor: dg.ExecutorDefinition = pkgutil.resolve_name(settings.executor)
    return executor.configured(settings.executor_config) if settings.executor_config else executor


def _failure_sensor(url: str) -> dg.SensorDefinition:
    # A sensor rather than a hook, so that a run whose process died is reported too.
    @dg.run_failure_sensor(default_status=dg.DefaultSensorStatus.RUNNING)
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
        return "interrupted; the next ingest finishes the job"
    said = (error.cause or error).message.strip()
    return said.partition(": ")[2] or said
