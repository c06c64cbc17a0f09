"""Turn timing entries into records, and the problems they timed into rows."""

import hashlib
from collections.abc import Mapping

import orjson

from connectors.archive import Archive
from connectors.batch import Batch
from connectors.conventions import UNKNOWN
from connectors.errors import BadInput
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES
from connectors.kernelbench.run_manifests import (
    Definition,
    Origin,
    ProblemFile,
    environment_of,
    run_of,
)
from connectors.kernelbench.timing import Entry, read_entry
from connectors.rows import Argument, Operation, RawFile, Timing, Workload, parameters_of

ProblemIndex = Mapping[str, ProblemFile]
READING = 3
"""Raised when the same bytes come to give other rows, so that they are read again."""


class RecordMaker:
    """Adds each record's manifests to the batch, and remembers the problems that were used."""

    def __init__(self, archive: Archive, batch: Batch, scope: str) -> None:
        self._archive, self._batch, self._scope = archive, batch, scope
        self._definitions: dict[tuple[str, ProblemFile], Definition] = {}

    def index(self, sha256: str) -> ProblemIndex:
        entries = orjson.loads(self._archive.get(sha256))
        return {name: ProblemFile(**entry) for name, entry in entries.items()}

    def record(
        self, origin: Origin, name: str, value: object, problems: ProblemIndex, *, complete: bool
    ) -> Timing:
        """The record of the entry for the problem `name`, such as level1/19_ReLU.py."""
        record = Timing(
            scope=self._scope,
            record_key=f"{self._scope}/{origin.host}/{origin.file_name}/{name}",
            external_id=f"{origin.host}/{origin.mode.name}/{name}",
            operation=name.removesuffix(".py"),
            raw_sha256=origin.raw_sha256,
            implementation=origin.mode.title,
            mode=origin.mode.name,
            host=origin.host,
        )
        where = f"{origin.host}/{origin.file_name}, {name}"
        if value is None:
            return record._replace(reason="not_timed", detail=f"{where}: the entry is null")
        if isinstance(value, dict) and "error" in value and "mean" not in value:
            return record._replace(reason="failed", detail=f"{where}: {value['error']!s:.300}")
        try:
            entry = read_entry(value, complete=complete)
            return self._timed(record, entry, origin, self._definition(name, problems))
        except BadInput as error:
            return record._replace(reason="invalid", detail=f"{where}: {error}")

    def _definition(self, name: str, problems: ProblemIndex) -> Definition:
        file = problems.get(name)
        if file is None:
            raise BadInput("no problem has that name in the version that the file is read against")
        if file.sha256 is None:
            raise BadInput(f"the problem is larger than the limit of {MAX_PROBLEM_BYTES:,} bytes")
        if (name, file) not in self._definitions:
            try:
                definition = Definition(name, self._archive.get(file.sha256), file.uri)
            except BadInput as error:
                raise BadInput(f"unreadable problem: {error}") from None
            self._definitions[name, file] = definition
        return self._definitions[name, file]

    def _timed(self, record: Timing, entry: Entry, origin: Origin, problem: Definition) -> Timing:
        spec, key, manifests = run_of(entry, origin, problem, record.external_id)
        self._batch.add_manifests(manifests)
        hardware, _ = environment_of(entry.hardware, origin.timing_host, origin.precision)
        latency = spec["timing"]["latencyNs"]
        low, high = entry.confidence95() or (None, None)
        # The same figures for the same code are the same result, whatever commit they are cited at.
        result = orjson.dumps([entry.model_dump(), problem.file["contentDigest"]])
        return record._replace(
            record_key=f"{record.record_key}#{hashlib.sha256(result).hexdigest()[:16]}",
            gpu=hardware["product"],
            hardware=entry.hardware,
            precision=origin.precision,
            run_digest=manifests[0].digest,
            comparison_key=key,
            workload_digest=problem.workload.digest,
            latency_ns=latency["mean"],
            latency_ms=entry.mean,
            ci95_low_ns=low,
            ci95_high_ns=high,
            std_ns=spec["measurements"][0]["value"] if "measurements" in spec else None,
            min_ns=latency.get("minimum"),
            max_ns=latency.get("maximum"),
            samples=entry.num_trials,
            observed_at=origin.observed_at,
            measured_at=origin.measured_at,
            flags=("unknown_gpu",) * (hardware["architecture"] == UNKNOWN)
            + ("unread_inputs",) * problem.problem.has_unread_inputs,
        )

    def describe_problems(self, fetched_at: str) -> None:
        """Replace the scope's operations, workloads and arguments with the problems used."""
        operations, workloads, arguments = [], [], []
        by_workload = {d.workload.digest: (d, file) for (_, file), d in self._definitions.items()}
        for digest, (definition, file) in by_workload.items():
            name, spec, problem = definition.operation_name, definition.spec, definition.problem
            raw_sha256 = definition.file["contentDigest"].removeprefix("sha256:")
            operations.append(
                Operation(
                    operation=name,
                    workload_digest=digest,
                    operation_digest=definition.operation.digest,
                    title=definition.title,
                    family=spec["family"],
                    collection=definition.level,
                    dtypes=sorted({each.dtype for each in problem.returned}),
                    workloads=1,
                    is_current=not file.changed,
                    raw_sha256=raw_sha256,
                    models=(definition.title,) if spec["family"] == "model" else (),
                    problem_uri=definition.uri,
                )
            )
            label = f"problem version {digest.removeprefix('sha256:')[:12]}"
            fixed = parameters_of(problem.axes, problem.scalars)
            workloads.append(Workload(name, digest, 1, problem.axes, label=label, parameters=fixed))
            arguments += [
                Argument(
                    name, digest, "input", at, each.name, each.dtype, [*map(str, each.dimensions)]
                )
                for at, each in enumerate(problem.returned, start=1)
            ]
            self._batch.raw_files.append(RawFile(raw_sha256, definition.uri, fetched_at))
        self._batch.replace("operation_history", self._scope, operations)
        self._batch.replace("workload_history", self._scope, workloads)
        self._batch.replace("argument_history", self._scope, arguments)
