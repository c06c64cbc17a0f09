from collections import Counter
from statistics import geometric_mean

from tests.connectors.formats.reading import outcomes, parameters, read
from tests.support.reference import reference

COLD, BATCH = "nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean"


def state(times, device=0, n=64, **more):
    axes = [("T", "string", "F32"), ("N", "int64", str(n)), ("P", "float64", "0.30000000000000004")]
    return {
        "device": device,
        "axis_values": [dict(zip(("name", "type", "value"), axis, strict=True)) for axis in axes],
        "summaries": [
            {"tag": tag, "data": [{"name": "value", "type": "float64", "value": value}]}
            for tag, value in times.items()
        ]
        or None,
    } | more


def file(*states, cards=("NVIDIA L4", "NVIDIA T4")):
    return {
        "meta": {"version": {"nvbench": {"git_sha": "348acbd6"}}},
        "devices": [{"id": number, "name": name} for number, name in enumerate(cards)],
        "benchmarks": [{"name": "copy", "states": list(states)}],
    }


def test_a_case_is_the_same_on_any_device_number():
    times = {BATCH: "0.001", COLD: "0.002", "nv/cold/time/gpu/stdev/relative": "inf"}
    [row] = read(file(state(times)))
    [moved] = read(file(state(times, device=1), cards=("NVIDIA T4", "NVIDIA L4")))
    assert row.subject == moved.subject
    assert (row.value, row.card, row.commit, row.case.x_name) == (2, "NVIDIA L4", None, "N")
    assert parameters(row) == {"T": "F32", "N": 64, "P": 0.3}


def test_states_that_repeat_are_one_figure_for_each_card():
    rows = read(file(state({COLD: "1"}), state({COLD: "3"}), state({COLD: "7"}, device=1)))
    assert (outcomes(rows), rows[0].spread) == ([2000, 7000], (1000, 3000))


def test_other_measures_stay_apart():
    cpu, batch = read(file(state({"nv/cpu_only/time/cpu/mean": "1"}), state({BATCH: "2"})))
    assert (cpu.value, cpu.card, batch.value, batch.case.mode) == (1000, None, 2000, "batch")


def test_an_error_is_a_failure_though_nvbench_calls_it_skipped():
    rows = read(
        file(
            state({}, n=1, is_skipped=True, skip_reason="Too small."),
            state({}, n=2, is_skipped=True, skip_reason="Unexpected error: out of memory"),
            state({}, n=3),
            state({COLD: "nan"}, n=4),
            state({COLD: "1"}, device=7),
        )
    )
    assert outcomes(rows) == ["skipped", "failed", "not_timed", "invalid", "invalid"]


def test_the_reference_files():
    ref, cmp, old = (
        read(reference(f"series/nvbench/{name}.json").read_bytes())
        for name in ("ref", "cmp", "2021")
    )
    assert Counter(row.reason for row in ref) == {None: 88, "skipped": 38}
    before = {row.subject: row.value for row in ref}
    ratios = [before[row.subject] / row.value for row in cmp if not row.reason]
    assert round(geometric_mean(ratios), 5) == 1.00004
    assert {row.card: round(row.value * 1000, 3) for row in old} == {
        "Quadro GV100": 264.787,
        "Quadro GP100": 275.773,
    }
