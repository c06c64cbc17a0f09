import re

import pytest

from connectors.errors import BadInput
from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.sample_repository import Repository
from tests.support.importer import LOCAL_RUNS, Importer, write
from tests.support.project import Project
from tests.support.upstreams import EAGER, MATMUL, RELU, small_repository, timings

TORCH = "baseline_time_torch.json"
ROWS = """
    SELECT operation, axes['rows'], flags FROM runs JOIN workloads
    USING (source, operation, workload_digest) WHERE source = 'local' ORDER BY ALL
"""


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """Since it was timed, upstream has made ReLU larger and replaced a third problem."""
    folder = tmp_path_factory.mktemp("public")
    repository = small_repository(folder / "upstream")
    gone = "KernelBench/level1/3_Gone.py"
    old = repository.commit("2026-01-02T00:00:00Z", {gone: problem_source(), EAGER: timings(0.6)})
    repository.commit("2026-02-01T00:00:00Z", {RELU: problem_source(rows=512), gone: None})
    project = Project(folder / "data", repository.path)
    assert project.ingest() == []
    project.old_commit = old
    return project


@pytest.fixture
def newcomer(tmp_path):
    return Importer(tmp_path / "data")


def test_own_runs_are_kept_apart_from_a_public_host_of_the_same_name(user, tmp_path):
    ranks = set(user.rows("FROM ranks"))
    write(tmp_path / "hosts/Lab" / TORCH, timings(0.1, 0.2))
    write(tmp_path / "hosts/lab" / TORCH, timings(0.1, 0.2))
    said = user.timings(tmp_path / "hosts", precision="bf16")
    assert user.rows(
        f"SELECT external_id, latency_ns, precision, flags {LOCAL_RUNS} ORDER BY 1"
    ) == [
        (f"{host}/torch/level1/{problem}", latency, "bf16", ["problem_assumed"])
        for host in ("Lab", "lab")
        for problem, latency in (("1_ReLU.py", 100_000), ("2_Matmul.py", 200_000))
    ]
    assert ranks < set(user.rows("FROM ranks"))
    assert user.column("SELECT DISTINCT group_size FROM run_details WHERE source = 'local'") == [1]
    # Only Matmul is the version that the public host timed.
    assert ["torch", "Lab", "1", "0.10"] in [row.split() for row in said.splitlines()]


def test_without_a_ref_the_version_that_fits_is_taken_and_a_ref_is_obeyed(user, public, tmp_path):
    content = timings()
    content["level1"]["3_Gone.py"] = timing_entry(1.0)
    file = write(tmp_path / "Mine" / TORCH, content)
    said = user.timings(file)
    assert f"Problems: KernelBench at {public.old_commit[:12]}, assumed." in said
    assert [row[:2] for row in user.rows(ROWS)] == [
        ("level1/1_ReLU", 256),
        ("level1/2_Matmul", 256),
        ("level1/3_Gone", 256),
    ]
    user.timings(write(file.with_name("baseline_time_other.json"), timings()))
    assert {rows for _, rows, _ in user.rows(ROWS)} == {256}
    user.remove("Mine")
    said = user.timings(file, ref="main")
    assert re.search(r"3_Gone.py: .* is read against \(KernelBench at \w+\)", said)
    assert user.rows(ROWS) == [("level1/1_ReLU", 512, []), ("level1/2_Matmul", 256, [])]
    assert "Unchanged" in user.timings(file)
    user.timings(file, ref=public.old_commit[:12])
    assert user.rows(ROWS) == [
        ("level1/1_ReLU", 256, ["problem_changed"]),
        ("level1/2_Matmul", 256, []),
        ("level1/3_Gone", 256, ["problem_changed"]),
    ]
    before = user.files()
    assert "Unchanged" in user.timings(file)
    result = user.invoke("import", "timings", file, "--ref", "nowhere")
    assert (result.exit_code, "'nowhere'" in result.stderr) == (1, True)
    assert user.files() == before


def test_a_file_that_no_version_fits_is_compared_with_nothing(user, tmp_path):
    content = timings()
    content["level1"]["9_Mine.py"] = timing_entry(1.0)
    said = user.timings(write(tmp_path / "Mine" / TORCH, content))
    assert "no known version has all of the problems" in said and "yours / theirs" not in said


