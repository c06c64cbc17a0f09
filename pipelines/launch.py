"""Run the nightly job from the command line, in this process and in the UI's instance."""

import click
import dagster as dg

from pipelines.folder import DataFolder
from pipelines.instance import COMMAND_TAG, fail_abandoned_runs, open_instance
from pipelines.nightly import JOB_NAME, build_definitions, describe_failure
from pipelines.settings import Settings
from pipelines.sources import enabled_sources
from pipelines.terminal import notice_lines, table, visible
from pipelines.warehouse_assets import WAREHOUSE
from pipelines.webhook import report_failure
from warehouse.catalog import statement
from warehouse.ingests import health_by_source

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def checked_definitions(settings: Settings) -> dg.Definitions:
    try:
        return build_definitions(settings)
    except (dg.DagsterInvalidDefinitionError, ImportError, AttributeError, ValueError) as error:
        raise click.UsageError(f"bad setting of the schedule or the executor: {error}") from None


def run_nightly(settings: Settings) -> None:
    """Prints a summary, and exits with 1 unless everything was done."""
    job = checked_definitions(settings).resolve_job_def(JOB_NAME)
    folder = DataFolder(settings.data_dir)
    with folder.lock():
        folder.store.refuse_newer_format()
        with open_instance(folder) as instance:
            fail_abandoned_runs(instance)
            result = job.execute_in_process(
                QUIET, instance, raise_on_error=False, tags={COMMAND_TAG: "ingest"}
            )
        materialized = result.get_asset_materialization_events()
        if is_published := any(event.asset_key == WAREHOUSE for event in materialized):
            _print_summary(folder, settings)
    if result.success:
        return
    failed = result.get_step_failure_events()
    # The summary tells of failing sources.
    untold = [e for e in failed if not (is_published and str(e.step_key).endswith("__health"))]
    for cause in dict.fromkeys(map(describe_failure, untold)):
        click.echo(f"Error: {visible(cause)}", err=True)
    if settings.webhook_url:
        report_failure(settings.webhook_url, result.run_id, list(map(describe_failure, failed)))
    raise click.exceptions.Exit(1)


def _print_summary(folder: DataFolder, settings: Settings) -> None:
    asked = {source.name for source in enabled_sources(settings)}
    with folder.store.read() as connection:
        counts = connection.execute(statement("ingest_summary")).fetchall()
        healths = health_by_source(connection)
    headers = ["source", "new", "changed", "unchanged", "excluded", "newly excluded"]
    rows = [
        [source, *(f"{n:,}" for n in numbers)] for source, *numbers in counts if source in asked
    ]
    click.echo(table(headers, rows, right=headers[1:]))
    click.echo(f"Published {folder.store.published}")
    for source in sorted(asked & healths.keys()):
        warnings = notice_lines(source, "warning", healths[source].warnings)
        for line in warnings + notice_lines(source, "failure", healths[source].failures):
            click.echo(line, err=True)
