"""Sides that are sittings of one host, and results that are rates."""

import json

import pytest

import kernelrank
from tests.support.project import Project
from warehouse.errors import WarehouseError

TIMES = """commit,date,name,time_ns
aaaaaaa1,2026-01-01,steady,40
aaaaaaa1,2026-01-01,level1/norm,1000
aaaaaaa2,2026-01-01,steady,40
aaaaaaa2,2026-01-01,level1/norm,2000
bbbbbbb3,2026-01-02,steady,40
bbbbbbb3,2026-01-02,level1/norm,4000
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sittings")
    project = Project(folder / "data")

    def bench(name, text, *options):
        (folder / name).write_text(text)
        said = project.invoke("import", "bench", str(folder / name), *options)
        assert said.exit_code == 0, said.stderr

    bench("times.csv", TIMES, "--host", "lab")
    proposed = ["--host", "lab", "--commit", "ccccccc4", "--pull-request"]
    bench("proposed.csv", "name,time_ns\nsteady,80\n", *proposed)
    for commit, figure in (("1111111", "GB/s,200"), ("2222222", "TB/s,0.1"), ("3333333", "ms,1")):
        unit, value = figure.split(",")
        options = ["--host", "rated", "--commit", commit]
        bench("copy.csv", f"N,Triton ({unit})\n128,{value}\n", *options)
    return project


def compare(project, *sides, **options):
    return kernelrank.compare(*sides, data_dir=project.data_dir, **options)


@pytest.mark.parametrize(
    ("typed", "sitting", "ratios"),
    [
        ("lab@aaaaaaa2", "lab@aaaaaaa2", {"steady": 1, "level1/norm": 0.5}),
        ("local/lab@BBBB:default", "lab@bbbbbbb3:default", {"steady": 1, "level1/norm": 0.25}),
        ("lab", "lab@bbbbbbb3", {"steady": 1, "level1/norm": 0.25}),
        ("lab@cccc", "lab@ccccccc4", {"steady": 0.5}),
    ],
)
def test_a_side_is_a_commit_s_sitting_or_the_newest_of_the_history(project, typed, sitting, ratios):
    answer = compare(project, "lab@aaaaaaa1", typed)
    assert answer.new.name == sitting
    assert {row.operation: row.ratio for row in answer.rows} == pytest.approx(ratios)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("lab@aaaa", "fits several commits"),
        ("lab@dddd", "has no sitting at the commit"),
        ("lab:cuda", "has no implementation 'cuda'"),
        ("labs", "called 'labs'.*\n *lab$"),
    ],
)
def test_a_side_is_never_guessed(project, typed, cause):
    with pytest.raises(WarehouseError, match=cause):
        compare(project, typed, "lab")


def test_a_rate_that_halves_is_twice_as_slow_and_no_time(project):
    answer = compare(project, "rated@1111111", "rated@2222222", max_slowdown=5)
    [row] = answer.rows
    assert (row.ratio, row.base_rate, row.new_rate) == pytest.approx((0.5, 200, 100))
    assert (row.new_unit, row.base_ns, row.new_ns, answer.gate.passed) == (
        "GB/s",
        None,
        None,
        False,
    )
    assert "200 GB/s" in project.invoke("compare", "rated@1111111", "rated@2222222").stdout


def test_a_rate_does_not_pair_with_a_time(project):
    with pytest.raises(WarehouseError, match="2 other unit"):
        compare(project, "rated@2222222", "rated@3333333")


def test_hosts_lists_only_the_newest_sitting_of_each(project):
    sides = json.loads(project.invoke("hosts", "--json").stdout)
    assert [(side["side"], side["sittings"]) for side in sides] == [
        ("lab@bbbbbbb3", 4),
        ("rated@3333333", 3),
    ]
