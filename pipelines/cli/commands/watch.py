import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.finding import all_teams, find_team
from pipelines.cli.matching import Candidate, choose
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text, paragraph, table
from warehouse.schema import Connection
from warehouse.wording import moment

if TYPE_CHECKING:
    from pipelines.etl.watching import Watch


@click.group("watch")
def command() -> None:
    """Have the webhook told when a team wins or loses a record or a lead, or is disqualified."""


@command.command("add")
@click.argument("name")
@data_dir_option
def _add(name: str, data_dir: Path) -> None:
    """Watch a team from now on. NAME is its name, its id, or SOURCE/NAME."""
    from pipelines.etl.watching import Watch, editing_watches

    _require_folder(data_dir)
    with open_warehouse(data_dir) as connection:
        team = find_team(connection, name)
        [(newest,)] = connection.execute("SELECT max(published_at) FROM ingest_log").fetchall()
    watch = Watch(source=team.source, user_id=team.number, name=team.name, told_until=newest)
    with editing_watches(data_dir) as watches:
        if is_new := all(each.team != watch.team for each in watches):
            watches.append(watch)
    click.echo(_said("Watching" if is_new else "Already watching", team))
    if not os.environ.get("KERNELRANK_WEBHOOK_URL"):
        click.echo("Messages go out once the ingest has KERNELRANK_WEBHOOK_URL set.", err=True)


@command.command("list")
@data_dir_option
@json_option
def _list(data_dir: Path, as_json: bool) -> None:
    """List the watched teams, and how many events the webhook has yet to be told of."""
    from pipelines.etl.watching import read_watches

    _require_folder(data_dir)
    rows: list[dict[str, Any]] = []
    if watches := read_watches(data_dir):
        with open_warehouse(data_dir) as connection:
            rows = [
                watch.model_dump() | {"name": team.name, "untold": len(watch.untold(connection))}
                for watch, team in zip(watches, _watched(connection, watches), strict=True)
            ]
    if as_json:
        click.echo(json_text(rows))
    elif rows:
        headers = ["team", "source", "id", "untold", "told until"]
        cells = [
            (row["name"], row["source"], row["user_id"], row["untold"], moment(row["told_until"]))
            for row in rows
        ]
        click.echo(table(headers, cells, right=["id", "untold"]))
    else:
        click.echo("No team is watched. Add one with `kernelrank watch add NAME`.")


@command.command("remove")
@click.argument("name")
@data_dir_option
def _remove(name: str, data_dir: Path) -> None:
    """Stop watching a team. Any name that it has had will do."""
    from pipelines.etl.watching import editing_watches

    _require_folder(data_dir)
    with open_warehouse(data_dir) as connection, editing_watches(data_dir) as watches:
        # Among all teams, or an unwatched team's name could pass for part of a watched one's.
        watched = _watched(connection, watches)
        teams = watched + [team for team in all_teams(connection) if team not in watched]
        is_named = any(name.strip() in (team.name, str(team.number)) for team in watched)
        position = choose(name, watched if is_named else teams, "team")
        if position >= len(watches):
            raise click.ClickException(_said("not watching", teams[position]))
        del watches[position]
    click.echo(_said("No longer watching", teams[position]))


def _require_folder(data_dir: Path) -> None:
    if data_dir.is_file():
        raise click.UsageError(f"watches are kept in a data folder, and {data_dir} is a file")


def _watched(connection: Connection, watches: "list[Watch]") -> list[Candidate]:
    teams = {(team.source, team.number): team for team in all_teams(connection)}
    return [teams.get(w.team, Candidate(w.user_id, w.name, (), w.source)) for w in watches]


def _said(what: str, team: Candidate) -> str:
    return paragraph(f"{what} {team.name} ({team.source}, user {team.number}).")
