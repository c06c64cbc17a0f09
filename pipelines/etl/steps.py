"""The job's steps as plain functions. Each takes its lock, finds its input in the data folder and
leaves its output there, so any of them may be repeated, interleaved or run on another machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from connectors.errors import ArchiveError
from kernelrank._disk import write_whole
from pipelines.etl.fetching import snapshot as snapshot
from pipelines.etl.folder import DataFolder
from pipelines.etl.interrupts import interruptible
from pipelines.etl.loading import load_pending, try_load_pending
from pipelines.etl.raw_copies import write_copies
from pipelines.settings import Settings
from pipelines.sources import SOURCES
from warehouse import ingests, ranks
from warehouse.checks import CheckResult, run_checks
from warehouse.errors import WarehouseError
from warehouse.report import render_report
from warehouse.schema import Connection


class BrokenInvariant(WarehouseError):
    def __init__(self, results: list[CheckResult]) -> None:
        self.results = results
        failed = "; ".join(result.describe() for result in results if not result.passed)
        super().__init__(f"nothing was published, because {failed}")


@contextmanager
def draft(folder: DataFolder) -> Iterator[Connection]:
    with interruptible(), folder.lock(), folder.store.write() as connection:
        yield connection


@contextmanager
def latest(folder: DataFolder) -> Iterator[Connection]:
    """The draft if there is one, else what is published, which it would be a copy of."""
    store = folder.store
    with (
        interruptible(),
        folder.lock(),
        store.write() if store.draft.exists() else store.read() as connection,
    ):
        yield connection


def publish(folder: DataFolder) -> list[CheckResult]:
    """Load and rank whatever is left to do, check the draft, and make it the published file."""
    folder.require_journals()
    with folder.lock():
        published = folder.journal.publication_times()
        with draft(folder) as connection:
            for source in SOURCES:
                try_load_pending(connection, folder, source)
            loaded = set(ingests.loaded_journals(connection).values())
            held_back = ingests.held_back_scopes(connection)
            archived = {file.name for file in folder.journal.sealed()}
            if lost := (archived - loaded) & published.keys():
                raise WarehouseError(
                    f"nothing was published, because ingest {min(lost)} would be lost: it was "
                    "published before and cannot be loaded now. `kernelrank rebuild` tells why."
                )
            write_copies(connection, folder)
            ranks.recompute_if_stale(connection)
            results = run_checks(connection)
            # Later than every earlier publication, even if the clock has been set back.
            tick = timedelta(microseconds=1)
            now = max([datetime.now(UTC), *(at + tick for at in published.values())])
            if is_sound := all(result.passed for result in results):
                ingests.set_publication_times(connection, dict.fromkeys(loaded, now) | published)
        if not is_sound:
            folder.store.discard_draft()
            raise BrokenInvariant(results)
        with folder.store.publishing():
            # Before readers see it, so that no answer they get can be given another time later.
            if first_published := loaded - published.keys():
                folder.journal.record_publication(now, first_published, held_back)
    return results


def rebuild(folder: DataFolder, *, accept_loss: bool = False) -> None:
    """Make the warehouse anew from the archive alone."""
    if not (folder.journal.sealed() or folder.journal.unsealed()):
        raise ArchiveError(f"{folder.archive.root} holds no ingest to rebuild from")
    with folder.lock():
        folder.store.refuse_newer_format()
        folder.archive.prepare()
        folder.journal.seal_all()
        folder.journal.index_packs()
        if (lost := folder.journal.lost_ingests()) and not accept_loss:
            raise ArchiveError(
                f"{folder.archive.root} lacks the journal of ingest {', '.join(map(str, lost))}. "
                "Restore it from a back-up, or go on without it by `rebuild --accept-loss`."
            )
        folder.store.begin_draft(empty=True)
        try:
            with interruptible(), folder.store.write(may_grow_large=True) as connection:
                for source in SOURCES:
                    load_pending(connection, folder, source, accept_loss=accept_loss)
            publish(folder)
        finally:
            folder.store.discard_draft()
        finish(folder)


def write_report(folder: DataFolder, settings: Settings | None = None) -> None:
    stale_after_hours = (settings or Settings()).stale_after_hours
    with interruptible(), folder.lock(), folder.store.read() as connection:
        page = render_report(connection, stale_after_hours, kept=folder.store.report_tables)
        write_whole(folder.report, page.encode())


def tidy(folder: DataFolder) -> None:
    # Not at the swap itself: a client may have followed the old link and not yet opened it.
    with folder.lock():
        folder.store.clear_old_generations()


def finish(folder: DataFolder) -> None:
    """What follows a publication."""
    write_report(folder)
    tidy(folder)
