import shlex
from pathlib import Path

import click
from click.core import ParameterSource

from pipelines.cli.options import data_dir_option, open_warehouse, settings_from
from pipelines.cli.terminal import duration, table

RANKING = """
    SELECT operation, coalesce(host, stack), rank, tier, implementation, latency_ns, gap
    FROM ranked_runs
    WHERE rank <= 3 AND 'retired' NOT IN flags AND source <> 'local'
    QUALIFY dense_rank() OVER (PARTITION BY source ORDER BY operation, host, stack DESC) <= 3
    ORDER BY source, operation, host, stack DESC, rank, implementation
"""


@click.command("demo")
@data_dir_option
@click.pass_context
def command(context: click.Context, data_dir: Path) -> None:
    """Run the whole job offline on an invented sample.

    Without --data-dir it uses a folder beside the real one, such as data-demo.
    """
    if context.get_parameter_source("data_dir") is not ParameterSource.COMMANDLINE:
        data_dir = Path(f"{data_dir}-demo")
    settings = settings_from(data_dir=data_dir).model_copy(
        update={"sources": (), "webhook_url": None}
    )
    from pipelines.cli.night import run_night
    from pipelines.etl.folder import DataFolder

    folder = DataFolder(settings.data_dir, settings.lock_wait_seconds)
    with folder.command_turn():
        folder.claim_for_sample()
        run_night(settings)
    with open_warehouse(data_dir) as connection:
        rows = connection.execute(RANKING).fetchall()
    headers = ["operation", "host or stack", "rank", "tier", "implementation", "latency", "gap"]
    shown = [(*row[:5], duration(row[5]), f"+{row[6]:.1%}" if row[6] else "") for row in rows]
    flag = f"--data-dir {shlex.quote(str(data_dir))}"
    click.echo(f"\nTry `kernelrank ui {flag}`, or open {data_dir / 'report.html'}.")
    click.echo("Part of the ranking. Every name and figure in this sample is invented.\n")
    click.echo(table(headers, shown, right=["rank", "tier", "latency", "gap"]))
