import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from pipelines.cli.matching import Candidate, choose
from pipelines.cli.options import data_dir_option, open_warehouse
from pipelines.cli.terminal import duration, notice_lines, table
from pipelines.etl.text import moment, visible
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

Row = dict[str, Any]
SPANS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
# In the order shown: the routine comes last.
TITLES = {
    "new_record": "New records",
    "new_leader": "New leaders",
    "revised_result": "Revised results",
    "revised_bounds": "Revised bounds",
    "excluded": "Excluded",
    "restored": "Restored",
    "retired": "Retired",
    "removed": "Removed",
    "renamed": "Renamed",
    "new_result": "New results",
}


def _read_time(text: str) -> datetime:
    if span := re.fullmatch(r"(\d{1,4})([hdw])", text.strip()):
        return datetime.now(UTC) - int(span[1]) * SPANS[span[2]]
    try:
        at = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
        return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text!r} is not a time like 2026-11-24, '2026-11-24 18:00', 12h, 7d or 2w"
        ) from None


@click.command("changes")
@data_dir_option
@click.option(
    "--since",
    type=_read_time,
    metavar="TIME",
    help="A date or time (UTC unless it has a zone), or a span such as 12h, 7d or 2w.",
)
@click.option("--team", metavar="NAME_OR_ID", help="Only this user's changes.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=10,
    show_default=True,
    help="The most changes to list of each kind and source.",
)
def command(data_dir: Path, since: datetime | None, team: str | None, limit: int) -> None:
    """Show what the newest ingest changed, or what has changed since a time."""
    with open_warehouse(data_dir) as connection:
        # A source that could not be read would otherwise pass for a quiet night.
        health = "SELECT source, failures FROM source_health WHERE source <> 'local' ORDER BY 1"
        for source, failures in connection.execute(health).fetchall():
            for line in notice_lines(source, "failure", failures):
                click.echo(line, err=True)
        team_source, user = (None, None) if team is None else _find_team(connection, team)
        since, period = (since, f"since {moment(since)}") if since else _newest(connection)
        whose = f" for {user.name} (user {user.number})" if user else ""
        click.echo(visible(f"Changes {period}{whose}"))
        chosen = {"since": since, "team": user.number if user else None}
        if user:
            lost = rows_as_dicts(connection, statement("changes_lost"), chosen)
            click.echo("\n" + _lost([row for row in lost if row["source"] == team_source]))
        counts = connection.execute(statement("changes_counts"), chosen).fetchall()
        counts = [row for row in counts if team_source in (None, row[1])]
        if not counts:
            click.echo("\nNothing changed.")
        for change, source, count in sorted(counts, key=lambda row: [*TITLES].index(row[0])):
            kind = {"change": change, "source": source, "limit": limit}
            rows = rows_as_dicts(connection, statement("changes_listing"), chosen | kind)
            click.echo(f"\n{TITLES[change]}, {source}: {count:,}\n{_listing(rows)}")
            if count > limit:
                click.echo(f"and {count - limit:,} more; see --limit")


def _find_team(connection: Connection, typed: str) -> tuple[str, Candidate]:
    """The team and its source. SOURCE/ID tells two sources' users of one id apart."""
    rows = connection.execute(statement("changes_teams")).fetchall()
    teams = [Candidate(number, name, names, source) for number, name, names, source in rows]
    team = teams[choose(typed, teams, "team")]
    return team.source, team


def _newest(connection: Connection) -> tuple[datetime, str]:
    """The last instant before the newest publication, and that period in words."""
    query = "SELECT max(published_at) FROM ingests WHERE source <> 'local'"
    [(published_at,)] = connection.execute(query).fetchall()
    if published_at is None:
        raise click.ClickException("no public source has been read yet. Run `kernelrank ingest`.")
    return published_at - timedelta.resolution, f"published at {moment(published_at)}"


def _lost(rows: list[Row]) -> str:
    if not rows:
        return "No record passed to another team."
    headers = ["operation", "stack", "was", "now", "taken by", "cause", "seen"]
    cells = [
        (
            row["operation"],
            row["stack"],
            duration(row["latency_ns"]),
            duration(row["new_latency_ns"]),
            row["taken_by"],
            row["cause"],
            moment(row["seen_at"]),
        )
        for row in rows
    ]
    return f"Lost records: {len(rows):,}\n{table(headers, cells, right=['was', 'now'])}"


def _listing(rows: list[Row]) -> str:
    """Leaves out the columns that say nothing about these rows."""
    cells = [_cells(row) for row in rows]
    headers = [header for header in cells[0] if any(each[header] for each in cells)]
    if len({row["seen_at"] for row in rows}) == 1:
        headers.remove("seen")
    shown = [[each[header] for header in headers] for each in cells]
    return table(headers, shown, right=["latency", "was", "score", "score was"])


def _cells(row: Row) -> dict[str, object]:
    is_revision = row["change"] == "revised_result"
    return {
        "operation": row["operation"],
        "host": row["host"],
        "stack": row["stack"],
        "by": row["implementation"],
        "latency": duration(row["latency_ns"]),
        "was": duration(row["previous_latency_ns"]),
        "held by": row["previous_implementation"],
        "score": row["sol_score"],
        "score was": row["previous_sol_score"] if is_revision else None,
        "id": None if row["host"] else row["external_id"],
        "reason": row["reason"],
        "detail": row["detail"],
        "seen": moment(row["seen_at"]),
    }
