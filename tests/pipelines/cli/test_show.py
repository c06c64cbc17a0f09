import json
from datetime import datetime

import pytest

from pipelines.cli.terminal import duration, rounded
from tests.support.reference import reference
from warehouse.wording import moment

RECORDS = [
    "kernelbench-h100-pcie-lambdalabs-torch-l3-31-visionattention",
    *(f"sol-submission-{number}" for number in (2137, 3289, 15851, 19844)),
]


def spellings(tree, key=""):
    """For each value of a manifest, the ways in which it may be shown."""
    if isinstance(tree, dict):
        for name, value in tree.items():
            yield from spellings(value, name)
    elif isinstance(tree, list):
        for value in tree:
            yield from spellings(value, key)
    elif key == "observedAt":
        yield [moment(datetime.fromisoformat(tree))]
    elif key in ("mean", "minimum", "maximum", "confidence95", "value"):
        yield [duration(tree), rounded(tree)]
    elif key not in ("kind", "unit", "metric"):
        yield [str(tree)]


@pytest.mark.parametrize("name", RECORDS)
def test_show_has_every_field_of_a_published_record(request, name):
    project = request.getfixturevalue("real_sol" if name.startswith("sol") else "real")
    record = json.loads(reference(f"published-records/{name}.json").read_text())
    del record["rank_when_published"]
    shown = " ".join(project.invoke("show", name).stdout.split())
    assert [ways for ways in spellings(record) if not any(way in shown for way in ways)] == []


def test_show_rounds_and_names_the_leader(real):
    shown = real.invoke("show", RECORDS[0]).stdout
    assert "37.0 ms ± 0.13" in shown and "Leader   torch.compile (inductor)" in shown
    assert "min 35.8 ms, max 38.5 ms, standard deviation 661 µs" in shown


def test_show_labels_both_speedups_and_gives_the_workload(real_sol):
    shown = real_sol.invoke("show", "15851").stdout
    for fact in (
        "1.98×, NVIDIA's own",
        "1.98×, derived from the baseline of 1.27 ms",
        "16 of 16 cases passed",
        "batch_size=2..26, channels=512",
        "output: fp32[batch_size, 512, 64, 64]",
    ):
        assert fact in shown
