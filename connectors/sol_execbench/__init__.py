"""NVIDIA's SOL-ExecBench leaderboard, read from its public API."""

from connectors.batch import Connector, Fold
from connectors.rows import Credit
from connectors.sol_execbench import fetch, normalize, sample
from connectors.sol_execbench.families import family_of
from connectors.source import Source, Upstream

CONNECTOR = Connector(
    "sol-execbench",
    Credit(
        "SOL-ExecBench",
        "NVIDIA and the leaderboard's entrants",
        "https://research.nvidia.com/benchmarks/sol-execbench",
        "NVIDIA's site terms, reported to allow only non-commercial use",
    ),
    Fold(normalize.normalize),
    has_independent_captures=True,
    # Board by board, since a board that is in doubt also keeps its ranks.
    confirms_losses_itself=True,
    family_of=family_of,
)
SOURCE = Source(
    CONNECTOR,
    Upstream(lambda options: options.sol_url, fetch.fetch, fetch.SolOptions, sample.sample),
)
