"""What becomes of a leaderboard result from one night to the next."""

import json

from tests.support.stories import NOT_FOUND, Stories, name_of, names

story = Stories()
played = story.fixture()


@story
def test_a_result_that_its_owner_beats_stays(kernel):
    first = kernel.enter(1, 0.02)
    yield
    assert kernel.changes() == {("new_result", name_of(first))}
    better = kernel.enter(1, 0.01)
    kernel.show_in_window(better)
    yield
    assert kernel.runs("(rank, board_rank)") == {name_of(better): (1, 1), name_of(first): (2, None)}
    assert kernel.changes() == {("new_result", name_of(better))}
    yield
    assert (kernel.changes(), kernel.notices()) == (set(), set())


@story
def test_a_verdict_that_names_no_stack_holds_on_every_stack(kernel):
    row, honest = kernel.enter(1, 0.01), kernel.enter(2, 0.05)
    yield
    kernel.show_in_window(row | {"evaluation_stack_version": "v1.0", "latency_ms": 0.02})
    yield
    counted = "SELECT external_id, stack FROM runs WHERE kernel_id = ? ORDER BY ALL"
    assert len(kernel.rows(counted, kernel.id)) == 3
    kernel.show_in_window(row | {"evaluation_stack_version": None, "is_disqualified": True})
    yield
    assert kernel.rows(counted, kernel.id) == [(name_of(honest), "v1.1")]


@story
def test_a_result_that_leaves_the_window_stays(kernel):
    best, never_on_board = kernel.enter(1, 0.01), kernel.enter(1, 0.02)
    yield
    before = kernel.runs("run_digest")
    later = [kernel.enter(2, 0.03) for _ in range(50)]
    yield
    assert kernel.counted() == names(best, never_on_board, *later)
    assert kernel.runs("run_digest").items() >= before.items()
    assert kernel.runs("flags")[name_of(best)] == []
    assert kernel.notices() == set(), "fifty new submissions just fit"


@story
def test_an_overflow_of_the_window_is_reported_with_its_size(kernel):
    kernel.enter(1, 0.01)
    yield
    for _ in range(30):
        kernel.enter(2, 0.03)
    kernel.break_(kernel.window_target)
    yield
    for _ in range(27):
        kernel.enter(2, 0.03)
    kernel.mend()
    yield
    assert kernel.notices() == {("warning", "overflow")}
    assert " 7 submissions" in kernel.messages()
    yield
    assert kernel.notices() == set()


@story
def test_a_disqualified_result_is_excluded_whatever_the_board_says(kernel):
    cheat, honest = kernel.enter(1, 0.005), kernel.enter(2, 0.02)
    kernel.show_on_board(cheat, honest)
    yield
    cheat.update(is_disqualified=True, disqualification_reason="cached its outputs")
    yield
    assert kernel.excluded("(reason, detail)") == {
        name_of(cheat): ("disqualified", "cached its outputs")
    }
    assert kernel.runs("rank") == {name_of(honest): 1}
    assert kernel.changes() == {("excluded", name_of(cheat)), ("new_record", name_of(honest))}
    kernel.break_(kernel.window_target)
    yield
    assert kernel.counted() == names(honest)
    kernel.mend()
    kernel.show_in_window(honest)
    yield
    assert kernel.excluded() == {name_of(cheat): "disqualified"}


@story
def test_a_lifted_disqualification_is_followed(kernel):
    row = kernel.enter(1, 0.01)
    yield
    row["is_disqualified"] = True
    yield
    assert kernel.notices() == set(), "the board is empty for a known reason"
    row["is_disqualified"] = False
    yield
    assert kernel.runs("board_rank") == {name_of(row): 1}
    assert ("restored", name_of(row)) in kernel.changes()


@story
def test_an_incorrect_result_never_counts_though_it_is_the_fastest(kernel):
    wrong, right = kernel.enter(1, 0.001, is_correct=False), kernel.enter(2, 0.02)
    kernel.show_on_board(wrong, right)
    yield
    assert (kernel.counted(), kernel.excluded()) == (names(right), {name_of(wrong): "incorrect"})
    kernel.show_in_window(right)
    yield
    assert kernel.counted() == names(right)


