"""Fold one KernelBench snapshot into what the warehouse already holds."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import datetime

from pydantic import BaseModel

from connectors.archive import Archive
from connectors.batch import Batch, Memory
from connectors.doubts import is_confirmed
from connectors.errors import BadInput
from connectors.journal import Capture, Snapshot
from connectors.kernelbench.records import READING, RecordMaker
from connectors.kernelbench.run_manifests import Origin
from connectors.kernelbench.timing import mode_of, read_timing_file
from connectors.rows import Record, ScopeState, Sighting, Timing


class FileState(BaseModel):
    sha256: str
    problem_index: str
    measured_at: str
    observed_at: str
    retired: bool


class State(BaseModel):
    files: dict[str, FileState] = {}
    """The last readable version of each timing file."""
    empty_since: datetime | None = None
    ref: str = "main"
    head: str | None = None
    """The commit that `ref` named when the files were read."""

    def last_observed_at(self) -> str:
        return max(
            (file.observed_at for file in self.files.values() if not file.retired), default=""
        )


def normalize(snapshot: Snapshot, archive: Archive, memory: Memory) -> Iterator[Batch]:
    fingerprints = memory.fingerprints()
    for capture in snapshot.captures:
        scope = capture.scope
        fingerprint = f"{capture.fingerprint()}/{READING}"
        if fingerprint == fingerprints.get(scope):
            continue
        batch = Batch()
        batch.add_raw_files(capture.parts.values())
        state = State.model_validate_json(memory.states([scope]).get(scope, "{}"))
        if _is_believable(capture, state, snapshot.started_at, batch):
            observed_before = state.last_observed_at()
            _take_readable_files(capture, state, archive, batch)
            maker = RecordMaker(archive, batch, scope)
            now = [r for item in state.files.items() for r in _records(*item, maker, archive)]
            held = memory.records(Timing, [scope])
            gone = superseded(held, now, "the timing file no longer has this")
            batch.replace_records(held, [*now, *gone])
            ref, head = snapshot.facts.get("ref", state.ref), snapshot.facts.get("head")
            is_newer = state.last_observed_at() > observed_before
            if message := _retirement(held, now, state, ref, is_newer):
                batch.warn("retired", scope, message)
            state.ref, state.head = ref, head
            maker.describe_problems(snapshot.started_at.isoformat())
        settled = all(notice.level != "failure" for notice in batch.notices)
        batch.states.append(
            ScopeState(scope, fingerprint if settled else None, state.model_dump_json())
        )
        yield batch


def _is_believable(capture: Capture, state: State, now: datetime, batch: Batch) -> bool:
    if not all(facts["retired"] for facts in capture.facts["files"].values()):
        state.empty_since = None
        return True
    if not (state.files or capture.parts):
        batch.fail("empty", capture.scope, "the repository has no timing file in results/timing")
        return False
    state.empty_since = state.empty_since or now
    if is_confirmed(state.empty_since, now) or all(f.retired for f in state.files.values()):
        return True
    batch.fail(
        "empty",
        capture.scope,
        "every timing file is gone; they retire if an ingest at least 12 hours after "
        f"{state.empty_since:%Y-%m-%d %H:%M} UTC finds the same",
    )
    return False


def _take_readable_files(capture: Capture, state: State, archive: Archive, batch: Batch) -> None:
    for path, known in state.files.items():
        # A forced push can take a file out of history altogether.
        known.retired = capture.facts["files"].get(path, {"retired": True})["retired"]
    for path, part in capture.parts.items():
        facts = capture.facts["files"][path]
        try:
            file = read_timing_file(part.content(archive))
            if not file.entries:
                raise BadInput("it holds no entries")
        except BadInput as error:
            # Nobody can mend a deleted file, so it must not fail every night to come.
            report = batch.warn if facts["retired"] else batch.fail
            report("unreadable", capture.scope, f"{path}: {error}")
            continue
        state.files[path] = FileState(sha256=part.sha256, **facts)
        *_, host, file_name = path.split("/")
        prefix = f"{host}/{mode_of(file_name).name}"
        batch.sightings += [Sighting(capture.scope, f"{prefix}/{name}") for name in file.entries]
        for key in file.other_keys:
            batch.warn("drift", capture.scope, f"{path}: the top-level key {key!r} is no level")
        for key in file.unknown_entry_keys():
            batch.warn("drift", capture.scope, f"{path}: entries have the unknown key {key!r}")


def _records(path: str, file: FileState, maker: RecordMaker, archive: Archive) -> Iterator[Timing]:
    *_, host, file_name = path.split("/")
    origin = Origin(
        source="kernelbench",
        host=host,
        timing_host=host,
        file_name=file_name,
        mode=mode_of(file_name),
        observed_at=file.observed_at,
        measured_at=file.measured_at,
        raw_sha256=file.sha256,
    )
    problems = maker.index(file.problem_index)
    for name, value in read_timing_file(archive.get(file.sha256)).entries.items():
        record = maker.record(origin, name, value, problems, complete=True)
        if file.retired:
            record = record._replace(flags=("retired", *record.flags))
        elif name in problems and problems[name].changed:
            record = record._replace(flags=("problem_changed", *record.flags))
        yield record


def superseded(held: Sequence[Record], now: Sequence[Record], cause: str) -> Iterator[Record]:
    """Results that their file no longer holds. An entry that was never timed just goes."""
    current = {record.record_key for record in now}
    for record in held:
        if record.run_digest and record.record_key not in current:
            yield record._replace(reason="superseded", detail=f"{cause} {record.latency_ms} ms")


def _retirement(
    held: list[Timing], now: list[Timing], before: State, ref: str, is_newer: bool
) -> str | None:
    current = {r.record_key for r in held if r.reason is None and "retired" not in r.flags}
    retired = sum(r.record_key in current and "retired" in r.flags for r in now)
    # New timings on the same branch are no surprise.
    replaced = len(current - {r.record_key for r in now}) if ref != before.ref else 0
    effects = [f"retires {retired:,} runs, whose timing files it lacks"] * bool(retired)
    effects += [f"supersedes {replaced:,}{'' if retired else ' runs'}"] * bool(replaced)
    if not effects:
        return None
    message = f"the ref {ref} {', and '.join(effects)}."
    if is_newer:
        # Advice to go back would undo the advice that led here, or pin the nightly to the past.
        message += " It has newer timings than the last ingest. Nothing is lost."
    elif back := before.ref if ref != before.ref else before.head:
        command = f"kernelrank ingest --source kernelbench --kernelbench-ref {shlex.quote(back)}"
        message += f" Nothing is lost. If that was not meant, go back with `{command}`."
    return message
