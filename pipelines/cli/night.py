import click

from pipelines.etl.fetching import head_start
from pipelines.etl.folder import DataFolder
from pipelines.etl.text import INTERRUPTED
from pipelines.settings import Settings

_CHECKED_BY_DAGSTER = ("schedule", "executor", "executor_config")


def run_night(settings: Settings) -> None:
    """The nightly job, with its fetches begun before Dagster has taken its seconds to start."""
    given = settings.model_dump(include={*_CHECKED_BY_DAGSTER}, exclude_defaults=True)
    if any(given.values()):
        from pipelines.cli.launch import checked_definitions

        checked_definitions(settings)
    folder = DataFolder(settings.data_dir, settings.lock_wait_seconds)
    with folder.command_turn():
        folder.store.refuse_newer_format()
        try:
            with head_start(settings):
                from pipelines.cli.launch import run_nightly

                run_nightly(settings)
        except KeyboardInterrupt:
            raise click.ClickException(INTERRUPTED) from None
