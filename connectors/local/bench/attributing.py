"""Which commit each group of a file's rows is of, and whether it is a pull request's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.local.bench import ci
from connectors.local.bench.checkout import Checkout, Place, Unreadable, checkout_around
from connectors.local.bench.columns import refuse_results_as_parameters
from connectors.local.bench.commits import is_hash, is_same_commit, longest_spellings, spelled
from connectors.local.bench.files import BenchFile, commit_of, first_date, of_files
from connectors.local.bench.nights import are_several_nights, between, by_night
from connectors.local.imports import path_text
from connectors.measurements import Measurement, format_named

_NEEDS_A_CHECKOUT = re.compile(r"^HEAD$|[\s:@~^]")


class Stated(NamedTuple):
    """The options of `import bench`."""

    host: str
    commit: str | None = None
    measured_at: str | None = None
    gpu: str | None = None
    unit: str | None = None
    format: str | None = None
    parameters: tuple[str, ...] = ()
    pull_request: bool = False
    main_branch: str | None = None
    author: str | None = None


@dataclass
class Piece:
    """Groups of one file's rows that belong to one sitting."""

    file: BenchFile
    groups: list[str]
    date: str | None
    """When it was measured, as far as that is stated."""
    place: Place | None = None
    is_dirty: bool = False
    why_pull_request: str | None = None
    dirty_commit: str | None = None
    """The one that its file calls dirty, where --commit is given too."""
    edits: dict[str, str | None] = field(default_factory=dict)
    """As in SittingState, where the checkout shows them."""
    is_of_head: bool = False
    """Nothing but the checkout tells its commit."""

    @property
    def rows(self) -> list[Measurement]:
        return [row for key in self.groups for row in self.file.groups[key]]


