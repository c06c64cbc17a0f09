"""The KernelBench questions, on a small repository and on the real timings."""

import json
import math
from statistics import geometric_mean

import pytest
from pytest import approx

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.sample_repository import Repository
from tests.support.documents import named_queries
from tests.support.project import Project
from tests.support.reference import reference

PROBLEMS = ("level1/1_ReLU", "level1/2_Matmul", "level1/3_Tanh", "level2/1_Matmul_Add")


def problems(rows):
    return {f"KernelBench/{name}.py": problem_source(rows=rows) for name in PROBLEMS}


def timing_file(host, mode, *entries):
    levels = {}
    for name, entry in zip(PROBLEMS, entries, strict=False):
        level, stem = name.split("/")
        levels.setdefault(level, {})[f"{stem}.py"] = timing_entry(*entry)
    return {f"results/timing/{host}/baseline_time_{mode}.json": levels}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """With 100 trials the margin is 0.196 std, plus 0.005 ms for a mean between 1 and 10 ms."""
    repository = Repository(tmp_path_factory.mktemp("upstream"))
    compiled = "torch_compile_inductor_default"
    old = timing_file("Old", "torch", (0.1,)) | timing_file("Old", compiled, (0.05,))
    repository.commit("2025-01-01T00:00:00Z", problems(rows=8) | old)
    other = "NVIDIA H200"
    repository.commit(
        "2026-01-01T00:00:00Z",
        problems(rows=16)
        | dict.fromkeys(old)
        | timing_file("Lab", "torch", (4.0,), (2.0,), (2.0,), (2.0, 0.5))
        | timing_file("Lab", compiled, (1.0,), (2.01,), (2.02,), (1.9,))
        | timing_file("Mixed", "torch", (1.0, 0.001, other), (2.0, 0.001, other))
        | timing_file("Mixed", compiled, (0.5, 0.001, other), (1.0, 0.001, "Mystery 9")),
    )
    repository.commit("2026-02-01T00:00:00Z", {"KernelBench/level1/3_Tanh.py": problem_source()})
    project = Project(tmp_path_factory.mktemp("lab"), repository.path)
    assert project.ingest() == []
    return project


def test_verdicts_allow_for_noise_and_rounding(lab):
    assert lab.rows(
        "SELECT operation, speedup, verdict FROM compile_speedups WHERE host = 'Lab' ORDER BY 1"
    ) == [
        ("level1/1_ReLU", 4, "faster"),
        ("level1/2_Matmul", approx(2 / 2.01), "within noise"),  # 0.01 < 2 * 0.005196
        ("level1/3_Tanh", approx(2 / 2.02), "slower"),
        # The margin of 0.098 would reach 1.9, but no trial was faster than 1.94.
        ("level2/1_Matmul_Add", approx(2 / 1.9), "faster"),
    ]


def test_speedups_carry_both_intervals(lab):
    assert lab.rows(
        """SELECT eager_low_ns, eager_high_ns, compiled_low_ns, compiled_high_ns, family
        FROM compile_speedups WHERE host = 'Lab' AND speedup = 4"""
    ) == [(3_999_804, 4_000_196, 999_804, 1_000_196, "activation")]


def test_compile_summary_by_host_counts_what_it_cannot_pair(lab):
    assert lab.rows(
        """SELECT host, problems, faster, slower, within_noise, slower_by_mean,
            geomean_speedup, unpaired
        FROM compile_summary WHERE collection IS NULL ORDER BY host"""
    ) == [
        ("Lab", 4, 2, 1, 1, 2, approx((4 * 2 / 2.01 * 2 / 2.02 * 2 / 1.9) ** 0.25), 0),
        ("Mixed", 1, 1, 0, 0, 0, approx(2), 1),
    ]


def test_speedups_by_level_and_family(lab):
    levels = "SELECT collection, problems FROM compile_summary WHERE host = 'Lab' ORDER BY ALL"
    assert lab.rows(levels) == [("level1", 3), ("level2", 1), (None, 4)]
    assert lab.rows(
        """SELECT collection, family, count(*) FROM compile_speedups
        WHERE host = 'Lab' GROUP BY ALL ORDER BY ALL"""
    ) == [("level1", "activation", 2), ("level1", "gemm", 1), ("level2", "fused", 1)]


