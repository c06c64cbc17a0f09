"""Decide which sittings an import makes or adds to. Nothing is archived yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from more_itertools import map_reduce

from connectors.archive import Archive
from connectors.local.authors import author_of
from connectors.local.bench.abandoning import follow_main_branch
from connectors.local.bench.attributing import Attributor, Piece, Stated
from connectors.local.bench.columns import notes_on_parameters
from connectors.local.bench.commits import longest_spellings
from connectors.local.bench.files import BenchFile, fingerprint, first_date
from connectors.local.bench.holdings import are_same_edits, identities, results_among, with_files
from connectors.local.bench.merging import Merger, lost_figures
from connectors.local.bench.nights import by_night
from connectors.local.bench.origins import origins
from connectors.local.imports import (
    BENCH,
    Excerpt,
    File,
    Import,
    Kind,
    Plan,
    SittingState,
    path_text,
    suffix_of,
)


class Name(NamedTuple):
    short: str
    kind: Kind = "plain"

    @property
    def text(self) -> str:
        return self.short + suffix_of(self.kind)


class Change(NamedTuple):
    """What an import does to one sitting."""

    before: Import | None
    after: Import
    why_pull_request: str | None
    replaced: Counter[str]
    """By metric, the number of figures that no longer count."""
    began_anew: bool = False
    origins: Sequence[tuple[Path, str]] = ()
    """Each file that it was given, and what gave that its commit or date."""


@dataclass
class SittingsPlan(Plan):
    """`imports` has only the sittings that change."""

    changes: list[Change] = field(default_factory=list)
    """One for each sitting that the files belong to, changed or not."""
    moved: list[Import] = field(default_factory=list)
    """Those that leave the history or return to it, because the main branch has changed."""
    notes: list[str] = field(default_factory=list)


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
        commits = {s.commit for s in map(state_of, self._held.values()) if s.commit}
        plan, attributor = self._plan, Attributor(files, self._stated, commits)
        self._hashes = {id(file): plan.hold(file.raw) for file in files}
        pieces = attributor.pieces()
        _lend_dates(pieces)
        plan.moved = list(follow_main_branch(self._held.values(), attributor.held_places))
        self._held |= {state_of(held).name: held for held in plan.moved}
        changed = {held.scope: held for held in plan.moved}
        named = self._by_commit([each for each in pieces if each.place])
        named |= self._by_date([each for each in pieces if not each.place])
        for name, own in named.items():
            change = self._change(name, own, bool(attributor.why_pull_request))
            plan.changes.append(change._replace(origins=origins(own, self._stated, change.before)))
            if change.after != change.before:
                changed[change.after.scope] = change.after
        plan.imports = list(changed.values())
        plan.notes = [*dict.fromkeys(attributor.notes), *notes_on_parameters(files)]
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

    def _by_commit(self, pieces: list[Piece]) -> dict[Name, list[Piece]]:
        """By the name of their sitting, which keeps the spelling that the commit had first."""
        held = {s.short_name: s.commit for s in map(state_of, self._held.values()) if s.commit}
        longest = longest_spellings([*held.values(), *(p.place.sha for p in pieces if p.place)])
        first = {longest[commit]: name for name, commit in held.items()}
        named = defaultdict(list)
        for piece in pieces:
            assert piece.place is not None
            commit = longest[piece.place.sha]
            piece.place = piece.place._replace(sha=commit)
            named[Name(first.get(commit, commit), "dirty" if piece.is_dirty else "plain")].append(
                piece
            )
        return named

    def _by_date(self, pieces: list[Piece]) -> dict[Name, list[Piece]]:
        """A piece that was imported before stays in its sitting."""
        homes = {
            identity: state_of(held).short_name
            for held in self._held.values()
            if not state_of(held).commit
            for file in held.files.values()
            for identity in identities(file, with_date=True)
        }
        named, new = defaultdict(list), []
        for piece in pieces:
            found = (homes.get(each) for each in identities(self._file([piece]), with_date=True))
            if name := next(filter(None, found), None):
                named[Name(name)].append(piece)
            else:
                new.append(piece)
        # The pieces of one file are apart already, even if they time different things.
        has_several = len({id(piece.file) for piece in new}) < len(new)
        parts = [(piece, piece.date, piece.rows) for piece in new]
        for own, date in [([p], at) for p, at, _ in parts] if has_several else by_night(parts):
            name = (date or self._now)[:19].replace(":", "") + "Z"
            if not date:
                spare = (f"{name}{f'.{number}' * (number > 1)}" for number in count(1))
                name = next(each for each in spare if each not in self._held)
            named[Name(name)] += own
        return named

    def _change(self, name: Name, pieces: list[Piece], is_pull_request_job: bool) -> Change:
        why = next(filter(None, (piece.why_pull_request for piece in pieces)), None)
        by_file = map_reduce(pieces, lambda piece: id(piece.file))
        given = [self._file(own) for own in by_file.values()]
        before = self._held.get(name.text)
        if before and state_of(before).is_history and (why or is_pull_request_job):
            if with_files(before.files, given) == before.files:
                return Change(before, before, None, Counter())
            name, why = Name(name.short, "pr"), why or "a pull request's job timed it again"
            before = self._held.get(name.text)
        was, held = (before.sitting, before.files) if before else (None, {})
        if was and was.is_abandoned and not any(p.place and p.place.is_on_main for p in pieces):
            why = why or "an earlier import found it on no main branch"
        edits = next((piece.edits for piece in pieces if piece.edits), {})
        is_edited = bool(was and edits and not are_same_edits(was.edits, edits))
        files = with_files(held, given, anew=is_edited)
        state = self._state(name, pieces, was, not held.keys() & files.keys(), not why)
        has_new_file = len(files) > len(held)
        if edits and has_new_file:
            state.edits = edits | results_among(state.edits)
        if (state, files) != (was, held):
            state.imported_at = self._now
        host = self._stated.host
        after = Import(kind=BENCH, name=host, host=host, files=files, sitting=state)
        after.author = author_of(after, self._stated.author, self._held.values())
        replaced = Counter[str]()
        if before and held != files:
            replaced = lost_figures(*(self._merger.merge(each.values()) for each in (held, files)))
        return Change(before, after, why, replaced, began_anew=is_edited and has_new_file)

    def _file(self, pieces: list[Piece]) -> File:
        """Of pieces of one file."""
        file, rows = pieces[0].file, [row for piece in pieces for row in piece.rows]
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

    def _new_state(self, name: Name) -> SittingState:
        arrival = next(self._arrivals)
        return SittingState(
            short_name=name.short, kind=name.kind, arrival=arrival, first_imported_at=self._now
        )

    def _state(
        self,
        name: Name,
        pieces: list[Piece],
        was: SittingState | None,
        is_anew: bool,
        is_main: bool,
    ) -> SittingState:
        """What an earlier import knew is kept, unless this one knows better."""
        state = was.model_copy() if was else self._new_state(name)
        state.is_history = is_main and name.kind == "plain"
        state.is_abandoned &= not state.is_history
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


def _lend_dates(pieces: list[Piece]) -> None:
    """A commit that its file does not date stays beside its neighbour there."""
    for ordered in (pieces, pieces[::-1]):
        for neighbour, piece in pairwise(ordered):
            if piece.place and neighbour.place and neighbour.file is piece.file:
                known = piece.date or piece.place.committed_at
                piece.date = piece.date if known else neighbour.date or neighbour.place.committed_at
