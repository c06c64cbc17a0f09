"""The object that `compare --json` prints, and from which every other form is drawn."""

import json
from collections import defaultdict
from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from pipelines.cli.analysis.doubts import OLDER_METHOD, precisions
from pipelines.cli.analysis.formats import a_few, counted
from pipelines.cli.analysis.sides import Side
from pipelines.cli.analysis.statistics import estimate
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

_Row = dict[str, Any]
_ROLES = ("base", "new")
_UNREADABLE = "unreadable in new"
_FLAGS = {
    "retired": "a timing that upstream has retired",
    "problem_assumed": "a timing whose problem version is only assumed",
}


def compare(connection: Connection, base: Side, new: Side, limit: int, same_gpu: bool) -> _Row:
    rows = rows_as_dicts(connection, "FROM comparison(?, ?)", [base.full_name, new.full_name])
    _label(rows)
    by_outcome = defaultdict(list)
    for row in rows:
        if same_gpu and len({row["base_gpu"], row["new_gpu"]} - {None}) > 1:
            row.update(outcome="unpaired", reason="other GPU", ratio=None)
        by_outcome[row["outcome"]].append(row)
    timed = by_outcome["timed"]
    by_ratio = sorted(timed, key=lambda row: row["ratio"])
    wins = [row for row in reversed(by_ratio) if row["ratio"] > 1]
    losses = [row for row in by_ratio if row["ratio"] < 1]
    matched = timed + by_outcome["began_passing"] + by_outcome["stopped_passing"]
    return {
        "base": _described(base, "base", rows),
        "new": _described(new, "new", rows),
        **estimate([row["ratio"] for row in timed])._asdict(),
        "pairs": len(timed),
        "faster": len(wins),
        "slower": len(losses),
        "gate": None,
        "warnings": [
            *_side_warnings(connection, base, new),
            *_pair_warnings(matched, rows),
            *_method_warnings(timed, base, new),
        ],
        "wins": wins[:limit],
        "losses": losses[:limit],
        "operations": _operations(timed),
        "began_passing": by_outcome["began_passing"],
        "stopped_passing": by_outcome["stopped_passing"],
        "unpaired": by_outcome["unpaired"],
        "rows": timed,
    }


def gate(answer: _Row, max_slowdown: float, require_all: bool) -> _Row:
    """Only the mean is judged: single rows differ between sittings by more than their spreads."""
    failures = []
    slowdown = answer["geomean"] and 100 * (1 / answer["geomean"] - 1)
    # Rounded, so that a slowdown of exactly the limit passes.
    if slowdown and round(slowdown, 9) > max_slowdown:
        failures.append(f"{slowdown:.2f}% slower, and the limit is {max_slowdown:g}%")
    if stopped := answer["stopped_passing"]:
        failures.append(f"{counted(len(stopped), 'workload')} stopped passing")
    if spoilt := _passed(answer).count(_UNREADABLE):
        failures.append(
            f"the new result is unreadable for {counted(spoilt, 'workload')} that passed"
        )
    if require_all and (lost := unchecked(answer)):
        failures.append(f"{counted(lost, 'workload')} that passed could not be paired")
    return {
        "max_slowdown": max_slowdown,
        "slowdown": slowdown,
        "passed": not failures and answer["pairs"] > 0,
        "failures": failures,
    }


def unchecked(answer: _Row) -> int:
    """How many results passed in BASE, and have no time to be compared with. Those that are
    unreadable in NEW are apart, since they always fail the gate."""
    return sum(reason != _UNREADABLE for reason in _passed(answer))


def _passed(answer: _Row) -> list[str]:
    return [row["reason"] for row in answer["unpaired"] if row["base_passed"]]


def _label(rows: list[_Row]) -> None:
    """Name each row by no more than tells it from the others."""
    is_mixed = any(len({r[f"{role}_implementation"] for r in rows} - {None}) > 1 for role in _ROLES)
    alike = defaultdict(list)
    for row in rows:
        row["parameters"] = json.loads(row["parameters"] or "{}")
        alike[row["operation"], row["workload"]].append(row)
    for (operation, workload), group in alike.items():
        settings = [{f"{key}={value}" for key, value in r["parameters"].items()} for r in group]
        shared = set.intersection(*settings)
        for row, setting in zip(group, settings, strict=True):
            own = sorted(setting - shared)
            implementation = row["new_implementation"] or row["base_implementation"]
            by = f"({implementation})" if is_mixed and implementation else None
            row["label"] = " ".join(filter(None, (operation, workload, *own, by)))


