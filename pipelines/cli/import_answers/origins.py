"""Which file went to which sitting, and what named that."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from connectors.local.bench.planning import Change
from connectors.local.imports import path_text
from pipelines.cli.import_answers.answer import Answer

NAMED_SITTINGS = 4
"""Of one file. More are only counted."""
SHOWN_ROWS = 12


def show(changes: Iterable[tuple[str, Change]], answer: Answer) -> None:
    """Each change comes with the name of its sitting."""
    by_origin = defaultdict(list)
    for name, change in changes:
        for origin in change.origins:
            by_origin[origin].append(name)
    folder = Path(os.path.commonpath([path.parent for path, _ in by_origin]))
    by_sitting = defaultdict(list)
    for (path, words), names in by_origin.items():
        for name in names if len(names) <= NAMED_SITTINGS else [f"{len(names):,} sittings"]:
            by_sitting[name].append((name, path_text(path.relative_to(folder)), words))
    rows = [row for own in by_sitting.values() for row in own]
    if len(rows) > 1:
        answer.show(("sitting", "file", "named by"), rows[:SHOWN_ROWS], text=3)
    if len(rows) > SHOWN_ROWS:
        answer.say(f"And {len(rows) - SHOWN_ROWS:,} more. The view `sittings` has them all.")
