"""Find the steps in a table of costs, with a row for each sitting and a column for each case."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from warehouse.analysis.detector import SMALLEST_STEP, levels
from warehouse.analysis.detector.changes import (
    Find,
    changed_cases,
    coinciding,
    drawn_together,
    echoes,
    moves_at,
)
from warehouse.analysis.detector.machine import FEWEST_OPERATIONS, machine_parts
from warehouse.analysis.detector.robust import median, usual_spread
from warehouse.analysis.detector.shared_noise import shared_noise
from warehouse.analysis.gaps import Floats


class Kernel(NamedTuple):
    operation: str
    cases: slice
    """Its columns."""


class Found(NamedTuple):
    kernel: int
    row: int
    """The first sitting at the new level."""
    previous_row: int
    margin: int
    """By how many rows noise may have misplaced it."""
    is_machine: bool
    factors: dict[int, float]
    """The new cost over the old, by column, of each case that was measured at both levels."""
    changed: list[int]


class _Shift(NamedTuple):
    lead: Find
    sizes: Floats
    """By case."""
    parts: Floats
    """By kernel, how much of its move is the machine's."""
    own: Floats
    """By kernel, the rest of its move."""


def find_steps(costs: Floats, kernels: Sequence[Kernel], *, can_shift: bool = True) -> list[Found]:
    """Costs are positive, or NaN where absent. `can_shift` says whether the machine sways them."""
    search = _Search(np.log(costs), kernels)
    shifts = search.remove_machine() if can_shift else []
    search.finds = drawn_together(search.finds, search.kernel_of.tolist())
    found = [each for shift in shifts for each in search.machine_steps(shift)]
    found += [each for index in range(len(kernels)) for each in search.own_steps(index, shifts)]
    return sorted(found, key=lambda each: (each.row, each.kernel, each.is_machine))


