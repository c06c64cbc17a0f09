"""Decide which sittings an import makes or adds to. Nothing is archived yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import NamedTuple

from connectors.archive import Archive
from connectors.local.bench.attributing import Attributor, Piece, Stated
from connectors.local.bench.commits import longest_spellings
from connectors.local.bench.files import BenchFile, fingerprint, first_date
from connectors.local.bench.merging import Merger, lost_figures
from connectors.local.bench.nights import by_night
from connectors.local.imports import BENCH, Excerpt, File, Import, Plan, SittingState, path_text
from connectors.measurements import Measurement

DIRTY, PULL_REQUEST = "-dirty", "-pr"


class Change(NamedTuple):
    """What an import does to one sitting."""

    before: Import | None
    after: Import
    why_pull_request: str | None
    replaced: Counter[str]
    """By metric, the number of figures that no longer count."""


@dataclass
class SittingsPlan(Plan):
    """`imports` has only the sittings that change."""

    changes: list[Change] = field(default_factory=list)
    """One for each sitting that the files belong to, changed or not."""
    notes: list[str] = field(default_factory=list)


def stem_of(name: str) -> str:
    return name.removesuffix(DIRTY).removesuffix(PULL_REQUEST)


def state_of(held: Import) -> SittingState:
    assert held.sitting is not None
    return held.sitting


class Planner:
    def __init__(
        self, stated: Stated, current: Mapping[str, Import], archive: Archive, now: str
    ) -> None:
        self._stated, self._now, self._plan = stated, now, SittingsPlan()
        self._merger = Merger(lambda sha256: self._plan.contents.get(sha256) or archive.get(sha256))
        self._held = {
            held.sitting.name: held
            for held in current.values()
            if held.sitting and held.name == stated.host
        }
        self._arrivals = count(
            1 + max((state_of(h).arrival for h in self._held.values()), default=0)
        )
        self._hashes: dict[int, str] = {}

    def plan(self, files: Sequence[BenchFile]) -> SittingsPlan:
        plan, attributor = self._plan, Attributor(files, self._stated)
        self._hashes = {id(file): plan.hold(file.raw) for file in files}
        pieces = attributor.pieces()
        _lend_dates(pieces)
        named = self._by_commit([each for each in pieces if each.place])
        named |= self._by_date([each for each in pieces if not each.place])
        for name, own in named.items():
            change = self._change(name, own, bool(attributor.why_pull_request))
            plan.changes.append(change)
            if change.after != change.before:
                plan.imports.append(change.after)
        plan.notes = list(dict.fromkeys(attributor.notes))
        plan.warnings = [f"{path_text(f.path)}: {text}" for f in files for text in f.warnings]
        plan.warnings += [*attributor.warnings, *self._stale_files()]
        needed = {file.sha256 for held in plan.imports for file in held.files.values()}
        plan.contents = {key: raw for key, raw in plan.contents.items() if key in needed}
        return plan

    def _stale_files(self) -> Iterator[str]:
        """A benchmark that did not run can leave the last commit's file in its place."""
        if len(self._plan.changes) > 1 or self._plan.changes[0].before:
            return
        owners = {key: held for held in self._held.values() for key in held.files}
        new = self._plan.changes[0].after
        for key, file in new.files.items():
            if (owner := owners.get(key)) and state_of(owner).commit != state_of(new).commit:
                yield (
                    f"{file.path} has exactly the figures of {owner.full_name}. If it was not "
                    f"timed again, run `kernelrank import remove {new.full_name}`."
                )

    def _by_commit(self, pieces: list[Piece]) -> dict[str, list[Piece]]:
        """By the name of their sitting, which keeps the spelling that the commit had first."""
        held = {s.name: s.commit for s in map(state_of, self._held.values()) if s.commit}
        longest = longest_spellings([*held.values(), *(p.place.sha for p in pieces if p.place)])
        stems = {longest[commit]: stem_of(name) for name, commit in held.items()}
        named = defaultdict(list)
        for piece in pieces:
            assert piece.place is not None
            commit = longest[piece.place.sha]
            piece.place = piece.place._replace(sha=commit)
            named[stems.get(commit, commit) + DIRTY * piece.is_dirty].append(piece)
        return named

    def _by_date(self, pieces: list[Piece]) -> dict[str, list[Piece]]:
        """A piece that was imported before stays in its sitting."""
        homes = {
            identity: name
            for name, held in self._held.items()
            if not state_of(held).commit
            for file in held.files.values()
            for identity in _identities(file, with_date=True)
        }
        named, new = defaultdict(list), []
        for piece in pieces:
            found = (homes.get(each) for each in _identities(self._file([piece]), with_date=True))
            if name := next(filter(None, found), None):
                named[name.removesuffix(PULL_REQUEST)].append(piece)
            else:
                new.append(piece)
        # The pieces of one file are apart already, even if they time different things.
        has_several = len({id(piece.file) for piece in new}) < len(new)
        parts = [(piece, piece.date, _rows([piece])) for piece in new]
        for own, date in [([p], at) for p, at, _ in parts] if has_several else by_night(parts):
            name = (date or self._now)[:19].replace(":", "") + "Z"
            if not date:
                spare = (f"{name}{f'.{number}' * (number > 1)}" for number in count(1))
                name = next(each for each in spare if each not in self._held)
            named[name] += own
        return named

    def _change(self, name: str, pieces: list[Piece], is_pull_request_job: bool) -> Change:
        why = next(filter(None, (piece.why_pull_request for piece in pieces)), None)
        by_file = defaultdict(list)
        for piece in pieces:
            by_file[id(piece.file)].append(piece)
        given = [self._file(own) for own in by_file.values()]
        before = self._held.get(name)
        if before and state_of(before).is_history and (why or is_pull_request_job):
            if _with_files(before.files, given) == before.files:
                return Change(before, before, None, Counter())
            name, why = name + PULL_REQUEST, why or "a pull request's job timed it again"
            before = self._held.get(name)
        files = _with_files(before.files if before else {}, given)
        is_anew = not (before and before.files.keys() & files.keys())
        state = self._state(name, pieces, before.sitting if before else None, is_anew, not why)
        host = self._stated.host
        after = Import(kind=BENCH, name=host, host=host, files=files, sitting=state)
        replaced = Counter[str]()
        if before and before.files != files:
            old, new = (self._merger.merge(each.files.values()) for each in (before, after))
            replaced = lost_figures(old, new)
        return Change(before, after, why, replaced)

    def _file(self, pieces: list[Piece]) -> File:
        """Of pieces of one file."""
        file, rows = pieces[0].file, _rows(pieces)
        excerpt = Excerpt(
            format=file.format,
            hints=file.hints,
            groups=[key for piece in pieces for key in piece.groups],
            imported_at=self._now,
        )
        return File(
            path=path_text(file.path),
            sha256=self._hashes[id(file)],
            fingerprint=fingerprint(rows, first_date(rows) if pieces[0].place else pieces[0].date),
            measured_at=self._stated.measured_at,
            excerpt=excerpt,
        )

    def _new_state(self, name: str) -> SittingState:
        return SittingState(name=name, arrival=next(self._arrivals), first_imported_at=self._now)

    def _state(
        self, name: str, pieces: list[Piece], was: SittingState | None, is_anew: bool, is_main: bool
    ) -> SittingState:
        """What an earlier import knew is kept, unless this one knows better."""
        state = was.model_copy() if was else self._new_state(name)
        state.is_history = is_main and not pieces[0].is_dirty
        if is_anew:
            dates = [piece.date for piece in pieces if piece.date]
            state.first_measured_at = min(dates, default=state.first_measured_at)
        for place in (piece.place for piece in pieces if piece.place):
            state.commit = place.sha
            state.committed_at = (
                place.committed_at if place.position else state.committed_at or place.committed_at
            )
            state.commit_position = place.position or state.commit_position
            if base := place.base or (place if is_main else None):
                state.base_commit, state.base_committed_at, state.base_position = base[:3]
        if state.is_history:
            state.base_commit = state.base_committed_at = state.base_position = None
        else:
            state.base_commit = state.base_commit or state.commit
        return state


