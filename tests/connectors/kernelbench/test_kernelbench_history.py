"""What becomes of a KernelBench timing as the repository moves on."""

import hashlib
from datetime import UTC, datetime

from git import Repo

from connectors.kernelbench.sample import problem_source
from connectors.sample_repository import Repository
from tests.support.project import Project
from tests.support.stories import after
from tests.support.upstreams import COMPILED, EAGER, MATMUL, RELU, timings

JANUARY, FEBRUARY, MARCH, APRIL = (datetime(2026, month, 1, tzinfo=UTC) for month in (1, 2, 3, 4))
EAGER_RELU, EAGER_MATMUL = "Lab/torch/level1/1_ReLU.py", "Lab/torch/level1/2_Matmul.py"
COMPILED_RELU = "Lab/torch-compile-inductor/level1/1_ReLU.py"
COMPILED_MATMUL = "Lab/torch-compile-inductor/level1/2_Matmul.py"


def commit(repository, when, files):
    return repository.commit(when.isoformat(), files)


def runs(project, column):
    rows = project.rows(f"SELECT external_id, {column} FROM all_runs NATURAL JOIN all_ranks")
    assert len(rows) == len(dict(rows))
    return dict(rows)


def latest_changes(project):
    newest = "(SELECT max(ingest_id) FROM ingests)"
    return set(project.rows(f"SELECT change, external_id FROM changes WHERE ingest_id = {newest}"))


def traced_bytes(project, table, condition):
    sha256 = project.value(
        f"SELECT DISTINCT raw_sha256 FROM {table} JOIN raw_files USING (raw_sha256) "
        f"WHERE {condition}"
    )
    return project.invoke("raw", sha256).stdout_bytes


def test_a_readme_commit_gives_new_digests_but_is_no_change(repository, kb):
    kb.ingest()
    old_digests = set(runs(kb, "run_digest").values())
    figures = runs(kb, "(latency_ns, rank, flags)")
    pin = commit(repository, FEBRUARY, {"results/timing/README.md": "How we time."})
    head = commit(repository, MARCH, {"README.md": "No timing commit."})
    assert kb.ingest() == []
    assert (latest_changes(kb), kb.rows("FROM exclusions")) == (set(), [])
    assert runs(kb, "(latency_ns, rank, flags)") == figures
    assert kb.rows("SELECT DISTINCT measured_at, observed_at FROM runs") == [(JANUARY, FEBRUARY)]
    assert old_digests.isdisjoint(runs(kb, "run_digest").values())
    assert old_digests <= set(kb.column("SELECT digest FROM manifests"))
    query = "SELECT facts->>'head', facts->>'pin' FROM ingests WHERE ingest_id = 2"
    assert kb.rows(query) == [(head, pin)]


def test_a_new_timing_supersedes_only_the_entries_it_replaces(repository, kb):
    with after(days=0):
        kb.ingest()
    commit(repository, FEBRUARY, {EAGER: timings(relu=0.125), COMPILED: timings(None, 2.5)})
    with after(days=1):
        assert kb.ingest() == []
    assert runs(kb, "latency_ns") == {
        EAGER_RELU: 125_000,
        EAGER_MATMUL: 2_000_000,
        COMPILED_MATMUL: 2_500_000,
    }
    assert set(kb.rows("SELECT external_id, reason, latency_ns FROM exclusions")) == {
        (EAGER_RELU, "superseded", 500_000),
        (COMPILED_RELU, "superseded", 250_000),
        (COMPILED_RELU, "not_timed", None),
    }
    assert latest_changes(kb) == {
        ("new_result", EAGER_RELU),
        ("excluded", EAGER_RELU),
        ("excluded", COMPILED_RELU),
    }
    assert kb.rows(
        "SELECT latency_ns, rank FROM runs_as_of($1) JOIN ranks_as_of($1) USING (run_digest) "
        "WHERE operation = 'level1/1_ReLU' ORDER BY rank",
        "2026-09-01 12:00Z",
    ) == [(250_000, 1), (500_000, 2)]
    timing_file = (repository.path / EAGER).read_bytes()
    assert traced_bytes(kb, "runs", f"external_id = '{EAGER_RELU}'") == timing_file

    commit(repository, MARCH, {EAGER: timings()})
    with after(days=2):
        kb.ingest()
    assert runs(kb, "latency_ns")[EAGER_RELU] == 500_000
    query = "SELECT latency_ns FROM exclusions WHERE external_id = ?"
    assert kb.column(query, EAGER_RELU) == [125_000]


def test_a_deleted_file_retires_and_returns(repository, kb):
    kb.ingest()
    moved = "results/timing/old/baseline_time_torch.json"
    commit(repository, FEBRUARY, {EAGER: None, moved: timings(), RELU: problem_source(rows=8)})
    assert kb.ingest() == []
    assert runs(kb, "flags") == {
        EAGER_RELU: ["retired"],
        EAGER_MATMUL: ["retired"],
        COMPILED_RELU: ["problem_changed"],
        COMPILED_MATMUL: [],
    }
    assert latest_changes(kb) == {("retired", EAGER_RELU), ("retired", EAGER_MATMUL)}
    assert kb.column("SELECT DISTINCT observed_at FROM all_runs WHERE mode = 'torch'") == [JANUARY]
    commit(repository, MARCH, {EAGER: timings()})
    kb.ingest()
    assert runs(kb, "flags")[EAGER_MATMUL] == []
    assert latest_changes(kb) == {("restored", EAGER_RELU), ("restored", EAGER_MATMUL)}


