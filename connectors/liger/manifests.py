"""The manifests of Liger's results. Text inside a spec is hashed: changing it changes digests.

Upstream publishes no tensors, so none are described. Of x and the parameters, a whole number is an
axis, and any other value is a scalar whose type is that one value, such as `literal "silu"`.
"""

import hashlib
from functools import cache, lru_cache
from typing import NamedTuple

import orjson

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, dtype_name, hardware_of, kebab, nanoseconds
from connectors.describe import SEMANTICS, VARIABLE_AXIS
from connectors.liger.results import Case, Result
from connectors.manifests import Manifest
from connectors.parsing import MAX_SAFE_INTEGER

UPSTREAM = "https://github.com/linkedin/Liger-Kernel"
CORRECTNESS = specs.Correctness(comparator="not_asserted")
_LIMITS = (
    "The 20th and 80th percentiles are a spread, not a confidence interval. No PyTorch, Triton or "
    "driver version is recorded, and the machine's local time is taken as UTC. Comparable only "
    "within one series and card."
)


@cache
def protocol_of(in_graph: bool) -> Manifest:
    timer, method, name = (
        ("cuda_graph", "Median of the replays of a CUDA graph.", "liger-graph-benchmark-v1")
        if in_graph
        else ("triton_do_bench", "Median of Triton's do_bench.", "liger-benchmark-v1")
    )
    return manifests.benchmark_protocol(
        {
            "harness": {"name": "Liger-Kernel benchmark scripts", "repository": UPSTREAM},
            "measurement": {"timer": timer, "primaryStatistic": "median"},
            "comparability": {"family": "liger_kernel_benchmark", "notes": f"{method} {_LIMITS}"},
        },
        {"name": name, "title": "Liger-Kernel benchmark"},
    )


class Definition(NamedTuple):
    operation: Manifest
    workload: Manifest
    title: str
    name: str
    """Tells the cases apart, in external ids."""
    axes: dict[str, int]
    dtypes: list[str]


@lru_cache(maxsize=4096)  # every series repeats the same cases
def definition_of(case: Case) -> Definition:
    values = orjson.loads(case.parameters) | {case.x_name: case.x_value}
    axes = {k: v for k, v in values.items() if type(v) is int and abs(v) <= MAX_SAFE_INTEGER}
    literals = {f"parameter.{k}": v for k, v in values.items() if k not in axes}
    literals |= {"kernel": case.kernel, "pass": case.mode, "swept": case.x_name}
    if case.in_graph:
        literals["launch"] = "cuda_graph"
    operation = manifests.operation_spec(
        {
            "family": kebab(case.kernel),
            "axes": dict.fromkeys(axes, VARIABLE_AXIS),
            "inputs": [],
            "outputs": [],
            "semantics": SEMANTICS,
        },
        _metadata(kebab(case.kernel)),
    )
    parts = [part for part in (case.kernel, case.mode, f"{case.x_name}={case.x_value}") if part]
    workload = manifests.workload_case(
        {
            "operationSpecDigest": operation.digest,
            "axes": axes,
            "tensors": {},
            "scalars": {name: _literal(value) for name, value in literals.items()},
            "correctness": CORRECTNESS,
        },
        _metadata(*parts),
    )
    name = "/".join([*parts, hashlib.sha256(case.parameters.encode()).hexdigest()[:8]])
    dtype = values.get("dtype")
    dtypes = [dtype_name(dtype.removeprefix("torch."))] if isinstance(dtype, str) else []
    return Definition(operation, workload, " · ".join(parts), name, axes, dtypes)


def _literal(value: object) -> specs.Scalar:
    return {"dtype": f"literal {orjson.dumps(value).decode()}"}


def _metadata(*parts: str) -> specs.Metadata:
    title = " · ".join(parts)
    return {"name": kebab(f"liger {title}"), "title": title}


@lru_cache(maxsize=4096)
def implementation_of(operation: Manifest, provider: str, version: str) -> Manifest:
    """The version is Liger's, whose scripts also hold the other providers' code."""
    return manifests.implementation_revision(
        {
            "projectRevision": {"version": version} if version else {},
            "operation": {"specDigest": operation.digest},
            "callable": {"language": "python", "interface": provider},
            "support": {"hardwareArchitectures": [], "dtypes": []},
            "licensing": {},
        },
        _metadata(provider),
    )


@lru_cache(maxsize=256)
def environment_of(card: str, timing_host: str) -> tuple[Manifest, tuple[str, ...]]:
    """With the flags of its runs."""
    hardware = hardware_of(card)
    environment = manifests.execution_environment(
        {"hardware": hardware, "software": {"libraries": {"timing_host": timing_host}}},
        _metadata(card, timing_host),
    )
    return environment, ("unknown_gpu",) if hardware["architecture"] == UNKNOWN else ()


def run_of(
    result: Result,
    native: specs.SourceNative,
    implementation: Manifest,
    workload: Manifest,
    environment: Manifest,
) -> Manifest:
    spec = specs.BenchmarkRun(
        status="passed",
        implementationDigest=implementation.digest,
        workloadDigest=workload.digest,
        protocolDigest=protocol_of(result.subject.case.in_graph).digest,
        environmentDigest=environment.digest,
        observedAt=result.measured_at,
        timing={"primaryStatistic": "median", "latencyNs": {"median": nanoseconds(result.median)}},
        sourceNative=native,
    )
    if quantiles := [
        specs.Measurement(metric="latency", statistic=name, unit="ns", value=value)
        for name, value in zip(("p20", "p80"), result.spread_ns, strict=True)
        if value is not None
    ]:
        spec["measurements"] = quantiles
    title = f"{result.subject.case.kernel} · {result.subject.provider}"
    return manifests.benchmark_run(spec, _run_metadata(title))


_run_metadata = lru_cache(maxsize=256)(_metadata)
