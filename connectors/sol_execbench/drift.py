"""Notice keys that the API did not have when this connector was written."""

from collections.abc import Iterable
from typing import Any

from connectors.batch import Batch
from connectors.sol_execbench import replies


def _keys(form: Any, unused: str) -> frozenset[str]:
    return frozenset([*form.__annotations__, *unused.split()])


_BOARD = "gpu_type evaluation_stack_version latency_unit sol_entry reference_entries rankings"
KNOWN_KEYS = {
    "kernel list": _keys(replies.Summary, "title description tags"),
    "kernel": _keys(replies.Kernel, "gpu_types baseline baseline_latency_ms latency_unit"),
    "workload": _keys(replies.Workload, ""),
    "window": frozenset(("submissions", "total", "offset", "limit", "latency_unit")),
    "submission": _keys(
        replies.Submission,
        "type status submission_mode kernel_id kernel_name kernel_title collection_id "
        "collection_title benchmark_results disqualification_reason disqualification_source "
        "disqualified_at error_log run_log original_filename latency_unit",
    ),
    "kernel board": frozenset(f"{_BOARD} kernel_id kernel_name kernel_title".split()),
    "kernel board row": _keys(replies.BoardRow, "sol_score_diff is_reference latency_unit"),
    "collection board": frozenset(
        f"{_BOARD} collection_id collection_name collection_title".split()
    ),
    "collection board row": _keys(
        replies.CollectionRow, "submission_id fast_1_count fast_1_total avg_speedup is_reference"
    ),
}
# They come and go, and in which replies is not known.
_OCCASIONAL = {"started_at", "profiling_results", "scoring_baseline", "result_available_at"}


def report_unknown_keys(batch: Batch, scope: str, form: str, rows: Iterable[Any]) -> None:
    keys: set[str] = set().union(*(row for row in rows if isinstance(row, dict)))
    for key in sorted(keys - KNOWN_KEYS[form] - _OCCASIONAL):
        if not key.startswith("review_"):
            batch.warn("drift", scope, f"a {form} has the unknown key {key!r}")
