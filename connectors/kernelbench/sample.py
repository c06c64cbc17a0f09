"""The demo's repository. Every name and figure in it is invented."""

from typing import Any

from connectors.sample_repository import Repository, repository_sample

# Expression, and then the eager and the compiled mean in ms.
PROBLEMS = {
    "level1/1_Sample_ReLU.py": ("torch.relu(x)", 0.0412, 0.0413),
    "level1/2_Sample_Matmul.py": ("x @ x.T", 1.27, 1.39),
    "level2/1_Sample_Softmax_Scale.py": ("x.softmax(-1) * 2", 0.388, 0.204),
}
PROBLEM = '''"""An invented problem."""
import torch


class Model(torch.nn.Module):
    def forward(self, x):
        return {expression}


rows = {rows}
width = 1024 * 4


def get_inputs():
    x = torch.rand(rows, width)
    return [x]


def get_init_inputs():
    return []
'''


def problem_source(expression: str = "torch.relu(x)", rows: int = 256) -> str:
    return PROBLEM.format(expression=expression, rows=rows)


def timing_entry(mean: float, std: float = 0.001, card: str = "NVIDIA L4") -> dict[str, Any]:
    return {
        "mean": mean,
        "std": std,
        "min": float(f"{mean * 0.97:.3g}"),
        "max": float(f"{mean * 1.2:.3g}"),
        "num_trials": 100,
        "hardware": card,
        "device": "cuda:0",
    }


def write_sample_repository(repository: Repository) -> dict[str, str]:
    old, new = _timings("Sample_T4", "Tesla T4", 2.1), _timings("Sample_L4", "NVIDIA L4", 1)
    new |= _timings("Sample_H200", "NVIDIA H200", 0.12)
    repository.commit("2025-02-03T10:00:00Z", _problems(rows=128) | old)
    repository.commit("2026-01-12T10:00:00Z", _problems(rows=256) | dict.fromkeys(old) | new)
    return {"kernelbench_repo": str(repository.path), "kernelbench_ref": "main"}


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


sample = repository_sample(write_sample_repository)
