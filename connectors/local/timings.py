"""A host's timing files as records: one run for each mode and problem."""

import re
from collections.abc import Iterator
from typing import Any

from connectors.archive import Archive
from connectors.conventions import one_spelling
from connectors.kernelbench.records import RecordMaker
from connectors.kernelbench.run_manifests import Origin
from connectors.kernelbench.timing import KNOWN_MODES, Mode, TimingFile, is_level, mode_of
from connectors.local.documents import content_of
from connectors.local.imports import SOURCE, File, Import, fingerprint_of
from connectors.rows import Timing

# What scripts add for a part of the benchmark, and file managers for a copy.
NO_MODE = re.compile(r"(_test|_level_?\d+| \(\d+\)|[ _]copy( \d+)?)+(?=\.json$)", re.IGNORECASE)
REPLACED = "a later import replaced or dropped this run"
"""Opens the detail of an exclusion that is no entry of the host's current files."""


def timing_file(document: dict[str, Any]) -> TimingFile:
    return TimingFile({k: _by_file_name(v) if is_level(k, v) else v for k, v in document.items()})


def _by_file_name(entries: dict[str, Any]) -> dict[str, Any]:
    """19_ReLU means 19_ReLU.py, unless the level has that key too."""
    bare = {key for key in entries if not key.endswith(".py") and f"{key}.py" not in entries}
    return {f"{key}.py" if key in bare else key: entry for key, entry in entries.items()}


def mode_for(file_name: str, stated: str | None) -> Mode:
    mode = mode_of(NO_MODE.sub("", file_name) if stated is None else stated)
    # So that a mode spelled as the tables spell it is that mode, and not its namesake.
    return next((known for known in KNOWN_MODES.values() if known.name == mode.name), mode)


def host_records(
    host: Import, maker: RecordMaker, archive: Archive, first_seen: dict[str, str], now: str
) -> Iterator[Timing]:
    """`first_seen` gains each entry that is new, so that it keeps its observedAt until the user
    states another."""
    counted: dict[str, str] = {}
    entries = {
        name: timing_file(content_of(archive.get(file.sha256))).entries
        for name, file in host.files.items()
    }
    _respell_cards([entry for each in entries.values() for entry in each.values()])
    for file_name in sorted(host.files, key=_precedence):
        file, own = host.files[file_name], entries[file_name]
        for record in _file_records(host.name, file_name, file, maker, own, first_seen, now):
            if record.reason is None:
                winner = counted.setdefault(record.external_id, file_name)
                if winner != file_name:
                    detail = (
                        f"{host.name}/{file_name}, {record.operation}.py: the entry of the same "
                        f"mode in {winner} counts instead of this {record.latency_ms} ms"
                    )
                    record = record._replace(reason="superseded", detail=detail)
            yield record


def _respell_cards(entries: list[Any]) -> None:
    named = [e for e in entries if isinstance(e, dict) and isinstance(e.get("hardware"), str)]
    usual = one_spelling(entry["hardware"] for entry in named)
    for entry in named:
        entry["hardware"] = usual.get(entry["hardware"], entry["hardware"])


def _precedence(file_name: str) -> tuple[bool, bool, str]:
    """The whole file, then its parts, then trial runs, in whatever order they were imported."""
    suffix = found[0].lower() if (found := NO_MODE.search(file_name)) else ""
    return "test" in suffix, bool(suffix), file_name


def _file_records(
    host: str,
    file_name: str,
    file: File,
    maker: RecordMaker,
    entries: dict[str, Any],
    first_seen: dict[str, str],
    now: str,
) -> Iterator[Timing]:
    problems = maker.index(file.problems.index) if file.problems else {}
    mode = mode_for(file_name, file.mode)
    for name, value in entries.items():
        entry = fingerprint_of([file_name, name, value])[:20]
        first_seen[entry] = file.measured_at or first_seen.get(entry, now)
        origin = Origin(
            source=SOURCE,
            host=host,
            timing_host=f"{SOURCE}/{host}",
            file_name=file_name,
            mode=mode,
            observed_at=first_seen[entry],
            measured_at=file.measured_at or (file.problems.measured_at if file.problems else None),
            raw_sha256=file.sha256,
            precision=file.precision,
        )
        record = maker.record(origin, name, value, problems, complete=False)
        if file.problems and name not in problems and record.reason == "invalid":
            record = record._replace(detail=f"{record.detail} ({file.problems.label})")
        elif file.problems and record.reason is None:
            flags = ["problem_assumed"] * file.problems.assumed
            flags += ["problem_changed"] * problems[name].changed
            record = record._replace(flags=(*flags, *record.flags))
        yield record
