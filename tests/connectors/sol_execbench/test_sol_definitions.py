"""Kernels, stacks, GPUs and collections that change upstream."""

import json

from tests.support.stories import SERVER_ERROR, Stories, after, name_of, names
from tests.support.upstreams import ok

story = Stories()
played = story.fixture()


@story
def test_new_tags_move_every_result_to_the_new_key(kernel):
    forgotten, best = kernel.enter(1, 0.02), kernel.enter(2, 0.01)
    kernel.show_on_board(best)
    yield
    old_keys = set(kernel.runs("comparison_key").values())
    kernel.definition["tags"] = ["L1", "model:tiny", "Fused Attention"]
    kernel.show_in_window(newest := kernel.enter(3, 0.03))
    yield
    keys = set(kernel.runs("comparison_key").values())
    assert len(keys) == 1 and keys != old_keys
    assert kernel.runs("rank") == {name_of(best): 1, name_of(forgotten): 2, name_of(newest): 3}
    assert kernel.changes() == {("new_result", name_of(newest))}
    query = "SELECT family FROM operation_history WHERE operation = ? AND removed_by IS NULL"
    assert kernel.rows(query, kernel.name) == [("fused-attention",)]


@story.each(
    {
        "workloads": (lambda definition: definition["workloads"].pop(),),
        "arguments": (lambda definition: definition["inputs"].pop("eps"),),
    }
)
def test_earlier_results_keep_their_definition(kernel, edit):
    earlier = kernel.enter(1, 0.01)
    yield
    [before] = kernel.runs("(comparison_key, run_digest)").values()
    edit(kernel.definition)
    later = kernel.enter(2, 0.02)
    yield
    assert kernel.runs("(comparison_key, run_digest)")[name_of(earlier)] == before
    assert kernel.runs("rank") == {name_of(earlier): 1, name_of(later): 1}
    earlier["sol_score"] = 0.75
    yield
    assert kernel.runs("comparison_key")[name_of(earlier)] == before[0]


@story.each({"one kernel": (0.01,), "its twin": (0.02,)})
def test_kernels_that_share_a_key_are_ranked_apart(kernel, latency_ms):
    row = kernel.enter(1, latency_ms)
    yield
    [key] = kernel.runs("comparison_key").values()
    query = "SELECT count(DISTINCT operation) > 1 FROM runs WHERE comparison_key = ?"
    assert kernel.rows(query, key) == [(True,)]
    assert kernel.runs("rank") == {name_of(row): 1}


@story
def test_revised_bounds_are_followed_and_change_no_digest(kernel):
    row = kernel.enter(1, 0.005)
    yield
    digests = kernel.runs("run_digest")
    assert kernel.runs("flags") == {name_of(row): []}
    for workload in kernel.definition["workloads"]:
        workload["sol_ms"] *= 2
    yield
    assert kernel.changes() == {("revised_bounds", f"kernel/{kernel.id}")}
    assert kernel.runs("flags") == {name_of(row): ["beats_sol_bound"]}
    assert kernel.runs("run_digest") == digests
    query = "SELECT bound_ns FROM workloads WHERE operation = ? ORDER BY position"
    assert kernel.rows(query, kernel.name) == [(4000,), (8000,), (16000,)]
    query = "SELECT flags FROM runs_as_of('2026-09-01 12:00Z') WHERE kernel_id = ?"
    assert kernel.rows(query, kernel.id) == [([],)]


@story
def test_a_bad_bound_costs_no_result(kernel):
    row = kernel.enter(1, 0.001)
    kernel.definition["workloads"][1]["sol_ms"] = float("nan")
    yield
    assert kernel.runs("flags") == {name_of(row): []}
    assert "workload 2, sol_ms" in kernel.messages()


@story.each(
    {
        "server error": (lambda definition: SERVER_ERROR,),
        "no workloads": (lambda definition: ok(definition | {"workloads": []}),),
        "another kernel": (lambda definition: ok(definition | {"id": 9999}),),
        "not an object": (lambda definition: ok([]),),
    }
)
def test_new_results_wait_for_a_definition_that_cannot_be_read(kernel, reply_for):
    known = kernel.enter(1, 0.01)
    yield
    waiting = kernel.enter(1, 0.02)
    kernel.break_(kernel.kernel_target, reply_for(kernel.definition))
    yield
    assert (kernel.counted(), kernel.excluded()) == (names(known), {name_of(waiting): "pending"})
    assert [level for level, _ in kernel.notices()] == ["failure"]
    kernel.mend()
    kernel.show_in_window()
    yield
    assert kernel.runs("rank") == {name_of(known): 1, name_of(waiting): 2}
    assert kernel.changes() == {("new_result", name_of(waiting))}


@story
def test_a_result_that_leaves_the_board_while_it_waits_is_withdrawn(kernel):
    gone, *others = kernel.enter_field(3)
    kernel.show_in_window()
    kernel.break_(kernel.kernel_target)
    yield
    kernel.mend()
    kernel.show_on_board(*others)
    yield
    assert (kernel.counted(), kernel.excluded()) == (names(*others), {name_of(gone): "withdrawn"})