@story
def test_a_withdrawn_result_returns_when_the_board_shows_it_again(kernel):
    gone, *others = kernel.enter_field(3)
    yield
    digest = kernel.runs("run_digest")[name_of(gone)]
    kernel.show_on_board(*others)
    yield
    assert kernel.excluded() == {name_of(gone): "withdrawn"}
    assert kernel.changes() == {
        ("excluded", name_of(gone)),
        ("new_record", name_of(others[0])),
        ("new_leader", name_of(others[0])),
    }
    kernel.break_(kernel.board_target)
    yield
    assert kernel.excluded() == {name_of(gone): "withdrawn"}, "the window alone restores nothing"
    kernel.mend()
    kernel.show_on_board(gone, *others)
    yield
    assert kernel.runs("run_digest")[name_of(gone)] == digest
    assert kernel.changes() == {
        (change, name_of(gone)) for change in ("restored", "new_record", "new_leader")
    }


@story
def test_a_withdrawn_result_does_not_return_because_its_owner_enters_again(kernel):
    gone, *others = kernel.enter_field(3)
    yield
    kernel.show_on_board(*others)
    yield
    slower = kernel.enter(0, 0.05)
    kernel.show_on_board(*others, slower)
    yield
    assert kernel.excluded() == {name_of(gone): "withdrawn"}


@story.each(
    {
        "newer but worse": (False, 0.03, {}),
        "older but better": (True, 0.005, {}),
        "older and worse": (True, 0.03, {"withdrawn"}),
    }
)
def test_only_a_newer_or_better_result_of_the_owner_explains_an_absence(
    kernel, is_older, latency_ms, reasons
):
    others = kernel.enter_field(2)
    if is_older:
        successor, row = kernel.enter(9, latency_ms), kernel.enter(9, 0.02)
    else:
        row, successor = kernel.enter(9, 0.02), kernel.enter(9, latency_ms)
    kernel.show_on_board(*others, row)
    yield
    kernel.show_on_board(*others, successor)
    yield
    assert kernel.excluded() == {name_of(row): reason for reason in reasons}


@story
def test_a_board_withdraws_only_on_its_own_stack(kernel):
    old = kernel.enter(9, 0.02, evaluation_stack_version="v1.0")
    others = kernel.enter_field(2)
    yield
    others.append(kernel.enter(3, 0.03))
    yield
    assert kernel.counted() == names(old, *others)
    assert kernel.runs("(stack, rank, board_rank)")[name_of(old)] == ("v1.0", 1, 1)


@story.each({"404": (NOT_FOUND,), "no rankings": ((200, b'{"data": {"rankings": []}}'),)})
def test_a_board_that_never_had_rows_is_no_failure(kernel, reply):
    row = kernel.enter(1, 0.01)
    kernel.break_(kernel.board_target, reply)
    yield
    assert (kernel.runs("board_rank"), kernel.notices()) == ({name_of(row): None}, set())


@story.each(
    {
        status: (status, reason)
        for reason, statuses in {
            "pending": ["QUEUED", "PENDING", "RUNNING", "EVALUATING", "PENDING_RESULT"],
            "failed": ["FAILED", "SYSTEM_ERROR"],
        }.items()
        for status in statuses
    }
)
def test_an_unfinished_result_is_picked_up_when_it_finishes(kernel, status, reason):
    row = kernel.enter(1, 0.01)
    finished = dict(row)
    blank = ("latency_ms", "sol_score", "is_correct", "finished_at", "evaluation_stack_version")
    row.update(dict.fromkeys(blank), status=status)
    later = kernel.enter(1, 0.005)
    yield
    assert (kernel.excluded(), kernel.notices()) == ({name_of(row): reason}, set())
    row.update(finished)
    yield
    assert (kernel.counted(), kernel.excluded()) == (names(row, later), {})
    assert kernel.changes() == {("new_result", name_of(row))}


