"""After an import, tell the webhook of the watched hosts' new steps."""

from pathlib import Path

import click

from connectors.errors import BadInput
from pipelines.cli.formats import warn
from pipelines.cli.options import settings_from


def tell_steps(data_dir: Path) -> None:
    """The import is published by now, so nothing that goes wrong here fails it."""
    if not (url := settings_from(data_dir=data_dir).webhook_url):
        return
    from pipelines.etl.host_watch import HostWatch
    from pipelines.etl.watching import tell_news

    try:
        told, waiting = tell_news(data_dir, url, None, (HostWatch,))
    except (BadInput, OSError) as error:
        warn([f"the watches could not be kept up: {error}"])
        return
    if told:
        click.echo("The webhook was told of new steps.", err=True)
    if waiting:
        warn(["new steps did not reach the webhook. The next import or ingest sends them."])
