"""The warehouse's files, and how a draft becomes the published one.

    kernelrank.duckdb               a link to the newest generation, for analysts
    warehouse/generations/*.duckdb  the copies for analysts, who may lock or alter them
    warehouse/current.duckdb        the same content, which commands read and drafts start from
    warehouse/draft.duckdb          the only file that is written to, until it is published

Callers of the methods that write hold the data folder's lock.
"""

import logging
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from warehouse import migration, schema
from warehouse.catalog import views
from warehouse.errors import UnreadableWarehouse, WarehouseError
from warehouse.generations import Generations, flush_to_disk, written_aside
from warehouse.schema import Connection

log = logging.getLogger("kernelrank")

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
WRITING = OFFLINE | {"storage_compatibility_version": "v1.0.0"}
_MOST_MEGABYTES = 1100
_declared_ahead: list[Future[bytes]] = []


class Store:
    def __init__(self, data_dir: Path, spell: Callable[[Connection], None] | None = None) -> None:
        """`spell` fills `schema.SPELLINGS` for a reader of an earlier release's file."""
        self._spell = spell
        self.published = data_dir / "kernelrank.duckdb"
        self._folder = data_dir / "warehouse"
        self._generations = Generations(self._folder / "generations", self.published)
        self.current = self._folder / "current.duckdb"
        self.draft = self._folder / "draft.duckdb"
        self.report_tables = self._folder / "report-tables.json"
        # Those who only read may name a copy of the published file in place of a folder.
        self._readable = data_dir if data_dir.is_file() else self.current

    def read(self, *, allow_files: bool = False) -> Connection:
        """The published content, read-only and in UTC. `allow_files` lets SQL write exports."""
        if not self._readable.exists():
            raise WarehouseError(
                f"{self.published.parent} has no warehouse yet. Run `kernelrank ingest`, or "
                "`kernelrank rebuild` if it has an archive, or name another --data-dir. "
                "`kernelrank import` brings your own results."
            )
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(duckdb.connect(config=OFFLINE))
            connection.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
            # This pass takes longer over the deepest views than all the rest of their query.
            connection.execute("SET disabled_optimizers = 'projection_pullup'")
            try:
                is_as_today = _attach_to_read(connection, self._readable)
            except duckdb.Error as error:
                if self._readable != self.current:
                    raise UnreadableWarehouse(
                        f"{self._readable.absolute()} is no kernelrank warehouse: {error}"
                    ) from None
                raise UnreadableWarehouse(f"{error}\n`kernelrank rebuild` makes it anew.") from None
            if is_as_today:
                schema.use(connection, "kernelrank")
            else:
                migration.overlay(connection, "kernelrank")
                if self._spell:
                    self._spell(connection)
            if not allow_files:
                connection.execute("SET enable_external_access = false")
            on_failure.pop_all()
        return connection

    def refuse_newer_format(self) -> None:
        """A file that cannot be opened at all passes, since the archive can replace it."""
        if self.current.exists():
            with suppress(duckdb.Error), duckdb.connect(config=OFFLINE) as connection:
                _attach_to_read(connection, self.current)

    @contextmanager
    def write(self, *, may_grow_large: bool = False) -> Iterator[Connection]:
        """The draft, begun from the published content if there is none."""
        with ExitStack() as stack:
            connection = self._open_draft(stack)
            if not migration.is_declared_as_today(connection, "draft"):
                stack.close()
                self._upgrade_draft()
                connection = self._open_draft(stack)
            schema.use(connection, "draft")
            connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
            # DuckDB fills what it is given, and spills to disk beyond it.
            megabytes = 300 + self.draft.stat().st_size // 10**6
            megabytes = _MOST_MEGABYTES if may_grow_large else min(megabytes, _MOST_MEGABYTES)
            connection.execute(f"SET memory_limit = '{megabytes}MB'")
            # Each checkpoint compresses a table's newest rows anew.
            connection.execute("SET checkpoint_threshold = '192MB'")
            yield connection
            # Closing would hide a failure to write.
            connection.execute("CHECKPOINT")

    def _open_draft(self, stack: ExitStack) -> Connection:
        # Whatever a spoiled file held is loaded again from the archive.
        if self.draft.exists():
            with suppress(duckdb.Error):
                return stack.enter_context(_attached(self.draft))
        if self.current.exists():
            self.begin_draft(empty=False)
            with suppress(duckdb.Error):
                return stack.enter_context(_attached(self.draft))
        self.begin_draft(empty=True)
        return stack.enter_context(_attached(self.draft))

    def begin_draft(self, *, empty: bool) -> None:
        self.discard_draft()
        self._folder.mkdir(parents=True, exist_ok=True)
        with written_aside(self.draft) as partial:
            if empty:
                # Another release may read the same archive into other rows.
                self.report_tables.unlink(missing_ok=True)
                _create_empty(partial)
            else:
                shutil.copyfile(self.current, partial)

    def _upgrade_draft(self) -> None:
        """Into a new file, which keeps nothing that today's declarations lack."""
        with written_aside(self.draft) as partial:
            _create_empty(partial)
            with _attached(partial) as connection:
                connection.execute(f"SET memory_limit = '{_MOST_MEGABYTES}MB'")
                _attach_to_read(connection, self.draft)
                schema.use(connection, "draft")
                migration.copy_rows(connection, "kernelrank")
                connection.execute("CHECKPOINT")

    def discard_draft(self) -> None:
        # The draft goes before its log, so that it never lives on without it.
        self.draft.unlink(missing_ok=True)
        for leftover in self._folder.glob("draft.*"):
            _remove(leftover)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Copy the draft, and swap it in as the block ends. That last part needs no disk space."""
        self._generations.adopt(self.current)
        self.clear_old_generations()
        link = self._generations.prepare_link(self._generations.add(self.draft))
        yield
        self._generations.switch(link)
        self.draft.replace(self.current)
        flush_to_disk(self.published.parent)
        flush_to_disk(self._folder)
        for note in self.kept_notes():
            log.warning("%s", note)

    def clear_old_generations(self) -> None:
        self._generations.clear_old()

    def kept_notes(self) -> list[str]:
        """Where the replaced copies are that hold something of a client's."""
        return [
            f"{copy} is kept, because a client wrote to it while it was {self.published.name}. "
            "Delete it once you have what you need from it."
            for copy in self._generations.kept()
        ]


