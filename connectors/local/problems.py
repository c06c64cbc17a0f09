"""Where the problems of a user's timings come from: their checkout, or the clone of upstream."""

from collections.abc import Collection, Container, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from connectors.conventions import instant
from connectors.errors import BadInput, FetchError
from connectors.git import Clone
from connectors.kernelbench.history import PROBLEM_FOLDER, History, problem_files, problem_source
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES
from connectors.kernelbench.run_manifests import problem_uri
from connectors.local.imports import path_text

PROBLEMS = f"{PROBLEM_FOLDER}/level*/*.py"


class Problem(NamedTuple):
    source: bytes | None
    """None for a file too large to keep."""
    changed: bool
    uri: str | None = None


class Version(NamedTuple):
    problems: Mapping[str, Problem]
    """Those that were asked for and exist, by name, such as level1/19_ReLU.py."""
    description: str
    assumed: bool = False
    measured_at: str | None = None
    commit: str | None = None


class Upstream:
    """The data folder's clone, as the last ingest left it. Nothing is fetched."""

    def __init__(self, clone: Clone, today: str | None) -> None:
        self._clone, self._today = clone, today

    @cached_property
    def _history(self) -> History:
        if self._today is None or not self._clone.git_dir.exists():
            raise BadInput(
                "the problems that were timed are needed, and the data folder has no clone of "
                "KernelBench. Run `kernelrank ingest --source kernelbench` first, or import the "
                "file from inside its KernelBench checkout, without --ref."
            )
        try:
            return History(self._clone, self._today)
        except FetchError as error:
            raise BadInput(
                f"{self._clone.git_dir} cannot be read ({error}). "
                "Run `kernelrank ingest --source kernelbench` to mend it."
            ) from None

    def version(self, names: Container[str], ref: str) -> Version:
        history, commit = self._history, self._clone.resolve(ref)
        problems = {
            each.name: Problem(
                problem_source(self._clone, each.blob),
                each.changed,
                problem_uri(each.cited_commit, each.path),
            )
            for each in history.problems_at(commit)
            if each.name in names
        }
        return Version(problems, f"KernelBench at {commit[:12]}", commit=commit)

    def fitting_version(self, names: Collection[str], preferred: Iterable[str]) -> Version:
        """The one that has the most of the names. Of equals, a preferred commit goes first, then
        today's, the newest that brought timings, and a branch."""
        history = self._history
        timing_commits = (commit.sha for commit in reversed(history.timing_commits))
        best, most = history.head, 0
        for ref in (*preferred, history.head, *timing_commits, *self._clone.branches()):
            # A forced push can take a commit away.
            with suppress(FetchError):
                if (count := sum(each.name in names for each in history.problems_at(ref))) > most:
                    best, most = ref, count
            if most == len(names):
                break
        return self.version(names, best)._replace(assumed=True)


def checkout_around(file: Path, given: Path) -> Path | None:
    """The nearest folder with KernelBench's problems that encloses the file. A fork may also keep
    it to one side, so the repository and the folder that the user gave are searched downwards."""
    for folder in file.parents:
        if any(folder.glob(PROBLEMS)):
            return folder
        is_repository = (folder / ".git").exists()
        if is_repository or folder == given:
            nested = {
                p.parents[2] for deep in ("*", "*/*") for p in folder.glob(f"{deep}/{PROBLEMS}")
            }
            if len(nested) == 1:
                return nested.pop()
        if is_repository:
            break
    return None


def checkout_version(checkout: Path, file: Path, names: Container[str]) -> Version:
    """The problems as they stand, or as they stood when the timing file was committed."""
    on_disk = checkout.glob(f"{PROBLEM_FOLDER}/*/*.py")
    files = {path.relative_to(checkout).as_posix(): path for path in on_disk}
    standing = {
        name: Problem(
            _as_upstream(path.read_bytes()) if path.stat().st_size <= MAX_PROBLEM_BYTES else None,
            False,
        )
        for name, (_, path) in problem_files(files).items()
        if name in names
    }
    description = f"the checkout {path_text(checkout)}"
    root = next((f for f in (checkout, *checkout.parents) if (f / ".git").exists()), None)
    if root is None:
        return Version(standing, description)
    prefix = "".join(f"{part}/" for part in checkout.relative_to(root).parts)
    with suppress(FetchError), Clone(root / ".git") as clone:
        if commit := clone.commit_bringing(file):
            committed = {}
            tree = clone.files(commit.sha, prefix + PROBLEM_FOLDER)
            blobs = {path.removeprefix(prefix): blob for path, blob in tree.items()}
            for name, (_, blob) in problem_files(blobs).items():
                if name in names:
                    source, now = _as_upstream(problem_source(clone, blob)), standing.get(name)
                    changed = now is None or _lines(source) != _lines(now.source)
                    committed[name] = Problem(source, changed)
            description += f" at {commit.sha[:12]}"
            return Version(standing | committed, description, False, instant(commit.committed_at))
    return Version(standing, description)


def _as_upstream(source: bytes | None) -> bytes | None:
    """Git may change line ends as it checks out. Upstream's problems all have LF."""
    return source and source.replace(b"\r\n", b"\n")


def _lines(source: bytes | None) -> list[bytes]:
    return (source or b"").splitlines()
