import os
import signal
import sys
from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, settings_from

# Its successor, `dg dev`, needs a checkout.
QUIET = "ignore:Function `dev_command` is superseded"


@click.command("ui")
@data_dir_option
@click.option("--port", type=int, help="[default: 3000]")
def command(data_dir: Path, port: int | None) -> None:
    """Serve Dagster's UI on loopback, with the nightly schedule running."""
    settings = settings_from(data_dir=data_dir, port=port)
    from pipelines.cli.launch import checked_definitions
    from pipelines.etl.folder import DataFolder
    from pipelines.orchestration.instance import CONFIG, open_instance

    checked_definitions(settings)
    folder = DataFolder(settings.data_dir)
    with open_instance(folder) as instance:
        # Not where the user stands, whose own `pipelines` folder or .env file Dagster would load.
        os.chdir(instance.root_directory)
    workspace = CONFIG.with_name("workspace.yaml")
    serve = ["dagster", "dev", "-w", str(workspace), "-h", "127.0.0.1", "-p", str(settings.port)]
    click.echo(
        f"Starting on http://127.0.0.1:{settings.port}; schedule '{settings.schedule}' in UTC",
        err=True,
    )
    environment = settings.as_environment() | {"DAGSTER_HOME": str(folder.dagster_home)}
    # Dagster treats SIGTERM as it does SIGINT, which a shell's background job starts out ignoring.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Replacing this process lets a service manager's signals reach Dagster.
    os.execve(sys.executable, [sys.executable, "-W", QUIET, "-m", *serve], environment)
