"""Judge a comparison by its limits, and refuse one that gives no answer."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.cli.analysis.comparison import Row, grouped, mean
from pipelines.cli.analysis.formats import a_few, counted

_CARRIED_OVER = "carried over"
_UNREADABLE = "unreadable in new"
_KERNEL = ("operation", "base_implementation", "new_implementation", "in_graph", "gpu")
_REMEDIES = {
    _CARRIED_OVER: "A pair that is carried over is one measurement twice, so nothing was timed "
    "again. Liger's scripts keep an old row unless given --overwrite.",
    "other GPU": "Time both on one card. Only a comparison without a limit or --same-gpu takes two "
    "cards, and never of an evaluation against a host.",
    "other precision": "Time both in one precision.",
    "unknown problem version": "A number does not identify a KernelBench problem. Import the "
    "evaluation again with --ref, naming the version that it ran.",
    "other problem version": "Time both on one version of the problems.",
    "wrong level or unit": "Times must be in milliseconds, and an evaluation under its own level "
    "and the --ref that it ran.",
    "impossible time": "No kernel is that fast. Check that it runs, and is timed in milliseconds.",
    "several results fit": "Name one card with --gpu, or one solution as TRACE:SOLUTION.",
}


class Limits(NamedTuple):
    """In percent."""

    max_slowdown: float | None
    max_mean_slowdown: float | None
    max_memory: float | None

    @property
    def is_gate(self) -> bool:
        return any(limit is not None for limit in self)


def refusal(answer: Row, limits: Limits) -> str | None:
    """Why there is no answer, and what would give one."""
    if limits.is_gate and _is_against_itself(answer):
        return f"a gate cannot judge {answer['new']['name']} against itself. Name another side."
    changed = answer["stopped_passing"] or (answer["began_passing"] and not limits.is_gate)
    is_memory_alone = limits.max_slowdown is None and limits.max_mean_slowdown is None
    has_memory = limits.max_memory is not None and bool(_with_memory(answer))
    if changed or (has_memory and (is_memory_alone or _over(answer, limits))):
        return None
    if not answer["pairs"]:
        return _nothing_to_pair(answer["unpaired"])
    if limits.max_memory is not None and not has_memory:
        return "--max-memory has nothing to judge: no pair has a peak memory on both sides."
    return None


def judge(answer: Row, limits: Limits, require_all: bool) -> Row:
    """The answer with its gate."""
    slowdown = max((_excess(card["geomean"]) for card in answer["cards"]), default=None)
    over, missing = _over(answer, limits), _missing(answer, limits)
    failures = [*_beyond_limits(answer, over, limits), *_losses(answer)]
    warnings = answer["warnings"]
    if missing and require_all:
        failures.append(f"missing in new, or not comparable: {missing} (see --allow-missing)")
    elif missing:
        warnings = [*warnings, f"The gate does not cover {missing}."]
    gate = {
        **limits._asdict(),
        "require_all": require_all,
        "slowdown": slowdown,
        "passed": not failures,
        "failures": failures,
        "over_limit": over,
        "verdict": f"{'; '.join(failures or _assurances(limits))}.",
    }
    return answer | {"gate": gate, "warnings": warnings}


def _is_against_itself(answer: Row) -> bool:
    """One file's two implementations are two sides, but a bare name may stand for either."""
    base, new = answer["base"], answer["new"]
    pairs = [(row["base_implementation"], row["new_implementation"]) for row in answer["rows"]]
    is_alike = bool(pairs) and all(first == second for first, second in pairs)
    return is_alike and bool(base["origin"] == new["origin"])


def _nothing_to_pair(unpaired: list[Row]) -> str:
    counts = Counter(row["reason"] for row in unpaired)
    causes = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    faults = dict.fromkeys(
        f"For the evaluation, {fault}." for row in unpaired for fault in row["caveats"]
    )
    remedies = [_REMEDIES[reason] for reason, _ in counts.most_common() if reason in _REMEDIES]
    if "other GPU" in counts:
        base, new = ({row[f"{role}_gpu"] for row in unpaired} - {None} for role in ("base", "new"))
        faults[f"Base ran on {a_few(sorted(base))}, and new on {a_few(sorted(new))}."] = None
    causes = causes or "no workload has a time on both sides"
    return " ".join([f"nothing to pair: {causes}.", *faults, *remedies])


