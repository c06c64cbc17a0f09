"""Other people's data, which tests read in place and skip without."""

import importlib.util
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
REFERENCE = Path(os.environ.get("KERNELRANK_REFERENCE_DATA", ROOT.parent / "shared"))
PIN = "423217d9fda91e0c2d67e4a43bf62f96f6d104f1"


def reference(name):
    path = REFERENCE / name
    if not path.exists():
        pytest.skip(f"the reference data {name} is absent; see docs/development.md")
    return path


def reference_lines(name):
    return [json.loads(line) for line in reference(name).read_text().splitlines()]


def kernelbench_clone():
    if not os.environ.get("KERNELBENCH_CLONE"):
        pytest.skip("KERNELBENCH_CLONE does not name a clone of KernelBench")
    return Path(os.environ["KERNELBENCH_CLONE"])


def standin():
    """The stand-in's Site, which serves real leaderboard data."""
    spec = importlib.util.spec_from_file_location("standin", reference("sol-execbench/standin.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Site()
