"""Replies that are valid JSON, but not quite what the API is known to send."""

from tests.support.stories import Stories, name_of, names
from tests.support.upstreams import ok

story = Stories()
played = story.fixture()


def reply_with(kernel, **changes):
    board = kernel.site.data_at(kernel.board_target)
    kernel.break_(kernel.board_target, ok(board | changes))


@story
def test_collection_id_is_remembered_when_the_window_stops_giving_it(kernel):
    row = kernel.enter(1, 0.01, collection_submission_id=900_001)
    kernel.show_on_board(row)[0]["submission_id"] = 900_001
    yield
    del row["collection_submission_id"]
    yield
    assert kernel.runs("board_rank") == {name_of(row): 1}


@story
def test_feeds_that_spell_the_gpu_differently_count_a_result_once(kernel):
    row = kernel.enter(1, 0.01, gpu_type="NVIDIA B200")
    yield
    assert kernel.runs("board_rank") == {name_of(row): 1}


@story.each({"stack": ({"evaluation_stack_version": None},), "gpu": ({"gpu_type": "NVIDIA B200"},)})
def test_board_that_echoes_the_request_loosely_is_read(kernel, changes):
    row = kernel.enter(1, 0.01)
    kernel.show_in_window()
    reply_with(kernel, **changes)
    yield
    assert kernel.counted() == names(row)


@story
def test_board_for_something_else_is_not_dropped_in_silence(kernel):
    kernel.enter(1, 0.01)
    kernel.show_in_window()
    reply_with(kernel, gpu_type="Blackwell")
    yield
    assert kernel.counted() == set()
    assert "Blackwell" in kernel.messages()


@story.each({"few": (4, set()), "many": (5, {("failure", "unreadable")})})
def test_feed_without_one_good_row_fails_only_if_it_is_long(kernel, size, notices):
    for row in kernel.enter_field(size):
        row["latency_ms"] = "fast"
    yield
    assert list(kernel.excluded().values()) == ["invalid"] * size
    assert kernel.notices() == notices


def test_kernel_that_leaves_the_list_is_told_of_and_keeps_its_results(sol, site):
    site.enter(1, 1, 0.01)
    site.enter(2, 1, 0.01)
    sol.ingest()
    del site.kernels[2]
    assert sol.ingest() == []
    assert "kernel 2 is no longer listed" in sol.value("SELECT message FROM notices")
    assert sol.value("SELECT count(*) FROM runs") == 2
