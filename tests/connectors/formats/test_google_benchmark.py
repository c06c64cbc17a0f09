import json
import subprocess
import sys

import pytest

from tests.connectors.formats.reading import outcomes, parameters, read
from tests.support.reference import reference

SCRIPT = """
import google_benchmark as benchmark

@benchmark.register
@benchmark.option.use_manual_time()
@benchmark.option.iterations(2)
@benchmark.option.complexity(benchmark.oN)
@benchmark.option.unit(benchmark.kMicrosecond)
@benchmark.option.arg(1024)
@benchmark.option.arg(2048)
def gemm(state):
    while state:
        state.set_iteration_time(state.range(0) / 1e6)
    state.complexity_n = state.range(0)

@benchmark.register
def broken(state):
    state.skip_with_error("out of memory")

benchmark.main()
"""


def file(*records):
    defaults = {"real_time": 1, "time_unit": "ms"}
    return {"context": {"num_cpus": 2}, "benchmarks": [defaults | each for each in records]}


@pytest.mark.parametrize("only_aggregates", ["false", "true"])
def test_what_the_tool_prints(tmp_path, only_aggregates):
    pytest.importorskip("google_benchmark")
    (script := tmp_path / "bench.py").write_text(SCRIPT)
    flags = ["format=json", "repetitions=3", f"report_aggregates_only={only_aggregates}"]
    command = [sys.executable, script, *(f"--benchmark_{flag}" for flag in flags)]
    rows = read(subprocess.run(command, capture_output=True, check=True).stdout)
    assert {(r.case.operation, r.case.x_value, *outcomes([r])) for r in rows} == {
        ("gemm", 1024, 1.024),
        ("gemm", 2048, 2.048),
        ("broken", "", "failed"),
    }
    assert all(row.dates and not row.card for row in rows)


@pytest.mark.parametrize(
    ("name", "operation", "expected"),
    [
        ("BM_gemm/1024/-8", "BM_gemm", {"arg0": 1024, "arg1": -8}),
        ("Suite/copy<a/b>/k:8/threads:2", "Suite/copy<a/b>", {"k": 8, "threads": 2}),
        ("BM_x/min_time:0.500/real_time", "BM_x", {"min_time": "0.500", "clock": "real_time"}),
        ("BM_reduce_mean", "BM_reduce_mean", {}),
    ],
)
def test_a_name_is_an_operation_and_its_arguments(name, operation, expected):
    [row] = read(file({"name": name}))
    assert (row.case.operation, parameters(row)) == (operation, expected)


def test_repetitions_give_their_median_and_old_aggregates_nothing():
    times = [("a", 1), ("a", 2), ("a", 9), ("a", "x"), ("a_mean", 4), ("a_stddev", 5), ("a_RMS", 6)]
    rows = read(file(*({"name": name, "real_time": time} for name, time in times)))
    assert (outcomes(rows), rows[0].spread) == ([2, "invalid"], (1, 9))


def test_benchmarks_of_one_name_stay_apart():
    rows = read(file(*({"name": "a", "family_index": n, "real_time": n} for n in (1, 2))))
    assert outcomes(rows) == [1, 2]


def test_what_is_no_time():
    content = file(
        {"name": "a", "skipped": True, "skip_message": "no card"},
        {"name": "b", "real_time": 0.3, "time_unit": "ns"},
        {"name": "c", "real_time": "?"},
        {"name": "d", "counter": "?"},
    )
    for spelling in ("NaN", "-NaN", "nan", "-inf"):
        rows = read(json.dumps(content).replace('"?"', spelling))
        assert outcomes(rows) == ["skipped", "invalid", "invalid", 1]


def test_the_reference_file():
    raw = reference("series/gbench/manual-time-2018.json").read_bytes()
    medians = [
        b["real_time"] / 1e6 for b in json.loads(raw)["benchmarks"] if "_median" in b["name"]
    ]
    assert len(medians) == 26
    assert [row.value for row in read(raw)] == pytest.approx(medians)
