"""The job's steps as plain functions. Each takes its lock, finds its input in the data folder and
leaves its output there, so any of them may be repeated, interleaved or run on another machine."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from connectors.errors import ArchiveError
from connectors.storage.disk import write_whole
from pipelines.etl.chronicle import Chronicle
from pipelines.etl.fetching import snapshot as snapshot
from pipelines.etl.folder import DataFolder
from pipelines.etl.interrupts import interruptible
from pipelines.etl.loading import has_unfinished, is_outdated, load_pending, try_load_pending
from pipelines.etl.shelf import clear_shelf
from pipelines.etl.spelling import spell
from pipelines.etl.verifying import Survey
from pipelines.settings import Settings
from pipelines.sources import SOURCES
from warehouse import ingests, ranks
from warehouse.analysis.steps import store_steps
from warehouse.checks import CheckResult, run_checks
from warehouse.errors import WarehouseError
from warehouse.schema import Connection

log = logging.getLogger("kernelrank")
_OPENING_SECONDS = 0.1


class BrokenInvariant(WarehouseError):
    def __init__(self, results: list[CheckResult]) -> None:
        self.results = results
        failed = "; ".join(result.describe() for result in results if not result.passed)
        super().__init__(f"nothing was published, because {failed}")


@contextmanager
def draft(folder: DataFolder) -> Iterator[Connection]:
    """It is begun anew if the archive's past is no longer the one that it holds."""
    with interruptible(), folder.lock():
        folder.journal.seal_all()
        folder.drop_failed_import()
        with folder.store.write() as connection:
            is_stale = is_outdated(connection, folder.journal.sealed())
            is_stale = is_stale or has_unfinished(connection, folder)
            is_empty = not ingests.loaded_journals(connection)
            if (is_stale or is_empty) and folder.journal.publications().by_path:
                _check_the_past(Survey(folder))
            if not is_stale:
                yield connection
                return
        log.info("the archive's past has changed, so all its nights are loaded again")
        Chronicle(folder).mend()
        folder.store.begin_draft(empty=True)
        with folder.store.write(may_grow_large=True) as connection:
            yield connection


def _check_the_past(survey: Survey, *, accept_loss: bool = False) -> None:
    """Before all nights are loaded anew. The load refuses for itself where it needs a damaged
    file. These it would not notice."""
    if not accept_loss and (missing := [each for each in survey.missing() if each.losses]):
        raise ArchiveError("\n".join(map(str, missing)))
    if not survey.chronicle.shown and (unpublished := ", ".join(map(str, survey.unpublished()))):
        log.warning(
            "no publication dates ingest %s, so it counts from now. If it was published before, "
            "`kernelrank restore URL` brings its date back",
            unpublished,
        )


def publish(
    folder: DataFolder,
    accepted_losses: Sequence[str] = (),
    after_load: Callable[[Connection], None] = lambda _: None,
    before_swap: Callable[[], None] = lambda: None,
) -> list[CheckResult]:
    """Load and rank whatever is left to do, check the draft, and make it the published file."""
    folder.require_journals()
    with folder.lock():
        with draft(folder) as connection:
            try_load_pending(connection, folder, *SOURCES)
            after_load(connection)
            chronicle = Chronicle(folder)
            chronicle.mend()
            chronicle.correct_times()
            loaded = set(ingests.loaded_journals(connection).values())
            archived = {file.name for file in chronicle.files}
            if lost := (archived - loaded) & chronicle.times().keys():
                raise WarehouseError(
                    f"nothing was published, because ingest {min(lost)} would be lost: it was "
                    "published before and cannot be loaded now. `kernelrank rebuild` tells why."
                )
            spell(connection)
            ranks.recompute_if_stale(connection)
            store_steps(connection)
            results = run_checks(connection)
            held_back = ingests.held_back_scopes(connection)
            back = Survey(folder).recovered() if chronicle.publications.accepted_losses() else ()
            news = chronicle.next_publication(loaded & archived, held_back, accepted_losses, back)
            if is_sound := all(result.passed for result in results):
                ingests.set_publication_times(connection, chronicle.times_after(news))
        if not is_sound:
            folder.store.discard_draft()
            raise BrokenInvariant(results)
        with folder.store.publishing():
            before_swap()
            folder.archive.prepare()
            # Before readers see it, so that no answer they get can be given another time later.
            if news.ingests or news.held_back or news.redated or news.lost or news.lapsed:
                chronicle.publications.record(news)
    return results


def rebuild(folder: DataFolder, *, accept_loss: bool = False) -> None:
    """Make the warehouse anew from the archive alone."""
    if not (folder.journal.sealed() or folder.journal.unsealed()):
        raise ArchiveError(
            f"{folder.archive.root} holds no ingest to rebuild from. Bring it back with "
            "`kernelrank restore URL`, or begin anew with `kernelrank ingest`."
        )
    with folder.lock():
        folder.store.refuse_newer_format()
        folder.drop_failed_import()
        folder.journal.seal_all()
        survey = Survey(folder)
        _check_the_past(survey, accept_loss=accept_loss)
        lost = survey.mend(survey.everything())
        survey.remember()
        for source in SOURCES:
            clear_shelf(folder, source.name)
        folder.store.begin_draft(empty=True)
        try:
            with interruptible(), folder.store.write(may_grow_large=True) as connection:
                load_pending(connection, folder, *SOURCES, accept_loss=accept_loss)
            publish(folder, [loss for damage in lost for loss in damage.losses if accept_loss])
        finally:
            folder.store.discard_draft()
        chronicle = Chronicle(folder)
        chronicle.accept_guesses()
        chronicle.mend()
        for damage in lost:
            log.warning("%s", f"going on without {damage.path}" if accept_loss else damage)
        finish(folder)


def write_report(folder: DataFolder, settings: Settings | None = None) -> None:
    from pipelines.report import render_report  # Here, since an import writes none.

    stale_after_hours = (settings or Settings()).stale_after_hours
    with interruptible(), folder.lock(), folder.store.read() as connection:
        page = render_report(connection, stale_after_hours, kept=folder.store.report_tables)
        write_whole(folder.report, page.encode())


def tidy(folder: DataFolder) -> None:
    # A client may have followed the old link, and not yet opened its copy.
    time.sleep(_OPENING_SECONDS)
    with folder.lock():
        folder.store.clear_old_generations()


def finish(folder: DataFolder) -> None:
    """What follows a night's publication."""
    write_report(folder)
    tidy(folder)
