"""Which sitting an import goes to, and what counts in it afterwards."""

import json
import random

import pytest

from connectors.errors import BadInput
from connectors.local.bench.naming import sitting_named
from tests.connectors.local.bench.desk import A, B, data_js, day, times


def gbench(**outcomes):
    rows = [
        {"name": name, "real_time": 1, "time_unit": "ms", "iterations": 1, outcome: True}
        for name, outcome in outcomes.items()
    ]
    return json.dumps({"context": {"num_cpus": 2}, "benchmarks": rows})


def test_a_later_import_replaces_only_what_it_timed_again(desk):
    desk.bring("name,time_ms,memory_mb\na,1,10\nb,2,20\nc,3,30\n", commit=A)
    [change] = desk.bring("name,time_ms,memory_mb\na,4,\nb,,21\nc,oops,\nd,5,\n", commit=A).changes
    assert change.replaced == {"time": 1, "memory": 1}
    assert desk.standing(A) == {
        **{("a", "time"): 4, ("b", "time"): 2, ("c", "time"): 3, ("d", "time"): 5},
        **{("a", "memory"): 10, ("b", "memory"): 21, ("c", "memory"): 30},
    }


def test_a_failure_replaces_a_time_of_another_format_and_a_skip_does_not(desk):
    desk.bring(times(a=2, b=3), commit=A)
    desk.bring(gbench(a="error_occurred", b="skipped"), commit=A)
    assert desk.standing(A) == {("a", "time"): "failed", ("b", "time"): 3}
    desk.bring(times(a=4), commit=A)
    assert desk.standing(A) == {("a", "time"): 4, ("b", "time"): 3}


@pytest.mark.parametrize("seed", range(5))
def test_the_last_figure_of_each_benchmark_counts(desk, seed):
    chance, expected, figures = random.Random(seed), {}, iter(range(1, 100))
    for _ in range(5):
        files = [
            {name: next(figures) for name in chance.sample("abcde", chance.randint(1, 4))}
            for _ in range(chance.randint(1, 2))
        ]
        spelling = chance.choice([str.upper, str.lower])(A[: chance.choice([7, 12, 40])])
        [change] = desk.bring(*(times(**file) for file in files), commit=spelling).changes
        timed = {(name, "time"): ms for file in files for name, ms in file.items()}
        assert change.replaced.total() == len(timed.keys() & expected.keys())
        expected |= timed
        [name] = desk.sittings
        assert desk.standing(name) == expected


def test_the_same_file_changes_nothing_even_after_another(desk):
    desk.bring(times(a=1, b=2), commit=A)
    desk.bring(times(a=3), commit=A)
    assert desk.bring("\ufeffname;time_ms\r\nb;2,0\r\na;1,0\r\n", commit=A[:7]).imports == []


def test_a_file_that_another_commit_has_already_is_pointed_out(desk):
    desk.bring(times(a=1), commit=A)
    [warning] = desk.bring(times(a=1), commit=B).warnings
    assert f"has exactly the figures of box@{A}" in warning


def test_the_same_file_with_another_option_is_a_correction(desk):
    desk.bring("name,time\na,1000\n", commit=A, unit="ms")
    [change] = desk.bring("name,time\na,1000\n", commit=A, unit="GB/s").changes
    assert (change.replaced, desk.standing(A)) == ({"time": 1}, {("a", "rate"): 1000})


def test_two_names_of_one_card_replace_each_other(desk):
    desk.bring(times(a=1), commit=A, gpu="NVIDIA H100 80GB HBM3")
    assert desk.bring(times(a=2), commit=A, gpu="h100 sxm").changes[0].replaced == {"time": 1}
    assert desk.bring(times(a=3), commit=A, gpu="NVIDIA L4").changes[0].replaced == {}


def test_a_grown_history_changes_only_its_new_sitting(desk):
    desk.bring(data_js((A, 1, 1)))
    plan = desk.bring(data_js((A, 1, 1), (B, 2, 2)))
    assert [held.full_name for held in plan.imports] == [f"box@{B}"]
    with pytest.raises(BadInput, match=r"results\.csv: it holds 2 commits, which --commit would"):
        desk.bring(data_js((A, 1, 1), (B, 2, 2)), commit=A)


def test_names_that_only_start_alike_are_other_commits(desk):
    names = ["c1", "c10", "1000", "10000", "v1.2", "v1.20", "abcdef01", "abcdef02"]
    desk.bring("name,commit,time_ms\n" + "".join(f"a,{name},1\n" for name in names))
    assert list(desk.sittings) == names
    with pytest.raises(BadInput, match="abcdef0 may be abcdef01 or abcdef02"):
        desk.bring(times(a=1), commit="abcdef0")
    with pytest.raises(BadInput, match="no git checkout here knows the commit 'HEAD'"):
        desk.bring(times(a=1), commit="HEAD")


def test_each_import_without_a_commit_is_a_sitting(desk):
    desk.bring(times(a=1), times(b=2))
    desk.bring(times(a=3))
    desk.bring(times(a=3), measured_at="2026-01-02T03:04:05.000Z")
    assert desk.bring(times(a=1)).imports == []
    assert list(desk.sittings) == ["2026-06-01T000100Z", "2026-06-01T000200Z", "2026-01-02T030405Z"]
    assert desk.standing("2026-06-01T000100Z") == {("a", "time"): 1, ("b", "time"): 2}


def test_dates_tell_the_sittings_of_a_csv_file_apart(desk, repo):
    repo.commit(1)
    rows = f"name,date,time_ms\na,{day(1)},1\nb,2026-01-01 12:00:09,2\na,{day(2)},3\nc,{day(3)},4\n"
    desk.bring(repo.results(rows))
    assert [len(desk.standing(name)) for name in desk.sittings] == [2, 1, 1]
    [change] = desk.bring(repo.results(rows + "d,2026-01-03 12:00:09,5\n")).imports
    assert desk.standing(change.sitting.name) == {("c", "time"): 4, ("d", "time"): 5}


def test_a_sitting_is_found_by_any_spelling_of_its_commit(desk):
    desk.bring(
        f"name,commit,time_ms\na,{A},1\na,{A}-dirty,2\na,{B}-dirty,3\na,a1a1a1b,4\na,v1.2,5\n"
    )

    def found(typed):
        return [held.sitting.name for held in sitting_named(typed, desk.current.values())]

    assert found("box@A1A1A1A") == found(f"local/box@{A}") == [A]
    assert found("box@a1a1a1a-dirty") == [f"{A}-dirty"]
    assert found("box@b2b2") == [f"{B}-dirty"]
    assert found("box@v1") == found("box@") == found(f"other@{A}") == []
    with pytest.raises(BadInput, match="fits 3 sittings"):
        found("box@a1a1")
