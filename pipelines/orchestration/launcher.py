"""The run launcher of a data folder's instance, which dagster.yaml names."""

import time

import dagster as dg
from dagster._core.storage.tags import GRPC_INFO_TAG

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import is_command_run
from pipelines.orchestration.liveness import end_abandoned_runs

PATIENCE_SECONDS = 30
_AT_WORK = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]


class Launcher(dg.DefaultRunLauncher):
    def terminate(self, run_id: str) -> bool:
        """Dagster's own would say that it cannot reach a command's run, which stops by itself."""
        run = self._instance.get_run_by_id(run_id)
        if run and is_command_run(run) and not run.is_finished:
            self._instance.report_run_canceling(run)
            return True
        return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]


def stop_launched_runs(instance: dg.DagsterInstance, folder: DataFolder) -> None:
    """Dagster lets them outlive the UI, where nobody could see or stop them."""
    runs = [
        r for r in instance.get_runs(dg.RunsFilter(statuses=_AT_WORK)) if GRPC_INFO_TAG in r.tags
    ]
    for run in runs:
        instance.report_run_canceling(run, "The UI that started this run was stopped.")
    stopping = dg.RunsFilter(statuses=[dg.DagsterRunStatus.CANCELING])
    deadline = time.monotonic() + PATIENCE_SECONDS
    while instance.get_runs_count(stopping) and time.monotonic() < deadline:
        end_abandoned_runs(instance, folder.path)
        time.sleep(0.2)
