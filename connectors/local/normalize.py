"""Replace what the warehouse holds of an import with the state that the journal gives it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, cast

import orjson
from more_itertools import map_reduce

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.conventions import instant
from connectors.formats import FORMATS
from connectors.journal import Snapshot
from connectors.kernelbench.normalize import superseded
from connectors.kernelbench.records import RecordMaker
from connectors.local.bench.merging import Merger
from connectors.local.documents import SHEETS, content_of, items_in
from connectors.local.evaluation import evaluated_problems, read_evaluation
from connectors.local.imports import SOURCE, Import, SittingState, import_in
from connectors.local.rows import ImportRow
from connectors.local.timings import REPLACED, host_records
from connectors.local.trace import read_trace
from connectors.measurements import format_named, reading
from connectors.measurements.records import FileRows, Rate, Recording
from connectors.rows import Record, ScopeState, Sighting, Sitting, Timing

BATCH_RECORDS = 20_000
_TABLES = (
    "import_history",
    "sample_history",
    "evaluated_problem_history",
    "trace_history",
    "untimed_memory_history",
    "sitting_history",
    "rate_history",
    *(table for table, _ in SHEETS.values()),
)


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    now = instant(snapshot.started_at)
    states = {capture.scope: import_in(capture) for capture in snapshot.captures}
    held, seen, merger = _held_records(states, memory), memory.states(states), Merger(archive.get)
    batch = Batch()
    for message in snapshot.facts.get("warnings", ()):
        batch.warn("import", SOURCE, message)
    for capture in snapshot.captures:
        if len(batch.sightings) >= BATCH_RECORDS:
            yield batch
            batch = Batch()
        scope, state = capture.scope, states[capture.scope]
        batch.add_raw_files(capture.parts.values())
        for table in _TABLES:
            batch.replace(table, scope, [])
        before = held.pop(scope, [])
        first_seen: dict[str, str] = {}
        if state is None:
            batch.replace_records(before, [])
            RecordMaker(archive, batch, scope).describe_problems(now)
        else:
            first_seen = orjson.loads(seen.get(scope, "{}"))
            records, rows = (
                _read_sitting(state, state.sitting, merger, batch)
                if state.sitting
                else read_import(state, archive, batch, first_seen, now)
            )
            # The cause may be the file, or the ref or mode that it is now read with.
            gone = superseded(before, records, f"{REPLACED} of")
            batch.replace_records(before, [*records, *gone])
            _describe(state, records, len(rows), now, batch)
        batch.states.append(ScopeState(scope, None, orjson.dumps(first_seen).decode()))
    yield batch


def _held_records(states: Mapping[str, Import | None], memory: Memory) -> dict[str, list[Record]]:
    # An evaluation's or a trace's records are only its rejected lines, which have no host.
    hostless = {scope for scope, s in states.items() if s and s.kind in ("eval", "trace")}
    held = memory.records(Record, hostless) + memory.records(Timing, states.keys() - hostless)
    return map_reduce(held, lambda record: record.scope)


def _read_sitting(
    state: Import, stated: SittingState, merger: Merger, batch: Batch
) -> tuple[Sequence[Record], Sequence[NamedTuple]]:
    """Its records and its rates."""
    sitting = Sitting(state.name, state.name, sitting_id=state.full_name, **stated.columns())
    files = merger.merge(state.files.values())
    for file in state.files.values():
        if missing := merger.missing_groups(file):
            message = (
                f"{state.full_name} lacks results: this release no longer finds the rows "
                f"{missing[0]!r} in {file.path}. Remove the sitting, and import its files again."
            )
            batch.warn("unread", state.scope, message)
    records = Recording(SOURCE, state.scope, sitting, batch).records(*files)
    rates = cast(Sequence[Rate], batch.replacements["rate_history"][state.scope])
    batch.sightings += [Sighting(state.scope, rate.external_id) for rate in rates]
    return records, rates


def read_import(
    state: Import, archive: Archive, batch: Batch, first_seen: dict[str, str], now: str
) -> tuple[Sequence[Record], Sequence[NamedTuple]]:
    """Its records, and an evaluation's samples, a trace's lines or a sheet's rows. The batch
    gets all but the records."""
    maker = RecordMaker(archive, batch, state.scope)
    if state.kind == "timings":
        records = list(host_records(state, maker, archive, first_seen, now))
        maker.describe_problems(now)
        return records, ()
    [(file_name, file)] = state.files.items()
    raw = archive.get(file.sha256)
    if state.kind in FORMATS:
        format_, at = format_named(state.kind), datetime.fromisoformat(now)
        recording = Recording(SOURCE, state.scope, Sitting(state.name, state.name), batch)
        read = FileRows(format_, file_name, file.sha256, at, reading.read(format_, raw, at))
        return recording.records(read), ()
    rows: Sequence[NamedTuple]
    if state.kind in SHEETS:
        table, read_sheet = SHEETS[state.kind]
        batch.replace(table, state.scope, rows := read_sheet(raw))
        return (), rows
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
        author=state.author,
    )
    if state.kind == "eval":
        [file] = state.files.values()
        version = file.problems.description if file.problems else None
        row = row._replace(precision=file.precision, problem_version=version)
    batch.replace("import_history", state.scope, [row])