def test_a_first_load_files_each_last_version_under_the_problem_it_timed(repository, kb):
    old = "results/timing/Gone/baseline_time_torch.json"
    renamed = "KernelBench/level1/2_Softmax.py"
    commit(repository, JANUARY.replace(day=2), {old: timings(9.0, 9.0)})
    commit(repository, FEBRUARY, {old: timings(0.75, 3.0), RELU: problem_source(rows=64)})
    commit(repository, MARCH, {RELU: problem_source(rows=8), MATMUL: None, renamed: "pass"})
    commit(repository, APRIL, {old: None, "results/timing/baseline_time_torch.json": timings(7.0)})
    assert kb.ingest() == []
    assert kb.rows(
        "SELECT host, operation, latency_ns, axes['rows'], measured_at, observed_at, flags "
        "FROM all_runs JOIN workloads USING (operation, workload_digest) WHERE mode = 'torch' "
        "ORDER BY ALL"
    ) == [
        ("Gone", "level1/1_ReLU", 750_000, 64, FEBRUARY, FEBRUARY, ["retired"]),
        ("Gone", "level1/2_Matmul", 3_000_000, 256, FEBRUARY, FEBRUARY, ["retired"]),
        ("Lab", "level1/1_ReLU", 500_000, 256, JANUARY, APRIL, ["problem_changed"]),
        ("Lab", "level1/2_Matmul", 2_000_000, 256, JANUARY, APRIL, ["problem_changed"]),
    ]
    assert kb.rows("FROM exclusions") == []
    timed = hashlib.sha256(problem_source(rows=64).encode()).hexdigest()
    assert kb.value("SELECT count(*) FROM raw_files WHERE raw_sha256 = ?", timed) == 1


def test_an_edited_problem_is_flagged_until_it_is_timed_again(repository, kb):
    kb.ingest()
    digests = runs(kb, "run_digest")
    commit(repository, FEBRUARY, {RELU: problem_source(rows=8)})
    kb.ingest()
    assert (runs(kb, "run_digest"), latest_changes(kb)) == (digests, set())
    assert runs(kb, "flags")[EAGER_RELU] == ["problem_changed"]
    commit(repository, MARCH, {EAGER: timings(relu=0.75)})
    kb.ingest()
    now = runs(kb, "(flags, rank, count(*) OVER (PARTITION BY comparison_key, operation))")
    assert (now[EAGER_RELU], now[COMPILED_RELU]) == (([], 1, 1), (["problem_changed"], 1, 1))


def test_only_first_parent_commits_date_a_timing(repository, kb):
    with Repo(repository.path) as repo:
        base = repo.head.commit
        side = repo.commit(commit(repository, FEBRUARY, {EAGER: timings(relu=0.75)}))
        dates = {"author_date": MARCH, "commit_date": MARCH}
        repo.index.commit(
            "Merge", [base, side], author=repository.author, committer=repository.author, **dates
        )
    kb.ingest()
    assert kb.column("SELECT DISTINCT measured_at FROM runs WHERE mode = 'torch'") == [MARCH]


def test_the_ref_may_be_a_tag_a_commit_or_another_branch(repository, kb):
    with Repo(repository.path) as repo:
        repo.git.update_environment(
            GIT_COMMITTER_NAME=repository.author.name, GIT_COMMITTER_EMAIL=repository.author.email
        )
        repo.git.tag("--annotate", "--no-sign", "--message=First", "v1")
        second = commit(repository, FEBRUARY, {EAGER: timings(relu=0.25)})
        repo.git.checkout("-b", "next/try")
        commit(repository, MARCH, {EAGER: timings(relu=0.125)})
    for ref, latency_ns in {"v1": 500_000, "next/try": 125_000, second[:10]: 250_000}.items():
        kb.configure(kernelbench_ref=ref)
        assert kb.ingest() == []
        assert runs(kb, "latency_ns")[EAGER_RELU] == latency_ns


def test_a_repository_without_timings_retires_them_only_after_12_hours(repository, kb):
    def night(**delta):
        with after(**delta):
            return len(kb.ingest()), kb.column("SELECT DISTINCT flags FROM all_runs")

    night(hours=0)
    commit(repository, FEBRUARY, {EAGER: None, COMPILED: None})
    assert night(hours=24) == (1, [[]])
    assert night(hours=35, minutes=59) == (1, [[]])
    assert night(hours=36) == (0, [["retired"]])
    published = kb.tables("runs", "ranks", "changes", "notices")
    kb.rebuild()
    assert kb.tables(*published) == published


def test_the_arguments_of_a_model_are_among_its_parameters(tmp_path):
    repository = Repository(tmp_path / "upstream")
    source = "stride = 2\n" + problem_source().replace("return []", "return [stride]")
    commit(repository, JANUARY, {RELU: source, EAGER: timings(1.0, 2.0)})
    project = Project(tmp_path / "data", repository.path)
    project.ingest()
    assert project.column("SELECT parameters FROM workloads") == [
        '{"rows":256,"stride":2,"width":4096}'
    ]
