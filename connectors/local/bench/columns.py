"""Name the columns that were taken as parameters, and refuse those that hold results.

Only an import asks this, so that a file in the archive is always read as it was.
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from pathlib import Path

from connectors.errors import BadInput
from connectors.local.bench.files import BenchFile, of_files
from connectors.local.imports import path_text
from connectors.measurements import Case, Measurement, format_named
from connectors.measurements.cases import parameters_of

FEWEST_SITTINGS = 3
"""Between two, a real parameter may simply have been changed."""
FEW, MOST = 0.25, 0.5


def notes_on_parameters(files: Sequence[BenchFile]) -> Iterator[str]:
    by_names = defaultdict(list)
    for file in files:
        if format_named(file.format).has_parameter_columns:
            cases = {row.case for rows in file.groups.values() for row in rows}
            names = {name for case in cases for name in _parameters(case)}
            by_names[", ".join(sorted(names))].append(file)
    for text, own in by_names.items():
        if text:
            yield f"Columns{of_files(own, files)} taken as parameters: {text}."


def refuse_results_as_parameters(path: Path, sittings: Sequence[list[Measurement]]) -> None:
    if len(sittings) < FEWEST_SITTINGS:
        return
    cases = [{row.case for row in rows if row.implementation} for rows in sittings]
    if _repeated(cases) > FEW:
        return
    values = {case: _parameters(case) for own in cases for case in own}
    names = {name for own in values.values() for name in own}
    fractional = {name for own in values.values() for name in own if type(own[name]) is float}
    kept: list[str] = []
    for name in sorted(names, key=lambda name: (name in fractional, name)):
        tried = [*kept, name]
        cut = [{(case.operation, *map(values[case].get, tried)) for case in own} for own in cases]
        if _repeated(cut) > MOST:
            kept = tried
    operations = [{case.operation for case in own} for own in cases]
    if (results := sorted(fractional - {*kept})) and _repeated(operations) > MOST:
        named = ", ".join(f"{name!r:.40}" for name in results[:5])
        subject = f"columns {named} seem" if results[1:] else f"column {named} seems"
        raise BadInput(
            f"{path_text(path)}: the {subject} to hold results. "
            "Every further column is taken as a parameter, so "
            f"hardly any case would repeat in its {len(sittings):,} sittings, and `check` could "
            "judge none. Name the columns that tell the cases apart, as in "
            f"--parameters {shlex.quote(','.join(sorted(kept)) or 'name'):.200}."
        )


def _parameters(case: Case) -> dict[str, object]:
    return parameters_of(case.parameters, case.x_name, str(case.x_value))


def _repeated(sittings: Sequence[Set[object]]) -> float:
    """The share that the sitting before has too. Rounded results often match some older one."""
    pairs = list(pairwise(sittings))
    possible = sum(min(len(one), len(other)) for one, other in pairs)
    return sum(len(one & other) for one, other in pairs) / possible if possible else 1