class Attributor:
    def __init__(self, files: Sequence[BenchFile], stated: Stated, held: Collection[str]) -> None:
        self._files, self._stated, self._held = files, stated, held
        self.held_places: dict[str, Place] = {}
        """Of those of the `held` commits that a full checkout knows. A pull request gets none."""
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.why_pull_request = (
            "--pull-request is given" if stated.pull_request else ci.pull_request()
        )
        self._other_branch = ci.other_branch(stated.main_branch)

    def pieces(self) -> list[Piece]:
        """In the order of the files, and within one from its oldest commit on."""
        by_root, pieces = defaultdict(list), []
        for file in self._files:
            own = self._pieces_of(file)
            by_root[checkout_around(file.path.parent, Path.cwd())].append(own)
            pieces += own
        for root, files in by_root.items():
            if root:
                self._look_up(Checkout(root, self._stated.main_branch), files)
            for own in files:
                self._mark_pull_request(own)
        if self.why_pull_request or self._other_branch or all(p.why_pull_request for p in pieces):
            self.held_places = {}
        if commit := self._stated.commit:
            if any(each.place and _NEEDS_A_CHECKOUT.search(each.place.sha) for each in pieces):
                raise BadInput(f"no git checkout here knows the commit {commit!r}. Give its hash.")
            self.notes.insert(0, "The commit is the one that --commit names.")
        return pieces

    def _pieces_of(self, file: BenchFile) -> list[Piece]:
        stated, pieces, uncommitted = self._stated, [], []
        for key, rows in file.groups.items():
            if commit := commit_of(rows):
                place = Place(spelled(commit.sha), commit.committed_at)
                pieces.append(Piece(file, [key], first_date(rows), place, commit.is_dirty))
            else:
                uncommitted.append((key, first_date(rows), rows))
        if pieces and not stated.commit and len(self._files) == 1:
            self.notes.append(f"The commit{'s are' if pieces[1:] else ' is'} stated in the file.")
        dates = [date for each in pieces if (date := each.date)]
        if dates == sorted(dates, reverse=True) != sorted(dates):
            pieces.reverse()
        pieces += [Piece(file, keys, date) for keys, date in by_night(uncommitted)]
        if format_named(file.format).has_parameter_columns and not file.hints.parameters:
            refuse_results_as_parameters(file.path, [piece.rows for piece in pieces])
        for piece in pieces:
            piece.date = stated.measured_at or piece.date
        return self._at_stated_commit(pieces, spelled(stated.commit)) if stated.commit else pieces

    def _at_stated_commit(self, pieces: list[Piece], commit: str) -> list[Piece]:
        file, places = pieces[0].file, [each.place for each in pieces if each.place]
        if len(commits := {*longest_spellings(each.sha for each in places).values()}) > 1:
            raise BadInput(
                f"{path_text(file.path)}: it holds {len(commits):,} commits, which --commit would "
                "mix. Leave --commit out."
            )
        same = [each for each in places if is_same_commit(each.sha, commit)]
        place = Place(commit)
        if same:
            place = same[0]._replace(sha=max(commit, same[0].sha, key=len))
        dirty = [each for each in pieces if each.is_dirty]
        clean = [each for each in pieces if not each.is_dirty]
        joined = []
        for own in filter(None, [clean, dirty] if any(each.place for each in clean) else [pieces]):
            keys = {key for each in own for key in each.groups}
            date = min((each.date for each in own if each.date), default=None)
            piece = Piece(file, [key for key in file.groups if key in keys], date, place)
            piece.dirty_commit = next((p.place.sha for p in own if p.place and p.is_dirty), None)
            piece.is_dirty = bool(piece.dirty_commit and same)
            joined.append(piece)
        return joined

    def _look_up(self, checkout: Checkout, files: list[list[Piece]]) -> None:
        """Files of one night that state no commit are of HEAD."""
        pieces = [piece for own in files for piece in own]
        headless = [own[0] for own in files if len(own) == 1 and not own[0].place]
        if are_several_nights((p, p.date, p.rows) for p in pieces if not p.place):
            self.notes.append("The results are of several nights, so HEAD is not their commit.")
            headless = []
        named = [
            (piece, piece.place.sha)
            for piece in pieces
            if piece.place and (self._stated.commit or is_hash(piece.place.sha))
        ]
        named += [(piece, "HEAD") for piece in headless]
        names = {name for _, name in named}
        try:
            held = [] if not self._held or checkout.is_shallow else [*filter(is_hash, self._held)]
            places = checkout.places({*names, *held, "HEAD"}) if names or held else {}
            known = [(piece, name) for piece, name in named if name in places]
            changed = self._find_edits(checkout, known, places)
        except Unreadable as error:
            # A file's own commit may be a branch's, which would then pass for history.
            if names and self._stated.commit in (None, "HEAD"):
                advice = "Mend that, import from outside it, or give a hash with --commit."
                raise BadInput(f"{error}. {advice}") from None
            self.warnings.append(f"{error}. No commit gets its date, order or branch from it.")
            return
        self.held_places |= {commit: places[commit] for commit in held if commit in places}
        for piece, name in known:
            piece.is_of_head = piece.place is None
            piece.place = places[name]
            if piece.place.is_on_main is False:
                piece.why_pull_request = (
                    f"the checkout shows that it is not on the branch {checkout.main_branch[0]}"
                )
        if known:
            self.notes += self._notes_on(checkout, headless, changed)

    def _find_edits(
        self, checkout: Checkout, known: list[tuple[Piece, str]], places: dict[str, Place]
    ) -> list[Path]:
        """Marks the pieces that are dirty, and gives the changed files. A hash is the user's word
        that the commit was timed, since a CI job often changes tracked files."""
        at_head = []
        for piece, name in known:
            sha = places[name].sha
            piece.is_dirty |= is_same_commit(piece.dirty_commit or "", sha)
            is_symbolic = not is_same_commit(name, sha)
            if places[name] == places.get("HEAD") and (piece.is_dirty or is_symbolic):
                at_head.append(piece)
        imported = {path for file in self._files for path in (file.path, file.path.resolve())}
        differing = checkout.changed_files() if at_head else []
        if changed := [path for path in differing if path not in imported]:
            edits = {
                path_text(path.relative_to(checkout.root)): (
                    None if path in imported else checkout.digest(path)
                )
                for path in differing
            }
            for piece in at_head:
                piece.is_dirty, piece.edits = True, edits
        return changed

    def _notes_on(
        self, checkout: Checkout, headless: list[Piece], changed: list[Path]
    ) -> Iterator[str]:
        root = path_text(checkout.root)
        if any(piece.place for piece in headless):
            whose = of_files([piece.file for piece in headless], self._files)
            yield f"The commit{whose} is HEAD of the checkout {root}."
        else:
            yield f"Dates and order are taken from the checkout {root}, where it has the commit."
        for piece in headless:
            made = piece.place and piece.place.committed_at
            if made and piece.date and between(piece.date, made) > timedelta(days=1):
                yield (
                    f"But {path_text(piece.file.path.name)} was measured on {piece.date[:10]}, and "
                    f"that commit was made on {made[:10]}. If another was timed, remove this "
                    "sitting, and import again with --commit."
                )
        if changed:
            more = f" and {len(changed) - 1:,} more" * (len(changed) > 1)
            first = path_text(changed[0].relative_to(checkout.root))
            yield f"Changed since that commit: {first}{more}."
        if checkout.is_shallow:
            yield "That is a shallow clone, so the commit's date gives its order."
        if checkout.main_branch[0] is None and not (self.why_pull_request or self._other_branch):
            yield (
                "It has no branch main or master, so it cannot show a commit to be a pull "
                "request's. Name the main branch with --main-branch."
            )

    def _mark_pull_request(self, pieces: list[Piece]) -> None:
        """Of a whole history that a pull request's job imports, only the end can be its own."""
        *earlier, last = pieces
        if self._stated.pull_request or self._stated.commit:
            own = pieces
        else:
            own = [] if earlier and last.place and last.place.is_on_main else [last]
        for piece in own:
            is_unknown = piece.place is None or piece.place.is_on_main is None
            branch = self._other_branch if is_unknown else None
            piece.why_pull_request = self.why_pull_request or piece.why_pull_request or branch
