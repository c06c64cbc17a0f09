import os
import subprocess

import pytest

from connectors.liger.sample import csv_file
from connectors.sample_repository import Repository
from tests.support.project import Project
from tests.warehouse.analysis import folders
from tests.warehouse.analysis.folders import row
from warehouse.analysis import comparison
from warehouse.analysis.gate import Limits
from warehouse.errors import WarehouseError


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    return folders.team(tmp_path_factory.getbasetemp())


def compare(project, base, new, gpu=None, same_gpu=False, require_all=None, **maxima):
    limits = dict.fromkeys(["max_slowdown", "max_mean_slowdown", "max_memory"]) | maxima
    with project.folder.store.read() as connection:
        gate = Limits(**limits, require_all=require_all)
        return comparison.compare(connection, base, new, gate, gpu, same_gpu, limit=5)


def failed(project, base, new, **options):
    answer = compare(project, base, new, **options)
    assert not answer.gate.passed
    return answer


def passed(project, base, new, **options):
    answer = compare(project, base, new, **options)
    assert answer.gate.passed, answer.gate.verdict
    return answer


def refused(project, base, new, **options):
    with pytest.raises(WarehouseError) as refusal:
        compare(project, base, new, **options)
    return str(refusal.value)


def ratios(answer):
    return {row.label: round(row.ratio, 9) for row in answer.rows}


def labels(rows):
    return [row.label for row in rows]


def reasons(answer):
    return [(row.label, row.reason) for row in answer.unpaired]


def test_a_problem_pairs_across_versions_only_if_its_inputs_are_the_same(team):
    answer = compare(team, "Old", "Lab:torch")
    assert ratios(answer) == {"level1/1_Same": 2, "level1/2_Reworded": 4}
    assert answer.geomean == pytest.approx(8**0.5)
    assert labels(answer.began_passing) == ["level1/4_Fragile"]
    assert reasons(answer) == [("level1/3_Resized", "other problem version")] * 2
    assert answer.warnings == [
        "In 3 of 3 pairs, the GPU differs: Tesla T4 against NVIDIA L4.",
        "In 3 of 3 pairs, upstream has retired a timing.",
        "In 1 of 3 pairs (level1/2_Reworded), the problem version differs, though its inputs do "
        "not.",
    ]


def test_an_evaluation_is_its_first_samples_unless_the_best_are_named(team):
    answer = failed(team, "Lab", "mine", max_slowdown=5)
    assert answer.base.name == "Lab:torch"
    scored = team.value(
        "SELECT geomean_speedup FROM evaluations WHERE name = 'mine' AND baseline = 'torch'"
    )
    assert answer.geomean == pytest.approx(scored) == 2
    assert answer.gate.failures == ["2 workloads stopped passing"]
    assert [row.new_status for row in answer.stopped_passing] == ["not_timed", "incorrect"]
    assert "mine has further samples: 2" in answer.warnings[0]
    best = compare(team, "mine", "mine:best")
    assert ratios(best) == {"level1/1_Same": 4, "level1/2_Reworded": 1}
    assert labels(best.began_passing) == ["level1/4_Fragile"]
    assert reasons(best) == [("level1/3_Resized", "passed without a time")]


def test_hosts_pair_each_implementation_with_itself_and_prefer_the_same_card(team):
    answer = compare(team, "main", "fork")
    assert ratios(answer) == {
        "norm|<b> full T=1 a=1 b=2 (liger) on NVIDIA H100": 2,
        "norm|<b> full T=1 a=1 b=2 (torch) on NVIDIA H100": 1,
        "norm|<b> full T=2 (liger) on NVIDIA A100 against NVIDIA H100": 4,
    }
    assert answer.geomean is None
    assert labels(answer.stopped_passing) == ["norm|<b> full T=3 (liger) on NVIDIA H100"]
    assert sorted(reason for _, reason in reasons(answer)) == [
        *("only in new", "other GPU"),
        *["several results fit"] * 3,
    ]
    assert compare(team, "main", "fork", same_gpu=True).geomean == pytest.approx(2**0.5)


def test_one_pair_has_no_interval(team):
    answer = compare(team, "main:torch", "main:liger")
    assert (answer.pairs, answer.geomean, answer.ci95_low, answer.p_value) == (1, 3, None, None)


def test_traces_pair_by_workload_whatever_their_order(team):
    answer = compare(team, "trace/Slow", "later:v2")
    assert [row.ratio for row in answer.rows] == [2, 2, 2]
    assert (answer.geomean, answer.ci95_low) == (2, None)
    assert labels(answer.stopped_passing) == ["unlisted n=1"]
    undecided = compare(team, "trace/Slow", "later")
    assert [reason for _, reason in reasons(undecided)] == ["several results fit"] * 3


