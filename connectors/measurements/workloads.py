"""The rows that describe the operations and workloads of a sitting's cases."""

from collections.abc import Mapping
from functools import lru_cache

from connectors.batch import Batch
from connectors.conventions import kebab
from connectors.measurements import Case
from connectors.measurements.manifests import definition_of
from connectors.rows import Operation, Workload


def describe(cases: Mapping[Case, tuple[str, str, str]], scope: str, batch: Batch) -> None:
    """Each case comes with its tool, the label of what it sweeps, and its file's hash."""
    rows = [_rows(case, *about) for case, about in cases.items()]
    batch.replace("operation_history", scope, [operation for operation, _ in rows])
    batch.replace("workload_history", scope, [workload for _, workload in rows])


@lru_cache(maxsize=4096)  # every sitting repeats the same cases
def _rows(case: Case, tool: str, x_label: str, raw_sha256: str) -> tuple[Operation, Workload]:
    operation, workload, words, _, axes, dtypes = definition_of(tool, case)
    return Operation(
        operation=case.operation,
        workload_digest=workload.digest,
        operation_digest=operation.digest,
        title=" · ".join([case.operation, *words]),
        family=kebab(case.operation),
        collection=tool,
        dtypes=dtypes,
        workloads=1,
        is_current=True,
        raw_sha256=raw_sha256,
        description=case.parameters,
    ), Workload(
        operation=case.operation,
        workload_digest=workload.digest,
        position=1,
        axes=axes,
        label=" ".join([*words, case.parameters]),
        parameters=case.parameters,
        x_name=case.x_name or None,
        x_value=str(case.x_value) or None,
        x_label=x_label if case.x_name else None,
    )
