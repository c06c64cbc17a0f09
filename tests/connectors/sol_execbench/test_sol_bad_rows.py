"""Rows and replies of the leaderboard that are not what they should be."""

from tests.support.stories import NOT_FOUND, SERVER_ERROR, Stories, name_of, names
from tests.support.upstreams import ok

story = Stories()
played = story.fixture()

ABSENT = object()
BAD_FIELDS = {
    "missing latency": ("latency_ms", ABSENT),
    "null latency": ("latency_ms", None),
    "text latency": ("latency_ms", "0.01"),
    "boolean latency": ("latency_ms", True),
    "NaN latency": ("latency_ms", float("nan")),
    "infinite latency": ("latency_ms", float("inf")),
    "negative latency": ("latency_ms", -0.01),
    "zero latency": ("latency_ms", 0),
    "huge latency": ("latency_ms", 10**400),
    "NaN score": ("sol_score", float("nan")),
    "negative score": ("sol_score", -1.0),
    "list for a name": ("username", ["a"]),
    "huge user": ("user_id", 2**64),
    "no time": ("submitted_at", "yesterday"),
    "time out of range": ("submitted_at", "0001-01-01T00:00:00+14:00"),
    "another unit": ("latency_unit", "us"),
}
BAD_SUBMISSION_FIELDS = {
    "text for a verdict": ("is_correct", "false"),
    "missing verdict": ("is_disqualified", ABSENT),
    "missing stack": ("evaluation_stack_version", ABSENT),
    "empty GPU": ("gpu_type", ""),
    "object for a status": ("status", {}),
    "another kernel's": ("kernel_id", 9999),
}
BAD_ROW = {("warning", "bad_row")}


def spoiled(row, field, value):
    return {key: v for key, v in (row | {field: value}).items() if v is not ABSENT}


@story.each(BAD_FIELDS | BAD_SUBMISSION_FIELDS)
def test_a_bad_submission_is_excluded_with_its_cause_and_later_keeps_its_figures(
    kernel, field, value
):
    good, row = kernel.enter(1, 0.01), kernel.enter(1, 0.02)
    kernel.show_in_window(spoiled(row, field, value), good)
    yield
    [(name, (reason, detail))] = kernel.excluded("(reason, detail)").items()
    assert (name, reason, kernel.counted()) == (name_of(row), "invalid", names(good))
    assert field in detail
    kernel.show_in_window(row, good)
    yield
    kernel.show_in_window(spoiled(row, field, value), good)
    for _ in range(2):
        yield
        assert kernel.runs() == {name_of(good): 10_000, name_of(row): 20_000}
        assert (kernel.excluded(), kernel.changes()) == ({}, set())
        assert kernel.notices() >= BAD_ROW


@story.each(BAD_FIELDS | {"text for a rank": ("rank", "first")})
def test_a_bad_board_row_is_excluded_with_its_cause_and_later_keeps_its_figures(
    kernel, field, value
):
    good, row = kernel.enter_field(2)
    kernel.show_in_window()
    board = kernel.show_on_board(good, row)
    sound, bad = board[1], spoiled(board[1], field, value)
    board[1] = bad
    yield
    [(name, (reason, detail))] = kernel.excluded("(reason, detail)").items()
    assert (name, reason, kernel.counted()) == (name_of(row), "invalid", names(good))
    assert field in detail
    board[1] = sound
    yield
    board[1] = bad
    yield
    assert (kernel.runs()[name_of(row)], kernel.excluded()) == (11_000, {})
    assert kernel.notices() >= BAD_ROW
    if field != "rank":
        assert kernel.runs("board_rank") == {name_of(good): 1, name_of(row): 2}


@story
def test_rows_without_an_id_are_still_accounted_for(kernel):
    good = kernel.enter(1, 0.01)
    kernel.show_in_window(None, 7, [good], good | {"id": "x"}, good | {"id": -1}, good, good)
    yield
    assert kernel.counted() == names(good)
    assert list(kernel.excluded().values()) == ["invalid"] * 5


@story
def test_a_row_that_could_be_anyones_proves_no_absence(kernel):
    field = kernel.enter_field(3)
    yield
    kernel.show_on_board(*field)[0] = "nonsense"
    yield
    assert kernel.counted() == names(*field)


@story
def test_one_users_bad_row_shields_only_that_users_results(kernel):
    gone, beaten, *others = kernel.enter_field(4)
    yield
    better = kernel.enter(1, 0.005)
    kernel.show_on_board(better, *others)[0]["latency_ms"] = None
    yield
    assert kernel.counted() == names(beaten, better, *others)
    assert kernel.excluded() == {name_of(gone): "withdrawn"}


