"""The built wheel holds all that the commands need."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.reference import ROOT

pytestmark = pytest.mark.slow


def test_wheel_holds_every_source_file_and_runs_the_demo(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    installed = tmp_path / "installed"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    for package in ("connectors", "kernelrank", "pipelines", "warehouse"):
        for path in (ROOT / package).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                assert (installed / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    script = "import pipelines.cli as cli; print(cli.__file__); cli.main()"
    demo = subprocess.run(
        [sys.executable, "-c", script, "demo"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert demo.stdout.startswith(str(installed))
    assert "Sample Team" in demo.stdout
