"""KernelBench's manifests. Text inside a spec is hashed, and fixed by the format."""

from dataclasses import dataclass
from functools import cache

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, hardware_of, kebab, nanoseconds
from connectors.kernelbench.family import manifest_family
from connectors.kernelbench.history import PROBLEM_FOLDER
from connectors.kernelbench.problem import read_problem
from connectors.kernelbench.timing import Entry, Mode
from connectors.manifests import Manifest
from connectors.specs import SEMANTICS, VARIABLE_AXIS

UPSTREAM = "https://github.com/ScalingIntelligence/KernelBench"
ORIGINAL_HOSTS = {"H100_PCIe_LambdaLabs": "Lambda Labs", "H100_Modal": "Modal"}


def problem_uri(commit: str, name: str) -> str:
    return f"{UPSTREAM}/blob/{commit}/{PROBLEM_FOLDER}/{name}"


@dataclass(frozen=True)
class ProblemFile:
    """An entry of an archived problem index."""

    sha256: str | None
    """None for a file too large to keep."""
    uri: str
    changed: bool


@dataclass(frozen=True)
class Origin:
    """The timing file that an entry stands in."""

    source: str
    host: str
    timing_host: str
    """What keeps this host's comparison keys apart from other hosts'."""
    file_name: str
    mode: Mode
    observed_at: str
    measured_at: str | None
    raw_sha256: str
    precision: str | None = None


class Definition:
    """One version of one problem."""

    def __init__(self, name: str, source: bytes, uri: str) -> None:
        self.level, _, file_name = name.partition("/")
        self.stem = file_name.removesuffix(".py")
        self.operation_name = f"{self.level}/{self.stem}"
        self.title = self.stem.partition("_")[2].replace("_", " ").strip() or self.stem
        self.problem = problem = read_problem(source)
        self.uri = uri
        self.file = specs.SourceFile(
            contentDigest=manifests.digest_of_bytes(source),
            fileName=file_name,
            sizeBytes=len(source),
        )
        self.spec = specs.OperationSpec(
            family=manifest_family(self.level, self.stem),
            axes=dict.fromkeys([*problem.axes, "out"], VARIABLE_AXIS),
            inputs=[
                {"name": each.name, "tensor": {"shape": each.dimensions, "dtype": each.dtype}}
                for each in problem.inputs
            ],
            outputs=[{"name": "out", "tensor": {"shape": ["out"], "dtype": "float"}}],
            semantics=SEMANTICS,
            reference={
                "language": "python",
                "artifact": {"uri": uri, "digest": self.file["contentDigest"]},
            },
        )
        self.slug = kebab(f"l{self.level.removeprefix('level')}-{self.stem}")
        metadata = specs.Metadata(name=kebab(f"kernelbench-{self.slug}"), title=self.title)
        self.operation = manifests.operation_spec(self.spec, metadata)
        case = specs.WorkloadCase(
            operationSpecDigest=self.operation.digest,
            axes=problem.axes,
            tensors={i.name: {"shape": [*i.shape], "dtype": i.dtype} for i in problem.inputs},
            correctness=specs.NOT_ASSERTED,
        )
        if problem.scalars:
            case["scalars"] = {
                name: {"dtype": "int32" if value == int(value) else "fp32", "value": value}
                for name, value in problem.scalars.items()
            }
        self.workload = manifests.workload_case(case, metadata)


def implementation_of(definition: Definition, mode: Mode) -> Manifest:
    return manifests.implementation_revision(
        {
            "projectRevision": {},
            "operation": {"specDigest": definition.operation.digest},
            "callable": {
                "language": "python",
                "symbol": "Model.forward",
                "interface": mode.interface,
            },
            "support": {"hardwareArchitectures": [], "dtypes": []},
            "source": definition.file,
            "licensing": {"declared": "MIT", "concluded": "MIT"},
        },
        {
            "name": kebab(f"kernelbench-{mode.name}-{definition.slug}"),
            "title": f"{definition.title} · {mode.title}",
        },
    )


