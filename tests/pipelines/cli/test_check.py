import json
from dataclasses import asdict

import pytest

import kernelrank
from tests.support.importer import Importer, flat, write
from tests.support.project import Project
from warehouse.errors import WarehouseError

HEADER = "commit,date,name,implementation,gpu,n,time_us,memory_mb\n"
NOISE = [1.0, 1.01, 0.99, 1.005, 0.995, 1.012, 0.992, 1.003, 0.997, 1.008, 1.001, 0.994]
MARKUP = "@team #1 <b>|[x](http://a.b) " + "&" * 150


def commit(day):
    return f"c0ffee{day:02}"


def row(day, name="add", by=1.0, implementation="mine", gpu="NVIDIA H100", n=1, mb=10):
    time = round(100 * n * by * NOISE[day % 12], 3) if isinstance(by, float) else by
    return f"{commit(day)},2026-01-{day:02},{name},{implementation},{gpu},{n},{time},{mb}\n"


def rows_of_main():
    for day in range(1, 19):
        yield row(day, by=2.0 if day == 11 else 1.0, implementation="rival")
        yield row(day, mb=12 if day >= 12 else 10)
        yield row(day, n=2)
        if day != 13:
            yield row(day, "mul", by="soon" if day == 15 else 1.0, mb="" if day == 17 else 10)
        if day in (9, 18):
            yield row(day, by=3.0, gpu="NVIDIA L4")


def google(**states):
    timed = {"real_time": 5.0, "cpu_time": 5.0, "time_unit": "us", "iterations": 9}
    ways = {
        "timed": timed,
        "failed": {"error_occurred": True, "error_message": "no memory"},
        "skipped": {"skipped": True, "skip_message": "no card"},
    }
    results = [{"name": name, "run_type": "iteration", **ways[way]} for name, way in states.items()]
    return {"context": {"num_cpus": 1}, "benchmarks": results}


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    user = Importer(folder / "data")

    def bench(name, content, host, **stated):
        user.bench(write(folder / name, content), host=host, **stated)

    with user.together():
        bench("main.csv", HEADER + "".join(rows_of_main()), "box")
        days = [(day, 2.0 if day == 3 else 1.0) for day in (1, 2, 3)]
        loud = (row(day, f"{MARKUP}{k}", mb=10 * by) for day, by in days for k in range(40))
        bench("loud.csv", HEADER + "".join(loud), "loud")
        kept = (f"{commit(day)},2026-01-01 10:01:02,add,mine,L4,1,5,10\n" for day in (1, 2))
        bench("stale.csv", HEADER + "".join(kept), "stale")
        rates = [900 * each for each in NOISE[:9]] + [450]
        entries = [
            {
                "commit": {"id": commit(day), "timestamp": f"2026-01-{day:02}T00:00:00Z"},
                "tool": "customBiggerIsBetter",
                "benches": [{"name": "copy", "value": rate, "unit": "GB/s"}],
            }
            for day, rate in enumerate(rates, 1)
        ]
        data = json.dumps({"entries": {"Benchmark": entries}})
        bench("data.js", f"window.BENCHMARK_DATA = {data}", "rates")
        for day, way in enumerate(["timed", "skipped", "timed", "failed", "failed"], 1):
            content = google(sort=way, scan="timed") | {"context": {"date": f"2026-02-0{day}"}}
            bench(f"{day}.json", content, "google", commit=commit(day))
    return user


def check(user, name, **options):
    return kernelrank.check(name, data_dir=user.data_dir, **options)


def faults(answer):
    return {
        (kernel.label, each.metric, each.cause)
        for kernel in answer.kernels
        for each in kernel.findings
        if each.verdict != "passed"
    }


def test_a_pass_says_what_it_judged_and_could_have_seen(user):
    answer = check(user, f"box@{commit(11)}:mine", gpu="H100")
    assert (answer.verdict, answer.commit, answer.earlier_sittings) == ("passed", commit(11), 10)
    assert 2 <= answer.visible_slowdown < 10
    assert f"A slowdown of over {answer.visible_slowdown:.1f}% would have shown" in answer.summary


def test_a_failure_exits_with_3_and_python_gives_the_json(user):
    name = f"box@{commit(11)}"
    result = user.invoke("check", name, "--json")
    assert result.exit_code == 3
    assert json.loads(result.stdout) == asdict(check(user, name))
    assert "The check failed: add (rival) is 99% slower, and the limit is" in result.stderr
    assert check(user, name, max_slowdown=150).verdict == "passed"


def test_a_short_history_says_what_it_needs_and_never_that_it_passed(user):
    result = user.invoke("check", f"box@{commit(4)}")
    assert result.exit_code == 0
    assert result.stdout.startswith("Cannot tell")
    assert "has 3 earlier figures and needs 8" in flat(result.stdout)
    assert "pass" not in result.stdout.lower()


