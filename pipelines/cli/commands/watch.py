import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipelines.cli.finding import all_teams
from pipelines.cli.matching import Candidate, choose
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text, paragraph, table
from warehouse.answers import Row, source_caveats
from warehouse.schema import Connection
from warehouse.suggestions import choice_needed
from warehouse.wording import a_few, moment, visible

if TYPE_CHECKING:
    from pipelines.etl.watching import Watch

Host = tuple[str, str]
"""A source and one of its machines."""
Subject = Candidate | Host | str
"""A team, a host, or the name of a source whose files are watched."""


@click.group("watch")
def command() -> None:
    """Have the webhook told of a host's steps, a team's wins and losses, or a source's files."""


@command.command("add")
@click.argument("name")
@data_dir_option
def _add(name: str, data_dir: Path) -> None:
    """Watch a host, a team or a source's files from now on.

    NAME is its name, SOURCE/NAME, or a team's id.
    """
    from pipelines.etl.watching import editing_watches

    _require_folder(data_dir)
    with open_warehouse(data_dir) as connection:
        meant = _meant(name, _hosts(connection), all_teams(connection))
        watch = _new_watch(connection, meant)
        caveats = source_caveats(connection, [watch.source], with_failures=False)
    with editing_watches(data_dir) as watches:
        if is_new := all(each.subject != watch.subject for each in watches):
            watches.append(watch)
    click.echo(_said("Watching" if is_new else "Already watching", meant))
    for caveat in caveats:
        click.echo(paragraph(caveat))
    if not os.environ.get("KERNELRANK_WEBHOOK_URL"):
        sender = "the ingest" if isinstance(meant, Candidate | str) else "an import or an ingest"
        click.echo(f"Messages go out once {sender} has KERNELRANK_WEBHOOK_URL set.", err=True)


@command.command("list")
@data_dir_option
@json_option
def _list(data_dir: Path, as_json: bool) -> None:
    """List the watches, and how much news the webhook has yet to be told of."""
    from pipelines.etl.watching import read_watches

    _require_folder(data_dir)
    rows: list[Row] = []
    if watches := read_watches(data_dir):
        with open_warehouse(data_dir) as connection:
            rows = [
                watch.model_dump(exclude={"told"})
                | {"name": _name(watched), "untold": len(watch.untold(connection))}
                for watch, watched in zip(watches, _watched(connection, watches), strict=True)
            ]
    none = "No team is watched, and no host. Add one with `kernelrank watch add NAME`."
    click.echo(json_text(rows) if as_json else "\n\n".join(_tables(rows)) or none)


@command.command("remove")
@click.argument("name")
@data_dir_option
def _remove(name: str, data_dir: Path) -> None:
    """Stop watching something. Any name that a team has had will do."""
    from pipelines.etl.watching import editing_watches

    _require_folder(data_dir)
    with open_warehouse(data_dir) as connection, editing_watches(data_dir) as watches:
        watched = _watched(connection, watches)
        teams = [each for each in watched if isinstance(each, Candidate)]
        hosts = [each for each in watched if not isinstance(each, Candidate | str)]
        # Among all, or the name of what is not watched could pass for part of a watched team's.
        is_named = any(name.strip() in (team.name, str(team.number)) for team in teams)
        if not (is_named or _hosts_called(name, hosts)):
            teams += [team for team in all_teams(connection) if team not in teams]
            hosts += [host for host in _hosts(connection) if host not in hosts]
        meant = _meant(name, hosts, teams)
        if meant not in watched:
            raise click.ClickException(_said("not watching", meant))
        del watches[watched.index(meant)]
    click.echo(_said("No longer watching", meant))


def _require_folder(data_dir: Path) -> None:
    if data_dir.is_file():
        raise click.UsageError(f"watches are kept in a data folder, and {data_dir} is a file")


def _hosts(connection: Connection) -> list[Host]:
    """Those that are timed sitting by sitting, and so can have steps."""
    return connection.execute("SELECT source, machine FROM newest_sittings ORDER BY ALL").fetchall()


def _hosts_called(typed: str, hosts: list[Host]) -> list[Host]:
    return [h for h in hosts if _name(h) == typed] or [h for h in hosts if h[1] == typed]


def _meant(typed: str, hosts: list[Host], teams: list[Candidate]) -> Subject:
    """A host or a source is named exactly. A team may be named in part, so it comes last."""
    from pipelines.sources import SOURCES

    sources = [source.name for source in SOURCES if source.connector.gives_tables]
    found: list[Host | str] = [name for name in sources if typed in (name, _name(name))]
    found += _hosts_called(typed, hosts)
    if not found:
        try:
            return teams[choose(typed, teams, "team")]
        except click.ClickException as error:
            others = f"\nHosts that can be watched: {visible(a_few(map(_name, hosts)))}."
            files = f"\nSources whose files can be watched: {a_few(sources)}."
            raise click.ClickException(error.message + files + others * bool(hosts)) from None
    namesakes = [
        team
        for team in teams
        if typed.casefold() in {str(n).casefold() for n in (team.number, team.name, *team.aliases)}
    ]
    meanings = [
        f"{_name(each)}  (a {'source' if isinstance(each, str) else 'host'})" for each in found
    ]
    meanings += [f"{team.source}/{team.number}  (the team {team.name})" for team in namesakes]
    if len(meanings) > 1:
        raise choice_needed(f"{typed!r} has several meanings", meanings)
    return found[0]


def _new_watch(connection: Connection, meant: Subject) -> "Watch":
    from pipelines.etl.file_watch import FileWatch
    from pipelines.etl.host_watch import HostWatch
    from pipelines.etl.team_watch import TeamWatch

    [(newest,)] = connection.execute("SELECT max(published_at) FROM ingest_log").fetchall()
    if isinstance(meant, Candidate):
        return TeamWatch(
            source=meant.source, user_id=meant.number, name=meant.name, told_until=newest
        )
    if isinstance(meant, str):
        return FileWatch(source=meant, told_until=newest)
    return HostWatch.from_now(connection, *meant)


def _watched(connection: Connection, watches: "list[Watch]") -> list[Subject]:
    from pipelines.etl.team_watch import TeamWatch

    teams = {(team.source, team.number): team for team in all_teams(connection)}
    return [
        teams.get(w.subject, Candidate(w.user_id, w.name, (), w.source))
        if isinstance(w, TeamWatch)
        else w.subject
        for w in watches
    ]


def _tables(rows: list[Row]) -> list[str]:
    hosts = [(row["name"], row["untold"]) for row in rows if "machine" in row]
    teams = [
        (row["name"], row["source"], row["user_id"], row["untold"], moment(row["told_until"]))
        for row in rows
        if "user_id" in row
    ]
    files = [(r["source"], r["untold"], moment(r["told_until"])) for r in rows if "kind" in r]
    kinds: list[tuple[list[str], Sequence[Sequence[object]]]] = [
        (["host", "untold"], hosts),
        (["team", "source", "id", "untold", "told until"], teams),
        (["files of", "untold", "told until"], files),
    ]
    return [table(headers, own, right=["id", "untold"]) for headers, own in kinds if own]


def _name(watched: Subject) -> str:
    if isinstance(watched, str):
        return f"{watched}/files"
    return watched.name if isinstance(watched, Candidate) else "/".join(watched)


def _said(what: str, meant: Subject) -> str:
    if isinstance(meant, Candidate):
        return paragraph(f"{what} {meant.name} ({meant.source}, user {meant.number}).")
    if isinstance(meant, str):
        return f"{what} the files of {meant}."
    return paragraph(f"{what} the host {_name(meant)}.")
