"""Run the nightly job in this process, as a run of the code location that `kernelrank ui` loads."""

import dagster as dg

# Dagster's UI files a run under its job by the run's origin, which execute_in_process cannot give.
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.execution.api import create_execution_plan, execute_run_iterator
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteJobOrigin,
    RemoteRepositoryOrigin,
)

from pipelines.orchestration.instance import COMMAND_TAG

LOCATION = "kernelrank"
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def execute(
    job: dg.JobDefinition, instance: dg.DagsterInstance
) -> tuple[str, list[dg.DagsterEvent]]:
    """The run's id and its events."""
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION), "__repository__")
    run = instance.create_run_for_job(
        job,
        create_execution_plan(job, QUIET),
        run_config=QUIET,
        tags={COMMAND_TAG: "ingest"},
        remote_job_origin=RemoteJobOrigin(repository, job.name),
    )
    return run.run_id, list(execute_run_iterator(InMemoryJob(job), run, instance))
