"""Import a named set of results, and remove imports, as plain functions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from connectors import kernelbench, sol_execbench
from connectors.archive import Damaged
from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.git import Clone
from connectors.kernelbench.records import READING
from connectors.local.authors import author_of
from connectors.local.bench.naming import sitting_named
from connectors.local.documents import Document, read_document
from connectors.local.evaluation import read_evaluation
from connectors.local.imports import (
    BENCH,
    SOURCE,
    File,
    Import,
    Plan,
    current_imports,
    path_text,
    record_removals,
    unfinished_imports,
)
from connectors.local.planning import Stated, TimingsPlanner, evaluation_file
from connectors.local.problems import Upstream
from connectors.local.replacing import refuse_losses
from connectors.local.rows import Rejected, SampleRow
from connectors.local.trace import read_trace
from pipelines.etl import steps
from pipelines.etl.folder import DataFolder
from pipelines.etl.import_publishing import (
    absolute_path,
    import_turn,
    publish_imports,
    publish_recorded,
    refuse_mixing,
)
from pipelines.etl.own_shapes import fit
from pipelines.sources import KERNELBENCH_CLONE
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

PUBLIC = kernelbench.CONNECTOR.source
HOST_KINDS = ("timings", "liger")


class Standing(NamedTuple):
    """The imported runs, and the scores that rest on them."""

    runs: Sequence[dict[str, Any]] = ()
    scores: Sequence[dict[str, Any]] = ()

    @classmethod
    def read(cls, connection: Connection) -> "Standing":
        # Scores are slow to plan, even where there are none.
        scored = connection.execute("FROM imports WHERE baseline_source = ?", [SOURCE]).fetchall()
        asked = cls._fields if scored else ["runs"]
        return cls(*(rows_as_dicts(connection, statement(f"import_own_{n}")) for n in asked))


class Outcome(NamedTuple):
    plan: Plan
    changed: list[Import]
    earlier: Mapping[str, Import] = {}
    """By scope, every import as it was before."""
    before: Standing = Standing()
    """As it stood before an import of a host's runs."""


def import_timings(
    folder: DataFolder, path: Path, stated: Stated, *, replace: bool = False
) -> Outcome:
    path = absolute_path(path)
    with import_turn(folder), Clone(folder.path / KERNELBENCH_CLONE) as clone:
        uris = {(name, sha256): uri for name, sha256, uri in _rows(folder, "public_problems")}
        planner = TimingsPlanner(path, stated, Upstream(clone, _today(folder)), uris)
        plan = planner.plan(current_imports(folder.journal))
        return _carry_out(folder, path, plan, replace, stated.author)


def import_evaluation(
    folder: DataFolder,
    path: Path,
    level: int,
    host: str | None,
    name: str,
    ref: str | None = None,
    precision: str | None = None,
    *,
    replace: bool = False,
    author: str | None = None,
) -> Outcome:
    path, plan = absolute_path(path / "eval_results.json" if path.is_dir() else path), Plan()
    document = read_document(path, "eval")
    samples, rejected = read_evaluation(document.content, level, "")
    _require_readable(document, samples, rejected)
    with import_turn(folder), Clone(folder.path / KERNELBENCH_CLONE) as clone:
        held = Import(kind="eval", name=name, level=level)
        earlier = current_imports(folder.journal).get(held.scope, held)
        stated, upstream = Stated(ref=ref, precision=precision), Upstream(clone, _today(folder))
        was = next(iter(earlier.files.values()), None)
        file = evaluation_file(path, document, level, stated, was, upstream, plan)
        held.baseline_source, held.host = (
            _fitting_host(folder, level, file, samples, earlier, plan)
            if host is None
            else _named_host(folder, host)
        )
        held.files = {path_text(path.name): file}
        plan.imports.append(held)
        return _carry_out(folder, path, plan, replace, author)


def import_file(
    folder: DataFolder,
    kind: str,
    path: Path,
    name: str | None = None,
    *,
    replace: bool = False,
    author: str | None = None,
) -> Outcome:
    """A trace, Liger's results or a sheet, as all that the name holds. That is the file's own
    unless one is given."""
    path = absolute_path(path)
    document, file_name = read_document(path, kind), path_text(path.name)
    plan = Plan(warnings=[f"{document.path}: {message}" for message in document.warnings])
    if kind == "trace":
        _require_readable(document, *read_trace(document.content, ""))
    with import_turn(folder):
        if kind == "trace":
            _require_kernels(folder)
        elif kind == "shapes":
            _refuse_misfits(folder, document)
        held = Import(kind=kind, name=name or file_name, files={file_name: document.file()})
        held.host = name if kind in HOST_KINDS else None
        plan.hold(document.raw)
        plan.imports.append(held)
        return _carry_out(folder, path, plan, replace, author)


