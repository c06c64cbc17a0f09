"""A user's timing files: which are refused, quoted figures, stated times, and odd problems."""

import json
import shutil

import pytest

from connectors.errors import BadInput
from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.local.documents import read_document
from connectors.local.evaluation import read_evaluation
from connectors.local.trace import read_trace
from pipelines.etl import importing
from tests.support.importer import LOCAL_RUNS, Importer, line, result, write
from tests.support.reference import reference
from tests.support.upstreams import MATMUL, RELU, timings

DIGESTS = f"SELECT run_digest, observed_at::VARCHAR, measured_at::VARCHAR {LOCAL_RUNS} ORDER BY 1"


def quoted(content):
    return json.loads(json.dumps(content), parse_float=str, parse_int=str)


@pytest.fixture
def file(tmp_path):
    write(tmp_path / "fork" / RELU, problem_source())
    write(tmp_path / "fork" / MATMUL, problem_source())
    write(tmp_path / "fork/KernelBench/level1/3_Broken.py", "def broken(")
    return tmp_path / "fork/Mine/baseline_time_torch.json"


@pytest.fixture
def user(tmp_path):
    return Importer(tmp_path / "data")


def test_a_file_that_would_give_no_run_is_refused_and_changes_nothing(user, file):
    user.timings(write(file, quoted(timings(8.71))))
    assert user.column(f"SELECT latency_ns {LOCAL_RUNS} ORDER BY 1") == [2_000_000, 8_710_000]
    before = user.files()
    assert "Unchanged" in user.timings(write(file, timings(8.71)))
    for content, cause in [
        (timings(None, None), "1_ReLU.py: the entry is null"),
        (timings(None, {"mean": "8,71"}), "2_Matmul.py: mean: .* got '8,71'"),
        (timings({"error": "out of memory"}, None), "its timing failed"),
        ({"level1": {}}, "it holds no entries"),
        ({"level1": {"9_Other.py": timing_entry(1.0)}}, "has no such problem"),
        ({"level1": {"3_Broken.py": timing_entry(1.0)}}, "not valid Python"),
    ]:
        with pytest.raises(BadInput, match=f"baseline_time_torch.json: .*{cause}"):
            user.timings(write(file, content))
    assert user.files() == before
    write(file.with_name("baseline_time_other.json"), timings())
    assert "baseline_time_torch.json: nothing in it can be used" in user.timings(file.parent)
    modes = user.rows(f"SELECT mode, count(*) {LOCAL_RUNS} GROUP BY 1 ORDER BY 1")
    assert modes == [("other", 2), ("torch", 2)]


def test_quoted_figures_of_evaluations_and_traces_are_numbers(tmp_path):
    def read(kind, content):
        return read_document(write(tmp_path / "file", content), kind).content

    results = {"1": [result(8.71, sample_id=2)], "2": result(None)}
    samples, rejected = read_evaluation(read("eval", quoted(results)), 1, "")
    assert (samples, rejected) == read_evaluation(results, 1, "")
    assert (samples[0].latency_ms, samples[0].sample_id, samples[0].samples) == (8.71, 2, 100)
    [row], _ = read_trace(read("trace", quoted([line({"rows": 256}, 8.71, solution="7")])), "")
    assert (row.latency_ms, row.axes, row.solution) == (8.71, {"rows": 256}, "7")


def test_a_stated_time_gives_the_same_digests_in_any_folder(user, file, tmp_path):
    other = Importer(tmp_path / "other")
    other.timings(write(file, timings()))
    other.timings(file, measured_at="2026-03-01T12:00:00.000Z")
    assert (
        user.invoke("import", "timings", file, "--measured-at=1 March 2026 14:00 UTC+2").exit_code
        == 0
    )
    assert user.rows(DIGESTS) == other.rows(DIGESTS)
    assert {row[1:] for row in user.rows(DIGESTS)} == {("2026-03-01 12:00:00+00",) * 2}
    assert "Unchanged" in user.timings(file)
    for text, cause in [("03/01/2026", "day from month"), ("2999-01-01", "in the future")]:
        refused = user.invoke("import", "timings", file, "--measured-at", text)
        assert (refused.exit_code, cause in refused.stderr) == (2, True)


def test_what_an_earlier_reader_imported_is_no_repeat(user, file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(importing, "READING", 1)
        user.timings(write(file, timings()))
    digests = user.rows(DIGESTS)
    assert "Updated" in user.timings(file)
    assert user.rows(DIGESTS) == digests


def test_tensors_are_what_odd_problems_return(user, tmp_path):
    shutil.copytree(reference("kernelbench/odd-inputs"), tmp_path / "odd")
    user.timings(tmp_path / "odd/results/timing/Odd")
    assert user.column(f"SELECT flags {LOCAL_RUNS}") == [[]] * 6
    query = """
        SELECT operation[8:], list(dtype || shape::VARCHAR ORDER BY position)
        FROM tensors GROUP BY 1
    """
    data, row = "fp32[64, 512]", "fp32[64]"
    assert dict(user.rows(query)) == {
        "1_SampledAndLabels": [data, "int64[64]"],
        "2_OtherMakers": [row, "fp32[512]", data, "int64[512]", row, "int64[2]", row],
        "3_OnlyOnes": [data],
        "4_LateCast": ["int32[64, 512]"],
        "5_Item": [data],
        "6_Order": [data, "fp32[512]"],
    }
