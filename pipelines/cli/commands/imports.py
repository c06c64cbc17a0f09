from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from connectors.formats import FORMATS
from pipelines.cli.formats import warn
from pipelines.cli.import_options import (
    LEVEL,
    author_option,
    checked_option,
    commit_option,
    file_argument,
    host_option,
    measured_at_option,
    name_option,
    path_argument,
    precision_option,
    ref_option,
    replace_option,
)
from pipelines.cli.options import (
    data_dir_option,
    folder_to_write,
    import_dir_option,
    json_option,
    open_warehouse,
)
from pipelines.cli.step_news import tell_steps
from pipelines.cli.terminal import json_text, table
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.wording import moment, visible

if TYPE_CHECKING:
    from pipelines.cli.import_answers.answer import Answer
    from pipelines.etl.folder import DataFolder
    from pipelines.etl.importing import Outcome


@click.group("import")
def command() -> None:
    """Bring your own results and see where they stand.

    Nothing is fetched. Only the new steps of a host that you watch are sent, to your webhook.
    """


@command.command("timings")
@path_argument
@import_dir_option
@checked_option("--host", help="[default: the name of the files' folder]")
@ref_option("the version that has the file's problems")
@precision_option
@measured_at_option("first import", " Digests hash it.")
@checked_option("--mode", help="Such as torch.  [default: from the file's name]")
@author_option
@replace_option
def timings(path: Path, data_dir: Path, replace: bool, **stated: Any) -> None:
    """Import KernelBench baseline timings: a file, a host's folder or a whole fork."""
    from connectors.local.planning import Stated
    from pipelines.etl.importing import import_timings

    folder = folder_to_write(data_dir)
    _conclude(folder, import_timings(folder, path, Stated(**stated), replace=replace))


@command.command("eval")
@path_argument
@import_dir_option
@click.option(
    "--level", required=True, type=LEVEL, metavar="N", help="The level that was evaluated."
)
@click.option(
    "--host",
    help="Whose baselines to use: an imported or a public host.  [default: the one that fits]",
)
@name_option
@ref_option("unknown")
@precision_option
@author_option
@replace_option
def evaluation(
    path: Path, data_dir: Path, level: int, host: str | None, name: str, **stated: Any
) -> None:
    """Score KernelBench's eval_results.json, or its folder, against a host's baselines."""
    from pipelines.etl.importing import import_evaluation

    folder = folder_to_write(data_dir)
    _conclude(folder, import_evaluation(folder, path, level, host, name, **stated))


@command.command("trace")
@file_argument
@import_dir_option
@name_option
@author_option
@replace_option
def trace(file: Path, data_dir: Path, name: str, **stated: Any) -> None:
    """Import a SOL-ExecBench trace, score it, and estimate its place on the board."""
    from pipelines.etl.importing import import_file

    folder = folder_to_write(data_dir)
    _conclude(folder, import_file(folder, "trace", file, name, **stated))


@command.command("bench")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@import_dir_option
@host_option
@commit_option("the file's own, else HEAD of the git checkout")
@measured_at_option("as the file states")
@checked_option("--gpu", metavar="NAME", help="[default: the card that the file names]")
@checked_option(
    "--unit",
    metavar="UNIT",
    help="Such as ms or GB/s, for figures whose unit the file does not state.",
)
@click.option("--format", type=click.Choice([*FORMATS]), help="[default: recognized by content]")
@click.option(
    "--parameters",
    metavar="A,B",
    default="",
    callback=lambda _context, _option, text: tuple(filter(None, map(str.strip, text.split(",")))),
    help="The columns that hold parameters, where the file does not tell.",
)
@click.option("--pull-request", is_flag=True, help="Keep the sitting out of the host's history.")
@checked_option(
    "--main-branch",
    metavar="NAME",
    help="The branch whose commits are history.  [default: origin/HEAD, else main or master]",
)
@author_option
def bench(files: tuple[Path, ...], data_dir: Path, **stated: Any) -> None:
    """Import the files of benchmark tools, as a sitting for each commit."""
    _import_sittings(files, data_dir, **stated)


def _import_sittings(files: Sequence[Path], data_dir: Path, **stated: Any) -> None:
    from connectors.local.bench.attributing import Stated
    from pipelines.cli.import_answers.sittings import answer_to
    from pipelines.etl.importing_sittings import import_sittings

    folder = folder_to_write(data_dir)
    plan = import_sittings(folder, files, Stated(**stated))
    warn(plan.warnings)
    _print(answer_to(folder, plan))
    tell_steps(folder.path)


