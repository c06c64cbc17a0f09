"""Every SQL block of the docs, on the largest warehouse."""

import re
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.bench import Bench
from benchmarks.cases.growth import NEW_A_KERNEL
from benchmarks.histories import LARGE, published
from benchmarks.measure import ROOT, Figure, copy_over, remove
from warehouse.store import Store

HEADING_OR_BLOCK = re.compile(
    r"^#+ (?P<heading>[^\n]+)|^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```", re.M | re.S
)
KERNEL_NAME = re.compile(r"(?<=')\d{3}_\w+(?=')")
TARGET = "under 1 s"


def documented_queries(root: Path) -> Iterator[tuple[str, str]]:
    """Each block's place and its text."""
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        text, heading = page.read_text(), ""
        for found in HEADING_OR_BLOCK.finditer(text):
            heading = found["heading"] or heading
            if found["language"] == "sql":
                line = text.count("\n", 0, found.start()) + 1
                yield f"{page.relative_to(root)}:{line} {heading}", textwrap.dedent(found["code"])


def with_kernels(query: str, names: list[str]) -> str:
    """A SOL kernel that was not generated gives way to the first that was."""
    return KERNEL_NAME.sub(lambda found: found[0] if found[0] in names else names[0], query)


def queries(bench: Bench) -> Iterator[Figure]:
    history = published(bench, LARGE)
    data_dir = bench.scratch / "queries"
    copy_over(history.data_dir, data_dir)
    # A night of both sources: the queries ask about KernelBench, and about the latest changes.
    leaderboard = history.leaderboard
    leaderboard.advance(NEW_A_KERNEL)
    bench.server.show(leaderboard.replies())
    bench.ingest_without_dagster(data_dir)
    blocks = list(documented_queries(ROOT))
    if not blocks:
        yield Figure("Documented queries", "none was found", TARGET, False)
    names = [kernel["name"] for kernel in leaderboard.kernels.values()]
    for place, text in blocks:
        query = with_kernels(text, names)
        work = f"Query at {leaderboard.results:,} results: {place}"
        try:
            timings = [_time(Store(data_dir), query) for _ in range(bench.repeats)]
        except duckdb.Error as error:
            yield Figure(work, f"failed: {str(error).splitlines()[0]}", TARGET, False)
            continue
        seconds, rows = median(seconds for seconds, _ in timings), timings[0][1]
        # A query that finds nothing may have been spared its work, so it proves nothing.
        yield Figure(work, f"{seconds:.2f} s, {rows:,} rows", TARGET, seconds < 1 if rows else None)
    remove(data_dir)


def _time(store: Store, query: str) -> tuple[float, int]:
    """On a new connection, so that DuckDB has nothing cached."""
    with store.read() as connection:
        started = time.perf_counter()
        statements = connection.extract_statements(query)
        rows = sum(len(connection.execute(statement).fetchall()) for statement in statements)
        return time.perf_counter() - started, rows
