"""Read and validate a user's KernelBench files, before anything is journalled."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

from connectors.errors import BadInput
from connectors.kernelbench.history import PROBLEM_FOLDER
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES, read_problem
from connectors.kernelbench.run_manifests import ProblemFile
from connectors.kernelbench.timing import TimingFile, read_entry
from connectors.local.discovery import find_hosts
from connectors.local.documents import Document
from connectors.local.imports import File, Import, Plan, Problems, fingerprint_of, path_text
from connectors.local.problems import Upstream, Version, checkout_around, checkout_version
from connectors.local.timings import mode_for, timing_file


class Stated(NamedTuple):
    """What the user says of the files, which they do not say themselves."""

    host: str | None = None
    ref: str | None = None
    precision: str | None = None
    mode: str | None = None
    measured_at: str | None = None
    author: str | None = None


@dataclass(frozen=True)
class _Level:
    """Contains the names of that level's problems."""

    number: int

    def __contains__(self, name: object) -> bool:
        return str(name).startswith(f"level{self.number}/")


def evaluation_file(
    path: Path,
    document: Document,
    level: int,
    stated: Stated,
    earlier: File | None,
    upstream: Upstream,
    plan: Plan,
) -> File:
    """Unlike that of timings, an evaluation's version of the problems is never assumed."""
    file, same = _described(document, stated, earlier)
    plan.hold(document.raw)
    names, version = _Level(level), None
    if stated.ref:
        version = upstream.version(names, stated.ref)
        if not version.problems:
            raise BadInput(f"{version.description} has no problems of level {level}")
    elif same and same.problems:
        file.problems = same.problems
    elif checkout := checkout_around(path, path):
        version = checkout_version(checkout, path, names)
    if version and version.problems:
        file.problems = _held(version, {}, plan)
    return file


def _described(
    document: Document, stated: Stated, earlier: File | None
) -> tuple[File, File | None]:
    """The file, and its earlier import if that had the same figures. What is known of those is not
    lost by leaving it unsaid."""
    file = document.file()
    same = earlier if earlier and earlier.fingerprint == file.fingerprint else None
    for name in ("mode", "precision", "measured_at"):
        setattr(file, name, getattr(stated, name) or getattr(same, name, None))
    return file, same


def _held(version: Version, uris: Mapping[tuple[str, str], str], plan: Plan) -> Problems:
    index = {}
    for name, (source, changed, uri) in sorted(version.problems.items()):
        sha256 = None if source is None else plan.hold(source)
        uri = uris.get((name, sha256 or ""), uri or f"local:{PROBLEM_FOLDER}/{name}")
        index[name] = ProblemFile(sha256, uri, changed)
    return Problems(
        index=plan.hold(orjson.dumps(index)),
        fingerprint=fingerprint_of({name: (p.sha256, p.changed) for name, p in index.items()}),
        description=version.description,
        assumed=version.assumed,
        measured_at=version.measured_at,
        commit=version.commit,
    )


def _why_unusable(entries: Mapping[str, object], version: Version | None) -> str | None:
    """None if some entry has figures and, given the version, a problem."""
    faults = []
    for name, value in entries.items():
        try:
            if value is None:
                raise BadInput("the entry is null")
            if isinstance(value, dict) and "error" in value and "mean" not in value:
                raise BadInput("its timing failed")
            read_entry(value, complete=False)
            if version:
                if name not in version.problems:
                    raise BadInput(f"{version.description} has no such problem")
                if (source := version.problems[name].source) is None:
                    raise BadInput(f"the problem is over {MAX_PROBLEM_BYTES:,} bytes")
                read_problem(source)
            return None
        except BadInput as error:
            faults.append((value is None, f"{name}: {error}"))
    if not faults:
        return "it holds no entries"
    return f"nothing in it can be used; {min(faults, key=lambda fault: fault[0])[1]}"


class TimingsPlanner:
    def __init__(
        self, path: Path, stated: Stated, upstream: Upstream, uris: Mapping[tuple[str, str], str]
    ) -> None:
        """`uris` has the address of each public problem, by name and hash."""
        self._path, self._stated, self._upstream, self._uris = path, stated, upstream, uris
        self._plan = Plan()

    def plan(self, current: Mapping[str, Import]) -> Plan:
        """A host keeps the files that earlier imports gave it, unless one is given again."""
        hosts = find_hosts(self._path, self._stated.host, self._plan)
        if self._stated.mode and sum(map(len, hosts.values())) > 1:
            raise BadInput("--mode is one file's mode. Import the files one by one.")
        for name, documents in hosts.items():
            host = Import(kind="timings", name=name, host=name)
            files = dict(current.get(host.scope, host).files)
            read = {path: timing_file(document.content) for path, document in documents.items()}
            # The fullest file tells the version best, and the others follow it where they can.
            for path in sorted(read, key=lambda path: -len(read[path].entries)):
                file_name = path_text(path.name)
                others = [file.problems for key, file in files.items() if key != file_name]
                commits = [each.commit for each in others if each and each.commit]
                if file := self._file(path, documents[path], files.get(file_name), commits):
                    files[file_name] = file
                    self._plan.given.setdefault(host.scope, []).append(file_name)
            if host.scope in self._plan.given:
                host.files = dict(sorted(files.items()))
                self._plan.imports.append(host)
        if not self._plan.imports:
            raise BadInput("\n".join(self._plan.refusals))
        return self._plan

    def _file(
        self, path: Path, document: Document, earlier: File | None, host_commits: list[str]
    ) -> File | None:
        """None for a file that would give no run, and so could only take the place of good ones."""
        file, same = _described(document, self._stated, earlier)
        content = timing_file(document.content)
        timed = {name for name, entry in content.entries.items() if entry is not None}
        if self._refuses(file, content):
            return None
        known = same and same.problems
        if self._stated.ref:
            version = self._upstream.version(timed, self._stated.ref)
        elif checkout := checkout_around(path, self._path):
            version = checkout_version(checkout, path, timed)
        elif known and (known.has_every_name or not known.assumed):
            version, file.problems = None, known
        else:
            version = self._upstream.fitting_version(timed, host_commits)
        if version:
            if self._refuses(file, content, version):
                return None
            file.problems = _held(version, self._uris, self._plan)
            file.problems.has_every_name = timed <= version.problems.keys()
        self._plan.hold(document.raw)
        self._warn_of_form(path, content, file)
        return same if same and same.meaning() == file.meaning() else file

    def _refuses(self, file: File, content: TimingFile, version: Version | None = None) -> bool:
        if cause := _why_unusable(content.entries, version):
            self._plan.refusals.append(f"{file.path}: {cause}.")
        return bool(cause)

    def _warn_of_form(self, path: Path, content: TimingFile, file: File) -> None:
        found = [f"the top-level key {key!r} is no level" for key in content.other_keys]
        if unknown := content.unknown_entry_keys():
            found.append(f"entries have keys that are not read: {', '.join(map(repr, unknown))}")
        if file.mode is None and (
            not path.name.startswith("baseline_time")
            or mode_for(path.name, None).name == "unspecified"
        ):
            found.append(
                f"its name gives no mode, so it is filed as {mode_for(path.name, None).name!r}. "
                "State one with --mode."
            )
        self._plan.warnings += [f"{file.path}: {message}" for message in found]
