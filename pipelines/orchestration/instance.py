"""The Dagster instance that lives in a data folder."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
from sqlalchemy.exc import DBAPIError

from kernelrank._disk import write_whole
from kernelrank._lock import Lock
from pipelines.etl.folder import DataFolder

COMMAND_TAG = "kernelrank/command"
CONFIG = Path(__file__).with_name("dagster.yaml")


@contextmanager
def open_instance(folder: DataFolder) -> Iterator[dg.DagsterInstance]:
    """Create the instance if need be. An existing dagster.yaml is the user's, and is kept."""
    home = folder.dagster_home
    try:
        if not (home / "dagster.yaml").exists():
            with Lock(folder.path / "locks/dagster.lock").held():
                _create(home)
        with dg.DagsterInstance.from_config(str(home)) as instance:
            yield instance
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise OSError(
            f"Dagster cannot use its run history in {home}: {cause}. If the disk is not full, "
            "delete that folder; it holds no results."
        ) from error


def _create(home: Path) -> None:
    if not home.exists():
        # Made aside and renamed: killed half-way, Dagster leaves databases that it cannot open.
        partial = home.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        write_whole(partial / "dagster.yaml", CONFIG.read_bytes())
        with dg.DagsterInstance.from_config(str(partial)) as instance:
            _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
        partial.rename(home)
    write_whole(home / "dagster.yaml", CONFIG.read_bytes())


def fail_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """Commands take turns, so the one whose turn it is knows that their open runs are dead."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        if COMMAND_TAG in run.tags:
            instance.report_run_failed(run, "The command that started this run was killed.")


def forget_old_runs(instance: dg.DagsterInstance, folder: DataFolder, keep_days: float) -> None:
    """Bound Dagster's logs. A team's own instance is not ours to prune."""
    if Path(instance.root_directory).resolve() == folder.dagster_home.resolve():
        cutoff = datetime.now(UTC) - timedelta(days=keep_days)
        for run in instance.get_runs(dg.RunsFilter(created_before=cutoff)):
            if run.is_finished:
                instance.delete_run(run.run_id)
                # Dagster empties the run's event file but leaves it behind.
                for file in folder.dagster_home.glob(f"history/runs/{run.run_id}.db*"):
                    file.unlink()
