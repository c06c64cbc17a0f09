"""An export that loses most of its runs, and the 12 hours that confirm it."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta

import time_machine

from connectors.kernelindex.fetch import POINTER_PATH
from connectors.kernelindex.sample import USERS
from tests.connectors.kernelindex.mirror import AT, ingest_sol

ANSWERS = ("runs", "ranks", "leaderboard", "operations", "workloads", "tensors", "teams", "changes")
WARNINGS = "SELECT unnest(warnings) FROM source_health"
COUNTED = "SELECT external_id FROM runs ORDER BY 1"


def hours_later(hours):
    return time_machine.travel(datetime.now(UTC) + timedelta(hours=hours))


def keep_only(index, title):
    kept = index.run(title)
    for (table, _), row in list(index.export.rows.items()):
        if table == "benchmark_runs" and row is not kept:
            index.drop(row)


def test_the_rest_count_until_a_good_ingest_12_hours_later_agrees(index, site):
    project, export = index.project, index.export
    project.configure(sol_url=site.url, sol_delay=0)
    ingest_sol(index)
    before = project.column(COUNTED)
    assert len(before) == 10
    suite = export.rows["workloads", index.run("501")["workloadId"]]
    keep_only(index, "501")
    export.board_score(suite, 506, USERS["cy"], 90e-6, AT)
    assert index.ingest() == []
    assert index.news() == [("new_result", "submission/506", None)]
    assert set(project.column(COUNTED)) == {*before, "submission/506"}
    [warning] = project.column(WARNINGS)
    assert warning.startswith("gpu-mode lost 4 of 5 results; the 9 that")
    held = project.tables(*ANSWERS)

    with hours_later(13):
        assert index.ingest({POINTER_PATH: "broken"})
    assert project.tables(*ANSWERS) == held
    with hours_later(14):
        assert index.ingest() == []
    assert project.column(COUNTED) == ["submission/501", "submission/506"]
    assert [news[2] for news in index.news() if news[0] == "excluded"] == ["withdrawn"] * 9
    assert project.column(WARNINGS) == []
    tables = project.tables("record_history", "operation_history", *ANSWERS)
    project.rebuild()
    assert project.tables(*tables) == tables


def test_an_export_that_recovers_leaves_no_trace_and_starts_the_wait_anew(index):
    project, whole = index.project, deepcopy(index.export.rows)
    before = project.tables(*ANSWERS)
    for hours, is_cut in ((0, True), (1, False), (13, True)):
        index.export.rows = deepcopy(whole)
        if is_cut:
            keep_only(index, "501")
        with hours_later(hours):
            assert index.ingest() == []
        assert len(project.column(WARNINGS)) == is_cut
        # An ingest may describe an operation again, from a newer file.
        for table in set(before) - {"operations"}:
            assert project.tables(table)[table] == before[table]


def test_relayed_results_that_turn_unreadable_wait_too(index, site):
    project, export = index.project, index.export
    project.configure(sol_url=site.url, sol_delay=0)
    workload = export.rows["workloads", index.run("9001")["workloadId"]]
    rows = [export.sol_result(workload, number, "Gone", number, AT) for number in (9002, 9003)]
    for user_id in (1, 2):
        site.enter(1, user_id, 0.01)
    ingest_sol(index)
    assert index.ingest() == []
    for row in rows:
        row["primaryValue"] = 1
    assert index.ingest() == []
    ingest_sol(index)
    relayed = "SELECT count(*) FROM runs WHERE 'second_hand' IN flags"
    assert project.value(relayed) == 3
    assert "sol-execbench lost 2 of 3 results" in str(project.column(WARNINGS))
    with hours_later(12):
        assert project.ingest() == []
    assert project.value(relayed) == 1


def test_half_is_not_most_and_a_verdict_is_no_loss(index):
    for title in ("sample_torch", "sample_triton"):
        index.drop(index.run(title))
    for title in ("501", "502", "503", "504"):
        index.run(title)["status"] = "policy_violation"
    assert index.ingest() == []
    assert (len(index.project.column(COUNTED)), index.project.column(WARNINGS)) == (3, [])
