from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, json_option
from pipelines.cli.terminal import json_text
from warehouse.wording import visible


@click.command("verify")
@data_dir_option
@json_option
def command(data_dir: Path, as_json: bool) -> None:
    """Read the whole archive. Exits with 1 if any of it is damaged or missing."""
    from pipelines.etl.folder import DataFolder
    from pipelines.etl.verifying import Survey

    folder = DataFolder(data_dir.absolute())
    survey = Survey(folder)
    damage = list(map(str, survey.everything()))
    if not (damage or survey.bundles):
        raise click.ClickException(f"{folder.path} has no archive. Name another --data-dir.")
    survey.remember()
    if not survey.chronicle.shown and (waiting := survey.unpublished()) and not folder.is_locked():
        damage.append(
            f"{folder.archive.root}/publications has no file that dates ingest {waiting[0]}. "
            "Either it is lost, and `kernelrank restore URL` brings it back, or that run was "
            "stopped, and `kernelrank rebuild` publishes it."
        )
    notes = [
        f"{flaw.path} {flaw.fault}, but other files hold its content. "
        "`kernelrank restore URL` mends it."
        for flaw in survey.spare
    ]
    if as_json:
        answer = {"files": survey.files, "bytes": survey.size, "damage": damage}
        click.echo(json_text(answer | {"strays": survey.strays, "notes": notes}))
    else:
        for name in survey.strays:
            click.echo(visible(f"note: {name} is no part of the archive, and is ignored"))
        for note in notes:
            click.echo(visible(f"note: {note}"))
        for message in damage:
            click.echo(visible(f"damage: {message}"))
        whole = "Nothing is lost." if notes else "The archive is sound."
        verdict = "The archive is damaged." if damage else whole
        click.echo(f"Read {survey.files:,} files, {survey.size / 1e6:,.1f} MB. {verdict}")
    if damage:
        raise SystemExit(1)
