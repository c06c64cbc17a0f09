"""Release 0.1.0, installed from this repository's history, to measure against."""

import shutil
import sys
from functools import cache
from pathlib import Path

from benchmarks.measure import ROOT, progress, run

COMMIT = "dc71c78"


@cache
def installed(work_dir: Path) -> Path:
    """Its command."""
    if not (checkout := work_dir / f"release-{COMMIT}").exists():
        progress(f"  installing {COMMIT}")
        run(["git", "clone", "--quiet", ROOT, checkout])
    run(["git", "-C", checkout, "checkout", "--quiet", COMMIT])
    run(["make", "-C", checkout, "install", f"PYTHON={sys.executable}"])
    return checkout / ".venv/bin/kernelrank"


def copy_archive(data_dir: Path, target: Path) -> None:
    """The leaderboard's journals and packs are as they were in that release's format."""
    shutil.copytree(data_dir / "archive", target / "archive")
    (target / "archive/FORMAT").write_text("2\n")
