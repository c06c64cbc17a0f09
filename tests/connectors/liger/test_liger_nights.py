"""What nights of a changing repository leave in the warehouse."""

import shutil
from datetime import timedelta

import pytest

from connectors import doubts
from connectors.liger import normalize
from tests.connectors.liger.files import MAIN_FILE, Upstream, csv_text, memory, project_of, speed
from tests.connectors.test_git_faults import fetch, git

CI_FILE = "benchmarks/abc1234/benchmark.csv"
FURTHER_FILE = "benchmark/data/all_benchmark_data_tile.csv"
ROWS = [speed("liger", 0.5), speed("torch", 0.51), speed("eager", 2), memory("liger", 100.5)]
TABLES = ("runs", "exclusions", "ranks", "changes", "operations", "manifests", "raw_files")


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("liger")
    upstream = Upstream(folder / "upstream")
    upstream.publish({MAIN_FILE: ROWS, FURTHER_FILE: ROWS[:1]})
    upstream.publish({CI_FILE: ROWS[:2]}, "gh-pages")
    assert project_of(upstream, folder / "data").ingest() == []
    return folder


@pytest.fixture
def upstream(first_night, tmp_path):
    return Upstream(shutil.copytree(first_night / "upstream", tmp_path / "upstream"))


@pytest.fixture
def liger(first_night, upstream, tmp_path, monkeypatch):
    monkeypatch.setattr("pipelines.etl.steps.write_report", lambda folder: None)  # slow
    data_dir = shutil.copytree(first_night / "data", tmp_path / "data", symlinks=True)
    return project_of(upstream, data_dir)


def test_a_first_night(liger):
    assert liger.rows(
        "SELECT host, implementation, latency_ns, rank, tier, peak_memory_mb "
        "FROM all_runs NATURAL JOIN all_ranks "
        "ORDER BY host, rank"
    ) == [
        ("ci/abc1234", "liger", 500_000, 1, 1, None),
        ("ci/abc1234", "torch", 510_000, 2, 1, None),
        ("main", "liger", 500_000, 1, 1, 100.5),
        ("main", "torch", 510_000, 2, 1, None),
        ("main", "eager", 2_000_000, 3, 2, None),
        ("tile", "liger", 500_000, 1, 1, None),
    ]
    assert liger.rows(
        "SELECT source, operation, card, statistic, spread_low_ns, spread_high_ns, ci95_low_ns, "
        "observed_at::VARCHAR FROM runs WHERE host = 'tile'"
    ) == [
        (
            "liger",
            "norm",
            "NVIDIA H100 PCIe",
            "median",
            490_000,
            510_000,
            None,
            "2026-01-23 15:31:39+00",
        )
    ]
    assert liger.rows("SELECT publisher, licence FROM sources") == [("LinkedIn", "BSD-2-Clause")]


def test_a_quiet_night_parses_no_file_and_changes_nothing(liger, upstream, monkeypatch):
    before = liger.tables(*TABLES)
    upstream.publish({"README.md": "Another commit"})
    monkeypatch.delattr("connectors.measurements.reading.read")
    assert liger.ingest() == []
    assert liger.tables(*TABLES) == before


def test_changed_and_dropped_rows_are_superseded_and_can_return(liger, upstream, monkeypatch):
    monkeypatch.setattr(normalize, "BATCH_RECORDS", 1)
    first = liger.value("SELECT max(published_at) FROM ingests")
    runs = liger.rows("FROM runs ORDER BY ALL")
    upstream.publish({MAIN_FILE: [speed("torch", 0.4), speed("new", y_value_50="x"), *ROWS[::3]]})
    assert liger.ingest() == []
    assert liger.rows(
        "SELECT change, implementation, latency_ns, reason FROM changes WHERE seen_at > ? "
        "ORDER BY ALL",
        first,
    ) == [
        ("excluded", "eager", 2_000_000, "superseded"),
        ("excluded", "new", None, "invalid"),
        ("excluded", "torch", 510_000, "superseded"),
        ("new_result", "torch", 400_000, None),
    ]
    assert liger.rows("FROM runs_as_of(?) ORDER BY ALL", first) == runs
    assert sum(run in runs for run in liger.rows("FROM runs")) == 4

    upstream.publish({MAIN_FILE: ROWS})
    assert liger.ingest() == []
    assert liger.rows("FROM runs ORDER BY ALL") == runs
    assert liger.rows("SELECT latency_ns, reason FROM exclusions") == [(400_000, "superseded")]
    before = liger.tables(*TABLES)
    liger.rebuild()
    assert liger.tables(*TABLES) == before


def test_a_ci_file_of_several_versions_is_no_sitting(liger, upstream):
    mixed = [speed(), speed("torch", liger_version="0.1.0")]
    upstream.publish({CI_FILE: mixed}, "gh-pages")
    upstream.publish({MAIN_FILE: mixed})
    assert liger.ingest() == []
    assert (
        liger.rows("SELECT host, reason FROM exclusions WHERE detail LIKE '%not one sitting'")
        == [("ci/abc1234", "superseded")] * 2
    )
    assert liger.column("SELECT host FROM runs ORDER BY host") == ["main", "main", "tile"]


