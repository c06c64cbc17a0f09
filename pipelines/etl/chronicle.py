"""The archive's record of publications, set against the published warehouse and the clock."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import duckdb

from connectors.archive import Damaged
from connectors.errors import BadInput
from connectors.storage.publications import Publication, is_too_early, passed_over, settled
from connectors.storage.timeline import TOLERANCE, JournalFile
from pipelines.etl.folder import DataFolder
from warehouse import ingests
from warehouse.errors import WarehouseError
from warehouse.wording import moment

log = logging.getLogger("kernelrank")

_TICK = timedelta.resolution


class Shown(NamedTuple):
    """What the published warehouse says of its journals."""

    times: dict[str, datetime]
    held_back: dict[str, list[str]]


def time_of(journal: str) -> str:
    """The name of that loss."""
    return f"time of {journal}"


def shown_by(folder: DataFolder) -> Shown | None:
    with suppress(WarehouseError, duckdb.Error), folder.store.read() as connection:
        return Shown(ingests.publication_times(connection), ingests.held_back_scopes(connection))
    return None


class Chronicle:
    """As it stands when this is made. Only the holder of the writer's lock may change it."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        # A file names only what was written before it, so this order is safe during an ingest.
        self.shown = shown_by(folder)
        self.publications = folder.journal.publications()
        self.files = folder.journal.sealed()

    def times(self) -> dict[str, datetime]:
        return self.publications.times(self.files)

    def lost_journals(self) -> list[str]:
        """Their names, or only their numbers if nothing tells more."""
        named = {*self.publications.names(), *(self.shown.times if self.shown else ())}
        lost = named - {file.name for file in self.files}
        ids = {file.ingest_id for file in self.files}
        gaps = {f"{number:06}" for number in set(range(1, max(ids, default=0))) - ids}
        # After a merge, the gap that a journal leaves may come later than its number.
        for name in sorted(lost):
            gaps.discard(min((gap for gap in gaps if gap >= name[:6]), default=""))
        return sorted(lost | gaps)

    def remakable(self) -> list[Publication]:
        """The lost publications that the warehouse still knows."""
        if self.shown is None:
            return []
        times, found = self.times(), dict[datetime, Publication]()
        # Where it shows the time of a later publication, that was a guess.
        guessed, accepted = settled(times, self.files), self.publications.accepted_losses()
        for name in (file.name for file in self.files):
            if not (at := self.shown.times.get(name)) or at == guessed.get(name):
                continue
            # An accepted guess does not stand for a true time that has been shown since.
            if name not in times or (time_of(name) in accepted and at < guessed[name]):
                publication = found.setdefault(at, Publication(at=at, ingests=[]))
                publication.ingests.append(name)
                if name in self.shown.held_back:
                    publication.held_back[name] = self.shown.held_back[name]
        return list(found.values())

    def undated(self) -> list[JournalFile]:
        """The journals that were published, though nothing tells when."""
        known = {name: each.at for each in self.remakable() for name in each.ingests}
        return passed_over(self.times() | known, self.files)

    def mend(self) -> None:
        for publication in self.remakable():
            self.publications.record(publication)
            path = self.publications.path_at(publication.at)
            log.warning("%s was lost or damaged, and is made again from the warehouse", path)
        if self.shown and not self.undated():
            for path in set(self.publications.damaged) - self.publications.by_path.keys():
                aside = path.rename(f"{path}.damaged")
                log.warning("%s is damaged but not needed, and is now %s", path, aside.name)
            self.publications.damaged.clear()

    def accept_guesses(self) -> None:
        """Date what has lost its publication by the next one, until the true one is restored."""
        guessed = settled(self.times(), self.files)
        for file in self.undated():
            self.publications.record(Publication(at=guessed[file.name], ingests=[file.name]))

    def correct_times(self) -> None:
        """Date anew what a wrong clock published. The earliest possible record is the valid one."""
        times, horizon = self.times(), max([datetime.now(UTC), *(f.at for f in self.files)])
        wrong: dict[datetime, list[JournalFile]] = {}
        for file in self.files:
            at = times.get(file.name)
            is_redated = file.at != file.stamp
            if at and (at - horizon > TOLERANCE or (is_redated and is_too_early(at, file))):
                wrong.setdefault(at, []).append(file)
        for was, files in wrong.items():
            before = (times.get(file.name) for file in self.files[: self.files.index(files[0])])
            at = (
                max([*map(self._end_of, files), *(t for t in before if t and t <= horizon)]) + _TICK
            )
            self._rewind_watches(was, at)
            self.publications.record(Publication(at=at, ingests=[file.name for file in files]))
            times |= {file.name: at for file in files}
            log.warning("a wrong clock dated a night %s; it is now %s", moment(was), moment(at))

    def _end_of(self, file: JournalFile) -> datetime:
        with suppress(Damaged):
            return self._folder.journal.read(file).finished_at or file.at
        return file.at

    def _rewind_watches(self, was: datetime, at: datetime) -> None:
        """Or they would have no news until that day."""
        from pipelines.etl.host_watch import HostWatch
        from pipelines.etl.watching import editing_watches, read_watches

        with suppress(BadInput):  # the step that tells them reports it
            if read_watches(self._folder.path):
                with editing_watches(self._folder.path) as watches:
                    for watch in watches:
                        if not isinstance(watch, HostWatch) and watch.told_until == was:
                            watch.told_until = at

    def next_publication(
        self,
        loaded: Collection[str],
        held_back: Mapping[str, list[str]],
        losses: Sequence[str] = (),
        recovered: Collection[str] = (),
    ) -> Publication:
        """With only what the archive does not say yet."""
        times, redated = self.times(), self.publications.redated()
        held_before = self.publications.held_back_scopes()
        undated = {file.name for file in self.undated()}
        # Later than every earlier publication, even if the clock has been set back.
        earlier = [*(at + _TICK for at in times.values()), *(file.at for file in self.files[-1:])]
        at = max([datetime.now(UTC), *earlier])
        # A file of its own, since `lapsed` goes by their names.
        while self.publications.path_at(at) in self.publications.by_path:
            at += _TICK
        return Publication(
            at=at,
            ingests=sorted({*loaded} - times.keys() - undated),
            held_back={
                name: scopes
                for name, scopes in held_back.items()
                if not {*scopes} <= {*held_before.get(name, ())}
            },
            redated={f.name: f.at for f in self.files if f.at != redated.get(f.name, f.stamp)},
            lost=sorted({*losses}),
            lapsed=self.publications.lapsing(recovered, loaded, held_back),
        )

    def times_after(self, publication: Publication) -> dict[str, datetime]:
        times = dict.fromkeys(publication.ingests, publication.at) | self.times()
        return settled(times, self.files)
