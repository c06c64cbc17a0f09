"""The one path from a sitting's measurements to records, manifests and workloads."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, cast

from connectors import doubts, manifests, specs
from connectors.batch import Batch
from connectors.conventions import UNKNOWN, instant, kebab, nanoseconds
from connectors.measurements import Format, Measurement
from connectors.measurements.manifests import (
    CORRECTNESS,
    definition_of,
    environment_of,
    implementation_of,
    metadata,
)
from connectors.rows import Operation, Sitting, Timing, Workload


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


@dataclass
class Recording:
    format: Format
    source: str
    scope: str
    sitting: Sitting
    file_name: str
    """For messages. It is not hashed."""
    raw_sha256: str
    fetched_at: datetime
    batch: Batch

    def __post_init__(self) -> None:
        self._keys, self._horizon = Counter[str](), doubts.horizon_of(self.fetched_at)

    def records(self, rows: list[Measurement]) -> list[Timing]:
        """A record for each time and each bad row, which the caller adds to the batch. That gets
        their manifests, and the scope's sitting, workloads and memory without a time."""
        times = sorted((r for r in rows if r.metric == "time" and not r.reason), key=self._date)
        counted = [row for row in rows if not (row.reason or row.superseded_by)]
        memories = {row.subject: row for row in counted if row.metric == "memory"}
        timed = {row.subject for row in counted if row.metric == "time"}
        untimed = [self._untimed(row) for subject, row in memories.items() if subject not in timed]
        self.batch.replace("untimed_memory_history", self.scope, untimed)
        self.batch.replace("sitting_history", self.scope, [self.sitting])
        self._describe(times)
        # Newest first, so that of equal rows the one that counts has the plain key.
        return [self._run(row, memories.get(row.subject)) for row in reversed(times)] + [
            self._rejected(row)
            for row in rows
            if row.reason == "invalid" or (row.reason and row.metric == "time")
        ]

    def _date(self, row: Measurement) -> str:
        return row.dates[0] if row.dates else instant(self.fetched_at)

    def _key(self, content: str) -> str:
        """By content, so that a row that only moves in its file is no change."""
        key = f"{self.scope}#{hashlib.sha256(content.encode()).hexdigest()[:20]}"
        self._keys[key] += 1
        return key if self._keys[key] == 1 else f"{key}~{self._keys[key] - 1}"

    def _run(self, row: Measurement, memory: Measurement | None) -> Timing:
        format_, host, card = self.format, self.sitting.host, row.card or UNKNOWN
        operation, workload, _, name, *_ = definition_of(format_.tool, row.case)
        environment, flags = environment_of(format_.tool, card, f"{self.source}/{host}")
        protocol = format_.protocol(row.case)
        context = (operation, workload, protocol, environment)
        key = manifests.comparison_key(*context, CORRECTNESS, format_.statistic)
        implementation = implementation_of(format_, operation, row.implementation, row.version)
        external_id = f"{host}/{name}/{row.implementation}/{card.replace(' ', '_')}"
        latency_ns, spread = nanoseconds(row.value), tuple(map(nanoseconds, row.spread or ()))
        spec = specs.BenchmarkRun(
            status="passed",
            implementationDigest=implementation.digest,
            workloadDigest=workload.digest,
            protocolDigest=protocol.digest,
            environmentDigest=environment.digest,
            observedAt=self._date(row),
            timing={
                "primaryStatistic": format_.statistic,
                "latencyNs": cast(specs.Latency, {format_.statistic: latency_ns}),
            },
            sourceNative={
                "source": self.source,
                "benchmark": host,
                "externalId": external_id,
                "metrics": {},
            },
        )
        if memory:
            # Rounded, so that the digest outlasts the digits that a spreadsheet drops.
            megabytes = specs.canonical_number(round(float(memory.value), 3))
            spec["sourceNative"]["metrics"]["peak_memory_mb"] = megabytes
        if spread:
            spec["measurements"] = [
                {"metric": "latency", "statistic": end, "unit": "ns", "value": value}
                for end, value in zip(format_.spread, spread, strict=True)
            ]
        titled = metadata(format_.tool, row.case.operation, row.implementation)
        run = manifests.benchmark_run.of_valid(spec, titled)
        self.batch.add_manifests((run, implementation, *context))
        low, high = spread or (None, None)
        is_future = spec["observedAt"] > self._horizon
        cause = row.superseded_by and self._superseded(row)
        return Timing(
            scope=self.scope,
            record_key=self._key(
                ascii((key, row.implementation, latency_ns, (low, high), row.version))
            ),
            external_id=external_id,
            operation=row.case.operation,
            raw_sha256=self.raw_sha256,
            reason="superseded" if cause else None,
            detail=cause and cause + ", and this one is dated in the future" * is_future,
            implementation=row.implementation,
            mode=row.case.mode or None,
            gpu=row.card,
            hardware=row.card,
            host=host,
            stack=row.version or None,
            run_digest=run.digest,
            comparison_key=key,
            workload_digest=workload.digest,
            latency_ns=latency_ns,
            latency_ms=row.value,
            observed_at=spec["observedAt"],
            measured_at=row.dates[0] if row.dates else None,
            flags=(*flags, doubts.FUTURE_DATED) if is_future else flags,
            statistic=format_.statistic,
            spread_low_ns=low,
            spread_high_ns=high,
            peak_memory_mb=memory.value if memory else None,
        )

    def _superseded(self, row: Measurement) -> str:
        return f"{self.file_name}, {row.place}: {row.why_superseded}"

    def _rejected(self, row: Measurement) -> Timing:
        record = Timing(
            scope=self.scope,
            record_key=self._key(row.text),
            external_id=f"{self.sitting.host}/{kebab(row.place)}",
            operation=row.case.operation,
            raw_sha256=self.raw_sha256,
            reason=row.reason,
            detail=f"{self.file_name}, {row.place}: {row.detail}",
            implementation=row.implementation or None,
            host=self.sitting.host,
        )
        if row.reason == "invalid":
            return record
        if row.superseded_by:
            record = record._replace(reason="superseded", detail=self._superseded(row))
        # With what was not timed, a comparison can tell that it stopped passing.
        digest = definition_of(self.format.tool, row.case).workload.digest
        return record._replace(
            mode=row.case.mode or None, hardware=row.card, workload_digest=digest
        )

    def _untimed(self, row: Measurement) -> UntimedMemory:
        definition = definition_of(self.format.tool, row.case)
        return UntimedMemory(
            host=self.sitting.host,
            operation=row.case.operation,
            workload_digest=definition.workload.digest,
            workload=" ".join(definition.words),
            parameters=row.case.parameters,
            implementation=row.implementation,
            hardware=row.card or UNKNOWN,
            peak_memory_mb=row.value,
            measured_at=self._date(row),
        )

    def _describe(self, times: list[Measurement]) -> None:
        operations, workloads = [], []
        for case, x_label in {row.case: row.x_label for row in times}.items():
            operation, workload, words, _, axes, dtypes = definition_of(self.format.tool, case)
            operations.append(
                Operation(
                    operation=case.operation,
                    workload_digest=workload.digest,
                    operation_digest=operation.digest,
                    title=" · ".join([case.operation, *words]),
                    family=kebab(case.operation),
                    collection=self.format.tool,
                    dtypes=dtypes,
                    workloads=1,
                    is_current=True,
                    raw_sha256=self.raw_sha256,
                    description=case.parameters,
                )
            )
            workloads.append(
                Workload(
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
            )
        self.batch.replace("operation_history", self.scope, operations)
        self.batch.replace("workload_history", self.scope, workloads)
