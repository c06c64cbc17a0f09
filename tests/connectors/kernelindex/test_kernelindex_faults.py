from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from connectors.errors import BadInput
from connectors.kernelindex import export
from connectors.kernelindex import fetch as fetching
from connectors.kernelindex.catalogue import Catalogue
from connectors.kernelindex.export import check_whole, pack
from connectors.kernelindex.fetch import POINTER_PATH
from connectors.kernelindex.sample import USERS
from connectors.kernelindex.sample_export import export_files
from pipelines.etl import steps
from tests.connectors.test_git_faults import fetch, git
from tests.support.git_server import served

AT = "2026-08-10T00:00:00.000Z"
STORED = ("record_history", "operation_history", "manifest_store", "relayed_rows", "changes")


def test_bad_export_fails_and_changes_nothing(index):
    index.drop(index.run("504"))
    lines = index.export.lines()
    packed, count = pack(b"".join(lines)), len(lines)
    pointer = export_files(packed, count)[POINTER_PATH]
    faults = {
        "other.zst is missing": {POINTER_PATH: pointer | {"file": "other.zst"}},
        "does not match the sha256": export_files(packed, count)
        | {POINTER_PATH: pointer | {"sha256": "0" * 64}},
        "latest.json: file": {POINTER_PATH: pointer | {"file": "../../README.md"}},
        "cut off: its zstd stream": export_files(packed[:-20], count),
        "holds no run": export_files(pack(lines[0]), 1),
    }
    before = index.project.tables(*STORED)
    for files in faults.values():
        index.publish(files)
        fetch(index.project)
    steps.publish(index.project.folder)
    failures = index.project.column("SELECT message FROM notices ORDER BY ingest_id")
    for cause, failure in zip(faults, failures, strict=True):
        assert cause in failure
    assert index.project.tables(*STORED) == before
    assert index.ingest() == []
    assert ("excluded", "submission/504", "withdrawn") in index.news()


@pytest.mark.parametrize(
    ("content", "lines", "cause"),
    [
        (pack(b"x" * 2**23), 1, "line 1 is longer than the limit"),
        (pack(b"\n" * 2**23), 10, "more than the 10 lines"),
        (pack(b"\n"), 10**9, "more lines than the limit"),
        (pack((b"x" * 2**20 + b"\n") * 9), 9, "unpacked, it is larger than the limit"),
        (pack(b"\n" * 7), 10, "cut off after 7 of 10 lines"),
        (b"<html>", 1, "not readable as zstd"),
    ],
    ids=["long line", "more lines", "many lines", "large", "fewer lines", "no zstd"],
)
def test_limits(content, lines, cause, monkeypatch):
    monkeypatch.setattr(export, "MAX_UNPACKED_BYTES", 2**23)
    with pytest.raises(BadInput, match=cause):
        check_whole(content, lines)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"junk", "1,000 lines cannot be read, such as line 1001"),
        (b'{"table":"benchmark_runs","row":{}}', "more runs than its"),
    ],
)
def test_a_million_junk_lines_are_refused_early(line, cause):
    with pytest.raises(BadInput, match=cause):
        Catalogue(pack((line + b"\n") * 10**6))


def test_a_small_file_may_not_unpack_to_a_huge_one():
    with pytest.raises(BadInput, match="unpacked, it is larger than the limit of 6"):
        check_whole(pack((b"x" * 2**20 + b"\n") * 80), 80)


def test_bad_rows_are_excluded_with_their_causes(index):
    export, project = index.export, index.project
    index.run("501")["manifest"]["run"]["spec"]["observedAt"] = AT
    index.run("502")["primaryValue"] = 1e-6
    index.run("503")["comparisonKey"] = index.run("sample_torch")["comparisonKey"]
    index.run("504")["workloadId"] = "lost"
    suite = export.workload("gpumode-sample-prefix-sum", "scan", 1024, 8192)
    export.board_score(suite, 506, USERS["cy"], 0.0, AT)
    author, rate = ("gpumode-kernelbot/user/3", "Cy"), ("speed", "mean", "TFLOPS", 9.0)
    spec = {"sourceNative": {"externalId": "submission/507"}}
    export.run("gpumode-kernelbot", suite, author, "507", AT, spec, rate)
    for slug in ("kernelbench", "liger-kernel-bench", "novel"):
        export.run(slug, suite, author, slug, AT, {}, rate)
    export.add("serving_runs", "1", anything=True)
    export.rows["sources", "gpumode-kernelbot"]["policy"] = {"license": "Stricter 2.0"}
    lines = export.lines()
    twice = next(line for line in lines if b'"submission/505"' in line)
    lines = [b"{half\n", *lines, twice]

    assert index.ingest(export_files(pack(b"".join(lines)), len(lines))) == []
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=12)):
        assert project.ingest() == [], "most of the runs are lost, so a second ingest must agree"

    found = project.rows(
        "SELECT external_id, reason, latency_ns, detail FROM exclusions "
        "WHERE reason <> 'failed' ORDER BY 1"
    )
    expected = [
        ("line 1", "invalid", None, "not readable as JSON"),
        ("submission/501", "invalid", 96_500, "digest of its run does not verify"),
        ("submission/502", "invalid", 71_250, "primaryValue is 1e-06"),
        ("submission/503", "invalid", 80_000, "comparison key does not verify"),
        ("submission/504", "invalid", 52_400, "workloads has no row 'lost'"),
        ("submission/505", "superseded", 54_100, "by sha256:"),
        ("submission/506", "invalid", None, "no possible time"),
        ("submission/507", "not_timed", None, "TFLOPS"),
    ]
    assert [row[:3] for row in found] == [row[:3] for row in expected]
    assert all(cause[3] in row[3] for row, cause in zip(found, expected, strict=True))
    assert project.column("SELECT latency_ns FROM runs WHERE source = 'gpu-mode'") == [54_100]
    drift = project.column("SELECT message FROM notices WHERE kind = 'drift' ORDER BY 1")
    assert drift == [
        "runs of the unknown source 'novel' are not read: 1",
        "the export now gives gpu-mode the licence 'Stricter 2.0'",
    ]
    assert project.value("SELECT licence FROM sources WHERE source = 'gpu-mode'") == "Stricter 2.0"


@pytest.mark.parametrize("can_filter", [True, False])
def test_a_server_is_asked_only_for_what_is_read_and_no_clone_is_kept(
    can_filter, index, monkeypatch
):
    project, clone = index.project, index.project.data_dir / "clones/kernelindex.git"
    git(index.repository.path, "config", "uploadpack.allowFilter", str(can_filter))
    read, blobs = fetching._capture, []

    def read_and_count(*arguments):
        read(*arguments)
        kinds = git(clone, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
        blobs.append(kinds.split().count("blob"))
        assert "127.0.0.1" not in (clone / "config").read_text()

    monkeypatch.setattr(fetching, "_capture", read_and_count)
    with served(index.repository.path) as url:
        for run, ref in (("502", "main"), ("503", "HEAD"), ("504", None)):
            index.drop(index.run(run))
            head = index.publish()
            project.configure(kernelindex_repo=url, kernelindex_ref=ref or head)
            snapshot = fetch(project)
            assert (snapshot.failures, snapshot.facts["head"]) == ([], head)
            assert not clone.exists()
    assert blobs == ([2, 2, 2] if can_filter else [3, 4, 5])
