"""Archive KernelBench's timing files, each with the problems as they stood when it was timed."""

import logging
from functools import cache
from pathlib import Path

import orjson

from connectors.archive import Archive
from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.git import Blob, Clone, read_repository
from connectors.journal import Part, Recorder, timestamp
from connectors.kernelbench.history import History
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES
from connectors.kernelbench.run_manifests import UPSTREAM, ProblemFile, problem_uri
from connectors.parsing import check_size

log = logging.getLogger("kernelrank")


def fetch(recorder: Recorder, repository: str, ref: str, clone_dir: Path) -> None:
    log.info("kernelbench: fetching %s", ref)
    read_repository(repository, clone_dir, lambda clone: _capture(recorder, clone, ref))


def _capture(recorder: Recorder, clone: Clone, ref: str) -> None:
    history = History(clone, ref)
    problems = ProblemArchiver(recorder.archive, clone, history)
    parts, files = {}, {}
    for file in history.timing_files():
        address = f"{UPSTREAM}/blob/{file.observed.sha}/{file.path}"
        try:
            check_size(file.blob.size)
            parts[file.path] = recorder.keep(address, clone.read(file.blob))
        except BadInput as error:
            parts[file.path] = Part(address, timestamp(), error=str(error))
        files[file.path] = {
            "measured_commit": file.measured.sha,
            "measured_at": instant(file.measured.committed_at),
            "observed_at": instant(file.observed.committed_at),
            "retired": file.retired,
            "problem_index": problems.index_at(file.measured.sha),
        }
    pin = history.timing_commits[-1].sha if history.timing_commits else None
    recorder.note(ref=ref, head=history.head, pin=pin)
    recorder.capture("timings", parts, files=files)
    log.info("kernelbench: %d timing files at %s", len(parts), history.head[:12])


class ProblemArchiver:
    def __init__(self, archive: Archive, clone: Clone, history: History) -> None:
        self._archive, self._clone, self._history = archive, clone, history
        self._keep = cache(self._keep_blob)
        self.index_at = cache(self._index_at)

    def _keep_blob(self, blob: Blob) -> str | None:
        return self._archive.put(self._clone.read(blob)) if blob.size <= MAX_PROBLEM_BYTES else None

    def _index_at(self, commit: str) -> str:
        """Archive a commit's problems and an index of them; return the index's hash."""
        index = {
            problem.name: ProblemFile(
                self._keep(problem.blob),
                problem_uri(problem.cited_commit, problem.name),
                problem.changed,
            )
            for problem in self._history.problems_at(commit)
        }
        return self._archive.put(orjson.dumps(index))
