"""Which timing files git history holds, and which version of each problem they timed."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from connectors.git import Blob, Clone, Commit
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES

TIMING_FOLDER = "results/timing"
PROBLEM_FOLDER = "KernelBench"
TIMING_PATH = re.compile(rf"{TIMING_FOLDER}/(?!old/)[^/]+/baseline_time[^/]*\.json")
PROBLEM_PATH = re.compile(rf"{PROBLEM_FOLDER}/([^/]+/[^/]+\.py)")

_File = TypeVar("_File")


class TimingVersion(NamedTuple):
    path: str
    blob: Blob
    measured: Commit
    observed: Commit
    retired: bool


class ProblemVersion(NamedTuple):
    name: str
    """Such as level1/19_ReLU.py."""
    blob: Blob
    cited_commit: str
    changed: bool
    path: str
    """Within the problems' folder."""


def problem_files(tree: Mapping[str, _File]) -> dict[str, tuple[str, _File]]:
    """The problems among a checkout's files, by name, each with its path in the problems' folder.
    A folder such as KernelBench/tk is timed under the key level_tk."""
    return {
        found[1] if found[1].startswith("level") else f"level_{found[1]}": (found[1], file)
        for path, file in tree.items()
        if (found := PROBLEM_PATH.fullmatch(path))
    }


def problem_source(clone: Clone, blob: Blob) -> bytes | None:
    """None for a file too large to keep."""
    return clone.read(blob) if blob.size <= MAX_PROBLEM_BYTES else None


class History:
    def __init__(self, clone: Clone, ref: str) -> None:
        self._clone = clone
        self.head = clone.resolve(ref)
        self.timing_commits = clone.commits_touching(self.head, TIMING_FOLDER)
        self._trees = {
            sha: clone.files(sha, TIMING_FOLDER, PROBLEM_FOLDER)
            for sha in dict.fromkeys([*(c.sha for c in self.timing_commits), self.head])
        }
        self._newest_holder: dict[tuple[str, Blob], Commit] = {}
        # By content alone: moving a file to another folder does not time it again.
        self._first_holder: dict[Blob, Commit] = {}
        self._last_version: dict[str, Blob] = {}
        for commit in self.timing_commits:
            for path, blob in self._trees[commit.sha].items():
                self._newest_holder[path, blob] = commit
                self._first_holder.setdefault(blob, commit)
                self._last_version[path] = blob

    def timing_files(self) -> Iterator[TimingVersion]:
        """The last version of each file that a host's folder ever held."""
        for path, blob in sorted(self._last_version.items()):
            if TIMING_PATH.fullmatch(path):
                measured, observed = self._first_holder[blob], self._newest_holder[path, blob]
                retired = path not in self._trees[self.head]
                yield TimingVersion(path, blob, measured, observed, retired)

    def problems_at(self, commit: str) -> Iterator[ProblemVersion]:
        tree = self._trees.get(commit) or self._clone.files(commit, PROBLEM_FOLDER)
        for name, (path, blob) in problem_files(tree).items():
            holder = self._newest_holder.get((f"{PROBLEM_FOLDER}/{path}", blob))
            changed = self._trees[self.head].get(f"{PROBLEM_FOLDER}/{path}") != blob
            yield ProblemVersion(name, blob, holder.sha if holder else commit, changed, path)
