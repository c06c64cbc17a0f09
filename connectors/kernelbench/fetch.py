"""Archive KernelBench's timing files, each with the problems as they stood when it was timed."""

import logging
from functools import cache

import orjson

from connectors.conventions import instant
from connectors.git import Blob, Clone, keep_file, read_repository
from connectors.journal import Recorder
from connectors.kernelbench.history import History, problem_source
from connectors.kernelbench.run_manifests import UPSTREAM, ProblemFile, problem_uri
from connectors.source import Options, RepositoryAddress, option

log = logging.getLogger("kernelrank")

CLONE = "clones/kernelbench.git"


class KernelBenchOptions(Options):
    kernelbench_repo: RepositoryAddress = option(
        UPSTREAM, "KernelBench's repository, with full history.", flag="URL_OR_PATH"
    )
    kernelbench_ref: str = option("main", "Its branch, tag or commit.", flag="REF")


def fetch(recorder: Recorder, options: KernelBenchOptions) -> None:
    repository, ref = options.kernelbench_repo, options.kernelbench_ref
    log.info("kernelbench: fetching %s", ref)
    read_repository(repository, options.data_dir / CLONE, lambda c: _capture(recorder, c, ref))


def _capture(recorder: Recorder, clone: Clone, ref: str) -> None:
    history = History(clone, ref)

    @cache
    def keep_problem(blob: Blob) -> str | None:
        source = problem_source(clone, blob)
        return None if source is None else recorder.archive.put(source)

    @cache
    def keep_problems(commit: str) -> str:
        """Archive a commit's problems and an index of them; return the index's hash."""
        index = {
            each.name: ProblemFile(
                keep_problem(each.blob), problem_uri(each.cited_commit, each.name), each.changed
            )
            for each in history.problems_at(commit)
        }
        return recorder.archive.put(orjson.dumps(index))

    parts, files = {}, {}
    for file in history.timing_files():
        address = f"{UPSTREAM}/blob/{file.observed.sha}/{file.path}"
        parts[file.path] = keep_file(recorder, address, clone, file.blob)
        files[file.path] = {
            "measured_commit": file.measured.sha,
            "measured_at": instant(file.measured.committed_at),
            "observed_at": instant(file.observed.committed_at),
            "retired": file.retired,
            "problem_index": keep_problems(file.measured.sha),
        }
    pin = history.timing_commits[-1].sha if history.timing_commits else None
    recorder.note(ref=ref, head=history.head, pin=pin)
    recorder.capture("timings", parts, files=files)
    log.info("kernelbench: %d timing files at %s", len(parts), history.head[:12])
