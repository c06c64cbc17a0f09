"""What holds for every kind of import."""

import json

import dagster as dg
import pytest

from connectors.errors import BadInput
from pipelines.etl import steps
from pipelines.orchestration.instance import open_instance
from pipelines.orchestration.nightly import build_definitions
from tests.connectors.liger.files import csv_text, speed
from tests.support.importer import Importer, line, respellings, result, write
from tests.support.project import NO_SITE, Project
from tests.support.upstreams import Site, small_repository, timings

TABLES = ("runs", "ranks", "exclusions", "changes", "imports", "fast_p", "projections")
OPTIONS = {
    "timings": ["--host", "mine"],
    "eval": ["--level", "1", "--ref", "main", "--host", "Lab", "--name", "mine"],
    "trace": ["--name", "mine"],
}


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("public"), Site()
    site.add_kernel("001_norm", ["L1", "normalization"])
    site.enter(1, 1, 0.008)
    with site.serve() as url:
        project = Project(folder / "data", small_repository(folder / "upstream").path, url)
        assert project.ingest() == []
    return project


@pytest.fixture
def files(tmp_path):
    lines = [line({"rows": rows}, 0.01) for rows in (256, 512, 1024)]
    return {
        "timings": write(tmp_path / "in/baseline_time_torch.json", timings(0.1, None)),
        "eval": write(tmp_path / "in/eval_results.json", {"1": [result(0.25)]}),
        "trace": write(tmp_path / "in/trace.jsonl", lines),
    }


def import_all(user, files):
    return [
        user.timings(files["timings"], host="mine"),
        user.evaluation(files["eval"], "Lab", ref="main"),
        user.trace(files["trace"]),
    ]


