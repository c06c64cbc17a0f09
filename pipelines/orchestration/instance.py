"""The Dagster instance that lives in a data folder."""

import hashlib
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
from sqlalchemy.exc import DBAPIError

from connectors.storage.disk import write_whole
from connectors.storage.lock import Lock
from pipelines.etl.folder import DataFolder

COMMAND_TAG = "kernelrank/command"
CONFIG = Path(__file__).with_name("dagster.yaml")
_EARLIER_CONFIGS = {"6caef10720e3dffa329ac9088f6f4cbee44f10b3bc0fc6541f2030b5ad8b443f"}
"""The SHA-256 of each dagster.yaml that an earlier release put in data folders."""
_MISREAD = re.compile(r"[^\w ./-]")


@contextmanager
def open_instance(folder: DataFolder) -> Iterator[dg.DagsterInstance]:
    """Create the instance if need be. A dagster.yaml that the user has edited is kept."""
    home = folder.dagster_home
    config = home / "dagster.yaml"
    try:
        if (
            not config.exists()
            or hashlib.sha256(config.read_bytes()).hexdigest() in _EARLIER_CONFIGS
        ):
            with Lock(folder.path / "locks/dagster.lock").held():
                _create(home)
        with _opened(home) as instance:
            yield instance
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise OSError(
            f"Dagster cannot use its run history in {home}: {cause}. If the disk is not full, "
            "delete that folder; it holds no results."
        ) from error


@contextmanager
def _opened(home: Path) -> Iterator[dg.DagsterInstance]:
    """Dagster puts its home's path into URLs and glob patterns as it is. So where that would
    change its meaning, Dagster is given a link with a plain path."""
    with ExitStack() as stack:
        if _MISREAD.search(str(home := home.absolute())):
            link = Path(stack.enter_context(TemporaryDirectory(prefix="kernelrank-"))) / "dagster"
            link.symlink_to(home)
            home = link
        yield stack.enter_context(dg.DagsterInstance.from_config(str(home)))


def _create(home: Path) -> None:
    if not home.exists():
        # Made aside and renamed: killed half-way, Dagster leaves databases that it cannot open.
        partial = home.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        write_whole(partial / "dagster.yaml", CONFIG.read_bytes())
        with _opened(partial) as instance:
            _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
        partial.rename(home)
    write_whole(home / "dagster.yaml", CONFIG.read_bytes())


def is_command_run(run: dg.DagsterRun) -> bool:
    """The tag names its run, since a re-execution inherits it."""
    return run.tags.get(COMMAND_TAG) == run.run_id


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
