"""Date what a wrong clock wrote, before a back-up's journals join a folder's.

Each archive's numbers prove its own order. Once they share a folder, only times can tell it.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from connectors.errors import BadInput
from connectors.storage.publications import Publication, Publications
from connectors.storage.timeline import (
    SIDE_BY_SIDE,
    TOLERANCE,
    JournalFile,
    believed_times,
    journal_file,
    timeline,
)
from pipelines.etl.folder import DataFolder
from warehouse.wording import moment

Age = Literal["older", "newer"]
"""What the user says of the folder's nights, against the back-up's."""

_APART = SIDE_BY_SIDE + timedelta(seconds=1)


def date_before_merge(
    folder: DataFolder,
    their_names: Iterable[str],
    read_theirs: Callable[[], Publications],
    own_nights: Age | None,
) -> None:
    """The caller holds the writer's lock."""
    folder.journal.seal_all()
    own, publications = folder.journal.sealed(), folder.journal.publications()
    known = {*publications.names(), *(file.name for file in own)}
    sealed = (journal_file(Path(name)) for name in their_names if name.endswith(".jsonl.gz"))
    new = [file for file in sealed if file and file.name not in known]
    if not (own and new) or min(file.number for file in new) > own[-1].ingest_id:
        return
    recorded, now = read_theirs(), datetime.now(UTC)
    dated = recorded.redated() | recorded.placed()
    theirs = [
        file._replace(at=dated.get(file.name, file.at))
        for file in timeline(new, recorded.redated, recorded.placed)
    ]
    began_anew = any(file.number == 1 for file in new)
    if began_anew and theirs[0].at - own[0].at > TOLERANCE and own_nights is None:
        raise BadInput(
            f"nothing was restored, because this folder's first night, {moment(own[0].at)}, is "
            f"dated before the back-up's first, {moment(theirs[0].at)}. If a wrong clock dated "
            "it, set the clock and repeat the command with `--own-nights newer`. If it really is "
            "older, repeat it with `--own-nights older`."
        )
    ahead = _ahead(theirs, now)
    last = max((file.at for file in theirs if file not in ahead), default=own[0].at - _APART)
    behind = [f for f in own if own_nights == "newer" and f.at < last]
    wrong = [*ahead, *behind]
    # As late as they can be, so that nothing seems known sooner than it was.
    following = [file.at for file in own if file.at > last]
    end = min(following, default=max(now, last + (len(wrong) + 1) * _APART))
    placed = {file.name: end - (len(wrong) - n) * _APART for n, file in enumerate(wrong)}
    dated = publications.redated() | dated
    redated = {f.name: f.at for f in (*own, *theirs) if f.at != dated.get(f.name, f.stamp)}
    if placed or redated:
        folder.archive.prepare()
        publications.record(Publication(at=now, ingests=[], redated=redated, placed=placed))


def _ahead(files: Sequence[JournalFile], now: datetime) -> list[JournalFile]:
    """Those that a night at this moment would show to lie in the future."""
    *times, _ = believed_times([*files, files[-1]._replace(at=now)])
    return [f for f, at in zip(files, times, strict=True) if at <= now < f.at - TOLERANCE]
