"""Copy the archive and the watches to a path or an fsspec address, and merge them back.

A back-up has a data folder's layout. Nothing is ever deleted from it.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from connectors.archive import Archive
from connectors.errors import ArchiveError, BadInput, ConnectorError
from connectors.storage.bundles import Bundle, bundles, file_names, inspect
from connectors.storage.disk import flush_to_disk
from connectors.storage.lock import Lock
from connectors.workers.progress import with_progress
from pipelines.etl.backup_log import last_back_up, record_back_up
from pipelines.etl.backup_remote import DAMAGED, Remote
from pipelines.etl.folder import SAMPLE_MARKER, DataFolder
from pipelines.etl.merging import Age, date_before_merge
from pipelines.etl.verifying import SHARE_BYTES, Survey
from pipelines.etl.watching import WATCHES, add_watches, read_watches


class Copied(NamedTuple):
    files: int
    size: int
    warnings: list[str]


@contextmanager
def _scratch(folder: DataFolder) -> Iterator[Path]:
    """One back-up or restore at a time, with room on the archive's own disk."""
    path = folder.path / "copying"
    with Lock(folder.path / "locks/backup.lock", folder.lock_wait_seconds).held():
        shutil.rmtree(path, ignore_errors=True)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _opened(folder: DataFolder, url: str, scratch: Path) -> Remote:
    """Refuses one that this folder must not be mixed with."""
    if "://" not in url or url.startswith("file://"):
        path = Path(url.removeprefix("file://")).expanduser().resolve()
        if path == folder.path.resolve() or path.is_relative_to(folder.archive.root.resolve()):
            raise BadInput(f"{url} is the data folder or its archive. Name another place.")
    remote = Remote(url)
    if "archive/FORMAT" in remote.sizes:
        try:
            Archive(remote.get("archive/FORMAT", scratch).parent)
        except ArchiveError as error:
            raise ArchiveError(str(error).replace(str(scratch), remote.shown)) from None
    is_sample = SAMPLE_MARKER in remote.sizes
    if remote.bundles() and folder.journal.sealed() and is_sample != folder.is_sample:
        raise BadInput(
            f"only one of {folder.path} and {remote.shown} holds the demo's invented sample, "
            "which must not mix with real data. Name another place."
        )
    return remote


def back_up(folder: DataFolder, url: str) -> Copied:
    """Copy what the back-up lacks. A fetch that is under way is left for the next one."""
    if not (folder.journal.sealed() or folder.journal.unsealed()):
        raise ArchiveError(f"{folder.archive.root} holds no ingest to back up")
    with _scratch(folder) as scratch:
        outcome = last_back_up(folder, url)
        outcome.tried_at, outcome.failures, outcome.warnings = datetime.now(UTC), [], []
        try:
            remote = _opened(folder, url, scratch)
            outcome.read_back_until = _read_back(folder, remote, scratch, outcome.read_back_until)
            copied = _copy_out(folder, remote, scratch)
        except (ConnectorError, OSError) as error:
            outcome.failures = str(error).splitlines()
            record_back_up(folder, url, outcome)
            raise
        outcome.succeeded_at, outcome.warnings = outcome.tried_at, copied.warnings
        record_back_up(folder, url, outcome)
    return copied


def _read_back(folder: DataFolder, remote: Remote, scratch: Path, after: str) -> str:
    """Compare a share of the back-up with the archive, each file in its turn. Returns the last."""
    shared = (n for n in remote.sizes if n.startswith("archive/") and (folder.path / n).is_file())
    size = 0
    for name in sorted(shared, key=lambda name: (name <= after, name)):
        if size >= SHARE_BYTES:
            break
        if remote.read(name, scratch) != (folder.path / name).read_bytes():
            remote.differing.add(name)
        after, size = name, size + remote.sizes[name]
    return after


