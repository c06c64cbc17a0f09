"""Pair two sides' results, and say how much faster one is than the other."""

import json
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from statistics import geometric_mean
from threading import Thread

from warehouse.analysis.compared import (
    Card,
    ComparedSide,
    Comparison,
    Operation,
    Pair,
    TimedPair,
    grouped,
)
from warehouse.analysis.gate import Limits, judge, refusal
from warehouse.analysis.sides import Side, find_cards, find_sides
from warehouse.analysis.statistics import Estimate, estimate
from warehouse.analysis.table_comparison import Part, compare_tables
from warehouse.answers import Row, folder_caveats, rows_as_dicts
from warehouse.catalog import statement
from warehouse.errors import BadArgument, WarehouseError
from warehouse.schema import Connection
from warehouse.script import run_script
from warehouse.wording import a_few, counted, visible

_ROLES = ("base", "new")


def compare(
    connection: Connection,
    base: str,
    new: str,
    limits: Limits,
    gpu: str | None,
    same_gpu: bool,
    limit: int,
    operation: str | None = None,
    dtype: str | None = None,
) -> Comparison:
    if limit < 1:
        raise BadArgument(f"limit must be at least 1, and not {limit!r}")
    sides = find_sides(connection, base, new)
    cards = [] if gpu is None else find_cards(connection, gpu, sides)
    if sides[0].kind == "table":
        part = Part(operation, dtype, cards)
        return compare_tables(connection, sides, part, limits, same_gpu, limit)
    if operation is not None or dtype is not None:
        raise WarehouseError(
            "an operation or a type narrows only a comparison of frameworks' versions, and "
            f"{sides[0].label!r} is none."
        )
    # The interval will need it, and this thread now mostly waits for DuckDB.
    Thread(target=import_module, args=["scipy.special"]).start()
    names = [side.full_name for side in sides]
    arguments = [*names, cards, same_gpu or limits.is_gate, limits.is_gate]
    arguments.append(any(side.kind != "host" for side in sides))
    rows = rows_as_dicts(connection, "FROM paired_results(?, ?, ?::VARCHAR[], ?, ?, ?)", arguments)
    answer = _summed_up(rows, *sides, list(_side_caveats(connection, *sides)), limit)
    if why := refusal(answer, limits):
        raise WarehouseError(visible(why))
    return judge(answer, limits) if limits.is_gate else answer


def _summed_up(
    rows: list[Row], base: Side, new: Side, caveats: list[str], limit: int
) -> Comparison:
    _label(rows)
    timed = [TimedPair(**row) for row in rows if row["outcome"] == "timed"]
    began, stopped, unpaired = (
        [Pair(**row) for row in rows if row["outcome"] == outcome]
        for outcome in ("began_passing", "stopped_passing", "unpaired")
    )
    by_ratio = sorted(timed, key=lambda pair: pair.ratio)
    cards = [_card(gpu, own, rows) for (gpu,), own in grouped(timed, "gpu").items()]
    # Speed on one card says nothing of another, so several have no figure in common.
    whole = vars(cards[0]) if len(cards) == 1 else {}
    return Comparison(
        base=_described(base, "base", rows),
        new=_described(new, "new", rows),
        **{key: whole.get(key) for key in (*Estimate._fields, "memory_ratio")},
        pairs=len(timed),
        faster=sum(card.faster for card in cards),
        slower=sum(card.slower for card in cards),
        cards=sorted(cards, key=lambda card: (-card.pairs, card.gpu or "")),
        gate=None,
        warnings=[*caveats, *_pair_caveats([*timed, *began, *stopped])],
        wins=[pair for pair in reversed(by_ratio) if pair.ratio > 1][:limit],
        losses=[pair for pair in by_ratio if pair.ratio < 1][:limit],
        operations=[
            Operation(operation, gpu, len(own), geometric_mean(pair.ratio for pair in own))
            for (operation, gpu), own in grouped(timed, "operation", "gpu").items()
        ],
        began_passing=began,
        stopped_passing=stopped,
        unpaired=unpaired,
        rows=timed,
    )


