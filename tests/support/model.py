"""The rules of a kernel's history, written plainly and without the connector's code."""

from dataclasses import dataclass
from datetime import timedelta


@dataclass
class Result:
    user_id: int
    submitted_at: str
    latency_ms: float | None = None
    sol_score: float | None = None
    verdict: str | None = None
    was_on_board: bool = False
    has_definition: bool = False

    @property
    def reason(self):
        return self.verdict or (None if self.has_definition else "pending")


class KernelModel:
    def __init__(self):
        self.results, self.names, self.board_ranks, self._missing_since = {}, {}, {}, {}
        self._has_board = True

    def delist(self):
        self._has_board = False

    def ingest(self, now, has_definition, window, board):
        """A feed that failed is None."""
        for row in window or []:
            result = self._see(row["id"], row)
            if row["is_disqualified"]:
                result.verdict = "disqualified"
            elif row["status"] != "COMPLETED":
                result.verdict = "pending"
            elif not row["is_correct"]:
                result.verdict = "incorrect"
            elif result.verdict != "withdrawn":
                result.verdict = None
        if board:
            self._see_board(now, board)
        for result in self.results.values():
            result.has_definition |= has_definition and result.verdict is None

    def _see(self, number, row):
        self.names[row["user_id"]] = row["username"]
        result = self.results.setdefault(number, Result(row["user_id"], row["submitted_at"]))
        result.latency_ms, result.sol_score = row["latency_ms"], row["sol_score"]
        return result

    def _see_board(self, now, board):
        for row in board:
            result = self._see(row["submission_id"], row)
            result.was_on_board = True
            if result.verdict != "disqualified":
                result.verdict = None
        self._missing_since = {
            number: self._missing_since.get(number, now)
            for number, result in self.results.items()
            if result.was_on_board and result.verdict is None
            if not any(accounts_for(row, number, result) for row in board)
        }
        lost = [number for number in self.board_ranks if number in self._missing_since]
        is_sudden = len(lost) > len(self.board_ranks) / 2
        for number, since in list(self._missing_since.items()):
            if not is_sudden or now - since >= timedelta(hours=12):
                self.results[number].verdict = "withdrawn"
                del self._missing_since[number]
        if not self._missing_since:
            self._has_board = True
            self.board_ranks = {row["submission_id"]: row["rank"] for row in board}

    def runs(self):
        """By external id: name, latency in ns, score, rank and board rank."""
        counted = {number: r for number, r in self.results.items() if r.reason is None}
        latencies = sorted({r.latency_ms for r in counted.values()})
        return {
            f"submission/{number}": (
                self.names[r.user_id],
                round(r.latency_ms * 1e6),
                r.sol_score,
                latencies.index(r.latency_ms) + 1,
                self.board_ranks.get(number) if self._has_board else None,
            )
            for number, r in counted.items()
        }

    def exclusions(self):
        return {f"submission/{number}": r.reason for number, r in self.results.items() if r.reason}


def accounts_for(row, number, result):
    is_successor = row["submitted_at"] > result.submitted_at or row["sol_score"] > result.sol_score
    return row["submission_id"] == number or (row["user_id"] == result.user_id and is_successor)