@story
def test_an_unknown_gpu_loads_under_a_key_of_its_own(kernel):
    usual, exotic = kernel.enter(1, 0.01), kernel.enter(2, 0.02, gpu_type="Z9000")
    kernel.definition["gpu_types"] = ["B200", "Z9000"]
    kernel.show_on_board(usual)
    yield
    assert kernel.runs("(gpu, card, rank, flags)") == {
        name_of(usual): ("NVIDIA B200", "NVIDIA B200", 1, []),
        name_of(exotic): (None, "Z9000", 1, ["unknown_gpu"]),
    }
    assert kernel.notices() == set()


@story
def test_the_reference_source_reaches_no_table(kernel):
    kernel.definition["baseline"] = "def run(): return SECRET_SOURCE"
    kernel.enter(1, 0.01)
    yield
    kernel.definition["axes"] = [kernel.definition["baseline"]]
    yield
    assert kernel.notices() == {("failure", "unreadable")}
    for (table,) in kernel.rows("SELECT table_name FROM duckdb_tables()"):
        assert "SECRET_SOURCE" not in str(kernel.rows(f"FROM {table}")), table
    kernel.definition["axes"] = {}


def test_a_new_stack_is_followed_and_the_old_one_is_still_read(site, sol):
    site.enter(1, 1, 0.01)
    sol.ingest()
    site.current_stack = "v2.0"
    site.enter(1, 1, 0.02)
    site.windows[1] = []
    assert sol.ingest() == []
    site.current_stack = "v3.0"
    site.enter(2, 2, 0.03, evaluation_stack_version="v2.0")
    site.windows[2] = []
    assert sol.ingest() == []
    assert sol.rows(
        "SELECT kernel_id, stack, rank, board_rank "
        "FROM all_runs NATURAL JOIN all_ranks ORDER BY ALL"
    ) == [
        (1, "v1.1", 1, 1),
        (1, "v2.0", 1, 1),
        (2, "v2.0", 1, 1),
    ]


def test_a_flood_of_stacks_in_one_kernel_does_not_cost_the_others(site, sol):
    for number in range(40):
        site.enter(1, 1, 0.01, evaluation_stack_version=f"build-{number}")
    site.enter(2, 1, 0.01)
    [failure] = sol.ingest()
    assert "evaluation stacks" in failure
    assert sol.value("SELECT count(*) FROM runs") == 41


def test_a_board_that_falls_back_on_the_current_stack_adds_nothing(site, sol):
    site.enter(1, 1, 0.01)
    site.faults["/kernel/1/B200?"] = site.reply_to("/leaderboard/kernel/1/B200")
    assert sol.ingest() == []
    assert sol.column("SELECT stack FROM runs") == ["v1.1"]


def test_an_empty_or_partial_list_of_kernels_loses_nothing(site, sol):
    site.enter(1, 1, 0.01)
    with after(days=0):
        sol.ingest()
    before = sol.tables("runs", "ranks", "changes")
    first, second = json.loads(site.reply_to("/kernels")[1])["data"]["kernels"]
    site.faults["/kernels$"] = ok({"kernels": []})
    with after(days=1):
        [failure] = sol.ingest()
    assert "no kernels" in failure
    assert sol.tables("runs", "ranks", "changes") == before
    site.faults["/kernels$"] = ok({"kernels": [first | {"id": "one"}, second]})
    site.enter(2, 1, 0.01)
    with after(days=2):
        [failure] = sol.ingest()
    assert "kernel 1: id" in failure
    assert sol.column("SELECT kernel_id FROM runs ORDER BY 1") == [1, 2]


COLLECTION = "/leaderboard/collection/1/B200?evaluation_stack_version=v1.1"
STANDINGS = "SELECT board_rank, user_id, sol_score, solved_count FROM collection_boards ORDER BY 1"


def test_a_collection_board_is_followed_and_survives_faults(site, sol):
    site.enter(1, 1, 0.01, sol_score=0.8)
    for user in (2, 3):
        site.enter(1, user, 0.02, sol_score=1 / user)
    site.enter(2, 2, 0.02, sol_score=0.5)
    with after(hours=0):
        assert sol.ingest() == []
    standings = [(1, 2, 0.5, 2), (2, 1, 0.4, 1), (3, 3, 0.166667, 1)]
    assert sol.rows(STANDINGS) == standings
    board = site.data_at(COLLECTION)
    first, second, third = board["rankings"]

    def night(hours, rankings):
        site.faults[COLLECTION] = ok(board | {"rankings": rankings})
        with after(hours=hours):
            sol.ingest()
        return sol.rows("SELECT level, kind FROM notices WHERE ingest_id = ?", newest_ingest())

    def newest_ingest():
        return sol.value("SELECT max(ingest_id) FROM ingests")

    assert (night(1, []), sol.rows(STANDINGS)) == ([("failure", "empty")], standings)
    assert (night(13, []), sol.rows(STANDINGS)) == ([("warning", "empty")], standings)
    assert (night(14, [first]), sol.rows(STANDINGS)) == ([("warning", "held")], standings)
    assert (night(26, [first]), sol.rows(STANDINGS)) == ([], standings[:1])
    assert night(27, [first, second | {"sol_score": "high"}, third]) == [("warning", "bad_row")]
    assert sol.rows(STANDINGS) == standings[::2]
    assert night(28, ["nonsense"]) == [("failure", "unreadable")]
    assert sol.rows(STANDINGS) == standings[::2]
