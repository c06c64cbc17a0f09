"""What holds for every JSON format."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import BadInput
from connectors.measurements import format_named, reading, recognize
from connectors.measurements.manifests import definition_of
from tests.connectors.formats import test_github_action as action
from tests.connectors.formats import test_google_benchmark as google
from tests.connectors.formats import test_nvbench as nvbench
from tests.connectors.formats import test_pytest_benchmark as pytest_benchmark
from tests.connectors.formats.reading import NOW, read
from tests.connectors.liger.files import csv_text, speed

FILES = {
    "nvbench": nvbench.file(nvbench.state({nvbench.COLD: "1"})),
    "google-benchmark": google.file({"name": "a/8", "run_type": "iteration"}),
    "pytest-benchmark": pytest_benchmark.file({"fullname": "t[8]", "params": {"n": 8}}),
    "github-action": {"entries": {"s": [action.run("c1", 0, ("a", 1, "ms"))]}},
}
each_format = pytest.mark.parametrize("name", FILES)


@each_format
def test_a_file_is_recognized_and_read_however_it_was_caught(name):
    text = json.dumps(FILES[name], indent=1)
    savings = [
        text.replace("\n", "\r\n").encode("utf-16"),
        json.dumps(FILES[name], sort_keys=True).encode("utf-8-sig"),
        f'Running {{all}}\n{{"level": "info"}}\n{text}\nDone in 2 s.'.encode(),
    ]
    for raw in savings:
        assert (recognize(raw), read(raw)) == (name, read(text))


def test_ligers_file_is_recognized():
    assert recognize(csv_text([speed()]).encode()) == "liger"


@each_format
def test_a_file_that_is_cut_off_or_doubled_is_refused(name):
    text = json.dumps(FILES[name], indent=1)
    with pytest.raises(BadInput, match=r"cut off or damaged: .* line \d+"):
        read(text[:-9])
    with pytest.raises(BadInput, match="several JSON documents"):
        read(text + text)


@pytest.mark.parametrize(
    ("inside", "cause"),
    [("[" * 100_000, "damaged"), ("[]," * 4_000_000, "4,000,000"), ("0," * 500_000, "500,000")],
    ids=["deep", "many objects", "many results"],
)
def test_a_file_past_a_limit_is_refused(inside, cause):
    with pytest.raises(BadInput, match=cause):
        read(f'{{"machine_info": null, "benchmarks": [{inside}0]}}')


def slots(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)


@each_format
@given(st.integers(0, 99), SCALARS | st.lists(SCALARS, max_size=2) | st.sampled_from([{}, 10**400]))
def test_any_value_gives_figures_or_a_cause(name, slot, value):
    content = copy.deepcopy(FILES[name])
    holder, key = slots(content)[slot % len(slots(content))]
    holder[key] = value
    try:
        rows = reading.read(format_named(name), json.dumps(content).encode(), NOW)
    except BadInput:
        return
    for row in rows:
        assert row.detail if row.reason else row.value > 0
        assert definition_of(name, row.case).workload.digest
