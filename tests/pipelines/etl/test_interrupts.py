"""An interrupt, a full disk or a lack of memory is never the data's fault."""

import errno
import signal

import duckdb
import pytest

from connectors.errors import BadInput
from pipelines.cli.commands import hosts
from pipelines.etl import steps
from tests.support.interrupting import interrupted_in_a_query
from warehouse import checks

HELD_BACK = "SELECT message FROM notices WHERE kind = 'held_back'"


class Terminated(BaseException):
    """As Dagster's handler raises one of its own."""


def terminate(*_):
    raise Terminated


@pytest.mark.parametrize(
    ("how", "raised"),
    [((), KeyboardInterrupt), ((signal.SIGTERM, terminate), Terminated), ((0,), KeyboardInterrupt)],
)
def test_an_interrupted_run_loads_no_more_and_publishes_nothing(both, site, how, raised):
    site.enter(1, 1, 0.01)
    with interrupted_in_a_query(*how), pytest.raises(raised):
        both.ingest()
    assert not both.folder.store.published.exists()
    with steps.draft(both.folder) as connection:
        assert connection.execute("FROM ingest_log").fetchall() == []
    steps.publish(both.folder)
    assert both.column(HELD_BACK) == []
    assert both.value("SELECT count(*) FROM runs") == 5


def test_a_command_that_is_interrupted_in_a_query_ends_quietly(both):
    both.ingest()
    with interrupted_in_a_query(at=(hosts, "rows_as_dicts")):
        result = both.invoke("hosts")
    assert (result.exit_code, result.stderr.strip()) == (1, "Aborted!")


def disguised(cause):
    error = BadInput("it is not JSON")
    error.__context__ = cause
    return error


@pytest.mark.parametrize(
    "shortage",
    [
        RuntimeError("can't start new thread"),
        duckdb.TransactionException(
            "TransactionContext Error: Failed to commit: failed to allocate data of size 256 KiB"
        ),
        disguised(MemoryError()),
    ],
)
def test_a_lack_of_memory_holds_nothing_back(sol, site, monkeypatch, shortage):
    def run_short(*_):
        raise shortage

    site.enter(1, 1, 0.01)
    with monkeypatch.context() as patch:
        patch.setattr(checks, "require_sound", run_short)
        assert sol.ingest() == ["cannot be loaded: there is not enough memory"]
    steps.publish(sol.folder)
    assert sol.column(HELD_BACK) == []
    assert sol.value("SELECT count(*) FROM runs") == 1


def test_nights_that_do_not_fit_in_memory_at_once_are_loaded_one_by_one(sol, site, monkeypatch):
    require_sound = checks.require_sound

    def run_short_of_many(connection, ingest_ids):
        if len(ingest_ids) > 1:
            raise MemoryError
        require_sound(connection, ingest_ids)

    for user in (1, 2):
        site.enter(1, user, 0.01)
        sol.ingest()
    published = sol.tables("record_history", "changes")
    monkeypatch.setattr(checks, "require_sound", run_short_of_many)
    sol.rebuild()
    assert sol.tables(*published) == published


def test_a_full_disk_holds_nothing_back(sol, site, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    site.enter(1, 1, 0.01)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(checks, "require_sound", fill)
        sol.ingest()
    steps.publish(sol.folder)
    assert sol.value("SELECT count(*) FROM runs") == 1
