"""KernelBench's baseline timings, read from its git history."""

from connectors.batch import Connector
from connectors.journal import Recorder
from connectors.kernelbench import fetch, sample
from connectors.kernelbench.family import family_of
from connectors.kernelbench.normalize import normalize
from connectors.kernelbench.run_manifests import UPSTREAM
from connectors.rows import Credit
from connectors.source import Options, RepositoryAddress, Source, Upstream, option

CLONE = "clones/kernelbench.git"


class KernelBenchOptions(Options):
    kernelbench_repo: RepositoryAddress = option(
        UPSTREAM, "KernelBench's repository, with full history.", flag="URL_OR_PATH"
    )
    kernelbench_ref: str = option("main", "Its branch, tag or commit.", flag="REF")


def _fetch(recorder: Recorder, options: KernelBenchOptions) -> None:
    clone_dir = options.data_dir / CLONE
    fetch.fetch(recorder, options.kernelbench_repo, options.kernelbench_ref, clone_dir)


CONNECTOR = Connector(
    "kernelbench",
    Credit("KernelBench", "Scaling Intelligence Lab, Stanford University", UPSTREAM, "MIT"),
    normalize,
    family_of=family_of,
)
SOURCE = Source(
    CONNECTOR,
    Upstream(lambda options: options.kernelbench_repo, _fetch, KernelBenchOptions, sample.sample),
)
