"""The list of collections, which may not exist, and a submissions feed that wants a login."""

from connectors.sol_execbench.sample_server import COLLECTIONS
from pipelines.etl import steps
from pipelines.sources import BY_NAME
from tests.support.upstreams import ok

UNAUTHORIZED = (401, b'{"detail": "Not authenticated"}')
WARNINGS = "SELECT unnest(warnings) FROM source_health"


def collections_fetched(project):
    snapshot = steps.snapshot(project.settings, BY_NAME["sol-execbench"])
    return [c.facts["collection_id"] for c in snapshot.captures if "collection_id" in c.facts]


def test_a_listed_collection_is_read_and_stays_known(site, sol, monkeypatch):
    monkeypatch.setitem(COLLECTIONS, "7", "L3")
    site.enter(site.add_kernel("003_moe", ["L3", "moe"])["id"], 1, 0.02)
    site.faults["/collections$"] = ok({"collections": [{"id": 7, "kernel_count": 1}]})
    assert sol.ingest() == []
    assert sol.rows(
        "SELECT collection, official_rank, kernels, kernels_entered, records "
        "FROM collection_standings"
    ) == [("L3", 1, 1, 1, 1)]

    site.faults = {"/kernels$": (403, b"")}
    assert collections_fetched(sol) == []
    monkeypatch.setitem(COLLECTIONS, "8", "L4")
    site.faults = {"/collections$": ok([{"id": 8}])}
    assert collections_fetched(sol) == [1, 2, 3, 4, 7, 8]


def test_a_list_that_is_missing_or_unreadable_is_no_failure(site, sol):
    many = ok([{"id": number} for number in range(1000)])
    for reply in ((404, b"{}"), UNAUTHORIZED, (500, b""), ok({"items": []}), many):
        site.faults["/collections$"] = reply
        assert collections_fetched(sol) == [1, 2, 3, 4]
    steps.publish(sol.folder)
    assert sol.rows("SELECT ingest_id, level FROM notices ORDER BY 1") == [
        (number, "warning") for number in (3, 4, 5)
    ]


def test_without_the_submissions_feed_the_boards_are_a_good_night(site, sol):
    site.enter(1, 1, 0.03)
    site.enter(1, 1, 0.02)
    assert sol.ingest() == []
    site.enter(1, 2, 0.01)
    for number in range(3, 21):
        site.add_kernel(f"{number:03}_more", ["L2"], width=number)
    site.faults["/submissions?"] = UNAUTHORIZED
    for _ in range(2):
        assert sol.ingest() == []
        [warning] = sol.column(WARNINGS)
        assert "20 kernels" in warning and "401" in warning
    assert sol.column("SELECT latency_ns FROM runs ORDER BY 1") == [10_000, 20_000, 30_000]
    assert not any("Authorization" in headers for *_, headers in site.requests)

    del site.kernels[20]
    site.kernels[21] = site.kernels[19] | {"id": 21, "name": "021_new"}
    site.submissions[21] = []
    assert sol.ingest() == []
    assert sol.column("SELECT kernel_id FROM enterable_kernels WHERE kernel_id > 19") == [21]


def test_a_closed_feed_is_no_refusal_where_no_board_exists(site, sol):
    for number in range(3, 11):
        site.add_kernel(f"{number:03}_more", ["L2"], width=number)
    site.faults = {
        "/submissions?": UNAUTHORIZED,
        "/leaderboard/": (404, b""),
        "/kernels/": (403, b""),
    }
    assert collections_fetched(sol) == [1, 2, 3, 4]