def remove(folder: DataFolder, name: str, kind: str | None, level: int | None) -> Outcome:
    """Without a level, every level of an evaluation goes."""
    with import_turn(folder):
        current = (unfinished_imports(folder.journal) | current_imports(folder.journal)).values()
        named = [
            held
            for held in current
            if name in (held.name, f"{SOURCE}/{held.name}")
            and kind in (None, held.kind)
            and level in (None, held.level)
        ]
        # A name goes before a label that is spelled alike.
        named = [held for held in named if held.name == name] or named
        named = named or sitting_named(name, current if kind in (None, BENCH) else ())
        if not named:
            raise BadInput(f"no such import is called {name!r}. `kernelrank import list` has all.")
        if len(kinds := sorted({held.kind for held in named})) > 1:
            raise BadInput(f"{name!r} names imports of {' and '.join(kinds)}. Choose with --kind.")
        plan = Plan()
        plan.warnings = [
            f"{held.label} has no baselines until {name} is imported again"
            for held in current
            if kinds == ["timings"] and (held.baseline_source, held.host) == (SOURCE, named[0].name)
        ]
        publish_recorded(folder, lambda journal: record_removals(journal, named))
        if folder.report.exists():  # one that release 0.1 wrote shows imports
            steps.write_report(folder)
        return Outcome(plan, named)


def _rows(folder: DataFolder, name: str, *parameters: object) -> list[tuple[Any, ...]]:
    if not folder.store.current.exists():
        return []
    with folder.store.read() as connection:
        return connection.execute(statement(f"import_{name}"), parameters).fetchall()


def _standing(folder: DataFolder) -> Standing:
    if not folder.store.current.exists():
        return Standing()
    with folder.store.read() as connection:
        return Standing.read(connection)


def _today(folder: DataFolder) -> str | None:
    """The commit that the newest ingest of KernelBench read."""
    for file in reversed(folder.journal.sealed(PUBLIC)):
        with suppress(Damaged, KeyError):
            return str(folder.journal.read(file).facts["head"])
    return None


def _require_readable(document: Document, rows: Sequence[object], faults: list[Rejected]) -> None:
    if not rows:
        raise BadInput(f"{document.path}: nothing in it can be read; {faults[0].detail}")


def _require_kernels(folder: DataFolder) -> None:
    if not _rows(folder, "kernel_names"):
        raise BadInput(
            f"a trace is scored against the leaderboard's kernels, and {folder.path} has none. "
            f"Run `kernelrank ingest --source {sol_execbench.CONNECTOR.source}` first."
        )


def _refuse_misfits(folder: DataFolder, rules: Document) -> None:
    if not folder.store.current.exists():
        return
    with folder.store.read() as connection:
        for rule, shapes, faults in fit(connection, rules.content):
            if faults and not shapes:
                row = f"row {rule.position + 1}, of {rule.operation!r:.60}"
                raise BadInput(f"{rules.path}: {row}: {faults[0]}")


def _named_host(folder: DataFolder, asked: str) -> tuple[str, str]:
    """The source and name of the host. The user's own goes before a public one of the same name."""
    hosts = _rows(folder, "baseline_hosts")
    for source, host, _ in hosts:
        if asked in (host, f"{source}/{host}"):
            return source, host
    others = ", ".join(label for *_, label in hosts)
    raise BadInput(
        f"no host with KernelBench timings is called {asked!r}. "
        + (f"These are: {others}. " if others else "Run `kernelrank ingest` for the public hosts. ")
        + "Add your own with `kernelrank import timings`, or leave --host out."
    )


def _fitting_host(
    folder: DataFolder,
    level: int,
    file: File,
    samples: Sequence[SampleRow],
    earlier: Import,
    plan: Plan,
) -> tuple[str | None, str | None]:
    """The only host that fits, or else the earlier import's. It is chosen once, so that a later
    night cannot move the scores to another."""
    fitting = []
    if file.problems:
        index = file.problems.index
        problems = orjson.loads(plan.contents.get(index) or folder.archive.get(index)).values()
        hashes = [problem["sha256"] for problem in problems]
        cards = list({sample.hardware for sample in samples} - {None})
        fitting = _rows(folder, "fitting_hosts", level, hashes, cards, file.precision)
    return fitting[0] if len(fitting) == 1 else (earlier.baseline_source, earlier.host)


def _carry_out(
    folder: DataFolder, path: Path, plan: Plan, replace: bool, author: str | None
) -> Outcome:
    current = current_imports(folder.journal)
    for held in plan.imports:
        refuse_mixing(held.kind, held.name, current)
        held.reading, held.author = READING, author_of(held, author, current.values())
    if not replace:
        refuse_losses(plan, current, folder.archive, instant(datetime.now(UTC)))
    changed = [held for held in plan.imports if not held.repeats(current.get(held.scope))]
    before = _standing(folder) if plan.imports[0].kind in HOST_KINDS else Standing()
    publish_imports(folder, path, plan, changed)
    return Outcome(plan, changed, current, before)