def _excess(ratio: float) -> float:
    """Rounded, so that exactly the limit passes."""
    return round(100 * (1 / ratio - 1), 9)


def _with_memory(answer: Row) -> list[Row]:
    return [row for row in answer["rows"] + answer["unpaired"] if row["memory_ratio"]]


def _over(answer: Row, limits: Limits) -> list[Row]:
    """Each operation and implementation that is beyond a limit on some card, the worst first."""
    found = []
    for metric, column, limit, rows in (
        ("time", "ratio", limits.max_slowdown, answer["rows"]),
        ("memory", "memory_ratio", limits.max_memory, _with_memory(answer)),
    ):
        for (operation, _, implementation, in_graph, gpu), own in grouped(rows, *_KERNEL).items():
            if limit is not None and (ratio := mean(own, column)) and _excess(ratio) > limit:
                by = f" ({implementation})" if implementation not in ("", "first", "best") else ""
                found.append(
                    {
                        "label": operation + by + " in a CUDA graph" * in_graph,
                        "operation": operation,
                        "implementation": implementation,
                        "gpu": gpu,
                        "metric": metric,
                        "pairs": len(own),
                        "geomean": ratio,
                        "excess": _excess(ratio),
                    }
                )
    return sorted(found, key=lambda row: row["geomean"])


def _beyond_limits(answer: Row, over: list[Row], limits: Limits) -> Iterator[str]:
    def on(row: Row) -> str:
        return f" on {row['gpu']}" if row["gpu"] and len(answer["cards"]) > 1 else ""

    for metric, limit, change in (
        ("time", limits.max_slowdown, "is {:.2f}% slower"),
        ("memory", limits.max_memory, "needs {:.2f}% more memory"),
    ):
        if own := [row for row in over if row["metric"] == metric]:
            worst, more = own[0], f" ({len(own):,} are over it)" * (len(own) > 1)
            yield (
                f"{worst['label']}{on(worst)} {change.format(worst['excess'])}, and the limit is "
                f"{limit:g}%{more}"
            )
    for card in answer["cards"]:
        excess, limit = _excess(card["geomean"]), limits.max_mean_slowdown
        if limit is not None and excess > limit:
            yield f"the mean{on(card)} is {excess:.2f}% slower, and the limit is {limit:g}%"


def _losses(answer: Row) -> Iterator[str]:
    if stopped := answer["stopped_passing"]:
        yield f"{counted(len(stopped), 'workload')} stopped passing"
    if spoilt := _unchecked(answer).count(_UNREADABLE):
        yield f"the new result is unreadable for {counted(spoilt, 'workload')} that passed"


def _missing(answer: Row, limits: Limits) -> str:
    """In words, what base has and the gate cannot judge."""
    apart = (_UNREADABLE, _CARRIED_OVER, "passed without a time")
    results = sum(reason not in apart for reason in _unchecked(answer))
    untimed = [row for row in answer["unpaired"] if row["reason"] == "memory without a time"]
    memories = sum(bool(row["base_mb"] and not row["new_mb"]) for row in answer["rows"] + untimed)
    counts = {"result": results, "memory figure": memories * (limits.max_memory is not None)}
    lost = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return lost and f"{lost} of base"


def _unchecked(answer: Row) -> list[str]:
    return [row["reason"] for row in answer["unpaired"] if row["base_passed"]]


def _assurances(limits: Limits) -> list[str]:
    claims = (
        "no operation is over {:g}% slower",
        "the mean is at most {:g}% slower",
        "no operation needs over {:g}% more memory",
    )
    kept = [c.format(limit) for c, limit in zip(claims, limits, strict=True) if limit is not None]
    return [*kept, "nothing stopped passing"]
