"""What every step shares: its run's settings and folder, and how its results reach Dagster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION

from connectors.source import Source
from pipelines.etl.folder import DataFolder
from pipelines.etl.interrupts import interruptible
from pipelines.orchestration.executor import NightExecutor
from pipelines.orchestration.liveness import attending, is_to_stop
from pipelines.orchestration.location import Location
from pipelines.orchestration.resources import KEY, resource_defs
from pipelines.settings import Settings
from pipelines.sources import enabled_sources

JOURNAL = "journal"
"""The metadata by which a snapshot names what it archived."""
LAST = {"dagster/priority": "-1", "dagster-celery/priority": "5"}
"""The tags of a step that, in one process, waits for the others. Five is Celery's default."""

Event = dg.MaterializeResult[Any] | dg.AssetObservation | dg.AssetCheckResult
Events = Iterator[Event]


class Step:
    def __init__(self, context: dg.OpExecutionContext, location: Location) -> None:
        self.context, self.location = context, location
        self.settings: Settings = getattr(context.resources, KEY)

    def folder(self, needs_a_snapshot: bool = True) -> DataFolder:
        """Fails unless it holds what this run has fetched so far. Dagster carries no data, so a
        worker may have been given another folder."""
        folder = DataFolder(self.settings.data_dir, self.settings.lock_wait_seconds)
        outputs = (e.step_output_data for e in self._events(dg.DagsterEventType.STEP_OUTPUT))
        fetched = {str(o.metadata[JOURNAL].value) for o in outputs if JOURNAL in o.metadata}
        if fetched or needs_a_snapshot:
            folder.require_journals(fetched)
        return folder

    def leaves_out(self, source: Source) -> bool:
        return source.upstream is not None and source not in enabled_sources(self.settings)

    @property
    def may_fail_alone(self) -> bool:
        """Whether later steps go on after it. Under a team's own executor they would not."""
        return isinstance(self.context.job_def.executor_def, NightExecutor)

    def is_in_run(self, key: dg.AssetKey) -> bool:
        chosen = self.context.run.step_keys_to_execute
        step_key = self._step_key(key)
        return step_key is not None and (chosen is None or step_key in chosen)

    def has_ended(self, key: dg.AssetKey, outcome: dg.DagsterEventType) -> bool:
        return any(event.step_key == self._step_key(key) for event in self._events(outcome))

    def _step_key(self, key: dg.AssetKey) -> str | None:
        layer = self.context.job_def.asset_layer
        is_selected = key in layer.selected_asset_keys
        return str(layer.get_op_output_handle(key).node_handle) if is_selected else None

    def _events(self, kind: dg.DagsterEventType) -> list[dg.DagsterEvent]:
        entries = self.context.instance.all_logs(self.context.run.run_id, kind)
        return [entry.get_dagster_event() for entry in entries]


@contextmanager
def at_work(step: Step, name: str) -> Iterator[None]:
    """The run can stop the step, and notices if its process dies."""
    instance, run_id = step.context.instance, step.context.run.run_id
    if is_to_stop(instance, run_id):
        raise dg.DagsterExecutionInterruptedError
    with attending(instance, run_id, step.settings.data_dir, name), interruptible():
        yield


def passed_on(key: dg.AssetKey, metadata: Any = None) -> dg.MaterializeResult[Any]:
    """An output without a materialization: later steps go on, and the asset is not renewed."""
    unrecorded = {SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True}
    return dg.MaterializeResult(asset_key=key, metadata={**(metadata or {}), **unrecorded})


def step_asset(
    location: Location,
    work: Callable[[Step], Events],
    *specs: dg.AssetSpec,
    group: str,
    name: dg.AssetKey | None = None,
    **options: Any,
) -> dg.AssetsDefinition:
    """`work` may also tell of other steps' assets, and may leave out its own."""
    step_name = (name or specs[0].key).to_python_identifier()

    @dg.multi_asset(
        name=step_name,
        specs=specs,
        group_name=location.name(group),
        resource_defs=resource_defs(location),
        can_subset=len(specs) > 1,
        **options,
    )
    def compute(context: dg.AssetExecutionContext) -> Iterator[Any]:
        step = Step(context.op_execution_context, location)
        events: list[Event] = []
        try:
            # Whole, so that what watches the step ends with it, whatever Dagster makes of an event.
            with at_work(step, step_name):
                events += work(step)
        except Exception:
            yield from _for_dagster(step, events)
            raise
        yield from _for_dagster(step, events)
        told = {event.asset_key for event in events if isinstance(event, dg.MaterializeResult)}
        untold = context.selected_asset_keys - told
        yield from (passed_on(spec.key) for spec in specs if spec.key in untold)

    return compute


def _for_dagster(step: Step, events: list[Event]) -> Iterator[Any]:
    is_shown = step.location.shows(step.settings)
    for event in events:
        if isinstance(event, dg.AssetCheckResult):
            yield event
        elif isinstance(event, dg.AssetObservation):
            yield from [event] * is_shown
        elif (key := event.asset_key) and key in step.context.selected_asset_keys:
            yield event if is_shown else passed_on(key, event.metadata)
        elif is_shown and key:
            version = event.data_version
            tags = {"dagster/data_version": version.value} if version else None
            yield dg.AssetMaterialization(key, metadata=event.metadata, tags=tags)
