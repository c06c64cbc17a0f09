"""What there is to say of a kernel: of its figures, and of the cases that have none."""

import math
from collections.abc import Iterator

from warehouse.analysis.checking.checked import CANNOT_TELL, FAILED, PASSED, Finding
from warehouse.analysis.checking.judgement import Judgement, Outcome
from warehouse.analysis.checking.reading import Line
from warehouse.wording import counted

_CAUSES = {
    Outcome.SHIFTED: ("machine shifted", "but so are most kernels, by the machine or this commit"),
    Outcome.UNSETTLED: (
        "level unsettled",
        "but it changed lately, so its level is not known",
    ),
    Outcome.UNSTEADY: ("unsteady machine", "but its sittings differ too much"),
}


def percent(factor: float) -> str:
    excess = 100 * abs(factor - 1)
    return f"{excess:,.{0 if excess >= 10 else 1}f}%"


def of_figures(judged: Judgement, lines: list[Line]) -> Finding:
    metric, outcome = lines[0].metric, judged.outcome
    factor, limit = (None if math.isnan(each) else each for each in (judged.factor, judged.limit))
    workload = None if judged.case is None else lines[judged.case].workload
    if outcome is Outcome.SHORT_HISTORY:
        verdict, cause = CANNOT_TELL, "short history" if factor else "new"
        detail = f"has {counted(judged.sittings, 'earlier figure')} and needs {judged.needed}"
        if judged.case is not None and len(lines) > 1:
            detail = f"has a case that {detail}"
    else:
        change = _change(metric, judged.factor)
        if judged.case is not None:
            change += f" in the case {workload or 'without parameters'}"
        detail = f"{change}, and the limit is {percent(judged.limit)}"
        if outcome is Outcome.WORSE:
            verdict, cause = FAILED, "slower" if metric == "time" else "more memory"
        elif outcome is Outcome.WITHIN:
            verdict, cause = PASSED, None
        else:
            verdict, (cause, why) = CANNOT_TELL, _CAUSES[outcome]
            detail = f"{change}, {why}"
    figures = factor, limit, judged.sittings, judged.needed
    return Finding(metric, verdict, cause, detail, len(lines), workload, *figures)


def _change(metric: str, factor: float) -> str:
    if metric == "memory":
        return f"needs {percent(factor)} {'more' if factor >= 1 else 'less'} memory"
    return f"is {percent(factor)} slower" if factor >= 1 else f"is {percent(1 / factor)} faster"


def of_gaps(
    lines: list[Line], measured: set[str], previous: int | None, require_all: bool
) -> Iterator[Finding]:
    """`previous` is the position of the sitting whose cases this one is expected to have."""
    times = [line for line in lines if line.metric == "time"]
    now = {line.workload_digest: line.outcome for line in times if line.outcome}
    carried = measured - now.keys()
    has_figures = any(line.outcome == "timed" for line in lines)
    expected = [line for line in lines if previous and line.last_timed == previous]
    timed_before = {line.workload_digest for line in expected if line.metric == "time"}
    missing = timed_before - now.keys() - carried
    # A case that failed in an earlier sitting too is not this one's doing.
    failed_at = {line.workload_digest: line.last_failed for line in times if line.last_failed}
    working = {
        line.workload_digest
        for line in times
        if (line.last_timed or 0) > failed_at.get(line.workload_digest, 0)
    }
    failing, skipped, unreadable = (
        {digest for digest in now if now[digest] == outcome}
        for outcome in ("failed", "skipped", "invalid")
    )
    broken = failing & working
    if None in failing and missing:
        # A failure that names no case stands for those that are gone.
        broken, missing = broken | missing, set()
    without_memory = {
        line.workload_digest
        for line in expected
        if line.metric == "memory" and not line.outcome
        if now.get(line.workload_digest, "timed") == "timed"
    } - (missing | broken | carried)
    names = {line.workload_digest: line.workload for line in lines}
    lost = FAILED if require_all else CANNOT_TELL
    still_failing = set() if has_figures or broken else failing
    for metric, verdict, cause, detail, cases in (
        ("time", FAILED, "stopped working", "failed in {} with a time before", broken),
        ("time", CANNOT_TELL, "unreadable", "has {} that cannot be read", unreadable),
        ("time", lost, "missing", "lacks {} of the sitting before", missing),
        ("memory", lost, "missing", "lacks the memory of {}", without_memory),
        ("time", lost, "carried over", "repeats an earlier measurement in {}", carried),
        ("time", CANNOT_TELL, "skipped", "skipped {} with a time before", skipped & timed_before),
        ("time", CANNOT_TELL, "not working", "failed in {} without a time before", still_failing),
    ):
        if cases:
            workload = min(filter(None, map(names.get, cases)), default=None)
            detail = detail.format(counted(len(cases), "case"))
            yield Finding(metric, verdict, cause, detail, len(cases), workload)
