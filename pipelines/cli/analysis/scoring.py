"""An evaluation's scores on the problems chosen, and the tables that show them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import click

from pipelines.cli.analysis.formats import Block, Grid, a_few, counted
from pipelines.cli.matching import suggestions
from pipelines.etl.text import visible
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

_Row = dict[str, Any]
_SPAN = re.compile(r"(?:(?:level|l)?(\d{1,9})[/:])?(\d{1,15})(?:[-–](\d{1,15}))?", re.IGNORECASE)
_CAVEATS = "SELECT baseline, caveat FROM score_caveats(?, false) WHERE name = ?"
_USUAL_KS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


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
    _check_name(connection, name)
    held = rows_as_dicts(connection, statement("score_problems"), [name])
    chosen = _chosen(name, held, levels, only, without)
    labels = [problem["label"] for problem in chosen]
    rows = rows_as_dicts(connection, "FROM scores(?, ?, ?)", [name, labels, thresholds])
    caveats = rows_as_dicts(connection, _CAVEATS, [labels, name])
    if baseline is not None:
        modes = sorted({row["baseline"] for row in rows} - {None})
        rows, caveats = (
            [r for r in own if r["baseline"] in (None, baseline)] for own in (rows, caveats)
        )
        if baseline not in modes:
            why = f"It has: {', '.join(modes)}." if modes else " ".join(merged_caveats(caveats))
            raise click.ClickException(
                visible(f"{name!r} has no speedups against {baseline!r}. {why}")
            )
    return {
        "name": name,
        "hosts": list(dict.fromkeys(p["host"] for p in chosen if p["host"])),
        "levels": sorted({problem["level"] for problem in chosen}),
        "subset": labels if len(chosen) < len(held) else None,
        "scores": rows,
        "level_hosts": {problem["level"]: problem["host"] for problem in chosen},
        "caveats": caveats,
        "warnings": merged_caveats(caveats),
    }


def merged_caveats(caveats: list[_Row]) -> list[str]:
    """Each once. One that holds against only some baseline modes names them."""
    modes = defaultdict(list)
    for row in caveats:
        modes[row["caveat"]].append(row["baseline"])
    every = {row["baseline"] for row in caveats} - {None}
    return [
        caveat if None in own or every <= set(own) else f"Against {a_few(own)}: {caveat}"
        for caveat, own in modes.items()
    ]


def _check_name(connection: Connection, name: str) -> None:
    listed = connection.execute("SELECT name FROM imports WHERE kind = 'eval' ORDER BY name")
    names = [each for (each,) in listed.fetchall()]
    if name not in names:
        hint = suggestions(name, names) or ". `kernelrank import eval` adds one."
        raise click.ClickException(f"no evaluation is called {name!r}{hint}")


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
    tables = {mode: list(rows) for mode, rows in groupby(shown, lambda row: row["baseline"])}
    for mode, rows in tables.items():
        # What has no table of its own, as a mode whose every baseline is left out, goes first.
        own = [
            row["caveat"]
            if row["baseline"] == mode
            else f"Against {row['baseline']}: {row['caveat']}"
            for row in answer["caveats"]
            if mode == (row["baseline"] if row["baseline"] in tables else None)
        ]
        yield _grid(_title(mode, rows, answer["level_hosts"]), rows, own)


def _title(mode: str | None, rows: list[_Row], level_hosts: dict[int, str]) -> str:
    if mode is None:
        return "Correctness"
    hosts = {level: level_hosts[level] for level in _levels(rows)}
    if len(names := set(hosts.values())) > 1:
        return f"Against {mode} on " + ", ".join(f"{h} (level {n})" for n, h in hosts.items())
    return f"Against {mode} on {names.pop()}"


def _levels(rows: list[_Row]) -> list[int]:
    return sorted({row["level"] for row in rows} - {None})


def _grid(title: str, rows: list[_Row], caveats: list[str]) -> Grid:
    columns: dict[int | None, str] = {level: f"level {level}" for level in _levels(rows)}
    if len(columns) > 1 and any(row["level"] is None for row in rows):
        columns[None] = "all levels"
    lines, last_counts = [], None
    for label, group in groupby(rows, _label):
        by_level = {row["level"]: row for row in group}
        cells = [by_level.get(level) for level in columns]
        counts = [f"{row['problems']:,}" if row else "" for row in cells]
        if counts != last_counts:
            lines.append(["problems", *counts])
        lines.append([label, *(_percent(row) if row else "" for row in cells)])
        last_counts = counts
    return Grid(title, ["measure", *columns.values()], lines, list(columns.values()), caveats)


def _label(row: _Row) -> str:
    if row["measure"] == "pass_at_k":
        return f"pass@{row['k']}"
    return f"{'best ' * (row['measure'] == 'best_fast_p')}fast_{row['p']:g}"


def _percent(row: _Row) -> str:
    return f"{100 * row['share']:.1f} ({100 * row['ci95_low']:.0f}–{100 * row['ci95_high']:.0f})"
