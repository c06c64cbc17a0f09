"""KernelIndex's export: GPU MODE, FlashInfer-Bench, and SOL-ExecBench at second hand.

The work is imported when it is called, since every command that reads settings imports this.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from connectors.archive import Archive
from connectors.batch import Batch, Connector, Memory
from connectors.journal import Recorder, Snapshot
from connectors.kernelindex.families import family_of
from connectors.kernelindex.origins import ORIGINS, UPSTREAM
from connectors.rows import Credit
from connectors.source import Options, RepositoryAddress, Source, Upstream, option


class KernelIndexOptions(Options):
    kernelindex_repo: RepositoryAddress = option(
        UPSTREAM, "KernelIndex's repository.", flag="URL_OR_PATH"
    )
    kernelindex_ref: str = option("main", "Its branch, tag or commit.", flag="REF")


def _fetch_export(recorder: Recorder, options: KernelIndexOptions) -> None:
    from connectors.kernelindex.fetch import fetch

    clone_dir = options.data_dir / "clones/kernelindex.git"
    fetch(recorder, options.kernelindex_repo, options.kernelindex_ref, clone_dir)


def _normalize_export(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    from connectors.kernelindex.normalize import normalize

    return normalize(snapshot, archive, memory)


def _sample_upstream() -> AbstractContextManager[dict[str, object]]:
    from connectors.kernelindex.sample import sample

    return sample()


CONNECTOR = Connector(
    "kernelindex",
    Credit(
        "KernelIndex",
        "Sam Mausberg, whose export carries gpu-mode, flashinfer-bench and second_hand results",
        UPSTREAM,
        "each result keeps the terms of its own source",
    ),
    _normalize_export,
    {origin.source: origin.credit for origin in ORIGINS.values() if origin.credit},
    family_of=family_of,
)
SOURCE = Source(
    CONNECTOR,
    Upstream(
        lambda options: options.kernelindex_repo,
        _fetch_export,
        KernelIndexOptions,
        _sample_upstream,
        is_on_by_default=False,
    ),
)