def _attach_to_read(connection: Connection, path: Path) -> bool:
    """Attached, because connect() would share an older copy that this process has open. Returns
    whether its tables and views are today's."""
    name = schema.literal(str(path.absolute()))
    connection.execute(f"ATTACH {name} AS kernelrank (READ_ONLY, TYPE duckdb)")
    return migration.is_declared_as_today(connection, "kernelrank")


@contextmanager
def _attached(draft: Path) -> Iterator[Connection]:
    """Without a log, since what a kill takes from a draft is loaded again from the archive."""
    with (
        _writable(draft) as path,
        duckdb.connect(config=WRITING | {"temp_directory": f"{path}.tmp"}) as connection,
    ):
        options = "RECOVERY_MODE no_wal_writes, TYPE duckdb"
        name = schema.literal(str(path.absolute()))
        connection.execute(f"ATTACH {name} AS draft ({options})")
        yield connection


def declare_ahead(data_dir: Path) -> None:
    """If the folder will need an empty warehouse, begin one elsewhere. DuckDB takes a second over
    it, in which Python can go on."""
    if not Store(data_dir).current.exists():
        # Here, since the thread would wait for Python's lock after each of their files.
        views(), schema.digest()
        _declared_ahead.append(ThreadPoolExecutor(1).submit(_empty_warehouse))


def _create_empty(path: Path) -> None:
    path.write_bytes(_declared_ahead.pop().result() if _declared_ahead else _empty_warehouse())


def _empty_warehouse() -> bytes:
    with TemporaryDirectory(prefix="kernelrank-") as folder:
        with duckdb.connect(path := Path(folder) / "empty.duckdb", config=WRITING) as connection:
            schema.create(connection)
            connection.execute("CHECKPOINT")
        return path.read_bytes()


@contextmanager
def _writable(path: Path) -> Iterator[Path]:
    """DuckDB takes a `?` in a file's real path for the start of a URL's query, and puts its log
    before that, outside the folder. So there it works on a copy, which then replaces the file."""
    if "?" not in str(path.resolve()):
        yield path
        return
    with TemporaryDirectory(prefix="kernelrank-") as elsewhere:
        copy = Path(elsewhere) / path.name
        if path.exists():
            shutil.copyfile(path, copy)
        yield copy
        with written_aside(path) as returned:
            shutil.copyfile(copy, returned)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
