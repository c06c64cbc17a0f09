import shutil
import subprocess
import sys

import pytest

from tests.support.reference import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="no make on PATH")


def write_old_python(path):
    """Runs `-c CODE` as a Python that says it is 3.10."""
    path.write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = (3, 10, 12); $2"\n'
    )
    path.chmod(0o755)
    return path


def make(*arguments):
    return subprocess.run(["make", *arguments], cwd=ROOT, capture_output=True, text=True)


def test_an_old_python_is_refused_before_anything_is_made(tmp_path):
    python = write_old_python(tmp_path / "python3.10")
    result = make("install", f"PYTHON={python}", f"VENV={tmp_path}/venv")
    assert result.returncode and "make install PYTHON=python3.12" in result.stderr
    assert list(tmp_path.iterdir()) == [python]


def test_a_venv_that_an_old_python_left_is_named_as_the_cause(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/uv").touch()
    write_old_python(tmp_path / "bin/python")
    result = make("install", f"VENV={tmp_path}")
    assert result.returncode and f"{tmp_path} was made with a Python before 3.11" in result.stderr
