"""Import benchmark files into the history of a host."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from connectors.conventions import instant
from connectors.local.bench.attributing import Stated
from connectors.local.bench.files import read_file
from connectors.local.bench.planning import Planner, SittingsPlan
from connectors.local.imports import (
    BENCH,
    current_imports,
    path_text,
)
from connectors.measurements import Hints
from pipelines.etl.folder import DataFolder
from pipelines.etl.import_publishing import (
    absolute_path,
    import_turn,
    publish_imports,
    refuse_mixing,
)
from warehouse.analysis.detector import FEWEST_SITTINGS


def import_sittings(folder: DataFolder, paths: Sequence[Path], stated: Stated) -> SittingsPlan:
    paths = list(dict.fromkeys(map(absolute_path, paths)))
    options = stated.unit, stated.gpu, stated.parameters
    files = [read_file(p, stated.format, Hints(path_text(p.name), *options)) for p in paths]
    with import_turn(folder):
        current = current_imports(folder.journal)
        refuse_mixing(BENCH, stated.host, current)
        now = instant(datetime.now(UTC))
        plan = Planner(stated, current, folder.archive, now).plan(files)
        with ThreadPoolExecutor(1) as pool:
            if plan.imports and len(current) >= FEWEST_SITTINGS:
                # The search for steps takes a second to import, while this thread waits for DuckDB.
                pool.submit(import_module, "warehouse.analysis.detector.search")
            publish_imports(folder, paths[0], plan, plan.imports)
        return plan
