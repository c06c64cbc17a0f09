import json
import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from pipelines.cli.commands.sql import MOST_FITTED_ROWS
from pipelines.cli.terminal import duration
from pipelines.etl import steps
from pipelines.sources import enabled_sources
from tests.pipelines.cli.printed import output
from tests.support.project import NO_SITE, Project
from tests.support.upstreams import EAGER, timings


def summary(result):
    rows = re.findall(r"(?m)^(kernelbench|sol-execbench)((?: +\d+){5})$", result.stdout)
    return {source: [int(number) for number in numbers.split()] for source, numbers in rows}


@pytest.mark.slow
def test_ingest_tells_progress_and_what_it_found(both, site):
    site.enter(1, 1, 0.01)
    site.enter(1, 2, 0.02, is_correct=False)
    first = both.run_installed("ingest", environment={"TZ": "Asia/Kathmandu"})
    assert first.returncode == 0
    assert "6 kernels and collections fetched" in first.stderr
    assert summary(first) == {"kernelbench": [4, 0, 0, 0, 0], "sol-execbench": [1, 0, 0, 1, 1]}
    assert both.column("SELECT DISTINCT observed_at::VARCHAR FROM runs ORDER BY 1") == [
        "2026-01-01 00:00:00+00",
        "2026-08-01 00:01:00.123+00",
    ]
    site.enter(2, 1, 0.01)
    second = both.run("ingest", "--source", "sol-execbench")
    assert summary(second) == {"sol-execbench": [1, 0, 1, 1, 0]}
    assert both.value("SELECT count(*) FROM ranks") == 6


@pytest.mark.slow
def test_unreachable_source_gets_one_message_and_the_other_is_published(both):
    result = both.run("ingest", "--sol-url", NO_SITE)
    assert result.returncode == 1
    assert [line for line in result.stderr.splitlines() if NO_SITE in line] == [
        f"failure: sol-execbench: cannot read {NO_SITE}/kernels: Connection refused"
    ]
    assert "Traceback" not in result.stderr
    assert both.value("SELECT count(*) FROM ranks") == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--sol-delay", "-1"], "sol_delay"),
        (["--sol-url", "example"], "sol_url"),
        (["--source", "mlperf"], "choose from kernelbench, sol-execbench"),
    ],
)
def test_bad_settings_are_named(both, arguments, cause):
    result = both.invoke("ingest", *arguments)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_bad_schedule_is_named(both):
    both.configure(schedule="every night")
    result = both.invoke("ingest")
    assert result.exit_code == 2
    assert "every night" in result.stderr


@pytest.mark.slow
def test_sample_and_real_data_never_share_a_folder(kb):
    kb.ingest()
    assert "holds real data" in kb.invoke("demo", "--data-dir", kb.data_dir).stderr
    demo = kb.run("demo")
    assert demo.returncode == 0
    assert "invented" in demo.stdout
    assert " ".join(demo.stdout.split()).endswith(
        "1 Sample Team B 8.34 µs 2 Sample Team D 9.17 µs +10.0% 3 Sample Team A 10.9 µs +30.7%"
    )
    assert kb.value("SELECT count(*) FROM runs") == 4
    refused = kb.invoke("ingest", "--data-dir", f"{kb.data_dir}-demo")
    assert refused.exit_code == 1
    assert "invented sample" in refused.stderr


@pytest.mark.parametrize(
    "arguments", [["sql", "FROM runs"], ["show", "abc"], ["status"], ["rebuild"]]
)
def test_empty_folder_gets_a_message_and_stays_empty(tmp_path, arguments):
    result = Project(tmp_path / "none").invoke(*arguments)
    assert result.exit_code == 1
    assert str(tmp_path / "none") in result.stderr
    assert not (tmp_path / "none").exists()


