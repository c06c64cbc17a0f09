from typing import Any

import click

from pipelines.options import data_dir_option, settings_from


@click.command("ingest")
@data_dir_option
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="NAME",
    help="kernelbench or sol-execbench; may be repeated.  [default: both]",
)
@click.option("--kernelbench-repo", metavar="URL_OR_PATH", help="[default: GitHub]")
@click.option("--kernelbench-ref", metavar="REF", help="A branch, tag or commit.  [default: main]")
@click.option("--sol-url", metavar="URL", help="The leaderboard's API.  [default: NVIDIA's]")
@click.option("--sol-delay", metavar="SECONDS", help="Pause between requests.  [default: 0.12]")
def command(**flags: Any) -> None:
    """Fetch the sources, then load, rank and publish."""
    settings = settings_from(**flags)
    from pipelines.folder import DataFolder
    from pipelines.launch import run_nightly

    DataFolder(settings.data_dir).require_real()
    run_nightly(settings)
