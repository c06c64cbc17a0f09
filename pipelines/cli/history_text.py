"""A host's history, as people read it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import geometric_mean

from pipelines.cli.formats import Block, Grid
from pipelines.cli.terminal import rounded
from warehouse.analysis.compared import grouped
from warehouse.analysis.history import CaseSeries, History, MachineShift, Point
from warehouse.analysis.steps import Step
from warehouse.wording import counted

_ALIKE = 1.5
"""Steps of one commit share a row if none is more than this many times the size of another."""


def blocks(answer: History, limit: int) -> Iterator[Block]:
    yield _summary(answer)
    if answer.steps:
        yield _steps(answer)
    if answer.machine_shifts:
        yield _shifts(answer)
    by_length = sorted(answer.series, key=lambda each: -len(each.points))
    for series in grouped(by_length, "card", "metric", "unit").values():
        yield _series(series, answer, limit)
    yield from (f"Note: {warning}" for warning in answer.warnings)


def _summary(answer: History) -> str:
    host = ":".join(filter(None, (answer.host, answer.implementation)))
    name = f"{answer.operation} on {host}" if answer.operation else host
    if answer.cannot_tell:
        return f"Cannot tell when {name} changed. {answer.cannot_tell}"
    places = len({step.sitting_id for step in answer.steps})
    found = [
        f"{counted(len(answer.steps), 'step')} at {counted(places, 'commit')}" * bool(places),
        f"{counted(len(answer.machine_shifts), 'shift')} of the whole machine"
        * bool(answer.machine_shifts),
    ]
    listed = " and ".join(filter(None, found)) or "no steps"
    return f"{name} has {listed} in {counted(answer.sittings, 'sitting')}."


def _steps(answer: History) -> Grid:
    has_cards = len({step.card for step in answer.steps}) > 1
    rows = []
    for together in grouped(answer.steps, "sitting_id", "previous_sitting_id", "card").values():
        place = _place(min(together, key=lambda step: step.margin), has_cards)
        for alike in _alike(together):
            kernels = _kernels(alike, is_mixed=len(answer.implementations) > 1)
            rows.append([place, alike[0].metric, _range(step.factor for step in alike), kernels])
            place = ""
    title = "A factor is the new time or memory over the old, so above 1 is worse."
    return Grid(title, ["commits", "metric", "factor", "kernels"], rows)


def _shifts(answer: History) -> Grid:
    has_cards = len({shift.card for shift in answer.machine_shifts}) > 1
    rows = [
        [
            _place(shift, has_cards),
            shift.metric,
            _range([shift.factor]),
            f"{len(shift.kernels):,}, by {_range(step.factor for step in shift.kernels)}",
        ]
        for shift in answer.machine_shifts
    ]
    title = "Most kernels moved together here: the machine changed, or a commit changed them all."
    return Grid(title, ["commits", "metric", "factor", "kernels"], rows)


def _place(step: Step | MachineShift, has_cards: bool) -> str:
    before = _name(step.previous_commit, step.previous_short_name or step.previous_sitting_id)
    text = (
        f"{before}..{_name(step.commit, step.short_name or step.sitting_id)}"
        + f" ±{step.margin}" * bool(step.margin)
    )
    return f"{text} on {step.card or 'an unnamed GPU'}" if has_cards else text


def _name(commit: str | None, otherwise: str) -> str:
    if commit is None:
        return otherwise
    return commit[:10] if len(commit) >= 40 else commit


def _alike(steps: list[Step]) -> list[list[Step]]:
    groups: list[list[Step]] = []
    for own in grouped(steps, "metric").values():
        first = math.nan
        for step in sorted(own, key=lambda step: -step.factor):
            size = math.log(step.factor)
            if not (first and 1 / _ALIKE <= size / first <= _ALIKE):
                first = size
                groups.append([])
            groups[-1].append(step)
    return groups


def _kernels(steps: list[Step], is_mixed: bool) -> str:
    implementations = defaultdict(list)
    for step in sorted(steps, key=lambda step: (step.operation, step.implementation or "")):
        implementations[step.operation, _extent(step)].append(step.implementation or "unnamed")
    return "; ".join(
        operation + f" ({', '.join(names)})" * is_mixed + extent
        for (operation, extent), names in implementations.items()
    )


def _extent(step: Step) -> str:
    """With the cases' own factors where the kernel's hides them."""
    if step.changed_cases == step.cases and not step.least_factor < 1 < step.greatest_factor:
        return ""
    text = f" in {step.changed_cases:,} of {step.cases:,} cases"
    if 2 * step.changed_cases <= step.cases or step.least_factor < 1 < step.greatest_factor:
        text += f", by {_range([step.least_factor, step.greatest_factor])}"
    return text


def _range(factors: Iterable[float]) -> str:
    ordered = sorted(factors)
    ends = (f"{each:.2f}" if each >= 0.1 else f"{each:#.2g}" for each in (ordered[0], ordered[-1]))
    return "–".join(dict.fromkeys(ends))


def _series(series: list[CaseSeries], answer: History, limit: int) -> Grid:
    """A column for each implementation, with the geometric mean of its cases."""
    card, metric, unit = series[0].card, series[0].metric, series[0].unit
    shifted = (step for shift in answer.machine_shifts for step in shift.kernels)
    steps = [each for each in (*answer.steps, *shifted) if (each.card, each.unit) == (card, unit)]
    columns = {
        name or "unnamed": _cells(own, [step for step in steps if step.implementation == name])
        for (name,), own in sorted(grouped(series, "implementation").items())
    }
    sittings = {point.position: point for each in series for point in each.points}
    ordered = [sittings[position] for position in sorted(sittings)]
    wanted = {point.sitting_id for point in ordered[-limit:]}
    wanted |= {step.previous_sitting_id for step in steps}
    wanted |= {at for cells in columns.values() for at, cell in cells.items() if "(" in cell}
    rows = [
        [
            _name(p.commit, p.short_name or p.sitting_id),
            *(cells.get(p.sitting_id, "") for cells in columns.values()),
        ]
        for p in ordered
        if p.sitting_id in wanted
    ]
    title = metric.capitalize() if unit in ("ns", "MB") else "Rate"
    title += f" on {card}" * bool(card)
    title += ", as a geometric mean over the cases" * (len(series) > len(columns))
    title += f", in {len(rows):,} of {len(ordered):,} sittings" * (len(rows) < len(ordered))
    return Grid(title, ["commit", *columns], rows)


def _cells(series: list[CaseSeries], steps: list[Step]) -> dict[str, str]:
    """By sitting."""
    sittings: dict[int, dict[str, Point]] = defaultdict(dict)
    for each in series:
        for point in each.points:
            sittings[point.position][each.workload_digest] = point
    marks = grouped(steps, "sitting_id")
    cells, cases_before = {}, None
    for _, points in sorted(sittings.items()):
        first = next(iter(points.values()))
        values = {case: point.value for case, point in points.items() if point.value}
        if not values:
            cells[first.sitting_id] = first.outcome
            continue
        notes = [
            f"{'step' if step.cause == 'kernel' else 'shift'} {_range([step.factor])}"
            + " in time" * (step.unit not in ("ns", "MB"))
            for step in marks.get((first.sitting_id,), [])
        ] + ["other cases"] * (cases_before not in (None, set(values)))
        figure = _figure(geometric_mean(values.values()), series[0].unit)
        cells[first.sitting_id] = figure + f" ({', '.join(notes)})" * bool(notes)
        cases_before = set(values)
    return cells


def _figure(value: float, unit: str) -> str:
    if unit == "ns":
        return rounded(value)
    return f"{value:,.0f} {unit}" if value >= 1000 else f"{value:.4g} {unit}"
