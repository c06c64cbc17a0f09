"""The one path from a sitting's measurements to records, manifests and workloads."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, cast

from connectors import doubts, manifests, specs
from connectors.batch import Batch
from connectors.conventions import UNKNOWN, instant, kebab, nanoseconds
from connectors.measurements import Format, Measurement
from connectors.measurements.manifests import (
    definition_of,
    environment_of,
    implementation_of,
    metadata,
)
from connectors.measurements.workloads import describe
from connectors.rows import Sitting, Timing

_horizon_of = lru_cache(maxsize=16)(doubts.horizon_of)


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
    sitting_id: str | None


class Rate(NamedTuple):
    external_id: str
    host: str
    sitting_id: str
    operation: str
    workload_digest: str
    implementation: str
    hardware: str | None
    rate: float
    unit: str
    measured_at: str | None
    raw_sha256: str


class FileRows(NamedTuple):
    """What one file gives to a sitting."""

    format: Format
    name: str
    """For messages. It is not hashed."""
    raw_sha256: str
    fetched_at: datetime
    rows: list[Measurement]
    replaced: Sequence[Measurement] = ()
    """Those that counted until a later file timed them again."""

    def date_of(self, row: Measurement) -> str:
        return row.dates[0] if row.dates else instant(self.fetched_at)


@dataclass
class Recording:
    source: str
    scope: str
    sitting: Sitting
    batch: Batch

    def __post_init__(self) -> None:
        self._keys, self._name = Counter[str](), self.sitting.sitting_id or self.sitting.host

    def records(self, *files: FileRows) -> list[Timing]:
        """A record for each time and each row that does not count, which the caller adds to the
        batch. That gets their manifests, and the scope's sitting, workloads, rates and memory
        without a time."""
        counted = [(f, r) for f in files for r in f.rows if not (r.reason or r.superseded_by)]
        memories = {row.subject: row for _, row in counted if row.metric == "memory"}
        timed = {row.subject for _, row in counted if row.metric == "time"}
        untimed = [(f, r) for f, r in counted if r.metric == "memory" and r.subject not in timed]
        untimed = [
            (f, r) for f, r in untimed if doubts.FULL_PASS_MEMORY not in f.format.flags(r.case)
        ]
        rates = [(file, row) for file, row in counted if row.metric == "rate"]
        batch, scope = self.batch, self.scope
        batch.replace("untimed_memory_history", scope, [self._untimed(*each) for each in untimed])
        batch.replace("rate_history", scope, [self._rate(*each) for each in rates])
        batch.replace("sitting_history", scope, [self.sitting])
        times = [(file, row) for file in files for row in _times(file)]
        rejected = [(file, row) for file in files for row in _rejections(file)]
        # A history shows a case even if it never got a time.
        lacking = [(f, r) for f, r in rejected + untimed if r.reason != "invalid"]
        lacking = lacking if self.sitting.sitting_id else []
        for file, row in lacking:
            definition = definition_of(file.format.tool, row.case)
            batch.add_manifests((definition.operation, definition.workload))
        describe(
            {r.case: (f.format.tool, r.x_label, f.raw_sha256) for f, r in lacking + times + rates},
            scope,
            batch,
        )
        # A run that no longer counts keeps the memory of its own file, and so its digest.
        own = {
            (id(file), row.subject): row
            for file in files
            for row in (*(r for r in file.rows if not r.superseded_by), *file.replaced)
            if row.metric == "memory" and not row.reason
        }
        # Newest first, so that of equal rows the one that counts has the plain key.
        runs = [
            self._run(
                f, r, own.get((id(f), r.subject)) if r.superseded_by else memories.get(r.subject)
            )
            for f, r in reversed(times)
        ]
        return runs + [self._rejected(*each) for each in rejected]

    def _key(self, content: str) -> str:
        """By content, so that a row that only moves in its file is no change."""
        key = f"{self.scope}#{hashlib.sha256(content.encode()).hexdigest()[:20]}"
        self._keys[key] += 1
        return key if self._keys[key] == 1 else f"{key}~{self._keys[key] - 1}"

    def _external_id(self, case: str, row: Measurement) -> str:
        card = (row.card or UNKNOWN).replace(" ", "_")
        return f"{self._name}/{case}/{row.implementation}/{card}"

    def _run(self, file: FileRows, row: Measurement, memory: Measurement | None) -> Timing:
        format_, card = file.format, row.card or UNKNOWN
        operation, workload, _, name, *_ = definition_of(format_.tool, row.case)
        environment, flags = environment_of(format_.tool, card, f"{self.source}/{self._name}")
        flags = (*flags, *format_.flags(row.case))
        protocol = format_.protocol(row.case)
        context = (operation, workload, protocol, environment)
        key = manifests.comparison_key(*context, specs.NOT_ASSERTED, format_.statistic)
        implementation = implementation_of(format_, operation, row.implementation, row.version)
        external_id = self._external_id(name, row)
        latency_ns, spread = nanoseconds(row.value), tuple(map(nanoseconds, row.spread or ()))
        spec = specs.BenchmarkRun(
            status="passed",
            implementationDigest=implementation.digest,
            workloadDigest=workload.digest,
            protocolDigest=protocol.digest,
            environmentDigest=environment.digest,
            observedAt=file.date_of(row),
            timing={
                "primaryStatistic": format_.statistic,
                "latencyNs": cast(specs.Latency, {format_.statistic: latency_ns}),
            },
            sourceNative={
                "source": self.source,
                "benchmark": self._name,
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
        is_future = spec["observedAt"] > _horizon_of(file.fetched_at)
        cause = row.superseded_by and _superseded(file, row)
        return Timing(
            scope=self.scope,
            record_key=self._key(
                ascii((key, row.implementation, latency_ns, (low, high), row.version))
            ),
            external_id=external_id,
            operation=row.case.operation,
            raw_sha256=file.raw_sha256,
            reason="superseded" if cause else None,
            detail=cause and cause + ", and this one is dated in the future" * is_future,
            implementation=row.implementation,
            mode=row.case.mode or None,
            gpu=row.card,
            hardware=row.card,
            host=self.sitting.host,
            sitting_id=self.sitting.sitting_id,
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

    def _rejected(self, file: FileRows, row: Measurement) -> Timing:
        record = Timing(
            scope=self.scope,
            record_key=self._key(row.text),
            external_id=f"{self._name}/{kebab(row.place)}",
            operation=row.case.operation,
            raw_sha256=file.raw_sha256,
            reason=row.reason,
            detail=f"{file.name}, {row.place}: {row.detail}",
            implementation=row.implementation or None,
            host=self.sitting.host,
            sitting_id=self.sitting.sitting_id,
        )
        if row.reason == "invalid" and row not in file.replaced:
            return record
        if row.superseded_by:
            record = record._replace(reason="superseded", detail=_superseded(file, row))
        # With what was not timed, a comparison can tell that it stopped passing.
        digest = definition_of(file.format.tool, row.case).workload.digest
        return record._replace(
            mode=row.case.mode or None, hardware=row.card, workload_digest=digest
        )

    def _untimed(self, file: FileRows, row: Measurement) -> UntimedMemory:
        definition = definition_of(file.format.tool, row.case)
        return UntimedMemory(
            host=self.sitting.host,
            operation=row.case.operation,
            workload_digest=definition.workload.digest,
            workload=" ".join(definition.words),
            parameters=row.case.parameters,
            implementation=row.implementation,
            hardware=row.card or UNKNOWN,
            peak_memory_mb=row.value,
            measured_at=file.date_of(row),
            sitting_id=self.sitting.sitting_id,
        )

    def _rate(self, file: FileRows, row: Measurement) -> Rate:
        definition = definition_of(file.format.tool, row.case)
        self.batch.add_manifests((definition.operation, definition.workload))
        return Rate(
            external_id=f"{self._external_id(definition.name, row)}/{row.unit}",
            host=self.sitting.host,
            sitting_id=self._name,
            operation=row.case.operation,
            workload_digest=definition.workload.digest,
            implementation=row.implementation,
            hardware=row.card,
            rate=row.value,
            unit=row.unit,
            measured_at=row.dates[0] if row.dates else None,
            raw_sha256=file.raw_sha256,
        )


def _times(file: FileRows) -> list[Measurement]:
    rows = (*file.replaced, *file.rows)
    return sorted((r for r in rows if r.metric == "time" and not r.reason), key=file.date_of)


def _rejections(file: FileRows) -> Iterator[Measurement]:
    """What does not count, and is not part of a run's record."""
    for row in file.rows:
        lacks_figure = row.reason == "invalid" or (row.reason and row.metric != "memory")
        if lacks_figure or (row.metric == "rate" and row.superseded_by):
            yield row
    with_a_run = {row.subject for row in file.replaced if row.metric == "time" and not row.reason}
    for row in file.replaced:
        is_in_a_run = row.metric != "rate" and row.subject in with_a_run
        if row.reason or not is_in_a_run:
            yield row


def _superseded(file: FileRows, row: Measurement) -> str:
    unit = {"rate": row.unit, "memory": "MB"}.get(row.metric)
    figure = f" ({row.value:g} {unit})" if unit and not row.reason else ""
    return f"{file.name}, {row.place}{figure}: {row.why_superseded}"
