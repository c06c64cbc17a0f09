"""Say when a sitting's results start new series, which `check` cannot judge yet."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from connectors.measurements.cases import parameters_of
from warehouse.answers import Row
from warehouse.wording import a_few, counted

SHOWN = 2
ASPECTS = {"card": "card", "unit": "unit", "operation": "name", "implementation": "implementation"}


def explain(rows: Sequence[Row], name_of: Callable[[str], str]) -> Iterator[str]:
    """Of the rows of `import_broken_series`."""
    later, earlier = ([row for row in rows if row["is_later"] == side] for side in (True, False))
    found = rows[0]
    yield (
        f"{counted(len(later), 'result')} of {name_of(found['sitting_id'])} "
        f"{'do' if later[1:] else 'does'} not continue those of "
        f"{name_of(found['previous_sitting_id'])}, the sitting before. So `check` has no history "
        f"to judge {'them' if later[1:] else 'it'} by."
    )
    differing = set()
    for column, noun in ASPECTS.items():
        now, was = ({row[column] for row in side} for side in (later, earlier))
        if now - was and was - now:
            differing.add(column)
            spell = _unit if column == "unit" else lambda value: value or "unnamed"
            yield f"  The {noun} {_change(map(spell, now - was), map(spell, was - now))}"
    if changes := list(_parameter_changes(later, earlier)):
        differing.add("parameters")
        yield from (f"  {line}" for line in changes[: SHOWN + 1])
    if "card" in differing:
        yield _joining_cards(later, earlier)
    if differing != {"card"}:
        yield (
            "To join them, import results that are named and measured as before. If the history "
            "came from a data.js, go on importing that file as it grows."
        )
    if differing - {"card"} == {"parameters"}:
        yield "If a CSV file has columns that are no parameters, name the others with --parameters."


def _change(now: Iterable[str], was: Iterable[str]) -> str:
    new, old = (a_few(sorted(side), SHOWN) or "none" for side in (now, was))
    return f"was {old}, and is now {new}."


def _unit(unit: str) -> str:
    return "a time" if unit == "ns" else unit


def _parameter_changes(later: list[Row], earlier: list[Row]) -> Iterator[str]:
    now, was = _values(later), _values(earlier)
    if now.keys() != was.keys():
        old, new = (a_few(sorted(side)) or "none" for side in (was, now))
        yield f"The parameters were {old}, and are now {new}."
    for name in sorted(now.keys() & was.keys()):
        if (added := now[name] - was[name]) and (lost := was[name] - now[name]):
            yield f"The parameter {name} {_change(added, lost)}"


def _values(rows: list[Row]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for row in rows:
        for name, value in parameters_of(row["parameters"], row["x_name"], row["x_value"]).items():
            values[name].add(str(value))
    return values


def _joining_cards(later: list[Row], earlier: list[Row]) -> str:
    ways = [
        f"the {whose} files again with --gpu {shlex.quote(card)}"
        for whose, other in (("earlier", later), ("later", earlier))
        if (card := min(filter(None, (row["card"] for row in other)), default=None))
    ]
    return f"If it is the same card, join them by importing {', or '.join(ways)}."
