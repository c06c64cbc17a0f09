import os
import signal
import warnings
from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, settings_from


@click.command("ui")
@data_dir_option
@click.option("--port", type=int, help="[default: 3000]")
def command(data_dir: Path, port: int | None) -> None:
    """Serve Dagster's UI on loopback, with the nightly schedule running."""
    settings = settings_from(data_dir=data_dir, port=port)
    from dagster._cli.dev import dev_command

    from pipelines.cli.launch import check_definitions
    from pipelines.orchestration.instance import CONFIG, open_instance
    from pipelines.orchestration.launcher import stop_launched_runs
    from pipelines.orchestration.liveness import end_abandoned_runs

    check_definitions(settings)
    folder = settings.folder()
    with open_instance(folder) as instance:
        end_abandoned_runs(instance, folder.path)
        # Not where the user stands, whose own `pipelines` folder or .env file Dagster would load.
        os.chdir(Path(instance.root_directory) / "history")
        os.environ.update(settings.as_environment(), DAGSTER_HOME=instance.root_directory)
        click.echo(
            f"Starting on http://127.0.0.1:{settings.port}; schedule '{settings.schedule}' in UTC",
            err=True,
        )
        # Dagster treats SIGTERM as it does SIGINT, which a shell's background job ignores.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Its successor, `dg dev`, needs a checkout.
        warnings.filterwarnings("ignore", "Function `dev_command` is superseded")
        workspace = CONFIG.with_name("workspace.yaml")
        options = ["-w", str(workspace), "-h", "127.0.0.1", "-p", str(settings.port)]
        try:
            dev_command.main(options, standalone_mode=False)
        finally:
            stop_launched_runs(instance, folder)
