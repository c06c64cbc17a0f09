"""A trace of NVIDIA's SOL-ExecBench harness: one JSON line a workload."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, Self

from pydantic import AliasPath, BaseModel, Field, StrictStr, model_validator

from connectors.conventions import instant, one_spelling
from connectors.errors import BadInput
from connectors.kernelbench.timing import Whole
from connectors.local.documents import Item
from connectors.local.rows import Rejected, TraceRow
from connectors.parsing import Milliseconds, Text, validate

PASSED = "PASSED"
SLOT = re.compile(r"(cuda:?)?\d*")
"""A device that is named by its place in the machine, which tells nothing of the card."""


class Line(BaseModel):
    definition: Text
    solution: StrictStr | None = None
    axes: dict[str, Whole] = Field(validation_alias=AliasPath("workload", "axes"))
    uuid: Any = Field(None, validation_alias=AliasPath("workload", "uuid"))
    inputs: Any = Field(None, validation_alias=AliasPath("workload", "inputs"))
    timestamp: Any = Field(None, validation_alias=AliasPath("evaluation", "timestamp"))
    status: Text = Field(validation_alias=AliasPath("evaluation", "status"))
    hardware: StrictStr | None = Field(
        None, validation_alias=AliasPath("evaluation", "environment", "hardware")
    )
    device: Any = Field(None, validation_alias=AliasPath("evaluation", "environment", "device"))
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

    @property
    def card(self) -> str | None:
        is_card = isinstance(self.device, str) and not SLOT.fullmatch(self.device)
        return self.hardware or (self.device if is_card else None)

    @property
    def measured_at(self) -> str | None:
        with suppress(TypeError, ValueError, OverflowError):
            return instant(datetime.fromisoformat(self.timestamp))
        return None


def read_trace(items: Iterable[Item], raw_sha256: str) -> tuple[list[TraceRow], list[Rejected]]:
    runs: dict[tuple[str, str], dict[int, Line]] = defaultdict(dict)
    rejected = []
    for number, item in enumerate(items, start=1):
        try:
            if item.fault:
                raise BadInput(item.fault)
            line = validate(Line, item.value)
            runs[line.definition, line.solution or ""][number] = line
        except BadInput as error:
            kernel = item.value.get("definition") if isinstance(item.value, dict) else None
            operation = kernel if isinstance(kernel, str) else ""
            detail = f"line {item.line}: {error}"
            rejected.append(Rejected(f"record{number}", operation, "invalid", detail))
    cards = one_spelling(line.card for run in runs.values() for line in run.values())
    rows = [
        TraceRow(
            line=number,
            operation=kernel,
            solution=solution,
            axes=line.axes,
            occurrence=occurrence,
            status=line.status,
            latency_ms=line.latency_ms,
            hardware=card,
            raw_sha256=raw_sha256,
            uuid=line.uuid if isinstance(line.uuid, str) else None,
            variant=variant,
            measured_at=line.measured_at,
        )
        for (kernel, solution), run in runs.items()
        for card, lines in _by_card(run, cards).items()
        for number, line, occurrence, variant in _numbered(lines)
    ]
    return rows, rejected


def _by_card(
    run: dict[int, Line], usual: dict[str | None, str]
) -> dict[str | None, dict[int, Line]]:
    """A failure may come too early to name its card. It is that of the line before, or the next."""
    cards: dict[str | None, dict[int, Line]] = defaultdict(dict)
    card = next((line.card for line in run.values() if line.card), None)
    for number, line in run.items():
        card = line.card if line.card or line.latency_ms else card
        cards[usual.get(card, card)][number] = line
    return cards


def _numbered(lines: dict[int, Line]) -> Iterator[tuple[int, Line, int, int]]:
    """Number the lines that share their axes, as occurrence and variant. Where UUIDs tell workloads
    apart, a line that repeats one is the same workload again, and must not stand in for the next.
    Without them each line is another occurrence, but only other inputs make another variant."""
    has_uuids = len({line.uuid for line in lines.values() if isinstance(line.uuid, str)}) > 1
    occurrences: dict[object, dict[object, int]] = defaultdict(dict)
    variants: dict[object, dict[object, int]] = defaultdict(dict)
    for number, line in lines.items():
        axes = tuple(line.axes.items())
        uuid = line.uuid if has_uuids and isinstance(line.uuid, str) else None
        occurrence = _place(uuid or number, occurrences[axes])
        variant = _place(uuid or json.dumps(line.inputs, sort_keys=True), variants[axes])
        yield number, line, occurrence, variant


def _place(identity: object, seen: dict[object, int]) -> int:
    return seen.setdefault(identity, len(seen) + 1)
