"""NVIDIA's SOL-ExecBench leaderboard, read from its public API."""

from connectors.batch import Connector
from connectors.rows import Credit
from connectors.sol_execbench.normalize import normalize

CONNECTOR = Connector(
    "sol-execbench",
    Credit(
        "SOL-ExecBench",
        "NVIDIA and the leaderboard's entrants",
        "https://research.nvidia.com/benchmarks/sol-execbench",
        "NVIDIA's site terms, reported to allow only non-commercial use",
    ),
    normalize,
)
