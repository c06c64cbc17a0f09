"""A kernel's definition: its operation and workload manifests, and the rows that describe it."""

import hashlib
from functools import lru_cache
from statistics import geometric_mean
from typing import Any

import orjson

from connectors import manifests, specs
from connectors.conventions import dtype_name, kebab, nanoseconds
from connectors.errors import BadInput
from connectors.parsing import validate
from connectors.rows import Argument, Workload, argument_rows
from connectors.sol_execbench import replies
from connectors.sol_execbench.rows import SolOperation
from connectors.specs import SEMANTICS, VARIABLE_AXIS

COLLECTION_TAGS = ("L1", "L2", "Quant", "FlashInfer-Bench")
MODEL_PREFIX = "model:"
CORRECTNESS = specs.Correctness(
    comparator="sol_execbench_eval",
    description="Correctness must pass on every case in the SOL evaluation stack.",
)


class Definition:
    def __init__(self, data: Any, raw_sha256: str) -> None:
        self.kernel = kernel = validate(replies.Kernel, data)
        self.raw_sha256 = raw_sha256
        self.name = kernel["name"]
        plain_tags = [
            tag
            for tag in kernel["tags"]
            if tag not in COLLECTION_TAGS and not tag.startswith(MODEL_PREFIX)
        ]
        self.spec = specs.OperationSpec(
            family=kebab(plain_tags[0]) if plain_tags else "uncategorized",
            axes={name.lower(): _axis(axis) for name, axis in kernel["axes"].items()},
            inputs=[_argument(*item) for item in kernel["inputs"].items()],
            outputs=[_argument(*item) for item in kernel["outputs"].items()],
            semantics=SEMANTICS,
        )
        self.cases = [_case(workload["axes"]) for workload in kernel["workloads"]]
        self.dtypes = sorted(set(map(specs.dtype_of, self.spec["inputs"])))
        metadata = specs.Metadata(name=kebab(f"sol-{self.name}"), title=self.name)
        self.operation = manifests.operation_spec(self.spec, metadata)
        self.workload = manifests.workload_suite(
            {
                "operationSpecDigest": self.operation.digest,
                "cases": self.cases,
                "correctness": CORRECTNESS,
                "aggregation": {"metric": "latency", "statistic": "mean"},
            },
            metadata,
        )
        self.unusable_figures: list[str] = []
        self.baselines = self._figures("baseline_latency_ms")
        self.bounds = self._figures("sol_ms")
        if kernel.get("sol_is_dummy"):
            self.bounds = [None] * len(self.cases)

    def _figures(self, key: str) -> list[float | None]:
        figures: list[float | None] = []
        for position, workload in enumerate(self.kernel["workloads"], start=1):
            try:
                figures.append(validate(replies.Bound, workload.get(key)))
            except BadInput as error:
                figures.append(None)
                self.unusable_figures.append(f"workload {position}, {key}: {error}")
        return figures

    def does_same_work_as(self, other: "Definition") -> bool:
        """True when at most the name, the tags or the bounds differ."""
        same_spec = {**self.spec, "family": ""} == {**other.spec, "family": ""}
        return same_spec and self.cases == other.cases

    def operation_row(
        self, number: int, is_current: bool, submission_count: int | None
    ) -> SolOperation:
        tags = self.kernel["tags"]
        return SolOperation(
            operation=self.name,
            workload_digest=self.workload.digest,
            operation_digest=self.operation.digest,
            title=self.kernel.get("title") or self.name,
            family=self.spec["family"],
            collection=next((tag for tag in tags if tag in COLLECTION_TAGS), None),
            dtypes=self.dtypes,
            workloads=len(self.cases),
            is_current=is_current,
            raw_sha256=self.raw_sha256,
            kernel_id=number,
            description=self.kernel.get("description"),
            tags=tuple(tags),
            models=tuple(t.removeprefix(MODEL_PREFIX) for t in tags if t.startswith(MODEL_PREFIX)),
            baseline_ns=_geometric_mean_ns(self.baselines),
            bound_ns=_geometric_mean_ns(self.bounds),
            submission_count=submission_count if is_current else None,
        )

    def workload_rows(self) -> list[Workload]:
        figures = zip(self.cases, self.baselines, self.bounds, strict=True)
        digest = self.workload.digest
        return [
            Workload(self.name, digest, position, case["axes"], case["externalId"], baseline, bound)
            for position, (case, baseline, bound) in enumerate(figures, start=1)
        ]

    def argument_rows(self) -> list[Argument]:
        spec = self.spec
        return argument_rows(self.name, self.workload.digest, spec["inputs"], spec["outputs"])


@lru_cache(maxsize=16)
def definition_in(reply: bytes, raw_sha256: str) -> Definition:
    """Kept, since a kernel's nights are folded one after another."""
    return Definition(replies.data_of(reply), raw_sha256)


def _geometric_mean_ns(figures: list[float | None]) -> int | None:
    known = [figure for figure in figures if figure is not None]
    return nanoseconds(geometric_mean(known)) if len(known) == len(figures) else None


def _axis(axis: replies.VariableAxis | replies.ConstantAxis | replies.DerivedAxis) -> specs.Axis:
    if axis["type"] == "const":
        return {"role": "constant", "type": "integer", "value": axis["value"]}
    if axis["type"] == "expr":
        return {"role": "derived", "type": "integer", "expression": axis["expression"].lower()}
    return VARIABLE_AXIS


def _argument(name: str, argument: replies.Argument) -> specs.Argument:
    dtype = dtype_name(argument["dtype"])
    dimensions = [str(dimension).lower() for dimension in argument.get("shape") or []]
    if not dimensions:
        return {"name": name.lower(), "scalar": {"dtype": dtype}}
    shape = [int(d) if d.isdecimal() and len(d) < 20 else d for d in dimensions]
    return {"name": name.lower(), "tensor": {"shape": shape, "dtype": dtype}}


def _case(axes: dict[str, int]) -> specs.Case:
    ordered = {name: axes[name] for name in sorted(axes, key=str.lower)}
    return {
        "externalId": hashlib.sha256(orjson.dumps(ordered)).hexdigest()[:12],
        "axes": {name.lower(): size for name, size in ordered.items()},
    }
