"""A host's history as a plain CSV file, for `import bench`."""

import csv
import hashlib
import random
from datetime import UTC, datetime, timedelta

from connectors.local.bench.attributing import Stated
from pipelines.etl.importing_sittings import import_sittings


def commit_of(number):
    return hashlib.sha1(f"commit {number}".encode()).hexdigest()


def history_file(path, numbers, rows_at):
    """`rows_at(number)` gives a commit's rows. Each `value` gets noise of a part in 200."""
    rows = []
    for number in numbers:
        at = datetime(2026, 1, 1, 9, 1, 7, tzinfo=UTC) + timedelta(days=number)
        noise = random.Random(number)
        for row in rows_at(number):
            value = round(row["value"] * noise.uniform(0.995, 1.005), 3)
            rows.append(row | {"commit": commit_of(number), "date": at.isoformat(), "value": value})
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def import_history(project, path, host, **stated):
    import_sittings(project.folder, [path], Stated(host, **stated))
