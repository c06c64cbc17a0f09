"""A name that differs only by case or by its kind of space is no second card."""

import json

import pytest

from connectors.kernelbench.sample import problem_source
from connectors.local.documents import items_in
from connectors.local.evaluation import read_evaluation
from connectors.local.trace import read_trace
from tests.connectors.liger.files import csv_text, memory, speed
from tests.support.importer import LOCAL_RUNS, Importer, line, result, write
from tests.support.upstreams import MATMUL, RELU, timings

CARD = "NVIDIA H100 80GB HBM3"
OTHERS = (CARD.lower(), CARD.replace(" ", "\N{NO-BREAK SPACE}"), CARD.replace(" ", "  "))


@pytest.mark.parametrize("other", OTHERS)
def test_in_an_evaluation_or_a_trace(other):
    cards = (other, CARD, "NVIDIA H100 PCIe")
    samples, _ = read_evaluation({str(n): result(1.0, card=c) for n, c in enumerate(cards)}, 1, "")
    text = "\n".join(json.dumps(line({"n": 1}, 1.0, card=card)) for card in cards)
    lines, _ = read_trace(items_in(text.encode()), "")
    for rows in (samples, lines):
        assert [row.hardware for row in rows] == [CARD, CARD, "NVIDIA H100 PCIe"]
    assert [row.occurrence for row in lines] == [1, 2, 1]


def test_in_a_hosts_timing_files(tmp_path):
    user = Importer(tmp_path / "data")
    for problem in (RELU, MATMUL):
        write(tmp_path / "fork" / problem, problem_source())
    user.timings(write(tmp_path / "fork/box/baseline_time_torch.json", timings(card=CARD)))
    said = user.timings(write(tmp_path / "fork/box/baseline_time_b.json", timings(card=OTHERS[1])))
    assert "two machines" not in said
    assert user.rows(
        f"SELECT hardware, count(DISTINCT comparison_key) {LOCAL_RUNS} GROUP BY 1"
    ) == [(CARD, 2)]


def test_in_a_benchmark_file_its_next_import_and_the_option(tmp_path):
    user, file = Importer(tmp_path / "data"), tmp_path / "mine.csv"

    def rows(*cards):
        each = (speed("liger", 1.0), speed("torch", 2.0), memory("liger", 9.0))
        return csv_text([row | {"gpu_name": c} for row, c in zip(each, cards, strict=True)])

    user.liger(write(file, rows(OTHERS[1], CARD, OTHERS[0])), "box")
    assert user.rows(
        "SELECT hardware, rank, peak_memory_mb FROM all_runs NATURAL JOIN all_ranks ORDER BY rank"
    ) == [
        (CARD, 1, 9),
        (CARD, 2, None),
    ]
    for card in OTHERS:
        done = user.invoke("compare", "box:torch", "box:liger", "--gpu", card, "--json")
        assert json.loads(done.stdout)["geomean"] == 2
    said = user.liger(write(file, rows(*[OTHERS[2]] * 3)), "box")
    assert "two machines" not in said and "loses" not in said
