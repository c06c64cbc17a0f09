"""Spare the tests DuckDB's fixed costs, which far outweigh their few rows.

Declaring the schema takes a second, and starting an instance and opening a file take longer than
most queries. So within a test's process all three are reused. A test marked `plain_duckdb` and a
test of real data reuse no instance and no open file.
"""

import os
import shutil
from contextlib import contextmanager, suppress
from itertools import count

import duckdb

from warehouse import store

SMALL = {
    "threads": 1,
    "default_block_size": 16384,
    "force_compression": "uncompressed",
    "disabled_optimizers": "projection_pullup",
}
_MOST_READERS = 3
_SESSION_SETTINGS = ("TimeZone", "search_path", "enable_progress_bar")
_ATTACHED = (
    "SELECT database_name FROM duckdb_databases() WHERE NOT internal AND database_name <> 'memory'"
)
_connect, _read, _empty_warehouse = duckdb.connect, store.Store.read, store._empty_warehouse


def _identity(path):
    status = path.stat()
    return path.absolute(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Databases:
    def __init__(self):
        self.is_plain = True
        self.folder, self._numbers = None, count()
        self._spare_writers, self._readers = [], {}
        self._analyst = self._analysed = None

    def install(self, folder):
        self.folder = folder
        duckdb.connect, store._empty_warehouse = self._connect, self.empty_warehouse
        store.Store.read = lambda own, **options: self._read(own, **options)

    def empty_warehouse(self):
        template = self.folder / f"{'plain' if self.is_plain else 'small'}.duckdb"
        if not template.exists():
            (partial := template.with_suffix(f".{os.getpid()}")).write_bytes(_empty_warehouse())
            partial.replace(template)
        return template.read_bytes()

    @contextmanager
    def published(self, path):
        """As an analyst opens it. A copy stays open, so that the file itself is never locked."""
        path = path.resolve()
        if self.is_plain or not path.exists() or path.with_suffix(".duckdb.wal").exists():
            with duckdb.connect(path, read_only=True) as connection:
                yield connection
            return
        self._analyst = self._analyst or _connect(config=SMALL)
        if self._analysed != (identity := _identity(path)):
            self._analysed = None
            copy = shutil.copyfile(path, self.folder / f"{next(self._numbers)}.duckdb")
            self._analyst.execute("DETACH DATABASE IF EXISTS kernelrank")
            self._analyst.execute(f"ATTACH '{copy}' AS kernelrank (READ_ONLY)")
            copy.unlink()
            self._analysed = identity
        with self._analyst.cursor() as connection:
            yield connection.execute("USE kernelrank")

    def _connect(self, database=":memory:", read_only=False, config=None):
        config = config or {}
        if database != ":memory:":
            # The test may be about to write to a file that one of them holds.
            self._readers.clear()
        if self.is_plain:
            return _connect(database, read_only, config)
        if database == ":memory:" and "temp_directory" in config:
            return self._writer(SMALL | config)
        return _connect(database, read_only, SMALL | config)

    @contextmanager
    def _writer(self, config):
        """A new connection to an instance on which nothing is attached and nothing has failed."""
        instance = None
        # One that has spilled to disk cannot move its temporary folder.
        with suppress(IndexError, duckdb.Error):
            spare = self._spare_writers.pop()
            instance = spare.execute("SET temp_directory = ?", [config["temp_directory"]])
        instance = instance or _connect(config=config)
        try:
            with instance.cursor() as connection:
                yield connection
            for (name,) in instance.execute(_ATTACHED).fetchall():
                instance.execute(f"DETACH {name}")
        except BaseException:
            instance.close()
            raise
        self._spare_writers.append(instance)

    def _read(self, own, *, allow_files=False):
        if self.is_plain or allow_files or not own.current.exists():
            return _read(own, allow_files=allow_files)
        return self._reader(own)

    @contextmanager
    def _reader(self, own):
        """A new connection to the instance that the store opened, while the file is the same."""
        key = _identity(own.current)
        instance, session = reader = self._readers.pop(key, None) or _opened(own)
        with instance.cursor() as connection:
            yield connection.execute(session)
        # Not one to which something has been attached, such as the past.
        if len(instance.execute(_ATTACHED).fetchall()) == 1:
            self._readers = dict([*self._readers.items(), (key, reader)][-_MOST_READERS:])


def _opened(own):
    """The store's connection, and the statements that set another one up alike."""
    instance = _read(own)
    asked = ", ".join(f"current_setting('{name}')" for name in _SESSION_SETTINGS)
    [values] = instance.execute(f"SELECT {asked}").fetchall()
    settings = zip(_SESSION_SETTINGS, values, strict=True)
    return instance, "; ".join(f"SET {name} = '{value}'" for name, value in settings)


DATABASES = Databases()
