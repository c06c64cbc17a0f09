import json
import os
import subprocess
import sys

import pytest

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.liger.sample import csv_file
from connectors.sample_repository import Repository
from tests.support.importer import Importer, line, result, write
from tests.support.project import Project
from tests.support.upstreams import Site

PROBLEMS = ("1_Same.py", "2_Reworded.py", "3_Resized.py", "4_Fragile.py")


def host(name, *means, card="NVIDIA L4", mode="torch"):
    entries = [mean and timing_entry(mean, card=card) for mean in means]
    level = dict(zip(PROBLEMS, entries, strict=False))
    return {f"results/timing/{name}/baseline_time_{mode}.json": {"level1": level}}


def kernelbench(path):
    """Old was timed before two problems were edited, and then retired."""
    repository = Repository(path)
    files = [f"KernelBench/level1/{name}" for name in PROBLEMS]
    sources = [problem_source(f"x + {number}") for number in range(4)]
    old = host("Old", 2.0, 8.0, 0.1, None, card="Tesla T4")
    repository.commit("2026-01-01T00:00:00Z", dict(zip(files, sources, strict=True)) | old)
    edits = {files[1]: problem_source("1 + x"), files[2]: problem_source("x + 2", rows=4096)}
    hosts = host("Lab", 1.0, 2.0, 3.0, 4.0) | host("Lab", 0.5, 1.0, 1.5, None, mode="tuned")
    hosts |= host("Slow", 1.05, 2.1, 3.15)
    repository.commit("2026-02-01T00:00:00Z", edits | hosts | dict.fromkeys(old))


def row(provider, size, median, card="NVIDIA H100", config='{"a": 1, "b": 2}'):
    return {
        "kernel_name": "norm|<b>",
        "kernel_provider": provider,
        "kernel_operation_mode": "full",
        "metric_name": "speed",
        "metric_unit": "ms",
        "x_name": "T",
        "x_value": size,
        "y_value_50": median,
        "extra_benchmark_config_str": config,
        "gpu_name": card,
        "timestamp": "2026-01-01 00:00:00",
    }


def liger(path):
    main = [row("liger", 1, 8, "NVIDIA A100"), row("liger", 1, 2), row("torch", 1, 6)]
    main += [row("liger", 2, 4, "NVIDIA A100"), row("liger", 3, 1)]
    main += [row("liger", 4, 1, "NVIDIA A100"), row("liger", 4, 1, "NVIDIA B200")]
    fork = [
        row("torch", 1, 6) | {"timestamp": "2026-01-02 00:00:00"},
        row("liger", 4, 1),
        row("liger", 3, "nan"),
        row("liger", 2, 1),
    ]
    fork += [row("liger", 1, 1, config='{"b": 2.0, "a": 1}'), row("liger", 1, 9, config='{"a": 7}')]
    files = {"all_benchmark_data.csv": main, "all_benchmark_data_fork.csv": fork}
    Repository(path).commit(
        "2026-01-01T00:00:00Z", {f"benchmark/data/{k}": csv_file(rows) for k, rows in files.items()}
    )


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    kernelbench(folder / "kernelbench")
    liger(folder / "liger")
    site = Site()
    kernel = site.add_kernel("001_norm", ["L1"])
    twin, _, other = (workload["axes"] for workload in kernel["workloads"])
    kernel["workloads"][1]["axes"] = twin
    with site.serve() as url:
        team = Importer(folder / "data", folder / "kernelbench", url)
        team.configure(sources=(*team.settings.sources, "liger"), liger_repo=str(folder / "liger"))
        assert team.ingest() == []
    samples = {
        "4": [result(None, 1), result(1.0, 2)],
        "2": [result(0.5, 1)],
        "1": [result(0.25, 2), result(1.0, 1)],
        "3": [result(None, 1, correctness=True)],
    }
    team.evaluation(write(folder / "eval.json", samples), "Lab", "mine", ref="main")
    first = [line(twin, 1.0, uuid="a"), line(twin, 8.0, uuid="b"), line(other, 9.0, uuid="c")]
    first += [line(other, 3.0, uuid="c"), line({"n": 1}, 1.0, kernel="unlisted", uuid="d")]
    second = [line({"n": 1}, None, kernel="unlisted", solution="v2", uuid="d")]
    for axes, latency, uuid in ((other, 1.5, "c"), (twin, 4.0, "b"), (twin, 0.5, "a")):
        second.append(line(axes, latency, solution="v2", uuid=uuid))
    second.append(line(other, 6.0, solution="v3", uuid="c"))
    team.trace(write(folder / "first.jsonl", first), "Slow")
    team.trace(write(folder / "second.jsonl", second), "later")
    return team


