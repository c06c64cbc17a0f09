"""Replace what the warehouse holds of an import with the state that the journal gives it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import orjson

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.conventions import instant
from connectors.formats import FORMATS
from connectors.journal import Snapshot
from connectors.kernelbench.normalize import superseded
from connectors.kernelbench.records import RecordMaker
from connectors.local.documents import content_of, items_in
from connectors.local.evaluation import evaluated_problems, read_evaluation
from connectors.local.imports import SOURCE, Import, import_in
from connectors.local.rows import ImportRow
from connectors.local.timings import REPLACED, host_records
from connectors.local.trace import read_trace
from connectors.measurements import format_named, reading
from connectors.measurements.records import Recording
from connectors.rows import Record, ScopeState, Sighting, Sitting, Timing

_TABLES = (
    "import_history",
    "sample_history",
    "evaluated_problem_history",
    "trace_history",
    "untimed_memory_history",
    "sitting_history",
)


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    now = instant(snapshot.started_at)
    batch = Batch()
    for message in snapshot.facts.get("warnings", ()):
        batch.warn("import", SOURCE, message)
    for capture in snapshot.captures:
        scope, state = capture.scope, import_in(capture)
        batch.add_raw_files(capture.parts.values())
        for table in _TABLES:
            batch.replace(table, scope, [])
        # An evaluation's or a trace's records are only its rejected lines, which have no host.
        kind = Record if state and state.kind in ("eval", "trace") else Timing
        held = memory.records(kind, [scope])
        first_seen: dict[str, str] = {}
        if state is None:
            batch.replace_records(held, [])
            RecordMaker(archive, batch, scope).describe_problems(now)
        else:
            first_seen = orjson.loads(memory.states([scope]).get(scope, "{}"))
            records, rows = read_import(state, archive, batch, first_seen, now)
            # The cause may be the file, or the ref or mode that it is now read with.
            batch.replace_records(held, [*records, *superseded(held, records, f"{REPLACED} of")])
            _describe(state, records, len(rows), now, batch)
        batch.states.append(ScopeState(scope, None, orjson.dumps(first_seen).decode()))
    yield batch


def read_import(
    state: Import, archive: Archive, batch: Batch, first_seen: dict[str, str], now: str
) -> tuple[Sequence[Record], Sequence[NamedTuple]]:
    """Its records, and an evaluation's samples or a trace's lines. The batch gets all but the
    records."""
    maker = RecordMaker(archive, batch, state.scope)
    if state.kind == "timings":
        records = list(host_records(state, maker, archive, first_seen, now))
        maker.describe_problems(now)
        return records, ()
    [(file_name, file)] = state.files.items()
    raw = archive.get(file.sha256)
    if state.kind in FORMATS:
        format_, at = format_named(state.kind), datetime.fromisoformat(now)
        sitting = Sitting(state.name, state.name)
        recording = Recording(
            format_, SOURCE, state.scope, sitting, file_name, file.sha256, at, batch
        )
        return recording.records(reading.read(format_, raw, at)), ()
    rows: Sequence[NamedTuple]
    if state.level is None:
        rows, rejected = read_trace(items_in(raw), file.sha256)
        batch.replace("trace_history", state.scope, rows)
    else:
        rows, rejected = read_evaluation(content_of(raw), state.level, file.sha256)
        batch.replace("sample_history", state.scope, rows)
        if file.problems:
            problems = evaluated_problems(maker.index(file.problems.index))
            batch.replace("evaluated_problem_history", state.scope, problems)
    return [
        Record(
            scope=state.scope,
            record_key=f"{state.scope}#{each.place}",
            external_id=f"{state.kind}/{state.name}/{each.place}",
            operation=each.operation,
            raw_sha256=file.sha256,
            reason=each.reason,
            detail=f"{file_name}, {each.detail}",
            implementation=state.name,
        )
        for each in rejected
    ], rows


def _describe(
    state: Import, records: Sequence[Record], other_rows: int, now: str, batch: Batch
) -> None:
    batch.sightings += [Sighting(state.scope, record.external_id) for record in records]
    row = ImportRow(
        kind=state.kind,
        name=state.name,
        level=state.level,
        host=state.host,
        baseline_source=state.baseline_source,
        paths=state.paths,
        records=len(records) + other_rows,
        excluded=sum(record.reason is not None for record in records),
        imported_at=now,
    )
    if state.kind == "eval":
        [file] = state.files.values()
        version = file.problems.description if file.problems else None
        row = row._replace(precision=file.precision, problem_version=version)
    batch.replace("import_history", state.scope, [row])
