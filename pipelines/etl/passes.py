"""Tell which ingests can be loaded together."""

from collections.abc import Callable, Sequence
from functools import cache

from connectors.batch import Fold
from connectors.storage.publications import Publications
from connectors.storage.timeline import JournalFile
from pipelines.sources import BY_NAME

MOST_NIGHTS = 128
"""Their journals are in memory at once."""


def passes(
    due: Sequence[JournalFile],
    sealed: Sequence[JournalFile],
    publications: Callable[[], Publications],
) -> list[list[JournalFile]]:
    """Each has one source's ingests, and comes in the place of its last.

    A night goes alone if it was held back, or if its outcome depends on more than its own source's
    earlier nights: on the rule for mass losses, or on what another source has relayed before it.
    """
    relayed_from: dict[str, int] = {}
    for file in sealed:
        for name in BY_NAME[file.source].connector.relays if file.source in BY_NAME else ():
            relayed_from.setdefault(name, file.ingest_id)
    held_back = cache(lambda: publications().held_back_scopes())
    found: list[list[JournalFile]] = []
    growing: dict[str, list[JournalFile]] = {}
    for file in due:
        source, files = BY_NAME[file.source], growing.pop(file.source, [])
        may_join = (
            isinstance(source.connector.normalize, Fold)
            and not source.loss_rule
            and file.ingest_id < relayed_from.get(file.source, file.ingest_id + 1)
            and not held_back().get(file.name)
        )
        if not (may_join and 0 < len(files) < MOST_NIGHTS):
            found.append(files := [])
        files.append(file)
        if may_join:
            growing[file.source] = files
    return sorted(found, key=lambda files: files[-1].ingest_id)
