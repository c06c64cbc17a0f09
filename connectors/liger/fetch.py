"""Archive the benchmark files that two commits of Liger-Kernel hold."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from connectors.conventions import instant
from connectors.errors import BadInput, FetchError
from connectors.formats.liger import UPSTREAM
from connectors.git import Blob, Clone, read_repository
from connectors.journal import Part, Recorder, timestamp
from connectors.parsing import check_size

log = logging.getLogger("kernelrank")

PAGES = "gh-pages"
MAIN_FILE = "benchmark/data/all_benchmark_data.csv"
FURTHER_FILE = re.compile(r"benchmark/data/all_benchmark_data_([^/]+)\.csv")
CI_FILE = re.compile(r"benchmarks/([^/]+)/benchmark\.csv")
CI_HOST = re.compile(r"ci/(?P<commit>[0-9a-f]{7,40})(?:-(?P<release>.+))?")


class File(NamedTuple):
    commit: str
    path: str
    blob: Blob


def fetch(recorder: Recorder, repository: str, ref: str, pages_ref: str, clone_dir: Path) -> None:
    log.info("liger: fetching %s and %s", ref, pages_ref)
    read_repository(
        repository, clone_dir, lambda c: _capture(recorder, c, ref, pages_ref), in_place=True
    )


def _pages_commit(clone: Clone, ref: str) -> str | None:
    """A fork need not have the branch, but one that the user names must be there."""
    if ref != PAGES:
        return clone.resolve(ref)
    for name in (PAGES, f"origin/{PAGES}"):
        if clone.has(name):
            return clone.resolve(name)
    log.info("liger: the repository has no branch %s, and so no results of CI", PAGES)
    return None


def _capture(recorder: Recorder, clone: Clone, ref: str, pages_ref: str) -> None:
    head, pages_head = clone.resolve(ref), _pages_commit(clone, pages_ref)
    files = _main_files(clone, head) | (_ci_files(clone, pages_head) if pages_head else {})
    parts = {host: _keep(recorder, clone, file) for host, file in files.items()}
    recorder.note(ref=ref, head=head, pages_ref=pages_ref, pages_head=pages_head)
    # One capture, so that an interrupted fetch cannot look like missing files.
    paths = {host: file.path for host, file in files.items()}
    recorder.capture("files", parts, paths=paths, commits=_places(recorder, clone, files))
    log.info("liger: %d benchmark files at %s", len(parts), head[:12])


def _main_files(clone: Clone, commit: str) -> dict[str, File]:
    blobs = clone.files(commit, "benchmark/data")
    if MAIN_FILE not in blobs:
        raise FetchError(f"{MAIN_FILE} is missing at commit {commit[:12]}")
    files = {"main": File(commit, MAIN_FILE, blobs[MAIN_FILE])}
    for path, blob in blobs.items():
        if found := FURTHER_FILE.fullmatch(path):
            files[Path(path).stem if found[1] == "main" else found[1]] = File(commit, path, blob)
    return files


def _ci_files(clone: Clone, commit: str) -> dict[str, File]:
    return {
        f"ci/{found[1]}": File(commit, path, blob)
        for path, blob in clone.files(commit, "benchmarks").items()
        if (found := CI_FILE.fullmatch(path))
    }


def _places(recorder: Recorder, clone: Clone, hosts: Iterable[str]) -> dict[str, tuple[int, str]]:
    """By each commit that CI ran: how many commits its history has, and when it was made."""
    places: dict[str, tuple[int, str]] = {}
    for capture in recorder.previous.captures if recorder.previous else ():
        places |= capture.facts.get("commits", {})
    named = {found["commit"] for host in hosts if (found := CI_HOST.fullmatch(host))}
    for commit in sorted(named - places.keys()):
        # A fork or a shallow clone need not have it, or all that came before it.
        with suppress(FetchError):
            ancestry = clone.ancestry(commit)
            places[commit] = len(ancestry), instant(ancestry[0].committed_at)
    return places


def _keep(recorder: Recorder, clone: Clone, file: File) -> Part:
    address = f"{UPSTREAM}/blob/{file.commit}/{file.path}"
    try:
        check_size(file.blob.size)
    except BadInput as error:
        return Part(address, timestamp(), error=str(error))
    return recorder.keep(address, clone.read(file.blob))
