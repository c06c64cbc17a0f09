"""The manifests of measurements. Text inside a spec is hashed: changing it changes digests.

A benchmark's file gives no tensors, so none are described. Of x and the parameters, a whole number
is an axis, and any other value is a scalar whose type is that one value, such as `literal "silu"`.
"""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import orjson

from connectors import manifests, specs
from connectors.conventions import UNKNOWN, dtype_name, hardware_of, kebab
from connectors.manifests import Manifest
from connectors.measurements import Case, Format
from connectors.parsing import MAX_SAFE_INTEGER
from connectors.specs import SEMANTICS, VARIABLE_AXIS


class Definition(NamedTuple):
    operation: Manifest
    workload: Manifest
    words: list[str]
    """Its mode and its swept value, as far as it has them."""
    name: str
    """Tells the cases apart, in external ids."""
    axes: dict[str, int]
    dtypes: list[str]


@lru_cache(maxsize=4096)  # every sitting repeats the same cases
def definition_of(tool: str, case: Case) -> Definition:
    swept = {case.x_name: case.x_value} if case.x_name else {}
    values = orjson.loads(case.parameters) | swept
    axes = {k: v for k, v in values.items() if type(v) is int and abs(v) <= MAX_SAFE_INTEGER}
    literals = {f"parameter.{k}": v for k, v in values.items() if k not in axes}
    literals |= {"kernel": case.operation, "pass": case.mode, "swept": case.x_name}
    if case.in_graph:
        literals["launch"] = "cuda_graph"
    operation = manifests.operation_spec(
        {
            "family": kebab(case.operation),
            "axes": dict.fromkeys(axes, VARIABLE_AXIS),
            "inputs": [],
            "outputs": [],
            "semantics": SEMANTICS,
        },
        metadata(tool, kebab(case.operation)),
    )
    words = [*filter(None, [case.mode]), *(f"{name}={value}" for name, value in swept.items())]
    workload = manifests.workload_case(
        {
            "operationSpecDigest": operation.digest,
            "axes": axes,
            "tensors": {},
            "scalars": {name: specs.literal(value) for name, value in literals.items()},
            "correctness": specs.NOT_ASSERTED,
        },
        metadata(tool, case.operation, *words),
    )
    fixed = hashlib.sha256(case.parameters.encode()).hexdigest()[:8]
    name, dtype = "/".join([case.operation, *words, fixed]), values.get("dtype")
    dtypes = [dtype_name(dtype.removeprefix("torch."))] if isinstance(dtype, str) else []
    return Definition(operation, workload, words, name, axes, dtypes)


@lru_cache(maxsize=256)
def metadata(tool: str, *parts: str) -> specs.Metadata:
    title = " · ".join(parts)
    return {"name": kebab(f"{tool} {title}"), "title": title}


@lru_cache(maxsize=4096)
def implementation_of(format_: Format, operation: Manifest, name: str, version: str) -> Manifest:
    return manifests.implementation_revision(
        {
            "projectRevision": {"version": version} if version else {},
            "operation": {"specDigest": operation.digest},
            "callable": {"language": format_.language, "interface": name},
            "support": {"hardwareArchitectures": [], "dtypes": []},
            "licensing": {},
        },
        metadata(format_.tool, name),
    )


@lru_cache(maxsize=256)
def environment_of(tool: str, card: str, timing_host: str) -> tuple[Manifest, tuple[str, ...]]:
    """With the flags of its runs."""
    hardware = hardware_of(card)
    environment = manifests.execution_environment(
        {"hardware": hardware, "software": {"libraries": {"timing_host": timing_host}}},
        metadata(tool, card, timing_host),
    )
    return environment, ("unknown_gpu",) if hardware["architecture"] == UNKNOWN else ()