@story
def test_a_pending_result_that_left_the_window_is_picked_up_from_the_board(kernel):
    row = kernel.enter(1, 0.01, status="RUNNING")
    yield
    row["status"] = "COMPLETED"
    kernel.show_in_window()
    yield
    assert (kernel.runs("flags"), kernel.excluded()) == ({name_of(row): ["board_only"]}, {})


@story
def test_a_private_result_counts_only_once_a_board_shows_it(kernel):
    row = kernel.enter(1, 0.01, submission_mode="private")
    yield
    assert kernel.excluded() == {name_of(row): "private"}
    kernel.show_on_board(row)
    yield
    assert (kernel.runs(), kernel.excluded()) == ({name_of(row): 10_000}, {})


@story
def test_a_record_is_the_lowest_latency_and_not_the_highest_score(kernel):
    fastest = kernel.enter(1, 0.01, sol_score=0.5)
    yield
    top_score, equal = kernel.enter(2, 0.011, sol_score=0.9), kernel.enter(3, 0.01, sol_score=0.6)
    yield
    assert kernel.changes() == {
        ("new_result", name_of(top_score)),
        ("new_leader", name_of(top_score)),
        ("new_result", name_of(equal)),
    }
    assert kernel.runs("(rank, board_rank)") == {
        name_of(fastest): (1, 3),
        name_of(equal): (1, 2),
        name_of(top_score): (2, 1),
    }


@story
def test_a_board_only_result_later_seen_in_the_window_is_no_change(kernel):
    row = kernel.enter(1, 0.01, finished_at="2026-08-20T10:00:00.999999")
    kernel.show_in_window()
    yield
    assert kernel.runs("flags") == {name_of(row): ["board_only"]}
    assert kernel.runs("observed_at = submitted_at") == {name_of(row): True}
    kernel.show_in_window(row)
    yield
    assert (kernel.runs("flags"), kernel.changes()) == ({name_of(row): []}, set())
    assert kernel.runs("observed_at = '2026-08-20 10:00:00.999Z'") == {name_of(row): True}


@story
def test_a_new_score_in_the_window_is_followed(kernel):
    best, beaten = kernel.enter(1, 0.01), kernel.enter(1, 0.02)
    yield
    beaten["sol_score"] = 0.25
    yield
    assert kernel.runs("sol_score") == {name_of(best): best["sol_score"], name_of(beaten): 0.25}
    assert kernel.changes() == {("revised_result", name_of(beaten))}


@story
def test_a_boards_correction_replaces_two_figures_and_stands(kernel):
    row = kernel.enter(1, 0.01)
    yield
    [old_digest] = kernel.runs("run_digest").values()
    kernel.show_on_board(row)[0].update(sol_score=0.625, latency_ms=0.0125, avg_speedup=99.0)
    yield
    [digest] = kernel.runs("run_digest").values()
    assert kernel.changes() == {("revised_result", name_of(row))}
    query = "SELECT manifest->'spec'->'sourceNative'->'metrics' FROM manifests WHERE digest = ?"
    old, new = (json.loads(kernel.rows(query, d)[0][0]) for d in (old_digest, digest))
    assert new == old | {"sol_score": 0.625, "latency_ms": 0.0125} != old
    row["username"] = "Renamed meanwhile"
    better = kernel.enter(1, 0.005, username="Renamed meanwhile")
    kernel.show_on_board(better)
    yield
    assert kernel.runs("(latency_ns, run_digest)")[name_of(row)] == (12_500, digest)
    assert b"0.0125" in traced_bytes(kernel, row)


def traced_bytes(kernel, row):
    [(sha256,)] = kernel.rows(
        "SELECT DISTINCT raw_sha256 FROM runs JOIN raw_files USING (raw_sha256) "
        "WHERE kernel_id = ? AND external_id = ?",
        kernel.id,
        name_of(row),
    )
    return kernel.project.invoke("raw", sha256).stdout_bytes


