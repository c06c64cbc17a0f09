"""What a comparison answers. The fields are the keys of `kernelrank compare --json`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from more_itertools import map_reduce


@dataclass(frozen=True)
class Pair:
    """A row of the macro `comparison`: two results of one workload, or one without a partner."""

    operation: str
    workload: str | None
    parameters: dict[str, Any]
    ratio: float | None
    outcome: str
    reason: str | None
    base_ns: int | None
    new_ns: int | None
    base_rate: float | None
    new_rate: float | None
    base_unit: str | None
    new_unit: str | None
    base_implementation: str | None
    new_implementation: str | None
    base_status: str | None
    new_status: str | None
    base_passed: bool | None
    new_passed: bool | None
    base_gpu: str | None
    new_gpu: str | None
    base_precision: str | None
    new_precision: str | None
    problem_version: str | None
    flags: list[str]
    base_digest: str | None
    new_digest: str | None
    base_predates_l2_flush: bool | None
    new_predates_l2_flush: bool | None
    gpu: str | None
    in_graph: bool
    base_mb: float | None
    new_mb: float | None
    memory_ratio: float | None
    caveats: list[str]
    label: str


@dataclass(frozen=True)
class TimedPair(Pair):
    ratio: float


@dataclass(frozen=True)
class ComparedSide:
    name: str
    full_name: str
    origin: str
    kind: str
    results: int
    gpus: list[str]


@dataclass(frozen=True)
class Card:
    gpu: str | None
    geomean: float
    ci95_low: float | None
    ci95_high: float | None
    p_value: float | None
    pairs: int
    faster: int
    slower: int
    operations: int
    memory_ratio: float | None
    verdict: str


@dataclass(frozen=True)
class Operation:
    operation: str
    gpu: str | None
    pairs: int
    geomean: float


@dataclass(frozen=True)
class Breach:
    """An operation and implementation that is beyond a limit, by its time or its memory."""

    label: str
    operation: str
    implementation: str | None
    gpu: str | None
    metric: str
    pairs: int
    geomean: float
    excess: float


@dataclass(frozen=True)
class Gate:
    max_slowdown: float | None
    max_mean_slowdown: float | None
    max_memory: float | None
    require_all: bool
    slowdown: float | None
    passed: bool
    failures: list[str]
    over_limit: list[Breach] = field(repr=False)
    verdict: str


@dataclass(frozen=True)
class Comparison:
    base: ComparedSide
    new: ComparedSide
    geomean: float | None
    ci95_low: float | None
    ci95_high: float | None
    p_value: float | None
    memory_ratio: float | None
    pairs: int
    faster: int
    slower: int
    cards: list[Card]
    gate: Gate | None
    warnings: list[str]
    wins: Sequence[TimedPair] = field(repr=False)
    losses: Sequence[TimedPair] = field(repr=False)
    operations: Sequence[Operation] = field(repr=False)
    began_passing: list[Pair] = field(repr=False)
    stopped_passing: list[Pair] = field(repr=False)
    unpaired: Sequence[Pair] = field(repr=False)
    rows: Sequence[TimedPair] = field(repr=False)


_P = TypeVar("_P")


def grouped(pairs: Iterable[_P], *fields: str) -> dict[tuple[Any, ...], list[_P]]:
    return map_reduce(pairs, lambda pair: tuple(getattr(pair, name) for name in fields))
