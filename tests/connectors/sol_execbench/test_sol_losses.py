"""Boards that come back empty or lose most of their rows, and the 12 hours that confirm it."""

from tests.support.stories import NOT_FOUND, Stories, name_of, names
from tests.support.upstreams import ok

# The third ingest is a minute short of 12 hours after the second, and the fourth just reaches it.
story = Stories(hours=(0, 24, 36 - 1 / 60, 36, 60))
played = story.fixture()

HELD = {("warning", "held")}
BOUND = {"is_reference": True, "rank": None, "username": "SOL Bound"}


def places(rows):
    return {name_of(row): rank for rank, row in enumerate(rows, start=1)}


@story.each(
    {
        "404": (NOT_FOUND,),
        "no rows": (ok({"rankings": []}),),
        "only reference rows": (ok({"rankings": [BOUND]}),),
        "null": (ok(None),),
    }
)
def test_an_emptied_board_fails_for_12_hours_then_warns_and_never_withdraws(kernel, reply):
    field = kernel.enter_field(3)
    yield
    kernel.break_(kernel.board_target, reply)
    for level in ("failure", "failure", "warning"):
        yield
        assert kernel.notices() == {(level, "empty")}
        assert (kernel.runs("board_rank"), kernel.changes()) == (places(field), set())
    kernel.mend()
    yield
    assert kernel.notices() == set()


@story
def test_a_board_that_empties_again_fails_anew(kernel):
    field = kernel.enter_field(2)
    yield
    for rows in ([], field, []):
        kernel.show_on_board(*rows)
        yield
    assert kernel.notices() == {("failure", "empty")}


@story
def test_a_big_loss_is_believed_only_after_12_hours(kernel):
    *lost, kept = field = kernel.enter_field(4)
    yield
    kernel.show_on_board(kept)
    for _ in range(2):
        yield
        assert (kernel.runs("board_rank"), kernel.notices()) == (places(field), HELD)
    yield
    assert kernel.excluded() == dict.fromkeys(names(*lost), "withdrawn")
    assert (kernel.runs("board_rank"), kernel.notices()) == (places([kept]), set())


@story
def test_half_is_not_most(kernel):
    field = kernel.enter_field(4)
    yield
    kernel.show_on_board(*field[2:])
    yield
    assert kernel.runs("board_rank") == places(field[2:])


@story
def test_new_results_load_while_a_loss_is_held(kernel):
    field = kernel.enter_field(3)
    yield
    kernel.show_on_board(newcomer := kernel.enter(9, 0.005))
    yield
    assert kernel.runs("board_rank") == places(field) | {name_of(newcomer): None}


@story
def test_a_failed_fetch_confirms_nothing(kernel):
    field = kernel.enter_field(3)
    yield
    kernel.show_on_board(field[0])
    yield
    kernel.break_(kernel.board_target)
    yield
    yield
    assert kernel.counted() == names(*field)
    kernel.mend()
    yield
    assert kernel.counted() == names(field[0])


@story.each({"whole": ([],), "with an unreadable row": (["nonsense"],)})
def test_a_board_that_recovered_starts_its_12_hours_again(kernel, extra):
    field = kernel.enter_field(3)
    yield
    kernel.show_on_board(field[0])
    yield
    kernel.show_on_board(*field).extend(extra)
    yield
    kernel.show_on_board(field[0])
    yield
    assert (kernel.counted(), kernel.notices()) == (names(*field), HELD)


@story
def test_an_unreadable_row_does_not_cut_the_12_hours_short(kernel):
    *_, kept = field = kernel.enter_field(4)
    yield
    kernel.show_on_board(kept).append("nonsense")
    yield
    assert kernel.runs("board_rank") == places(field)
    kernel.show_on_board(kept)
    yield
    assert kernel.runs("board_rank") == places(field)


@story
def test_rows_that_their_owners_beat_or_that_were_disqualified_are_no_loss(kernel):
    gone, *cheats = kernel.enter_field(3)
    beaten = [kernel.enter(user, 0.05) for user in (7, 8)]
    yield
    for cheat in cheats:
        cheat["is_disqualified"] = True
    better = [kernel.enter(user, 0.04) for user in (7, 8)]
    kernel.show_on_board(*better)
    yield
    assert (kernel.counted(), kernel.notices()) == (names(*beaten, *better), set())
    assert kernel.excluded()[name_of(gone)] == "withdrawn"


@story
def test_an_empty_window_loses_nothing(kernel):
    rows = kernel.enter(1, 0.01), kernel.enter(1, 0.02)
    yield
    kernel.show_in_window()
    for _ in range(3):
        yield
        assert (kernel.counted(), kernel.changes()) == (names(*rows), set())