def compare(project, *arguments, status=0):
    said = project.invoke("compare", *arguments, "--json")
    assert said.exit_code == status, said.stderr
    return json.loads(said.stdout, parse_constant=pytest.fail)


def ratios(answer):
    return {row["label"]: round(row["ratio"], 9) for row in answer["rows"]}


def labels(answer, key):
    return [row["label"] for row in answer[key]]


def reasons(answer):
    return [(row["label"], row["reason"]) for row in answer["unpaired"]]


def test_a_problem_pairs_across_versions_only_if_its_inputs_are_the_same(team):
    answer = compare(team, "Old", "Lab:torch")
    assert ratios(answer) == {"level1/1_Same": 2, "level1/2_Reworded": 4}
    assert answer["geomean"] == pytest.approx(8**0.5)
    assert labels(answer, "began_passing") == ["level1/4_Fragile"]
    assert reasons(answer) == [("level1/3_Resized", "other problem version")] * 2
    assert answer["warnings"] == [
        "In 3 of 3 pairs, the GPU differs: Tesla T4 against NVIDIA L4.",
        "In 3 of 3 pairs, upstream has retired a timing.",
        "In 1 of 3 pairs (level1/2_Reworded), the problem version differs, though its inputs do "
        "not.",
    ]


def test_an_evaluation_is_its_first_samples_unless_the_best_are_named(team):
    answer = compare(team, "Lab", "mine", "--max-slowdown", "5", status=3)
    assert answer["base"]["name"] == "Lab:torch"
    scored = team.value("SELECT geomean_speedup FROM evaluations WHERE baseline = 'torch'")
    assert answer["geomean"] == pytest.approx(scored) == 2
    assert answer["gate"]["failures"] == ["2 workloads stopped passing"]
    assert [row["new_status"] for row in answer["stopped_passing"]] == ["not_timed", "incorrect"]
    assert "mine has further samples: 2" in answer["warnings"][0]
    best = compare(team, "mine", "mine:best")
    assert ratios(best) == {"level1/1_Same": 4, "level1/2_Reworded": 1}
    assert labels(best, "began_passing") == ["level1/4_Fragile"]
    assert reasons(best) == [("level1/3_Resized", "passed without a time")]


def test_hosts_pair_each_implementation_with_itself_and_prefer_the_same_card(team):
    answer = compare(team, "main", "fork")
    assert ratios(answer) == {
        "norm|<b> full T=1 a=1 b=2 (liger) on NVIDIA H100": 2,
        "norm|<b> full T=1 a=1 b=2 (torch) on NVIDIA H100": 1,
        "norm|<b> full T=2 (liger) on NVIDIA A100 against NVIDIA H100": 4,
    }
    assert answer["geomean"] is None
    assert labels(answer, "stopped_passing") == ["norm|<b> full T=3 (liger) on NVIDIA H100"]
    assert sorted(reason for _, reason in reasons(answer)) == [
        *("only in new", "other GPU"),
        *["several results fit"] * 3,
    ]
    assert compare(team, "main", "fork", "--same-gpu")["geomean"] == pytest.approx(2**0.5)


def test_one_pair_has_no_interval(team):
    answer = compare(team, "main:torch", "main:liger")
    assert [answer[k] for k in ("pairs", "geomean", "ci95_low", "p_value")] == [1, 3, None, None]
    said = team.invoke("compare", "main:torch", "main:liger", "--format", "markdown").stdout
    assert "One operation gives no interval" in said
    assert r"| norm\|&lt;b&gt; full T=1 on NVIDIA H100 | 6.00 ms | 2.00 ms | 3.000 |" in said


def test_traces_pair_by_workload_whatever_their_order(team):
    answer = compare(team, "trace/Slow", "later:v2")
    assert [row["ratio"] for row in answer["rows"]] == [2, 2, 2]
    assert (answer["geomean"], answer["ci95_low"]) == (2, None)
    assert labels(answer, "stopped_passing") == ["unlisted n=1"]
    undecided = compare(team, "trace/Slow", "later")
    assert [reason for _, reason in reasons(undecided)] == ["several results fit"] * 3


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["Lab", "kernelbench/Slow"], 0),
        (["Lab", "kernelbench/Slow", "--max-slowdown", "5%", "--allow-missing"], 0),
        (["Lab", "kernelbench/Slow", "--max-slowdown", "4.99", "--allow-missing"], 3),
        (["Lab", "kernelbench/Slow", "--max-mean-slowdown", "5", "--allow-missing"], 0),
        (["Lab", "kernelbench/Slow", "--max-mean-slowdown", "4.99", "--allow-missing"], 3),
        (["Lab:torch", "kernelbench/Slow", "--max-slowdown", "5"], 3),
        (["Lab:torch", "kernelbench/Slow", "--max-slowdown", "5", "--require-all"], 3),
        (["Lab:torch", "Lab:tuned", "--max-slowdown", "0"], 3),
        (["Lab", "Lab"], 0),
    ],
)
def test_the_gate(team, arguments, status):
    said = team.invoke("compare", *arguments)
    assert said.exit_code == status
    assert ("Gate failed" in said.stdout) == (status == 3)
    assert max(map(len, said.stdout.splitlines())) <= 80