class _Search:
    def __init__(self, logs: Floats, kernels: Sequence[Kernel]) -> None:
        self.logs, self.kernels = logs, kernels
        self.is_known = np.isfinite(logs)
        widths = [each.cases.stop - each.cases.start for each in kernels]
        self.kernel_of = np.repeat(np.arange(len(kernels)), widths)
        self.tries = np.repeat(widths, widths)
        self.calm = logs
        """Without the shared noise, once that is removed."""
        self.finds = [self._finds(logs, case) for case in range(logs.shape[1])]

    def remove_machine(self) -> list[_Shift]:
        """Search again without the noise that the kernels share, and find their lasting shifts."""
        residuals = self._residuals()
        shared = shared_noise(residuals, [each.cases for each in self.kernels])
        self.calm = self.logs - shared
        first = [find for finds in self.finds for find in finds]
        self._search_again(np.flatnonzero(shared.any(axis=0)).tolist())
        every = [*first, *(find for finds in self.finds for find in finds)]
        noises = np.array([usual_spread(e[np.isfinite(e)]) for e in self._means(residuals).T])
        weights = self._means(shared).std(axis=0)
        shifts: list[_Shift] = []
        for group in sorted(coinciding(every), key=lambda group: -len(group)):
            is_new = not any(self._is_stray(group[0], shift) for shift in shifts)
            if is_new and (shift := self._shift(group, first, noises, weights)):
                shifts.append(shift)
        return shifts

    def machine_steps(self, shift: _Shift) -> Iterator[Found]:
        at = shift.lead.at
        previous = int(np.flatnonzero(self.is_known[:at].any(axis=1))[-1])
        for index, (_, cases) in enumerate(self.kernels):
            sizes = shift.sizes[cases] - shift.own[index]
            changed = np.flatnonzero(np.abs(sizes) >= SMALLEST_STEP)
            if len(changed) and shift.parts[index] * shift.lead.size >= SMALLEST_STEP / 2:
                yield self._found(index, shift.lead, previous, True, sizes, changed.tolist())

    def own_steps(self, index: int, shifts: list[_Shift]) -> Iterator[Found]:
        cases = self.kernels[index].cases
        finds = [f._replace(case=f.case - cases.start) for own in self.finds[cases] for f in own]
        for group in coinciding(finds):
            lead = group[0]
            others = set(finds) - set(group)
            sizes, errors = moves_at(self.calm[:, cases], lead, others)
            # What was taken off as shared noise is itself an estimate.
            errors = np.maximum(errors, moves_at(self.logs[:, cases], lead, others)[1])
            if shift := next((s for s in shifts if s.lead.at in lead.possible), None):
                if not abs(shift.own[index]) >= SMALLEST_STEP:
                    continue
                sizes -= shift.parts[index]
                group = [f for f in group if abs(sizes[f.case]) >= abs(shift.own[index]) / 2]
            elif any(
                self._is_stray(lead._replace(case=lead.case + cases.start), s) for s in shifts
            ):
                continue
            if changed := changed_cases(sizes, errors, group):
                measured = self.is_known[: lead.at, cases][:, changed].any(axis=1)
                previous = int(np.flatnonzero(measured)[-1])
                if 2 * len(changed) < np.isfinite(sizes).sum():
                    # The noise of the many would drown the step of the few.
                    sizes *= np.isin(np.arange(len(sizes)), changed)
                # Another kernel's step can have drawn it to a sitting that did not measure it.
                at = lead.at + int(self.is_known[lead.at :, cases].any(axis=1).argmax())
                yield self._found(index, lead._replace(at=at), previous, False, sizes, changed)

    def _finds(self, logs: Floats, case: int) -> list[Find]:
        rows = np.flatnonzero(self.is_known[:, case])
        cuts = levels.find_cuts(logs[rows, case], int(self.tries[case]))
        listed = rows.tolist()
        return [Find.of(case, cut, listed) for cut in cuts]

    def _search_again(self, cases: list[int]) -> None:
        again = {case: self._finds(self.calm, case) for case in cases}
        false = echoes(
            find
            for case, finds in again.items()
            for find in finds
            if not any(known.at in find.possible for known in self.finds[case])
        )
        for case, finds in again.items():
            self.finds[case] = [f for f in finds if f not in false and self._is_in_the_figures(f)]

    def _residuals(self) -> Floats:
        residuals = np.full_like(self.logs, np.nan)
        for case, finds in enumerate(self.finds):
            rows = np.flatnonzero(self.is_known[:, case])
            places = rows.searchsorted([find.at for find in finds]).tolist()
            residuals[rows, case] = levels.residuals(self.logs[rows, case], places)
        return residuals

    def _is_in_the_figures(self, find: Find) -> bool:
        """The shared noise is only an estimate, so a step must show without it too."""
        old, new = np.split(self.logs[find.start : find.end, find.case], [find.at - find.start])
        size = median(new[np.isfinite(new)]) - median(old[np.isfinite(old)])
        return 0.4 < size / find.size < 2.5

    def _is_stray(self, find: Find, shift: _Shift) -> bool:
        """Whether it is the shift itself, which noise has put a little early or late."""
        own = [each.at for each in self.finds[find.case]]
        if shift.lead.at in own or abs(find.at - shift.lead.at) > 2 * len(find.possible):
            return False
        part = shift.parts[self.kernel_of[find.case]]
        return bool(0.4 < part / find.size < 2.5)

    def _means(self, by_case: Floats) -> Floats:
        """By kernel, over the last axis, and NaN where none of its cases has a figure."""
        starts = [each.cases.start for each in self.kernels]
        counts = np.add.reduceat(np.isfinite(by_case), starts, axis=-1, dtype=np.float64)
        sums = np.add.reduceat(np.nan_to_num(by_case), starts, axis=-1)
        means: Floats = sums / np.where(counts > 0, counts, np.nan)
        return means

    def _shift(
        self, group: list[Find], first: list[Find], noises: Floats, weights: Floats
    ) -> _Shift | None:
        direction = math.copysign(1, sum(np.sign(find.size) for find in group))
        movers = [find for find in group if find.size * direction > 0]
        moved = sorted({int(self.kernel_of[find.case]) for find in movers})
        if len({self.kernels[each].operation for each in moved}) < FEWEST_OPERATIONS:
            return None
        at = group[0].at
        start = min(at - 1, int(np.median([find.start for find in movers])))
        end = max(at + 1, int(np.median([find.end for find in movers])))
        lead = group[0]._replace(start=start, end=end, size=direction)
        sizes, _ = moves_at(self.logs, lead, (find for find in first if at not in find.possible))
        moves = self._means(sizes)
        errors = 1.25 * noises * math.sqrt(1 / (at - start) + 1 / (end - at))
        usual = median(np.nan_to_num(moves[moved]))
        parts = machine_parts(moves, errors, weights, usual)
        return None if parts is None else _Shift(lead, sizes, parts, moves - parts)

    def _found(
        self,
        index: int,
        lead: Find,
        previous: int,
        is_machine: bool,
        sizes: Floats,
        changed: list[int],
    ) -> Found:
        first = self.kernels[index].cases.start
        factors = {first + c: math.exp(size) for c, size in enumerate(sizes) if np.isfinite(size)}
        margin = max(previous + 1 - lead.possible[0], lead.possible[-1] - lead.at, 0)
        columns = [first + case for case in changed]
        return Found(index, lead.at, previous, margin, is_machine, factors, columns)
