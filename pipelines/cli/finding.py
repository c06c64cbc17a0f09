"""Find the run or the team that an id or a name means."""

import re
from functools import partial
from typing import Any

import click

from pipelines.cli.matching import Candidate, choose
from pipelines.cli.table_finding import TableRun, find_table_run, table_sources
from pipelines.cli.terminal import table
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.suggestions import suggestions
from warehouse.wording import and_more

SHOWN_CANDIDATES = 30
# Digests are printed with 12 characters, which may all be digits. Fewer are a submission's number.
_NUMBER = re.compile(r"[0-9]{1,11}")


def all_teams(connection: Connection) -> list[Candidate]:
    return [Candidate(*row) for row in connection.execute(statement("team_names")).fetchall()]


def find_team(connection: Connection, typed: str) -> Candidate:
    teams = all_teams(connection)
    return teams[choose(typed, teams, "team")]


def find_run(connection: Connection, typed: str) -> str | TableRun:
    """Its digest, from an external id, a submission's number, a manifest's name or a prefix. A
    result of a table has no stored digest, and is found by its id alone."""
    typed = typed.strip()
    is_number = _NUMBER.fullmatch(typed)
    digits = not is_number and re.fullmatch("(?:sha256:|kernelrank:)?([0-9a-f]+)", typed.lower())
    sought = {
        "id": f"submission/{typed}" if typed.isdecimal() else typed,
        "prefix": f"sha256:{digits[1]}" if digits else None,
    }
    find = partial(rows_as_dicts, connection, statement("find_runs"))
    found = find(sought | {"name": None}) or find(sought | {"name": typed})
    if not found and (table_run := find_table_run(connection, typed)):
        return table_run
    if not found and is_number:
        raise click.ClickException(
            f"no submission has the number {typed}. For a digest, write sha256:{typed}."
        )
    if not found:
        ids = [] if digits else connection.execute(statement("similar_run_ids"), [typed]).fetchall()
        offer = suggestions(typed, [each for (each,) in ids])
        hints = "".join(
            f"\nThe digests and names of {source}'s results are not stored. Give the id, which a "
            "citation has under howpublished."
            for source in table_sources(connection)
            if digits or typed.startswith(source)
        )
        raise click.ClickException(f"no run has the id, name or digest {typed!r}{offer}{hints}")
    # A result that counts is what an id means, though it may have replaced others.
    named = [row for row in found if row["is_named"]]
    meant = [row for row in named if row["counts"]] or named or found
    if len({row["run_digest"] for row in meant}) > 1:
        raise click.ClickException(_candidates(typed, meant))
    record = meant[0]
    if record["run_digest"] is None:
        raise click.ClickException(
            f"{typed!r} is excluded as {record['reason']}: {record['detail']!r}"
        )
    return str(record["run_digest"])


def _candidates(typed: str, found: list[dict[str, Any]]) -> str:
    rows = [
        ((r["run_digest"] or "")[7:19], r["external_id"], r["operation"], r["place"], r["reason"])
        for r in found[:SHOWN_CANDIDATES]
    ]
    listing = table(["digest", "external id", "operation", "host or stack", "excluded"], rows)
    more = and_more(len(found) - len(rows))
    return f"{typed!r} fits {len(found):,} records. Name one by its digest:\n{listing}{more}"
