"""A comparison, as people read it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from pipelines.cli.analysis.formats import Block, Grid, a_few, counted, five_digits
from pipelines.cli.terminal import rounded

_Row = dict[str, Any]


def blocks(answer: _Row, limit: int) -> Iterator[Block]:
    for role in ("base", "new"):
        side = answer[role]
        on = f" on {a_few(side['gpus'])}" if side["gpus"] else ""
        yield f"{role.title()}: {side['name']}, {counted(side['results'], 'result')}{on}."
    if answer["gate"]:
        yield _gate(answer["gate"])
    if answer["pairs"]:
        yield _verdict(answer)
        yield _summary(answer)
    for title, key in (("Stopped passing", "stopped_passing"), ("Began passing", "began_passing")):
        if rows := answer[key]:
            cells = [[row["label"], *_times(row)] for row in rows[:limit]]
            part = f", of which the first {limit:,}" * (len(rows) > limit)
            yield Grid(f"{title}: {len(rows):,}{part}", ["workload", "base", "new"], cells)
    for title, key in (("Largest losses", "losses"), ("Largest wins", "wins")):
        if rows := answer[key]:
            cells = [[row["label"], *_times(row), f"{row['ratio']:#.4g}"] for row in rows]
            yield Grid(title, ["workload", "base", "new", "ratio"], cells, ["base", "new", "ratio"])
    if answer["unpaired"]:
        yield _unpaired(answer["unpaired"], limit)


def reasons(unpaired: list[_Row]) -> str:
    counts = Counter(row["reason"] for row in unpaired)
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())


def _gate(gate: _Row) -> str:
    if gate["passed"]:
        return (
            f"Gate passed: at most {gate['max_slowdown']:g}% slower, and nothing stopped passing."
        )
    return f"Gate failed: {'; '.join(gate['failures']) or 'no times to compare'}."


def _verdict(answer: _Row) -> str:
    mean = answer["geomean"]
    change = f"{five_digits(mean)} times as fast as base"
    if mean < 1:
        change += f", or {1 / mean - 1:.2%} slower"
    if answer["ci95_low"] is None:
        return f"New is {change}. One pair gives no interval and no test."
    doubt = " The interval includes no change." * (answer["ci95_low"] <= 1 <= answer["ci95_high"])
    return f"New is {change}.{doubt}"


def _summary(answer: _Row) -> Grid:
    has_interval = answer["ci95_low"] is not None
    cells = {
        "pairs": f"{answer['pairs']:,}",
        "geomean": five_digits(answer["geomean"]),
        "95% interval": f"{five_digits(answer['ci95_low'])}–{five_digits(answer['ci95_high'])}"
        if has_interval
        else "",
        "Wilcoxon p": _p_value(answer["p_value"]) if has_interval else "",
        "faster": f"{answer['faster']:,}",
        "slower": f"{answer['slower']:,}",
    }
    return Grid("Base time over new time", list(cells), [list(cells.values())], list(cells))


def _p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _unpaired(rows: list[_Row], limit: int) -> Grid:
    operations = defaultdict(list)
    for row in rows:
        operations[row["reason"]].append(row["operation"])
    cells = [[why, f"{len(own):,}", a_few(own, limit)] for why, own in sorted(operations.items())]
    return Grid("Not paired", ["why", "count", "operations"], cells, ["count"])


def _times(row: _Row) -> list[str]:
    return [rounded(row[f"{role}_ns"]) or row[f"{role}_status"] for role in ("base", "new")]
