"""Release e14b4f8, installed from this repository's history, to measure against."""

import shutil
import sys
from pathlib import Path

from benchmarks.measure import ROOT, Contender, progress, remove, run
from pipelines.etl.folder import DataFolder

COMMIT = "e14b4f8"


def rebuilding(work_dir: Path, data_dir: Path, copy: Path) -> Contender:
    """Its rebuild of the same archive, which is first copied in the format that it reads."""
    command = _installed(work_dir / f"release-{COMMIT}")
    _copy_as_format_1(DataFolder(data_dir), copy / "archive")
    return Contender(
        f"rebuild by {COMMIT}",
        (command, "rebuild", "--data-dir", copy),
        lambda: remove(copy / "warehouse"),
    )


def _installed(checkout: Path) -> Path:
    if not checkout.exists():
        progress(f"  installing {COMMIT}")
        run(["git", "clone", "--quiet", ROOT, checkout])
    run(["git", "-C", checkout, "checkout", "--quiet", COMMIT])
    run(["make", "-C", checkout, "install", f"PYTHON={sys.executable}"])
    return checkout / ".venv/bin/kernelrank"


def _copy_as_format_1(folder: DataFolder, target: Path) -> None:
    shutil.copytree(folder.archive.root, target, ignore=shutil.ignore_patterns("packs"))
    (target / "FORMAT").write_text("1\n")
    for index in folder.archive.root.glob("packs/*.index"):
        for sha256, place in folder.archive.pack(index.stem).indexed():
            path = target / f"objects/{sha256[:2]}/{sha256}.gz"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(place.read())
