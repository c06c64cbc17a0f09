"""What leaves the data folder, beside a folder that has imports, one of them removed."""

import json
import re
import shutil

import pytest

from pipelines.etl import steps
from tests.pipelines.report.pages import embedded
from tests.support.importer import Importer, line, result, write
from tests.support.upstreams import EAGER, Site, small_repository, timings
from warehouse.shareable import shareable


def exported(project, folder, *options, form="jsonl"):
    said = project.invoke("export", folder, "--format", form, *options)
    assert said.exit_code == 0, said.stderr
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def reported(project, out, *options):
    assert project.invoke("report", "--out", out, *options).exit_code == 0
    return out.read_text(encoding="utf-8")


def naming(files, pattern):
    return [name for name, content in files.items() if re.search(pattern, content.decode())]


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    root = tmp_path_factory.mktemp("private") / "a home (of mine)"
    site, repository = Site(), small_repository(root / "upstream")
    site.add_kernel("001_norm", ["L1", "other"])
    site.enter(1, 1, 0.010)
    with site.serve() as url:
        project = Importer(root / "data", repository.path, url)
        assert project.ingest() == []
    project.root = root
    project.export_before = exported(project, root / "before")
    project.report_before = reported(project, root / "before.html")
    checkout = shutil.copytree(repository.path / "KernelBench", root / "my fork/KernelBench").parent
    odd = timings(7.0)
    odd["level1"]["9_Unknown.py"] = odd["level1"]["1_ReLU.py"]
    for host in ("gone-box", "secret-box"):
        write(checkout / "results/timing" / host / "baseline_time_torch.json", odd)
    project.timings(checkout / "results/timing")
    project.timings(write(root / "baseline_time_torch.json", timings(8.0)), host="Lab")
    project.trace(write(root / "gone.jsonl", [line({"rows": 256}, 0.01)]), "gone-trace")
    project.trace(write(root / "t.jsonl", [line({"rows": 256}, 0.01)]), "secret-trace")
    evaluation = write(checkout / "runs/eval_results.json", {"1": [result(0.05)]})
    project.evaluation(evaluation, "secret-box", "secret-eval")
    project.before_removal = project.value("SELECT max(published_at) FROM ingests").isoformat()
    project.remove("gone-box")
    project.remove("gone-trace")
    return project


def test_imports_change_no_byte_of_an_export_or_a_report(mine, tmp_path):
    assert exported(mine, tmp_path / "export") == mine.export_before
    assert reported(mine, tmp_path / "report.html") == mine.report_before
    steps.write_report(mine.folder)
    assert mine.folder.report.read_text(encoding="utf-8") == mine.report_before
    assert "secret" not in mine.folder.store.report_tables.read_text()


def test_no_view_shows_an_import_that_is_not_asked_for(mine):
    tables = "SELECT view_name FROM duckdb_views() WHERE database_name = current_database()"
    with mine.folder.store.read() as connection:
        for with_imports, hidden in ((False, "secret|gone|my fork"), (True, "gone|a home")):
            with shareable(connection, with_imports=with_imports):
                names = [name for (name,) in connection.execute(tables).fetchall()]
                stored = [n for n in names if re.search("_(history|log|store|states)$", n)]
                held = {n: repr(connection.execute(f"FROM {n}").fetchall()) for n in stored}
            assert [name for name, text in held.items() if re.search(hidden, text)] == []
            assert ("secret-box" in held["record_history"]) == with_imports


@pytest.mark.parametrize("is_past", [False, True])
def test_asked_for_they_come_without_removed_ones_or_paths(mine, tmp_path, is_past):
    moment = ["--as-of", mine.before_removal] * is_past
    files = exported(mine, tmp_path, "--source", "local", "--source", "kernelbench", *moment)
    assert naming(files, f"gone|a home|{mine.root.parent.name}") == []
    assert {"runs.jsonl", "changes.jsonl", "manifests.jsonl"} <= {*naming(files, "secret-box")}
    assert naming(files, "secret-trace") and naming(files, "secret-eval")
    runs = [json.loads(row) for row in files["runs.jsonl"].splitlines()]
    assert sorted(run["run_digest"] for run in runs) == mine.column(
        "SELECT run_digest FROM runs WHERE source <> 'sol-execbench' ORDER BY 1"
    )
    stored = {json.loads(row)["digest"] for row in files["manifests.jsonl"].splitlines()}
    assert {run["run_digest"] for run in runs} <= stored
    assert b"the checkout my fork" in files["exclusions.jsonl"]


