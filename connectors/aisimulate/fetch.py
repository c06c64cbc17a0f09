"""Archive the timing files of AIConfigurator's frozen commit, and of AISimulate's newest."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote

from connectors.aisimulate.layout import find_layout
from connectors.conventions import instant
from connectors.errors import FetchError
from connectors.git import Clone, keep_file, read_repository
from connectors.journal import Capture, Part, Recorder, timestamp
from connectors.source import Options, RepositoryAddress, option
from connectors.workers.progress import with_progress

log = logging.getLogger("kernelrank")

UPSTREAM = "https://github.com/ai-dynamo/aisimulate"
PREDECESSOR = "https://github.com/ai-dynamo/aiconfigurator"
FROZEN_COMMIT = "095f58a51c4ca8e61b66ec108d86f223f8d559ce"
LIVE = "aisimulate"
FROZEN = "aiconfigurator"
MAX_FILE_BYTES = 64 * 2**20

# A file that upstream brings back after longer is quicker to fetch than to look for.
_NIGHTS_SEARCHED = 60
_SHORTEST_ID = 7
_SITES = {LIVE: UPSTREAM, FROZEN: PREDECESSOR}


class AISimulateOptions(Options):
    aisimulate_repo: RepositoryAddress = option(
        UPSTREAM, "AISimulate's repository.", flag="URL_OR_PATH"
    )
    aisimulate_ref: str = option("main", "Its branch, tag or commit.", flag="REF")
    aiconfigurator_repo: RepositoryAddress = option(
        PREDECESSOR, "The repository of AIConfigurator, which came before it.", flag="URL_OR_PATH"
    )
    aiconfigurator_ref: str = option(FROZEN_COMMIT, "Its commit, which is read once.", flag="REF")


def fetch(recorder: Recorder, options: AISimulateOptions) -> None:
    night = _Night(recorder, options.data_dir / "clones")
    readings = {
        "AIConfigurator": (night.frozen, options.aiconfigurator_repo, options.aiconfigurator_ref),
        "AISimulate": (night.live, options.aisimulate_repo, options.aisimulate_ref),
    }
    failures = []
    for title, (read, repository, ref) in readings.items():
        try:
            capture = read(repository, ref)
        except FetchError as error:
            failures.append(f"{title}: {error}")
            continue
        night.captures.append(capture)
        recorder.capture(capture.scope, capture.parts, **capture.facts)
    if failures:
        raise FetchError("; ".join(failures))


def _abbreviates(ref: str, commit: str) -> bool:
    return len(ref) >= _SHORTEST_ID and commit.startswith(ref.lower())


class _Night:
    def __init__(self, recorder: Recorder, clones: Path) -> None:
        self._recorder, self._clones = recorder, clones
        self._holds = cache(recorder.still_holds)
        self.captures: list[Capture] = []

    def frozen(self, repository: str, ref: str) -> Capture:
        """A branch or tag goes on meaning the commit that it named when it was first read."""
        last, wanted = next(self._earlier(FROZEN), None), ref
        if last and (ref == last.facts["ref"] or _abbreviates(ref, last.facts["commit"])):
            if all(self._holds(part.sha256) for part in last.parts.values() if part.sha256):
                return last
            wanted = last.facts["commit"]
        capture = self._read(FROZEN, repository, wanted)
        capture.facts["ref"] = ref
        return capture

    def live(self, repository: str, ref: str) -> Capture:
        capture = self._read(LIVE, repository, ref)
        self._recorder.note(ref=ref, head=capture.facts["commit"])
        return capture

    def _earlier(self, scope: str) -> Iterator[Capture]:
        snapshots = self._recorder.earlier()
        return (c for snapshot in snapshots for c in snapshot.captures if c.scope == scope)

    def _read(self, scope: str, repository: str, ref: str) -> Capture:
        log.info("%s: fetching %s", scope, ref)
        read = partial(self._capture, scope, ref)
        clone_dir = self._clones / f"{scope}.git"
        return read_repository(repository, clone_dir, read, in_place=True, only=ref)

    def _capture(self, scope: str, ref: str, clone: Clone) -> Capture:
        commit = clone.resolve(ref)
        folder, files, unread_paths = find_layout(clone.tree(commit))
        site = f"{_SITES[scope]}/blob/{commit}"
        addresses = {path: f"{site}/{quote(f'{folder}/{path}')}" for path in files}
        shas = {path: entry.sha for path, entry in files.items() if entry.is_file}
        parts = self._archived(scope, shas, addresses)
        new = {path: sha for path, sha in shas.items() if path not in parts}
        blobs = clone.blobs({*new.values()}) if new else {}
        for path, sha in with_progress(new.items(), f"{scope}: archiving"):
            if sha not in blobs:
                raise FetchError(f"git cannot read {folder}/{path}")
            parts[path] = keep_file(
                self._recorder, addresses[path], clone, blobs[sha], MAX_FILE_BYTES
            )
        for path in files.keys() - shas.keys():
            parts[path] = Part(addresses[path], timestamp(), error="a link, and not a file")
        tables = sum(path.endswith(".parquet") for path in files)
        log.info("%s: %d files of results at %s", scope, tables, commit[:12])
        facts = {
            "commit": commit,
            "committed_at": instant(clone.committed_at(commit)),
            "folder": folder,
            "unread_paths": unread_paths,
            "blobs": shas,
        }
        return Capture(scope, {path: parts[path] for path in files}, facts)

    def _known(self, scope: str) -> Iterable[Capture]:
        """Newest first, but with the scope's own last capture before all."""
        snapshots = islice(self._recorder.earlier(), _NIGHTS_SEARCHED)
        earlier = (capture for snapshot in snapshots for capture in snapshot.captures)
        return chain(islice(self._earlier(scope), 1), self.captures, earlier)

    def _archived(
        self, scope: str, shas: Mapping[str, str], addresses: Mapping[str, str]
    ) -> dict[str, Part]:
        """A part for each path whose git blob was read before, and need not be again."""
        parts: dict[str, Part] = {}
        for capture in self._known(scope):
            blobs = capture.facts["blobs"]
            paths_by_sha = {sha: path for path, sha in blobs.items()}
            for path in shas.keys() - parts.keys():
                if shas[path] not in paths_by_sha:
                    continue
                is_in_place = capture.scope == scope and blobs.get(path) == shas[path]
                part = capture.parts[path if is_in_place else paths_by_sha[shas[path]]]
                if part.sha256 is None or self._holds(part.sha256):
                    moved = Part(addresses[path], timestamp(), part.sha256, error=part.error)
                    parts[path] = part if is_in_place else moved
            if len(parts) == len(shas):
                break
        return parts