@cache
def protocol_of(trials: int | None) -> Manifest:
    notes = (
        f"Mean of {trials or 'an unstated number of'} timed forward passes (CUDA events, warm-up "
        "excluded) of the reference module on fixed inputs; the 95% interval is the mean's, from "
        "the reported standard deviation. The upstream JSON records no torch or CUDA version. "
        "Comparable only within one problem and one timing host."
    )
    return manifests.benchmark_protocol(
        {
            "harness": {"name": "KernelBench timing scripts", "repository": UPSTREAM},
            "measurement": {"timer": "cuda_events", "primaryStatistic": "mean"},
            "comparability": {"family": "kernelbench_baseline_timing", "notes": notes},
        },
        {"name": "kernelbench-timing-v1", "title": "KernelBench baseline timing"},
    )


@cache
def environment_of(
    card: str | None, timing_host: str, precision: str | None
) -> tuple[specs.Hardware, Manifest]:
    hardware = hardware_of(card or UNKNOWN)
    libraries = {} if timing_host in ORIGINAL_HOSTS else {"timing_host": timing_host}
    if precision:
        libraries["precision"] = precision
    label = ORIGINAL_HOSTS.get(timing_host, timing_host)
    return hardware, manifests.execution_environment(
        {"hardware": hardware, "software": {"libraries": libraries} if libraries else {}},
        {
            "name": kebab(f"kernelbench-{timing_host}"),
            "title": f"KernelBench host · {(card or UNKNOWN).removeprefix('NVIDIA ')} ({label})",
        },
    )


def run_of(
    entry: Entry, origin: Origin, definition: Definition, external_id: str
) -> tuple[specs.BenchmarkRun, str, list[Manifest]]:
    """The run's spec, its comparison key, and its six manifests with the run's own first."""
    implementation = implementation_of(definition, origin.mode)
    protocol = protocol_of(entry.num_trials)
    _, environment = environment_of(entry.hardware, origin.timing_host, origin.precision)
    figures = {"mean_ms": entry.mean, "std_ms": entry.std, "min_ms": entry.min, "max_ms": entry.max}
    latency = specs.Latency(mean=nanoseconds(entry.mean))
    spec = specs.BenchmarkRun(
        status="passed",
        implementationDigest=implementation.digest,
        workloadDigest=definition.workload.digest,
        protocolDigest=protocol.digest,
        environmentDigest=environment.digest,
        observedAt=origin.observed_at,
        timing={"primaryStatistic": "mean", "latencyNs": latency},
        sourceNative={
            "source": origin.source,
            "benchmark": f"{origin.host}/{origin.file_name}",
            "externalId": external_id,
            "metrics": {name: value for name, value in figures.items() if value is not None},
        },
    )
    if entry.min is not None:
        latency["minimum"] = nanoseconds(entry.min)
    if entry.max is not None:
        latency["maximum"] = nanoseconds(entry.max)
    if interval := entry.confidence95():
        latency["confidence95"] = list(interval)
    if entry.num_trials is not None:
        spec["timing"]["samples"] = entry.num_trials
    if entry.std is not None:
        spec["measurements"] = [
            {"metric": "latency", "statistic": "std", "unit": "ns", "value": nanoseconds(entry.std)}
        ]
    label = ORIGINAL_HOSTS.get(origin.timing_host, origin.host)
    run = manifests.benchmark_run(
        spec,
        {
            "name": kebab(f"{origin.source}-{origin.host}-{origin.mode.name}-{definition.slug}"),
            "title": f"{definition.title} · {origin.mode.title} · {label}",
        },
    )
    context = (definition.operation, definition.workload, protocol, environment)
    key = manifests.comparison_key(*context, specs.NOT_ASSERTED)
    return spec, key, [run, implementation, *context]
