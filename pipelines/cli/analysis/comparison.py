"""The object that `compare --json` prints, and from which every other form is drawn."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import geometric_mean
from typing import Any, NamedTuple

from pipelines.cli.analysis.formats import a_few, counted
from pipelines.cli.analysis.sides import Side
from pipelines.cli.analysis.statistics import Estimate, estimate
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

Row = dict[str, Any]
_ROLES = ("base", "new")


class Pairing(NamedTuple):
    """The arguments of the macro paired_results that follow the two sides."""

    cards: list[str]
    needs_same_gpu: bool
    needs_same_precision: bool


def compare(connection: Connection, base: Side, new: Side, pairing: Pairing, limit: int) -> Row:
    arguments = [base.full_name, new.full_name, *pairing]
    rows = rows_as_dicts(connection, "FROM paired_results(?, ?, ?::VARCHAR[], ?, ?)", arguments)
    _label(rows)
    by_outcome = grouped(rows, "outcome")
    timed, began, stopped, unpaired = (
        by_outcome.get((outcome,), [])
        for outcome in ("timed", "began_passing", "stopped_passing", "unpaired")
    )
    by_ratio = sorted(timed, key=lambda row: row["ratio"])
    on_card = grouped(rows, "gpu")
    cards = [
        {"gpu": gpu, **_figures(own), "memory_ratio": mean(on_card[gpu,], "memory_ratio")}
        for (gpu,), own in grouped(timed, "gpu").items()
    ]
    cards.sort(key=lambda card: (-card["pairs"], card["gpu"] or ""))
    # Speed on one card says nothing of another, so several have no figure in common.
    whole = cards[0] if len(cards) == 1 else {}
    return {
        "base": _described(base, "base", rows),
        "new": _described(new, "new", rows),
        **{key: whole.get(key) for key in (*Estimate._fields, "memory_ratio")},
        **_counts(timed),
        "cards": cards,
        "gate": None,
        "warnings": [
            *_side_caveats(connection, base, new),
            *_pair_caveats(timed + began + stopped),
        ],
        "wins": [row for row in reversed(by_ratio) if row["ratio"] > 1][:limit],
        "losses": [row for row in by_ratio if row["ratio"] < 1][:limit],
        "operations": [
            {"operation": operation, "gpu": gpu, "pairs": len(own), "geomean": mean(own, "ratio")}
            for (operation, gpu), own in grouped(timed, "operation", "gpu").items()
        ],
        "began_passing": began,
        "stopped_passing": stopped,
        "unpaired": unpaired,
        "rows": timed,
    }


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return dict(groups)


def mean(rows: list[Row], column: str) -> float | None:
    ratios = [row[column] for row in rows if row[column]]
    return geometric_mean(ratios) if ratios else None


def _figures(timed: list[Row]) -> Row:
    operations = [[row["ratio"] for row in own] for own in grouped(timed, "operation").values()]
    return {
        **estimate(operations)._asdict(),
        **_counts(timed),
        "operations": len(operations),
    }


def _counts(timed: list[Row]) -> Row:
    return {
        "pairs": len(timed),
        "faster": sum(row["ratio"] > 1 for row in timed),
        "slower": sum(row["ratio"] < 1 for row in timed),
    }


def _label(rows: list[Row]) -> None:
    """Name each row by no more than tells it from the others."""
    is_mixed = any(len({r[f"{role}_implementation"] for r in rows} - {None}) > 1 for role in _ROLES)
    has_cards = any(len({r[f"{role}_gpu"] for r in rows} - {None}) > 1 for role in _ROLES)
    for row in rows:
        row["parameters"] = json.loads(row["parameters"] or "{}")
    for (operation, workload), group in grouped(rows, "operation", "workload").items():
        settings = [{f"{key}={value}" for key, value in r["parameters"].items()} for r in group]
        shared = set.intersection(*settings)
        for row, setting in zip(group, settings, strict=True):
            own = sorted(setting - shared)
            implementation = row["new_implementation"] or row["base_implementation"]
            by = f"({implementation})" if is_mixed and implementation else None
            on = f"on {row['gpu']}" if has_cards and row["gpu"] else None
            row["label"] = " ".join(filter(None, (operation, workload, *own, by, on)))


def _described(side: Side, role: str, rows: list[Row]) -> Row:
    own = [row for row in rows if row[f"{role}_passed"] is not None]
    return {
        "name": side.label,
        "full_name": side.full_name,
        "origin": side.origin,
        "kind": side.kind,
        "results": len(own),
        "gpus": sorted({row[f"{role}_gpu"] for row in own} - {None}),
    }


def _side_caveats(connection: Connection, base: Side, new: Side) -> Iterator[str]:
    yield from (caveat for (caveat,) in connection.execute("FROM folder_caveats").fetchall())
    if base == new:
        yield f"Both sides are {base.label}."
    found = []
    for side in (base, new):
        named = {"prefix": side.prefix, "name": side.name, "label": side.shown_name}
        named_side = named | {"is_bare": side.implementation is None}
        found += connection.execute(statement("compare_side_caveats"), named_side).fetchall()
    yield from dict.fromkeys(caveat for (caveat,) in found)


def _pair_caveats(pairs: list[Row]) -> Iterator[str]:
    each = (row | {"caveat": caveat} for row in pairs for caveat in row["caveats"])
    for (caveat,), own in grouped(each, "caveat").items():
        which = f" ({a_few(row['operation'] for row in own)})" * (len(own) < len(pairs))
        yield f"In {len(own):,} of {counted(len(pairs), 'pair')}{which}, {caveat}."
