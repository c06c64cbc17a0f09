"""Carry journalled ingests from the archive, through their connector, into the warehouse."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial

import duckdb

from connectors.archive import WAY_OUT, Damaged
from connectors.batch import Batch, Fold
from connectors.errors import ArchiveError, ConnectorError
from connectors.journal import Snapshot
from connectors.local.imports import is_unfinished
from connectors.rows import Credit
from connectors.source import Source
from connectors.storage.disk import is_disk_fault
from connectors.storage.publications import Publications
from connectors.storage.timeline import JournalFile
from connectors.workers.changes import changes_of
from connectors.workers.progress import with_progress
from pipelines.etl.folder import DataFolder
from pipelines.etl.hold_back import Held, find_culprits
from pipelines.etl.interrupts import interruptible
from pipelines.etl.passes import passes
from pipelines.etl.shelf import Shelf, clear_shelf, has_shelf
from pipelines.etl.table_loading import load_files
from pipelines.etl.verifying import mend_indexes
from pipelines.sources import BY_NAME, IMPORTS
from warehouse import checks, ingests
from warehouse.ingests import HELD_BACK
from warehouse.load import Ingest, Load
from warehouse.recall import Recall
from warehouse.schema import Connection, transaction
from warehouse.wording import moment

log = logging.getLogger("kernelrank")

_WORTH_RETRYING = (OSError, MemoryError, ImportError, duckdb.OutOfMemoryException)
"""The machine's faults. The ingest is not held back, but waits with its source's later ones."""
_NO_MEMORY = re.compile(
    r"can't start new thread|Not enough memory|Resource temporarily unavailable"
    r"|[\w ]*(Error: )?(Failed to commit: )?(std::bad_alloc|MemoryError|[Ff]ailed to allocate"
    r"|could not allocate|failed to pin block|Allocation failure)"
)
"""How the messages begin with which Python, orjson and DuckDB tell of it in other exceptions."""
_UNFINISHED = (
    "the import of {} did not finish. Repeat it, or see `kernelrank import list` and remove it"
)


def is_outdated(connection: Connection, sealed: Sequence[JournalFile]) -> bool:
    """Whether the archive has all that was loaded, but puts it in another order or time."""
    by_name, starts = {file.name: file for file in sealed}, ingests.start_times(connection)
    loaded = ingests.loaded_journals(connection)
    if not starts.keys() <= by_name.keys():
        return False
    newest = {by_name[name].source: by_name[name].ingest_id for _, name in sorted(loaded.items())}
    return (
        any(by_name[name].ingest_id != ingest_id for ingest_id, name in loaded.items())
        or any(by_name[name].at != at for name, at in starts.items())
        or any(f.name not in starts and f.ingest_id < newest.get(f.source, 0) for f in sealed)
    )


def has_unfinished(connection: Connection, folder: DataFolder) -> bool:
    """Whether an import that failed after its load has left its rows in the draft."""
    waiting = {name for name, at in ingests.publication_times(connection).items() if at is None}
    waiting -= ingests.held_back_scopes(connection).keys()
    files = [file for file in folder.journal.sealed(IMPORTS.name) if file.name in waiting]
    with suppress(ArchiveError):
        return any(
            is_unfinished(f, folder.journal.read(f), folder.journal.publications) for f in files
        )
    return False


def load_pending(
    connection: Connection, folder: DataFolder, *sources: Source, accept_loss: bool = False
) -> None:
    """Load the ingests that the draft lacks, up to the sources' newest. Raises what stops one."""
    names = [source.name for source in sources]
    for error in _load_in_order(connection, folder, names, accept_loss).values():
        raise error


def try_load_pending(connection: Connection, folder: DataFolder, *sources: Source) -> None:
    """A source that cannot be loaded is marked as failing, so that the others still publish."""
    names = [source.name for source in sources]
    stopped = _load_in_order(connection, folder, names, accept_loss=False)
    for name in names:
        error = stopped.get(name)
        ingests.set_load_fault(connection, name, f"cannot be loaded: {error}" if error else None)


