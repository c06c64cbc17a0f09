"""KernelIndex's export: GPU MODE, FlashInfer-Bench, and SOL-ExecBench at second hand."""

from connectors.batch import Connector
from connectors.kernelindex import fetch, normalize, sample
from connectors.kernelindex.families import family_of
from connectors.kernelindex.origins import ORIGINS, UPSTREAM
from connectors.kernelindex.workload_shapes import workload_shape
from connectors.rows import Credit
from connectors.source import Source, Upstream

CONNECTOR = Connector(
    "kernelindex",
    Credit(
        "KernelIndex",
        "Sam Mausberg, whose export carries gpu-mode, flashinfer-bench and second_hand results",
        UPSTREAM,
        "each result keeps the terms of its own source",
    ),
    normalize.normalize,
    {origin.source: origin.credit for origin in ORIGINS.values() if origin.credit},
    family_of=family_of,
    workload_shape=workload_shape,
    relays=[origin.source for origin in ORIGINS.values() if not origin.credit],
)
SOURCE = Source(
    CONNECTOR,
    Upstream(
        lambda options: options.kernelindex_repo,
        fetch.fetch,
        fetch.KernelIndexOptions,
        sample.sample,
        is_on_by_default=False,
    ),
)
