"""Archive the export that a commit's latest.json names."""

import hashlib
import logging

from connectors.errors import BadInput, FetchError
from connectors.git import Clone, read_repository
from connectors.journal import Recorder
from connectors.kernelindex.origins import UPSTREAM
from connectors.kernelindex.shapes import Pointer
from connectors.parsing import MAX_DOCUMENT_BYTES, check_size, parse_json_file, validate
from connectors.source import Options, RepositoryAddress, option

log = logging.getLogger("kernelrank")

FOLDER = "registry/exports"
POINTER_PATH = f"{FOLDER}/latest.json"
MAX_PACKED_BYTES = 128 * 2**20


class KernelIndexOptions(Options):
    kernelindex_repo: RepositoryAddress = option(
        UPSTREAM, "KernelIndex's repository.", flag="URL_OR_PATH"
    )
    kernelindex_ref: str = option("main", "Its branch, tag or commit.", flag="REF")


def fetch(recorder: Recorder, options: KernelIndexOptions) -> None:
    repository, ref = options.kernelindex_repo, options.kernelindex_ref
    clone_dir = options.data_dir / "clones/kernelindex.git"
    log.info("kernelindex: fetching %s", ref)
    # Only that commit, and only two of its files, since it holds every export ever made.
    read_repository(
        repository, clone_dir, lambda clone: _capture(recorder, clone, ref), in_place=True, only=ref
    )


def _capture(recorder: Recorder, clone: Clone, ref: str) -> None:
    commit = clone.resolve(ref)
    pointer_bytes = _file(clone, commit, POINTER_PATH, MAX_DOCUMENT_BYTES)
    try:
        pointer = validate(Pointer, parse_json_file(pointer_bytes))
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
    site = f"{UPSTREAM}/blob/{commit}"
    parts = {
        "pointer": recorder.keep(f"{site}/{POINTER_PATH}", pointer_bytes),
        "export": recorder.keep(f"{site}/{path}", export),
    }
    recorder.note(ref=ref, head=commit, generated_at=pointer.get("generatedAt"))
    recorder.capture("export", parts, file=pointer["file"], lines=pointer["lines"])
    log.info("kernelindex: %s at %s", pointer["file"], commit[:12])


def _file(clone: Clone, commit: str, path: str, limit: int) -> bytes:
    try:
        blob = clone.files(commit, path)[path]
        check_size(blob.size, limit)
    except (KeyError, FetchError) as error:
        cause = f", or cannot be had ({error})" * isinstance(error, FetchError)
        raise FetchError(f"{path} is missing from the repository at {commit[:12]}{cause}") from None
    except BadInput as error:
        raise FetchError(f"{path} is {error}") from None
    return clone.read(blob)
