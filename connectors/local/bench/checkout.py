"""What a user's git checkout knows of commits. Nothing is written, and none of its programs run."""

import hashlib
import os
import re
import subprocess
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

import connectors
from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.local.imports import path_text

OWN_ROOT = Path(connectors.__file__).resolve().parents[1]
GIT_SECONDS = 300
_BRANCH_FOLDERS = ("refs/heads", "refs/remotes/origin", "refs/remotes/upstream", "refs/remotes")
_NO_PROGRAMS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}")
_NO_FILTER = ("clean=", "process=", "required=false")
_INDEXED = re.compile(r"([^\0]+)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n")


class Unreadable(BadInput):
    """Git is missing, or refuses the checkout."""


class Place(NamedTuple):
    """A commit, with as much as is known of where it stands."""

    sha: str
    committed_at: str | None = None
    position: int | None = None
    is_on_main: bool | None = None
    base: "Place | None" = None
    """The newest commit of the main branch that it descends from, which may be itself."""
    is_abandoned: bool = False
    """It is on no branch that could be the main one, here or on any remote."""


def checkout_around(*folders: Path) -> Path | None:
    """The root of the first that lies in one, other than the one that this code is part of."""
    for folder in folders:
        root = next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)
        if root not in (None, OWN_ROOT):
            return root
    return None