@pytest.mark.parametrize("style", ["table", "markdown", "latex"])
def test_each_form_holds_the_caveats(team, style):
    flags = ("--max-slowdown", "9", "--allow-missing", "--format", style)
    said = team.invoke("compare", "Lab:torch", "kernelbench/Slow", *flags)
    printed = [each for each in said.stdout.splitlines() if not each.startswith("%")]
    assert any("Note: The gate does not cover 1 result of base." in each for each in printed)
    assert said.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["Lab", "main", "--max-slowdown", "5"], 1, "nothing to pair: 8 only in base"),
        (["Lab", "Lab", "--max-slowdown", "5"], 1, "against itself"),
        (["mine", "mine:first", "--max-slowdown", "5"], 1, "against itself"),
        (["Old", "Lab:torch", "--max-slowdown", "5"], 1, "on Tesla T4, and new on NVIDIA L4"),
        (["Old", "mine"], 1, "nothing to pair: 8 other GPU"),
        (["main", "fork", "--gpu", "A10"], 1, "Name one of:\n  NVIDIA A100"),
        (["Lab", "mien"], 1, "Did you mean:\n  mine"),
        (["Lab", "Lab:eager"], 1, "Name one of:\n  Lab:torch\n  Lab:tuned"),
        (["Lab", "Slow"], 1, "Name one of:\n  kernelbench/Slow\n  trace/Slow"),
        (["Lab", "main:liger"], 1, "'Lab' has several implementations"),
        (["Lab", "Old", "--max-slowdown", "nan"], 2, "not a finite number"),
        (["Lab", "Old", "--require-all"], 2, "needs --max-slowdown"),
    ],
)
def test_refusals(team, arguments, status, message):
    said = team.invoke("compare", *arguments)
    assert (said.exit_code, said.stdout) == (status, "")
    assert message in said.stderr


@pytest.fixture
def copy(team, tmp_path):
    return Importer.copy_of(team, tmp_path / "data")


@pytest.mark.parametrize("kind", ["evaluation", "timings", "trace", "cut trace", "liger"])
def test_an_unreadable_new_result_fails_the_gate(copy, tmp_path, kind):
    for name, figure in (("before", 1.0), ("after", -3.0)):
        file = tmp_path / name / "baseline_time_torch.json"
        if kind == "evaluation":
            copy.evaluation(
                write(file, {1: result(1.0), 2: result(figure)}), "Lab", name, ref="main"
            )
        elif kind == "timings":
            entries = {PROBLEMS[0]: {"mean": 1.0}, PROBLEMS[1]: {"mean": figure}}
            copy.timings(write(file, {"level1": entries}))
        elif kind == "liger":
            rows = [row("liger", 1, 1) | {"timestamp": f"2026-01-0{len(name)} 00:00:00"}]
            copy.liger(write(file, csv_file([*rows, row("liger", 2, figure)])), name)
        else:
            write(file, [line({"n": 1}, 1.0), line({"n": 2}, figure)])
            if kind == "cut trace" and figure < 0:
                write(file, file.read_text()[:-20])
            copy.trace(file, name)
    answer = compare(copy, "before", "after", "--max-slowdown", "5", status=3)
    assert answer["gate"]["failures"] == ["the new result is unreadable for 1 workload that passed"]
    assert answer["pairs"] == 1


def refused(project, *arguments):
    said = project.invoke("compare", *arguments)
    assert (said.exit_code, said.stdout) == (1, "")
    return said.stderr


