"""A leaderboard that limits or bans its clients."""

import re
import time
from collections import deque

import pytest

from tests.connectors.test_http_faults import fetch
from tests.support.misbehaviour import reply


def add_kernels(site, total):
    for number in range(3, total + 1):
        site.add_kernel(f"{number:03}_more", ["L1"])


def kernels_asked(site):
    found = (re.search(r"/kernels/(\d+)$", target) for _, target, _ in site.requests)
    return list(dict.fromkeys(int(match[1]) for match in found if match))


def refuse_after(requests, status):
    left = iter(range(requests))
    return lambda request: next(left, None) is not None or reply(status)(request)


@pytest.fixture
def clock(monkeypatch):
    """Sleeping only moves this clock on, so that a test can take the real limit and waits."""
    now = [0.0]
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now.pop() + seconds))
    return now


@pytest.mark.parametrize("per_minute", [120, 40])
@pytest.mark.parametrize("counts_refusals", [False, True])
def test_a_limit_without_retry_after_starves_nothing(site, sol, clock, per_minute, counts_refusals):
    add_kernels(site, 60)
    sol.configure(sol_delay=0.12, sol_retry_wait=0.5)
    counted, refused = deque(), []

    def limit(request):
        while counted and counted[0] <= clock[0] - 60:
            counted.popleft()
        is_allowed = len(counted) < per_minute
        if is_allowed or counts_refusals:
            counted.append(clock[0])
        return is_allowed or refused.append(request.path) or reply(429)(request)

    site.faults["/"] = limit
    assert fetch(sol) == {}
    assert 0 < len(refused) < 10, "of 250: it slowed down"
    assert clock[0] < 2 * 60 * len(site.requests) / per_minute


def test_what_has_waited_longest_goes_first(site, sol, clock):
    add_kernels(site, 20)
    firsts = []
    for _night in range(4):
        site.requests.clear()
        # The two lists, the current stack, and four requests for each of six kernels.
        site.faults["/"] = refuse_after(3 + 4 * 6, 429)
        assert "gave up" in fetch(sol)["source"][0]
        firsts.append(kernels_asked(site)[:6])
        site.faults["/"] = reply(503)
        fetch(sol)
    assert firsts[:3] == [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12], [13, 14, 15, 16, 17, 18]]
    assert firsts[3][:4] == [19, 20, 1, 2]


def test_one_throttled_kernel_goes_first_until_it_is_served(site, sol, clock):
    site.faults["/submissions?kernel_id=2&"] = reply(429)
    fetch(sol)
    site.faults.clear()
    for expected in ([2, 1], [1, 2]):
        site.requests.clear()
        assert (fetch(sol), kernels_asked(site)) == ({}, expected)


@pytest.mark.parametrize("status", [401, 403, 404, 451])
def test_a_service_that_refuses_everything_is_left_alone(site, sol, status):
    add_kernels(site, 60)
    site.faults["/"] = refuse_after(10, status)
    [failure] = fetch(sol)["source"]
    assert "gave up" in failure and f"HTTP {status}" in failure
    assert len(site.requests) <= 10 + 32, "of 250"


def test_boards_that_do_not_exist_are_no_refusal(site, sol):
    site.enter(1, 1, 0.01)
    for stack in range(20):
        site.enter(1, 1, 0.01, evaluation_stack_version=f"v2.{stack}")
    site.faults["evaluation_stack_version=v2"] = reply(404)
    assert "source" not in fetch(sol)


def test_kernels_that_are_always_refused_starve_no_others(site, sol):
    add_kernels(site, 9)
    for number in range(1, 6):
        for target in (f"/kernels/{number}$", f"kernel_id={number}&", f"/kernel/{number}/"):
            site.faults[target] = reply(403)
    fetch(sol)
    site.requests.clear()
    fetch(sol)
    assert kernels_asked(site)[:6] == [4, 5, 6, 7, 8, 9]
