"""Whose a second-hand result is, and when a board shows that NVIDIA has removed it."""

import json
from datetime import UTC, datetime

import pytest

from connectors.conventions import instant
from pipelines.etl.team_watch import _sentence
from tests.connectors.kernelindex.mirror import AT, either_order, ingest_export, ingest_sol
from warehouse import relay
from warehouse.catalog import statement

LATER = "2026-08-10T00:00:00.000Z"
PLACES = (
    "SELECT implementation, user_id, latency_ns FROM leaderboard WHERE kernel_id = 1 ORDER BY place"
)
RELAYED = "SELECT external_id, user_id FROM runs WHERE 'second_hand' IN flags ORDER BY 1"
WITHDRAWN = """
    SELECT external_id FROM exclusions
    WHERE reason = 'withdrawn' AND operation = '001_norm' ORDER BY 1
"""
HISTORY = ("record_history", "changes", "team_news", "team_losses", "leaderboard")


def answer(project, *arguments):
    return json.loads(project.invoke(*arguments, "--json").stdout)


def assert_holds_the_record_and_lost_none(project, user_id, latency_ns):
    team = answer(project, "team", user_id)
    assert [(row["kernel_id"], row["latency_ns"]) for row in team["records"]] == [(1, latency_ns)]
    assert team["lost"] == []
    assert answer(project, "changes", "--team", user_id, "--since", "1d")["lost_records"] == []
    assert "lost_record" not in project.column(
        "SELECT event FROM team_news WHERE user_id = ?", user_id
    )


@either_order
def test_it_belongs_to_the_one_user_who_ever_had_its_name(order, index, site, mirror):
    project = index.project
    old = site.enter(1, 1, 0.02, username="Alpha")
    ingest_sol(index)
    old["username"] = "Omega"
    mirror.sol_result(mirror.norm, 99, "Alpha", 19_000, LATER, score=0.4)
    for ingest in order:
        ingest(index)
    assert project.rows(PLACES) == [("Omega", 1, 19_000)]
    assert_holds_the_record_and_lost_none(project, 1, 19_000)


def test_a_result_that_both_show_tells_a_name_from_before_the_first_ingest(index, site, mirror):
    mirror.copy(site.enter(1, 1, 0.02, username="Omega") | {"username": "Alpha"})
    mirror.sol_result(mirror.norm, 99, "Alpha", 19_000, AT, score=0.4)
    ingest_sol(index)
    ingest_export(index)
    assert index.project.rows(PLACES) == [("Omega", 1, 19_000)]


def test_owner_follows_what_each_night_knows_and_rebuild_agrees(index, site, mirror):
    project = index.project
    own = site.enter(1, 1, 0.02, username="Before")
    mirror.sol_result(mirror.norm, 99, "Alpha", 10_000, LATER, score=0.4)
    ingest_sol(index)
    ingest_export(index)
    assert project.rows(RELAYED) == [("submission/99", None)]

    own["username"] = "Alpha"
    ingest_sol(index)
    assert_holds_the_record_and_lost_none(project, 1, 10_000)
    then = project.value("SELECT max(published_at) FROM ingests")

    site.enter(2, 2, 0.02, username="Alpha")
    ingest_sol(index)
    assert project.rows(RELAYED) == [("submission/99", None)]
    assert project.rows(PLACES) == [("Alpha", 1, 20_000)]
    assert_holds_the_record_and_lost_none(project, 1, 20_000)
    [ranking] = answer(project, "top", "001_norm", "--as-of", then.isoformat())["rankings"]
    assert [(row["user_id"], row["latency_ns"]) for row in ranking["rows"]] == [(1, 10_000)]

    site.enter(1, 3, 0.015, username="Rival", finished_at="2026-08-20T00:00:00")
    ingest_sol(index)
    assert project.rows(PLACES) == [
        ("Alpha", None, 10_000),
        ("Rival", 3, 15_000),
        ("Alpha", 1, 20_000),
    ]
    assert [row["lost"] for row in answer(project, "team", 1)["lost"]] == ["lead"]
    tables = project.tables(*HISTORY)
    project.rebuild()
    assert project.tables(*HISTORY) == tables


