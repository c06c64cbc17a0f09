"""A bare clone that keeps itself up to date, and never hangs or prompts."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from git import Git, GitCommandError

from connectors.errors import BadInput, FetchError
from connectors.journal import Part, Recorder, timestamp
from connectors.network.addresses import with_quoted_login, without_login, without_secrets
from connectors.parsing import check_size

log = logging.getLogger("kernelrank")
T = TypeVar("T")

GIT_SECONDS = 300
STALL_SECONDS = 30
_REF_KINDS = ("heads", "tags", "remotes")
UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ASKPASS": "true",
    "GIT_SSH_COMMAND": "ssh -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=10",
    "GIT_HTTP_LOW_SPEED_LIMIT": "100",
}


class Commit(NamedTuple):
    sha: str
    committed_at: datetime


class Blob(NamedTuple):
    sha: str
    size: int


def _commits(listing: str) -> list[Commit]:
    return [
        Commit(sha, datetime.fromtimestamp(int(seconds), UTC))
        for seconds, sha in map(str.split, listing.splitlines())
    ]


class Clone(AbstractContextManager["Clone"]):
    """Any git failure is a FetchError."""

    def __init__(self, git_dir: Path) -> None:
        self.git_dir = git_dir
        self._settings = ["gc.autoDetach=false"]
        self._git = Git()
        self._git.update_environment(
            GIT_DIR=str(git_dir.absolute()),
            GIT_HTTP_LOW_SPEED_TIME=str(STALL_SECONDS),
            **UNATTENDED,
            **{
                name: with_quoted_login(value)
                for name, value in os.environ.items()
                if name.lower() in ("http_proxy", "https_proxy", "all_proxy")
            },
        )

    def __exit__(self, *exception: object) -> None:
        self._git.clear_cache()

    def _run(self, *arguments: str) -> str:
        command = ["git", *(word for each in self._settings for word in ("-c", each)), *arguments]
        try:
            return str(self._git.execute(command, kill_after_timeout=GIT_SECONDS))
        except GitCommandError as error:
            said = error.stderr.strip().removeprefix("stderr: '").removesuffix("'").splitlines()
            raise FetchError(f"git {arguments[0]}: {said[0] if said else error.status}") from None

    def create(self) -> None:
        shutil.rmtree(self.git_dir, ignore_errors=True)
        self.git_dir.mkdir(parents=True)
        self._run("init", "--bare", "--quiet", "--template=", "--object-format=sha1")

    def _fetch(self, repository: str, *arguments: str) -> None:
        try:
            # FETCH_HEAD would hold the address, with any token in it.
            self._run("fetch", "--quiet", "--no-write-fetch-head", *arguments)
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
        listing = self._run("ls-tree", "-r", "-l", "-z", commit, "--", *folders)
        for line in listing.split("\0")[:-1]:
            facts, path = line.split("\t", 1)
            _mode, kind, sha, size = facts.split()
            if kind != "blob":
                continue
            if not size.isdecimal():
                raise FetchError(f"git cannot read {path}")
            # A name that is not UTF-8 must still fit in the journal.
            files[path.encode(errors="replace").decode()] = Blob(sha, int(size))
        return files

    def read(self, blob: Blob) -> bytes:
        try:
            content = self._git.get_object_data(blob.sha)[3]
        except (ValueError, OSError) as error:
            raise FetchError(f"git cannot read blob {blob.sha}: {error}") from None
        # git does not check this itself when it reads an object.
        stored = b"blob %d\0%s" % (len(content), content)
        if hashlib.sha1(stored, usedforsecurity=False).hexdigest() != blob.sha:
            raise FetchError(f"blob {blob.sha} is damaged")
        return content


class _OneCommit(Clone):
    """A new clone of one commit. If the server allows, a file is fetched only once listed."""

    def __init__(self, git_dir: Path, repository: str, ref: str) -> None:
        super().__init__(git_dir)
        self._repository, self._ref = repository, ref
        # Given to each command, since git would otherwise store the address.
        remote = (f"url={repository}", "promisor=true", "partialCloneFilter=blob:none")
        self._settings += [f"remote.upstream.{setting}" for setting in remote]
        # Or the server would take it that a client with the commit has all its files.
        self._settings.append("fetch.negotiationAlgorithm=noop")

    def create(self) -> None:
        super().create()
        self._get("--depth=1", "upstream", f"+{self._ref}:refs/{self._ref}")
        self._run("symbolic-ref", "HEAD", "refs/heads/no-branch-of-upstream")

    def files(self, commit: str, *folders: str) -> dict[str, Blob]:
        listed = self._run("ls-tree", "-r", commit, "--", *folders).splitlines()
        if wanted := [line.split()[2] for line in listed]:
            self._get("upstream", *wanted)
        return super().files(commit, *folders)

    def _get(self, *arguments: str) -> None:
        self._fetch(self._repository, "--no-tags", "--filter=blob:none", *arguments)


def keep_file(recorder: Recorder, address: str, clone: Clone, blob: Blob) -> Part:
    """Archive a file. One that is too large is not read, and gives a part with an error."""
    try:
        check_size(blob.size)
    except BadInput as error:
        return Part(address, timestamp(), error=str(error))
    return recorder.keep(address, clone.read(blob))


def read_repository(
    repository: str,
    clone_dir: Path,
    read: Callable[[Clone], T],
    *,
    in_place: bool = False,
    only: str | None = None,
) -> T:
    """Update the clone and give it to `read`, which may be called twice, and so should journal
    its captures only when it has read everything. With `only`, just that ref's commit is
    fetched, and no clone is kept.

    With `in_place`, a repository on this machine is not cloned, since git cannot fetch from one
    that lacks a file, even a file that is not wanted.
    """
    is_url = repository.startswith("file://")
    local = Path(unquote(repository.removeprefix("file://")) if is_url else repository)
    try:
        if in_place and local.is_dir():
            with Clone(local / ".git" if (local / ".git").exists() else local) as clone:
                return read(clone)
        if only:
            try:
                with _OneCommit(clone_dir, repository, only) as clone:
                    clone.create()
                    return read(clone)
            finally:
                shutil.rmtree(clone_dir, ignore_errors=True)
        return _read_updated(repository, clone_dir, read)
    except FetchError as error:
        message = f"cannot read {without_login(repository)}: {error}"
        # Git does not always say which file it missed.
        bundle = os.environ.get("GIT_SSL_CAINFO")
        if repository.startswith("https://") and bundle and not Path(bundle).exists():
            message += f". GIT_SSL_CAINFO names {bundle}, which is missing"
        raise FetchError(message) from None


def _read_updated(repository: str, clone_dir: Path, read: Callable[[Clone], T]) -> T:
    try:
        with Clone(clone_dir) as clone:
            clone.update(repository)
            return read(clone)
    except FetchError as error:
        log.debug("%s: trying a new clone after: %s", clone_dir.stem, error)
    # A broken clone fails in too many ways to tell from a broken remote. A new one settles it.
    spare = clone_dir.with_suffix(".new")
    try:
        with Clone(spare) as clone:
            clone.create()
            clone.update(repository)
            result = read(clone)
        shutil.rmtree(clone_dir, ignore_errors=True)
        spare.rename(clone_dir)
        return result
    finally:
        shutil.rmtree(spare, ignore_errors=True)
