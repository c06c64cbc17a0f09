"""python -m benchmarks [CASE]..."""

import os
import platform
import re
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.bench import Bench
from benchmarks.cases import (
    against_dlt,
    aisimulate,
    commits,
    daily,
    every_source,
    gate,
    growth,
    queries,
    report,
    today,
)
from benchmarks.measure import ROOT, Figure, progress
from benchmarks.server import running_server
from pipelines.settings import ENV_PREFIX

# In the order they run: a case may use what an earlier one has built.
CASES: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "daily": daily.daily,
    "first-ingest": against_dlt.first_ingest,
    "next-night": against_dlt.next_night,
    "rebuild": growth.rebuild,
    "large-night": growth.large_night,
    "quiet-nights": today.quiet_nights,
    "start-up": today.start_up,
    "queries": queries.queries,
    "every-source": every_source.every_source,
    "aisimulate": aisimulate.aisimulate,
    "report": report.report,
    "planted-steps": commits.planted_steps,
    "long-history": commits.long_history,
    "check-rates": gate.check_rates,
}
VERDICTS = {True: "yes", False: "**no**", None: "–"}


@click.command(context_settings={"show_default": True})
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option(
    "--scale",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Multiplies the numbers of kernels. The targets are meant for 1.",
)
@click.option("--repeats", type=click.IntRange(1), default=3, help="Runs to take the median of.")
@click.option("--seed", default=1)
@click.option(
    "--work-dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the generated archives here, and reuse them.  [default: a temporary folder]",
)
@click.option("--keep-warehouses", is_flag=True, help="Reuse the work folder's warehouses too.")
def main(cases: tuple[str, ...], work_dir: Path | None, **options: Any) -> None:
    """Measure the named cases, or all, and print a Markdown table.

    A missed target is reported in the table. Only a case that cannot be measured is an error.
    """
    # The user's own settings, such as a webhook or an executor, have no place in a measurement.
    for name in [name for name in os.environ if name.startswith(ENV_PREFIX)]:
        del os.environ[name]
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    if work_dir:
        work_dir.mkdir(parents=True, exist_ok=True)
    figures: list[Figure] = []
    failed = []
    with TemporaryDirectory(prefix="scratch-", dir=work_dir) as scratch, running_server() as server:
        dlt_python = ROOT / ".venv-bench/bin/python"
        bench = Bench(server, work_dir or Path(scratch), Path(scratch), dlt_python, **options)
        for name in [name for name in CASES if name in (cases or CASES)]:
            progress(name)
            started = time.monotonic()
            try:
                figures += CASES[name](bench)
            except click.ClickException as error:
                error.show()
                failed.append(name)
            progress(f"  took {time.monotonic() - started:.0f} s")
    click.echo(f"{markdown(figures)}\n\n{conditions(bench)}")
    if failed:
        raise click.ClickException(f"could not measure {', '.join(failed)}")


def markdown(figures: list[Figure]) -> str:
    rows = [["Work", "Figure", "Target", "Met"], ["---"] * 4]
    rows += [[f.work, f.figure, f.target, VERDICTS[f.met]] for f in figures]
    return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in rows)


def conditions(bench: Bench) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else []
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    packages = [f"{name} {version(name)}" for name in ("dagster", "duckdb", "pandas")]
    packages += [
        path.stem.replace("-", " ")
        for path in bench.dlt_python.parents[1].glob("lib/*/site-packages/dlt-*.dist-info")
    ]
    return (
        f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}; Python {platform.python_version()}, {', '.join(packages)}.\n"
        f"Scale {bench.scale:g}, seed {bench.seed}. Times are medians of {bench.repeats}, and "
        "memory is the highest peak of the resident sizes summed over a command's processes."
    )


if __name__ == "__main__":
    main()