def _described(side: Side, role: str, rows: list[_Row]) -> _Row:
    own = [row for row in rows if row[f"{role}_passed"] is not None]
    return {
        "name": side.label,
        "full_name": side.full_name,
        "kind": side.kind,
        "results": len(own),
        "gpus": sorted({row[f"{role}_gpu"] for row in own} - {None}),
    }


def _operations(timed: list[_Row]) -> list[_Row]:
    ratios = defaultdict(list)
    for row in timed:
        ratios[row["operation"]].append(row["ratio"])
    return [
        {"operation": operation, "pairs": len(own), "geomean": geometric_mean(own)}
        for operation, own in ratios.items()
    ]


def _side_warnings(connection: Connection, base: Side, new: Side) -> Iterator[str]:
    if base == new:
        yield f"both sides are {base.label}"
    for side in {each.full_name: each for each in (base, new)}.values():
        named = {"prefix": side.prefix, "name": side.name}
        [(unread, further)] = connection.execute(statement("compare_left_out"), named).fetchall()
        if unread:
            yield f"{side.name} has {counted(unread, 'unreadable record')}; see `exclusions`"
        if further and side.implementation is None:
            yield (
                f"{side.name} has {counted(further, 'further sample')}. Only each problem's first "
                f"is compared; {side.name}:best takes its fastest correct one"
            )


def _pair_warnings(matched: list[_Row], rows: list[_Row]) -> Iterator[str]:
    def among(found: list[_Row]) -> str:
        return f"{len(found):,} of {counted(len(matched), 'pair')}"

    for column, noun in (("gpu", "GPU"), ("precision", "precision")):
        values = [(row, row[f"base_{column}"], row[f"new_{column}"]) for row in matched]
        if differing := [(row, a, b) for row, a, b in values if a and b and a != b]:
            named = a_few(f"{a} against {b}" for _, a, b in differing)
            yield f"the {noun} differs in {among([row for row, *_ in differing])}: {named}"
        if lone := [(row, a or b) for row, a, b in values if row["ratio"] and bool(a) != bool(b)]:
            yield (
                f"the {noun} may differ in {among([row for row, _ in lone])}: one side states "
                f"{a_few(value for _, value in lone)}, and the other none"
            )
    for verdict in ("differs", "may differ"):
        if found := [row for row in matched if row["problem_version"] == verdict]:
            names = a_few(row["operation"] for row in found)
            yield f"the problem version {verdict} in {among(found)}: {names}"
    if apart := {row["operation"]: 1 for row in rows if row["reason"] == "other problem version"}:
        yield (
            f"the problem version differs too much to pair {counted(len(apart), 'problem')}: "
            f"{a_few(apart)}"
        )
    if undecided := [row for row in rows if row["reason"] == "several results fit"]:
        yield (
            f"{counted(len(undecided), 'result')} did not pair because several cards or solutions "
            "fit equally. TRACE:SOLUTION names one of a trace's solutions"
        )
    for flag, meaning in _FLAGS.items():
        if found := [row for row in matched if flag in row["flags"]]:
            yield f"{among(found)} include {meaning}"


def _method_warnings(timed: list[_Row], base: Side, new: Side) -> Iterator[str]:
    for side, own, other in ((base, "base", "new"), (new, "new", "base")):
        if older := sum(
            r[f"{own}_predates_l2_flush"] > r[f"{other}_predates_l2_flush"] for r in timed
        ):
            yield f"in {older:,} of {counted(len(timed), 'pair')}, {side.label} was {OLDER_METHOD}"
    if {base.kind, new.kind} == {"host", "evaluation"}:
        # Where a side states one, the pairs' own warning has told of it.
        stated = [(row["base_precision"], row["new_precision"]) for row in timed]
        yield from precisions([pair for pair in stated if not any(pair)])