@story
def test_an_unknown_status_is_drift_and_does_not_count(kernel):
    row = kernel.enter(1, 0.01, status="UNDER_REVIEW")
    yield
    assert (kernel.excluded(), kernel.notices()) == (
        {name_of(row): "invalid"},
        {("warning", "drift")},
    )
    assert "UNDER_REVIEW" in kernel.messages()


@story
def test_unknown_keys_are_drift_and_the_rows_load(kernel):
    row = kernel.enter(1, 0.01, in_submission=1, review_state="none", run_log="")
    kernel.definition["in_kernel"] = 1
    kernel.definition["workloads"][0]["in_workload"] = 1
    rankings = [kernel.show_on_board(row)[0] | {"in_row": 1}]
    kernel.break_(kernel.board_target, ok({"rankings": rankings, "in_board": 1}))
    kernel.break_(kernel.window_target, ok({"submissions": [row], "total": 1, "in_window": 1}))
    yield
    assert (kernel.counted(), kernel.notices()) == (names(row), {("warning", "drift")})
    reported = sorted(line.split("'")[1] for line in kernel.messages().splitlines())
    places = ("board", "kernel", "row", "submission", "window", "workload")
    assert reported == [f"in_{place}" for place in places]


@story
def test_odd_but_valid_text_stays_as_it_is(kernel):
    name = "a\0b\n\x1b[2J\U0001f680 NaN"
    row = kernel.enter(1, 0.01, username=name)
    yield
    assert kernel.runs("implementation") == {name_of(row): name}


@story
def test_a_kernel_in_another_unit_is_never_read_as_milliseconds(kernel):
    known = kernel.enter(1, 0.01)
    yield
    kernel.definition["latency_unit"] = "us"
    known["latency_ms"] = 10.0
    new = kernel.enter(2, 20.0)
    yield
    assert (kernel.runs(), kernel.excluded()) == (
        {name_of(known): 10_000},
        {name_of(new): "invalid"},
    )
    assert ("failure", "unreadable") in kernel.notices()
    kernel.break_(kernel.kernel_target)
    yield
    assert kernel.runs() == {name_of(known): 10_000}, "the unit holds until the kernel says another"
    kernel.mend()
    kernel.definition["latency_unit"] = "ms"
    known["latency_ms"], new["latency_ms"] = 0.01, 0.02
    yield
    assert kernel.runs() == {name_of(known): 10_000, name_of(new): 20_000}


@story.each({"board": (True,), "window": (False,)})
def test_a_reply_in_another_unit_is_never_read_as_milliseconds(kernel, is_board):
    kernel.enter(1, 10.0)
    target = kernel.board_target if is_board else kernel.window_target
    kernel.break_(target, ok(kernel.site.data_at(target) | {"latency_unit": "us"}))
    kernel.show_in_window()
    kernel.show_on_board()
    yield
    [detail] = kernel.excluded("detail").values()
    assert "latency_unit" in detail
    assert (kernel.counted(), ("failure", "unreadable") in kernel.notices()) == (set(), True)


BAD_REPLIES = {
    "server error": (SERVER_ERROR,),
    "forbidden": ((403, b"no"),),
    "HTML": ((200, b"<!doctype html><title>Maintenance</title>"),),
    "cut-off JSON": ((200, b'{"data": {"rankings": [], "submissions": ['),),
    "nothing": ((200, b""),),
    "an error with status 200": ((200, NOT_FOUND[1]),),
    "no list": (ok({"rankings": {}, "submissions": "none"}),),
    "deep nesting": ((200, b'{"data": ' + b"[" * 100_000 + b"]" * 100_000 + b"}"),),
}


@story.each(BAD_REPLIES)
def test_a_failed_feed_is_no_disappearance_and_the_other_feed_loads(kernel, reply):
    field = kernel.enter_field(3)
    yield
    for user, target in enumerate((kernel.board_target, kernel.window_target), start=3):
        kernel.mend()
        kernel.break_(target, reply)
        field.append(kernel.enter(user, 0.05))
        yield
        assert (kernel.counted(), kernel.notices()) == (names(*field), {("failure", "fetch")})
        assert kernel.runs("board_rank")[name_of(field[0])] == 1
        assert target in kernel.messages()


@story
def test_another_kernels_board_is_a_failed_fetch(kernel):
    stranger = kernel.show_on_board(kernel.enter(1, 0.01))
    kernel.show_in_window()
    kernel.break_(kernel.board_target, ok({"kernel_id": 9999, "rankings": stranger}))
    yield
    assert (kernel.counted(), kernel.notices()) == (set(), {("failure", "fetch")})
