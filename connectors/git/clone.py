"""A bare clone, and what can be read from it."""

import hashlib
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from connectors.errors import FetchError
from connectors.git import process
from connectors.network.addresses import without_secrets

_REF_KINDS = ("heads", "tags", "remotes")


class Commit(NamedTuple):
    sha: str
    committed_at: datetime


class Blob(NamedTuple):
    sha: str
    size: int


class Entry(NamedTuple):
    """What a commit has at a path."""

    sha: str
    is_file: bool
    """False for a symbolic link or a submodule."""


def _fit(path: str) -> str:
    """A name that is not UTF-8 must still fit in the journal."""
    return path.encode(errors="replace").decode()


def _commits(listing: str) -> list[Commit]:
    return [
        Commit(sha, datetime.fromtimestamp(int(seconds), UTC))
        for seconds, sha in map(str.split, listing.splitlines())
    ]


class Clone(AbstractContextManager["Clone"]):
    """Any git failure is a FetchError."""

    def __init__(self, git_dir: Path) -> None:
        self.git_dir = git_dir
        self._variables = process.environment(git_dir)
        from git import Git  # Here, since most commands read no repository.

        self._git = Git()
        self._git.update_environment(**self._variables)

    def __exit__(self, *exception: object) -> None:
        self._git.clear_cache()

    def _run(self, *arguments: str, lines: Sequence[str] = ()) -> str:
        return process.run(arguments, (), self._variables, lines)

    def create(self) -> None:
        self._clear()
        self.git_dir.mkdir(parents=True, exist_ok=True)
        self._run("init", "--bare", "--quiet", "--template=", "--object-format=sha1")

    def _clear(self) -> None:
        shutil.rmtree(self.git_dir, ignore_errors=True)

    def _progress(self) -> str:
        return f"{self.git_dir.stem}: fetching"

    def _fetch(
        self,
        repository: str,
        *arguments: str,
        settings: Sequence[str] = (),
        lines: Sequence[str] = (),
    ) -> None:
        # FETCH_HEAD would hold the address, with any token in it.
        arguments = ("fetch", "--quiet", "--no-write-fetch-head", *arguments)
        settings = ("gc.autoDetach=false", *settings)
        transfer = process.Transfer(self.git_dir / "received", self._progress)
        try:
            process.run(arguments, settings, self._variables, lines, transfer)
        except FetchError as error:
            raise FetchError(without_secrets(str(error), repository)) from None

    def update(self, repository: str) -> None:
        """Afterwards every ref, HEAD included, names what it names in the repository."""
        # HEAD as a pattern, which unlike a name may match nothing: it can point at no branch.
        refs = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+HEAD*:refs/HEAD*")
        self._fetch(repository, "--prune", "--update-shallow", "--", repository, *refs)
        # Git looks at refs/HEAD only while the clone's own HEAD names no branch.
        self._run("symbolic-ref", "HEAD", "refs/heads/no-branch-of-upstream")
        self._require_history()

    def _require_history(self) -> None:
        if self._run("rev-parse", "--is-shallow-repository") == "true":
            raise FetchError(
                "it is a shallow clone, which cannot tell when a timing was made "
                "(run `git fetch --unshallow` in it)"
            )

    def has(self, ref: str) -> bool:
        """Whether there is such a branch or tag, even if its commit is lost."""
        return bool(self._run("for-each-ref", *(f"refs/{kind}/{ref}" for kind in _REF_KINDS)))

    def resolve(self, ref: str) -> str:
        self._run("rev-parse", "--git-dir")
        try:
            found = self._run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
            # rev-parse lets a negated name such as ^main through.
            self._run("cat-file", "-e", found)
            return found
        except FetchError:
            raise FetchError(f"no branch, tag or commit is called {ref!r}") from None

    def commits_touching(self, head: str, folder: str) -> list[Commit]:
        """First-parent commits, oldest first."""
        listing = self._run(
            "rev-list", "--first-parent", "--reverse", "--timestamp", head, "--", folder
        )
        return _commits(listing)

    def ancestry(self, commit: str) -> list[Commit]:
        """The commit itself, and then all that it descends from."""
        self._require_history()
        revision = f"{commit}^{{commit}}"
        return _commits(self._run("rev-list", "--timestamp", "--end-of-options", revision, "--"))

    def commit_bringing(self, file: Path) -> Commit | None:
        """The first-parent commit that first held this file's bytes, at any path."""
        blob = self._run("hash-object", "--no-filters", "--", str(file))
        options = ("--first-parent", "-m", "--no-patch", "--no-show-signature", "--format=%ct %H")
        listing = self._run("log", *options, f"--find-object={blob}", "HEAD", "--")
        return next(reversed(_commits(listing)), None)

    def branches(self) -> list[str]:
        return self._run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()

    def files(self, commit: str, *folders: str) -> dict[str, Blob]:
        files = {}
        for (_mode, kind, sha, size), path in self._listed("-l", commit, "--", *folders):
            if kind != "blob":
                continue
            if not size.isdecimal():
                raise FetchError(f"git cannot read {path}")
            files[_fit(path)] = Blob(sha, int(size))
        return files

    def committed_at(self, commit: str) -> datetime:
        listing = self._run("rev-list", "--timestamp", "--max-count=1", commit, "--")
        return _commits(listing)[0].committed_at

    def tree(self, commit: str, *folders: str) -> dict[str, Entry]:
        """Unlike `files`, it needs none of their content."""
        listed = self._listed(commit, "--", *folders)
        return {_fit(path): Entry(sha, mode.startswith("100")) for (mode, _, sha), path in listed}

    def _listed(self, *arguments: str) -> Iterator[tuple[list[str], str]]:
        for line in self._run("ls-tree", "-r", "-z", *arguments).split("\0")[:-1]:
            facts, path = line.split("\t", 1)
            yield facts.split(), path

    def blobs(self, shas: Collection[str]) -> dict[str, Blob]:
        """Those of them that can be had."""
        listing = self._run("cat-file", "--batch-check", "--buffer", lines=list(shas))
        found = (line.split() for line in listing.splitlines())
        return {sha: Blob(sha, int(rest[1])) for sha, *rest in found if rest[0] == "blob"}

    def read(self, blob: Blob) -> bytes:
        try:
            content = self._git.get_object_data(blob.sha)[3]
        except (ValueError, OSError) as error:
            raise FetchError(f"git cannot read blob {blob.sha}: {error}") from None
        # git does not check this itself when it reads an object.
        digest = hashlib.sha1(b"blob %d\0" % len(content), usedforsecurity=False)
        digest.update(content)
        if digest.hexdigest() != blob.sha:
            raise FetchError(f"blob {blob.sha} is damaged")
        return content
