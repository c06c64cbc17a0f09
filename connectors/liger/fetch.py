"""Archive the benchmark files that two commits of Liger-Kernel hold."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from connectors.conventions import instant
from connectors.errors import FetchError
from connectors.formats.liger import UPSTREAM
from connectors.git import Clone, keep_file, read_repository
from connectors.journal import Recorder
from connectors.source import Options, RepositoryAddress, option

log = logging.getLogger("kernelrank")

PAGES = "gh-pages"
MAIN_FILE = "benchmark/data/all_benchmark_data.csv"
FURTHER_FILE = re.compile(r"benchmark/data/all_benchmark_data_([^/]+)\.csv")
CI_FILE = re.compile(r"benchmarks/([^/]+)/benchmark\.csv")
CI_HOST = re.compile(r"ci/(?P<commit>[0-9a-f]{7,40})(?:-(?P<release>.+))?")


class LigerOptions(Options):
    liger_repo: RepositoryAddress = option(
        UPSTREAM, "Liger-Kernel's repository.", flag="URL_OR_PATH"
    )
    liger_ref: str = option("main", "Its branch, tag or commit with benchmark/data.", flag="REF")
    liger_pages_ref: str = option(
        PAGES, "Its branch, tag or commit with the results of CI.", flag="REF"
    )


def fetch(recorder: Recorder, options: LigerOptions) -> None:
    repository, ref, pages_ref = options.liger_repo, options.liger_ref, options.liger_pages_ref
    clone_dir = options.data_dir / "clones/liger.git"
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
    main = clone.files(head, "benchmark/data")
    if MAIN_FILE not in main:
        raise FetchError(f"{MAIN_FILE} is missing at commit {head[:12]}")
    pages = clone.files(pages_head, "benchmarks") if pages_head else {}
    parts, paths = {}, {}
    for path, blob in (main | pages).items():
        if host := _host_of(path):
            commit = head if path in main else pages_head
            parts[host] = keep_file(recorder, f"{UPSTREAM}/blob/{commit}/{path}", clone, blob)
            paths[host] = path
    recorder.note(ref=ref, head=head, pages_ref=pages_ref, pages_head=pages_head)
    # One capture, so that an interrupted fetch cannot look like missing files.
    recorder.capture("files", parts, paths=paths, commits=_places(recorder, clone, parts))
    log.info("liger: %d benchmark files at %s", len(parts), head[:12])


def _host_of(path: str) -> str | None:
    """None for a file that holds no results."""
    if found := CI_FILE.fullmatch(path):
        return f"ci/{found[1]}"
    if found := FURTHER_FILE.fullmatch(path):
        return Path(path).stem if found[1] == "main" else found[1]
    return "main" if path == MAIN_FILE else None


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