def test_a_missing_main_file_or_ref_fails_and_changes_nothing(liger, upstream):
    before = liger.tables(*TABLES)
    upstream.publish({MAIN_FILE: None, FURTHER_FILE: [speed(ms=9)]})
    [failure] = liger.ingest()
    assert f"{MAIN_FILE} is missing" in failure
    liger.configure(liger_ref="main~1", liger_pages_ref="gh-page")
    [failure] = liger.ingest()
    assert "no branch, tag or commit is called 'gh-page'" in failure
    assert liger.tables(*TABLES) == before


def test_another_missing_file_fails_until_it_retires(liger, upstream, monkeypatch):
    before = liger.tables(*TABLES)
    upstream.publish({CI_FILE: None}, "gh-pages")
    upstream.publish({MAIN_FILE: [*ROWS, speed("new")]})
    for _ in range(2):
        [failure] = liger.ingest()
        assert "the host ci/abc1234 is missing, so nothing was changed" in failure
    assert liger.tables(*TABLES) == before

    monkeypatch.setattr(doubts, "CONFIRMATION_DELAY", timedelta(microseconds=1))
    retired = "SELECT host FROM all_runs WHERE 'retired' IN flags"
    assert liger.ingest() == []
    assert liger.column(retired) == ["ci/abc1234"] * 2
    assert liger.value("SELECT count(*) FROM runs") == 5

    upstream.publish({CI_FILE: ROWS[:2]}, "gh-pages")
    assert liger.ingest() == []
    assert liger.column(retired) == []


def test_a_file_that_returns_starts_the_wait_anew(liger, upstream, monkeypatch):
    monkeypatch.setattr(doubts, "CONFIRMATION_DELAY", timedelta(microseconds=1))
    for content, failures in ((None, 1), (ROWS[:1], 0), (None, 1)):
        upstream.publish({FURTHER_FILE: content})
        assert len(liger.ingest()) == failures


def test_an_unreadable_file_keeps_its_runs_while_the_others_load(liger, upstream):
    upstream.publish({MAIN_FILE: csv_text(ROWS).splitlines()[0], FURTHER_FILE: ROWS})
    for _ in range(2):
        assert liger.ingest() == [f"{MAIN_FILE}: it holds no rows"]
    assert liger.rows("SELECT host, count(*) FROM runs GROUP BY host ORDER BY host") == [
        ("ci/abc1234", 2),
        ("main", 3),
        ("tile", 3),
    ]


def test_pages_may_be_absent_or_at_a_working_clones_origin_but_not_lost(upstream, tmp_path):
    upstream.publish({"README.md": "Back on main"})
    git(tmp_path, "clone", upstream.path, "clone")
    clone = Upstream(tmp_path / "clone")
    assert "ci/abc1234" in fetch(project_of(clone, tmp_path / "data")).captures[0].parts

    liger, pages = (
        project_of(upstream, tmp_path / "data"),
        upstream.path / ".git/refs/heads/gh-pages",
    )
    pages.write_text("1" * 40)
    assert "gh-pages" in fetch(liger).failures[0]
    pages.unlink()
    assert list(fetch(liger).captures[0].parts) == ["main", "tile"]


def test_the_night_tells_which_dates_are_credible_and_refuses_to_guess(liger, upstream):
    query = "SELECT latency_ns FROM runs WHERE host = 'main'"
    upstream.publish({MAIN_FILE: [*ROWS, speed(ms=9, timestamp="2062-01-23 15:31:39")]})
    before = sorted(liger.column(query))
    assert (liger.ingest(), sorted(liger.column(query))) == ([], before)
    upstream.publish({MAIN_FILE: [speed(timestamp="1/2/2026"), speed(timestamp="2/1/2026")]})
    assert "do not tell day from month" in str(liger.ingest())
    assert sorted(liger.column(query)) == before


def test_sittings_get_their_commits_places_even_if_no_file_changes(liger, upstream, monkeypatch):
    older, newer = (upstream.publish({"README.md": text})[:7] for text in "ab")
    folders = (f"{newer}-v1.0-rc1", older, "main")
    upstream.publish({f"benchmarks/{name}/benchmark.csv": ROWS for name in folders}, "gh-pages")
    query = (
        'SELECT host, machine, "commit", "release", commit_position, committed_at::VARCHAR '
        "FROM sitting_history WHERE removed_by IS NULL ORDER BY commit_position, host"
    )
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("connectors.liger.fetch._places", lambda *_: {})
        assert liger.ingest() == []
    assert {row[4] for row in liger.rows(query)} == {None}

    assert liger.ingest() == []
    sittings = [
        (f"ci/{older}", "ci", older, None, 2, "2026-02-01 10:00:00+00"),
        (f"ci/{newer}-v1.0-rc1", "ci", newer, "v1.0-rc1", 3, "2026-02-01 10:00:00+00"),
        ("ci/abc1234", "ci", "abc1234", None, None, None),
        ("ci/main", "ci", None, None, None, None),
        ("main", "main", None, None, None, None),
        ("tile", "tile", None, None, None, None),
    ]
    assert liger.rows(query) == sittings
    liger.rebuild()
    assert liger.rows(query) == sittings


def test_a_workload_says_what_was_swept_and_what_was_held_fixed(liger):
    fixed = '{"H":64,"bias":true,"dtype":"torch.bfloat16"}'
    assert liger.rows(
        "SELECT DISTINCT label, parameters, x_name, x_value, x_label FROM workload_history"
    ) == [(f"forward T=1024 {fixed}", fixed, "T", "1024", "tokens")]
