import importlib
import signal
import threading
from contextlib import suppress

import click

from pipelines.etl.fetching import head_start
from pipelines.etl.folder import DataFolder
from pipelines.etl.interrupts import INTERRUPTED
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
                drafting = threading.Thread(target=_begin_draft, args=[folder], daemon=True)
                # DuckDB would import it on that thread, in a race with this one.
                importlib.import_module("pandas")
                drafting.start()
                from pipelines.cli.launch import run_nightly

                run_nightly(settings, drafting.join)
        except KeyboardInterrupt:
            raise click.ClickException(INTERRUPTED) from None
        finally:
            signal.signal(signal.SIGTERM, on_terminate)


def _begin_draft(folder: DataFolder) -> None:
    """Copying or declaring the warehouse needs no Python. The steps will meet any fault again."""
    with suppress(Exception), folder.lock(), folder.store.write():
        pass
