"""NVIDIA's SOL-ExecBench leaderboard, read from its public API."""

from connectors.batch import Connector
from connectors.http import Patience
from connectors.journal import Recorder
from connectors.rows import Credit
from connectors.sol_execbench import fetch, sample
from connectors.sol_execbench.families import family_of
from connectors.sol_execbench.normalize import normalize
from connectors.source import BaseUrl, Options, Source, Upstream, option


class SolOptions(Options):
    sol_url: BaseUrl = option(
        "https://research.nvidia.com/benchmarks/sol-execbench/api",
        "The leaderboard's API.",
        flag="URL",
    )
    sol_delay: float = option(0.12, "Pause between requests.", flag="SECONDS", ge=0)
    sol_timeout: float = option(20, "Seconds of silence before a request fails.", gt=0)
    sol_retry_wait: float = option(0.5, "Seconds before the first retry.", ge=0)


def _fetch(recorder: Recorder, options: SolOptions) -> None:
    patience = Patience(options.sol_timeout, first_wait_seconds=options.sol_retry_wait)
    fetch.fetch(recorder, options.sol_url, options.sol_delay, patience)


CONNECTOR = Connector(
    "sol-execbench",
    Credit(
        "SOL-ExecBench",
        "NVIDIA and the leaderboard's entrants",
        "https://research.nvidia.com/benchmarks/sol-execbench",
        "NVIDIA's site terms, reported to allow only non-commercial use",
    ),
    normalize,
    has_independent_captures=True,
    # Board by board, since a board that is in doubt also keeps its ranks.
    confirms_losses_itself=True,
    family_of=family_of,
)
SOURCE = Source(
    CONNECTOR, Upstream(lambda options: options.sol_url, _fetch, SolOptions, sample.sample)
)