def _load_in_order(
    connection: Connection, folder: DataFolder, sources: Sequence[str], accept_loss: bool
) -> dict[str, Exception]:
    """Earlier ingests of other sources come along, since one source may relay another's results
    and a rebuild must meet them in the same order. Returns what stopped a source, by its name."""
    folder.journal.seal_all()
    loaded, sealed = ingests.loaded_journals(connection), folder.journal.sealed()
    if lost := set(loaded.values()) - {file.name for file in sealed}:
        fault = f"lacks the journal of ingest {min(lost)}, which the warehouse holds"
        return dict.fromkeys(sources, ArchiveError(f"{folder.archive.root} {fault}. {WAY_OUT}"))
    if is_outdated(connection, sealed):
        return dict.fromkeys(
            sources, ArchiveError("the archive changed during the load; try again")
        )
    pending = [file for file in sealed if file.ingest_id not in loaded and file.source in BY_NAME]
    newest = max((file.ingest_id for file in pending if file.source in sources), default=0)
    publications = cache(folder.journal.publications)
    stopped: dict[str, Exception] = {}
    due = [file for file in pending if file.ingest_id <= newest]
    with ExitStack() as afterwards:
        for source in {*sources, *(file.source for file in due)}:
            afterwards.callback(clear_shelf, folder, source)
        for files in with_progress(passes(due, sealed, publications), "loading"):
            if (source := files[0].source) not in stopped:
                try:
                    _Loader(connection, folder, source, publications, accept_loss).load(files)
                except (ArchiveError, *_WORTH_RETRYING) as error:
                    if is_disk_fault(error):
                        raise
                    stopped[source] = error
    return stopped


