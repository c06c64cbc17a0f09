"""Judge a host's sitting kernel by kernel, and sum that up."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from warehouse.analysis.checking import findings, reading
from warehouse.analysis.checking.checked import (
    FAILED,
    PASSED,
    VERDICTS,
    Check,
    Finding,
    Kernel,
    worst,
)
from warehouse.analysis.checking.judgement import judge_memory, judge_times
from warehouse.analysis.checking.reading import KernelKey, Line
from warehouse.analysis.gate import Limits
from warehouse.analysis.hosts import find_target, sittings_of
from warehouse.answers import folder_caveats
from warehouse.errors import WarehouseError
from warehouse.schema import Connection


def check(
    connection: Connection,
    name: str,
    max_slowdown: float | None,
    max_memory: float | None,
    require_all: bool,
    gpu: str | None,
) -> Check:
    limits = Limits(max_slowdown, None, max_memory, None)
    machine, sitting, implementation = find_target(connection, name)
    sitting = sitting or reading.newest_sitting(connection, machine)
    every = sittings_of(connection, machine)
    earlier = [each for each in every if each.is_history and each.position < sitting.position]
    lines = reading.read_lines(connection, machine, sitting)
    measured = reading.read_measured(connection, machine, sitting)
    previous = _previous(lines, measured, sitting.position)
    found = _findings(lines, measured, previous, limits, require_all)
    if gpu is not None:
        cards = reading.find_cards(connection, gpu, {key.card for key in found if key.card})
        found = {key: own for key, own in found.items() if _may_be(key, key.card in cards)}
    if implementation is not None:
        found = {k: own for k, own in found.items() if _may_be(k, k[1] == implementation)}
    kernels = sorted(_kernels(found), key=_urgency)
    verdict = worst(kernel.verdict for kernel in kernels)
    judged = [each for own in found.values() for each in own]
    if max_memory is not None and verdict != FAILED and all(f.metric != "memory" for f in judged):
        raise WarehouseError("the memory limit has nothing to judge: no kernel has a peak memory.")
    passed = [each for kernel in kernels if kernel.verdict == PASSED for each in kernel.findings]
    seen = [each.limit for each in passed if each.metric == "time" and each.limit]
    return Check(
        host=machine.label,
        sitting_id=sitting.sitting_id,
        commit=sitting.commit,
        is_history=sitting.is_history,
        earlier_sittings=len(earlier),
        previous_sitting_id=next((s.sitting_id for s in earlier if s.position == previous), None),
        verdict=verdict,
        summary=_summary(kernels, verdict) + _sensitivity(seen) * (verdict != FAILED),
        visible_slowdown=100 * (max(seen) - 1) if seen else None,
        max_slowdown=max_slowdown,
        max_memory=max_memory,
        require_all=require_all,
        warnings=folder_caveats(connection),
        kernels=kernels,
    )


def _may_be(key: KernelKey, fits: bool) -> bool:
    """A row that tells no operation can have been any kernel's."""
    return fits or key.operation is None


def _previous(lines: list[Line], measured: dict[KernelKey, set[str]], position: int) -> int | None:
    """The position of the sitting before. Where cards take turns, it is that of the same card."""
    cards = {line.card for line in lines if line.outcome} | {key.card for key in measured}
    alike = [line for line in lines if line.card in cards and line.last_timed] or lines
    return max((at for line in alike for at in line.positions if at < position), default=None)


def _findings(
    lines: list[Line],
    measured: dict[KernelKey, set[str]],
    previous: int | None,
    limits: Limits,
    require_all: bool,
) -> dict[KernelKey, list[Finding]]:
    """Of all kernels, since those that were not asked about tell of the machine too."""
    by_kernel: dict[KernelKey, list[Line]] = {key: [] for key in measured}
    timed: dict[tuple[str | None, str], dict[object, list[Line]]] = defaultdict(dict)
    for line in lines:
        by_kernel.setdefault(line.kernel, []).append(line)
        if line.outcome == "timed":
            timed[line.card, line.metric].setdefault((line.kernel, line.unit), []).append(line)
    found = {
        key: list(findings.of_gaps(own, measured.get(key, set()), previous, require_all))
        for key, own in by_kernel.items()
    }
    judges = {
        "time": (judge_times, limits.max_slowdown),
        "memory": (judge_memory, limits.max_memory),
    }
    for (_, metric), groups in timed.items():
        (judge, limit), kernels = judges[metric], list(groups.values())
        for own, judged in zip(kernels, judge(reading.as_arrays(kernels), limit), strict=True):
            found[own[0].kernel].append(findings.of_figures(judged, own))
    return {key: own for key, own in found.items() if own}


def _kernels(found: dict[KernelKey, list[Finding]]) -> Iterator[Kernel]:
    """Each is named by no more than tells it from the others."""
    is_mixed = len({key.implementation for key in found} - {None}) > 1
    has_cards = len({key.card for key in found if key.card or key.operation}) > 1
    for (operation, implementation, card), own in found.items():
        by = f"({implementation})" if is_mixed and implementation else None
        on = f"on {card or 'an unnamed card'}" if has_cards and (card or operation) else None
        label = " ".join(filter(None, (operation or "an unnamed kernel", by, on)))
        verdict = worst(each.verdict for each in own)
        ordered = sorted(own, key=lambda each: (VERDICTS.index(each.verdict), _gravity(each)))
        yield Kernel(label, operation, implementation, card, verdict, ordered)


def _gravity(finding: Finding) -> float:
    """Lowest first: the cases that have no figure, and then the largest rise."""
    has_figures = finding.sittings is not None
    return -(finding.factor or 1) if has_figures else -math.inf


def _urgency(kernel: Kernel) -> tuple[int, float, str]:
    first = kernel.findings[0]
    return VERDICTS.index(kernel.verdict), _gravity(first), kernel.label


def _summary(kernels: list[Kernel], verdict: str) -> str:
    if not kernels:
        return "the sitting has no result to judge."
    own = [kernel for kernel in kernels if kernel.verdict == verdict]
    of_all = f"{len(own):,} of {len(kernels):,} kernels" if len(kernels) > 1 else "the kernel"
    if verdict == PASSED:
        return f"{of_all} stayed within the limits."
    if verdict == FAILED:
        more = f" In all, {of_all} failed." * (len(own) > 1)
        return f"{own[0].label} {own[0].findings[0].detail}.{more}"
    causes = Counter(kernel.findings[0].cause for kernel in own)
    listed = ", ".join(f"{cause}: {count:,}" for cause, count in causes.most_common())
    rest = " The others stayed within the limits." * (len(own) < len(kernels))
    return f"{of_all} could not be judged ({listed}).{rest}"


def _sensitivity(limits: list[float]) -> str:
    if not limits:
        return ""
    usual, largest = findings.percent(median(limits)), findings.percent(max(limits))
    half = f" For half of them, {usual} would have been enough." * (usual != largest)
    return f" A slowdown of over {largest} would have shown.{half}"
