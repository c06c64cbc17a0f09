"""Turn one file's results into records, with their manifests and operations."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from connectors import future, manifests, specs
from connectors.batch import Batch
from connectors.conventions import UNKNOWN, kebab, nanoseconds
from connectors.liger.manifests import (
    CORRECTNESS,
    definition_of,
    environment_of,
    implementation_of,
    protocol_of,
    run_of,
)
from connectors.liger.results import Case, Rejected, Result, Results
from connectors.rows import Operation, Timing, Workload

COLLECTION = "Liger"
"""What the views know Liger's operations by, in public results and in imports alike."""


class Origin(NamedTuple):
    source: str
    host: str
    scope: str
    file_name: str
    """For messages. It is not hashed."""
    raw_sha256: str


class UntimedMemory(NamedTuple):
    host: str
    operation: str
    workload_digest: str
    workload: str
    parameters: str
    implementation: str
    hardware: str
    peak_memory_mb: float
    measured_at: str


def add_results(results: Results, origin: Origin, batch: Batch) -> list[Timing]:
    """A record for each speed row and each bad row. Their manifests go into the batch, and their
    operations and the memory rows without a time replace those of the scope."""
    timed = list(_timed(results, origin, batch))
    _describe(results.speeds, origin, batch)
    batch.replace("untimed_memory_history", origin.scope, list(_untimed_memory(results, origin)))
    records, uses = [], Counter[str]()
    for record in (*timed, *(_rejected(row, results, origin) for row in results.rejected)):
        key = record.record_key
        records.append(record._replace(record_key=f"{key}~{uses[key]}") if key in uses else record)
        uses[key] += 1
    return records


def _timed(results: Results, origin: Origin, batch: Batch) -> Iterator[Timing]:
    keys: dict[tuple[Case, str], str] = {}
    for result in reversed(results.speeds):
        case, provider, gpu = result.subject
        definition = definition_of(case)
        environment, flags = environment_of(gpu, f"{origin.source}/{origin.host}")
        if (case, gpu) not in keys:
            protocol = protocol_of(case.in_graph)
            context = (definition.operation, definition.workload, protocol, environment)
            keys[case, gpu] = manifests.comparison_key(*context, CORRECTNESS, "median")
            batch.add_manifests(context)
        successor = results.successors.get(result.line)
        memory = results.memories.get(result.subject)
        memory_mb = memory.median if memory else None
        external_id = f"{origin.host}/{definition.name}/{provider}/{gpu.replace(' ', '_')}"
        native = specs.SourceNative(
            source=origin.source,
            benchmark=origin.host,
            externalId=external_id,
            # Rounded, so that the digest outlasts the digits that a spreadsheet drops.
            metrics={} if memory_mb is None else {"peak_memory_mb": round(memory_mb, 3)},
        )
        implementation = implementation_of(definition.operation, provider, result.version)
        run = run_of(result, native, implementation, definition.workload, environment)
        batch.add_manifests((run, implementation))
        latency_ns = nanoseconds(result.median)
        figures = (keys[case, gpu], provider, latency_ns, result.spread_ns, result.version)
        cause = _again(successor) + ", and this one is dated in the future" * result.is_future
        yield Timing(
            scope=origin.scope,
            record_key=_record_key(origin, ascii(figures)),
            external_id=external_id,
            operation=case.kernel,
            raw_sha256=origin.raw_sha256,
            reason="superseded" if successor else None,
            detail=f"{origin.file_name}, line {result.line}: {cause}" if successor else None,
            implementation=provider,
            mode=case.mode or None,
            gpu=gpu,
            hardware=gpu,
            host=origin.host,
            stack=result.version or None,
            run_digest=run.digest,
            comparison_key=keys[case, gpu],
            workload_digest=definition.workload.digest,
            latency_ns=latency_ns,
            latency_ms=result.median,
            observed_at=result.measured_at,
            measured_at=result.measured_at,
            flags=(*flags, future.FLAG) if result.is_future else flags,
            statistic="median",
            spread_low_ns=result.spread_ns[0],
            spread_high_ns=result.spread_ns[1],
            peak_memory_mb=memory_mb,
        )


def _untimed_memory(results: Results, origin: Origin) -> Iterator[UntimedMemory]:
    timed = {result.subject for result in results.speeds if result.line in results.counted}
    for subject, memory in results.memories.items():
        if subject not in timed:
            case = subject.case
            yield UntimedMemory(
                host=origin.host,
                operation=case.kernel,
                workload_digest=definition_of(case).workload.digest,
                workload=f"{case.mode} {case.x_name}={case.x_value}".lstrip(),
                parameters=case.parameters,
                implementation=subject.provider,
                hardware=subject.gpu,
                peak_memory_mb=memory.median,
                measured_at=memory.measured_at,
            )


def _again(successor: int | None) -> str:
    return f"line {successor} times the same again"


def _rejected(row: Rejected, results: Results, origin: Origin) -> Timing:
    if row.reason == "not_timed" and (successor := results.successors.get(row.line.number)):
        row = row._replace(reason="superseded", cause=_again(successor))
    subject = row.subject
    return Timing(
        scope=origin.scope,
        record_key=_record_key(origin, row.line.text),
        external_id=f"{origin.host}/line-{row.line.number}",
        operation=row.line.cells.get("kernel_name") or UNKNOWN,
        raw_sha256=origin.raw_sha256,
        reason=row.reason,
        detail=f"{origin.file_name}, line {row.line.number}: {row.cause}",
        implementation=row.line.cells.get("kernel_provider") or None,
        host=origin.host,
        mode=(subject.case.mode or None) if subject else None,
        hardware=subject.gpu if subject else None,
        workload_digest=definition_of(subject.case).workload.digest if subject else None,
    )


def _record_key(origin: Origin, content: str) -> str:
    """By content, so that a row that only moves in its file is no change."""
    return f"{origin.scope}#{hashlib.sha256(content.encode()).hexdigest()[:20]}"


def _describe(speeds: list[Result], origin: Origin, batch: Batch) -> None:
    operations, workloads = [], []
    for case, x_label in {result.subject.case: result.x_label for result in speeds}.items():
        definition = definition_of(case)
        digest = definition.workload.digest
        operations.append(
            Operation(
                operation=case.kernel,
                workload_digest=digest,
                operation_digest=definition.operation.digest,
                title=definition.title,
                family=kebab(case.kernel),
                collection=COLLECTION,
                dtypes=definition.dtypes,
                workloads=1,
                is_current=True,
                raw_sha256=origin.raw_sha256,
                description=case.parameters,
                # The view liger_runs reads these by position.
                tags=(f"x_name:{case.x_name}", f"x_value:{case.x_value}", f"x_label:{x_label}"),
            )
        )
        workloads.append(
            Workload(
                operation=case.kernel,
                workload_digest=digest,
                position=1,
                axes=definition.axes,
                label=f"{case.mode} {case.x_name}={case.x_value} {case.parameters}".lstrip(),
                parameters=case.parameters,
                x_name=case.x_name,
                x_value=str(case.x_value),
                x_label=x_label,
            )
        )
    batch.replace("operation_history", origin.scope, operations)
    batch.replace("workload_history", origin.scope, workloads)