def test_gpus_are_compared_within_one_version_and_mode(lab):
    found = lab.rows(named_queries()["One problem on every host"])
    assert [(row[1], row[-1]) for row in found] == [("Mixed", 1), ("Lab", 4)]
    assert lab.rows(named_queries()["Host against host"]) == [
        ("Lab", "Mixed", 2, approx(0.5)),
        ("Mixed", "Lab", 2, approx(2)),
    ]


def test_leaderboard_ranks_the_modes_of_each_host(lab):
    assert lab.rows(
        """SELECT host, is_current, place, tier, latency_ns, gap FROM all_leaderboards
        WHERE (host, operation) IN (('Lab', 'level1/2_Matmul'), ('Old', 'level1/1_ReLU'))
        ORDER BY host, place"""
    ) == [
        ("Lab", True, 1, 1, 2_000_000, 0),
        ("Lab", True, 2, 1, 2_010_000, approx(0.005)),
        ("Old", False, 1, 1, 50_000, 0),
        ("Old", False, 2, 2, 100_000, 1),
    ]


def test_doubts_are_explained(lab):
    assert lab.rows(
        """SELECT host, doubt, retired, explanation, count(*) FROM doubtful_runs
        GROUP BY ALL ORDER BY ALL"""
    ) == [
        ("Lab", "noisy", False, "the standard deviation is 25.0% of the mean", 1),
        ("Lab", "problem_changed", False, "the problem has been edited since it was timed", 2),
        ("Mixed", "unknown_gpu", False, "the architecture of Mystery 9 is not known", 1),
    ]


def test_operations_has_each_version(lab):
    assert lab.rows(
        """SELECT shape, is_current, count(*), list(DISTINCT gpu ORDER BY gpu)
        FROM operations
        JOIN tensors USING (source, operation, workload_digest)
        JOIN all_runs USING (source, operation, workload_digest)
        WHERE operation = 'level1/1_ReLU' GROUP BY ALL ORDER BY shape"""
    ) == [
        ([8, 4096], False, 2, ["NVIDIA L4"]),
        ([16, 4096], True, 4, ["NVIDIA H200", "NVIDIA L4"]),
    ]


def test_real_compiling_helps(real):
    assert real.value("SELECT geomean(speedup) FROM compile_speedups") == approx(1.273, abs=5e-4)


@pytest.mark.parametrize(("host", "slower"), [("H100_Modal", 82), ("H100_PCIe_LambdaLabs", 93)])
def test_real_speedups_agree_with_the_timing_files(real, host, slower):
    def entries(mode):
        path = reference(f"kernelbench/timing/{host}/baseline_time_{mode}.json")
        levels = json.loads(path.read_text())
        return {(level, name): e for level in levels for name, e in levels[level].items()}

    def is_below(first, second):
        (_, top), (bottom, _) = interval(first), interval(second)
        return top < bottom

    def interval(entry):
        mean, half = entry["mean"], 1.96 * entry["std"] / math.sqrt(entry["num_trials"])
        rounding = 10 ** (math.floor(math.log10(mean)) - 2) / 2
        return max(mean - half, entry["min"]) - rounding, mean + half + rounding

    compiled = entries("torch_compile_inductor_default")
    pairs = [(eager, compiled[name]) for name, eager in entries("torch").items()]
    assert real.rows(
        """SELECT problems, slower_by_mean, faster, slower, geomean_speedup FROM compile_summary
        WHERE host = ? AND collection IS NULL""",
        host,
    ) == [
        (
            250,
            slower,
            sum(is_below(c, e) for e, c in pairs),
            sum(is_below(e, c) for e, c in pairs),
            approx(geometric_mean(e["mean"] / c["mean"] for e, c in pairs)),
        )
    ]


def test_real_verdicts_agree_with_the_tiers_of_a_pair(real):
    assert real.rows(
        """SELECT DISTINCT verdict = 'within noise', e.tier = c.tier
        FROM compile_speedups
        JOIN ranks AS e ON e.run_digest = eager_digest
        JOIN ranks AS c ON c.run_digest = compiled_digest ORDER BY ALL"""
    ) == [(False, False), (True, True)]