class _Loader:
    """Of one source. It loads and checks in one transaction, so a fault leaves nothing behind."""

    def __init__(
        self,
        connection: Connection,
        folder: DataFolder,
        source: str,
        publications: Callable[[], Publications],
        accept_loss: bool,
    ) -> None:
        self._connection, self._folder, self._source = connection, folder, BY_NAME[source]
        self._publications, self._accept_loss = publications, accept_loss
        self._connector = self._source.connector
        self._memory = Recall(connection, source, self._connector.other_sources)

    def load(self, files: Sequence[JournalFile]) -> None:
        """All at once, or if that fails each by itself, so that only the faulty is held back."""
        if len(files) > 1:
            log.info("%s: loading %d snapshots at once", self._source.name, len(files))
            try:
                cause = self._fault_of([*map(self._folder.journal.read, files)], keep=True)
            except (ArchiveError, MemoryError, ChildProcessError) as error:
                cause = str(error)
            if not cause:
                return
            log.info("%s: loading them one by one instead, since %s", self._source.name, cause)
        for file in files:
            self._load_alone(file)

    def _load_alone(self, file: JournalFile) -> None:
        cause = None
        try:
            snapshot = self._folder.journal.read(file)
        except ArchiveError as error:
            snapshot = Snapshot(file.ingest_id, file.source, file.name, "unknown", file.at, file.at)
            cause = str(error)
        if is_unfinished(file, snapshot, self._publications):
            self._hold_back_whole(snapshot, _UNFINISHED.format(snapshot.address))
            return
        log.info("%s: loading the snapshot of %s", file.source, moment(snapshot.started_at))
        if not (cause := cause or self._fault_of([snapshot], keep=True)):
            return
        found = None
        if self._connector.has_independent_captures:
            found = find_culprits(snapshot, cause, lambda some: self._fault_of([some]))
        rest, held = found or (None, [Held(file.source, cause)])
        for scope, cause in held:
            if not self._may_hold_back(snapshot, scope):
                advice = " (`rebuild --accept-loss` goes on without what fails)"
                raise ArchiveError(
                    f"ingest {file.ingest_id} was published before, and now {cause}"
                    + ("" if WAY_OUT in cause else advice)
                )
        if rest is None or self._fault_of([rest], held, keep=True):
            self._hold_back_whole(snapshot, held[0].cause)

    def _hold_back_whole(self, snapshot: Snapshot, cause: str) -> None:
        with transaction(self._connection):
            self._begin([snapshot], [Held(snapshot.source, cause)]).finish()

    def _may_hold_back(self, snapshot: Snapshot, scope: str) -> bool:
        """What was once published is only given up with the user's consent."""
        if self._accept_loss:
            return True
        held = self._publications().held_back_scopes().get(snapshot.name)
        return held is None or snapshot.source in held or scope in held

    def _fault_of(
        self, snapshots: Sequence[Snapshot], held: Sequence[Held] = (), *, keep: bool = False
    ) -> str | None:
        connection = self._connection
        try:
            with _shortages_named(), interruptible(), transaction(connection, commit=keep):
                load = self._begin(snapshots, held)
                self._normalize(snapshots, load)
                load.finish()
                checks.require_sound(connection, [each.ingest_id for each in snapshots])
        except (*_WORTH_RETRYING, duckdb.OperationalError, duckdb.FatalException):
            raise
        except Damaged as error:
            if mend_indexes(self._folder):
                return self._fault_of(snapshots, held, keep=keep)
            return str(error)
        except (ConnectorError, checks.UnsoundIngest) as error:
            return str(error)
        except Exception as error:
            log.debug("%s could not be loaded", self._source.name, exc_info=True)
            return f"it cannot be loaded: {error!r}"
        return None

    def _normalize(self, snapshots: Sequence[Snapshot], load: Load) -> None:
        folder, memory, normalize = self._folder, self._memory, self._connector.normalize
        if isinstance(normalize, Fold):
            for changes in normalize.normalize(snapshots, folder.archive, memory):
                load.apply(*changes)
            return
        [snapshot] = snapshots
        shelf = Shelf(folder, snapshot, memory) if has_shelf(folder, snapshot.source) else None
        for batch in normalize(snapshot, folder.archive, memory):
            load.apply(*changes_of([(snapshot.ingest_id, batch)]))
            if batch.files:
                may_hold_back = partial(self._may_hold_back, snapshot)
                load_files(batch.files, load, folder, memory, shelf, may_hold_back)
            del batch  # or it would stay in memory while the next is made

    def _begin(self, snapshots: Sequence[Snapshot], held: Sequence[Held]) -> Load:
        """With the credits, and what is to be said of each fetch."""
        connector, source = self._connector, self._source.name
        logged = [
            Ingest(
                s.ingest_id,
                source,
                s.name,
                s.address,
                s.started_at,
                s.finished_at,
                json.dumps(s.facts),
            )
            for s in snapshots
        ]
        load = Load(self._connection, logged, self._source.loss_rule)
        for name, credit in {source: connector.credit, **connector.other_sources}.items():
            credited = Batch(source=name)
            shown = _invented(credit) if self._folder.is_sample else credit
            credited.replace("source_history", name, [shown])
            load.apply(*changes_of([(snapshots[0].ingest_id, credited)]))
        load.apply(*changes_of((each.ingest_id, _about(each, held)) for each in snapshots))
        return load


def _about(snapshot: Snapshot, held: Sequence[Held]) -> Batch:
    about, source = Batch(), snapshot.source
    for message in snapshot.failures:
        about.fail("fetch", source, message)
    if snapshot.finished_at is None:
        about.fail("interrupted", source, "the fetch was interrupted; what it got is kept")
    for scope, cause in held:
        subject = "the ingest" if scope == source else scope
        about.fail(HELD_BACK, scope, f"{subject} is held back: {cause}")
    return about


@contextmanager
def _shortages_named() -> Iterator[None]:
    """A lack of memory leaves the block as MemoryError, whatever was made of it inside."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause is not None:
            is_shortage = isinstance(cause, MemoryError | duckdb.OutOfMemoryException)
            if is_shortage or _NO_MEMORY.match(str(cause)):
                raise MemoryError("there is not enough memory") from error
            cause = cause.__cause__ or cause.__context__
        raise


def _invented(credit: Credit) -> Credit:
    return credit._replace(
        title=f"Invented sample in the form of {credit.title}",
        publisher="kernelrank",
        licence="MIT; every name and figure is invented",
    )
