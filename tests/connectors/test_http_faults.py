"""A leaderboard that hangs, resets, trickles, throttles and floods."""

import gzip
import json
from itertools import pairwise

import pytest

from pipelines.etl import steps
from pipelines.sources import enabled_sources
from tests.support.misbehaviour import Trickle, at_first, hang, reply, reset, send_and_close
from tests.support.project import NO_SITE

WINDOW = "/submissions?kernel_id=1&"
ATTEMPTS = 4
LIMIT = 16 * 2**20
HEAD = b"HTTP/1.1 200 OK\r\n"
PASSING_FAULTS = {
    "reset": reset,
    "no reply": send_and_close(b""),
    "not HTTP": send_and_close(b"\xff\xfe SSH-2.0\r\n"),
    "short body": send_and_close(HEAD + b'Content-Length: 99\r\n\r\n{"data": {"submissions": []}}'),
    "broken chunk": send_and_close(HEAD + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n"),
    "broken gzip": reply(200, b"not gzip", Content_Encoding="gzip"),
    "429": reply(429),
    "429 with a nonsense wait": reply(429, Retry_After="soon"),
    "429 with an impossible date": reply(429, Retry_After="Fri, 31 Dec 99999999999 23:59:59 GMT"),
    "429 with endless digits": reply(429, Retry_After="9" * 5000),
    "500": reply(500),
    "503": reply(503, b"<html>busy</html>"),
    "HTML": reply(200, b"<html>Please sign in</html>"),
    "cut-off JSON": reply(200, b'{"data": {"submissions": ['),
}


def fetch(project):
    """Only the fetch, which is quick. Returns each error by address."""
    [source] = enabled_sources(project.settings)
    snapshot = steps.snapshot(project.settings, source)
    parts = [part for capture in snapshot.captures for part in capture.parts.values()]
    errors = {part.address: part.error for part in parts if part.error}
    return errors | ({"source": snapshot.failures} if snapshot.failures else {})


def times_of(site, fragment):
    return [at for at, target, _ in site.requests if fragment in target]


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_is_retried(site, sol, fault):
    site.faults[WINDOW] = at_first(PASSING_FAULTS[fault])
    assert fetch(sol) == {}
    assert len(times_of(site, WINDOW)) == 2


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_lasting_fault_is_retried_a_bounded_number_of_times(site, sol, fault):
    site.faults[WINDOW] = PASSING_FAULTS[fault]
    [address] = fetch(sol)
    assert WINDOW in address
    assert len(times_of(site, WINDOW)) == ATTEMPTS


def test_a_request_that_hangs_is_retried_and_then_fails(site, sol):
    sol.configure(sol_timeout=1)
    site.faults[WINDOW] = hang
    [(address, error)] = fetch(sol).items()
    assert WINDOW in address and "timed out" in error
    assert len(times_of(site, WINDOW)) == ATTEMPTS


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_is_not_retried(site, sol, status):
    site.faults[WINDOW] = reply(status)
    assert list(fetch(sol).values()) == [f"HTTP {status}"]
    assert len(times_of(site, WINDOW)) == 1


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_named_but_not_followed(site, sol, status):
    target = f"{site.url}/elsewhere"
    site.faults[WINDOW] = reply(status, Location=target.replace("://", "://reader:invented@"))
    [error] = fetch(sol).values()
    assert error == f"HTTP {status}, a redirect to {target}, which is not followed"
    assert (len(times_of(site, WINDOW)), times_of(site, "elsewhere")) == (1, [])


def test_a_missing_certificate_file_fails_that_source_alone(site, both, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    both.configure(sol_url=site.url.replace("http:", "https:"))
    [failure] = both.ingest()
    assert f"{tmp_path}/absent.pem" in failure and "REQUESTS_CA_BUNDLE" in failure
    assert both.value("SELECT count(*) FROM all_runs NATURAL JOIN all_ranks") == 4


def test_a_proxy_from_the_environment_is_used(site, sol, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "proxy-free.invalid")
    sol.configure(sol_url=NO_SITE)
    fetch(sol)
    assert site.requests[0][1] == f"{NO_SITE}/kernels"


@pytest.mark.parametrize(
    ("start", "drop"),
    [
        pytest.param(HEAD + b"\r\n", b" ", id="body"),
        pytest.param(HEAD + b"X-Padding: ", b"x", id="header"),
        pytest.param(b"", b"HTTP/1.1 100 Continue\r\n\r\n", id="continue"),
        # The file name in a gzip header, which decodes to nothing.
        pytest.param(
            HEAD + b"Content-Encoding: gzip\r\n\r\n\x1f\x8b\x08\x08\0\0\0\0\0\x03", b"x", id="gzip"
        ),
    ],
)
def test_a_reply_that_never_ends_is_abandoned(site, sol, start, drop):
    sol.configure(sol_timeout=0.5)
    trickle = Trickle(start, drop)
    site.faults[WINDOW] = at_first(trickle)
    assert fetch(sol) == {}
    trickle.stop.set()
    assert not trickle.outwaited


def test_retry_after_is_honoured(site, sol):
    site.faults[WINDOW] = at_first(reply(429, Retry_After=1))
    assert fetch(sol) == {}
    first, second = times_of(site, WINDOW)
    assert second - first >= 1


@pytest.mark.parametrize("wait", ["86400", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_service_that_asks_for_a_long_wait_is_left_alone(site, sol, wait):
    site.faults[WINDOW] = reply(429, Retry_After=wait)
    [failure] = fetch(sol)["source"]
    assert "asked to wait" in failure
    assert WINDOW in site.requests[-1][1] and len(times_of(site, WINDOW)) == 1


def test_retries_back_off(site, sol):
    sol.configure(sol_retry_wait=0.05)
    site.faults[WINDOW] = reply(500)
    fetch(sol)
    gaps = [later - earlier for earlier, later in pairwise(times_of(site, WINDOW))]
    assert all(gap >= least for gap, least in zip(gaps, (0.05, 0.1, 0.2), strict=True))


def test_requests_are_spaced_and_say_who_asks(site, sol):
    sol.configure(sol_delay=0.03)
    site.faults[WINDOW] = at_first(reply(500))
    assert fetch(sol) == {}
    assert min(later - earlier for earlier, later in pairwise(times_of(site, ""))) >= 0.03
    assert all(headers["User-Agent"].startswith("kernelrank/") for *_, headers in site.requests)
    assert "limit=50" in next(target for _, target, _ in site.requests if WINDOW in target)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        pytest.param(lambda: b" " * (LIMIT + 1), {}, id="plain"),
        pytest.param(
            lambda: gzip.compress(b" " * 2**24) * 256, {"Content_Encoding": "gzip"}, id="bomb"
        ),
        pytest.param(
            lambda: gzip.compress(gzip.compress(b" " * 2**24) * 256),
            {"Content_Encoding": "gzip, gzip"},
            id="nested bomb",
        ),
    ],
)
def test_an_oversized_reply_is_refused_at_once(site, sol, body, headers):
    site.faults[WINDOW] = reply(200, body(), **headers)
    assert list(fetch(sol).values()) == [f"larger than the limit of {LIMIT:,} bytes"]
    assert len(times_of(site, WINDOW)) == 1


def test_a_compressed_reply_is_archived_as_what_it_says(site, sol):
    site.enter(1, 1, 0.01)
    body = site.reply_to(WINDOW)[1]
    site.faults[WINDOW] = reply(200, gzip.compress(body), Content_Encoding="gzip")
    assert sol.ingest() == []
    assert sol.folder.archive.get(sol.value("SELECT raw_sha256 FROM runs")) == body


def test_bad_replies_are_archived_and_retries_journalled(site, sol):
    page = b"<html>Please sign in</html>"
    site.faults[WINDOW] = at_first(reply(200, page), times=2)
    fetch(sol)
    objects = sorted(sol.folder.archive.root.glob("packs/*"))
    assert [path.suffix for path in objects] == [".index", ".pack"]
    [file] = sol.folder.journal.sealed()
    events = [json.loads(line) for line in gzip.decompress(file.path.read_bytes()).splitlines()]
    assert (events[0]["event"], events[-1]["event"]) == ("start", "finish")
    retries = [event for event in events if event["event"] == "retry"]
    assert [sol.folder.archive.get(retry["sha256"]) for retry in retries] == [page, page]
    assert all(WINDOW in retry["address"] and retry["fetched_at"] for retry in retries)
    fetch(sol)
    assert sorted(sol.folder.archive.root.glob("packs/*")) == objects


def test_a_service_that_goes_down_is_given_up_early_and_what_came_is_kept(site, sol):
    for number in range(3, 101):
        site.add_kernel(f"{number:03}_more", ["L1"])
    site.enter(100, 1, 0.01)
    assert sol.ingest() == []
    site.enter(1, 1, 0.01)

    def go_down(request):
        site.faults = {"/": reply(503)}
        site.requests.clear()
        return True

    site.faults["/kernels/2$"] = go_down
    assert any("gave up" in failure for failure in sol.ingest())
    assert len(site.requests) < 50, "of some 400 that were left"
    assert sol.rows(
        "SELECT kernel_id, board_rank FROM all_runs NATURAL JOIN all_ranks ORDER BY 1"
    ) == [
        (1, 1),
        (100, 1),
    ]
    site.requests.clear()
    assert len(sol.ingest()) == 1
    assert len(site.requests) == ATTEMPTS


def test_one_endpoint_that_is_down_does_not_stop_the_others(site, sol):
    for number in range(3, 41):
        site.add_kernel(f"{number:03}_more", ["L1"])
    site.enter(40, 1, 0.01)
    site.faults["/submissions"] = reply(503)
    assert len(sol.ingest()) == 40
    assert sol.rows("SELECT kernel_id, flags FROM runs") == [(40, ["board_only"])]
    assert len(times_of(site, "/submissions")) < 50


def test_a_failed_source_keeps_its_data_while_the_other_publishes(site, repository, both):
    site.enter(1, 1, 0.01)
    both.configure(sol_url=NO_SITE)
    [failure] = both.ingest()
    assert "refused" in failure
    counts = "SELECT source, count(*) FROM all_runs NATURAL JOIN all_ranks GROUP BY 1 ORDER BY 1"
    assert both.rows(counts) == [("kernelbench", 4)]
    both.configure(sol_url=site.url, kernelbench_repo=str(repository.path / "absent"))
    [failure] = both.ingest()
    assert "absent" in failure
    assert both.rows(counts) == [("kernelbench", 4), ("sol-execbench", 1)]


def test_a_login_in_the_address_is_used_but_never_recorded(site, sol):
    site.enter(1, 1, 0.01)
    site.faults[WINDOW] = reset
    sol.configure(sol_url=site.url.replace("://", "://reader:invented-word@"))
    assert len(sol.ingest()) == 1
    assert all("Authorization" in headers for *_, headers in site.requests)
    assert "invented-word" not in str(sol.tables("ingests", "notices", "raw_files"))
