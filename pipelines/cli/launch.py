"""Run the nightly job from the command line, in this process and in the UI's instance."""

import click
import dagster as dg

from pipelines.cli.night_summary import summary
from pipelines.cli.terminal import notice_lines
from pipelines.etl.folder import DataFolder
from pipelines.etl.interrupts import INTERRUPTED
from pipelines.etl.webhook import report_failure
from pipelines.orchestration import command_runs
from pipelines.orchestration.instance import open_instance
from pipelines.orchestration.liveness import end_abandoned_runs
from pipelines.orchestration.nightly import build_definitions, in_process_job
from pipelines.orchestration.sensors import causes_of, describe_error
from pipelines.settings import Settings
from pipelines.sources import IMPORTS, enabled_sources
from warehouse.ingests import health_by_source
from warehouse.wording import visible

WAREHOUSE = dg.AssetKey("warehouse")


def check_definitions(settings: Settings) -> None:
    try:
        build_definitions(settings)
    except (dg.DagsterInvalidDefinitionError, ImportError, AttributeError, ValueError) as error:
        raise click.UsageError(f"bad setting of the schedule or the executor: {error}") from None


def run_nightly(settings: Settings) -> None:
    """Prints a summary, and exits with 1 unless everything was done. The caller has the turn."""
    job, folder = in_process_job(settings), settings.folder()
    with open_instance(folder) as instance:
        end_abandoned_runs(instance, folder.path)
        run_id, events = command_runs.execute(settings, job, instance)
    is_published = any(e.is_step_materialization and e.asset_key == WAREHOUSE for e in events)
    told = _print_summary(folder, settings) if is_published else set()
    if any(event.is_job_success for event in events):
        return
    causes = causes_of(events) or [_cause_outside_the_steps(events)]
    for cause in causes:
        if cause not in told:
            click.echo(f"Error: {visible(cause)}", err=True)
    if settings.webhook_url and any(event.is_job_failure for event in events):
        report_failure(settings.webhook_url, run_id, causes)
    raise click.exceptions.Exit(1)


def _cause_outside_the_steps(events: list[dg.DagsterEvent]) -> str:
    errors = (event.job_failure_data.error for event in events if event.is_job_failure)
    return next((describe_error(error) for error in errors if error), INTERRUPTED)


def _print_summary(folder: DataFolder, settings: Settings) -> set[str]:
    """Returns the failures that it told of, as their steps word them."""
    asked = {name for source in enabled_sources(settings) for name in source.row_sources}
    with folder.store.read() as connection:
        counts = summary(connection, enabled_sources(settings))
        healths = health_by_source(connection)
    if counts:
        click.echo(counts)
    click.echo(f"Published {folder.store.published}")
    for source in sorted({*(s.name for s in enabled_sources(settings)), IMPORTS.name} & {*healths}):
        # An import told its warnings when it was made.
        warnings = notice_lines(source, "warning", healths[source].warnings) * (source in asked)
        for line in warnings + notice_lines(source, "failure", healths[source].failures):
            click.echo(line, err=True)
    return {
        visible(f"{source}: {m}") for source, health in healths.items() for m in health.failures
    }