@story
def test_each_run_traces_to_the_reply_it_came_from(kernel):
    on_board, listed = kernel.enter_field(2)
    kernel.show_in_window(listed)
    yield
    assert traced_bytes(kernel, listed) == kernel.site.reply_to(kernel.window_target)[1]
    assert traced_bytes(kernel, on_board) == kernel.site.reply_to(kernel.board_target)[1]
    [sha256] = [v for k, v in kernel.runs("raw_sha256").items() if k == name_of(on_board)]
    assert kernel.rows(
        "SELECT address, fetched_at = '2026-09-01 03:00Z' FROM raw_files WHERE raw_sha256 = ?",
        sha256,
    ) == [(kernel.site.url + kernel.board_target, True)]


@story.each({"window first": (True,), "board first": (False,)})
def test_a_board_may_name_a_result_by_its_collection_upload(kernel, is_listed):
    row = kernel.enter(1, 0.01, collection_submission_id=900_000)
    kernel.show_on_board(row)[0]["submission_id"] = 900_000
    kernel.show_in_window(*[row] * is_listed)
    yield
    assert list(kernel.runs("board_rank").values()) == [1]
    kernel.show_in_window(row)
    yield
    assert (kernel.runs("board_rank"), kernel.changes()) == ({name_of(row): 1}, set())
    row["is_disqualified"] = True
    yield
    kernel.show_in_window()
    yield
    assert (kernel.counted(), kernel.excluded()) == (set(), {name_of(row): "disqualified"})


@story.each({"one kernel": (0.01,), "another kernel": (0.02,)})
def test_one_id_on_several_boards_is_a_result_on_each(kernel, latency_ms):
    row = kernel.enter(1, latency_ms, id=800_000)
    kernel.show_in_window()
    kernel.show_on_board(row | {"latency_ms": 2 * latency_ms}, stack="v1.0")
    yield
    query = (
        "SELECT stack, latency_ns / 1e6, board_rank "
        "FROM all_runs NATURAL JOIN all_ranks WHERE kernel_id = ?"
    )
    assert sorted(kernel.rows(query, kernel.id)) == [
        ("v1.0", 2 * latency_ms, 1),
        ("v1.1", latency_ms, 1),
    ]


@story
def test_a_collection_uploads_own_figures_are_not_the_kernels(kernel):
    upload = kernel.enter(1, 0.5, type="collection")
    upload["kernel_id"] = None
    kernel.show_on_board(upload | {"latency_ms": 0.01})
    yield
    assert (kernel.runs(), kernel.excluded()) == ({name_of(upload): 10_000}, {})


@story
def test_reference_rows_are_on_the_board_but_are_no_results(kernel):
    row = kernel.enter(1, 0.01)
    reference = {"is_reference": True, "rank": None, "username": "SOL Bound", "latency_ms": 0.004}
    kernel.show_on_board(row).insert(0, reference | {"sol_score": 1.0})
    yield
    assert (kernel.runs("rank"), kernel.excluded()) == ({name_of(row): 1}, {})
    query = "SELECT username, latency_ns FROM boards WHERE is_reference AND kernel_id = ?"
    assert kernel.rows(query, kernel.id) == [("SOL Bound", 4000)]


@story
def test_a_rename_reaches_results_that_upstream_no_longer_shows(kernel):
    old, new = kernel.enter(1, 0.02), kernel.enter(1, 0.01)
    yield
    digests = kernel.runs("run_digest")
    new["username"] = name = "Null | R&D @ home'); --"
    kernel.show_in_window(new)
    yield
    assert kernel.runs("implementation") == dict.fromkeys(names(old, new), name)
    assert (kernel.runs("run_digest"), kernel.changes()) == (digests, set())
    query = "SELECT count(*) FROM changes WHERE change = 'renamed' AND user_id = ?"
    assert kernel.rows(query, new["user_id"]) == [(1,)]
    query = "SELECT DISTINCT implementation FROM runs_as_of('2026-09-01 12:00Z') WHERE user_id = ?"
    assert kernel.rows(query, new["user_id"]) == [(old["username"],)]
    query = "SELECT manifest->'metadata'->>'title' FROM manifests WHERE digest = ?"
    assert name in kernel.rows(query, digests[name_of(new)])[0][0]
