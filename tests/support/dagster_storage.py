"""Spare the tests the work that Dagster's storage repeats, which is half of a small run's time.

For each event it makes a new SQLAlchemy engine, which compiles every statement again. For each
database it reads all its migration scripts again. Its files and connections stay as they are.
"""

import sqlite3
from functools import cache, partial

import sqlalchemy
from alembic.script import ScriptDirectory
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage

_COMPILED = {}


@cache
def _dialect():
    with sqlalchemy.create_engine("sqlite://").connect() as connection:
        return connection.dialect


def _create_engine(address, poolclass, connect_args=None):
    url = sqlalchemy.make_url(address)
    connect = partial(sqlite3.connect, url.database, **connect_args or {})
    pool = poolclass(lambda: connect(), dialect=_dialect())
    return sqlalchemy.Engine(pool, _dialect(), url, execution_options={"compiled_cache": _COMPILED})


@cache
def install():
    ScriptDirectory.from_config = cache(ScriptDirectory.from_config)
    for module in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
        module.create_engine = _create_engine