def test_an_evaluation_gets_no_ratio_that_is_known_to_be_wrong(copy, tmp_path):
    def add(name, results, **stated):
        copy.evaluation(write(tmp_path / f"{name}.json", results), "Lab", name, **stated)

    add("fp32", {1: result(1.0), 2: result(1.0, card="Tesla T4")}, ref="main", precision="fp32")
    add(
        "bf16", {1: result(2.0, metadata={"excessive_speedup": True})}, ref="main", precision="bf16"
    )
    add("unknown", {1: result(3.0), 2: result(None)})
    add("micro", {1: result(1000.0), 2: result(2000.0), 3: result(3000.0)}, ref="main")
    assert "other precision" in refused(copy, "fp32", "bf16")
    for other in ("Lab", "mine"):
        assert "again with --ref" in refused(copy, other, "unknown", "--max-slowdown", "5")
        assert "the unit or the version is wrong" in refused(copy, "micro", other)
    assert copy.rows("SELECT count(ratio) FROM comparison('Lab:torch', 'unknown')") == [(0,)]
    mixed = compare(copy, "Lab", "fp32")
    assert list(ratios(mixed).values()) == [1]
    assert [why for _, why in reasons(mixed)].count("other GPU") == 2
    assert compare(copy, "Lab", "bf16")["warnings"] == [
        "In 1 of 1 pair, KernelBench marked a result with excessive_speedup.",
        "In 1 of 1 pair, the precision may differ: none stated against bf16.",
    ]


def test_an_evaluation_pairs_what_score_does(copy, tmp_path):
    samples = {
        1: [result(0.5, 0), result(0.1, 1, card="Tesla T4"), result(0.25, 2)],
        2: [result(1.0, 0), result(1e-6, 1)],
        3: [result(0.1, 0)],
    }
    copy.evaluation(write(tmp_path / "mix.json", samples), "Lab", "mix", ref="main")
    scored = "SELECT best_speedup FROM best_speedups WHERE name = 'mix' AND baseline = 'torch'"
    scores = copy.column(f"{scored} AND problem < 4 ORDER BY problem")
    answer = compare(copy, "Lab", "mix:best")
    assert list(ratios(answer).values()) == scores == [4, 2, 30]
    note = (
        "In 1 of 3 pairs (level1/3_Resized), the evaluation's speedup is over 10, which often "
        "means that work was skipped."
    )
    assert note in answer["warnings"]
    assert note in compare(copy, "mix", "Lab")["warnings"]

    copy.evaluation(
        write(tmp_path / "t4.json", {2: result(1.0, card="Tesla T4")}), "Lab", "t4", ref="main"
    )
    assert "2 other problem version" in refused(copy, "Old", "t4")


def test_imported_hosts_of_another_unit_or_precision_or_a_public_name(copy, tmp_path):
    def add(name, mean, **stated):
        [entries] = host(name, mean, 2 * mean, 3 * mean).values()
        copy.timings(write(tmp_path / name / "baseline_time_torch.json", entries), **stated)

    add("lab", 0.5, ref="main", precision="bf16")
    add("micro", 1000.0, ref="main")
    add("full", 1.0, ref="main", precision="fp32")
    assert "wrong level or unit" in refused(copy, "Lab", "micro")
    answer = compare(copy, "full", "lab")
    assert (answer["new"]["name"], answer["geomean"]) == ("local/lab", pytest.approx(2))
    assert "other precision" in refused(copy, "full", "local/lab", "--max-slowdown", "5")
    assert "local/lab" in copy.invoke("hosts").stdout


@pytest.mark.parametrize(
    "failing", [["Lab", "mien"], ["Lab", "main"], ["Lab", "Old", "--max-memory", "x"], ["--wrong"]]
)
def test_a_failure_leaves_no_earlier_page(team, tmp_path, failing):
    page, notes = tmp_path / "page.html", write(tmp_path / "notes.html", "mine")
    gate = ("--max-slowdown", "9", "--allow-missing")
    assert team.invoke("compare", "Lab", "kernelbench/Slow", *gate, "--out", page).exit_code == 0
    assert page.exists()
    for out in (page, notes):
        assert team.invoke("compare", *failing, "--out", out).exit_code in (1, 2)
    assert (page.exists(), notes.read_text()) == (False, "mine")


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
def test_other_commands_do_not_load_scipy():
    code = "import sys, pipelines.cli; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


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
    assert (answer["pairs"], round(answer["geomean"], 4)) == (1774, 1.0617)
    assert sum(row["ratio"] > 1.25 for row in answer["rows"]) == 207
    assert answer["ci95_high"] - answer["ci95_low"] > 0.05
    compare(project, "after", "before", "--max-mean-slowdown", "5", status=3)
    compare(project, "after", "before", "--max-mean-slowdown", "10")
    gate = compare(project, "7705dcc", "2845fe8", "--max-slowdown", "5", status=3)["gate"]
    assert round(1 / gate["over_limit"][0]["geomean"], 2) == 1.69
    gate = compare(project, "02bac05", "b6ed735", "--max-mean-slowdown", "5", status=3)["gate"]
    assert "1,300 results of base" in gate["verdict"]
