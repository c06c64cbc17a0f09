"""TinyBench's archived file as rows and manifests."""

from collections.abc import Iterator
from typing import Any

from pydantic import AwareDatetime, BaseModel

from connectors import manifests, specs
from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.conventions import hardware_of, instant, kebab, nanoseconds
from connectors.errors import BadInput
from connectors.journal import Snapshot
from connectors.parsing import Count, Milliseconds, Text, parse_json, validate
from connectors.rows import Entry, Operation, Sighting, User, Workload

FILE = "results.json"
GPU = "NVIDIA L4"
AXES = {"columns": 1024}
CORRECTNESS = specs.Correctness(comparator="tinybench")


class Result(BaseModel):
    id: Count
    user_id: Count
    team: Text
    median_ms: Milliseconds
    at: AwareDatetime


ResultsByOperation = dict[Text, list[dict[str, Any]]]


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    for capture in snapshot.captures:
        batch, part = Batch(), capture.parts["results"]
        assert part.sha256 is not None
        try:
            listed = validate(ResultsByOperation, parse_json(archive.get(part.sha256)))
        except BadInput as error:
            # The batch mentions no record, so the last good ones stay.
            batch.fail("unreadable", FILE, f"{FILE}: {error}")
            yield batch
            continue
        operations, workloads, records = [], [], []
        for name, rows in listed.items():
            contest = Contest(batch, name, part.sha256)
            operations.append(contest.operation)
            workloads.append(contest.workload)
            batch.sightings += [Sighting(FILE, _id_of(row)) for row in rows]
            records += map(contest.record_of, rows)
        users = {r.user_id: User(r.user_id, r.implementation) for r in records if not r.reason}
        batch.add_raw_files([part])
        batch.replace("operation_history", FILE, operations)
        batch.replace("workload_history", FILE, workloads)
        batch.replace("user_history", FILE, list(users.values()))
        # A result that is the same in a newer file has not changed.
        before = memory.records(Entry, [FILE])
        held = {record._replace(raw_sha256=part.sha256): record for record in before}
        batch.replace_records(before, [held.get(record, record) for record in records])
        yield batch


def _id_of(row: dict[str, Any]) -> str:
    return f"tiny/{row.get('id')}"


class Contest:
    """One operation. Its results share four manifests, and so a comparison key."""

    def __init__(self, batch: Batch, name: str, raw_sha256: str) -> None:
        self._batch = batch
        about = specs.Metadata(name=kebab(name), title=name)
        self._spec = manifests.operation_spec(
            {
                "family": name,
                "axes": dict.fromkeys(AXES, specs.VARIABLE_AXIS),
                "inputs": [],
                "outputs": [],
                "semantics": {"mutation": "none", "determinism": "unknown"},
            },
            about,
        )
        self._workload = manifests.workload_case(
            {
                "operationSpecDigest": self._spec.digest,
                "axes": AXES,
                "tensors": {},
                "correctness": CORRECTNESS,
            },
            about,
        )
        self._protocol = manifests.benchmark_protocol(
            {
                "harness": {"name": "TinyBench"},
                "measurement": {"timer": "cuda_events", "primaryStatistic": "median"},
                "comparability": {"family": "tinybench", "notes": "Within one operation."},
            },
            {"name": "tinybench", "title": "TinyBench's harness"},
        )
        self._environment = manifests.execution_environment(
            {"hardware": hardware_of(GPU), "software": {}},
            {"name": "tinybench-l4", "title": "TinyBench's runner"},
        )
        shared = (self._spec, self._workload, self._protocol, self._environment)
        batch.add_manifests(shared)
        self._key = manifests.comparison_key(*shared, CORRECTNESS, "median")
        self.operation = Operation(
            name,
            self._workload.digest,
            self._spec.digest,
            title=name,
            family=name,
            collection=None,
            dtypes=[],
            workloads=1,
            is_current=True,
            raw_sha256=raw_sha256,
        )
        self.workload = Workload(name, self._workload.digest, 1, AXES, label="1,024 columns")

    def record_of(self, row: dict[str, Any]) -> Entry:
        name, id = self.operation.operation, _id_of(row)
        record = Entry(FILE, id, id, name, self.operation.raw_sha256)
        try:
            result = validate(Result, row)
        except BadInput as error:
            return record._replace(reason="invalid", detail=str(error))
        about = specs.Metadata(name=kebab(id), title=f"{result.team} · {name}")
        latency_ns, at = nanoseconds(result.median_ms), instant(result.at)
        implementation = manifests.implementation_revision(
            {
                "projectRevision": {"version": id},
                "operation": {"specDigest": self._spec.digest},
                "callable": {"language": "unknown"},
                "support": {"hardwareArchitectures": ["sm_89"], "dtypes": []},
                "licensing": {},
            },
            about,
        )
        run = manifests.benchmark_run(
            {
                "status": "passed",
                "implementationDigest": implementation.digest,
                "workloadDigest": self._workload.digest,
                "protocolDigest": self._protocol.digest,
                "environmentDigest": self._environment.digest,
                "observedAt": at,
                "timing": {"primaryStatistic": "median", "latencyNs": {"median": latency_ns}},
                "sourceNative": {
                    "source": "tinybench",
                    "benchmark": name,
                    "externalId": id,
                    "metrics": {},
                },
            },
            about,
        )
        self._batch.add_manifests([implementation, run])
        return record._replace(
            implementation=result.team,
            user_id=result.user_id,
            gpu=GPU,
            run_digest=run.digest,
            comparison_key=self._key,
            workload_digest=self._workload.digest,
            latency_ns=latency_ns,
            statistic="median",
            observed_at=at,
            measured_at=at,
        )
