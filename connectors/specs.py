"""The `spec` of each kind of manifest in kernelindex.dev/v1alpha1.

An absent value is left out, never null, so optional fields are NotRequired rather than None.
"""

from typing import Annotated, Any, Literal, NotRequired

import orjson
import rfc8785
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from connectors.parsing import MAX_SAFE_INTEGER, Count


def canonical_number(number: float) -> Any:
    """orjson and RFC 8785 agree on fractions that need no exponent, and on no other float."""
    if 1e-4 <= abs(number) < 1e15:
        return int(number) if number.is_integer() else number
    return orjson.Fragment(rfc8785.dumps(number))


Integer = Annotated[int, Field(ge=-MAX_SAFE_INTEGER, le=MAX_SAFE_INTEGER)]
Number = Annotated[float, Field(allow_inf_nan=False), AfterValidator(canonical_number)]
Digest = Annotated[str, Field(pattern="^sha256:[0-9a-f]{64}$")]


Statistic = Literal["mean", "median", "geomean", "minimum"]


class Axis(TypedDict):
    role: Literal["variable", "constant", "derived"]
    type: Literal["integer"]
    value: NotRequired[Integer]
    expression: NotRequired[str]


class Tensor(TypedDict):
    shape: list[Count | str]
    dtype: str


class Scalar(TypedDict):
    dtype: str
    value: NotRequired[Number]


class Argument(TypedDict):
    name: str
    tensor: NotRequired[Tensor]
    scalar: NotRequired[Scalar]


class Semantics(TypedDict):
    mutation: str
    determinism: str


class Artifact(TypedDict):
    uri: str
    digest: Digest


class Reference(TypedDict):
    language: str
    artifact: Artifact


class OperationSpec(TypedDict):
    family: str
    axes: dict[str, Axis]
    inputs: list[Argument]
    outputs: list[Argument]
    semantics: Semantics
    reference: NotRequired[Reference]


class Correctness(TypedDict):
    comparator: str
    description: NotRequired[str]
    reference: NotRequired[str]


class WorkloadCase(TypedDict):
    operationSpecDigest: Digest
    axes: dict[str, Integer]
    tensors: dict[str, Tensor]
    scalars: NotRequired[dict[str, Scalar]]
    correctness: Correctness


class Case(TypedDict):
    externalId: str
    axes: dict[str, Integer]


class Aggregation(TypedDict):
    metric: Literal["latency"]
    statistic: Statistic


class WorkloadSuite(TypedDict):
    operationSpecDigest: Digest
    cases: list[Case]
    correctness: Correctness
    aggregation: Aggregation


class ProjectRevision(TypedDict):
    version: NotRequired[str]


class OperationReference(TypedDict):
    specDigest: Digest


class EntryPoint(TypedDict):
    language: str
    symbol: NotRequired[str]
    interface: NotRequired[str]


class Support(TypedDict):
    hardwareArchitectures: list[str]
    productsTested: NotRequired[list[str]]
    dtypes: list[str]


class SourceFile(TypedDict):
    contentDigest: Digest
    fileName: str
    sizeBytes: Count


class Licensing(TypedDict):
    declared: NotRequired[str]
    concluded: NotRequired[str]


class ImplementationRevision(TypedDict):
    projectRevision: ProjectRevision
    operation: OperationReference
    callable: EntryPoint
    support: Support
    source: NotRequired[SourceFile]
    licensing: Licensing


class Harness(TypedDict):
    name: str
    repository: NotRequired[str]
    version: NotRequired[str]


class Method(TypedDict):
    timer: str
    primaryStatistic: Statistic


class Comparability(TypedDict):
    family: str
    notes: str


class BenchmarkProtocol(TypedDict):
    harness: Harness
    measurement: Method
    correctness: NotRequired[Correctness]
    comparability: Comparability


class Hardware(TypedDict):
    vendor: str
    product: str
    architecture: str
    formFactor: NotRequired[str]


class Software(TypedDict):
    libraries: NotRequired[dict[str, str]]


class ExecutionEnvironment(TypedDict):
    hardware: Hardware
    software: Software


class Latency(TypedDict):
    mean: NotRequired[Count]
    median: NotRequired[Count]
    geomean: NotRequired[Count]
    minimum: NotRequired[Count]
    maximum: NotRequired[Count]
    confidence95: NotRequired[Annotated[list[Count], Field(min_length=2, max_length=2)]]


class Timing(TypedDict):
    primaryStatistic: Statistic
    latencyNs: Latency
    samples: NotRequired[Count]


class Measurement(TypedDict):
    metric: str
    statistic: str
    unit: str
    value: Count


class SourceNative(TypedDict):
    source: str
    benchmark: str
    externalId: str
    metrics: dict[str, Number]


class BenchmarkRun(TypedDict):
    status: Literal["passed"]
    implementationDigest: Digest
    workloadDigest: Digest
    protocolDigest: Digest
    environmentDigest: Digest
    observedAt: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")]
    timing: Timing
    measurements: NotRequired[list[Measurement]]
    sourceNative: SourceNative


class Metadata(TypedDict):
    name: str
    title: str
    labels: NotRequired[dict[str, str]]


SEMANTICS = Semantics(mutation="none", determinism="unspecified")
VARIABLE_AXIS = Axis(role="variable", type="integer")
NOT_ASSERTED = Correctness(comparator="not_asserted")


def literal(value: object) -> Scalar:
    """The format's scalars hold only numbers, so any other value is a type with that one value."""
    return {"dtype": f"literal {orjson.dumps(value).decode()}"}


def dtype_of(argument: Argument) -> str:
    return argument["tensor"]["dtype"] if "tensor" in argument else argument["scalar"]["dtype"]
