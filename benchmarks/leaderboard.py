"""A seeded leaderboard of any size, which grows night by night."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from random import Random
from statistics import geometric_mean

import orjson

from benchmarks.baseline.api import STACKS, all_targets
from benchmarks.kernels import invent_kernel
from connectors.sol_execbench.replies import WINDOW
from connectors.sol_execbench.sample import TEAMS
from connectors.sol_execbench.sample_server import BOARD_KEYS, COLLECTIONS, Leaderboard, Row

USERS, USERS_A_KERNEL = 600, 36
OLD_STACK_SHARE = 0.2
"""Of the first night's submissions."""
INCORRECT, FAILED, PENDING, DISQUALIFIED = 0.02, 0.01, 0.005, 0.005
BEATS_BOUND = 0.0002
RANKED_KEYS = (*BOARD_KEYS, "fast_1_count", "fast_1_total")
UNSET = dict.fromkeys(
    [
        *("collection_id", "collection_submission_id", "collection_title", "benchmark_results"),
        *("disqualification_reason", "disqualification_source", "disqualified_at"),
        *("error_log", "original_filename", "is_correct", "finished_at", "worker_id"),
        *("sol_score", "latency_ms", "avg_speedup", "fast_1_count", "fast_1_total"),
    ]
)


@dataclass
class Standing:
    """What is kept of a kernel's past, so that a million rows need not be."""

    baseline_ms: float
    bound_ms: float
    workloads: int
    user_ids: list[int]
    submissions: int = 0
    attempts: Counter[int] = field(default_factory=Counter)
    best: dict[str, dict[int, Row]] = field(default_factory=lambda: {s: {} for s in STACKS})

    def figures(self, latency_ms: float) -> Row:
        headroom = self.baseline_ms - self.bound_ms
        score = min(headroom / (latency_ms - self.bound_ms + headroom), 1.0)
        return {
            "sol_score": round(score, 6),
            "latency_ms": round(latency_ms, 6),
            "fast_1_count": round(score * self.workloads),
            "fast_1_total": self.workloads,
            "avg_speedup": round(self.baseline_ms / latency_ms, 4),
        }


