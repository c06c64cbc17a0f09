"""A SOL-ExecBench result's manifests. Text inside a spec is hashed, and fixed by the format."""

from functools import cache

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, architecture_of, hardware_of, kebab, nanoseconds
from connectors.manifests import Manifest, digest_of_bytes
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
    """One definition on one GPU and stack: the results that share a comparison key.

    Their own two manifests are only hashed. `formed_manifests.sql` makes them on demand, of the
    record and two *forms*: manifests in which all that differs between the results is null.
    """

    def __init__(self, definition: Definition, gpu_type: str, stack: str) -> None:
        self._definition, self._hardware = definition, hardware_for(gpu_type)
        self._protocol, self._environment = protocol_of(stack), environment_of(gpu_type, stack)
        shared = (definition.operation, definition.workload, self._protocol, self._environment)
        self._key = manifests.comparison_key(*shared, CORRECTNESS)
        self._support = specs.Support(
            hardwareArchitectures=[self._hardware["architecture"]],
            productsTested=[self._hardware["product"]],
            dtypes=definition.dtypes,
        )
        implementation = _form(self._implementation(None))
        self._form = _form(self._run(implementation.digest, None, None, None, None))
        self.manifests = (*shared, implementation, self._form)

    def _implementation(self, version: str | None) -> bytes:
        spec = {
            "projectRevision": {"version": version},
            "operation": {"specDigest": self._definition.operation.digest},
            "callable": {"language": "unknown"},
            "support": self._support,
            "licensing": {},
        }
        return manifests.implementation_revision.body_of_valid(spec)

    def _run(
        self,
        implementation_digest: str,
        number: str | None,
        observed_at: str | None,
        latency_ns: int | None,
        metrics: dict[str, object] | None,
    ) -> bytes:
        spec = {
            "status": "passed",
            "implementationDigest": implementation_digest,
            "workloadDigest": self._definition.workload.digest,
            "protocolDigest": self._protocol.digest,
            "environmentDigest": self._environment.digest,
            "observedAt": observed_at,
            "timing": {"primaryStatistic": "mean", "latencyNs": {"mean": latency_ns}},
            "sourceNative": {
                "source": "sol-execbench",
                "benchmark": self._definition.name,
                "externalId": number,
                "metrics": metrics,
            },
        }
        return manifests.benchmark_run.body_of_valid(spec)

    def file(self, record: SolEntry) -> SolEntry:
        """The record with its digests."""
        assert record.latency_ms is not None
        number = record.external_id.removeprefix(ID_PREFIX)
        latency_ns = nanoseconds(record.latency_ms)
        metrics = {
            name: specs.canonical_number(float(value))
            for name in METRICS
            if (value := getattr(record, name)) is not None
        }
        implementation = digest_of_bytes(self._implementation(f"submission-{number}"))
        run = self._run(implementation, number, record.observed_at, latency_ns, metrics)
        flags: tuple[str, ...] = ("board_only",) if record.listed_latency_ms is None else ()
        if self._hardware["architecture"] == UNKNOWN:
            flags += ("unknown_gpu",)
        return record._replace(
            operation=self._definition.name,
            gpu=self._hardware["product"],
            run_digest=digest_of_bytes(run),
            implementation_digest=implementation,
            run_form=self._form.digest,
            comparison_key=self._key,
            workload_digest=self._definition.workload.digest,
            latency_ns=latency_ns,
            flags=flags,
        )


def _form(body: bytes) -> Manifest:
    return Manifest(digest_of_bytes(body), "Form", body.decode(), "{}")
