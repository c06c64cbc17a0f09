"""The sample's invented kernels, teams and timings."""

from pathlib import Path
from typing import Any

from pipelines.sample.leaderboard import Leaderboard
from pipelines.sample.repository import Repository, problem_source, timing_entry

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
# Expression, and then the eager and the compiled mean in ms.
PROBLEMS = {
    "level1/1_Sample_ReLU.py": ("torch.relu(x)", 0.0412, 0.0413),
    "level1/2_Sample_Matmul.py": ("x @ x.T", 1.27, 1.39),
    "level2/1_Sample_Softmax_Scale.py": ("x.softmax(-1) * 2", 0.388, 0.204),
}


def sample_leaderboard() -> Leaderboard:
    board = Leaderboard()
    for name, tags, bound_ms, submissions in KERNELS:
        kernel_id = board.add_kernel(name, tags, bound_ms=bound_ms)["id"]
        for number, (team, latency_ms) in enumerate(submissions):
            at = f"2026-08-{1 + 4 * number + kernel_id:02}T09:30:00.250000"
            board.submit(kernel_id, team, TEAMS[team], latency_ms, at)
    board.submit(1, 1, TEAMS[1], 0.0231, "2026-06-20T12:00:00", evaluation_stack_version="v1.0")
    board.submit(1, 3, TEAMS[3], 0.0021, "2026-08-27T12:00:00", is_correct=False)
    board.submit(2, 4, TEAMS[4], 0.011, "2026-08-27T13:00:00", is_disqualified=True)
    return board


def write_sample_repository(path: Path) -> None:
    repository = Repository(path)
    old, new = _timings("Sample_T4", "Tesla T4", 2.1), _timings("Sample_L4", "NVIDIA L4", 1)
    new |= _timings("Sample_H200", "NVIDIA H200", 0.12)
    repository.commit("2025-02-03T10:00:00Z", _problems(rows=128) | old)
    repository.commit("2026-01-12T10:00:00Z", _problems(rows=256) | dict.fromkeys(old) | new)


def _problems(rows: int) -> dict[str, Any]:
    return {f"KernelBench/{name}": problem_source(p[0], rows) for name, p in PROBLEMS.items()}


def _timings(host: str, card: str, slowdown: float) -> dict[str, Any]:
    files: dict[str, Any] = {}
    for name, (_, *means) in PROBLEMS.items():
        level, file_name = name.split("/")
        for mode, mean in zip(("torch", "torch_compile_inductor_default"), means, strict=True):
            scaled, std = (float(f"{mean * slowdown * share:.3g}") for share in (1, 0.02))
            levels = files.setdefault(f"results/timing/{host}/baseline_time_{mode}.json", {})
            levels.setdefault(level, {})[file_name] = timing_entry(scaled, std, card)
    return files
