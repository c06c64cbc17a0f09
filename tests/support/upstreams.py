"""Upstreams that a test can change, and break, between two ingests."""

import json
import time
from datetime import datetime, timedelta

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.sample_repository import Repository
from connectors.sol_execbench.sample_server import Leaderboard

EAGER = "results/timing/Lab/baseline_time_torch.json"
COMPILED = "results/timing/Lab/baseline_time_torch_compile_inductor_default.json"
RELU = "KernelBench/level1/1_ReLU.py"
MATMUL = "KernelBench/level1/2_Matmul.py"


class Site(Leaderboard):
    """`faults` maps a fragment of a request's target to what happens instead of the usual reply:
    (status, body), or a function of the request that returns None once it has answered it.
    A `$` in a fragment stands for the target's end."""

    def __init__(self):
        super().__init__()
        self.url = None
        self.faults = {}
        self.requests = []
        self.boards = {}
        """Rankings by (kernel id, stack), in place of those that follow from the submissions."""
        self.windows = {}
        """Rows by kernel id, in place of the newest submissions."""
        self._clock = datetime.fromisoformat("2026-08-01T00:00:00.123456")

    def enter(self, kernel_id, user_id, latency_ms, **other):
        """Submit as "Team <user_id>", a minute after the submission before."""
        self._clock += timedelta(minutes=1)
        name = other.pop("username", f"Team {user_id}")
        return self.submit(kernel_id, user_id, name, latency_ms, self._clock.isoformat(), **other)

    def rankings(self, kernel_id, stack):
        if (kernel_id, stack) in self.boards:
            return self.boards[kernel_id, stack]
        return super().rankings(kernel_id, stack)

    def freeze_board(self, kernel_id, stack="v1.1"):
        """Detach a board from the submissions, and return its rows for editing."""
        self.boards[kernel_id, stack] = self.rankings(kernel_id, stack)
        return self.boards[kernel_id, stack]

    def data_at(self, target):
        for kernel_id, rows in self.windows.items():
            if target.startswith(f"/submissions?kernel_id={kernel_id}&"):
                return {"submissions": rows}
        return super().data_at(target)

    def reply_to(self, target):
        for fragment, fault in self.faults.items():
            if fragment in f"{target}$" and not callable(fault):
                return fault
        return super().reply_to(target)

    def answer(self, request):
        self.requests.append((time.monotonic(), request.path, dict(request.headers)))
        for fragment, fault in list(self.faults.items()):
            if fragment in f"{request.path}$" and callable(fault) and fault(request) is None:
                return
        super().answer(request)


def ok(data):
    return 200, json.dumps({"data": data}).encode()


def timings(relu=0.5, matmul=2.0, **entry):
    """A timing file. A number becomes an entry with that mean; anything else stands as it is."""
    given = {"1_ReLU.py": relu, "2_Matmul.py": matmul}
    return {
        "level1": {
            name: timing_entry(value, **entry) if isinstance(value, float) else value
            for name, value in given.items()
        }
    }


def small_repository(path):
    """Two problems, timed eagerly and compiled on the host Lab."""
    repository = Repository(path)
    repository.commit(
        "2026-01-01T00:00:00Z",
        {
            RELU: problem_source(),
            MATMUL: problem_source("x @ x.T"),
            EAGER: timings(),
            COMPILED: timings(0.25, 2.5),
        },
    )
    return repository
