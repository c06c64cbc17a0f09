"""Data folders of 200 kernels after 1, 10 and 100 nights of 50 submissions a kernel."""

import hashlib
import pickle
import shutil
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import KERNELRANK, Bench, check_results
from benchmarks.leaderboard import GrowingLeaderboard
from benchmarks.measure import ROOT, Contender, in_turn, progress, remove
from connectors.sol_execbench.replies import WINDOW
from connectors.storage.publications import Publication
from pipelines.etl.folder import DataFolder

KERNELS = 200
SMALL, MEDIUM, LARGE = 1, 10, 100
GENERATOR = ("benchmarks/kernels.py", "benchmarks/leaderboard.py", "benchmarks/histories.py")


class History(NamedTuple):
    data_dir: Path
    leaderboard: GrowingLeaderboard
    """As it stood on the last night."""
    results: int

    def __str__(self) -> str:
        return f"{self.results:,} results"


def archived(bench: Bench, nights: int) -> History:
    """Generated unless the work folder has it from the same options and the same generator."""
    version = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in GENERATOR))
    name = f"{bench.scaled(KERNELS)}-kernels-{nights}-nights-seed-{bench.seed}"
    data_dir = bench.work_dir / f"{name}-{version.hexdigest()[:8]}"
    # Written last, so it marks a whole archive.
    saved = data_dir / "leaderboard.pickle"
    if not saved.exists():
        remove(data_dir)
        saved.write_bytes(pickle.dumps(_live_through(bench, nights, DataFolder(data_dir))))
    leaderboard = pickle.loads(saved.read_bytes())
    return History(data_dir, leaderboard, leaderboard.results)


def _live_through(bench: Bench, nights: int, folder: DataFolder) -> GrowingLeaderboard:
    progress(f"  archiving {nights} nights")
    leaderboard = bench.leaderboard(KERNELS, nights)
    for _ in range(nights):
        leaderboard.advance(WINDOW)
        bench.server.show(leaderboard.replies())
        bench.snapshot(folder.path)
        # Gives the as-of macros and `changes` one day for each night.
        newest = folder.journal.sealed()[-1].name
        at = leaderboard.midnight.replace(tzinfo=UTC)
        folder.journal.publications().record(Publication(at=at, ingests=[newest]))
    return leaderboard


def rebuilding(bench: Bench, history: History) -> Contender:
    def drop_warehouse() -> None:
        store = DataFolder(history.data_dir).store
        store.published.unlink(missing_ok=True)
        shutil.rmtree(store.current.parent, ignore_errors=True)

    def check() -> None:
        check_results(history.data_dir, history.results)
        bench.built.add(history.data_dir)

    command = (KERNELRANK, "rebuild", "--data-dir", history.data_dir)
    return Contender(f"rebuild of {history}", command, drop_warehouse, check)


def published(bench: Bench, nights: int) -> History:
    history = archived(bench, nights)
    is_kept = bench.keep_warehouses and DataFolder(history.data_dir).store.current.exists()
    if not is_kept and history.data_dir not in bench.built:
        in_turn([rebuilding(bench, history)], repeats=1)
    return history
