"""Steps as they are stored, and as `history` tells them."""

import json
from dataclasses import asdict

import pytest

import kernelrank
from pipelines.cli import history_text
from pipelines.cli.formats import render
from pipelines.etl import steps as pipeline
from tests.support.importer import Importer
from tests.support.literal import Literal
from warehouse.analysis import steps
from warehouse.analysis.history import history
from warehouse.analysis.hosts import find_target
from warehouse.errors import WarehouseError
from warehouse.shareable import shareable

STORED = "SELECT machine, operation, metric, commit, factor, cause FROM steps ORDER BY ALL"


def sha(number):
    return f"c{number:06}"


def csv_file(path, cases, commits=range(12)):
    """`cases` gives a commit's (name, size, time_us, memory_mb) rows."""
    lines = ["commit,date,name,size,time_us,memory_mb"]
    for number in commits:
        lines += [
            ",".join(map(str, (sha(number), f"2025-01-{number + 1:02}", *case)))
            for case in cases(number)
        ]
    path.write_text("\n".join(lines))
    return path


def box(number):
    is_late = number >= 6
    for size in (1, 2, 3, 4):
        yield "gemm", size, size * (20 if is_late else 10), 100
        yield "norm", size, size * (10 if is_late and size == 4 else 5), 100
        yield "scan", size, 7, 150 if number >= 8 else 100
        yield "sort", size, 9, 100
    if number >= 10:
        yield "young", 1, 3, 100


