"""All that one export holds of one source, as the warehouse's rows."""

from collections import defaultdict
from typing import Any, NamedTuple, cast

from connectors import rows, specs
from connectors.batch import Batch
from connectors.conventions import UNKNOWN
from connectors.errors import BadInput
from connectors.kernelindex.catalogue import Catalogue, Workload
from connectors.kernelindex.origins import Origin
from connectors.kernelindex.run import Run
from connectors.manifests import Manifest
from connectors.rows import Entry

MODEL_PREFIX = "model:"


class Listed(NamedTuple):
    published_at: str
    row_id: str
    record: Entry


class Results:
    def __init__(self, origin: Origin, raw_sha256: str) -> None:
        self.origin, self._raw_sha256 = origin, raw_sha256
        self._entries: list[Listed] = []
        self._successors: dict[str, str] = {}
        self._manifests: dict[str, Manifest] = {}
        self._workloads: dict[tuple[str, str], Workload] = {}

    def _scope(self, operation: str) -> str:
        return f"{self.origin.source}/{operation}"

    def take(self, line: int, raw: dict[str, Any], catalogue: Catalogue) -> None:
        name = f"{raw.get('runDigest') or raw.get('id') or f'line {line}'!s:.100}"
        record = self.origin.kind("", name, name, UNKNOWN, self._raw_sha256)
        try:
            run = Run(raw, catalogue)
            slug = run.workload.operation.row["slug"]
            record = self.origin.name(record._replace(operation=slug), run)
            manifests = run.verified_manifests()
            record = run.judge(record)
        except BadInput as error:
            record = record._replace(reason="invalid", detail=str(error))
        else:
            self._manifests.update((manifest.digest, manifest) for manifest in manifests)
            self._workloads[record.operation, run.workload.manifest.digest] = run.workload
            if older := run.row.get("supersedesId"):
                self._successors[older] = run.row["runDigest"]
        record = record._replace(scope=self._scope(record.operation))
        self._entries.append(Listed(str(raw.get("publishedAt")), str(raw.get("id")), record))

    def records(self) -> list[Entry]:
        """Of rows that name the same result, the one that KernelIndex published last stands."""
        by_key: dict[str, Entry] = {}
        for _, row_id, record in sorted(self._entries, key=self._precedence, reverse=True):
            successor = self._successors.get(row_id)
            if record.record_key in by_key:
                successor = by_key[record.record_key].run_digest
                record = record._replace(record_key=f"{record.record_key}/{row_id}")
            if successor and record.reason is None:
                record = record._replace(reason="superseded", detail=f"by {successor}")
            by_key[record.record_key] = record
        return [by_key[key] for key in sorted(by_key)]

    def _precedence(self, entry: Listed) -> tuple[bool, bool, str, str]:
        is_readable = entry.record.reason != "invalid"
        return entry.row_id not in self._successors, is_readable, entry.published_at, entry.row_id

    def described(self) -> Batch:
        """A batch of the manifests, operations, workloads and arguments."""
        batch = Batch(source=self.origin.source, manifests=self._manifests)
        tables: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for (name, digest), workload in sorted(self._workloads.items()):
            scope, spec = self._scope(name), workload.operation.spec
            inputs, outputs = (
                [cast(specs.Argument, a) for a in arguments if "tensor" in a or "scalar" in a]
                for arguments in (spec["inputs"], spec["outputs"])
            )
            constants = {
                axis: size
                for axis, each in spec["axes"].items()
                if type(size := each.get("value")) is int
            }
            tables["operation_history", scope].append(self._operation(name, workload, inputs))
            tables["argument_history", scope] += rows.argument_rows(name, digest, inputs, outputs)
            for at, case in enumerate(workload.cases, start=1):
                axes = constants | case["axes"]
                label = _label(axes, len(workload.cases)) if self.origin.has_labels else None
                row = rows.Workload(name, digest, at, axes, case.get("externalId"), label=label)
                parameters = rows.parameters_of(axes, workload.scalars)
                tables["workload_history", scope].append(row._replace(parameters=parameters))
        for (table, scope), described in tables.items():
            batch.replace(table, scope, described)
        return batch

    def _operation(
        self, name: str, workload: Workload, inputs: list[specs.Argument]
    ) -> rows.Operation:
        operation, row = workload.operation, workload.operation.row
        tags = tuple(row.get("tags") or ())
        description = row["manifest"].get("metadata", {}).get("description")
        return rows.Operation(
            operation=name,
            workload_digest=workload.manifest.digest,
            operation_digest=operation.manifest.digest,
            title=row.get("name", row["slug"]),
            family=operation.spec["family"],
            collection=None,
            dtypes=sorted(set(map(specs.dtype_of, inputs))),
            workloads=len(workload.cases),
            is_current=True,
            raw_sha256=self._raw_sha256,
            description=description if isinstance(description, str) else None,
            tags=tags,
            models=tuple(t.removeprefix(MODEL_PREFIX) for t in tags if t.startswith(MODEL_PREFIX)),
        )


def _label(axes: dict[str, int], cases: int) -> str | None:
    if cases > 1:
        return f"{cases} workloads"
    return " ".join(f"{name}={size}" for name, size in axes.items()) or None
