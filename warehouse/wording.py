"""Names, numbers and times, made fit for a sentence."""

from collections.abc import Iterable
from datetime import UTC, datetime

# The goals of team_moves, as the terminal and the report tell them.
MOVE_GOALS = {"leader": "leader", "faster": "10% faster", "bound": "bound", "baseline": "baseline"}
MOVE_ASSUMPTION = (
    "Estimates. Each assumes that the team matches the kernel's present leader or, where that "
    "scores more, gets 10% faster, stopping at the bound. Where nobody has a score, it matches the "
    "baseline."
)


def visible(text: str) -> str:
    """Control and direction characters, spelled out so that they cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def a_few(names: Iterable[object], most: int = 5) -> str:
    distinct = list(dict.fromkeys(map(str, names)))
    more = len(distinct) - most
    return ", ".join(distinct[:most]) + f" and {more:,} more" * (more > 0)


def and_more(left_out: int, hint: str = "") -> str:
    """The line that ends a list which is cut, or nothing."""
    return f"\nand {left_out:,} more{hint}" * (left_out > 0)


def day(at: datetime | None) -> str:
    return "" if at is None else f"{at.astimezone(UTC):%Y-%m-%d}"


def moment(at: datetime | None) -> str:
    return "" if at is None else f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