def _copy_out(folder: DataFolder, remote: Remote, scratch: Path) -> Copied:
    folder.journal.seal_all()
    survey, damage = Survey(folder), []

    def differs(name: str, copy: str = "") -> bool:
        size = (folder.path / name).stat().st_size
        return name in remote.differing or remote.sizes.get(name + copy) != size

    for name in ("archive/FORMAT", SAMPLE_MARKER) if folder.archive.stated_version() else ():
        path = folder.path / name
        if path.exists() and remote.read(name, scratch) != path.read_bytes():
            remote.put(path, name)
    # Oldest first, so that a back-up that is cut short is a whole archive of an earlier night.
    for bundle in with_progress(survey.bundles, "backing up"):
        names = [f"archive/{name}" for name in bundle.names if not name.endswith(".jsonl")]
        if names := list(filter(differs, names)):
            flaws = inspect(folder.archive, bundle).flaws
            damage += [each for each in survey.judge(flaws) if each.losses]
            for name in names:
                if folder.path / name not in {flaw.path for flaw in flaws}:
                    remote.put(folder.path / name, name)
                elif name not in remote.sizes and differs(name, DAMAGED):
                    remote.put(folder.path / name, name + DAMAGED)
    own = {bundle.key for bundle in survey.bundles}
    others = sum(
        bundle.key not in own and bundle.names[-1].endswith(".jsonl.gz")
        for bundle in remote.bundles()
    )
    _copy_watches_out(folder, remote, scratch, keep_theirs=others > 0)
    if damage:
        raise ArchiveError("\n".join(f"all else is backed up, but {each}" for each in damage))
    warning = (
        f"this folder lacks {others:,} of the back-up's ingests. "
        "`kernelrank restore URL` merges the two."
    )
    return Copied(remote.files, remote.size, [warning] * (others > 0))


def _copy_watches_out(folder: DataFolder, remote: Remote, scratch: Path, keep_theirs: bool) -> None:
    """The watches of a folder that is yet to be restored are not this one's to remove."""
    if not (folder.path / WATCHES).exists():
        return
    ours, path = read_watches(folder.path), scratch / WATCHES
    stored = remote.read(WATCHES, scratch)
    theirs = []
    with suppress(BadInput):
        theirs = read_watches(scratch) if keep_theirs else []
    path.unlink(missing_ok=True)
    scratch.mkdir(exist_ok=True)
    add_watches(scratch, [*theirs, *ours])
    if path.read_bytes() != stored:
        remote.put(path, WATCHES)


def restore(folder: DataFolder, url: str, own_nights: Age | None = None) -> Copied:
    """Bring back what the folder lacks or holds damaged. The caller then rebuilds."""
    with folder.lock(), _scratch(folder) as scratch:
        folder.store.refuse_newer_format()
        remote = _opened(folder, url, scratch)
        if not (theirs := remote.bundles()):
            raise BadInput(f"{remote.shown} holds no back-up: it has no archive/journal.")
        if SAMPLE_MARKER in remote.sizes:
            folder.claim_for_sample()
        names = [name for bundle in theirs for name in bundle.names]
        date_before_merge(folder, names, lambda: remote.publications(scratch), own_nights)
        folder.archive.prepare()
        ours = {bundle.key: bundle for bundle in bundles(file_names(folder.archive.root))}
        warnings: list[str] = []
        sizes = [
            size
            for bundle in with_progress(theirs, "restoring")
            for size in _copy_in(folder, remote, scratch, bundle, ours.get(bundle.key), warnings)
        ]
        if (last := last_back_up(folder, url)).warnings:
            record_back_up(folder, url, last.model_copy(update={"warnings": []}))
        remote.read(WATCHES, scratch)
        try:
            watched = read_watches(scratch)
        except BadInput:
            watched = []
            warnings.append(f"{WATCHES} in {remote.shown} is damaged, and is left out")
        if watched:
            try:
                read_watches(folder.path)
            except BadInput:
                kept = (folder.path / WATCHES).replace(folder.path / f"{WATCHES}{DAMAGED}")
                warnings.append(f"the folder's own {WATCHES} was damaged, and is kept as {kept}")
            add_watches(folder.path, watched)
    return Copied(len(sizes), sum(sizes), warnings)


def _copy_in(
    folder: DataFolder,
    remote: Remote,
    scratch: Path,
    theirs: Bundle,
    ours: Bundle | None,
    warnings: list[str],
) -> Iterator[int]:
    """Gives the size of each file that it brings back."""
    root, staged = folder.archive.root, Archive(scratch / "archive")
    sound = set(ours.names if ours else ())
    if ours:
        sound -= {f"{flaw.path.relative_to(root)}" for flaw in inspect(folder.archive, ours).flaws}
    is_sealed = any(name.endswith(".jsonl.gz") for name in (*sound, *theirs.names))
    wanted = [
        n for n in theirs.names if n not in sound and not (is_sealed and n.endswith(".jsonl"))
    ]
    if not wanted:
        return
    for name in theirs.names:
        remote.get(f"archive/{name}", scratch)
    flawed = {flaw.path for flaw in inspect(staged, theirs).flaws}
    for name in wanted:
        copy, target = staged.root / name, root / name
        if copy in flawed:
            warnings.append(
                f"archive/{name} is damaged in {remote.shown}, and this folder has no good copy. "
                "`kernelrank backup URL` from a folder that has one mends the back-up."
            )
        if copy not in flawed or not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            flush_to_disk(copy)
            yield copy.stat().st_size
            copy.replace(target)