def test_each_entry_loads_or_is_excluded_with_its_cause(user, tmp_path):
    entries = {
        "mean_only": {"mean": 0.123456},
        "other_card": timing_entry(0.5, card="MTT S4000") | {"gpu_type": "MUSA"},
        "reshaped": timing_entry(0.5, card="") | {"num_trials": 100.0},
        "half_a_trial": timing_entry(0.5) | {"num_trials": 0.5},
        "no_trial": timing_entry(0.5) | {"num_trials": 0.0},
        "null": None,
        "error": {"error": "out of memory"},
        "nan": {"mean": float("nan")},
        "negative": {"mean": -1},
        "text": "0.5",
        "decimal_comma": {"mean": "8,71"},
        "microseconds": {"mean": 2000.0},
    }
    for host, entry in entries.items():
        content = {"level": 1, "levels_run": {}, "level1": {"2_Matmul.py": entry}}
        if host not in ("mean_only", "microseconds"):
            content["level1"]["1_ReLU.py"] = timing_entry(0.5)
        write(tmp_path / "hosts" / host / TORCH, content)
    said = user.timings(tmp_path / "hosts")
    matmul = f"{LOCAL_RUNS} AND operation = 'level1/2_Matmul'"
    assert user.rows(f"SELECT host, hardware, latency_ns, ci95_low_ns {matmul} ORDER BY 1") == [
        ("mean_only", None, 123_456, None),
        ("microseconds", None, 2 * 10**9, None),
        ("other_card", "MTT S4000", 500_000, 499_804),
        ("reshaped", None, 500_000, 499_804),
    ]
    assert dict(user.rows("SELECT host, reason FROM exclusions")) == {
        "null": "not_timed",
        "error": "failed",
        "nan": "invalid",
        "half_a_trial": "invalid",
        "no_trial": "invalid",
        "negative": "invalid",
        "text": "invalid",
        "decimal_comma": "invalid",
    }
    for words in ("out of memory", "'level' is no level", "'levels_run' is no", "'gpu_type'"):
        assert words in said
    assert (said.count("check their unit"), "1,000.00" in said) == (1, False)


def test_parts_and_trials_of_a_mode_give_way_to_its_whole_file(user, tmp_path):
    host = tmp_path / "Mine"
    user.timings(write(host / "baseline_time_torch_test.json", timings(0.3, 0.3)))
    user.timings(write(host / TORCH, timings(0.1, None)), replace=True)
    user.timings(write(host / "baseline_time_torch_level1.json", timings(0.2, 0.2)), replace=True)
    assert user.rows(f"SELECT mode, latency_ns {LOCAL_RUNS} ORDER BY operation") == [
        ("torch", 100_000),
        ("torch", 200_000),
    ]
    reasons = "SELECT reason, count(*) FROM exclusions GROUP BY 1 ORDER BY 1"
    assert user.rows(reasons) == [("not_timed", 1), ("superseded", 3)]
    assert user.rows("SELECT records, excluded FROM imports") == [(6, 4)]


def test_a_mode_that_the_name_does_not_give_can_be_stated(user, tmp_path):
    file = write(tmp_path / "Mine/baseline_time.json", timings())
    assert "--mode" in user.timings(file)
    assert user.column(f"SELECT DISTINCT mode {LOCAL_RUNS}") == ["unspecified"]
    user.timings(file, mode="torch-compile-inductor")
    titles = user.column(f"SELECT implementation {LOCAL_RUNS}")
    assert titles == ["torch.compile (inductor)"] * 2


def test_a_changed_file_supersedes_only_the_entries_that_changed(user, tmp_path):
    file = write(tmp_path / "Mine" / TORCH, timings(0.5, 2.0))
    query = f"SELECT latency_ns, run_digest, observed_at {LOCAL_RUNS} ORDER BY operation"
    user.timings(file)
    relu, matmul = user.rows(query)
    assert "Updated" in user.timings(write(file, timings(0.5, 3.0)), replace=True)
    same, newer = user.rows(query)
    assert (same, newer[0], newer[2] > matmul[2]) == (relu, 3_000_000, True)
    assert user.rows("SELECT reason, run_digest FROM exclusions") == [("superseded", matmul[1])]
    user.timings(write(file, timings(0.5, 2.0)), replace=True)
    assert user.rows(query) == [relu, matmul]


def test_a_repeat_changes_nothing_even_after_upstream_has_moved(kb, repository, tmp_path):
    kb.ingest()
    user = Importer.copy_of(kb, tmp_path / "copy")
    file = write(tmp_path / "Mine" / TORCH, timings())
    user.timings(file, precision="fp16")
    repository.commit("2026-03-01T00:00:00Z", {RELU: problem_source(rows=8), EAGER: timings(0.7)})
    user.ingest()
    before = user.files()
    assert "Unchanged" in user.timings(file)
    assert user.files() == before


def test_a_fork_without_git_gives_its_own_problems_to_an_empty_data_folder(newcomer, tmp_path):
    fork = tmp_path / "my fork"
    write(fork / "bench" / RELU, problem_source(rows=7))
    write(fork / "bench" / MATMUL, "def broken(")
    write(fork / "bench/results/timing/A" / TORCH, timings())
    write(fork / "bench/results/timing/old/A" / TORCH, timings())
    write(fork / "bench/results/timing/baseline_time.json", timings())
    write(fork / "elsewhere/B/my_times.json", timings())
    write(fork / "elsewhere/B/baseline_time_cut.json", '{"level1": {')
    write(fork / "runs/config.json", {"level1": {"temperature": 1}})
    with pytest.raises(BadInput, match="--host names one host"):
        newcomer.timings(fork, host="One")
    result = newcomer.invoke("import", "timings", fork)
    assert result.exit_code == 1
    assert "baseline_time_cut.json: not readable as JSON" in result.stderr
    assert "baseline_time.json is in no host's folder" in result.stderr
    assert "unreadable problem: not valid Python" in result.stdout
    assert newcomer.rows(ROWS) == [("level1/1_ReLU", 7, [])] * 3
    assert newcomer.column("SELECT name FROM imports ORDER BY 1") == [
        "B",
        "bench/results/timing/A",
        "bench/results/timing/old/A",
    ]


