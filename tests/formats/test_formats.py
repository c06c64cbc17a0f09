"""Data stored by any release opens, whole, in this one; data from a later one is refused."""

import json
import tarfile

import duckdb
import pytest

from connectors import archive
from connectors.kernelbench.sample import problem_source
from pipelines.etl import steps
from pipelines.sources import BY_NAME
from tests.formats.store import answer
from tests.support.importer import Importer, result, write
from tests.support.project import Project
from tests.support.reference import ROOT
from tests.support.renumbering import RenumberingSite
from tests.support.upstreams import MATMUL, RELU
from warehouse import schema

VERSIONS = range(1, max(schema.MIGRATIONS, default=1) + 1)


def unpack(version, folder):
    with tarfile.open(ROOT / f"tests/formats/v{version}.tar.xz") as stored:
        stored.extractall(folder, filter="data")
    return Project(folder / "data"), json.loads((folder / "answers.json").read_text())


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("step", [steps.publish, steps.rebuild])
def test_stored_folder_gives_the_same_answers(version, step, tmp_path):
    project, answers = unpack(version, tmp_path)
    assert project.invoke("show", "submission/3").exit_code == 0
    step(project.folder)
    # So that a release that would misread either refuses it.
    assert project.folder.archive.stated_version() == VERSIONS[-1]
    assert project.value("SELECT format_version FROM warehouse_format") == VERSIONS[-1]
    [fast_p] = (query for query in answers if "FROM fast_p" in query)
    scores = answers.pop(fast_p)
    for query, rows in answers.items():
        assert rows
        # A kind of change that came later adds rows, even to a past that is stored.
        kinds = {row[4] for row in rows} if "FROM changes" in query else None
        given = [row for row in answer(project, query) if not kinds or row[4] in kinds]
        assert given == rows, query
    if version <= 2:
        # Their evaluation names no version of the problems, and has its speedups once it does.
        assert answer(project, fast_p) == []
        write(tmp_path / "fork" / RELU, problem_source())
        write(tmp_path / "fork" / MATMUL, problem_source("x @ x.T"))
        same = write(tmp_path / "fork/e.json", {"1": [result(0.25)]})
        assert "Updated" in Importer(project.data_dir).evaluation(same)
    assert answer(project, fast_p) == scores


@pytest.mark.parametrize("version", VERSIONS)
def test_stored_folder_takes_another_night(version, site, tmp_path):
    unpack(version, tmp_path)
    project = Project(tmp_path / "data", sol_url=site.url)
    site.enter(1, 1, 0.009, id=4, submitted_at="2026-09-01T00:00:00")
    assert project.ingest() == []
    assert project.rows(
        "SELECT external_id, rank FROM ranked_runs WHERE kernel_id = 1 ORDER BY 2"
    ) == [
        ("submission/4", 1),
        ("submission/3", 2),
        ("submission/1", 3),
    ]


def test_a_format_1_folder_that_a_moved_kernel_left_stuck_recovers(tmp_path):
    unpack(1, tmp_path)
    site = RenumberingSite()
    site.add_kernel("001_norm", ["L1", "normalization"])
    for user, latency_ms in ((1, 0.02), (2, 0.005), (1, 0.01)):
        site.enter(1, user, latency_ms, is_disqualified=user == 2)
    site.shown_as[1] = [7]
    with site.serve() as url:
        project = Project(tmp_path / "data", sol_url=url)
        steps.snapshot(project.settings, BY_NAME["sol-execbench"])
        assert project.ingest() == []
    assert project.rows(
        "SELECT external_id, kernel_id FROM runs WHERE source = 'sol-execbench' ORDER BY 1"
    ) == [("submission/1", 7), ("submission/3", 7)]


def test_newer_archive_is_refused(tmp_path):
    project, _ = unpack(1, tmp_path)
    (project.data_dir / "archive/FORMAT").write_text("99\n")
    for command in ("ingest", "rebuild", "status"):
        done = project.invoke(command)
        assert done.exit_code == 1
        assert "format version 99" in done.stderr


def test_newer_warehouse_is_refused_and_left_alone(tmp_path):
    project, _ = unpack(1, tmp_path)
    current = project.folder.store.current
    with duckdb.connect(current) as connection:
        connection.execute("UPDATE warehouse_format SET format_version = 99")
    before = current.read_bytes()
    for command in (["sql", "FROM runs"], ["ingest"], ["rebuild"]):
        done = project.invoke(*command)
        assert done.exit_code == 1
        assert done.stderr.count("format version 99") == 1
    assert current.read_bytes() == before


def test_archive_migrates_step_by_step_and_resumes(tmp_path):
    project, _ = unpack(1, tmp_path)
    root, done = project.data_dir / "archive", []

    def interrupted(root):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        archive.Archive(root, {2: lambda _: done.append(2), 3: interrupted}).prepare()
    archive.Archive(root, {2: lambda _: done.append(2), 3: lambda _: done.append(3)}).prepare()
    assert done == [2, 3]
    assert (root / "FORMAT").read_text() == "3\n"


def test_warehouse_migrates_step_by_step_or_not_at_all(tmp_path):
    project, _ = unpack(1, tmp_path)
    steps_up = {2: "CREATE TABLE two AS SELECT 2 AS n", 3: "CREATE TABLE three AS FROM two"}
    with duckdb.connect(project.folder.store.current) as connection:
        with pytest.raises(duckdb.CatalogException):
            schema.upgrade(connection, steps_up | {3: "FROM nothing"})
        assert schema.stored_version(connection) == 1
        schema.upgrade(connection, steps_up)
        schema.upgrade(connection, steps_up)
        assert schema.stored_version(connection, steps_up) == 3
        assert connection.sql("FROM three").fetchall() == [(2,)]