class Checkout:
    def __init__(self, root: Path, main_branch: str | None = None) -> None:
        self.root, self._stated_main = root, main_branch

    def _git(self, *arguments: str, given: Iterable[str] = (), settings: Iterable[str] = ()) -> str:
        # A hook that runs this command leaves GIT_DIR and the like set for its own repository.
        # GIT_CONFIG would hide the repository's filters from `git config`, but not from the rest.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
        }
        options = [word for each in (*_NO_PROGRAMS, *settings) for word in ("-c", each)]
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", *options, *arguments],
                cwd=self.root,
                env=environment | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
                input=os.fsencode("".join(f"{line}\n" for line in given)),
                capture_output=True,
                timeout=GIT_SECONDS,
                check=True,
            )
        except (OSError, subprocess.SubprocessError) as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace") or str(error)
            cause = said.strip().partition("\n")[0].removeprefix("fatal: ")
            raise Unreadable(f"git cannot read {path_text(self.root)}: {cause}") from None
        return os.fsdecode(done.stdout)

    @cached_property
    def is_shallow(self) -> bool:
        return self._git("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def _refs(self) -> dict[str, list[str]]:
        """Each with its commit, and the ref that it stands for."""
        listing = self._git("for-each-ref", "--format=%(refname) %(objectname) %(symref)")
        return {ref: rest for ref, *rest in (line.split(" ") for line in listing.split("\n"))}

    def _usual_names(self) -> list[str]:
        default = self._refs.get("refs/remotes/origin/HEAD", [""])[-1]
        return [*filter(None, [default.removeprefix("refs/remotes/origin/")]), "main", "master"]

    def _possible_tips(self) -> list[str]:
        names = "|".join(map(re.escape, filter(None, [self._stated_main, *self._usual_names()])))
        branch = re.compile(f"refs/(heads|remotes/[^/]+)/({names})")
        return [rest[0] for ref, rest in self._refs.items() if branch.fullmatch(ref)]

    @cached_property
    def main_branch(self) -> tuple[str | None, list[str]]:
        """Its name, and its local and remote tips."""
        refs = self._refs
        for name in [self._stated_main] if self._stated_main else self._usual_names():
            named = (f"{folder}/{name}" for folder in _BRANCH_FOLDERS)
            if tips := [refs[ref][0] for ref in named if ref in refs]:
                return name, tips
        # CI fetches only the branch that it builds, so a shallow clone may well lack it.
        if self._stated_main and not self.is_shallow:
            raise BadInput(
                f"--main-branch names {self._stated_main!r}, but {path_text(self.root)} has no "
                "such branch. Correct the name, or fetch the branch."
            )
        return self._stated_main, []

    def places(self, revisions: Collection[str]) -> dict[str, Place]:
        """Of those that it knows, with the same few git commands however many they are."""
        asked = (f"{revision}^{{commit}}" for revision in revisions)
        answers = self._git("cat-file", "--batch-check=%(objectname)", given=asked).split("\n")
        shas = {name: sha for name, sha in zip(revisions, answers, strict=False) if " " not in sha}
        if not shas:
            return {}
        main, tips = self.main_branch
        possible_tips = self._possible_tips()
        wanted = {*shas.values(), *tips, *possible_tips}
        options = ("--topo-order", "--reverse", "--timestamp", "--parents", "--stdin")
        commits = [
            line.split() for line in self._git("rev-list", *options, given=wanted).splitlines()
        ]
        ancestry, counts = _ancestry([shown[1:] for shown in commits], wanted)
        on_main = reduce(or_, (ancestry[tip] for tip in tips), 0)
        on_any = reduce(or_, (ancestry[tip] for tip in possible_tips), on_main)

        def newest(bits: int) -> Place:
            seconds, sha, *_ = commits[bits.bit_length() - 1]
            date = instant(datetime.fromtimestamp(int(seconds), UTC))
            return Place(sha, date, None if self.is_shallow else counts[sha])

        def place(sha: str) -> Place:
            base = newest(shared) if (shared := ancestry[sha] & on_main) else None
            is_on_main = None if main is None else base is not None and base.sha == sha
            is_abandoned = bool(tips) and ancestry[sha] & on_any != ancestry[sha]
            own = newest(ancestry[sha])
            return own._replace(is_on_main=is_on_main, base=base, is_abandoned=is_abandoned)

        return {name: place(sha) for name, sha in shas.items()}

    def changed_files(self) -> list[Path]:
        """The tracked files that differ from HEAD."""
        keys = self._git("config", "--list", "--name-only", "-z").split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        if any("=" in name for name in filters):
            raise Unreadable(f"a filter of {path_text(self.root)} cannot be turned off")
        off = [f"{name}.{setting}" for name in filters for setting in _NO_FILTER]
        # Looking into a submodule would run git with that one's filters.
        options = ("--untracked-files=no", "--no-renames", "--ignore-submodules=dirty")
        listing = self._git("status", "--porcelain", "-z", *options, settings=off)
        changes = {entry[3:]: entry[:2] for entry in listing.split("\0")[:-1]}
        edited = {name for name, status in changes.items() if status == " M"}
        untouched = self._untouched(edited) if filters and edited else set()
        return [self.root / name for name in changes if name not in untouched]

    def digest(self, path: Path) -> str:
        """Of what stands at a changed path now, which may be a link, a submodule or nothing."""
        try:
            if path.is_symlink():
                return hashlib.sha256(os.fsencode(path.readlink())).hexdigest()
            if path.is_file():
                with path.open("rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise Unreadable(f"{path_text(path)} cannot be read: {error.strerror}") from None
        is_submodule = (path / ".git").exists()
        return Checkout(path)._git("rev-parse", "HEAD").strip() if is_submodule else "deleted"

    def _untouched(self, names: Collection[str]) -> set[str]:
        """Without its filter, a file of Git LFS that was checked out a moment ago looks edited.
        It still has the time and size that the index holds."""
        indexed = _INDEXED.findall(self._git("ls-files", "-z", "--debug"))
        return {
            name
            for name, seconds, nanoseconds, size in indexed
            if name in names
            if (found := (self.root / name).lstat()).st_size == int(size)
            and found.st_mtime_ns == int(seconds) * 10**9 + int(nanoseconds)
        }


def _ancestry(
    commits: list[list[str]], wanted: Collection[str]
) -> tuple[dict[str, int], dict[str, int]]:
    """Takes each commit with its parents, oldest first. For the wanted ones, it gives a bit for the
    commit and each ancestor. For all, it gives their number, as `rev-list --count` would."""
    children = Counter(parent for _, *parents in commits for parent in parents)
    ancestry: dict[str, int] = {}
    counts: dict[str, int] = {}
    for index, (sha, *parents) in enumerate(commits):
        bits = 1 << index
        for parent in parents:
            children[parent] -= 1
            is_needed = children[parent] or parent in wanted
            bits |= ancestry[parent] if is_needed else ancestry.pop(parent)
        ancestry[sha] = bits
        counts[sha] = counts[parents[0]] + 1 if len(parents) == 1 else bits.bit_count()
    return ancestry, counts