def test_a_forks_own_level_is_found_in_its_folder(newcomer, tmp_path):
    write(tmp_path / "fork" / RELU, problem_source())
    source = problem_source(rows=9).replace("width)", "width, dtype=DTYPE)")
    write(tmp_path / "fork/KernelBench/tk/1_ReLU.py", source + "DTYPE = torch.bfloat16\n")
    content = {"level_tk": {"1_ReLU.py": timing_entry(0.5)}}
    newcomer.timings(write(tmp_path / "fork/Mine" / TORCH, content))
    assert newcomer.rows(ROWS) == [("level_tk/1_ReLU", 9, [])]
    assert newcomer.column("SELECT dtype FROM tensors") == ["bf16"]


def test_a_committed_file_timed_the_problems_of_its_commit(newcomer, tmp_path):
    fork = Repository(tmp_path / "fork")
    problems = {f"sub/{RELU}": problem_source(rows=7), f"sub/{MATMUL}": problem_source(rows=8)}
    fork.commit("2026-01-01T00:00:00Z", problems | {f"times/Then/{TORCH}": timings()})
    fork.commit("2026-02-01T00:00:00Z", {f"sub/{RELU}": problem_source(rows=70)})
    newcomer.timings(fork.path / "times/Then")
    then = [("level1/1_ReLU", 7, ["problem_changed"]), ("level1/2_Matmul", 8, [])]
    assert newcomer.rows(ROWS) == then
    measured = newcomer.column(f"SELECT DISTINCT measured_at::DATE::VARCHAR {LOCAL_RUNS}")
    assert measured == ["2026-01-01"]
    write(fork.path / "sub" / MATMUL, problem_source(rows=80))
    newcomer.timings(write(fork.path / "times/Then" / TORCH, timings(0.4)), replace=True)
    assert newcomer.rows(ROWS) == [("level1/1_ReLU", 70, []), ("level1/2_Matmul", 80, [])]


def test_upstreams_files_in_a_fork_are_called_copies_and_share_its_workloads(user, public):
    assert "is a copy of upstream's public" in user.timings(
        public.data_dir.with_name("upstream") / EAGER
    )
    workloads = "SELECT workload_digest FROM runs WHERE mode = 'torch' AND source = ? ORDER BY 1"
    assert user.column(workloads, "local") == user.column(workloads, "kernelbench")


def test_without_problems_it_says_what_to_run(newcomer, tmp_path):
    with pytest.raises(BadInput, match="kernelrank ingest --source kernelbench"):
        newcomer.timings(write(tmp_path / "Mine" / TORCH, timings()))
    assert not newcomer.folder.archive.root.exists()


def test_replaced_runs_are_not_counted_as_the_files_exclusions(user, public, tmp_path):
    user.timings(write(tmp_path / "Mine/baseline_time_other.json", timings(0.5, None)))
    file = write(tmp_path / "Mine" / TORCH, timings(0.5, None))
    assert "earlier imports" not in user.timings(file)
    for said in (
        user.timings(file, ref=public.old_commit),
        user.timings(write(file, timings(0.6, None)), ref=public.old_commit, replace=True),
    ):
        assert re.findall(r"\d+ excluded as \w+", said) == ["1 excluded as not_timed"]
        assert re.search(rf"^{TORCH} .* 1 +1$", said, re.MULTILINE)
        assert "Runs of earlier imports that no longer count: 1." in said
        assert "loses" not in said and "GPU" not in said
    details = user.column(
        "SELECT detail FROM exclusions WHERE reason = 'superseded' AND host = 'Mine'"
    )
    assert details == ["a later import replaced or dropped this run of 0.5 ms"] * 2
    assert "earlier imports" not in user.timings(file)


def test_a_comparison_that_is_left_out_says_why(user, tmp_path):
    write(tmp_path / "hosts/Mine" / TORCH, timings())
    write(tmp_path / "hosts/Mine/baseline_time_other.json", timings())
    said = user.timings(tmp_path / "hosts")
    assert "yours / theirs" in said
    assert "No comparison with public hosts for other: none in this data folder" in said


def test_a_key_without_py_is_read_unless_the_level_has_both(user, tmp_path):
    means = {"1_ReLU": 1.0, "2_Matmul": 2.0, "2_Matmul.py": 3.0}
    content = {"level1": {name: timing_entry(mean) for name, mean in means.items()}}
    assert "1 excluded as invalid" in user.timings(write(tmp_path / "Mine" / TORCH, content))
    assert user.rows(f"SELECT external_id, latency_ns {LOCAL_RUNS} ORDER BY 1") == [
        ("Mine/torch/level1/1_ReLU.py", 1_000_000),
        ("Mine/torch/level1/2_Matmul.py", 3_000_000),
    ]
