"""A small import and a comparison, against the earlier release."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import earlier_release, real_input
from benchmarks.bench import KERNELRANK, Bench, first_row
from benchmarks.earlier_release import COMMIT
from benchmarks.measure import Command, Contender, Figure, copy_over, in_turn, remove, run

# Liger's form, which both releases read.
SIX_ROWS = (
    "kernel_name,kernel_provider,kernel_operation_mode,metric_name,metric_unit,x_name,x_label,"
    "x_value,y_value_50,y_value_20,y_value_80,extra_benchmark_config_str,gpu_name,timestamp,"
    "liger_version\n"
) + "".join(
    f"softmax,liger,forward,speed,ms,N,size,{1024 * n},{n}.5,{n}.4,{n}.6,{{}},NVIDIA L4,"
    "2026-01-05 12:00:00,0.6.4\n"
    for n in range(1, 7)
)
SITTINGS = ("ci/ab7fe2a", "ci/e6f84b8")


def daily(bench: Bench) -> Iterator[Figure]:
    programs = {"kernelrank": KERNELRANK, COMMIT: earlier_release.installed(bench.work_dir)}
    (file := bench.scratch / "six-rows.csv").write_text(SIX_ROWS)
    working = bench.scratch / "working"

    def race(work: str, arguments: Command, seconds: int, filled: Path | None) -> Figure:
        contenders = [
            Contender(
                name,
                [program, *arguments, "--data-dir", working],
                partial(copy_over, filled / name, working) if filled else partial(remove, working),
            )
            for name, program in programs.items()
        ]
        ours, earlier = in_turn(contenders, bench.repeats)
        figure = f"{ours.against(earlier)} {COMMIT} (kernelrank {ours}; {COMMIT} {earlier})"
        return Figure(work, figure, f"under {seconds} s", ours.seconds < seconds)

    importing: Command = ["import", "liger", file, "--host=box"]
    yield race("`import` of a six-row file, in an empty folder", importing, 2, None)
    if missing := real_input.missing():
        yield Figure("The same on real input", f"not measured: needs {', '.join(missing)}")
        return
    filled = bench.scratch / "filled"
    for name, program in programs.items():
        run([program, *real_input.ingest(filled / name, *real_input.SOURCES)[1:]])
    [results] = first_row(filled / "kernelrank", "SELECT count(*) FROM all_runs")
    yield race(f"The same beside {results:,} real results", importing, 2, filled)
    yield race("`compare` of two of Liger's sittings", ["compare", *SITTINGS], 1, filled)
    remove(filled)
    remove(working)