def _rows(pieces: list[Piece]) -> list[Measurement]:
    return [row for piece in pieces for key in piece.groups for row in piece.file.groups[key]]


def _lend_dates(pieces: list[Piece]) -> None:
    """A commit that its file does not date stays beside its neighbour there."""
    for ordered in (pieces, pieces[::-1]):
        for neighbour, piece in pairwise(ordered):
            if piece.place and neighbour.place and neighbour.file is piece.file:
                known = piece.date or piece.place.committed_at
                piece.date = piece.date if known else neighbour.date or neighbour.place.committed_at


def _identities(file: File, *, with_date: bool = False) -> Iterator[object]:
    """Two files are one if they share either: their figures, or their bytes and name."""
    excerpt = file.excerpt
    assert excerpt is not None
    yield file.fingerprint
    yield file.sha256, excerpt.hints.file_name, *excerpt.groups, with_date and file.measured_at


def _with_files(held: dict[str, File], given: list[File]) -> dict[str, File]:
    """The same file with other options is a correction, and takes its own earlier place."""
    files = list(held.values())
    for file in given:
        same = (n for n, each in enumerate(files) if {*_identities(each)} & {*_identities(file)})
        if (index := next(same, None)) is None:
            files.append(file)
        elif files[index].fingerprint != file.fingerprint or (
            file.measured_at and file.measured_at != files[index].measured_at
        ):
            files[index] = file
    return {file.fingerprint: file for file in files}
