"""The chosen executor, made to go on after a failed fetch and to notice a step that has died."""

import pkgutil
from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.step_dependency_config import StepDependencyConfig

from pipelines.orchestration.liveness import CONDUCTOR, attending
from pipelines.orchestration.location import Location
from pipelines.orchestration.resources import folder_path


def _go_on_after_failures(plan: ExecutionPlan) -> None:
    """A step starts once its inputs are there, even if the step that gave them fails afterwards.
    Dagster's own executors take this as an option, but Celery's does not."""
    rule = {"step_dependency_config": StepDependencyConfig(require_upstream_step_success=False)}
    start: Any = plan.start
    vars(plan)["start"] = lambda *arguments, **options: start(*arguments, **options | rule)


class NightExecutor(dg.ExecutorDefinition):
    def __init__(self, location: Location, chosen: dg.ExecutorDefinition) -> None:
        def create(context: dg.InitExecutorContext) -> dg.Executor:
            assert chosen.executor_creation_fn is not None
            executor = chosen.executor_creation_fn(context)
            execute_plan = executor.execute

            def execute(run: PlanOrchestrationContext, plan: ExecutionPlan) -> Iterator[Any]:
                folder = folder_path(location, run.dagster_run)
                _go_on_after_failures(plan)
                with attending(run.instance, run.run_id, folder, CONDUCTOR):
                    yield from execute_plan(run, plan)

            # In place, since an executor's loop asks the run for the executor's own attributes.
            executor.execute = execute  # type: ignore[method-assign,assignment]
            return executor

        super().__init__(
            chosen.name,
            chosen.config_schema,  # type: ignore[arg-type]
            chosen.get_requirements,
            create,
            chosen.description,
        )


def chosen_executor(location: Location) -> NightExecutor:
    settings = location.settings
    chosen: dg.ExecutorDefinition = pkgutil.resolve_name(settings.executor)
    config = settings.executor_config
    return NightExecutor(location, chosen.configured(config) if config else chosen)
