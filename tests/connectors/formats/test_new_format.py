"""A new format is one file and one line: here, in a copy of the code."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.importer import write
from tests.support.project import Project
from tests.support.reference import ROOT

LINE = '    "stopwatch": "the log of Stopwatch",\n'
# One process for all the commands, since each start takes seconds.
SCRIPT = """
import json, shlex, sys
from click.testing import CliRunner
from pipelines.cli import kernelrank
for line in sys.argv[1:]:
    done = CliRunner().invoke(kernelrank, shlex.split(line), catch_exceptions=False)
    print(json.dumps([done.exit_code, done.output]))
"""
RUNS = (
    "sql --format csv 'SELECT host, implementation, latency_ns, run_digest FROM runs ORDER BY ALL'"
)


@pytest.fixture
def code(tmp_path):
    code = tmp_path / "code"
    for package in ("connectors", "kernelrank", "pipelines", "warehouse"):
        shutil.copytree(ROOT / package, code / package)
    shutil.copy(Path(__file__).with_name("stopwatch.py"), code / "connectors/formats")
    listing = code / "connectors/formats/__init__.py"
    listing.write_text(listing.read_text().replace("FORMATS = {\n", "FORMATS = {\n" + LINE))
    return code


@pytest.mark.slow
def test_an_invented_format_is_imported_compared_shown_and_rebuilt(code, tmp_path):
    write(code / "old.log", "sort quick n=10 8.0\nsort quick n=20 20.0\nsort heap n=10 9.0\noops\n")
    write(code / "new.log", "sort quick n=10 4.0\nsort quick n=20 10.0\n")
    steps = [
        ("import bench --help", 0, "stopwatch"),
        ("import bench old.log --host before --commit v1", 0, "old.log, line 4: no result"),
        ("import bench old.log --host before --commit v1", 0, "Unchanged: the sitting before@v1"),
        ("import liger new.log --host after", 1, "Use `kernelrank import bench FILE"),
        ("import bench new.log --host after --commit v2", 0, "Imported the sitting after@v2."),
        ("compare before:quick after:quick --json", 0, '"geomean": 2.0'),
        ("show after@v2/sort/n=20/44136fa3/quick/unknown", 0, "10.0 µs (mean"),
        (RUNS, 0, "before,heap,9000"),
        ("rebuild", 0, ""),
        (RUNS, 0, "after,quick,4000"),
        ("import remove before", 0, "Removed bench before@v1."),
    ]
    project = Project(tmp_path / "data")
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *(line for line, *_ in steps)],
        cwd=code,
        env=project.settings.as_environment() | {"PYTHONPATH": str(code)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    for (line, status, expected), (code, output) in zip(steps, answers, strict=True):
        assert (code, expected in output) == (status, True), f"{line}\n{output}"
    assert answers[-2] == answers[-4]
    assert project.rows("SELECT host, machine FROM sitting_history WHERE removed_by IS NULL") == [
        ("after", "after")
    ]
