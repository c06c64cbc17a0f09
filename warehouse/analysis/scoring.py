"""An evaluation's scores on the problems chosen."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from more_itertools import map_reduce

from warehouse.answers import Row, rows_as_dicts
from warehouse.catalog import statement
from warehouse.errors import BadArgument, WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import suggestions
from warehouse.wording import a_few, visible

THRESHOLDS = (0, 0.5, 0.8, 1, 1.5, 2)
_SPAN = re.compile(r"(?:(?:level|l)?(\d{1,9})[/:])?(\d{1,15})(?:[-–](\d{1,15}))?", re.IGNORECASE)
_CAVEATS = "SELECT baseline, caveat FROM score_caveats(?, false) WHERE name = ?"
_Problems = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Score:
    measure: str
    baseline: str | None
    p: float | None
    k: int | None
    level: int | None
    share: float
    problems: int
    ci95_low: float
    ci95_high: float


@dataclass(frozen=True)
class Caveat:
    baseline: str | None
    caveat: str


@dataclass(frozen=True)
class Scores:
    name: str
    hosts: list[str]
    levels: list[int]
    subset: list[str] | None
    scores: list[Score]
    level_hosts: dict[int, str | None]
    caveats: list[Caveat] = field(repr=False)
    warnings: list[str]


class Span(NamedTuple):
    """Problem numbers from `first` to `last`, of one level or of each."""

    typed: str
    level: int | None
    first: int
    last: int

    def holds(self, problem: Row) -> bool:
        is_in_level = self.level in (None, problem["level"])
        return is_in_level and self.first <= problem["problem"] <= self.last


@dataclass(frozen=True)
class Choice:
    """What to report, as the command's options say it."""

    baseline: str | None = None
    level: int | Iterable[int] | None = None
    problems: _Problems | None = None
    exclude: _Problems | None = None
    p: float | Iterable[float] | None = None
    k: int | Iterable[int] | None = None

    # Cached, since p may be an iterator.
    @cached_property
    def thresholds(self) -> list[float]:
        thresholds = [float(each) for each in _listed(THRESHOLDS if self.p is None else self.p)]
        if not all(0 <= each < math.inf for each in thresholds):
            raise BadArgument(f"p takes finite numbers from 0 up, and not {self.p!r}")
        return thresholds

    def concerns(self, row: Row) -> bool:
        return self.baseline is None or row["baseline"] in (None, self.baseline)


def score(connection: Connection, name: str, choice: Choice) -> Scores:
    _, [scores] = score_each(connection, [name], choice)
    return scores


def score_each(
    connection: Connection, names: Sequence[str], choice: Choice
) -> tuple[list[str], list[Scores]]:
    """Also the chosen problems. A level, a problem or a k has to be in one of the evaluations."""
    _check_names(connection, names)
    held = {name: rows_as_dicts(connection, statement("score_problems"), [name]) for name in names}
    labels = _chosen(names, [problem for own in held.values() for problem in own], choice)
    found = [_scores(connection, name, held[name], labels, choice) for name in names]
    if beyond := set(_listed(choice.k)) - {row.k for each in found for row in each.scores}:
        raise WarehouseError(f"no problem has the {min(beyond):,} samples that k asks for")
    return sorted(labels), found


def _scores(
    connection: Connection,
    name: str,
    held: list[Row],
    wanted: set[str],
    choice: Choice,
) -> Scores:
    if not (chosen := [problem for problem in held if problem["label"] in wanted]):
        raise WarehouseError(f"no problem of {name!r} is left to score")
    labels = [problem["label"] for problem in chosen]
    found = rows_as_dicts(connection, "FROM scores(?, ?, ?)", [name, labels, choice.thresholds])
    doubts = rows_as_dicts(connection, _CAVEATS, [labels, name])
    modes = sorted({row["baseline"] for row in found} - {None})
    caveats = [Caveat(**row) for row in doubts if choice.concerns(row)]
    if (baseline := choice.baseline) not in (None, *modes):
        why = f"It has: {', '.join(modes)}." if modes else " ".join(merged_caveats(caveats))
        raise WarehouseError(visible(f"{name!r} has no speedups against {baseline!r}. {why}"))
    return Scores(
        name=name,
        hosts=list(dict.fromkeys(problem["host"] for problem in chosen if problem["host"])),
        levels=sorted({problem["level"] for problem in chosen}),
        subset=labels if len(chosen) < len(held) else None,
        scores=[Score(**row) for row in found if choice.concerns(row)],
        level_hosts={problem["level"]: problem["host"] for problem in chosen},
        caveats=caveats,
        warnings=merged_caveats(caveats),
    )


def spans(problems: _Problems | None) -> Iterator[Span]:
    for text in map(str, _listed(problems)):
        for item in re.findall(r"[^,\s]+", re.sub(r"\s*([-–])\s*", r"\1", text)) or [text]:
            if not (parts := _SPAN.fullmatch(item)):
                raise BadArgument(f"{item!r} is not like 19, 1-50 or level2/1-50")
            level, first, last = parts.groups()
            yield Span(item, int(level) if level else None, int(first), int(last or first))


def merged_caveats(caveats: list[Caveat]) -> list[str]:
    """Each once. One that holds against only some baseline modes names them."""
    modes = map_reduce(caveats, lambda row: row.caveat, lambda row: row.baseline)
    every = {row.baseline for row in caveats} - {None}
    return [
        caveat if None in own or every <= set(own) else f"Against {a_few(own)}: {caveat}"
        for caveat, own in modes.items()
    ]


def _listed(given: object) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def _check_names(connection: Connection, names: Sequence[str]) -> None:
    listed = connection.execute("SELECT name FROM imports WHERE kind = 'eval' ORDER BY name")
    known = [each for (each,) in listed.fetchall()]
    for name in names:
        if name not in known:
            hint = suggestions(name, known) or ". `kernelrank import eval` adds one."
            raise WarehouseError(f"no evaluation is called {name!r}{hint}")


def _chosen(names: Sequence[str], held: list[Row], choice: Choice) -> set[str]:
    levels = _listed(choice.level)
    only, without = list(spans(choice.problems)), list(spans(choice.exclude))
    lacks = f"{names[0]!r} has no" if len(names) == 1 else "none of the evaluations has"
    if absent := set(levels) - {problem["level"] for problem in held}:
        raise WarehouseError(f"{lacks} level {min(absent)!r}")
    for span in (*only, *without):
        if not any(map(span.holds, held)):
            raise WarehouseError(f"{lacks} problem {span.typed}")
    return {
        problem["label"]
        for problem in held
        if (choice.level is None or problem["level"] in levels)
        and (choice.problems is None or any(span.holds(problem) for span in only))
        and not any(span.holds(problem) for span in without)
    }
