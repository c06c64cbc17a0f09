"""A leaderboard in the form of SOL-ExecBench's API, served on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import fmean, geometric_mean
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from more_itertools import map_reduce

from connectors.sol_execbench.replies import WINDOW

Row = dict[str, Any]
COLLECTIONS = {"1": "L1", "2": "L2", "3": "Quant", "4": "FlashInfer-Bench"}
BOARD_KEYS = ("user_id", "username", "sol_score", "latency_ms", "avg_speedup", "submitted_at")


class Leaderboard:
    def __init__(self) -> None:
        self.kernels: dict[int, Row] = {}
        self.submissions: dict[int, list[Row]] = {}
        self.current_stack = "v1.1"
        self._last_id = 0

    def add_kernel(
        self, name: str, tags: list[str], width: int = 4096, bound_ms: float = 0.004
    ) -> Row:
        """A kernel of three workloads, whose baselines are five times its bounds."""
        kernel_id = len(self.kernels) + 1
        tensor = {"shape": ["rows", "width"], "dtype": "bfloat16"}
        self.submissions[kernel_id] = []
        self.kernels[kernel_id] = {
            "id": kernel_id,
            "name": name,
            "title": name,
            "description": "An invented kernel.",
            "gpu_types": ["B200"],
            "tags": tags,
            "axes": {"rows": {"type": "var"}, "width": {"type": "const", "value": width}},
            "inputs": {"x": tensor, "eps": {"shape": None, "dtype": "float32"}},
            "outputs": {"y": tensor},
            "latency_unit": "ms",
            "workloads": [
                {
                    "axes": {"rows": int(512 * scale), "width": width},
                    "baseline_latency_ms": 5 * bound_ms * scale,
                    "sol_ms": bound_ms * scale,
                }
                for scale in (0.5, 1, 2)
            ],
        }
        return self.kernels[kernel_id]

    def submit(
        self, kernel_id: int, user_id: int, username: str, latency_ms: float, at: str, **other: Any
    ) -> Row:
        workloads = self.kernels[kernel_id]["workloads"]
        baseline = geometric_mean(workload["baseline_latency_ms"] for workload in workloads)
        bound = geometric_mean(workload["sol_ms"] for workload in workloads)
        score = (baseline - bound) / (latency_ms - bound + baseline - bound)
        self._last_id += 1
        row = {
            "id": self._last_id,
            "type": "kernel",
            "kernel_id": kernel_id,
            "user_id": user_id,
            "username": username,
            "submission_mode": "release",
            "status": "COMPLETED",
            "is_correct": True,
            "is_disqualified": False,
            "sol_score": round(min(score, 1), 6),
            "latency_ms": latency_ms,
            "avg_speedup": round(baseline / latency_ms, 4),
            "gpu_type": "B200",
            "worker_id": "invented-worker",
            "evaluation_stack_version": self.current_stack,
            "submitted_at": at,
            "finished_at": at,
            **other,
        }
        self.submissions[kernel_id].append(row)
        return row

    def rankings(self, kernel_id: int, stack: str) -> list[Row]:
        """Each user's best counted submission, by score."""
        counted = [
            row
            for row in self.submissions[kernel_id]
            if (row["status"], row["is_correct"], row["is_disqualified"])
            == ("COMPLETED", True, False)
            if (row["evaluation_stack_version"], row["submission_mode"]) == (stack, "release")
        ]
        counted.sort(key=lambda row: (-row["sol_score"], row["id"]))
        best = {row["user_id"]: row["id"] for row in reversed(counted)}
        leaders = [row for row in counted if best[row["user_id"]] == row["id"]]
        return [
            {"rank": rank, "submission_id": row["id"], **{key: row[key] for key in BOARD_KEYS}}
            for rank, row in enumerate(leaders, start=1)
        ]

    def collection_rankings(self, tag: str, stack: str) -> list[Row]:
        members = [number for number, kernel in self.kernels.items() if tag in kernel["tags"]]
        ranked = (row for number in members for row in self.rankings(number, stack))
        by_user = map_reduce(ranked, lambda row: row["user_id"])
        totals = [
            {
                "user_id": user_id,
                "username": rows[-1]["username"],
                "sol_score": round(
                    fmean(r["sol_score"] for r in rows) * len(rows) / len(members), 6
                ),
                "solved_count": len(rows),
                "solved_total": len(members),
                "submitted_at": max(row["submitted_at"] for row in rows),
            }
            for user_id, rows in by_user.items()
        ]
        totals.sort(key=lambda row: -row["sol_score"])
        return [{"rank": rank, **row} for rank, row in enumerate(totals, start=1)]

    def data_at(self, target: str) -> Row | None:
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        stack = query.get("evaluation_stack_version", self.current_stack)
        board = {"gpu_type": "B200", "evaluation_stack_version": stack}
        match url.path.split("/")[1:]:
            case ["kernels"]:
                listed = [
                    {key: kernel[key] for key in ("id", "name", "title", "gpu_types", "tags")}
                    | {"submission_count": len(self.submissions[number])}
                    for number, kernel in self.kernels.items()
                ]
                return {"kernels": listed}
            case ["kernels", number]:
                return self.kernels.get(int(number))
            case ["collections"]:
                return {"collections": [{"id": int(number)} for number in COLLECTIONS]}
            case ["submissions"]:
                return {
                    "submissions": self.submissions[int(query["kernel_id"])][: -WINDOW - 1 : -1]
                }
            case ["leaderboard", "kernel", number, "B200"]:
                rankings = self.rankings(int(number), stack)
                return board | {
                    "kernel_id": int(number),
                    "latency_unit": "ms",
                    "rankings": rankings,
                }
            case ["leaderboard", "collection", number, "B200"]:
                tag = COLLECTIONS[number]
                rankings = self.collection_rankings(tag, stack)
                return board | {"collection_title": tag, "rankings": rankings}
        return None

    def reply_to(self, target: str) -> tuple[int, bytes]:
        data = self.data_at(target)
        document = {"detail": "Not Found"} if data is None else {"data": data}
        return 404 if data is None else 200, json.dumps(document).encode()

    def answer(self, request: BaseHTTPRequestHandler) -> None:
        status, body = self.reply_to(request.path)
        request.send_response(status)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        request.wfile.write(body)

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Yields the base URL."""
        leaderboard = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                leaderboard.answer(self)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()