def test_the_report_shows_them_when_asked(mine, tmp_path):
    tables = embedded(reported(mine, tmp_path / "report.html", "--with-imports"))
    names = {row["name"] for row in tables["own_imports"]}
    assert names == {"secret-box", "secret-trace", "secret-eval", "local/Lab"}
    hosts = {(row["source"], row["host"]) for row in tables["results"] if row["host"]}
    assert hosts == {("kernelbench", "Lab"), ("local", "local/Lab"), ("local", "secret-box")}
    assert not re.search("gone|a home", repr(tables))


def test_a_manifest_that_an_import_brought_first_stays_with_a_public_run(kb, repository, tmp_path):
    kb.ingest()
    user = Importer.copy_of(kb, tmp_path / "mine")
    checkout = repository.path
    problem = checkout / "KernelBench/level1/3_New.py"
    problem.write_text((checkout / "KernelBench/level1/1_ReLU.py").read_text() + "# new\n")
    document = {"level1": {"3_New.py": timings()["level1"]["1_ReLU.py"]}}
    user.timings(write(checkout / "mine/secret-box/baseline_time_torch.json", document))
    repository.commit("2026-02-01T00:00:00Z", {EAGER: document})
    for project in (kb, user):
        assert project.ingest() == []
    without, beside = (exported(p, tmp_path / f"out-{p.data_dir.name}") for p in (kb, user))
    digests = [re.findall(rb'"digest":"(.*?)"', f["manifests.jsonl"]) for f in (without, beside)]
    assert digests[0] == digests[1] and b"3_New" in beside["runs.jsonl"]
    assert naming(beside, "secret") == []


def test_an_import_named_like_a_public_host_is_shown_as_local(mine):
    [(own, digest)] = mine.rows(
        "SELECT external_id, run_digest FROM runs "
        "WHERE source = 'local' AND host = 'Lab' AND operation LIKE '%ReLU'"
    )
    shown = mine.invoke("show", digest).stdout
    assert re.search(r"^Host +local/Lab$", shown, re.MULTILINE) and f"local/{own}" in shown
    assert mine.invoke("show", f"local/{own}").stdout == shown
    assert "local/Lab" in mine.invoke("show", own).stderr
    cited = mine.invoke("cite", digest).stdout
    assert "(local/Lab)" in cited and "result local/Lab/" in cited
    changes = json.loads(mine.invoke("changes", "--since", "2000-01-01", "--json").stdout)
    hosts = {(row["source"], row["host"]) for row in changes["changes"]}
    assert hosts == {("kernelbench", "Lab"), ("sol-execbench", None)}
    rankings = json.loads(mine.invoke("top", "relu", "--all", "--json").stdout)["rankings"]
    assert {row["source"] for each in rankings for row in each["rows"]} == {"kernelbench"}


def test_an_export_replaces_an_earlier_one_whole_and_nothing_else(mine, tmp_path):
    own = {"notes.txt": b"mine", "runs.jsonl": b"made with sql"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    assert naming(exported(mine, tmp_path, "--source", "local", form="csv"), "secret")
    (tmp_path / ".kernelrank-export-a1b2c3d4").mkdir()
    after = exported(mine, tmp_path, form="parquet")
    listed = after["SHA256SUMS"].decode().split()[1::2]
    assert {name: after[name] for name in after.keys() - {*listed, "SHA256SUMS"}} == own


def test_files_that_an_earlier_release_left_unlisted_go_too(mine, tmp_path):
    private = exported(mine, tmp_path / "private", "--source", "local", form="csv")
    folder = tmp_path / "mixed"
    exported(mine, folder, form="parquet")
    for name in private:
        if name.endswith(".csv"):
            (folder / name).write_bytes(private[name])
    assert exported(mine, folder) == mine.export_before


@pytest.mark.parametrize("name", ["runs.csv", "SHA256SUMS", "EXPORT.json"])
def test_a_file_of_the_user_s_is_not_overwritten(mine, tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused = mine.invoke("export", tmp_path, "--format", "csv")
    assert refused.exit_code == 1 and str(tmp_path / name) in refused.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}