def slowed(number):
    return [(name, 1, 15 if number >= 5 else 10, 1) for name in "abcd"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("history")
    project = Importer(path / "data")
    project.bench(csv_file(path / "box.csv", box), host="box")
    project.bench(csv_file(path / "slowed.csv", slowed), host="slowed")
    return project


@pytest.fixture(scope="module")
def connection(folder):
    with folder.folder.store.read() as connection:
        yield connection


def text_of(answer):
    return " ".join(render(history_text.blocks(answer, 3), "markdown").split())


def test_steps_say_which_kernel_where_and_by_how_much(connection):
    answer = history(connection, "box", None)
    assert [
        (s.operation, s.metric, s.previous_commit, s.commit, s.factor, s.changed_cases, s.cases)
        for s in answer.steps
    ] == [
        ("gemm", "time", sha(5), sha(6), 2, 4, 4),
        ("norm", "time", sha(5), sha(6), pytest.approx(2**0.25, abs=1e-5), 1, 4),
        ("scan", "memory", sha(7), sha(8), 1.5, 4, 4),
    ]
    text = text_of(answer)
    assert text.count(f"{sha(5)}..{sha(6)}") == 1
    assert "| 1.19 | norm in 1 of 4 cases, by 2.00 |" in text
    assert "Too short to search, with under 6 sittings: young." in text


def test_a_commit_that_slows_everything_is_shown(connection):
    answer = history(connection, "slowed", None)
    [shift] = answer.machine_shifts
    assert (answer.steps, shift.commit, shift.factor, len(shift.kernels)) == ([], sha(5), 1.5, 4)
    assert f"| {sha(4)}..{sha(5)} | time | 1.50 |" in text_of(answer)
    assert "no steps" not in text_of(answer)


def test_an_operation_has_its_series(connection):
    answer = history(connection, "box", "scan")
    assert [step.operation for step in answer.steps] == ["scan"]
    memory = next(each for each in answer.series if each.metric == "memory")
    assert [point.value for point in memory.points] == [100] * 8 + [150] * 4
    assert f"| {sha(7)} | 100 MB | | {sha(8)} | 150 MB (step 1.50) |" in text_of(answer)


def test_too_short_a_history_is_not_one_without_steps(connection):
    assert "sort on box has no steps" in text_of(history(connection, "box", "sort"))
    answer = history(connection, "box", "young")
    assert "has 2 sittings, and it takes 6" in answer.cannot_tell
    assert "no steps" not in text_of(answer)


@pytest.mark.parametrize(
    ("host", "operation", "message"),
    [
        ("boxx", None, "Did you mean:\n  box"),
        ("box", "gem", "Did you mean:\n  gemm"),
        ("box:torch", None, "has no implementation 'torch'"),
        (f"box@{sha(3)}", None, "is one sitting. Its history is that of 'box'"),
        ("box@c00000", None, "fits several commits"),
        ("box@beef", None, f"Its newest is {sha(11)}"),
    ],
)
def test_a_wrong_name_is_refused(connection, host, operation, message):
    with pytest.raises(WarehouseError, match=message):
        history(connection, host, operation)


def test_a_commit_may_be_typed_longer_than_it_is_stored(connection):
    target = find_target(connection, f"local/box@{sha(3).upper()}abc:default")
    assert (target.sitting.commit, target.implementation) == (sha(3), "default")


def test_the_command_and_python_agree(folder):
    answer = kernelrank.history("box", "gemm", data_dir=folder.data_dir)
    assert json.loads(folder.invoke("history", "box", "gemm", "--json").stdout) == asdict(answer)
    assert answer.steps[0].commit == sha(6)


@pytest.mark.parametrize(("with_imports", "count"), [(False, 0), (True, 7)])
def test_imports_steps_leave_the_folder_only_when_asked_for(folder, with_imports, count):
    with folder.folder.store.read() as connection, shareable(connection, with_imports=with_imports):
        assert len(connection.execute("FROM stored_steps").fetchall()) == count
        assert len(connection.execute("FROM steps").fetchall()) == count


def test_only_a_changed_history_is_searched_and_a_fault_stops_nothing(
    folder, tmp_path, monkeypatch, caplog
):
    project = Importer.copy_of(folder, tmp_path / "data")
    before, searched = project.rows(STORED), []

    def fail(connection, machine):
        searched.append(machine.name)
        raise ZeroDivisionError

    with monkeypatch.context() as patch:
        patch.setattr(steps, "find_steps", fail)
        project.bench(csv_file(tmp_path / "pr.csv", box, [20]), host="box", pull_request=True)
        assert (searched, project.rows(STORED)) == ([], before)
        project.bench(csv_file(tmp_path / "more.csv", slowed, [12]), host="slowed")
    assert searched == ["slowed"] and "the steps of local/slowed could not be found" in caplog.text
    assert project.rows(STORED) == [row for row in before if row[0] == "box"]
    assert kernelrank.history("slowed", data_dir=project.data_dir).machine_shifts
    pipeline.publish(project.folder)
    assert project.rows(STORED) == before
    whole = project.rows("FROM steps")
    project.rebuild()
    assert project.rows("FROM steps") == whole
    project.remove("slowed")
    assert project.column("SELECT DISTINCT machine FROM step_store") == ["box"]


def public_history(path, times, *, is_placed=True, stamps=None):
    warehouse = Literal(path / "literal.duckdb")
    for number, time in enumerate(times):
        host, stamp = f"ci/{sha(number)}", (stamps or range(60))[number]
        more = {"implementation": "own", "measured_at": f"2026-01-01 10:01:{stamp:02}Z"}
        warehouse.timing(host, time, source="lab", **more)
        sitting = {"source": "lab", "scope": host, "host": host, "machine": "ci"}
        place = number if is_placed else None
        warehouse.add("sitting_history", **sitting, commit=sha(number), commit_position=place)
    warehouse.rows("SELECT 1")
    return warehouse


def test_steps_that_are_not_stored_are_found_on_the_spot(tmp_path):
    warehouse = public_history(tmp_path, [100] * 4 + [200] * 4)
    assert warehouse.rows("FROM steps") == []
    assert [step.commit for step in history(warehouse.connection, "ci", None).steps] == [sha(4)]


def test_commits_of_unknown_order_give_no_answer(tmp_path):
    warehouse = public_history(tmp_path, [100] * 4 + [200] * 4, is_placed=False)
    why = history(warehouse.connection, "lab/ci", None).cannot_tell
    assert "order of the commits is unknown" in why and "ingest --source lab" in why


def test_a_measurement_that_is_carried_over_is_no_new_point(tmp_path):
    warehouse = public_history(tmp_path, [100, 100, 100, 200], stamps=[1, 1, 2, 2])
    assert warehouse.rows("SELECT position FROM series ORDER BY ALL") == [(1,), (3,), (4,)]
