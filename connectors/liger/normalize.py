"""Fold one snapshot of Liger's files into what the warehouse holds, a series at a time."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.confirmation import is_confirmed
from connectors.errors import BadInput
from connectors.journal import Part, Snapshot
from connectors.liger.fetch import CI_HOST
from connectors.liger.records import Origin, add_results
from connectors.liger.results import read_results
from connectors.rows import ScopeState, Sighting, Sitting, Timing

# A series is a scope. Its fingerprint is its file's hash, or RETIRED. Its state is empty, or the
# time since which the file has been missing.
RETIRED = "retired"
BATCH_RECORDS = 8_000


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    for capture in snapshot.captures:
        held = {s: sha256 for s, sha256 in memory.fingerprints().items() if sha256 != RETIRED}
        missing_since = {series: since for series, since in memory.states(held).items() if since}
        missing = {
            series: missing_since.get(series, snapshot.started_at.isoformat())
            for series in sorted(held.keys() - capture.parts.keys())
        }
        waiting = Batch()
        for series in sorted(missing_since.keys() ^ missing.keys()):
            waiting.states.append(ScopeState(series, held[series], missing.get(series, "")))
        latest = max(map(datetime.fromisoformat, missing.values()), default=None)
        if latest and not is_confirmed(latest, snapshot.started_at):
            waiting.fail("missing", capture.scope, _missing_message(list(missing), latest))
            yield waiting
            continue
        yield waiting
        for series in missing:
            yield _retire(series, memory)
        batch = Batch()
        for series, part in capture.parts.items():
            if part.sha256 is None or part.sha256 != held.get(series):
                path = capture.facts["paths"][series]
                _load(series, path, part, snapshot.started_at, archive, memory, batch)
            if len(batch.records) >= BATCH_RECORDS:
                yield batch
                batch = Batch()
        # Also for unchanged files, whose commits an earlier fetch may not have found.
        for host in capture.parts:
            sitting = _sitting(host, capture.facts.get("commits", {}))
            batch.replace("sitting_history", host, [sitting])
        yield batch


def _sitting(host: str, places: Mapping[str, tuple[int, str]]) -> Sitting:
    machine = host.partition("/")[0]
    if named := CI_HOST.fullmatch(host):
        place = places.get(named["commit"], (None, None))
        return Sitting(host, machine, named["commit"], named["release"], *place)
    return Sitting(host, machine)


def _missing_message(series: list[str], since: datetime) -> str:
    # Each deployment of Liger's site deletes the CI results, and a second commit restores them.
    more = f" and of {len(series) - 3} more" if len(series) > 3 else ""
    return (
        f"the file of the series {', '.join(series[:3])}{more} is missing, so nothing was changed. "
        f"Its runs retire if an ingest at least 12 hours after {since:%Y-%m-%d %H:%M} UTC finds "
        "the same."
    )


def _retire(series: str, memory: Memory) -> Batch:
    batch = Batch(states=[ScopeState(series, RETIRED, "")])
    batch.records = [
        record._replace(flags=("retired", *record.flags))
        for record in memory.records(Timing, [series])
        if record.reason is None
    ]
    batch.warn("missing", series, f"the file of the series {series} is gone; its runs are retired")
    return batch


def _load(
    series: str,
    path: str,
    part: Part,
    fetched_at: datetime,
    archive: Archive,
    memory: Memory,
    batch: Batch,
) -> None:
    batch.add_raw_files([part])
    try:
        if part.sha256 is None:
            raise BadInput(part.error)
        results = read_results(archive.get(part.sha256), fetched_at)
        if results.ambiguity:
            raise BadInput(results.ambiguity)
    except BadInput as error:
        batch.fail("unreadable", series, f"{path}: {error}")
        return
    for message in results.warnings:
        batch.warn("drift", series, f"{path}: {message}")
    now = add_results(results, Origin("liger", series, series, path, part.sha256), batch)
    batch.sightings += [Sighting(series, record.external_id) for record in now]
    if series.startswith("ci/") and len(results.versions) > 1:
        cause = f"{path} names {len(results.versions)} versions of Liger, so it is not one sitting"
        now = [_superseded(record, cause) for record in now]
    held = memory.records(Timing, [series])
    current = {record.record_key for record in now}
    gone = [
        _superseded(record, f"{path} no longer has this {record.latency_ms} ms")
        for record in held
        if record.run_digest and record.record_key not in current
    ]
    batch.replace_records(held, [*_with_first_file(now, held), *gone])
    batch.states.append(ScopeState(series, part.sha256, ""))


def _superseded(record: Timing, cause: str) -> Timing:
    return record if record.reason else record._replace(reason="superseded", detail=cause)


def _with_first_file(now: list[Timing], held: list[Timing]) -> Iterator[Timing]:
    """An unchanged row keeps the file that brought it, so that history grows only by changes."""
    brought_by = {record.run_digest: record.raw_sha256 for record in held if record.run_digest}
    for record in now:
        first = brought_by.get(record.run_digest or "")
        yield record._replace(raw_sha256=first) if first else record
