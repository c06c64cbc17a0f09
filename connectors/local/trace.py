"""A trace of NVIDIA's SOL-ExecBench harness: one JSON line a workload."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self

from pydantic import AliasPath, BaseModel, Field, StrictStr, TypeAdapter, model_validator

from connectors.errors import BadInput
from connectors.kernelbench.timing import Whole
from connectors.local.documents import Item
from connectors.local.rows import Rejected, TraceRow
from connectors.parsing import Milliseconds, Text, validate

PASSED = "PASSED"


class Line(BaseModel):
    definition: Text
    solution: StrictStr | None = None
    axes: dict[str, Whole] = Field(validation_alias=AliasPath("workload", "axes"))
    uuid: Any = Field(None, validation_alias=AliasPath("workload", "uuid"))
    status: Text = Field(validation_alias=AliasPath("evaluation", "status"))
    hardware: StrictStr | None = Field(
        None, validation_alias=AliasPath("evaluation", "environment", "hardware")
    )
    latency_ms: Milliseconds | None = Field(
        None, validation_alias=AliasPath("evaluation", "performance", "latency_ms")
    )

    @model_validator(mode="before")
    @classmethod
    def _ignore_the_figures_of_a_failure(cls, line: Any) -> Any:
        match line:
            case {"evaluation": {"status": str(status)} as evaluation} if status.upper() != PASSED:
                return line | {"evaluation": {**evaluation, "performance": None}}
        return line

    @model_validator(mode="after")
    def _ignore_the_case_of_axes(self) -> Self:
        self.axes = dict(sorted((name.lower(), size) for name, size in self.axes.items()))
        return self


LINE = TypeAdapter(Line)


def read_trace(items: Iterable[Item], raw_sha256: str) -> tuple[list[TraceRow], list[Rejected]]:
    runs: dict[tuple[str, str], dict[int, Line]] = defaultdict(dict)
    rejected = []
    for number, item in enumerate(items, start=1):
        try:
            if item.fault:
                raise BadInput(item.fault)
            line = validate(LINE, item.value)
            runs[line.definition, line.solution or ""][number] = line
        except BadInput as error:
            kernel = item.value.get("definition") if isinstance(item.value, dict) else None
            operation = kernel if isinstance(kernel, str) else ""
            detail = f"line {item.line}: {error}"
            rejected.append(Rejected(f"record{number}", operation, "invalid", detail))
    rows = [
        TraceRow(
            number,
            *run,
            line.axes,
            occurrence,
            line.status,
            line.latency_ms,
            line.hardware or None,
            raw_sha256,
            line.uuid if isinstance(line.uuid, str) else None,
        )
        for run, lines in runs.items()
        for (number, line), occurrence in zip(
            lines.items(), _occurrences(list(lines.values())), strict=True
        )
    ]
    return rows, rejected


def _occurrences(lines: list[Line]) -> list[int]:
    """Number the workloads that share their axes. Where UUIDs tell workloads apart, a line that
    repeats one is the same workload again, and must not stand in for the next."""
    has_uuids = len({line.uuid for line in lines if isinstance(line.uuid, str)}) > 1
    seen: dict[object, dict[object, int]] = defaultdict(dict)
    numbers = []
    for index, line in enumerate(lines):
        alike = seen[tuple(line.axes.items())]
        identity = line.uuid if has_uuids and isinstance(line.uuid, str) else index
        numbers.append(alike.setdefault(identity, len(alike) + 1))
    return numbers
