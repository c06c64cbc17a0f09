"""Load as much of a snapshot as can be loaded without breaking an invariant."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from connectors.journal import Snapshot

MAX_CAPTURES = 8
"""More bad captures than this are taken for a fault of the whole snapshot."""


class Held(NamedTuple):
    scope: str
    """The source's name for the whole snapshot."""
    cause: str


def find_culprits(
    snapshot: Snapshot, cause: str, fault_of: Callable[[Snapshot], str | None]
) -> tuple[Snapshot, list[Held]] | None:
    """The snapshot without the captures that make it fail, and those. None if that does not help.

    The culprit is the capture with which a growing start of the snapshot begins to fail. So of
    two that clash, the later is held back.
    """

    @cache
    def fault_with(positions: tuple[int, ...]) -> str | None:
        return fault_of(only(positions))

    def only(positions: tuple[int, ...]) -> Snapshot:
        return replace(snapshot, captures=[snapshot.captures[at] for at in positions])

    if not snapshot.captures or fault_with(()):
        return None
    rest, held, sound = tuple(range(len(snapshot.captures))), [], 0
    for _ in range(MAX_CAPTURES):
        sound = bisect_left(
            range(len(rest) - 1), True, sound, key=lambda at: bool(fault_with(rest[: at + 1]))
        )
        scope = snapshot.captures[rest[sound]].scope
        held.append(Held(scope, fault_with(rest[: sound + 1]) or cause))
        rest = rest[:sound] + rest[sound + 1 :]
        if not fault_with(rest):
            return only(rest), held
    return None
