import signal
from contextlib import suppress

import click

from pipelines.etl.fetching import head_start
from pipelines.etl.interrupts import INTERRUPTED, interruptible
from pipelines.settings import Settings
from pipelines.sources import enabled_sources

_CHECKED_BY_DAGSTER = ("schedule", "executor", "executor_config")


def run_night(settings: Settings) -> None:
    """The nightly job, with its fetches begun before Dagster has taken its seconds to start."""
    enabled_sources(settings)  # An unknown one is refused before anything is begun.
    given = settings.model_dump(include={*_CHECKED_BY_DAGSTER}, exclude_defaults=True)
    if any(given.values()):
        from pipelines.cli.launch import check_definitions

        check_definitions(settings)
    folder = settings.folder()
    with folder.command_turn():
        folder.store.refuse_newer_format()
        on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with head_start(settings):
                from pipelines.cli.launch import run_nightly

                # While the fetches last. The steps will meet any fault again.
                with suppress(Exception), interruptible(), folder.lock(), folder.store.write():
                    pass
                run_nightly(settings)
        except KeyboardInterrupt:
            raise click.ClickException(INTERRUPTED) from None
        finally:
            signal.signal(signal.SIGTERM, on_terminate)
