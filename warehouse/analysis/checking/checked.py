"""What a check answers. The fields are the keys of `kernelrank check --json`."""

from collections.abc import Iterable
from dataclasses import dataclass, field

FAILED, CANNOT_TELL, PASSED = VERDICTS = ("failed", "cannot tell", "passed")


@dataclass(frozen=True)
class Finding:
    """One thing that was judged of a kernel, or that could not be."""

    metric: str
    verdict: str
    cause: str | None
    detail: str
    cases: int
    workload: str | None = None
    factor: float | None = None
    limit: float | None = None
    sittings: int | None = None
    sittings_needed: int | None = None


@dataclass(frozen=True)
class Kernel:
    label: str
    operation: str | None
    implementation: str | None
    gpu: str | None
    verdict: str
    findings: list[Finding]


@dataclass(frozen=True)
class Check:
    host: str
    sitting_id: str
    commit: str | None
    is_history: bool
    earlier_sittings: int
    previous_sitting_id: str | None
    verdict: str
    summary: str
    visible_slowdown: float | None
    max_slowdown: float | None
    max_memory: float | None
    require_all: bool
    warnings: list[str]
    kernels: list[Kernel] = field(repr=False)


def worst(verdicts: Iterable[str]) -> str:
    """Nothing at all is no pass."""
    return min(verdicts, key=VERDICTS.index, default=CANNOT_TELL)