class GrowingLeaderboard(Leaderboard):
    def __init__(self, kernels: int, seed: int, first_day: date) -> None:
        super().__init__()
        self.results = 0
        """The submissions that count."""
        self.midnight = datetime.combine(first_day, time())
        self._random = Random(seed)
        self._standings: dict[int, Standing] = {}
        for number in range(1, kernels + 1):
            self.kernels[number] = invent_kernel(number, self._random)
            self.submissions[number] = []
            workloads = self.kernels[number]["workloads"]
            others = self._random.sample(range(len(TEAMS) + 1, USERS), USERS_A_KERNEL - len(TEAMS))
            self._standings[number] = Standing(
                geometric_mean(workload["baseline_latency_ms"] for workload in workloads),
                geometric_mean(workload["sol_ms"] for workload in workloads),
                len(workloads),
                [*TEAMS, *others],
            )

    def advance(self, each: int, kernel_ids: Iterable[int] | None = None) -> None:
        """A day in which these kernels, or all, get `each` submissions."""
        self.advance_by(dict.fromkeys(self.kernels if kernel_ids is None else kernel_ids, each))

    def advance_by(self, submissions: dict[int, int]) -> None:
        for number, count in submissions.items():
            assert count <= WINDOW, "more would never be seen"
            is_first_day = not self.submissions[number]
            window = [*self.submissions[number]]
            del window[: max(len(window) + count - WINDOW, 0)]
            for row in window:
                if row["status"] == "PENDING_RESULT":
                    self._evaluate(row)
            for share in sorted(self._random.random() for _ in range(count)):
                is_old = is_first_day and share < OLD_STACK_SHARE
                window.append(self._submit(number, STACKS[0 if is_old else 1], share))
                if self._random.random() >= PENDING:
                    self._evaluate(window[-1])
            self.submissions[number] = window
        self.midnight += timedelta(days=1)

    def _submit(self, number: int, stack: str, share_of_day: float) -> Row:
        standing, name = self._standings[number], self.kernels[number]["name"]
        user_id = self._random.choice(standing.user_ids)
        standing.submissions += 1
        self._last_id += 1
        return UNSET | {
            "id": self._last_id,
            "type": "kernel",
            "user_id": user_id,
            "username": TEAMS.get(user_id) or f"Invented Team {user_id}",
            "kernel_id": number,
            "kernel_name": name,
            "kernel_title": name,
            "submission_mode": "release",
            "status": "PENDING_RESULT",
            "gpu_type": "B200",
            "evaluation_stack_version": stack,
            "is_disqualified": False,
            "submitted_at": (self.midnight + timedelta(days=share_of_day)).isoformat(),
        }

    def _evaluate(self, row: Row) -> None:
        random, standing, user_id = self._random, self._standings[row["kernel_id"]], row["user_id"]
        took = timedelta(seconds=random.uniform(20, 90))
        row["finished_at"] = (datetime.fromisoformat(row["submitted_at"]) + took).isoformat()
        row["worker_id"] = f"invented-prod-b200-node-{self._last_id % 4}"
        fate = random.random()
        if fate < FAILED:
            row |= {"status": "FAILED", "error_log": "The invented build failed."}
            return
        standing.attempts[user_id] += 1
        # Each user closes in on the bound, from a start of their own and with setbacks.
        start = 0.6 + (user_id + row["kernel_id"]) % 7 / 8
        gap = start * random.uniform(0.7, 1.4) / standing.attempts[user_id] ** 0.4
        latency_ms = standing.bound_ms + gap * (standing.baseline_ms - standing.bound_ms)
        if random.random() < BEATS_BOUND:
            latency_ms = standing.bound_ms * random.uniform(0.9, 1)
        row |= standing.figures(latency_ms)
        row |= {"status": "COMPLETED", "is_correct": fate >= FAILED + INCORRECT}
        if fate > 1 - DISQUALIFIED:
            row |= {"is_disqualified": True, "disqualification_reason": "An invented reason."}
        elif row["is_correct"]:
            self.results += 1
            best = standing.best[row["evaluation_stack_version"]]
            if user_id not in best or row["sol_score"] > best[user_id]["sol_score"]:
                best[user_id] = row

    def rankings(self, kernel_id: int, stack: str) -> list[Row]:
        best = self._standings[kernel_id].best[stack].values()
        leaders = sorted(best, key=lambda row: (-row["sol_score"], row["id"]))
        return [
            {"rank": rank, "submission_id": row["id"]}
            | {key: row[key] for key in RANKED_KEYS}
            | {"sol_score_diff": ahead and round(row["sol_score"] - ahead["sol_score"], 6)}
            for rank, (row, ahead) in enumerate(zip(leaders, [None, *leaders], strict=False), 1)
        ]

    def data_at(self, target: str) -> Row | None:
        data = super().data_at(target)
        if data is None:
            return None
        match data:
            case {"kernels": listed}:
                for kernel in listed:
                    kernel["submission_count"] = self._standings[kernel["id"]].submissions
            case {"submissions": rows}:
                return {"submissions": rows, "total": len(rows), "offset": 0, "limit": WINDOW}
            case {"kernel_id": _}:
                return self._with_references(data)
            case {"collection_title": title}:
                [number] = [int(key) for key, tag in COLLECTIONS.items() if tag == title]
                data["collection_id"] = number
        return data

    def _with_references(self, board: Row) -> Row:
        name = self.kernels[board["kernel_id"]]["name"]
        standing = self._standings[board["kernel_id"]]
        references = [
            {"username": "SOL Bound"} | standing.figures(standing.bound_ms),
            {"username": "Scoring Baseline"} | standing.figures(standing.baseline_ms),
            {"username": "Reference Implementation"} | standing.figures(9 * standing.baseline_ms),
        ]
        rows = board["rankings"] + [r | {"rank": None, "is_reference": True} for r in references]
        return board | {
            "kernel_name": name,
            "kernel_title": name,
            "sol_entry": references[0],
            "reference_entries": references,
            "rankings": sorted(rows, key=lambda row: -row["sol_score"]),
        }

    def replies(self) -> dict[str, bytes]:
        """The body for every request that an ingest makes."""
        current_stack = "/leaderboard/kernel/1/B200"
        targets = ["/kernels", current_stack, *all_targets(list(self.kernels))]
        return {target: orjson.dumps({"data": self.data_at(target)}) for target in targets}
