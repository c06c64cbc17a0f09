"""Timing files, entries and problems that are not what they should be."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from connectors.kernelbench.sample import problem_source, timing_entry
from tests.support.project import Project
from tests.support.upstreams import COMPILED, EAGER, small_repository, timings

GOOD = timing_entry(1.0)
# Each with a word that its cause must hold.
BAD_ENTRIES = {
    **{f"no_{key}": ({k: v for k, v in GOOD.items() if k != key}, key) for key in list(GOOD)[:6]},
    "microseconds": (GOOD | {"latency_unit": "us"}, "latency_unit"),
    "text": (GOOD | {"mean": "1.0"}, "mean"),
    "boolean": (GOOD | {"mean": True}, "mean"),
    "nan": (GOOD | {"mean": float("nan")}, "mean"),
    "nan_std": (GOOD | {"std": float("nan")}, "std"),
    "infinite": (GOOD | {"max": float("inf")}, "max"),
    "huge": (GOOD | {"num_trials": 10**30}, "num_trials"),
    "negative": (GOOD | {"mean": -1.0, "min": -2.0}, "mean"),
    "negative_std": (GOOD | {"std": -0.1}, "std"),
    "zero": (GOOD | {"mean": 0, "min": 0}, "mean"),
    "below_min": (GOOD | {"mean": 0.5}, "min"),
    "above_max": (GOOD | {"mean": 5.0}, "max"),
    "no_trials": (GOOD | {"num_trials": 0}, "num_trials"),
    "number_for_a_card": (GOOD | {"hardware": 4}, "hardware"),
    "bare_number": (1.0, "1.0"),
    "list": ([GOOD], "dictionary"),
}
ODD_ENTRIES = {
    "flat": GOOD | {"min": 1.0, "max": 1.0},
    "wild": GOOD | {"std": 3.0},
    "whole": GOOD | {"mean": 1},
    "exotic": GOOD | {"hardware": "Acme Z9000"},
    "drifted": GOOD | {"median": 1.0},
}


def with_rows(expression):
    return problem_source(rows=expression)


BAD_PROBLEMS = {
    "syntax": "def get_inputs(:",
    "binary": b"\xff\xfe\0\x01",
    "empty": "",
    "power": with_rows("9 ** 9 ** 9 ** 9"),
    "shift": with_rows("1 << 10 ** 12"),
    "repeat": with_rows("(1,) * 10 ** 12"),
    "squaring": with_rows("3" + "\nrows = rows * rows" * 200),
    "doubling": with_rows("(1,)" + "\nrows = (*rows, *rows)" * 200),
    "nesting": with_rows("(" * 5000 + "1" + ")" * 5000),
    "chain": with_rows("1" + " + 1" * 50_000),
    "unary": with_rows("-" * 100_000 + "1"),
    "zero_division": with_rows("1 // 0"),
    "call": with_rows("int(input())"),
    "oversized": problem_source() + "#" * 2**20,
}
UNREAD = ("power", "shift", "repeat", "squaring", "doubling", "zero_division", "call")
BAD_FILES = {
    "cut_off": json.dumps(timings())[:-9],
    "html": "<html>Not Found</html>",
    "empty": "",
    "no_entries": "{}",
    "a_list": "[]",
    "level_as_list": '{"level1": []}',
    "binary": b"\x80\x81\x82",
    "lfs_pointer": "version https://git-lfs.invalid/spec/v1\nsize 12\n",
    "deep": '{"level1": {"1_ReLU.py": ' + "[" * 100_000 + "]" * 100_000 + "}}",
    "oversized": json.dumps(timings()) + " " * 2**24,
}


def file_of(host):
    return f"results/timing/{host}/baseline_time_torch.json"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """One ingest of a host whose file holds every odd entry and problem, in an unknown mode."""
    folder = tmp_path_factory.mktemp("entries")
    entries = {f"1_{name}.py": entry for name, (entry, _) in BAD_ENTRIES.items()}
    entries |= {f"2_{name}.py": entry for name, entry in ODD_ENTRIES.items()}
    entries["3_null.py"] = None
    problems = dict.fromkeys(entries, problem_source())
    problems |= {f"4_{name}.py": source for name, source in BAD_PROBLEMS.items()}
    problems["5_trap.py"] = f"open({str(folder / 'ran')!r}, 'w')\n" + problem_source()
    entries = dict.fromkeys([*problems, "6_absent.py"], GOOD) | entries
    repository = small_repository(folder / "upstream")
    repository.commit(
        "2026-02-01T00:00:00Z",
        {f"KernelBench/level2/{name}": source for name, source in problems.items()}
        | {"results/timing/New/baseline_time_Some_Mode.json": {"level2": entries}},
    )
    project = Project(folder / "data", repository.path)
    assert project.ingest() == [], "excluded records are no failure"
    fates = (
        "SELECT operation FROM runs WHERE host = 'New' UNION ALL SELECT operation FROM exclusions"
    )
    assert sorted(project.column(fates)) == sorted(f"level2/{name[:-3]}" for name in entries)
    return project


def exclusion(project, name):
    [row] = project.rows("SELECT reason, detail FROM exclusions WHERE operation = ?", name)
    return row


@pytest.mark.parametrize("name", BAD_ENTRIES)
def test_a_bad_entry_is_excluded_with_its_cause(loaded, name):
    reason, detail = exclusion(loaded, f"level2/1_{name}")
    where, cause = detail.split(": ", 1)
    assert reason == "invalid"
    assert "baseline_time_Some_Mode.json" in where and BAD_ENTRIES[name][1] in cause


@pytest.mark.parametrize("name", UNREAD)
def test_a_timing_counts_though_its_inputs_cannot_be_read(loaded, name):
    assert loaded.column("SELECT flags FROM runs WHERE operation = ?", f"level2/4_{name}") == [
        ["unread_inputs"]
    ]


@pytest.mark.parametrize("name", [*(f"4_{n}" for n in BAD_PROBLEMS if n not in UNREAD), "6_absent"])
def test_an_unreadable_problem_excludes_its_entry(loaded, name):
    reason, detail = exclusion(loaded, f"level2/{name}")
    assert reason == "invalid" and "problem" in detail


def test_a_null_entry_was_not_timed(loaded):
    assert exclusion(loaded, "level2/3_null")[0] == "not_timed"


def test_odd_entries_an_unknown_host_mode_and_card_all_load(loaded):
    query = """
        SELECT external_id, latency_ns, flags FROM runs
        WHERE host = 'New' AND operation NOT LIKE 'level2/4%' ORDER BY 1
    """
    assert loaded.rows(query) == [
        ("New/some-mode/level2/2_drifted.py", 1_000_000, []),
        ("New/some-mode/level2/2_exotic.py", 1_000_000, ["unknown_gpu"]),
        ("New/some-mode/level2/2_flat.py", 1_000_000, []),
        ("New/some-mode/level2/2_whole.py", 1_000_000, []),
        ("New/some-mode/level2/2_wild.py", 1_000_000, ["noisy"]),
        ("New/some-mode/level2/5_trap.py", 1_000_000, []),
    ]


def test_an_unknown_key_is_drift(loaded):
    assert "'median'" in str(loaded.column("SELECT message FROM notices WHERE kind = 'drift'"))


def test_a_problem_is_never_run(loaded):
    assert not (loaded.data_dir.parent / "ran").exists()


def test_a_file_that_turns_unreadable_fails_alone_and_keeps_its_last_good_data(repository, kb):
    files = {file_of(host): content for host, content in BAD_FILES.items()}
    repository.commit("2026-02-01T00:00:00Z", dict.fromkeys(files, timings(0.75)))
    kb.ingest()
    others = "SELECT host, latency_ns, flags FROM all_runs WHERE host <> 'Lab' ORDER BY ALL"
    before = kb.rows(others)
    assert len(before) == 2 * len(files)
    repository.commit("2026-03-01T00:00:00Z", files | {EAGER: timings(0.125)})
    for _ in range(2):
        assert sorted(failure.split(": ")[0] for failure in kb.ingest()) == sorted(files)
        assert kb.rows(others) == before
    assert kb.value("SELECT min(latency_ns) FROM runs") == 125_000
    repository.commit("2026-04-01T00:00:00Z", dict.fromkeys(files))
    assert kb.ingest() == [], "nobody can mend a deleted file"
    assert kb.rows(others) == [(host, latency_ns, ["retired"]) for host, latency_ns, _ in before]


def test_two_files_of_one_mode_are_both_accounted_for(repository, kb):
    twin = COMPILED.replace("_default", "")
    repository.commit("2026-02-01T00:00:00Z", {twin: timings(0.25, 2.5), file_of("lab"): timings()})
    assert kb.ingest() == []
    assert kb.value("SELECT count(*) FROM (FROM runs UNION ALL BY NAME FROM exclusions)") == 8
    assert kb.value("SELECT count(*) = count(DISTINCT run_digest) FROM runs")


def test_a_file_that_loses_its_timings_keeps_them_for_12_hours(kb, repository):
    kb.ingest()
    emptied = timings(None, {"error": "out of memory"}) | {"level_notes": "timed again"}
    repository.commit("2026-02-01T00:00:00Z", {EAGER: emptied, COMPILED: timings(0.125, 1.0)})
    assert kb.ingest() == []
    drift, held = kb.column("SELECT message FROM notices ORDER BY kind")
    assert drift == f"{EAGER}: the top-level key 'level_notes' is no level"
    assert held.startswith("kernelbench, Lab, torch lost 2 of 2 results; the 2 that")
    latencies = "SELECT latency_ns // 1000 FROM runs ORDER BY 1"
    assert kb.column(latencies) == [125, 500, 1000, 2000]
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=12)):
        assert kb.ingest() == []
    assert kb.column(latencies) == [125, 1000]
