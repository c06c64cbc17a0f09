import json

import pytest

from connectors.errors import BadInput
from connectors.measurements import Commit
from tests.connectors.formats.reading import outcomes, parameters, read
from tests.support.reference import reference


def run(sha, day, *benches, tool="customSmallerIsBetter"):
    return {
        "commit": {"id": sha, "timestamp": "2026-01-01T02:00:00+02:00", "message": "cut \ud83d"},
        "date": 1_767_225_600_000 + day * 86_400_000,
        "tool": tool,
        "benches": [dict(zip(("name", "value", "unit"), each, strict=True)) for each in benches],
    }


def script(**suites):
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": suites}, indent=2)


def test_units_may_change_between_commits():
    units = ["us", "ns/op\t 0 B/op", "iter/sec", "MB"]
    rows = read(
        script(s=[run(f"c{n}", n, ("a/1", 5, unit)) for n, unit in enumerate(units)]) + ";\n"
    )
    assert outcomes(rows) == [0.005, 5e-6, 5, 5]
    assert [row.metric for row in rows] == ["time", "time", "rate", "memory"]
    assert {row.case.operation for row in rows} == {"a/1"}
    assert rows[1].commit == Commit("c1", "2026-01-01T00:00:00.000Z")
    assert rows[1].dates == ("2026-01-02T00:00:00.000Z",)


def test_of_a_commit_that_ran_twice_the_later_counts():
    runs = [run("c1", 0, ("a", 1, "ms"), ("b", 2, "ms")), run("c1", 1, ("a", 3, "ms"))]
    assert outcomes(read(script(s=runs))) == ["superseded", 2, 3]


def test_suites_stay_apart_and_are_merged_by_date():
    cpu, gpu = [run("c2", 2, ("a", 9, "ms"))], [run(f"c{n}", n, ("a", n, "ms")) for n in (1, 2)]
    rows = read(script(cpu=cpu, gpu=gpu))
    assert outcomes(rows) == [1, 9, 2]
    assert [parameters(row)["suite"] for row in rows] == ["gpu", "cpu", "gpu"]
    assert read(script(gpu=gpu))[0] == rows[0]


def test_google_benchmarks_repetitions_are_one_figure_and_its_deviations_none():
    figures = [("a", 1), ("a", 2), ("a", 9), ("a_stddev", 4), ("a_cv", 0.5)]
    entry = run("c1", 0, *((*each, "ms/iter") for each in figures), tool="googlecpp")
    assert outcomes(read(script(s=[entry]))) == [2]


def test_a_bad_result_or_run_costs_only_itself():
    benches = [("a", "1.5", "ms"), ("b", None, "ms"), ("c", 1, "allocs/op"), (None, 1, "ms")]
    rows = read(script(s=[run("c1", 0, *benches), {"benches": []}]))
    assert outcomes(rows) == [1.5, *["invalid"] * 4]
    assert rows[2].place == "s, run 1, result 3"
    assert "'allocs/op' is not known" in rows[2].detail


def test_a_file_without_a_known_unit_needs_one():
    content = script(s=[run("c1", 0, ("a", 2, "ticks"))])
    with pytest.raises(BadInput, match=r"'ticks' is not known\. Name it with --unit"):
        read(content)
    assert outcomes(read(content, unit="s")) == [2000]


def test_cuda_jl():
    rows = read(reference("series/cuda-jl.data.js").read_bytes())
    assert (len({row.commit for row in rows}), len({row.case for row in rows})) == (332, 56)
    assert sum(not (row.reason or row.superseded_by) for row in rows) == 332 * 56
    assert (rows[0].case.operation, outcomes(rows[:1])) == ("array/construct", [0.0013896])
