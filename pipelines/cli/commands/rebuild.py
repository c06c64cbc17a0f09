from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, folder_to_write, open_warehouse

# In upstream's records, of which one row of `exclusions` can stand for many.
COUNTS = """
    SELECT
        (SELECT count(*) FROM ingests),
        (SELECT count(*) FROM ranks) + coalesce(sum(counted_rows), 0),
        (SELECT count(reason) FROM held_records) + coalesce(sum(excluded_rows), 0),
        (SELECT count(*) FROM counted_records WHERE is_retired)
    FROM table_totals
"""


@click.command("rebuild")
@data_dir_option
@click.option("--accept-loss", is_flag=True, help="Go on without what is lost or damaged.")
def command(data_dir: Path, accept_loss: bool) -> None:
    """Make the warehouse anew from the archive, history included, offline."""
    from pipelines.etl.steps import rebuild

    folder = folder_to_write(data_dir)
    rebuild(folder, accept_loss=accept_loss)
    with open_warehouse(data_dir) as connection:
        [(ingests, runs, exclusions, retired)] = connection.execute(COUNTS).fetchall()
    click.echo(
        f"Rebuilt {folder.store.published} from {ingests:,} ingests: "
        f"{runs:,} runs and {exclusions:,} exclusions."
    )
    if retired:
        click.echo(f"Another {retired:,} results are retired, and only in `all_runs`.")
