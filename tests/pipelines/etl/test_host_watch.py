"""Which of a host's steps are news, and how they are worded."""

import random

import pytest

from pipelines.etl.host_watch import MOST_MOVED, HostWatch, Told
from pipelines.etl.step_message import message_text
from pipelines.etl.watching import add_watches, read_watches
from tests.support.literal import Literal
from warehouse.analysis.steps import store_steps

STEP = {"source": "local", "machine": "box", "card": "NVIDIA L4", "implementation": "mine"}
STEP |= {"metric": "time", "unit": "ns", "cases": 1, "changed_cases": 1, "margin": 0}


def step(at, factor=2.0, operation="norm", cause="kernel", **more):
    where = {"sitting_id": f"box@{at}", "previous_sitting_id": f"box@{at - 1}"}
    where |= {"commit": f"c{at}", "previous_commit": f"c{at - 1}"}
    factors = dict.fromkeys(("factor", "changed_factor", "least_factor", "greatest_factor"), factor)
    return STEP | where | factors | {"operation": operation, "cause": cause} | more


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    """Sixty sittings, of which every tenth also times the kernel `rare`."""
    literal = Literal(tmp_path_factory.mktemp("steps") / "steps.duckdb")
    for at in range(1, 61):
        own = {"source": "local", "sitting_id": f"box@{at}"}
        literal.add("sitting_history", **own, host="box", machine="box", commit_position=at)
        for operation in ("norm", "gemm", "rare")[: 2 + (at % 10 == 0)]:
            literal.timing("box", 1000 + at, **own, operation=operation, implementation="mine")
    literal.rows("SELECT 1")
    return literal.connection


@pytest.fixture
def night(warehouse):
    """Stores these steps alone, and gives the position and kernel of those that are then told."""
    watch = HostWatch(source="local", machine="box", told=[])

    def night(*steps):
        warehouse.execute("DELETE FROM step_store")
        for each in steps:
            warehouse.execute(
                "INSERT INTO step_store BY NAME SELECT [] AS changed_workloads, unnest(?)", [each]
            )
        watch.mark_told(untold := watch.untold(warehouse))
        return [(int(each["commit"][1:]), each["operation"]) for each in untold]

    return night


def test_a_step_that_moves_changes_or_returns_is_told_once(night):
    assert night(step(20)) == [(20, "norm")]
    assert night(step(20, 1.5)) == night(step(20 + MOST_MOVED)) == night() == []
    assert night(step(18, 3)) == night(step(20, cause="machine")) == []
    assert night(step(21 + MOST_MOVED)) == [(21 + MOST_MOVED, "norm")]


def test_another_step_is_news_however_near(night):
    night(step(20))
    assert night(step(21), step(24)) == [(24, "norm")]
    assert night(step(20, 0.5), step(20, operation="gemm")) == [(20, "gemm"), (20, "norm")]


def test_a_vague_step_may_move_further_and_a_mixed_one_may_tip(night):
    night(step(20, margin=9), step(20, 1.01, "gemm", least_factor=0.5))
    assert night(step(32), step(20, 0.99, "gemm", greatest_factor=2)) == []


def test_a_move_is_counted_in_the_kernels_own_sittings(night):
    night(step(20, operation="rare"))
    assert night(step(40, operation="rare")) == []


def test_a_shift_that_reaches_one_more_kernel_is_no_news(night):
    assert night(step(20, cause="machine")) == [(20, "norm")]
    assert night(step(21, cause="machine"), step(21, operation="gemm", cause="machine")) == []
    assert night(step(20, cause="machine"), step(21, operation="gemm")) == [(21, "gemm")]


def test_a_step_that_is_yet_to_be_stored_is_no_news(tmp_path):
    literal = Literal(tmp_path / "earlier.duckdb")
    for at in range(1, 21):
        own = {"source": "local", "sitting_id": f"box@{at}"}
        literal.add("sitting_history", **own, host="box", machine="box", commit_position=at)
        literal.timing("box", 1000 * (1 + (at > 10)) + at % 3, **own)
    assert literal.rows("FROM steps") == []
    watch = HostWatch.from_now(literal.connection, "local", "box")
    store_steps(literal.connection)
    assert literal.rows("SELECT sitting_id FROM steps") == [("box@11",)]
    assert watch.untold(literal.connection) == []


def test_merged_watches_have_told_what_either_has(tmp_path):
    first, second, shared = (Told.of(step(at)) for at in (10, 20, 30))
    for told in ([first, shared], [shared, second], [first]):
        add_watches(tmp_path, [HostWatch(source="local", machine="box", told=told)])
    [watch] = read_watches(tmp_path)
    assert watch.told == [first, shared, second]


def test_one_cause_is_one_line():
    steps = [
        step(9, 0.045, "dpo", cases=3, changed_cases=2, least_factor=0.01),
        step(9, 1.47, "dpo", metric="memory", unit="MB"),
        step(9, 2, "copy", unit="GB/s"),
        step(4, 1.2, cause="machine", commit="ab" * 20),
        step(4, 1.5, "gemm", cause="machine"),
    ]
    assert message_text("local/box", steps).splitlines() == [
        "kernelrank: local/box has 2 new changes.",
        "From c8 to c9 on NVIDIA L4: copy (mine) rate 0.50×; "
        "dpo (mine) memory 1.47×, time 0.045× (0.010× to 0.045× in 2 of 3 cases).",
        "From c3 to abababa on NVIDIA L4, the whole machine shifted, in 2 kernels: "
        "time 1.20× to 1.50×.",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_a_message_fits_a_chat_and_names_stay_text(seed):
    dice = random.Random(seed)

    def name():
        pieces = ["@everyone", "<!here>", "*", "`", "\n", "\u202e", "[a](http://b)", "kernel"]
        return "".join(dice.choices(pieces, k=dice.choice([1, 5, 300])))

    card, count = name(), dice.randint(1, 60)
    steps = [
        step(at, dice.lognormvariate(0, 2), name(), card=card, implementation=name(), commit=name())
        for at in dice.choices(range(count), k=count * 3)
    ]
    text = message_text(name(), steps)
    _, *lines = text.splitlines()
    shown = [line for line in lines if line.startswith("From ")]
    more = len({each["sitting_id"] for each in steps}) - len(shown)
    assert shown and len(text) < 2000 and not set(text) & set("@<*[\u202e")
    assert [line.split()[1] for line in lines[len(shown) :]] == [str(more)] * (more > 0)
    assert text.count("`") == 2 * (more > 0)
