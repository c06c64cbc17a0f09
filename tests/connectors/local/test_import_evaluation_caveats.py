"""What an evaluation and its baselines must share: problems, level, precision and method."""

import json

import pytest

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.sample_repository import Repository
from tests.support.importer import result, write
from tests.support.project import Project
from tests.support.upstreams import EAGER

# The two levels' times are unrelated. Level 3 is the shorter one.
MEANS = {
    1: {n: float(n) for n in range(1, 21)},
    2: {n: float(1 + n * 7 % 20) for n in range(1, 21)},
    3: dict.fromkeys(range(1, 5), 1.0),
}
WILD = {"mean": 1.0, "std": 9.0, "min": 0.99, "max": 90.0, "num_trials": 100}
LEFT_OUT = "SELECT problem, why_left_out FROM evaluation_pairs WHERE why_left_out NOTNULL"


def timings():
    content = {
        f"level{level}": {f"{n}_Op.py": timing_entry(mean) for n, mean in means.items()}
        for level, means in MEANS.items()
    }
    content["level1"]["1_Op.py"] |= WILD
    return content


def results(level):
    return {n: result(mean) for n, mean in MEANS[level].items()}


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """Lab was timed before the L2 flush. Since, one problem grew, one was replaced and one went."""
    folder = tmp_path_factory.mktemp("public")
    repository = Repository(folder / "upstream")
    names = [f"{level}/{name}" for level, entries in timings().items() for name in entries]
    problems = {f"KernelBench/{name}": problem_source() for name in names}
    old = repository.commit("2025-07-01T00:00:00Z", problems | {EAGER: timings()})
    edits = {
        "2_Op": problem_source(rows=9),
        "3_Op": None,
        "3_New": problem_source("x"),
        "4_Op": None,
    }
    repository.commit(
        "2026-02-01T00:00:00Z", {f"KernelBench/level1/{n}.py": code for n, code in edits.items()}
    )
    project = Project(folder / "data", repository.path)
    assert project.ingest() == []
    project.old_commit = old
    return project


@pytest.fixture
def file(tmp_path):
    return tmp_path / "eval_results.json"


def test_pairs_of_different_problems_are_left_out_with_the_reason(user, public, file):
    write(file, results(1) | {2: result(0.001), 3: result(0.001)})
    said = user.evaluation(file, "Lab", ref="main")
    left_out = {
        2: "the baseline timed a different version of the problem",
        3: "the baseline timed a different problem of that number",
        4: "the evaluated version has no single problem of that number",
    }
    assert dict(user.rows(LEFT_OUT)) == left_out
    assert all(f"1 left out, as {reason}: {n}\n" in said for n, reason in left_out.items())
    assert user.rows("SELECT problems, geomean_speedup FROM evaluations") == [(17, 1)]
    assert "older method" in said and "--ref" not in said and "--level" not in said
    assert "Unchanged" in user.evaluation(file, "Lab")
    user.rebuild()
    assert dict(user.rows(LEFT_OUT)) == left_out
    user.evaluation(file, "Lab", ref=public.old_commit)
    assert user.rows(LEFT_OUT) == []


def test_a_checkout_tells_the_version(user, tmp_path):
    write(tmp_path / "fork/KernelBench/level3/1_Op.py", problem_source(rows=9))
    said = user.evaluation(write(tmp_path / "fork/runs/e.json", results(3)), "Lab", level=3)
    assert "No score: no baseline is left. Import your own" in said
    assert (len(user.rows(LEFT_OUT)), user.rows("FROM evaluations")) == (4, [])


def test_a_checkout_with_crlf_line_ends_has_the_same_problems(user, tmp_path):
    for number in MEANS[3]:
        path = write(tmp_path / f"fork/KernelBench/level3/{number}_Op.py", problem_source())
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    user.evaluation(write(tmp_path / "fork/runs/e.json", results(3)), "Lab", level=3)
    assert user.rows("SELECT problems, problem_version NOTNULL FROM evaluations") == [(4, True)]


def test_precisions_that_differ_or_are_unknown(user, file, tmp_path):
    own = write(tmp_path / "Mine/baseline_time_torch.json", {"level3": timings()["level3"]})
    user.timings(own, precision="bf16", measured_at="2025-12-17T00:00:00.000Z")
    write(file, results(3))
    said = user.evaluation(file, "Mine", level=3)
    assert "precision of the evaluation (--precision) is unknown" in said
    assert "older method" not in said
    said = user.evaluation(file, "Mine", level=3, precision="fp32")
    assert "the precisions differ: fp32 here, and bf16 in the baselines" in said
    assert "precision" not in user.evaluation(file, "Mine", level=3, precision="bf16").replace(
        str(file), ""
    )
    assert "precision of the baselines is unknown" in user.evaluation(file, "Lab", level=3)


def test_noise_stops_at_the_fastest_trial_on_both_sides(user, file):
    """Less 1.96 standard errors, each wild mean would be below zero."""
    wild = result(9.0, runtime_stats=WILD | {"mean": 9.0, "std": 60.0, "min": 8.9})
    user.evaluation(write(file, {1: result(0.5), 2: wild, 10: wild}), "Lab")
    assert user.rows(
        "SELECT problem, exceeds_noise, 'noisy' IN baseline_flags FROM evaluation_speedups "
        "WHERE speedup NOTNULL ORDER BY 1"
    ) == [(1, True, True), (2, True, False), (10, False, False)]


@pytest.mark.parametrize(
    ("level", "hint"),
    [
        (2, "follow the baselines of level 2 (correlation 1.00)"),
        (3, "end at 4, as those of level 3"),
    ],
)
def test_the_results_of_another_level_get_a_hint(user, file, level, hint):
    assert hint in user.evaluation(write(file, results(level)), "Lab", level=1)


def test_score_and_compare_give_the_warnings_of_the_import(user, file):
    said = user.evaluation(write(file, results(1)), "Lab")
    scored = json.loads(user.invoke("score", "mine", "--json").stdout)["warnings"]
    assert all(warning in said for warning in scored)
    for doubt in ("older method", "precision of the evaluation", "by number alone", "an edit"):
        assert doubt in " ".join(scored)
    for sides in (("Lab", "mine"), ("mine", "Lab")):
        compared = " ".join(user.invoke("compare", *sides).stderr.split())
        assert "in 20 of 20 pairs, Lab:torch was timed by the older method" in compared
        assert "precision of the evaluation" in compared
    assert "older method" not in user.invoke("compare", "Lab", "Lab", "--json").stdout
