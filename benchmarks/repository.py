"""An invented repository with as many timings as KernelBench's history holds."""

from pathlib import Path
from random import Random
from typing import Any

from connectors.kernelbench.sample import problem_source, timing_entry, write_sample_repository
from connectors.sample_repository import Repository

MODES = ("torch", "torch_compile_inductor_default")
CARDS = ("Tesla T4", "NVIDIA L4", "NVIDIA L40S", "NVIDIA H200", "NVIDIA H100 80GB HBM3")
RETIRED_HOSTS, HOSTS = 15, 2


def write_repository(path: Path, problems: int, seed: int) -> None:
    """The demo's sample, and then 34 timings for each further problem."""
    repository = Repository(path)
    write_sample_repository(repository)
    random = Random(seed)
    names = [(f"level{1 + n % 3}", f"{10 + n}_Invented_Scale.py") for n in range(problems)]

    def sources(rows: int) -> dict[str, Any]:
        return {
            f"KernelBench/{level}/{name}": problem_source(f"x * {factor}", rows)
            for factor, (level, name) in enumerate(names)
        }

    def timings(hosts: range) -> dict[str, Any]:
        files: dict[str, Any] = {}
        for host in hosts:
            for mode in MODES:
                levels = files[f"results/timing/Invented_{host}/baseline_time_{mode}.json"] = {}
                for level, name in names:
                    mean = float(f"{random.lognormvariate(0, 2):.3g}")
                    entry = timing_entry(mean, float(f"{mean / 50:.3g}"), CARDS[host % len(CARDS)])
                    levels.setdefault(level, {})[name] = entry
        return files

    old, new = timings(range(RETIRED_HOSTS)), timings(range(RETIRED_HOSTS, RETIRED_HOSTS + HOSTS))
    repository.commit("2026-02-02T10:00:00Z", sources(128) | old)
    repository.commit("2026-03-02T10:00:00Z", sources(256) | dict.fromkeys(old) | new)
