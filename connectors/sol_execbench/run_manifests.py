"""A SOL-ExecBench result's manifests. Text inside a spec is hashed, and fixed by the format."""

from functools import cache

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, architecture_of, hardware_of, kebab, nanoseconds
from connectors.manifests import Manifest
from connectors.sol_execbench.definition import CORRECTNESS, Definition
from connectors.sol_execbench.rows import SolEntry

ID_PREFIX = "submission/"
METRICS = ("sol_score", "latency_ms", "avg_speedup", "fast_1_count", "fast_1_total")


def plain_gpu_type(spelling: str) -> str:
    """One spelling for both feeds, which are joined on it."""
    return spelling.removeprefix("NVIDIA ")


@cache
def hardware_for(gpu_type: str) -> specs.Hardware:
    is_known = architecture_of(gpu_type) != UNKNOWN
    return hardware_of(f"NVIDIA {gpu_type}" if is_known else gpu_type)


@cache
def protocol_of(stack: str) -> Manifest:
    notes = (
        "Suite-mean latency and SOL-Score as published by the SOL-ExecBench leaderboard. "
        "Comparable only within one definition, GPU type, and evaluation stack version."
    )
    return manifests.benchmark_protocol(
        {
            "harness": {"name": "SOL-ExecBench evaluation stack", "version": stack},
            "correctness": {
                "reference": "definition reference implementation",
                "comparator": "sol_execbench_eval",
            },
            "measurement": {"timer": "harness_reported", "primaryStatistic": "mean"},
            "comparability": {"family": "sol_execbench_leaderboard", "notes": notes},
        },
        {
            "name": kebab(f"sol-execbench-leaderboard-{stack}"),
            "title": f"SOL-ExecBench evaluation stack {stack}",
        },
    )


@cache
def environment_of(gpu_type: str, stack: str) -> Manifest:
    hardware = hardware_for(gpu_type)
    return manifests.execution_environment(
        {"hardware": hardware, "software": {"libraries": {"evaluation_stack": stack}}},
        {
            "name": kebab(f"sol-execbench-{gpu_type}-{stack}"),
            "title": f"SOL-ExecBench {hardware['product']}, stack {stack}",
        },
    )


class Contest:
    """One definition on one GPU and stack: the results that share a comparison key."""

    def __init__(self, definition: Definition, gpu_type: str, stack: str) -> None:
        self._definition, self._gpu_type = definition, gpu_type
        self._hardware = hardware_for(gpu_type)
        self._protocol, self._environment = protocol_of(stack), environment_of(gpu_type, stack)
        self.manifests = (
            definition.operation,
            definition.workload,
            self._protocol,
            self._environment,
        )
        self._key = manifests.comparison_key(*self.manifests, CORRECTNESS)
        self._support = specs.Support(
            hardwareArchitectures=[self._hardware["architecture"]],
            productsTested=[self._hardware["product"]],
            dtypes=definition.dtypes,
        )

    def file(self, record: SolEntry) -> tuple[SolEntry, Manifest, Manifest]:
        """The record with its digests, its run manifest and its implementation manifest."""
        assert record.latency_ms is not None and record.observed_at is not None
        definition, hardware = self._definition, self._hardware
        number = record.external_id.removeprefix(ID_PREFIX)
        metadata = specs.Metadata(
            name=f"sol-submission-{number}",
            title=f"{record.implementation} · {definition.name} · {self._gpu_type}",
        )
        implementation = manifests.implementation_revision.of_valid(
            {
                "projectRevision": {"version": f"submission-{number}"},
                "operation": {"specDigest": definition.operation.digest},
                "callable": {"language": "unknown"},
                "support": self._support,
                "licensing": {},
            },
            metadata,
        )
        if record.worker_id:
            metadata["labels"] = {"worker": record.worker_id}
        latency_ns = nanoseconds(record.latency_ms)
        run = manifests.benchmark_run.of_valid(
            {
                "status": "passed",
                "implementationDigest": implementation.digest,
                "workloadDigest": definition.workload.digest,
                "protocolDigest": self._protocol.digest,
                "environmentDigest": self._environment.digest,
                "observedAt": record.observed_at,
                "timing": {"primaryStatistic": "mean", "latencyNs": {"mean": latency_ns}},
                "sourceNative": {
                    "source": "sol-execbench",
                    "benchmark": definition.name,
                    "externalId": number,
                    "metrics": {
                        name: specs.canonical_number(float(value))
                        for name in METRICS
                        if (value := getattr(record, name)) is not None
                    },
                },
            },
            metadata,
        )
        flags: tuple[str, ...] = ("board_only",) if record.listed_latency_ms is None else ()
        if hardware["architecture"] == UNKNOWN:
            flags += ("unknown_gpu",)
        filed = record._replace(
            operation=definition.name,
            gpu=hardware["product"],
            run_digest=run.digest,
            comparison_key=self._key,
            workload_digest=definition.workload.digest,
            latency_ns=latency_ns,
            flags=flags,
        )
        return filed, run, implementation
