"""An evaluation's scores on the problems chosen, and the tables that show them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import click

from pipelines.cli.analysis.doubts import SUSPICIOUS_SPEEDUP, likeness, unknown_version
from pipelines.cli.analysis.formats import Block, Grid, a_few, counted
from pipelines.cli.matching import suggestions
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

_Row = dict[str, Any]
_SPAN = re.compile(r"(?:(?:level|l)?(\d{1,9})[/:])?(\d{1,15})(?:[-–](\d{1,15}))?", re.IGNORECASE)
_USUAL_KS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
_DOUBTS = {
    "is_unreadable": "with an unreadable sample, which counts as failed (see `exclusions`)",
    "is_untimed": "correct but without a runtime, so failed in fast_p",
    "lacks_first": "with later samples but no readable first one, so failed in fast_p",
}


class Span(NamedTuple):
    """Problem numbers from `first` to `last`, of one level or of each."""

    typed: str
    level: int | None
    first: int
    last: int

    def holds(self, problem: _Row) -> bool:
        is_in_level = self.level in (None, problem["level"])
        return is_in_level and self.first <= problem["problem"] <= self.last


def spans(text: str) -> list[Span]:
    found = []
    for item in re.findall(r"[^,\s]+", re.sub(r"\s*([-–])\s*", r"\1", text)) or [text]:
        if not (parts := _SPAN.fullmatch(item)):
            raise click.BadParameter(f"{item!r} is not like 19, 1-50 or level2/1-50")
        level, first, last = parts.groups()
        found.append(Span(item, int(level) if level else None, int(first), int(last or first)))
    return found


def score(
    connection: Connection,
    name: str,
    *,
    baseline: str | None,
    levels: Sequence[int],
    only: Sequence[Span],
    without: Sequence[Span],
    thresholds: Sequence[float],
) -> _Row:
    """The object that `--json` prints."""
    _check_names(connection, name, baseline)
    held = rows_as_dicts(
        connection, statement("score_problems"), {"name": name, "baseline": baseline}
    )
    chosen = _chosen(name, held, levels, only, without)
    labels = [problem["label"] for problem in chosen]
    rows = rows_as_dicts(connection, "FROM scores(?, ?, ?)", [name, labels, thresholds])
    return {
        "name": name,
        "hosts": list(dict.fromkeys(problem["host"] for problem in chosen)),
        "levels": sorted({problem["level"] for problem in chosen}),
        "subset": labels if len(chosen) < len(held) else None,
        "scores": [row for row in rows if not baseline or row["baseline"] in (None, baseline)],
        "warnings": [*_warnings(chosen), *_other_warnings(connection, name, baseline, chosen)],
    }


def _check_names(connection: Connection, name: str, baseline: str | None) -> None:
    listed = connection.execute("SELECT name FROM imports WHERE kind = 'eval' ORDER BY name")
    names = [each for (each,) in listed.fetchall()]
    if name not in names:
        hint = suggestions(name, names) or ". `kernelrank import eval` adds one."
        raise click.ClickException(f"no evaluation is called {name!r}{hint}")
    listed = connection.execute("SELECT baseline FROM evaluations WHERE name = ?", [name])
    modes = sorted({each for (each,) in listed.fetchall()})
    if baseline is not None and baseline not in modes:
        raise click.ClickException(
            f"{name!r} has no baseline {baseline!r}. It has: {', '.join(modes) or 'none'}"
        )


def _chosen(
    name: str,
    held: list[_Row],
    levels: Sequence[int],
    only: Sequence[Span],
    without: Sequence[Span],
) -> list[_Row]:
    if absent := set(levels) - {problem["level"] for problem in held}:
        raise click.ClickException(f"{name!r} has no level {min(absent)}")
    for span in (*only, *without):
        if not any(map(span.holds, held)):
            raise click.ClickException(f"{name!r} has no problem {span.typed}")
    chosen = [
        problem
        for problem in held
        if (not levels or problem["level"] in levels)
        and (not only or any(span.holds(problem) for span in only))
        and not any(span.holds(problem) for span in without)
    ]
    if not chosen:
        raise click.ClickException(f"no problem of {name!r} is left to score")
    return chosen


def _warnings(problems: list[_Row]) -> Iterator[str]:
    doubted = {
        "without a result, so failed in fast_p and left out of pass@k": [
            problem for problem in problems if not problem["samples"]
        ],
        "without a baseline that fits, so left out of fast_p": [
            problem for problem in problems if not problem["has_baseline"]
        ],
        f"with a speedup over {SUSPICIOUS_SPEEDUP}, which often means that work was skipped": [
            problem for problem in problems if (problem["best_speedup"] or 0) > SUSPICIOUS_SPEEDUP
        ],
    } | {doubt: [p for p in problems if p[column]] for column, doubt in _DOUBTS.items()}
    for doubt, found in doubted.items():
        if found:
            yield f"{counted(len(found), 'problem')} {doubt}: {a_few(p['label'] for p in found)}"
    if len(hosts := {problem["host"] for problem in problems}) > 1:
        yield f"the levels have baselines from different hosts: {a_few(sorted(hosts))}"


def _other_warnings(
    connection: Connection, name: str, baseline: str | None, problems: list[_Row]
) -> Iterator[str]:
    asked = {"name": name, "levels": [problem["level"] for problem in problems]}
    if strays := connection.execute(statement("score_strays"), asked).fetchall():
        yield f"keys that are no problem number are left out: {a_few(key for (key,) in strays)}"
    chosen = {"name": name, "baseline": baseline, "labels": [p["label"] for p in problems]}
    rows = rows_as_dicts(connection, statement("score_speedups"), chosen)
    yield from unknown_version([row for row in rows if row["problem_version"] is None])
    yield from likeness(rows)


def blocks(answer: _Row, ks: Sequence[int]) -> Iterator[Block]:
    """Without `ks`, round values of k and the largest."""
    subset = f", on {counted(len(answer['subset']), 'chosen problem')}" if answer["subset"] else ""
    yield f"Scores of {answer['name']}{subset}, in percent with 95% intervals."
    most = max((row["k"] or 0 for row in answer["scores"]), default=0)
    shown = [
        row
        for row in answer["scores"]
        if row["k"] in (None, *(ks or (*_USUAL_KS, most)))
        # With one sample a problem, the best is the first.
        and (row["measure"] != "best_fast_p" or most > 1)
    ]
    for baseline, rows in groupby(shown, lambda row: row["baseline"]):
        title = f"Against {baseline} on {a_few(answer['hosts'])}" if baseline else "Correctness"
        yield _grid(title, list(rows), answer["levels"])


def _grid(title: str, rows: list[_Row], levels: list[int]) -> Grid:
    columns: dict[int | None, str] = {level: f"level {level}" for level in levels}
    if len(levels) > 1:
        columns[None] = "all levels"
    lines, last_counts = [], None
    for label, group in groupby(rows, _label):
        by_level = {row["level"]: row for row in group}
        cells = [by_level.get(level) for level in columns]
        counts = [f"{row['problems'] if row else 0:,}" for row in cells]
        if counts != last_counts:
            lines.append(["problems", *counts])
        lines.append([label, *(_percent(row) if row else "" for row in cells)])
        last_counts = counts
    return Grid(title, ["measure", *columns.values()], lines, list(columns.values()))


def _label(row: _Row) -> str:
    if row["measure"] == "pass_at_k":
        return f"pass@{row['k']}"
    return f"{'best ' * (row['measure'] == 'best_fast_p')}fast_{row['p']:g}"


def _percent(row: _Row) -> str:
    return f"{100 * row['share']:.1f} ({100 * row['ci95_low']:.0f}–{100 * row['ci95_high']:.0f})"
