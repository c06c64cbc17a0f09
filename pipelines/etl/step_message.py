"""A host's new steps as the text of a chat message, with one line for each cause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import log

from pipelines.etl.webhook import as_chat_text, within_a_message
from warehouse.answers import Row
from warehouse.wording import counted

_MOST_KERNELS = 4
_MOST_CHARACTERS = 80
"""Of a name, so that the longest line fits a message."""


def message_text(host: str, steps: list[Row]) -> str:
    causes = _grouped(steps, "card", "sitting_id", "cause")
    opening = f"{_text(host)} has {counted(len(causes), 'new change')}."
    return within_a_message([opening, *map(_line, causes)], f"history {_text(host)}")


def _grouped(steps: Iterable[Row], *keys: str) -> list[list[Row]]:
    groups = defaultdict(list)
    for step in steps:
        groups[tuple(step[key] for key in keys)].append(step)
    return list(groups.values())


def _line(steps: list[Row]) -> str:
    first = steps[0]
    before, after = (
        _commit(first[f"{side}commit"] or first[f"{side}sitting_id"]) for side in ("previous_", "")
    )
    where = f"From {before} to {after}"
    if margin := min(step["margin"] for step in steps):
        where += f" (± {counted(margin, 'sitting')})"
    if first["card"]:
        where += f" on {_text(first['card'])}"
    if first["cause"] == "machine":
        reach = counted(len(_grouped(steps, "operation")), "kernel")
        return f"{where}, the whole machine shifted, in {reach}: {_changes(steps)}."
    # What got worse comes first, and then what changed most.
    ordered = sorted(steps, key=lambda step: (step["factor"] < 1, -abs(log(step["factor"]))))
    kernels = _grouped(ordered, "operation", "implementation")
    named = [f"{_kernel(own[0])} {_changes(own)}" for own in kernels[:_MOST_KERNELS]]
    more = len(kernels) - len(named)
    return f"{where}: {'; '.join(named + [f'and {more:,} more'] * (more > 0))}."


def _kernel(step: Row) -> str:
    by = f" ({_text(step['implementation'])})" if step["implementation"] else ""
    return _text(step["operation"]) + by


def _changes(steps: list[Row]) -> str:
    """Each figure's new level over its old one, which for a rate is not the factor."""
    ratios = defaultdict(list)
    for step in steps:
        is_rate = step["unit"] not in ("ns", "MB")
        ratios["rate" if is_rate else step["metric"]].append(
            step["factor"] ** (-1 if is_rate else 1)
        )
    return ", ".join(f"{figure} {_span(values)}" for figure, values in ratios.items())


def _span(ratios: list[float]) -> str:
    ends = (min(ratios), max(ratios))
    return " to ".join(
        dict.fromkeys(f"{end:.2g}×" if end < 0.1 else f"{end:,.2f}×" for end in ends)
    )


def _commit(name: str) -> str:
    return name[:7] if re.fullmatch("[0-9a-f]{32,}", name) else _text(name)


def _text(name: str) -> str:
    text = as_chat_text(name)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 1]}…"
