"""The demo's export. Every name and figure in it is invented."""

from connectors.kernelindex.sample_export import Export
from connectors.sample_repository import Repository, repository_sample

USERS = {
    "ada": (1000000000000000001, "Sample User Ada"),
    "bo": (1000000000000000002, "Sample User Bo"),
    "cy": (3, "Sample User Cy"),
}
# Who, and their score in microseconds, a week apart.
BOARD = [("ada", 96.5), ("bo", 71.25), ("cy", 80.0), ("ada", 52.4), ("bo", 54.1)]
# By number of rows, each solution's latency in nanoseconds.
TRACES: dict[int, dict[str, int | None]] = {
    16: {"sample_torch": 21400, "sample_triton": 6150, "sample_cuda": None},
    4096: {"sample_torch": 188000, "sample_triton": 41700},
}
LABELS = {
    "sample_torch": {"role": "baseline"},
    "sample_triton": {"role": "llm-generated", "author": "sample-model"},
}


def sample_export() -> Export:
    export = Export()
    suite = export.workload("gpumode-sample-prefix-sum", "scan", 1024, 8192)
    for week, (user, microseconds) in enumerate(BOARD):
        at = f"2026-07-{1 + 7 * week:02}T15:00:00.000Z"
        export.board_score(suite, 501 + week, USERS[user], microseconds / 1e6, at)
    for size, solutions in TRACES.items():
        case = export.workload("sample_fused_add_norm_h4096", "normalization", size)
        for day, (solution, latency_ns) in enumerate(solutions.items(), start=1):
            at = f"2026-06-{day:02}T10:{size % 60}:00.000Z"
            export.trace(case, solution, latency_ns, at, **LABELS.get(solution, {}))
    delisted = export.workload("005_sample_rotary_embedding", "rope", 128, 2048)
    export.sol_result(delisted, 9001, "Sample Team E", 18300, "2026-07-20T08:00:00.000Z", 0.62)
    return export


@repository_sample
def sample(repository: Repository) -> dict[str, str]:
    repository.commit("2026-08-16T10:00:00Z", sample_export().files())
    return {"kernelindex_repo": str(repository.path), "kernelindex_ref": "main"}