def test_a_loss_to_nobody_is_told_with_the_name(index, site, mirror):
    site.enter(1, 1, 0.02)
    mirror.sol_result(mirror.norm, 99, "Long gone", 10_000, LATER, score=0.4)
    ingest_sol(index)
    ingest_export(index)
    [lost] = answer(index.project, "changes", "--team", 1)["lost_records"]
    assert (lost["taken_by"], lost["new_latency_ns"]) == ("Long gone", 10_000)
    news = index.project.value("SELECT team_news FROM team_news WHERE event = 'lost_record'")
    assert _sentence(news).endswith("to Long gone: 20 µs against their 10 µs.")


@either_order
def test_a_row_better_in_both_figures_than_a_later_board_is_withdrawn(order, index, site, mirror):
    project = index.project
    site.enter(1, 1, 0.02, username="First")  # scores 0.5
    site.enter(1, 2, 0.036, username="Second")  # scores 0.333333
    for number, name, latency_ns, score, stack in (
        (90, "Long gone", 10_000, 0.7, "v1.1"),
        (91, "Second", 30_000, 0.4, "v1.1"),
        (92, "Long gone", 30_000, 0.4, "v1.1"),
        (93, "First", 20_000, 0.7, "v1.1"),
        (94, "First", 19_000, 0.5, "v1.1"),
        (95, "First", 10_000, 0.7, "v1.0"),
    ):
        mirror.sol_result(mirror.norm, number, name, latency_ns, AT, score, stack)
    for ingest in order:
        ingest(index)
    assert project.column(WITHDRAWN) == ["submission/90", "submission/91"]
    assert_holds_the_record_and_lost_none(project, 1, 19_000)

    site.enter(1, 3, 0.005)
    site.enter(1, 2, 0.006, username="Second")
    ingest_sol(index)
    assert project.column(WITHDRAWN) == ["submission/90", "submission/91"]


@pytest.mark.parametrize("fault", ["missing", "empty", "failing", "held back"])
def test_only_a_good_board_from_after_the_row_withdraws_it(fault, index, site, mirror):
    project = index.project
    for user_id in (1, 2, 3):
        site.enter(1, user_id, 0.01 * user_id)
    ingest_sol(index)
    mirror.sol_result(mirror.norm, 99, "Team 1", 5_000, instant(datetime.now(UTC)), score=0.9)
    ingest_export(index)
    if fault in ("missing", "failing"):
        site.faults["/leaderboard/kernel/1/B200?"] = (404 if fault == "missing" else 403, b"{}")
    else:
        del site.freeze_board(1)[: 3 if fault == "empty" else 2]
    project.configure(sources=("sol-execbench",))
    project.ingest()
    assert project.rows(RELAYED) == [("submission/99", 1)]

    site.faults, site.boards = {}, {}
    ingest_sol(index)
    assert project.column(WITHDRAWN) == ["submission/99"]


def test_it_returns_with_its_authors_row_that_a_board_lacked_for_a_night(index, site, mirror):
    for user_id in (1, 2, 3):
        site.enter(1, user_id, 0.01 * user_id)
    mirror.sol_result(mirror.norm, 99, "Team 1", 15_000, AT, score=0.6)
    ingest_sol(index)
    ingest_export(index)
    site.boards[1, "v1.1"] = [r | {"rank": r["rank"] - 1} for r in site.rankings(1, "v1.1")[1:]]
    ingest_sol(index)
    assert index.project.column(WITHDRAWN) == ["submission/1", "submission/99"]
    site.boards = {}
    ingest_sol(index)
    assert index.project.column(WITHDRAWN) == []


@pytest.mark.parametrize("ingest", [ingest_sol, ingest_export])
def test_rows_that_were_stored_unjudged_are_judged_on_a_night_without_news(
    ingest, index, site, mirror, monkeypatch
):
    site.enter(1, 1, 0.02, username="Alpha")
    mirror.sol_result(mirror.norm, 98, "Alpha", 19_000, LATER, score=0.4)
    mirror.sol_result(mirror.norm, 99, "Long gone", 19_500, LATER, score=0.9)
    with monkeypatch.context() as patch:
        patch.setattr(
            relay, "statement", lambda name: "SELECT 1" if "judge" in name else statement(name)
        )
        ingest_sol(index)
        ingest_export(index)
    assert len(index.project.rows(PLACES)) == 3
    ingest(index)
    assert index.project.rows(PLACES) == [("Alpha", 1, 19_000)]
    assert_holds_the_record_and_lost_none(index.project, 1, 19_000)
