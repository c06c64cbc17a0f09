"""A git repository in the form of KernelBench's."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from git import Actor, Repo

AUTHOR = Actor("kernelrank sample", "sample@kernelrank.invalid")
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


class Repository:
    def __init__(self, path: Path) -> None:
        self.path = path
        Repo.init(path, initial_branch="main", mkdir=True).close()

    def commit(self, at: str, files: Mapping[str, str | bytes | dict[str, Any] | None]) -> str:
        """Write each file (a dict as JSON), or delete it for None. Returns the commit's id."""
        with Repo(self.path) as repo:
            for name, content in files.items():
                path = self.path / name
                if content is None:
                    path.unlink()
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                text = json.dumps(content, indent=4) if isinstance(content, dict) else content
                path.write_bytes(text.encode() if isinstance(text, str) else text)
            repo.git.add("--all", "--force")
            when = datetime.fromisoformat(at)
            return repo.index.commit(
                "Invented change",
                author=AUTHOR,
                committer=AUTHOR,
                author_date=when,
                commit_date=when,
            ).hexsha
