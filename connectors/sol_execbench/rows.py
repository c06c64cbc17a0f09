"""The rows that only SOL-ExecBench has. The warehouse's SQL files describe each column."""

from typing import NamedTuple

from connectors.rows import Entry, Operation, Row


class SolEntry(Entry, frozen=True):
    alias_id: str | None = None
    kernel_id: int | None = None
    sol_score: float | None = None
    avg_speedup: float | None = None
    fast_1_count: int | None = None
    fast_1_total: int | None = None
    worker_id: str | None = None
    listed_score: float | None = None
    listed_latency_ms: float | None = None
    was_on_board: bool = False
    implementation_digest: str | None = None
    run_form: str | None = None


class SolOperation(Operation, frozen=True, kw_only=True):
    kernel_id: int
    baseline_ns: int | None
    bound_ns: int | None
    submission_count: int | None


class BoardEntry(Row, frozen=True):
    kernel_id: int
    operation: str
    gpu: str
    stack: str
    board_rank: int | None
    record_key: str | None
    submission_id: int | None
    user_id: int | None
    username: str
    sol_score: float | None
    latency_ns: int | None
    submitted_at: str | None


class CollectionEntry(NamedTuple):
    collection_id: int
    collection: str
    gpu: str
    stack: str
    board_rank: int | None
    username: str
    sol_score: float
    user_id: int | None = None
    solved_count: int | None = None
    solved_total: int | None = None
    submitted_at: str | None = None
