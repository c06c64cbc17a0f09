"""Read and validate a user's timing files, before anything is journalled."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import orjson

from connectors.errors import BadInput
from connectors.kernelbench.history import PROBLEM_FOLDER
from connectors.kernelbench.run_manifests import ProblemFile
from connectors.kernelbench.timing import KNOWN_ENTRY_KEYS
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
            for path, document in documents.items():
                file_name = path_text(path.name)
                files[file_name] = self._file(path, document, files.get(file_name))
                self._plan.given.setdefault(host.scope, []).append(file_name)
            host.files = dict(sorted(files.items()))
            self._plan.imports.append(host)
        return self._plan

    def _file(self, path: Path, document: Document, earlier: File | None) -> File:
        file = File(
            path=document.path,
            sha256=self._plan.hold(document.raw),
            fingerprint=fingerprint_of(document.content),
            mode=self._stated.mode,
            precision=self._stated.precision,
        )
        same = earlier if earlier and earlier.fingerprint == file.fingerprint else None
        # What is known of the same figures is not lost by leaving it unsaid.
        if same:
            file.mode, file.precision = file.mode or same.mode, file.precision or same.precision
        self._warn_of_form(path, document, file)
        entries = timing_file(document.content).entries()
        timed = {name for name, entry in entries if entry is not None}
        checkout = None if self._stated.ref else checkout_around(path, self._path)
        if checkout:
            file.problems = self._hold(checkout_version(checkout, path, timed), timed, file)
        elif same and not self._stated.ref:
            file.problems = same.problems
        elif timed:
            file.problems = self._hold(self._upstream.version(timed, self._stated.ref), timed, file)
        return same if same and same.meaning() == file.meaning() else file

    def _hold(self, version: Version, timed: set[str], file: File) -> Problems:
        if unknown := sorted(timed - version.problems.keys()):
            self._plan.warnings.append(
                f"{file.path}: {version.description} lacks {len(unknown)} of its problems, such "
                f"as {unknown[0]}. They are excluded, and the others may have been timed in "
                f"another version too.{self._upstream.hint(timed, len(version.problems))}"
            )
        index = {}
        for name, (source, changed, uri) in sorted(version.problems.items()):
            sha256 = None if source is None else self._plan.hold(source)
            uri = self._uris.get((name, sha256 or ""), uri or f"local:{PROBLEM_FOLDER}/{name}")
            index[name] = ProblemFile(sha256, uri, changed)
        return Problems(
            index=self._plan.hold(orjson.dumps(index)),
            fingerprint=fingerprint_of({name: (p.sha256, p.changed) for name, p in index.items()}),
            description=version.description,
            assumed=version.assumed,
            has_every_name=not unknown,
            measured_at=version.measured_at,
        )

    def _warn_of_form(self, path: Path, document: Document, file: File) -> None:
        content = timing_file(document.content)
        entries = [entry for _, entry in content.entries()]
        keys = {key for entry in entries if isinstance(entry, dict) for key in entry}
        found = [f"the top-level key {key!r} is no level" for key in content.other_keys]
        if unknown := sorted(keys - KNOWN_ENTRY_KEYS - {"error"}):
            found.append(f"entries have keys that are not read: {', '.join(map(repr, unknown))}")
        if not entries:
            found.append("it holds no entries")
        if file.mode is None and (
            not path.name.startswith("baseline_time")
            or mode_for(path.name, None).name == "unspecified"
        ):
            found.append(
                f"its name gives no mode, so it is filed as {mode_for(path.name, None).name!r}. "
                "State one with --mode."
            )
        self._plan.warnings += [f"{file.path}: {message}" for message in found]