@command.command("liger", help=f"Import {FORMATS['liger']}.")
@file_argument
@import_dir_option
@host_option
@commit_option("none, and the file is all that the host holds")
@author_option
@replace_option
def liger(
    file: Path, data_dir: Path, host: str, commit: str | None, author: str | None, replace: bool
) -> None:
    from pipelines.etl.importing import import_file

    if commit:
        _import_sittings([file], data_dir, host=host, commit=commit, format="liger", author=author)
    else:
        folder = folder_to_write(data_dir)
        outcome = import_file(folder, "liger", file, host, replace=replace, author=author)
        _conclude(folder, outcome)


@command.command("cards")
@file_argument
@import_dir_option
@replace_option
def cards(file: Path, data_dir: Path, replace: bool) -> None:
    """Add cards to the table of peaks, or correct known ones, from a CSV file.

    Its columns are card, and any of tflops_16, tflops_fp8, tflops_fp4, tflops_int8,
    bandwidth_gb_s, cache_mib, origin and cache_origin. Peaks are dense ones.
    """
    _import_sheet(data_dir, "cards", file, replace)


@command.command("shapes")
@file_argument
@import_dir_option
@replace_option
def shapes(file: Path, data_dir: Path, replace: bool) -> None:
    """Say what your benchmarks compute, in a CSV file, so that `find` lists them.

    Its columns are name, family, dtype and the family's dimensions. A dimension is a parameter's
    name, a whole number or a product of those.

    \b
        name,family,dtype,rows,cols
        my_norm,rmsnorm,bf16,B*T,4096
    """
    _import_sheet(data_dir, "shapes", file, replace)


def _import_sheet(data_dir: Path, kind: str, file: Path, replace: bool) -> None:
    from pipelines.etl.importing import import_file

    folder = folder_to_write(data_dir)
    _conclude(folder, import_file(folder, kind, file, replace=replace))


@command.command("list")
@data_dir_option
@json_option
def list_imports(data_dir: Path, as_json: bool) -> None:
    """List the current imports."""
    from connectors.local.imports import unfinished_imports

    journal = None if data_dir.is_file() else folder_to_write(data_dir).journal
    unfinished = unfinished_imports(journal).values() if journal else ()
    with open_warehouse(data_dir) as connection:
        if as_json:
            query = "FROM imports ORDER BY kind, name, level"
            blank = dict.fromkeys(connection.sql(query).columns)
            known = [
                blank | held.model_dump(include={*blank}) | {"paths": held.paths}
                for held in unfinished
            ]
            click.echo(json_text([*rows_as_dicts(connection, query), *known]))
            return
        rows = connection.execute(statement("import_list")).fetchall()
    headers = ["kind", "name", "level", "baselines", "records", "excluded", "from", "imported"]
    shown = [(*row, moment(at)) for *row, at in rows]
    shown += [
        (held.kind, held.name, held.level, None, None, None, held.paths[0], "did not finish")
        for held in unfinished
    ]
    click.echo(table(headers, shown, ["records", "excluded"]) if shown else "Nothing is imported.")


@command.command("remove")
@click.argument("name")
@data_dir_option
@click.option(
    "--kind",
    type=click.Choice(["timings", "eval", "trace", "liger", "bench", "cards", "shapes"]),
    help="If several kinds have the name.",
)
@click.option(
    "--level", type=LEVEL, metavar="N", help="One level of an evaluation.  [default: all]"
)
def remove(name: str, data_dir: Path, kind: str | None, level: int | None) -> None:
    """Remove an import, by the name that `import list` shows, or one sitting, as HOST@COMMIT.
    The archive keeps its bytes."""
    from pipelines.etl import importing

    folder = folder_to_write(data_dir)
    outcome = importing.remove(folder, name, kind, level)
    warn(outcome.plan.warnings)
    first, *others = outcome.changed
    if first.sitting and others:
        click.echo(
            visible(f"Removed {first.kind} {first.name}, with {len(others) + 1:,} sittings.")
        )
    else:
        for held in outcome.changed:
            click.echo(visible(f"Removed {held.label}."))


def _print(answer: "Answer") -> None:
    warn(answer.warnings)
    click.echo("\n\n".join(answer.blocks))


def _conclude(folder: "DataFolder", outcome: "Outcome") -> None:
    from pipelines.cli.import_answers import answer_to

    warn(outcome.plan.warnings)
    _print(answer_to(folder, outcome))
    if refusals := outcome.plan.refusals:
        lines = ["the other files are imported, but not these:", *map(visible, refusals)]
        raise click.ClickException("\n".join(lines))
