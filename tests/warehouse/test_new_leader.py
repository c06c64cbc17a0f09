"""The change new_leader: another user is first on a board."""

from tests.support.stories import Stories, name_of

story = Stories()
played = story.fixture()


def handovers(kernel, columns="previous_user_id % 1000, user_id % 1000"):
    """A story's users are numbered from a thousand times its kernel's id."""
    query = f"SELECT {columns} FROM changes WHERE change = 'new_leader' AND operation = ?"
    return kernel.rows(f"{query} ORDER BY seen_at", kernel.name)


@story
def test_a_slower_result_with_a_higher_score_leads_once(kernel):
    kernel.enter(1, 0.01, sol_score=0.5)
    yield
    kernel.enter(1, 0.009, sol_score=0.6)
    yield
    assert handovers(kernel) == [], "neither a board's first leader, nor one who improves"
    rival = kernel.enter(2, 0.011, sol_score=0.9)
    yield
    yield
    figures = "external_id, latency_ns, sol_score, previous_latency_ns, previous_sol_score"
    assert handovers(kernel, figures) == [(name_of(rival), 11_000, 0.9, 9_000, 0.6)]
    assert handovers(kernel, "run_digest") == [(kernel.runs("run_digest")[name_of(rival)],)]


@story
def test_the_lead_returns_when_its_taker_is_disqualified(kernel):
    kernel.enter(1, 0.01)
    yield
    cheat = kernel.enter(2, 0.005)
    yield
    cheat["is_disqualified"] = True
    yield
    assert handovers(kernel) == [(1, 2), (2, 1)]


@story
def test_sharing_first_place_takes_it_from_nobody(kernel):
    first = kernel.enter(1, 0.01)
    yield
    equal = kernel.enter(2, 0.01)
    for row in kernel.show_on_board(equal, first):
        row["rank"] = 1
    yield
    assert handovers(kernel) == []
    kernel.show_on_board(equal)
    yield
    assert handovers(kernel) == [(1, 2)]


@story
def test_each_stack_has_its_own_leader(kernel):
    kernel.enter(1, 0.01)
    yield
    kernel.enter(2, 0.005, evaluation_stack_version="v1.0")
    yield
    assert handovers(kernel) == []
