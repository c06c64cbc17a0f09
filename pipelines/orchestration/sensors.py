"""The sensors: one tells the webhook of a failed run, and one keeps the UI true to the folder."""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg
from dagster_shared.error import SerializableErrorInfo

from pipelines.etl.health import folder_statuses, source_statuses
from pipelines.etl.interrupts import INTERRUPTED
from pipelines.etl.webhook import report_failure
from pipelines.orchestration.colours import is_red, last_run_of, planned_by
from pipelines.orchestration.instance import is_command_run
from pipelines.orchestration.liveness import DIED, end_abandoned_runs, is_any_run_alive
from pipelines.orchestration.location import Location
from pipelines.orchestration.view_assets import report_publication
from pipelines.sources import SOURCES, UPSTREAMS

STATE_TAG = "kernelrank/state"
"""On a run that only brings an asset's colour up to date."""
FAILURES = {dg.DagsterEventType.STEP_FAILURE, dg.DagsterEventType.RESOURCE_INIT_FAILURE}


def failure_sensor(location: Location, url: str) -> dg.SensorDefinition:
    # A sensor rather than a hook, so that a run whose process died is reported too.
    @dg.run_failure_sensor(
        name=location.name("failure_webhook"), default_status=dg.DefaultSensorStatus.RUNNING
    )
    def failure_webhook(context: dg.RunFailureSensorContext) -> None:
        """Posts to KERNELRANK_WEBHOOK_URL when a run of any of kernelrank's assets fails."""
        run, said = context.dagster_run, context.failure_event.message or "the run failed"
        has_told = is_command_run(run) and not said.startswith(DIED)
        is_an_echo = STATE_TAG in run.tags and run.parent_run_id is None
        is_ours = planned_by(context.instance, run.run_id) & {*location.all_keys()}
        if is_ours and not (has_told or is_an_echo):
            entries = context.instance.all_logs(run.run_id, FAILURES)
            causes = causes_of(entry.get_dagster_event() for entry in entries)
            report_failure(url, run.run_id, [*causes, said] if DIED in said else causes or [said])

    return failure_webhook


def causes_of(events: Iterable[dg.DagsterEvent]) -> list[str]:
    return list(dict.fromkeys(describe_failure(e) for e in events if e.event_type in FAILURES))


def describe_failure(event: dg.DagsterEvent) -> str:
    """A failure's own message, without Dagster's wrapping or a traceback."""
    data = event.step_failure_data if event.is_step_failure else event.engine_event_data
    return describe_error(data.error) if data.error else event.message or f"{event.step_key} failed"


def describe_error(error: SerializableErrorInfo) -> str:
    if error.cls_name in ("DagsterExecutionInterruptedError", "KeyboardInterrupt"):
        return INTERRUPTED
    said = (error.cause or error).message.strip()
    return said.partition(": ")[2] or said


def folder_sensor(location: Location, job: Any) -> dg.SensorDefinition:
    @dg.sensor(
        name=location.name("follow_folder"),
        job=job,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def follow_folder(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Ends runs whose process has died, and keeps health and row counts true to the folder."""
        folder = location.settings.folder()
        end_abandoned_runs(context.instance, folder.path)
        is_busy = folder.is_locked() or is_any_run_alive(folder.path)
        if folder.store.current.exists() and not is_busy:
            report_publication(context.instance, location)
            yield from _recolourings(context.instance, location)

    return follow_folder


def _recolourings(instance: dg.DagsterInstance, location: Location) -> Iterator[dg.RunRequest]:
    """A state can change without a run: a source goes stale, or a command mends the archive."""
    settings = location.settings
    states = {
        row.source: row.state for row in source_statuses(settings) + folder_statuses(settings)
    }
    keys = {source.name: location.key_of(source, "health") for source in SOURCES}
    keys |= {
        name: location.key(name) for name in ["archive", *["backup"] * bool(settings.backup_url)]
    }
    for name, key in keys.items():
        # Imports and the archive have a row only while they are failing.
        state = states.get(name, "off" if name in UPSTREAMS else "ok")
        if state not in ("ok", "failing", "stale") or is_red(instance, key) == (state != "ok"):
            continue
        record = last_run_of(instance, key)
        run = record.dagster_run if record else None
        if run is None or (run.is_finished and run.tags.get(STATE_TAG) != state):
            yield dg.RunRequest(asset_selection=[key], tags={STATE_TAG: state})
