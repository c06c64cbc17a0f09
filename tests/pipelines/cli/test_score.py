import json

import pytest

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.local.evaluation import read_evaluation
from connectors.sample_repository import Repository
from tests.support.importer import Importer, flat, result, write
from tests.support.upstreams import COMPILED, EAGER

NAME = "my_run"
PROBLEMS = {"level1": ["1_A.py", "2_B.py", "3_C.py", "4_D.py"], "level2": ["1_E.py"]}


def samples(*runtimes, first=0):
    return [result(runtime, sample_id) for sample_id, runtime in enumerate(runtimes, first)]


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    """Every baseline takes 1 ms eagerly and 0.25 ms compiled. Level 1 numbers samples from 1."""
    folder = tmp_path_factory.mktemp("score")
    files = {
        f"KernelBench/{level}/{name}": problem_source()
        for level, names in PROBLEMS.items()
        for name in names
    }
    for path, mean in ((EAGER, 1.0), (COMPILED, 0.25)):
        files[path] = {k: dict.fromkeys(names, timing_entry(mean)) for k, names in PROBLEMS.items()}
    Repository(folder / "upstream").commit("2026-01-01T00:00:00Z", files)
    author = Importer(folder / "data", folder / "upstream")
    assert author.ingest() == []
    level1 = {
        "1": samples(0.5, None, 2.0, first=1),
        "2": samples(None, 0.4, first=1),
        "3": samples(1.0, first=1),
        "9": samples(None, first=1),
    }
    author.evaluation(write(folder / "1.json", level1), "Lab", NAME, ref="main")
    author.evaluation(
        write(folder / "2.json", {"1": samples(0.1, None)}), "Lab", NAME, level=2, ref="main"
    )
    return author


def scores(author, *flags):
    answer = json.loads(author.invoke("score", NAME, "--json", *flags).stdout)
    return {
        (row["measure"], row["k"] or row["p"], row["level"]): (row["share"], row["problems"])
        for row in answer["scores"]
        if row["baseline"] in (None, "torch")
    }


def test_each_measure_per_level_and_over_all_problems(author):
    found = scores(author)
    for key, expected in {
        ("fast_p", 0, 1): (2 / 4, 4),
        ("fast_p", 1, 1): (1 / 4, 4),
        ("fast_p", 1, None): (2 / 5, 5),
        ("best_fast_p", 1, 1): (2 / 4, 4),
        ("best_fast_p", 2, 1): (1 / 4, 4),
        ("best_fast_p", 2, None): (2 / 5, 5),
        # Of level 1's four problems with three samples each, those that are missing have failed.
        ("pass_at_k", 1, 1): ((2 / 3 + 1 / 3 + 1 / 3) / 4, 4),
        ("pass_at_k", 2, None): ((1 + 2 / 3 + 2 / 3 + 0 + 1) / 5, 5),
        ("pass_at_k", 3, 1): (3 / 4, 4),
    }.items():
        assert found[key] == pytest.approx(expected), key
    assert ("pass_at_k", 3, None) not in found
    view = author.rows("SELECT p, level, share, problems FROM fast_p WHERE baseline = 'torch'")
    assert all(found["fast_p", p, level] == (share, n) for p, level, share, n in view)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--problems", "1"], (1, 2)),
        (["--problems", "level1/1 - 2, L2:1"], (2 / 3, 3)),
        (["--level", "1", "--exclude", "3-4"], (1 / 2, 2)),
    ],
)
def test_a_subset_of_problems(author, flags, expected):
    assert scores(author, "--p", "1.2", *flags)["fast_p", 1.2, None] == pytest.approx(expected)


def test_a_subset_has_its_own_problems_and_samples_in_pass_at_k(author):
    assert scores(author, "--problems", "level1/2-3")["pass_at_k", 1, 1] == (0.5, 2)


