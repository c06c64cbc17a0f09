"""A host's new steps as the text of a chat message, with one line for each cause."""

import re
from collections.abc import Iterable
from itertools import accumulate
from math import log
from operator import itemgetter

from more_itertools import map_reduce

from pipelines.etl.webhook import as_chat_text, within_a_message
from warehouse.answers import Row
from warehouse.wording import counted

_MOST_IN_A_LINE = 600
"""Characters of kernels, beyond the first."""
_MOST_CHARACTERS = 80
"""Of a name, so that the longest line fits a message."""


def message_text(host: str, steps: list[Row]) -> str:
    causes = _grouped(steps, "card", "sitting_id", "cause")
    opening = f"{_text(host)} has {counted(len(causes), 'new change')}."
    return within_a_message([opening, *map(_line, causes)], f"history {_text(host)}")


def _grouped(steps: Iterable[Row], *keys: str) -> list[list[Row]]:
    return list(map_reduce(steps, itemgetter(*keys)).values())


def _line(steps: list[Row]) -> str:
    first = steps[0]
    where = f"From {_sitting(first, 'previous_')} to {_sitting(first, '')}"
    if margin := min(step["margin"] for step in steps):
        where += f" (± {counted(margin, 'sitting')})"
    if first["card"]:
        where += f" on {_text(first['card'])}"
    if first["cause"] == "machine":
        reach = counted(len(_grouped(steps, "operation")), "kernel")
        figures = (f"{_figure(own[0])} {_span(own, 'factor')}" for own in _grouped(steps, "unit"))
        return f"{where}, the whole machine shifted, in {reach}: {', '.join(figures)}."
    # What got worse comes first, and then what changed most.
    ordered = sorted(steps, key=lambda step: (step["factor"] < 1, -abs(log(step["factor"]))))
    kernels = _grouped(ordered, "operation", "implementation")
    named = [f"{_kernel(own[0])} {', '.join(map(_change, own))}" for own in kernels]
    del named[1 + sum(total <= _MOST_IN_A_LINE for total in accumulate(map(len, named[1:]))) :]
    more = len(kernels) - len(named)
    return f"{where}: {'; '.join(named + [f'and {more:,} more'] * (more > 0))}."


def _kernel(step: Row) -> str:
    by = f" ({_text(step['implementation'])})" if step["implementation"] else ""
    return _text(step["operation"]) + by


def _change(step: Row) -> str:
    said = f"{_figure(step)} {_span([step], 'factor')}"
    if step["changed_cases"] == step["cases"]:
        return said
    changed = _span([step], "least_factor", "greatest_factor")
    return f"{said} ({changed} in {step['changed_cases']:,} of {step['cases']:,} cases)"


def _figure(step: Row) -> str:
    return {"ns": "time", "MB": "memory"}.get(step["unit"], "rate")


def _span(steps: list[Row], *factors: str) -> str:
    """Of the figure's new level over its old one, which for a rate is the factor's inverse."""
    ratios = [s[key] ** (-1 if _figure(s) == "rate" else 1) for s in steps for key in factors]
    ends = (f"{end:#.2g}×" if end < 0.1 else f"{end:,.2f}×" for end in (min(ratios), max(ratios)))
    return " to ".join(dict.fromkeys(ends))


def _sitting(step: Row, side: str) -> str:
    name: str = step[f"{side}commit"] or step[f"{side}short_name"] or step[f"{side}sitting_id"]
    return name[:7] if re.fullmatch("[0-9a-f]{32,}", name) else _text(name)


def _text(name: str) -> str:
    text = as_chat_text(name)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 1]}…"