@pytest.mark.parametrize("kind", ["evaluation", "timings", "trace", "cut trace", "liger"])
def test_an_unreadable_new_result_fails_the_gate(team, kind):
    answer = failed(team, f"before {kind}", f"after {kind}", max_slowdown=5)
    assert answer.gate.failures == ["the new result is unreadable for 1 workload that passed"]
    assert answer.pairs == 1


def test_an_evaluation_gets_no_ratio_that_is_known_to_be_wrong(team):
    assert "other precision" in refused(team, "fp32", "bf16")
    for other in ("Lab", "mine"):
        assert "again with --ref" in refused(team, other, "unknown", max_slowdown=5)
        assert "the unit or the version is wrong" in refused(team, "micro", other)
    assert team.rows("SELECT count(ratio) FROM comparison('Lab:torch', 'unknown')") == [(0,)]
    mixed = compare(team, "Lab", "fp32")
    assert list(ratios(mixed).values()) == [1]
    assert [why for _, why in reasons(mixed)].count("other GPU") == 2
    assert compare(team, "Lab", "bf16").warnings == [
        "In 1 of 1 pair, KernelBench marked a result with excessive_speedup.",
        "In 1 of 1 pair, the precision may differ: none stated against bf16.",
    ]


def test_an_evaluation_pairs_what_score_does(team):
    scored = "SELECT best_speedup FROM best_speedups WHERE name = 'mix' AND baseline = 'torch'"
    scores = team.column(f"{scored} AND problem < 4 ORDER BY problem")
    answer = compare(team, "Lab", "mix:best")
    assert list(ratios(answer).values()) == scores == [4, 2, 30]
    note = (
        "In 1 of 3 pairs (level1/3_Resized), the evaluation's speedup is over 10, which often "
        "means that work was skipped."
    )
    assert note in answer.warnings
    assert note in compare(team, "mix", "Lab").warnings
    assert "2 other problem version" in refused(team, "Old", "t4")


def test_imported_hosts_of_another_unit_or_precision_or_a_public_name(team):
    assert "wrong level or unit" in refused(team, "Lab", "kilo")
    answer = compare(team, "full", "lab")
    assert (answer.new.name, answer.geomean) == ("local/lab", pytest.approx(2))
    assert "other precision" in refused(team, "full", "local/lab", max_slowdown=5)
    assert "local/lab" in team.invoke("hosts").stdout


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (("Lab", "mien"), "is called 'mien'"),
        (("Lab:eager", "mine"), "is called 'Lab:eager'"),
        (("Lab", "Slow"), "'Slow' has several meanings: kernelbench/Slow, trace/Slow"),
    ],
)
def test_sql_refuses_a_name_that_fits_no_one_side(team, sides, message):
    with pytest.raises(Exception, match=message):
        team.rows("SELECT avg(ratio) FROM comparison(?, ?) WHERE outcome = 'timed'", *sides)


@pytest.mark.slow
def test_real_sittings(tmp_path):
    if not (clone := os.environ.get("LIGER_CLONE")):
        pytest.skip("LIGER_CLONE does not name a clone of Liger-Kernel")
    # Only these files, since all of CI's history takes long to load.
    files = {"all_benchmark_data.csv": csv_file([row("liger", 1, 1)])}
    folders = {"before": "0a62700-v0.6.4", "after": "0a62700"}
    folders |= {name: name for name in ("7705dcc", "2845fe8", "02bac05", "b6ed735")}
    for name, folder in folders.items():
        blob = f"a4809939c2d8ba409d1c8025adeb8cad5f202f6a:benchmarks/{folder}/benchmark.csv"
        show = ["git", "-C", clone, "show", blob]
        files[f"all_benchmark_data_{name}.csv"] = subprocess.check_output(show)
    upstream = Repository(tmp_path / "liger")
    upstream.commit("2026-01-01T00:00:00Z", {f"benchmark/data/{k}": v for k, v in files.items()})
    project = Project(tmp_path / "data")
    project.configure(sources=("liger",), liger_repo=str(upstream.path))
    assert project.ingest() == []
    answer = compare(project, "before", "after")
    assert (answer.pairs, round(answer.geomean, 4)) == (1774, 1.0617)
    assert sum(row.ratio > 1.25 for row in answer.rows) == 207
    assert answer.ci95_high - answer.ci95_low > 0.05
    failed(project, "after", "before", max_mean_slowdown=5)
    passed(project, "after", "before", max_mean_slowdown=10)
    gate = failed(project, "7705dcc", "2845fe8", max_slowdown=5).gate
    assert round(1 / gate.over_limit[0].geomean, 2) == 1.69
    gate = failed(project, "02bac05", "b6ed735", max_mean_slowdown=5).gate
    assert "1,300 results of base" in gate.verdict
