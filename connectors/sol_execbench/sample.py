"""The demo's leaderboard. Every name and figure in it is invented."""

from collections.abc import Iterator
from contextlib import contextmanager

from connectors.sol_execbench.sample_server import Leaderboard

TEAMS = {1: "Sample Team A", 2: "Sample Team B", 3: "Sample Team C", 4: "Sample Team D"}
# Name, tags, bound in ms, and then each submission's team and latency in ms.
KERNELS = [
    (
        "001_sample_rmsnorm",
        ["L1", "normalization", "model:sample-7b"],
        0.004,
        [(1, 0.0212), (2, 0.0148), (1, 0.0109), (3, 0.0121), (2, 0.00834), (4, 0.00917)],
    ),
    (
        "002_sample_attention",
        ["L1", "attention", "model:sample-7b"],
        0.05,
        [(3, 0.301), (1, 0.187), (3, 0.142), (2, 0.163)],
    ),
    ("003_sample_moe_router", ["L2", "moe"], 0.012, [(4, 0.0473), (2, 0.0116)]),
    ("004_sample_quantized_gemm", ["Quant", "gemm"], 0.02, []),
]


@contextmanager
def sample() -> Iterator[dict[str, object]]:
    board = Leaderboard()
    for name, tags, bound_ms, submissions in KERNELS:
        kernel_id = board.add_kernel(name, tags, bound_ms=bound_ms)["id"]
        for number, (team, latency_ms) in enumerate(submissions):
            at = f"2026-08-{1 + 4 * number + kernel_id:02}T09:30:00.250000"
            board.submit(kernel_id, team, TEAMS[team], latency_ms, at)
    board.submit(1, 1, TEAMS[1], 0.0231, "2026-06-20T12:00:00", evaluation_stack_version="v1.0")
    board.submit(1, 3, TEAMS[3], 0.0021, "2026-08-27T12:00:00", is_correct=False)
    board.submit(2, 4, TEAMS[4], 0.011, "2026-08-27T13:00:00", is_disqualified=True)
    with board.serve() as url:
        yield {"sol_url": url, "sol_delay": 0}
