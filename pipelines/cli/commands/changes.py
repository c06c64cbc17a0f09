from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import click

from pipelines.cli.caveats import print_caveats, print_json
from pipelines.cli.finding import find_team
from pipelines.cli.matching import Candidate
from pipelines.cli.options import data_dir_option, json_option, open_warehouse, read_time
from pipelines.cli.terminal import duration, notice_lines, paragraph, role, table_of
from warehouse.answers import Row, folder_caveats, rows_as_dicts, source_caveats
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.wording import and_more, moment

_SHOWN = 10
_SOURCES_OF_FILES = "SELECT DISTINCT source FROM file_versions"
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
    "changed_file": "Changed files",
    "pruned_file": "Pruned files",
    "restored_file": "Restored files",
    "reread_file": "Files read anew",
    "new_file": "New files",
    "new_result": "New results",
}


@click.command("changes")
@data_dir_option
@click.option(
    "--since",
    type=read_time,
    metavar="TIME",
    help="A date or time (UTC unless it has a zone), or a span such as 12h, 7d or 2w.",
)
@click.option("--team", metavar="NAME_OR_ID", help="Only this user's changes.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    help=f"The most changes to list of each kind and source.  [default: {_SHOWN}; in JSON, all]",
)
@json_option
def command(
    data_dir: Path, since: datetime | None, team: str | None, limit: int | None, as_json: bool
) -> None:
    """Show what the newest ingest changed, or what has changed since a time."""
    with open_warehouse(data_dir) as connection:
        # A source that could not be read would otherwise pass for a quiet night.
        health = (
            "SELECT source, failures FROM source_health "
            "WHERE source <> 'local' AND failures <> [] ORDER BY 1"
        )
        failures = dict(connection.execute(health).fetchall())
        for source, causes in failures.items():
            for line in notice_lines(source, "failure", causes):
                click.echo(line, err=True)
        user = None if team is None else find_team(connection, team)
        since, period = (since, f"since {moment(since)}") if since else _newest(connection)
        answer = _answer(connection, since, user, limit or (None if as_json else _SHOWN))
        of_files = {row[0] for row in connection.execute(_SOURCES_OF_FILES).fetchall()}
        concerned = [user.source] if user else [row["source"] for row in answer["counts"]]
        caveats = folder_caveats(connection)
        caveats += source_caveats(connection, concerned, with_failures=False)
        caveats += [
            f"Changes may be missing: the newest ingest of {source} failed." for source in failures
        ]
    if as_json:
        print_json(answer, caveats)
        return
    print_caveats(caveats)
    click.echo("\n\n".join(_sections(answer, period, of_files)))


def _answer(
    connection: Connection, since: datetime, user: Candidate | None, limit: int | None
) -> Row:
    chosen = {"since": since, "team": user and user.number, "source": user and user.source}
    changes = rows_as_dicts(connection, statement("changes_listing"), chosen | {"limit": limit})
    changes.sort(key=lambda row: [*TITLES].index(row["change"]))
    counts = {(row["change"], row["source"]): row.pop("of_its_kind") for row in changes}
    return {
        "since": since,
        "team": user and {"source": user.source, "user_id": user.number, "username": user.name},
        "counts": [{"change": c, "source": s, "changes": n} for (c, s), n in counts.items()],
        "changes": changes,
        "lost_records": user and rows_as_dicts(connection, statement("changes_lost"), chosen),
    }


def _sections(answer: Row, period: str, of_files: set[str]) -> Iterator[str]:
    team = answer["team"]
    whose = "\n" + paragraph("for {username} (user {user_id})".format_map(team)) if team else ""
    yield f"Changes {period}{whose}"
    if team:
        yield _lost(answer["lost_records"])
    if not answer["counts"]:
        yield "Nothing changed."
    kinds = groupby(answer["changes"], key=itemgetter("change", "source"))
    for ((change, source), group), counted in zip(kinds, answer["counts"], strict=True):
        cells = _file_cells if source in of_files else _cells
        rows, count = [cells(row) for row in _without_plain_cards(group)], counted["changes"]
        more = and_more(count - len(rows), "; see --limit")
        yield f"{TITLES[change]}, {source}: {count:,}\n{_listing(rows)}{more}"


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
    cells = [
        {
            "operation": row["operation"],
            "workload": row["workload"],
            "gpu": row["card"],
            "stack": row["stack"],
            "was": duration(row["latency_ns"]),
            "now": duration(row["new_latency_ns"]),
            "taken by": row["taken_by"],
            "cause": row["cause"],
            "seen": moment(row["seen_at"]),
        }
        for row in _without_plain_cards(rows)
    ]
    return f"Lost records: {len(rows):,}\n{_listing(cells)}"


def _without_plain_cards(listed: Iterable[Row]) -> list[Row]:
    """A host tells the card, as SOL-ExecBench does, unless these rows show it with several."""
    rows = list(listed)
    places = {(row.get("host"), row["card"]) for row in rows}
    is_told = all(row.get("host") or row["source"] == "sol-execbench" for row in rows)
    is_plain = is_told and len(places) == len({host for host, _ in places})
    return [row | {"card": None} for row in rows] if is_plain else rows


def _listing(cells: list[Row]) -> str:
    if len({each["seen"] for each in cells}) == 1:
        cells = [each | {"seen": None} for each in cells]
    return table_of(cells, right=["latency", "was", "now", "score", "score was"])


def _file_cells(row: Row) -> Row:
    return {"file": row["external_id"], "detail": row["detail"], "seen": moment(row["seen_at"])}


def _cells(row: Row) -> Row:
    is_rescored = row["change"] in ("revised_result", "new_leader")
    return {
        "operation": row["operation"],
        "workload": row["workload"],
        "host": row["host"],
        "gpu": row["card"],
        "stack": row["stack"],
        "by": row["implementation"],
        "role": role(row),
        "latency": duration(row["latency_ns"]),
        "was": None if row["change"] == "new_leader" else duration(row["previous_latency_ns"]),
        "held by": row["previous_implementation"],
        "score": row["sol_score"],
        "score was": row["previous_sol_score"] if is_rescored else None,
        "id": None if row["host"] else row["external_id"],
        "reason": row["reason"],
        "detail": row["detail"],
        "seen": moment(row["seen_at"]),
    }
