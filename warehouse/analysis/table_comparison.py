"""Compare two frameworks' versions. SQL sums up their pairs, and only a few become objects."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from warehouse.analysis import table_gate
from warehouse.analysis.compared import ComparedSide, Pair
from warehouse.analysis.compared_tables import (
    METHOD_CHANGED,
    Shape,
    TableComparison,
    TimedShape,
    TypedOperation,
    UnpairedCount,
)
from warehouse.analysis.gate import Limits, excess_of
from warehouse.analysis.sides import Side
from warehouse.answers import Row, folder_caveats, rows_as_dicts
from warehouse.catalog import statement
from warehouse.errors import WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import choice_needed
from warehouse.wording import a_few, counted, visible

LONGEST_LIST = 1000
_ROLES = ("base", "new")


class Part(NamedTuple):
    """What a comparison is narrowed to."""

    operation: str | None
    dtype: str | None
    cards: list[str]


def compare_tables(
    connection: Connection,
    sides: tuple[Side, Side],
    part: Part,
    limits: Limits,
    same_gpu: bool,
    limit: int,
) -> TableComparison:
    if why := table_gate.refusal_of_sides(*sides, limits, same_gpu):
        raise WarehouseError(visible(why))
    names = {role: side.full_name for role, side in zip(_ROLES, sides, strict=True)}
    held = _narrowed(rows_as_dicts(connection, statement("compare_table_parts"), names), part)
    limit = min(limit, LONGEST_LIST)
    asked = names | part._asdict() | {"limit": limit}
    [(sums, counts, examples)] = connection.execute(statement("compare_tables"), asked).fetchall()
    operations = [_operation(row) for row in sums]
    warnings = [*folder_caveats(connection), *_caveats(operations), *_side_caveats(sides, held)]
    unpaired = [UnpairedCount(**row) for row in counts]
    answer = _summed_up(sides, held, operations, unpaired, examples, warnings, limit)
    if why := table_gate.refusal(answer, limits):
        raise WarehouseError(visible(why))
    return table_gate.judge(answer, limits) if limits.is_gate else answer


def _narrowed(held: list[Row], part: Part) -> list[Row]:
    held = [row for row in held if not part.cards or row["hardware"] in part.cards]
    for column, noun, wanted in (
        ("operation", "the operation", part.operation),
        ("dtype", f"{part.operation or 'a result'} of the type", part.dtype),
    ):
        choices = sorted({row[column] for row in held})
        if wanted not in (None, *choices):
            raise choice_needed(f"neither side has {visible(noun)} {wanted!r}", choices)
        held = [row for row in held if wanted in (None, row[column])]
    return held


def _operation(row: Row) -> TypedOperation:
    excess = excess_of(row["geomean"])
    speed = "slower" if excess > 0 else "faster" if excess < 0 else "equal"
    verdict = speed if row["base_method"] is None else METHOD_CHANGED
    return TypedOperation(**row, label=f"{row['operation']} {row['dtype']}", verdict=verdict)


def _summed_up(
    sides: tuple[Side, Side],
    held: list[Row],
    operations: list[TypedOperation],
    counts: list[UnpairedCount],
    examples: list[Row],
    warnings: list[str],
    limit: int,
) -> TableComparison:
    judged = [each for each in operations if each.verdict != METHOD_CHANGED]
    paired, pairs = (sum(each.pairs for each in own) for own in (operations, judged))
    faster = sum(each.faster or 0 for each in judged)
    slower = sum(each.slower or 0 for each in judged)
    rows = [TimedShape(**_as_pair(row)) for row in examples if row["outcome"] == "timed"]
    by_ratio = sorted(rows, key=lambda pair: pair.ratio)
    wins = [pair for pair in reversed(by_ratio) if pair.ratio > 1][:limit]
    losses = [pair for pair in by_ratio if pair.ratio < 1][:limit]
    unpaired = [Shape(**_as_pair(row)) for row in examples if row["outcome"] == "unpaired"]
    lengths: dict[str, tuple[Sequence[Pair], int]] = {
        "rows": (rows, pairs),
        "wins": (wins, faster),
        "losses": (losses, slower),
        "unpaired": (unpaired, sum(each.base_results + each.new_results for each in counts)),
    }
    return TableComparison(
        base=_described(sides[0], held, True, paired + sum(each.base_results for each in counts)),
        new=_described(sides[1], held, False, paired + sum(each.new_results for each in counts)),
        # Speed in one operation or type says nothing of another, so several have no common figure.
        geomean=judged[0].geomean if len(judged) == len(operations) == 1 else None,
        ci95_low=None,
        ci95_high=None,
        p_value=None,
        memory_ratio=None,
        pairs=pairs,
        faster=faster,
        slower=slower,
        cards=[],
        gate=None,
        warnings=list(dict.fromkeys(warnings)),
        wins=wins,
        losses=losses,
        operations=operations,
        began_passing=[],
        stopped_passing=[],
        unpaired=unpaired,
        rows=rows,
        method_changed=paired - pairs,
        unpaired_counts=counts,
        cut={name: whole for name, (own, whole) in lengths.items() if len(own) < whole},
    )


def _as_pair(row: Row) -> dict[str, Any]:
    """With the keys of any other comparison's rows, of which these results lack most."""
    parameters = json.loads(row["parameters"])
    workload = " ".join(f"{name}={value}" for name, value in parameters.items())
    return {
        **dict.fromkeys(each.name for each in fields(Pair)),
        **row,
        **{f"{role}_passed": True for role in _ROLES if row[f"{role}_id"]},
        **{f"{role}_status": "timed" for role in _ROLES if row[f"{role}_id"]},
        "parameters": parameters,
        "workload": workload,
        "label": f"{row['operation']} {workload}",
        "flags": ["above_peak"] if row["reason"] == "above peak" else [],
    }


def _described(side: Side, held: list[Row], is_base: bool, results: int) -> ComparedSide:
    gpus = sorted({row["hardware"] for row in held if row["is_base"] == is_base})
    return ComparedSide(side.label, side.full_name, side.origin, side.kind, results, gpus)


def _side_caveats(sides: tuple[Side, Side], held: list[Row]) -> Iterator[str]:
    if sides[0] == sides[1]:
        yield f"Both sides are {sides[0].label}."
    for side, is_base in zip(sides, (True, False), strict=True):
        files = {row["path"]: row for row in held if row["is_base"] == is_base}.values()
        if pruned := [row["operation"] for row in files if row["is_pruned"]]:
            yield f"Upstream has pruned {side.label} ({a_few(pruned)}). Its results still count."
        if stale := [row["operation"] for row in files if row["is_held_back"]]:
            yield (
                f"Upstream's newest file of {side.label} ({a_few(stale)}) is held back, so these "
                "are its earlier results. See `kernelrank status`."
            )
        if invalid := sum(row["invalid_rows"] for row in files):
            yield f"{side.label} has {counted(invalid, 'invalid row')}, which cannot be compared."


def _caveats(operations: Sequence[TypedOperation]) -> Iterator[str]:
    for caveat in dict.fromkeys(caveat for each in operations for caveat in each.caveats):
        own = [each for each in operations if caveat in each.caveats]
        others = {each.operation for each in operations if caveat not in each.caveats}
        names = (each.label if each.operation in others else each.operation for each in own)
        which = "; ".join(dict.fromkeys(names)) if others else "all pairs"
        yield f"In {which}, {caveat}."
