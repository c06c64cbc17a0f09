"""Store a small data folder in this release's format: python -m tests.formats.store

Run it once for each new format version, and never again for an old one.
"""

import contextlib
import json
import shutil
import tarfile
import tempfile
from datetime import timedelta
from pathlib import Path

import time_machine

from pipelines.etl import steps
from pipelines.etl.backup import back_up, restore
from tests.support.databases import DATABASES
from tests.support.importer import line, result, write
from tests.support.project import Project
from tests.support.upstreams import COMPILED, EAGER, Site, small_repository, timings
from warehouse.schema import FORMAT_VERSION

VIEWS = (
    "all_runs all_ranks manifests exclusions changes operations workloads sittings boards fast_p "
    "projections series rates"
)


def unpack(version, folder):
    with tarfile.open(Path(__file__).with_name(f"v{version}.tar.xz")) as stored:
        stored.extractall(folder, filter="data")
    return Project(folder / "data"), json.loads((folder / "answers.json").read_text())


def answer(project, query):
    return json.loads(json.dumps(project.rows(query), default=str))


def live_two_nights(folder):
    repository, site = small_repository(folder / "upstream"), Site()
    site.add_kernel("001_norm", ["L1", "normalization"])
    with site.serve() as url:
        project = Project(folder / "data", repository.path, url)
        project.configure(kernelbench_ref="main")  # whatever the environment says
        site.enter(1, 1, 0.02)
        doomed = site.enter(1, 2, 0.005)
        project.ingest()
        site.enter(1, 1, 0.01)
        doomed["is_disqualified"] = True
        repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4), COMPILED: None})
        project.ingest()
        add_what_format_3_stores(project, repository, folder)
    lines = [line({"rows": rows}, 0.01) for rows in (256, 512, 1024)]
    evaluation = write(folder / "e.json", {"1": [result(0.25)]})
    for arguments in (
        ["timings", write(folder / "Mine/baseline_time_torch.json", timings()), "--ref=main"],
        ["eval", evaluation, "--level=1", "--host=Mine", "--ref=main"],
        ["trace", write(folder / "trace.jsonl", lines)],
    ):
        name = [] if arguments[0] == "timings" else ["--name=mine"]
        assert project.invoke("import", *arguments, *name).exit_code == 0
    add_what_format_4_stores(project, folder)
    return project


def add_what_format_4_stores(project, folder):
    """Sittings: many from one file, one that is timed again, a pull request's, and a rate."""
    rows = (f"c0ffee{day},2026-01-0{day},add,8,{10 * (1 + day // 5)},4\n" for day in range(1, 9))
    for text, *options in (
        ["commit,date,name,n,time_us,memory_mb\n" + "".join(rows)],
        ["name,n,time_us\nadd,8,20.1\n", "--commit=c0ffee8"],
        ["name,n,time_us\nadd,8,50\n", "--commit=c0ffee9", "--pull-request"],
        ["N,Triton (GB/s)\n128,200\n", "--commit=c0ffee8"],
    ):
        file = write(folder / "copy.csv", text)
        assert project.invoke("import", "bench", file, "--host=box", *options).exit_code == 0
    assert project.column('SELECT "commit" FROM steps') == ["c0ffee5"]


def add_what_format_3_stores(project, repository, folder):
    """A merge, a corrected clock, an accepted loss and a mass loss that is held."""
    back_up(project.folder, str(folder / "copy"))
    shutil.rmtree(project.data_dir)
    with time_machine.travel(timedelta(days=365)):
        project.ingest()
    project.ingest()
    restore(project.folder, str(folder / "copy"))
    project.ingest()
    project.folder.journal.sealed("sol-execbench")[-1].path.write_bytes(b"")
    steps.rebuild(project.folder, accept_loss=True)
    emptied = timings(None, {"error": "out of memory"})
    repository.commit("2026-03-01T00:00:00Z", {EAGER: emptied, COMPILED: timings(0.125, 1.0)})
    failures = project.ingest()
    assert not failures, failures
    publications = project.folder.journal.publications()
    assert publications.redated() and publications.accepted_losses()
    assert project.rows("FROM held_losses")


def answers(project):
    """Queries that name their columns, since later releases may add others."""
    times = project.column("SELECT DISTINCT published_at FROM ingests ORDER BY 1")
    past = [f"{name}_as_of('{at}')" for at in times[:2] for name in ("all_runs", "all_ranks")]
    queries = []
    for name in (*VIEWS.split(), *past):
        columns = ", ".join(f'"{column}"' for column, *_ in project.rows(f"DESCRIBE FROM {name}"))
        queries.append(f"SELECT {columns} FROM {name} ORDER BY ALL")
    return {query: answer(project, query) for query in queries}


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    DATABASES.is_plain = True
    target = Path(__file__).with_name(f"v{FORMAT_VERSION}.tar.xz")
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        project = live_two_nights(Path(name))
        Path("answers.json").write_text(json.dumps(answers(project)))
        with tarfile.open(target, "x:xz") as stored:
            for path in ("answers.json", "data/archive", "data/warehouse/current.duckdb"):
                stored.add(path, filter=anonymous)


if __name__ == "__main__":
    main()