def test_imports_are_answered_listed_rebuilt_and_removed(user, files, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")  # or the files' paths would decide the layout
    public_ranks = user.tables("ranks")
    assert user.invoke("import", "list").stdout == "Nothing is imported.\n"
    answers = {"timings": "1 excluded as not_timed", "eval": "fast_p", "trace": "projected rank"}
    for kind, file in files.items():
        done = user.invoke("import", kind, file, *OPTIONS[kind])
        assert (done.exit_code, answers[kind] in done.stdout) == (0, True)
        file.unlink()
    assert not (user.folder.report.exists() or user.folder.dagster_home.exists())
    listed = user.invoke("import", "list").stdout.splitlines()[2:]
    assert [row.split()[:2] for row in listed if row[0].isalpha()] == [
        [kind, "mine"] for kind in sorted(files)
    ]
    as_json = json.loads(user.invoke("import", "list", "--json").stdout)
    assert [row["kind"] for row in as_json] == sorted(files)
    imported = user.tables(*TABLES)
    user.rebuild()
    assert user.tables(*TABLES) == imported

    assert "--kind" in user.invoke("import", "remove", "mine").stderr
    for kind in files:
        assert user.invoke("import", "remove", "mine", "--kind", kind).exit_code == 0
    assert user.invoke("import", "remove", "mine").exit_code == 1
    user.rebuild()
    gone = ("imports", "fast_p", "projections", "exclusions")
    assert user.tables("ranks", *gone) == public_ranks | {name: [] for name in gone}

    graph = build_definitions(user.settings).resolve_asset_graph()
    keys = [dg.AssetKey(["local", step]) for step in ("imports", "manifests", "runs")]
    assert [graph.get(key).parent_keys for key in keys] == [set(), {keys[0]}, {keys[1]}]


def test_the_sensor_shows_imports_in_the_lineage(user, files):
    definitions = build_definitions(user.settings)
    keys = [dg.AssetKey(["local", step]) for step in ("imports", "manifests", "runs")]
    with open_instance(user.folder) as instance:

        def row_counts():
            context = dg.build_sensor_context(instance, definitions=definitions)
            definitions.resolve_sensor_def("follow_folder").evaluate_tick(context)
            records = (instance.fetch_materializations(key, limit=9).records for key in keys)
            return [
                [each.asset_materialization.metadata["dagster/row_count"].value for each in found]
                for found in records
            ]

        assert row_counts() == [[], [], []]
        user.timings(files["timings"], host="mine")
        runs = user.value("SELECT count(*) FROM runs WHERE source = 'local'")
        assert row_counts()[::2] == row_counts()[::2] == [[1], [runs]]
        user.remove("mine")
        assert row_counts()[::2] == [[0, 1], [0, runs]]


def test_a_used_name_takes_more_results_but_loses_none_without_replace(user, tmp_path):
    lines = [line({"rows": rows}, 0.01) for rows in (256, 512)]
    rows = [speed("liger", 0.5), speed("torch", 1.0)]
    contents = {
        "timings": (timings(0.1, None), timings(0.1, 0.2), timings(0.3, 0.2)),
        "eval": ({"1": result(0.2)}, {"1": result(0.2), "2": result(None)}, {"1": result(0.2)}),
        "trace": (lines[:1], lines, lines[1:]),
        "liger": tuple(map(csv_text, (rows[:1], rows, rows[1:]))),
    }
    stated = {"eval": {"ref": "main"}}
    for kind, (first, grown, other) in contents.items():
        file = tmp_path / "mine" / f"baseline_time_{kind}.json"
        import_ = getattr(user, "evaluation" if kind == "eval" else kind)
        import_(write(file, first), **stated.get(kind, {}))
        import_(write(file, grown), **stated.get(kind, {}))
        arguments = "import", kind, write(file, other), *OPTIONS.get(kind, ["--host", "mine"])
        before, refused = user.files(), user.invoke(*arguments)
        assert (refused.exit_code, user.files()) == (1, before), kind
        assert "1 of its 2 results" in refused.stderr and "--replace" in refused.stderr
        assert (user.invoke(*arguments, "--replace").exit_code, user.files() != before) == (0, True)


def test_any_spelling_of_a_file_gives_the_same_result(user, files, tmp_path):
    spellings = {kind: respellings(file) for kind, file in files.items()}

    def respelled(spelling):
        folder = tmp_path / f"saved with {spelling}"
        folder.mkdir(exist_ok=True)
        for kind, file in files.items():
            (folder / file.name).write_bytes(spellings[kind][spelling])
        return {kind: folder / file.name for kind, file in files.items()}

    import_all(user, respelled("utf-16"))
    assert user.rows("SELECT workloads_timed FROM projections") == [(3,)]
    before = user.files()
    for same in [files, *map(respelled, spellings["trace"])]:
        assert all("Unchanged" in said for said in import_all(user, same))
    assert user.files() == before


def test_a_refused_file_names_its_cause_and_leaves_no_trace(user, files, tmp_path):
    before = user.files()
    unreadable = {
        "": "it is empty",
        '{"level1": {"1_ReLU.py": {"mean": 0.': "not readable as JSON",
        "problem,mean\n1,0.5\n": "not readable as JSON",
        "[" * 5000: "not readable as JSON",
        '{"pass@1": 0.5}': "it does not hold",
    }
    for kind, options in OPTIONS.items():
        causes = {files[other]: f"`kernelrank import {other} " for other in files if other != kind}
        for number, (text, cause) in enumerate(unreadable.items()):
            causes[write(tmp_path / f"bad{number}.json", text)] = cause
        for file, cause in causes.items():
            refused = user.invoke("import", kind, file, *options)
            assert refused.exit_code == 1
            assert str(file) in refused.stderr
            assert cause in refused.stderr
    files["timings"].unlink()
    assert "`kernelrank import eval " in user.invoke("import", "timings", tmp_path / "in").stderr
    assert user.invoke("import", "trace", files["trace"], "--name", " ").exit_code == 2
    assert user.files() == before


def test_text_from_a_file_cannot_steer_the_terminal(user, tmp_path):
    steering = "\x1b[2J"
    lines = [line({steering: 1}, 0.1, solution=steering), line({}, 0.1, kernel=steering)]
    done = user.invoke("import", "trace", write(tmp_path / "t", lines), "--name", "x", color=True)
    assert (done.exit_code, steering in done.output, "\\x1b[2J" in done.stdout) == (0, False, True)


def test_a_failing_public_source_does_not_fail_an_import(user, files):
    user.configure(kernelbench_repo="/nonexistent", sol_url=NO_SITE)
    assert len(user.ingest()) == 2
    import_all(user, files)
    assert user.value("SELECT count(*) FROM imports") == 3


def test_a_repeat_completes_an_import_that_stopped_before_publishing(user, files, monkeypatch):
    def stop(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(steps, "publish", stop)
        user.trace(files["trace"])
    assert "projected rank" in user.trace(files["trace"])
    assert user.value("SELECT count(*) FROM ingests WHERE source = 'local'") == 1


def test_the_sample_takes_no_import(tmp_path, files):
    sample = Importer(tmp_path / "sample")
    sample.folder.claim_for_sample()
    with pytest.raises(BadInput, match="invented sample"):
        sample.timings(files["timings"])
