"""Archive the export that a commit's latest.json names."""

import hashlib
import logging
from pathlib import Path
from typing import NamedTuple

from connectors.errors import BadInput, FetchError
from connectors.git import Clone, read_repository
from connectors.journal import Recorder
from connectors.kernelindex.origins import UPSTREAM
from connectors.kernelindex.shapes import Pointer, read
from connectors.parsing import MAX_DOCUMENT_BYTES, check_size, parse_json_file

log = logging.getLogger("kernelrank")

FOLDER = "registry/exports"
POINTER_PATH = f"{FOLDER}/latest.json"
MAX_PACKED_BYTES = 128 * 2**20


class Published(NamedTuple):
    commit: str
    pointer: Pointer
    pointer_bytes: bytes
    export: bytes


def fetch(recorder: Recorder, repository: str, ref: str, clone_dir: Path) -> None:
    log.info("kernelindex: fetching %s", ref)
    # Only that commit, and only two of its files, since it holds every export ever made.
    published = read_repository(
        repository, clone_dir, lambda clone: _read(clone, ref), in_place=True, only=ref
    )
    commit, pointer = published.commit, published.pointer
    site = f"{UPSTREAM}/blob/{commit}"
    parts = {
        "pointer": recorder.keep(f"{site}/{POINTER_PATH}", published.pointer_bytes),
        "export": recorder.keep(f"{site}/{FOLDER}/{pointer['file']}", published.export),
    }
    recorder.note(ref=ref, head=commit, generated_at=pointer.get("generatedAt"))
    recorder.capture("export", parts, file=pointer["file"], lines=pointer["lines"])
    log.info("kernelindex: %s at %s", pointer["file"], commit[:12])


def _read(clone: Clone, ref: str) -> Published:
    commit = clone.resolve(ref)
    pointer_bytes = _file(clone, commit, POINTER_PATH, MAX_DOCUMENT_BYTES)
    try:
        pointer = read(Pointer, parse_json_file(pointer_bytes))
    except BadInput as error:
        raise FetchError(f"{POINTER_PATH}: {error}") from None
    path = f"{FOLDER}/{pointer['file']}"
    export = _file(clone, commit, path, MAX_PACKED_BYTES)
    if len(export) != pointer["sizeBytes"] or (
        hashlib.sha256(export).hexdigest() != pointer["sha256"]
    ):
        raise FetchError(
            f"{path} ({len(export):,} bytes) does not match the sha256 hash and size "
            f"({pointer['sizeBytes']:,} bytes) in latest.json: it is cut off or was changed"
        )
    return Published(commit, pointer, pointer_bytes, export)


def _file(clone: Clone, commit: str, path: str, limit: int) -> bytes:
    try:
        blob = clone.files(commit, path)[path]
    except (KeyError, FetchError) as error:
        cause = f", or cannot be had ({error})" * isinstance(error, FetchError)
        raise FetchError(f"{path} is missing from the repository at {commit[:12]}{cause}") from None
    try:
        check_size(blob.size, limit)
    except BadInput as error:
        raise FetchError(f"{path} is {error}") from None
    return clone.read(blob)
