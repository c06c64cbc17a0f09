"""Which commit each group of a file's rows is of, and whether it is a pull request's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.local.bench import ci
from connectors.local.bench.checkout import Checkout, Place, Unreadable, checkout_around
from connectors.local.bench.commits import is_hash, is_same_commit, longest_spellings, spelled
from connectors.local.bench.files import BenchFile, commit_of, first_date
from connectors.local.bench.nights import nights
from connectors.local.imports import path_text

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


class Attributor:
    def __init__(self, files: Sequence[BenchFile], stated: Stated) -> None:
        self._files, self._stated = files, stated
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
        if commit := self._stated.commit:
            if any(each.place and _NEEDS_A_CHECKOUT.search(each.place.sha) for each in pieces):
                raise BadInput(f"no git checkout here knows the commit {commit!r}. Give its hash.")
            self.notes.insert(0, "The commit is the one that --commit names.")
        return pieces

    def _pieces_of(self, file: BenchFile) -> list[Piece]:
        stated, pieces, uncommitted = self._stated, [], {}
        for key, rows in file.groups.items():
            if commit := commit_of(rows):
                place = Place(spelled(commit.sha), commit.committed_at)
                pieces.append(Piece(file, [key], first_date(rows), place, commit.is_dirty))
            else:
                uncommitted[key] = rows
        if pieces and not stated.commit:
            self.notes.append(f"The commit{'s are' if pieces[1:] else ' is'} stated in the file.")
        dates = [date for each in pieces if (date := each.date)]
        if dates == sorted(dates, reverse=True) != sorted(dates):
            pieces.reverse()
        pieces += [Piece(file, keys, date) for keys, date in nights(uncommitted)]
        for piece in pieces:
            piece.date = stated.measured_at or piece.date
        return [self._at_stated_commit(pieces, spelled(stated.commit))] if stated.commit else pieces

    def _at_stated_commit(self, pieces: list[Piece], commit: str) -> Piece:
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
        date = min((each.date for each in pieces if each.date), default=None)
        return Piece(file, list(file.groups), date, place)

    def _look_up(self, checkout: Checkout, files: list[list[Piece]]) -> None:
        """A file of one sitting that states no commit is of HEAD."""
        headless = [own[0] for own in files if len(own) == 1 and not own[0].place]
        named = [
            (piece, piece.place.sha)
            for own in files
            for piece in own
            if piece.place and (self._stated.commit or is_hash(piece.place.sha))
        ]
        named += [(piece, "HEAD") for piece in headless]
        try:
            places = checkout.places({name for _, name in named}) if named else {}
            changed = checkout.changed_files() if headless and "HEAD" in places else []
        except Unreadable as error:
            if headless:
                raise BadInput(f"{error}. Mend that, or name the commit with --commit.") from None
            self.warnings.append(f"{error}. No commit gets its date, order or branch from it.")
            return
        imported = {path for file in self._files for path in (file.path, file.path.resolve())}
        changed = [path for path in changed if path not in imported]
        for piece, name in named:
            piece.place = places.get(name, piece.place)
            if piece.place and piece.place.is_on_main is False:
                piece.why_pull_request = (
                    f"the checkout shows that it is not on the branch {checkout.main_branch[0]}"
                )
        for piece in headless:
            piece.is_dirty = bool(changed)
        if places:
            self.notes += self._notes_on(checkout, bool(headless) and "HEAD" in places, changed)

    def _notes_on(self, checkout: Checkout, took_head: bool, changed: list[Path]) -> Iterator[str]:
        root = path_text(checkout.root)
        if took_head:
            yield f"The commit is HEAD of the checkout {root}."
        else:
            yield f"Dates and order are taken from the checkout {root}, where it has the commit."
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
        if self._stated.pull_request:
            own = pieces
        else:
            own = [] if earlier and last.place and last.place.is_on_main else [last]
        for piece in own:
            is_unknown = piece.place is None or piece.place.is_on_main is None
            branch = self._other_branch if is_unknown else None
            piece.why_pull_request = self.why_pull_request or piece.why_pull_request or branch
