"""An evaluation's file does not name its level. These signs tell of a wrong --level."""

import re

from connectors.local.imports import Import
from pipelines.cli.import_answers.answer import Row

# Kernels that are slow to run have slow baselines. Across levels the two are unrelated.
_RELATED = 0.5
_CLEAR_LEAD = 0.3
_LEVEL_IN_NAME = re.compile(r"level[ _-]?([0-9]{1,4})", re.IGNORECASE)


def level_hint(
    held: Import, numbers: set[int], fits: list[Row], unmatched_share: float
) -> str | None:
    """`numbers` are the file's problems, and `fits` has a row for each level of the host."""
    own = next((fit for fit in fits if fit["level"] == held.level), None)
    if own is None:
        return None
    if (unmatched := len(numbers) - own["matched"]) > unmatched_share * len(numbers):
        return (
            f"{unmatched} of the file's {len(numbers)} problem numbers have no baseline in "
            f"level {held.level} on {held.host}"
        )
    likeness = own["correlation"] or 0
    best = max(fits, key=lambda fit: fit["correlation"] or 0)
    if (best["correlation"] or 0) > max(_RELATED, likeness + _CLEAR_LEAD):
        return (
            f"the runtimes follow the baselines of level {best['level']} (correlation "
            f"{best['correlation']:.2f}), not those of level {held.level} ({likeness:.2f})"
        )
    if likeness > _RELATED:
        return None
    for fit in fits:
        if max(numbers) == fit["last"] < own["last"] and fit["matched"] > fit["problems"] / 2:
            return (
                f"the file's problems end at {fit['last']}, as those of level {fit['level']} do, "
                f"and level {held.level}'s at {own['last']}"
            )
    [file] = held.files.values()
    named = _LEVEL_IN_NAME.findall("/".join(file.path.split("/")[-2:]))
    if named and held.level not in [int(number) for number in named]:
        return f"the file's path names level {int(named[-1])}"
    return None
