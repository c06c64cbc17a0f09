import json
import os
import subprocess
import sys

import pytest

from connectors.measurements import Commit
from tests.connectors.formats.reading import outcomes, parameters, read
from tests.support.reference import reference

TESTS = """
import random, pytest

@pytest.mark.parametrize("n", [1024, 2048])
def test_sum(benchmark, n):
    benchmark.extra_info.update(gpu="NVIDIA L4", memory_mb=n / 4)
    benchmark.pedantic(sum, [range(n)], rounds=1)

class TestOther:
    @pytest.mark.parametrize(
        "x", [lambda: 1, lambda: 2, object(), float, (2, 3), [random.random()], __file__]
    )
    def test_sum(self, benchmark, x):
        benchmark.pedantic(str, [x], rounds=3)
"""


def file(*tests, commit="unversioned"):
    benchmarks = [{"stats": {"median": 0.002}} | test for test in tests]
    return {"commit_info": {"id": commit, "time": None}, "benchmarks": benchmarks}


def test_what_the_tool_writes(tmp_path):
    pytest.importorskip("pytest_benchmark")
    (tmp_path / "test_k.py").write_text(TESTS)
    # Asking for the processor's model takes seconds.
    (tmp_path / "conftest.py").write_text("def pytest_benchmark_generate_machine_info(): return {}")
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "pytest_benchmark.plugin",
            "--benchmark-json=o.json",
        ],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        check=True,
    )
    raw = (tmp_path / "o.json").read_bytes()
    rows = read(raw)
    times = [row for row in rows if row.metric == "time"]
    assert [row.value for row in times] == [
        test["stats"]["median"] * 1000 for test in json.loads(raw)["benchmarks"]
    ]
    assert not any(row.reason or row.superseded_by for row in rows)
    assert [(r.value, r.card) for r in rows if r.metric == "memory"] == [
        (256, "NVIDIA L4"),
        (512, "NVIDIA L4"),
    ]
    assert [row.case.operation for row in times[1:3]] == [
        "test_k.py::test_sum",
        "test_k.py::TestOther::test_sum",
    ]
    assert list(map(parameters, times)) == [
        {"n": 1024},
        {"n": 2048},
        {"[id]": "<lambda>0"},
        {"[id]": "<lambda>1"},
        {"[id]": "x2"},
        {"x": "float"},
        {"x": [2, 3]},
        {"[id]": "x5"},
        {"x": "test_k.py"},
    ]


def test_tests_stay_apart_without_params_or_with_equal_ones():
    rows = read(
        file(
            {"fullname": "a/t.py::test[8]"},
            {"fullname": "a/t.py::test[16]"},
            {"fullname": "b/t.py::test[8_0]", "params": {"n": 8}},
            {"fullname": "b/t.py::test[8_1]", "params": {"n": 8}},
            {"fullname": "c.py::test", "stats": None},
            {},
        )
    )
    assert outcomes(rows) == [2, 2, 2, 2, "invalid", "invalid"]
    assert [row.case.operation for row in rows[1:3]] == ["a/t.py::test", "b/t.py::test"]


def test_a_commit_may_be_unknown_or_lack_its_time():
    commits = [read(file({"fullname": "t"}, commit=c))[0].commit for c in ("unknown", "abc1234")]
    assert commits == [None, Commit("abc1234")]


def test_the_reference_file():
    rows = read(reference("series/pytest/dirty.json").read_bytes())
    assert outcomes(rows) == [0.00014376, 0.028053, 3.471104, 2005.12484]
    assert {(row.commit.sha[:7], *row.commit[1:]) for row in rows} == {
        ("b8e9e2a", "2019-12-06T07:36:53.000Z", True)
    }
