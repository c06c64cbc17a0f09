"""Gather the cuts of a kernel's cases into changes of the kernel, and measure those."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from warehouse.analysis.detector import SMALLEST_STEP
from warehouse.analysis.detector.levels import Cut
from warehouse.analysis.gaps import Floats, quantile

_SMALLEST_PARTIAL_STEP = math.log(1.03)
"""What a step in under half of a kernel's cases must do to the whole, unless it is large."""
_LARGE_IN_ONE_CASE = math.log(1.24)
_CROWD = 3


class Find(NamedTuple):
    """A cut of one case, in the rows of all sittings rather than of those that measured it."""

    case: int
    start: int
    at: int
    end: int
    size: float
    possible: range
    """The rows at which the new level may have begun."""

    @classmethod
    def of(cls, case: int, cut: Cut, rows: list[int]) -> "Find":
        possible = range(rows[cut.at - cut.margin - 1] + 1, rows[cut.at + cut.margin] + 1)
        return cls(case, rows[cut.start], rows[cut.at], rows[cut.end - 1] + 1, cut.size, possible)


def coinciding(finds: Iterable[Find]) -> list[list[Find]]:
    """Groups that can be at one sitting, each led by the find whose place is surest."""
    groups: dict[int, list[Find]] = {}
    for find in sorted(finds, key=lambda each: (len(each.possible), -abs(each.size))):
        fitting = [at for at in find.possible if at in groups]
        if fitting:
            groups[min(fitting, key=lambda at: abs(at - find.at))].append(find)
            continue
        groups[find.at] = [find]
        # Cases that were not measured at this sitting show the same step at their next.
        for at in range(find.at + 1, find.at + len(find.possible) + 1):
            if at in groups and all(find.at in each.possible for each in groups[at]):
                groups[find.at] += groups.pop(at)
    return list(groups.values())


def drawn_together(finds: list[list[Find]], kernel_of: list[int]) -> list[list[Find]]:
    """Move a find whose place is unsure to a sitting at which several other kernels changed."""
    kernels = defaultdict(set)
    for find in chain.from_iterable(finds):
        kernels[find.at].add(kernel_of[find.case])
    crowds = {at: len(own) for at, own in kernels.items() if len(own) >= _CROWD}

    def drawn(find: Find) -> Find:
        rows = [at for at in find.possible if find.start < at < find.end]
        return find._replace(at=max([find.at, *rows], key=lambda at: crowds.get(at, 0)))

    return [[drawn(find) for find in own] for own in finds]


def echoes(finds: Iterable[Find]) -> set[Find]:
    """Those that go against a larger one at the same sitting. A step that was not yet known counts
    as shared noise, and taking that off puts its mirror image into the other kernels."""
    found: set[Find] = set()
    for group in coinciding(finds):
        largest = max(group, key=lambda find: abs(find.size))
        found |= {find for find in group if -0.75 < find.size / largest.size < 0}
    return found


def moves_at(logs: Floats, lead: Find, others: Iterable[Find]) -> tuple[Floats, Floats]:
    """Each case's new level less its old, and the standard error of that. Neither level reaches
    past the case's `others` cuts. NaN for a case that was not measured at both."""
    near = logs[lead.start : lead.end].copy()
    for find in others:
        if lead.start < find.at < lead.end and find.at != lead.at:
            at = find.at - lead.start
            near[slice(at) if find.at < lead.at else slice(at, None), find.case] = np.nan
    sides = np.split(near, [lead.at - lead.start])
    old, new = (quantile(side.T) for side in sides)
    squares = np.nansum(np.square(np.vstack([sides[0] - old, sides[1] - new])), axis=0)
    before, after = (np.maximum(np.isfinite(side).sum(axis=0), 1) for side in sides)
    return new - old, np.sqrt(squares / (before * after))


def changed_cases(sizes: Floats, errors: Floats, group: list[Find]) -> list[int]:
    """Those with a cut, and those that clearly moved the same way and at least half as far.
    None if all that is too little for a step of the kernel."""
    found = [find.case for find in group if np.isfinite(sizes[find.case])]
    has_changed = np.zeros(len(sizes), dtype=bool)
    has_changed[found] = True
    for direction in (-1, 1):
        if moves := [each for each in direction * sizes[found] if each > 0]:
            least = np.maximum(2.5 * errors, max(min(moves) / 2, SMALLEST_STEP))
            has_changed |= direction * sizes >= least
    changes, cases = np.abs(sizes[has_changed]), np.isfinite(sizes).sum()
    is_enough = (
        2 * len(changes) >= cases
        or changes.sum() >= _SMALLEST_PARTIAL_STEP * cases
        or changes.max(initial=0) >= _LARGE_IN_ONE_CASE
    )
    return np.flatnonzero(has_changed).tolist() if is_enough else []
