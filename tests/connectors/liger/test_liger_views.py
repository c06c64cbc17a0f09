"""The views on Liger's results and the queries of docs/liger.md, on the demo's sample."""

import math

import pytest

from pipelines.etl.sample import sample_upstreams
from tests.connectors.liger.files import MAIN_FILE, Upstream, documented, memory, project_of, speed
from tests.support.project import Project

SUMMARY, TRADES, COMMITS, SCALING = (query for query, _ in documented())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("liger_demo"))
    project.configure(sources=("liger",))
    with sample_upstreams(project.settings, ["liger"]) as project.settings:
        assert project.ingest() == []
    return project


def speedup(liger, rival):
    """Over the sample's sizes, from each provider's ms to launch and ms for 1,024 tokens."""
    ratios = [(rival[0] + rival[1] * n) / (liger[0] + liger[1] * n) for n in (1, 2, 4, 8)]
    return round(math.prod(ratios) ** (1 / 4), 2)


def test_wins_and_losses(demo):
    norm, loss = (0.05, 0.012), (2.0, 1.1)
    assert demo.rows(SUMMARY) == [
        ("sample_norm", "NVIDIA L4", "huggingface", 3, 1, speedup(norm, (0.01, 0.045)), 2.67),
        ("sample_norm", "NVIDIA L4", "torch_compile", 2, 2, speedup(norm, (0.02, 0.024)), 1),
        ("sample_loss", "NVIDIA L4", "huggingface", 0, 4, speedup(loss, (0.1, 1.0)), 6),
    ]


def test_time_paid_for_memory(demo):
    assert demo.rows(TRADES) == [
        ("sample_loss", "T", 1024 * n, "huggingface", ratio, 150 * n, 900 * n)
        for n, ratio in ((1, 0.35), (2, 0.5), (4, 0.64), (8, 0.75))
    ]


def test_a_kernel_across_commits(demo):
    assert [(str(day), *rest) for day, *rest in demo.rows(COMMITS)] == [
        ("2026-02-06", "ci/d93e0df", round(1 / 1.12, 2), 192),
        ("2026-01-23", "ci/997e211-v0.2.0", 1.3, 192),
        ("2026-01-09", "ci/bfd649a", None, 192),
    ]
    assert demo.rows(
        "SELECT DISTINCT commit_id, liger_version, previous_host FROM liger_history "
        "WHERE release = 'v0.2.0'"
    ) == [("997e211", "0.2.0", "ci/bfd649a")]


def test_growth_with_size(demo):
    assert demo.rows(SCALING)[3:6] == [
        ("huggingface", 8192, 24.3, round(math.log2(24.3 / 12.3), 2), 7200, 1),
        ("liger", 1024, 9.3, None, 150, None),
        ("liger", 2048, 12.6, round(math.log2(12.6 / 9.3), 2), 300, 1),
    ]


def test_verdicts_at_their_edges(tmp_path):
    upstream = Upstream(tmp_path / "upstream")
    no_spread = {"y_value_20": "nan", "y_value_80": "nan"}
    rows = [speed("liger_tile", 1), memory("liger_tile", 100)]
    rows += [speed("close", 1.03), memory("close", 100.9), speed("bare", 1.001, **no_spread)]
    rows += [speed("quick", 0.5), memory("quick", 0), speed("named", x_value="llama")]
    rows += [speed("quick", x_value=x) for x in (0, 2048)] + [memory("quick", x_value=2048)]
    upstream.publish({MAIN_FILE: rows})
    liger = project_of(upstream, tmp_path / "data")
    assert liger.ingest() == []
    assert liger.rows("SELECT rival, verdict, memory_verdict FROM liger_speedups ORDER BY 1") == [
        ("bare", "faster", None),
        ("close", "within noise", "the same"),
        ("quick", "slower", "more"),
    ]
    assert liger.value("SELECT count(memory_ratio) FROM liger_speedups") == 1
    assert liger.rows(
        "SELECT x, time_exponent, memory_exponent FROM liger_scaling "
        "WHERE implementation IN ('quick', 'named') ORDER BY x"
    ) == [(1024, None, None), (2048, 0, None)]