def test_sql(rivals, tmp_path):
    query = (
        "SELECT latency_ns, flags, observed_at, stack, 1.5 AS d FROM runs "
        "WHERE source = 'kernelbench' ORDER BY 1 LIMIT 1"
    )
    assert json.loads(rivals.invoke("sql", query, "--format", "json").stdout) == [
        {
            "latency_ns": 250000,
            "flags": [],
            "observed_at": "2026-01-03T00:00:00+00:00",
            "stack": None,
            "d": 1.5,
        }
    ]
    assert rivals.invoke("sql", "-", "--format", "csv", input=query).stdout.splitlines() == [
        "latency_ns,flags,observed_at,stack,d",
        "250000,[],2026-01-03 00:00:00+00:00,,1.5",
    ]
    assert rivals.invoke("sql", query).stdout.splitlines()[2].split()[:2] == ["250000", "[]"]
    assert json.loads(rivals.invoke("sql", "FROM runs LIMIT 0", "--format", "json").stdout) == []
    for refused in (
        "DELETE FROM rank_store",
        f"COPY runs TO '{tmp_path}/x.csv'",
        "FROM nothing",
        "",
    ):
        result = rivals.invoke("sql", refused)
        assert result.exit_code != 0
        assert "Error" in result.stderr
    assert not (tmp_path / "x.csv").exists()


@pytest.mark.parametrize(("rows", "lines_each"), [(2, 2), (MOST_FITTED_ROWS + 1, 1)])
def test_sql_fits_the_terminal_unless_its_answer_is_long(rivals, monkeypatch, rows, lines_each):
    monkeypatch.setenv("COLUMNS", "40")
    text = output(rivals, "sql", f"SELECT repeat('x', 39) AS a, 7 AS n FROM range({rows})")
    assert len(text.splitlines()) == 2 + rows * lines_each


def test_show(both, site, repository):
    site.enter(1, 1, 0.01)
    site.enter(2, 1, 0.02, id=1)
    site.enter(2, 2, 0.02, is_correct=False)
    both.ingest()
    name = "Lab/torch/level1/1_ReLU.py"
    shown = both.invoke("show", name).stdout
    digest = both.value("SELECT run_digest FROM runs WHERE external_id = ?", name)
    for fact in (
        "500 µs (95% interval 499.804 µs to 500.196 µs, 100 trials)",
        "2 of 2 (tier 2), 250 µs (100.00%) behind first place at 250 µs",
        "x: fp32[256, 4096]",
        "NVIDIA L4, sm_89",
        "MIT",
        digest,
    ):
        assert fact in shown

    ambiguous = both.invoke("show", "submission/1")
    assert ambiguous.exit_code == 1
    assert "001_norm" in ambiguous.stderr
    assert "002_gemm" in ambiguous.stderr
    assert "excluded as incorrect" in both.invoke("show", "submission/3").stderr
    assert "no run has" in both.invoke("show", "%").stderr

    repository.commit("2026-02-01T00:00:00Z", {"results/timing/README.md": "A new pin."})
    both.ingest()
    old = both.invoke("show", digest[7:19].upper()).stdout
    assert "an old digest" in old
    assert "2 of 2" in old

    repository.commit("2026-03-01T00:00:00Z", {EAGER: timings(relu=0.1)})
    both.ingest()
    assert "first place\n" in both.invoke("show", name).stdout
    old = both.invoke("show", digest).stdout
    assert "excluded as superseded" in old
    assert "Rank" not in old


def test_durations_keep_every_digit():
    assert [duration(ns) for ns in (999, 1000, 310_567, 120_000_000, 2_500_000_000)] == [
        "999 ns",
        "1 µs",
        "310.567 µs",
        "120 ms",
        "2.5 s",
    ]


def states(project):
    result = project.invoke("status")
    return result.exit_code, re.findall(r"(?m)^(?:kernelbench|sol-execbench) +(\w+)", result.stdout)


def test_status(both, site):
    both.ingest()
    assert states(both) == (0, ["ok", "ok"])
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=37)):
        assert states(both) == (1, ["stale", "stale"])
    site.faults["/kernels/2"] = (500, b"")
    both.ingest()
    assert states(both) == (1, ["ok", "failing"])
    assert "/kernels/2: HTTP 500" in both.invoke("status").stdout
    both.configure(sources=("kernelbench",))
    assert states(both) == (0, ["ok", "off"])
    steps.snapshot(both.settings, enabled_sources(both.settings)[0])
    assert states(both) == (1, ["failing", "off"])
    with both.folder.lock():
        assert states(both) == (0, ["ok", "off"])