def _card(gpu: str | None, timed: list[TimedPair], rows: list[Row]) -> Card:
    operations = [[pair.ratio for pair in own] for own in grouped(timed, "operation").values()]
    memories = [row["memory_ratio"] for row in rows if row["gpu"] == gpu and row["memory_ratio"]]
    found, memory_ratio = estimate(operations), geometric_mean(memories) if memories else None
    return Card(
        gpu=gpu,
        **found._asdict(),
        pairs=len(timed),
        faster=sum(pair.ratio > 1 for pair in timed),
        slower=sum(pair.ratio < 1 for pair in timed),
        operations=len(operations),
        memory_ratio=memory_ratio,
        verdict=_verdict(found.geomean, found.ci95_low, found.ci95_high, memory_ratio),
    )


def _verdict(mean: float, low: float | None, high: float | None, memory_ratio: float | None) -> str:
    text = f"New is {mean:.5g} times as fast as base"
    text += f", or {1 / mean - 1:.2%} slower." if mean < 1 else "."
    if low is None or high is None:
        text += " One operation gives no interval and no test."
    elif low <= 1 <= high:
        text = f"No clear difference. {text} The interval includes no change."
    else:
        text = f"{'Faster' if mean > 1 else 'Slower'}. {text}"
    if memory_ratio and abs(memory_ratio - 1) > 0.01:
        text += f" It needs {1 / memory_ratio:.5g} times the peak memory."
    return text


def _label(rows: list[Row]) -> None:
    """Name each row by no more than tells it from the others."""
    is_mixed = any(len({r[f"{role}_implementation"] for r in rows} - {None}) > 1 for role in _ROLES)
    has_cards = any(len({r[f"{role}_gpu"] for r in rows} - {None}) > 1 for role in _ROLES)
    namesakes = defaultdict(list)
    for row in rows:
        row["parameters"] = json.loads(row["parameters"] or "{}")
        namesakes[row["operation"], row["workload"]].append(row)
    for (operation, workload), group in namesakes.items():
        settings = [{f"{key}={value}" for key, value in r["parameters"].items()} for r in group]
        shared = set.intersection(*settings)
        for row, setting in zip(group, settings, strict=True):
            own = sorted(setting - shared)
            implementation = row["new_implementation"] or row["base_implementation"]
            by = f"({implementation})" if is_mixed and implementation else None
            on = f"on {row['gpu']}" if has_cards and row["gpu"] else None
            row["label"] = " ".join(filter(None, (operation, workload, *own, by, on)))


def _described(side: Side, role: str, rows: list[Row]) -> ComparedSide:
    own = [row for row in rows if row[f"{role}_passed"] is not None]
    gpus = sorted({row[f"{role}_gpu"] for row in own} - {None})
    return ComparedSide(side.label, side.full_name, side.origin, side.kind, len(own), gpus)


def _side_caveats(connection: Connection, base: Side, new: Side) -> Iterator[str]:
    yield from folder_caveats(connection)
    if base == new:
        yield f"Both sides are {base.label}."
    found = []
    for side in (base, new):
        named = {"prefix": side.prefix, "name": side.name, "label": side.shown_name}
        found += run_script(connection, statement("compare_side_caveats"), named)
        if side.kind == "evaluation" and side.implementation is None:
            found += run_script(connection, statement("compare_further_samples"), named)
    yield from dict.fromkeys(caveat for (caveat,) in found)


def _pair_caveats(pairs: list[Pair]) -> Iterator[str]:
    for caveat in dict.fromkeys(caveat for pair in pairs for caveat in pair.caveats):
        own = [pair.operation for pair in pairs if caveat in pair.caveats]
        which = f" ({a_few(own)})" * (len(own) < len(pairs))
        yield f"In {len(own):,} of {counted(len(pairs), 'pair')}{which}, {caveat}."
