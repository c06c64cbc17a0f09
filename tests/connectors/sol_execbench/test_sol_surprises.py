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


@story.each(
    {
        "lone surrogate": (rb'"x\ud800y"', "x\ufffdy"),
        "not UTF-8": (b'"x\xffy"', "x\ufffdy"),
        "raw tab": (b'"x\ty"', "x\ty"),
        "said twice alike": (b'"x", "username": "x"', "x"),
        "said twice differently": (b'"x", "username": "y"', None),
        "endless number": (b"9" * 5000, None),
    }
)
def test_a_flaw_in_one_rows_json_costs_that_row_at_most(kernel, written, read):
    good, odd = kernel.enter(1, 0.01), kernel.enter(2, 0.02, username="ODD")
    for target in (kernel.window_target, kernel.board_target):
        status, body = kernel.site.reply_to(target)
        kernel.break_(target, (status, body.replace(b'"ODD"', written)))
    yield
    expected = {name_of(good): good["username"]} | ({name_of(odd): read} if read else {})
    assert kernel.runs("implementation") == expected
    assert kernel.excluded() == ({} if read else {name_of(odd): "invalid"})


@story
def test_a_row_from_the_future_is_flagged_and_its_name_does_not_outlive_real_ones(kernel):
    at = "2099-01-01T00:00:00"
    odd = kernel.enter(1, 0.01, username="Old", submitted_at=at, finished_at=at)
    real = kernel.enter(1, 0.02, username="New")
    yield
    assert kernel.runs("flags") == {name_of(odd): ["future_dated"], name_of(real): []}
    assert set(kernel.runs("implementation").values()) == {"New"}
    kernel.enter(1, 0.03, username="Newer")
    yield
    assert set(kernel.runs("implementation").values()) == {"Newer"}


def test_kernel_that_leaves_the_list_is_told_of_and_keeps_its_results(sol, site):
    site.enter(1, 1, 0.01)
    site.enter(2, 1, 0.01)
    sol.ingest()
    del site.kernels[2]
    assert sol.ingest() == []
    assert "kernel 2 is no longer listed" in sol.value("SELECT message FROM notices")
    assert sol.value("SELECT count(*) FROM runs") == 2