def test_the_table_names_its_denominators_and_doubts(author):
    said = author.invoke("score", NAME, "--baseline", "torch", "--p", "1", "--format", "markdown")
    assert (
        "**Against torch on Lab**\n\n"
        "| measure | level 1 | level 2 | all levels |\n"
        "| --- | ---: | ---: | ---: |\n"
        "| problems | 4 | 1 | 5 |\n"
        "| fast_1 | 25.0 (5–70) | 100.0 (21–100) | 40.0 (12–77) |\n"
        "| best fast_1 | 50.0 (15–85) | 100.0 (21–100) | 60.0 (23–88) |\n"
    ) in said.stdout
    assert "| problems | 4 |  |  |\n| pass@3 | 75.0 (30–95) |  |  |" in said.stdout
    assert said.stdout.count("Note: There is no result, which counts as failed: level1/4.") == 2
    assert "Note: A missing sample counts as failed: level1/2, level1/3." in said.stdout
    assert "Note: Left out, as the level has no such problem: level1/9." in said.stdout
    latex = author.invoke("score", NAME, "--format", "latex").stdout
    assert r"fast\_1 & 25.0 (5--70) & 100.0 (21--100) & 40.0 (12--77) \\" in latex


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["my_rum"], 1, f"Did you mean:\n  {NAME}"),
        ([NAME, "--baseline", "eager"], 1, "It has: torch, torch-compile-inductor"),
        ([NAME, "--level", "3"], 1, "has no level 3"),
        ([NAME, "--exclude", "level2/2"], 1, "has no problem level2/2"),
        ([NAME, "--exclude", "1-9"], 1, "is left to score"),
        ([NAME, "--k", "4"], 1, "no problem has the 4 samples"),
        ([NAME, "--problems", "1..3"], 2, "'1..3' is not like"),
        ([NAME, "--problems", ""], 2, "'' is not like"),
        ([NAME, "--p", "nan"], 2, "not a finite number"),
    ],
)
def test_refusals(author, arguments, status, message):
    said = author.invoke("score", *arguments)
    assert (said.exit_code, said.stdout) == (status, "")
    assert message in said.stderr


@pytest.fixture
def copy(author, tmp_path):
    return Importer.copy_of(author, tmp_path / "data")


def test_unreadable_samples_fail_and_no_later_one_becomes_the_first(copy, tmp_path):
    results = {"1": samples(-3.0, 0.5), "2": samples("fast", 0.5), "notes": "none"}
    copy.evaluation(write(tmp_path / "e.json", results), "Lab", NAME, ref="main", replace=True)
    found = scores(copy, "--level", "1")
    assert found["pass_at_k", 1, 1] == (0.25, 4)
    assert found["pass_at_k", 2, 1] == (0.5, 4)
    assert (found["fast_p", 0, 1], found["best_fast_p", 0, 1]) == ((0, 4), (0.5, 4))
    said = flat(copy.invoke("score", NAME).stdout)
    assert "An unreadable sample counts as failed: level1/1, level1/2." in said
    assert "the level has no such problem: level1/notes." in said


@pytest.mark.parametrize(
    ("results", "readable", "unreadable"),
    [
        ({"1": [None, result(1.0, 1)]}, [(1, 1)], ["1/result1/sample0"]),
        ({"1": [{}], "2": [result(1.0, 1)]}, [(2, 1)], ["1/result1/sample1"]),
        (
            {"1": [result(1.0, 2), None, result(1.0, 1)], "2": [result(1.0, 1)]},
            [(1, 2), (1, 1), (2, 1)],
            ["1/result2/sample3"],
        ),
        ({"1": [result(1.0), result(-3.0)]}, [], ["1/result2/sample0"]),
    ],
)
def test_which_sample_an_unreadable_result_is(results, readable, unreadable):
    rows, rejected = read_evaluation(results, 1, "")
    assert [(row.problem, row.sample_id) for row in rows] == readable
    assert [
        r.place.removeprefix("level1/") for r in rejected if r.reason == "invalid"
    ] == unreadable


def test_a_sample_that_was_evaluated_again_counts_once(copy, tmp_path):
    results = {"1": [result(-3.0), result(0.5)], "2": [result(-3.0), result(-3.0), result(0.5, 1)]}
    copy.evaluation(write(tmp_path / "e.json", results), "Lab", NAME, ref="main", replace=True)
    assert scores(copy)["pass_at_k", 1, 1] == (0.25, 4)


def test_sql_refuses_an_unknown_evaluation(author):
    with pytest.raises(Exception, match="no evaluation is called 'my_rum'"):
        author.rows("SELECT count(*) FROM scores('my_rum', NULL, [1])")
