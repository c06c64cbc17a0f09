"""SOL results in the export, beside those that NVIDIA's API shows."""

import json

from tests.connectors.kernelindex.mirror import AT, either_order, ingest_export, ingest_sol

SOL_RUNS = """
    SELECT external_id, 'second_hand' IN flags FROM runs WHERE source = 'sol-execbench' ORDER BY 1
"""
SOL_EXCLUSIONS = "SELECT external_id, reason FROM exclusions WHERE operation = '001_norm'"


@either_order
def test_what_nvidia_says_wins_in_either_order(order, index, site, mirror):
    counted = site.enter(1, 1, 0.02)
    mirror.copy(counted)
    mirror.copy(site.enter(1, 2, 0.001, is_disqualified=True))
    mirror.copy(site.enter(1, 3, 0.03, type="collection", collection_submission_id=70), 70)
    mirror.copy(counted, stack="v1.0")
    mirror.sol_result(mirror.norm, 99, "Long gone", 10_000, AT)
    for ingest in order:
        ingest(index)
    project = index.project
    assert sorted(project.rows(SOL_RUNS)) == [
        ("submission/1", False),
        ("submission/1", True),
        ("submission/3", False),
        ("submission/99", True),
    ]
    assert project.rows(SOL_EXCLUSIONS) == [("submission/2", "disqualified")]
    assert project.rows(
        "SELECT rank, implementation, user_id, kernel_id, submitted_at, speedup "
        "FROM all_runs NATURAL JOIN all_ranks WHERE external_id = 'submission/99'"
    ) == [(1, "Long gone", None, None, None, 2)]
    assert project.rows("SELECT kernel_id FROM operations WHERE operation = '001_norm'") == [(1,)]
    theirs = "FROM runs JOIN manifests ON digest = workload_digest WHERE manifest LIKE '%Theirs%'"
    assert project.rows(theirs) == []


def test_second_hand_results_take_places_and_records_from_teams(index, site, mirror):
    site.enter(1, 1, 0.02, username="Alpha")
    site.enter(1, 2, 0.04, username="Beta")
    for number, name, latency_ns in (
        (96, "Long gone", 10_000),
        (97, "Long gone", 15_000),
        (98, "Alpha", 30_000),
        (99, "Also gone", 35_000),
    ):
        mirror.sol_result(mirror.norm, number, name, latency_ns, AT, score=0.3)
    ingest_sol(index)
    ingest_export(index)
    project = index.project
    assert project.rows(
        "SELECT place, implementation, user_id, latency_ns, board_rank, 'second_hand' IN flags "
        "FROM leaderboard WHERE operation = '001_norm' ORDER BY place"
    ) == [
        (1, "Long gone", None, 10_000, None, True),
        (2, "Alpha", 1, 20_000, 1, False),
        (3, "Also gone", None, 35_000, None, True),
        (4, "Beta", 2, 40_000, 2, False),
    ]
    answer = json.loads(project.invoke("team", "Alpha", "--json").stdout)
    [kernel] = answer["kernels"]
    shown = [kernel[key] for key in ("place", "entrants", "record_holder", "gap", "leads")]
    assert (shown, answer["records"]) == ([2, 4, "Long gone", 1, True], [])
    assert "Long gone" in project.invoke("team", "Alpha").stdout
    assert project.invoke("team", "Long gone").exit_code == 1


def test_first_hand_takes_over_without_news(index, site, mirror):
    project = index.project
    rows = [site.enter(1, 1, 0.01), site.enter(1, 2, 0.02), site.enter(1, 3, 0.03)]
    for row in rows:
        mirror.copy(row)
    site.submissions[1] = []
    ingest_sol(index)
    ingest_export(index)
    assert project.rows(SOL_RUNS) == [(f"submission/{n}", True) for n in (1, 2, 3)]
    then = project.value("SELECT max(published_at) FROM ingests")
    before = project.rows("FROM runs_as_of(?) ORDER BY ALL", then)

    site.submissions[1] = rows[:2]
    rows[1]["is_disqualified"] = True
    ingest_sol(index)
    assert project.rows(SOL_RUNS) == [("submission/1", False), ("submission/3", True)]
    assert index.news() == [("excluded", "submission/2", "disqualified")]
    assert project.rows("FROM runs_as_of(?) ORDER BY ALL", then) == before

    site.kernels[1]["name"] = "001_renamed"
    ingest_sol(index)
    mirror.sol_result(mirror.norm, 99, "Long gone", 90_000, AT)
    ingest_export(index)
    assert index.news() == [("new_result", "submission/99", None)]
    tables = project.tables("record_history", "operation_history", "changes", "manifests")
    project.rebuild()
    assert project.tables(*tables) == tables


def test_result_follows_the_export_while_nvidia_is_silent(index, site):
    project, export = index.project, index.export
    project.configure(sol_url=site.url, sol_delay=0)
    ingest_sol(index)
    assert project.rows(SOL_RUNS) == [("submission/9001", True)]
    assert "Sample Team E" in project.invoke("top", "005_sample_rotary_embedding").stdout

    old = index.run("9001")
    workload = export.rows["workloads", old["workloadId"]]
    new = export.sol_result(workload, 9001, "Sample Team E", 19_000, AT)
    old["publishedAt"], new["publishedAt"] = "2026-08-01", "2026-08-02"
    ingest_export(index)
    assert project.rows("SELECT latency_ns FROM runs WHERE source = 'sol-execbench'") == [(19_000,)]
    assert ("revised_result", "submission/9001", None) in index.news()

    index.drop(old)
    index.drop(new)
    ingest_export(index)
    assert project.rows(SOL_RUNS) == []
    assert index.news() == [("excluded", "submission/9001", "withdrawn")]
    assert (
        project.rows("FROM operations WHERE source = 'sol-execbench' AND kernel_id IS NULL") == []
    )


def test_a_kernel_that_nvidia_does_not_list_cannot_be_entered(index, site, mirror):
    site.enter(1, 1, 0.02)
    mirror.sol_result(mirror.workload("099_delisted", "rope", 128, 2048), 99, "Gone", 10_000, AT)
    ingest_sol(index)
    ingest_export(index)
    project = index.project
    assert project.value("SELECT count(*) FROM runs WHERE operation = '099_delisted'") == 1
    still_open = project.rows("SELECT kernel_id FROM kernels_not_entered ORDER BY 1")
    assert still_open == [(number,) for number in sorted(site.kernels) if number != 1]
