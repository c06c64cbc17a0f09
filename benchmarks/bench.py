"""What the cases share: the options, the server, and kernelrank's commands."""

import os
import sys
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import duckdb

from benchmarks.leaderboard import GrowingLeaderboard
from benchmarks.measure import Command, expect_results
from benchmarks.repository import write_repository
from benchmarks.server import Server
from pipelines.etl import steps
from pipelines.etl.folder import DataFolder
from pipelines.settings import Settings
from pipelines.sources import enabled_sources
from warehouse.store import Store

KERNELRANK = Path(sys.executable).with_name("kernelrank")
SOL = "sol-execbench"


@dataclass
class Bench:
    server: Server
    work_dir: Path
    """Kept between runs, if the user named it."""
    scratch: Path
    dlt_python: Path
    scale: float
    seed: int
    repeats: int
    keep_warehouses: bool
    built: set[Path] = field(default_factory=set)
    """The data folders whose warehouse this run has made."""

    def require_dlt(self) -> None:
        if not self.dlt_python.exists():
            raise click.UsageError(f"{self.dlt_python} is missing; `make bench` installs it")

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 1)

    def leaderboard(self, kernels: int, nights: int) -> GrowingLeaderboard:
        """One whose last night is the latest, so that a query for recent changes finds some."""
        first_day = datetime.now(UTC).date() - timedelta(days=nights)
        return GrowingLeaderboard(self.scaled(kernels), self.seed, first_day)

    @cached_property
    def kernelbench(self) -> Path:
        if clone := os.environ.get("KERNELBENCH_CLONE"):
            return Path(clone).absolute()
        write_repository(self.scratch / "kernelbench", self.scaled(250), self.seed)
        return self.scratch / "kernelbench"

    def ingest(self, data_dir: Path, *, with_kernelbench: bool = False) -> Command:
        command: list[str | Path] = [KERNELRANK, "ingest", "--data-dir", data_dir]
        command += ["--sol-url", self.server.url, "--sol-delay", "0"]
        if with_kernelbench:
            return [*command, "--kernelbench-repo", self.kernelbench]
        return [*command, "--source", SOL]

    def snapshot(self, data_dir: Path, *, with_kernelbench: bool = False) -> None:
        """Fetch and archive in this process, without Dagster."""
        settings = Settings.model_validate(
            {
                "data_dir": data_dir,
                "sources": () if with_kernelbench else (SOL,),
                "sol_url": self.server.url,
                "sol_delay": 0,
                "kernelbench_repo": str(self.kernelbench) if with_kernelbench else "",
            }
        )
        for enabled in enabled_sources(settings):
            if failures := steps.snapshot(settings, enabled).failures:
                raise RuntimeError(f"{enabled.name}: {failures}")

    def ingest_without_dagster(self, data_dir: Path) -> None:
        self.snapshot(data_dir, with_kernelbench=True)
        steps.publish(DataFolder(data_dir))
        steps.finish(DataFolder(data_dir))


def first_row(data_dir: Path, query: str) -> tuple[Any, ...]:
    with Store(data_dir).read() as connection:
        return connection.execute(query).fetchall()[0]


def check_results(data_dir: Path, expected: int) -> None:
    """As an analyst would count them, in the file of any release."""
    query = f"SELECT count(*) FROM runs JOIN ranks USING (run_digest) WHERE source = '{SOL}'"
    with duckdb.connect(Store(data_dir).published.resolve(), read_only=True) as connection:
        [(found,)] = connection.execute(query).fetchall()
    expect_results(data_dir, found, expected)
