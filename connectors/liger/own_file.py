"""A file that a user made with Liger's scripts, for `kernelrank import liger FILE --host HOST`.

Call `inspect_file` before anything is journalled, and `file_records` when the import is loaded.
Both read the same from a file that a spreadsheet saved again: in UTF-8 or UTF-16, with commas,
semicolons or tabs, decimal commas, other forms of numbers and dates, and rows or columns moved.
"""

import hashlib
from datetime import datetime
from typing import NamedTuple

from connectors.batch import Batch
from connectors.conventions import nanoseconds
from connectors.errors import BadInput
from connectors.liger.records import Origin, add_results
from connectors.liger.results import Result, read_results
from connectors.rows import Timing


class Inspection(NamedTuple):
    fingerprint: str
    """The same for any saving of the same figures. Times are left out: spreadsheets cut them."""
    warnings: list[str]


def inspect_file(raw: bytes, now: datetime) -> Inspection:
    """Raises BadInput if no timing in the file can be read, or it does not tell which ones count.
    No message names the file."""
    results = read_results(raw, now)
    if results.ambiguity:
        raise BadInput(results.ambiguity)
    if not results.speeds:
        causes = [f"line {row.line.number}: {row.cause}" for row in results.rejected[:1]]
        raise BadInput("; ".join(["it holds no speed row that can be read", *causes]))
    content = [
        *map(_figures, results.speeds),
        *(("superseded", _figures(r)) for r in results.speeds if r.line in results.successors),
        *((subject, round(each.median, 3)) for subject, each in results.memories.items()),
        *((row.reason, row.cause) for row in results.rejected),
    ]
    fingerprint = hashlib.sha256("\n".join(sorted(map(ascii, content))).encode()).hexdigest()
    return Inspection(fingerprint, results.warnings)


def _figures(result: Result) -> object:
    return result.subject, nanoseconds(result.median), result.spread_ns, result.version


def file_records(
    raw: bytes, *, host: str, scope: str, file_name: str, now: str, batch: Batch
) -> list[Timing]:
    """A record for each speed row and each bad row, which has its `reason` and `detail`.

    Their manifests are added to `batch`, and the scope's operations, workloads and untimed memory
    replaced in it, so nothing else may replace those afterwards. The records, their sightings and
    the raw file are the caller's to add. A run's record_key changes with its figures, and its
    comparison key is never that of a public run.
    """
    origin = Origin("local", host, scope, file_name, hashlib.sha256(raw).hexdigest())
    return add_results(read_results(raw, datetime.fromisoformat(now)), origin, batch)
