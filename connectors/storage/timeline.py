"""The order and the times of an archive's journals, worked out from their names.

A name never changes, so two archives merge by putting their files in one folder. It holds a number,
which is one more than the count of journals that the writer knew, and the time on its clock.
Numbers give the order wherever they can. Where two archives have used the same ones, times do.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from connectors.storage.disk import files_in

STEM = r"(?P<stem>(?P<stamp>\d{8}T\d{12})Z(?:-[0-9a-f]+)?_(?P<source>[\w-]+))"
_NAME = re.compile(rf"(?P<name>(?P<number>\d{{6}})_{STEM})\.jsonl(\.gz)?")

TOLERANCE = timedelta(days=1)
"""A clock that is wrong by less is left as it is."""
SIDE_BY_SIDE = timedelta(seconds=2)
_STEP = timedelta(milliseconds=1)


class JournalFile(NamedTuple):
    ingest_id: int
    """Its place in the order of loading. That is its number, unless archives were merged."""
    source: str
    name: str
    path: Path
    number: int
    stamp: datetime
    """When it began, by the writer's clock."""
    at: datetime
    """When it is taken to have begun."""

    @property
    def stem(self) -> str:
        """The name without the number, which is also its pack's."""
        return self.name.partition("_")[2]


def journal_file(path: Path) -> JournalFile | None:
    """None for a stray file."""
    if (found := _NAME.fullmatch(path.name)) is None:
        return None
    try:
        stamp = datetime.fromisoformat(f"{found['stamp'][:15]}.{found['stamp'][15:]}")
    except ValueError:
        return None
    number, at = int(found["number"]), stamp.replace(tzinfo=UTC)
    return JournalFile(number, found["source"], found["name"], path, number, at, at)


def journal_files(folder: Path, ending: str) -> list[JournalFile]:
    return sorted(filter(None, (_journal_at(each.path) for each in files_in(folder, ending))))


@cache  # A command lists the journals many times, and there is one for each import.
def _journal_at(path: str) -> JournalFile | None:
    return journal_file(Path(path))


def timeline(
    files: Iterable[JournalFile],
    redated: Callable[[], Mapping[str, datetime]],
    placed: Callable[[], Mapping[str, datetime]] = dict,
) -> list[JournalFile]:
    """In the order of loading. `redated` gives the corrections made before any merge, which later
    nights may revise. `placed` gives the times that a merge has put in place of a clock's."""
    stretches: list[list[JournalFile]] = []
    for count, file in enumerate(sorted(files)):
        # Its writer knew all that come before it.
        if not stretches or file.number > max(count, stretches[-1][-1].number):
            stretches.append([])
        stretches[-1].append(file)
    is_merged = any(len(stretch) > 1 for stretch in stretches)
    corrected, fixed = (redated(), placed()) if is_merged else ({}, {})
    corrected = {**corrected, **fixed}
    ordered = [
        _with(file, file.ingest_id, fixed.get(file.name, file.stamp))
        for stretch in stretches
        for file in (_merged(stretch, corrected) if is_merged else stretch)
    ]
    result, ingest_id = [], 0
    for file, at in zip(ordered, believed_times(ordered), strict=True):
        # The gap that a lost journal leaves is kept.
        ingest_id = max(ingest_id + 1, file.number)
        result.append(_with(file, ingest_id, at))
    return result


def _with(file: JournalFile, ingest_id: int, at: datetime) -> JournalFile:
    is_same = (ingest_id, at) == (file.ingest_id, file.at)
    return file if is_same else file._replace(ingest_id=ingest_id, at=at)


def _merged(files: list[JournalFile], corrected: Mapping[str, datetime]) -> list[JournalFile]:
    """By time. Fetches that began together keep the order in which they ended."""
    nights: list[tuple[datetime, dict[str, JournalFile]]] = []
    for at, file in sorted((corrected.get(file.name, file.stamp), file) for file in files):
        if not nights or file.source in nights[-1][1] or at - nights[-1][0] > SIDE_BY_SIDE:
            nights.append((at, {}))
        nights[-1][1][file.source] = file
    return [file for _, night in nights for file in sorted(night.values())]


def believed_times(files: Sequence[JournalFile]) -> list[datetime]:
    """A time that lay ahead moves to just before the next that is believed, so that nothing seems
    known sooner than it was. One that lay behind moves to just after the last."""
    times, believed = [file.at for file in files], _believed(files)
    for before, after in zip([-1, *believed], [*believed, len(files)], strict=True):
        for position in range(before + 1, after):
            if after < len(files) and times[position] - times[after] > TOLERANCE:
                times[position] = times[after] - (after - position) * _STEP
            elif before >= 0 and times[before] - times[position] > TOLERANCE:
                times[position] = times[before] + (position - before) * _STEP
    return times


def _believed(files: Sequence[JournalFile]) -> list[int]:
    """The positions of the longest run of journals whose days never go back. It ends with the
    newest, unless that one's clock is the likelier to be wrong."""
    days = [file.at.date() for file in files]
    if days == sorted(days):
        return [*range(len(files))]
    ends: list[list[int]] = []
    """For each length, the positions at which a run of that length ends."""
    length = 0
    for position, day in enumerate(days):
        length = bisect_right(ends, day, key=lambda positions: days[positions[-1]])
        if length == len(ends):
            ends.append([])
        ends[length].append(position)
    if _is_newest_behind(files):
        length = len(ends) - 1
    run = [ends[length][-1]]
    for positions in reversed(ends[:length]):
        run.append(next(position for position in positions if days[position] <= days[run[-1]]))
    return run[::-1]


def _is_newest_behind(files: Sequence[JournalFile]) -> bool:
    """If journals are dated after the newest, either its clock was behind or theirs was ahead.
    Theirs was if they are one night, or began with a leap longer than they lasted."""
    newest = files[-1].at
    later = [file for file in files if file.at - newest > TOLERANCE]
    if len({file.source for file in later}) == len(later):
        return False
    first, last = min(file.at for file in later), max(file.at for file in later)
    return later[0] is files[0] or last - first >= first - newest
