"""The snapshot step. A command starts every source's at once, each in a process of its own."""

import multiprocessing
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection

from connectors.errors import ConnectorError, FetchError
from connectors.journal import Snapshot
from connectors.network.addresses import without_login, without_secrets
from connectors.source import Source
from connectors.storage.disk import is_disk_fault
from connectors.storage.timeline import JournalFile
from connectors.workers.pool import serve
from pipelines.etl.sample import sample_upstreams
from pipelines.etl.verifying import known_damage
from pipelines.settings import Settings
from pipelines.sources import enabled_sources

_under_way: dict[str, Connection] = {}


def snapshot(settings: Settings, source: Source) -> Snapshot:
    """Fetch and archive. What cannot be fetched is journalled, not raised."""
    journal = settings.folder().journal
    if source.name not in _under_way:
        return journal.read(_fetch(settings, source))
    with _under_way.pop(source.name) as link, suppress(EOFError):
        if isinstance(outcome := link.recv(), Exception):
            raise outcome
        return journal.read(outcome)
    # What it got is kept, as an interrupted ingest before this one.
    with journal.record(source.name, "unknown"):
        raise FetchError("the process that was fetching it died; is the memory full?")
    return journal.read(journal.sealed(source.name)[-1])


def _fetch(settings: Settings, source: Source) -> JournalFile:
    assert source.upstream is not None
    folder = settings.folder()
    upstreams = (
        sample_upstreams(settings, [source.name]) if folder.is_sample else nullcontext(settings)
    )
    with folder.journal.turn(source.name), upstreams as settings:
        address = without_login(source.upstream.address(settings))
        with folder.journal.record(source.name, address) as recorder:
            recorder.damaged_packs = known_damage(folder)
            try:
                source.upstream.fetch(recorder, settings)
            except Exception as error:
                if is_disk_fault(error):
                    raise
                is_explained = isinstance(error, ConnectorError | OSError)
                said = str(error) if is_explained else repr(error)
                raise FetchError(
                    without_secrets(said, source.upstream.address(settings))
                ) from error
        return folder.journal.sealed(source.name)[-1]


@contextmanager
def head_start(settings: Settings) -> Iterator[None]:
    """Fetch side by side, while this process goes on. `snapshot` then waits for the outcome."""
    context, processes = multiprocessing.get_context("fork"), []
    # Forking is safe only without other threads.
    for source in enabled_sources(settings) if threading.active_count() == 1 else ():
        _under_way[source.name], theirs = context.Pipe(duplex=False)
        with theirs:
            arguments = (theirs, os.getpid(), settings, source)
            processes.append(context.Process(target=_fetch_for, args=arguments))
            processes[-1].start()
    try:
        yield
    finally:
        _under_way.clear()
        for process in processes:
            process.kill()
            process.join()


def _fetch_for(parent: Connection, parent_id: int, settings: Settings, source: Source) -> None:
    serve(parent_id)
    try:
        parent.send(_fetch(settings, source))
    except Exception as error:
        parent.send(error)
