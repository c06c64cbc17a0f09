"""The vocabulary reaches every reader, whichever release wrote the rows."""

import json
import tarfile
from datetime import UTC, datetime

import pytest

import kernelrank
from connectors.vocabulary import cards
from pipelines.cli.options import open_warehouse
from pipelines.etl import steps
from tests.connectors.liger.files import csv_text, speed
from tests.support.importer import Importer, write
from tests.support.reference import ROOT

CARDS = "SELECT DISTINCT gpu, gpu_variant FROM runs ORDER BY ALL"
FAMILIES = "SELECT DISTINCT operation, family FROM runs"


@pytest.fixture
def benchmark_file(tmp_path):
    rows = [speed(kernel_name=name) for name in ("rms_norm", "gemm", "my_attention_idea")]
    rows.append(speed(kernel_name="rms_norm", gpu_name="Acme Z9"))
    return write(tmp_path / "mine.csv", csv_text(rows))


@pytest.fixture
def user(tmp_path, benchmark_file):
    user = Importer(tmp_path / "data")
    user.liger(benchmark_file)
    return user


def test_an_import_is_spelled_as_the_public_source_is_and_the_rest_is_null(user):
    assert user.rows(CARDS) == [("NVIDIA H100", "PCIe"), (None, None)]
    assert dict(user.rows(FAMILIES)) == {
        "rms_norm": "rmsnorm",
        "gemm": "gemm",
        "my_attention_idea": None,
    }


def test_status_counts_what_the_vocabulary_lacks_and_does_not_fail(sol, site, benchmark_file):
    for kernel, team in ((1, 1), (1, 2), (2, 1)):
        site.enter(kernel, team, 0.01)
    sol.ingest()
    Importer(sol.data_dir).liger(benchmark_file)
    status = sol.invoke("status", "--json")
    assert status.exit_code == 0
    [row] = (row for row in json.loads(status.stdout) if row["runs"])
    assert (row["runs"], row["runs_without_gpu"], row["runs_without_family"]) == (3, 0, 2)
    assert status.stderr.splitlines() == [
        "note: local has 1 run of an unknown family",
        "note: local has 1 run of an unknown gpu",
        "note: sol-execbench has 2 runs of an unknown family",
    ]


@pytest.mark.parametrize("step", ["publish", "repeat the import"])
def test_a_better_vocabulary_is_published_though_no_row_changed(
    step, user, benchmark_file, monkeypatch
):
    monkeypatch.setitem(cards._BRANDS, "ACME(Z9)", "Acme")
    if step == "publish":
        steps.publish(user.folder)
    else:
        user.liger(benchmark_file)
    assert user.rows(CARDS) == [("Acme Z9", None), ("NVIDIA H100", "PCIe")]


def test_the_past_is_spelled_as_the_present_is(user, benchmark_file):
    before = datetime.now(UTC)
    user.liger(benchmark_file, host="later")
    with open_warehouse(user.data_dir, before) as connection:
        assert connection.sql("SELECT count(*), count(gpu) FROM runs").fetchall() == [(4, 3)]


def test_an_earlier_releases_file_is_spelled_when_it_is_only_read(tmp_path):
    with tarfile.open(ROOT / "tests/formats/v1.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    with kernelrank.connect(tmp_path / "data/warehouse/current.duckdb") as connection:
        assert connection.cursor().sql(CARDS).fetchall() == [
            ("NVIDIA B200", None),
            ("NVIDIA L4", None),
        ]
        assert ("level1/2_Matmul", "gemm") in connection.sql(FAMILIES).fetchall()