def test_more_memory_fails_once(user):
    assert faults(check(user, f"box@{commit(12)}:mine")) == {("add", "memory", "more memory")}
    assert check(user, f"box@{commit(12)}:mine", max_memory=15).verdict == "passed"
    assert check(user, f"box@{commit(14)}:mine").verdict == "passed"


@pytest.mark.parametrize(("day", "metric"), [(13, "time"), (17, "memory")])
def test_what_is_missing_fails_only_on_request(user, day, metric):
    name = f"box@{commit(day)}:mine"
    answer = check(user, name)
    assert (answer.verdict, faults(answer)) == ("cannot tell", {("mul", metric, "missing")})
    assert check(user, name, require_all=True).verdict == "failed"


def test_an_unreadable_row_gives_no_pass(user):
    answer = check(user, f"box@{commit(15)}:mine")
    assert answer.verdict == "cannot tell"
    assert ("mul on an unnamed card", "time", "unreadable") in faults(answer)


def test_an_unreadable_row_is_named_before_the_case_that_it_leaves_missing(tmp_path):
    project = Project(tmp_path / "data")
    for day, time in ((1, "40"), (2, "fast")):
        (file := tmp_path / "times.csv").write_text(f"name,n,time_us\nadd,1,10\nadd,2,{time}\n")
        project.invoke("import", "bench", str(file), "--host=box", f"--commit={commit(day)}")
    assert "has 1 case that cannot be read" in project.invoke("check", "box").stdout


def test_each_card_has_a_history_of_its_own(user):
    assert {label for label, *_ in faults(check(user, "box:mine"))} == {"add on NVIDIA L4"}
    assert check(user, "box:mine", gpu="h100").verdict == "passed"
    with pytest.raises(WarehouseError, match="no result on 'B200'"):
        check(user, "box", gpu="B200")


def test_a_rate_that_falls_is_a_slowdown(user):
    [kernel] = check(user, "rates").kernels
    assert (kernel.verdict, kernel.findings[0].factor) == ("failed", pytest.approx(2, 0.01))
    with pytest.raises(WarehouseError, match="the memory limit has nothing to judge"):
        check(user, f"rates@{commit(9)}", max_memory=5)


@pytest.mark.parametrize(
    ("day", "verdict", "cause"),
    [
        (2, "cannot tell", "skipped"),
        (4, "failed", "stopped working"),
        (5, "cannot tell", "not working"),
    ],
)
def test_a_case_that_stops_working_fails_once_and_a_skipped_one_never(user, day, verdict, cause):
    answer = check(user, f"google@{commit(day)}", require_all=True)
    assert answer.verdict == verdict
    assert faults(answer) == {("sort", "time", cause), ("scan", "time", "short history")}


def test_markdown_is_short_and_its_names_stay_text(user):
    printed = user.invoke("check", "loud", "--format", "markdown").stdout
    assert "the first 12 of 40 rows" in printed
    assert len(printed) < 65_536 / 4
    assert not any(markup in printed for markup in ("@team", "#1", "<b>", "[x]", "http://"))


def test_it_judges_a_pull_request_only_while_that_is_the_last_import(user, tmp_path):
    user = Importer.copy_of(user, tmp_path / "data")
    user.bench(write(tmp_path / "pull.csv", HEADER + row(25, by=5.0)), pull_request=True)
    answer = check(user, "box")
    assert (answer.commit, answer.is_history, answer.verdict) == (commit(25), False, "failed")
    user.bench(write(tmp_path / "old.csv", HEADER + row(14, by=1.001)))
    answer = check(user, "box")
    assert (answer.commit, answer.earlier_sittings) == (commit(18), 17)


def test_a_measurement_that_is_carried_over_fails_only_where_all_are_required(user):
    for require_all, verdict in ((False, "cannot tell"), (True, "failed")):
        answer = check(user, "stale", require_all=require_all)
        assert (answer.verdict, faults(answer)) == (verdict, {("add", "time", "carried over")})


def test_an_old_commit_that_is_timed_late_is_not_the_newest_and_a_stale_file_never_passes(tmp_path):
    user = Importer(tmp_path / "data")

    def bench(text, **stated):
        user.bench(write(tmp_path / "times.csv", text), host="box", **stated)

    undated = "name,implementation,gpu,n,time_us,memory_mb\nadd,mine,NVIDIA H100,1,100,10\n"
    bench(HEADER + "".join(row(day) for day in range(2, 12)))
    bench(undated, commit=commit(12))
    bench(HEADER + row(1))
    answer = check(user, "box")
    assert (answer.commit, answer.verdict) == (commit(12), "passed")
    bench(undated, commit=commit(13))
    answer = check(user, "box")
    assert (answer.commit, answer.verdict) == (commit(13), "cannot tell")
    assert {cause for *_, cause in faults(answer)} == {"carried over"}
