"""The manifests of one result of a table, which are made when they are asked for.

Only what the result's file states is hashed. A card's name, a family, how it was timed and whether
it is above the peak are kernelrank's own judgements, which a release may revise.
"""

from collections.abc import Mapping
from typing import NamedTuple

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, kebab
from connectors.manifests import Manifest

UNDATED = "1970-01-01T00:00:00.000Z"
"""The format needs a time. A file states none, and each data folder first sees it at another."""


class TableResult(NamedTuple):
    source: str
    external_id: str
    system: str
    operation: str
    labels: Mapping[str, str]
    sizes: Mapping[str, int]
    framework: str
    version: str
    kernel_source: str
    latency_ns: int


class Manifests(NamedTuple):
    run: Manifest
    protocol: Manifest
    environment: Manifest
    operation: Manifest
    workload: Manifest
    implementation: Manifest

    @property
    def comparison_key(self) -> str:
        shared = (self.operation, self.workload, self.protocol, self.environment)
        return manifests.comparison_key(*shared, specs.NOT_ASSERTED)


def manifests_of(result: TableResult) -> Manifests:
    protocol, environment, operation = _protocol(result), _environment(result), _operation(result)
    workload, implementation = _workload(result, operation), _implementation(result, operation)
    run = manifests.benchmark_run(
        {
            "status": "passed",
            "implementationDigest": implementation.digest,
            "workloadDigest": workload.digest,
            "protocolDigest": protocol.digest,
            "environmentDigest": environment.digest,
            "observedAt": UNDATED,
            "timing": {"primaryStatistic": "mean", "latencyNs": {"mean": result.latency_ns}},
            "sourceNative": {
                "source": result.source,
                "benchmark": result.operation,
                "externalId": result.external_id,
                "metrics": {},
            },
        },
        _named(result, result.external_id),
    )
    return Manifests(run, protocol, environment, operation, workload, implementation)


def _protocol(result: TableResult) -> Manifest:
    """One for all of a source's results, since all frameworks of a key are ranked together."""
    notes = "Means as published, without a spread. Entrants may be timed in different ways."
    return manifests.benchmark_protocol(
        {
            "harness": {"name": result.source},
            "measurement": {"timer": "unspecified", "primaryStatistic": "mean"},
            "comparability": {"family": result.source, "notes": notes},
        },
        _named(result, "published timings"),
    )


def _environment(result: TableResult) -> Manifest:
    hardware = specs.Hardware(vendor=UNKNOWN, product=result.system, architecture=UNKNOWN)
    return manifests.execution_environment(
        {"hardware": hardware, "software": {}}, _named(result, result.system)
    )


def _operation(result: TableResult) -> Manifest:
    return manifests.operation_spec(
        {
            "family": result.operation,
            "axes": dict.fromkeys(result.sizes, specs.VARIABLE_AXIS),
            "inputs": [
                {"name": name, "scalar": {"dtype": "str"}} for name in sorted(result.labels)
            ],
            "outputs": [],
            "semantics": specs.SEMANTICS,
        },
        _named(result, result.operation),
    )


def _workload(result: TableResult, operation: Manifest) -> Manifest:
    parameters = {**result.labels, **result.sizes}
    shape = ", ".join(f"{name}={value}" for name, value in parameters.items())
    return manifests.workload_case(
        {
            "operationSpecDigest": operation.digest,
            "axes": dict(result.sizes),
            "tensors": {},
            "scalars": {name: specs.literal(text) for name, text in result.labels.items()},
            "correctness": specs.NOT_ASSERTED,
        },
        _named(result, f"{result.operation} ({shape})"),
    )


def _implementation(result: TableResult, operation: Manifest) -> Manifest:
    return manifests.implementation_revision(
        {
            "projectRevision": {"version": result.version},
            "operation": {"specDigest": operation.digest},
            "callable": {
                "language": UNKNOWN,
                "interface": result.framework,
                "symbol": result.kernel_source,
            },
            "support": {"hardwareArchitectures": [], "dtypes": []},
            "licensing": {},
        },
        _named(result, f"{result.framework} {result.version}, {result.kernel_source}"),
    )


def _named(result: TableResult, title: str) -> specs.Metadata:
    return {"name": kebab(f"{result.source}-{title}"), "title": title}
