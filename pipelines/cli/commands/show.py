import json
import re
from pathlib import Path
from typing import Any

import click

from pipelines.cli.options import data_dir_option, open_warehouse
from pipelines.cli.terminal import duration, fields, table
from pipelines.etl.text import moment
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection

SHOWN_CANDIDATES = 30
Row = dict[str, Any]


@click.command("show")
@click.argument("identifier", metavar="ID")
@data_dir_option
@click.option("--json", "as_json", is_flag=True, help="Print the manifests instead.")
def command(identifier: str, data_dir: Path, as_json: bool) -> None:
    """Show one run, by external id or by a prefix of its digest (an old one too)."""
    with open_warehouse(data_dir) as connection:
        record = _find(connection, identifier.strip())
        run = _manifest(connection, record["run_digest"])
        protocol = _manifest(connection, run["spec"]["protocolDigest"])
        environment = _manifest(connection, run["spec"]["environmentDigest"])
        if as_json:
            manifests = {"run": run, "protocol": protocol, "environment": environment}
            click.echo(json.dumps(manifests, indent=2))
            return
        [row] = rows_as_dicts(connection, statement("show_run"), {"version": record["version"]})
        inputs = rows_as_dicts(connection, statement("show_inputs"), [row["workload_digest"]])
    click.echo(fields(_lines(row, inputs, protocol, environment)))


def _find(connection: Connection, identifier: str) -> Row:
    digits = re.fullmatch("(?:sha256:)?([0-9a-f]+)", identifier.lower())
    found = rows_as_dicts(
        connection,
        statement("find_runs"),
        {
            "id": f"submission/{identifier}" if identifier.isdecimal() else identifier,
            "prefix": f"sha256:{digits[1]}" if digits else None,
        },
    )
    if not found:
        raise click.ClickException(f"no run has the id or digest {identifier!r}")
    # A result that counts is what an id means, though it may have replaced others.
    counting = [row for row in found if row["is_named"] and row["reason"] is None]
    if len(found) > 1 and not (len(counting) == 1 and not digits):
        raise click.ClickException(_candidates(identifier, found))
    [record] = found if len(found) == 1 else counting
    if record["run_digest"] is None:
        raise click.ClickException(
            f"{identifier!r} is excluded as {record['reason']}: {record['detail']!r}"
        )
    return record


def _candidates(identifier: str, found: list[Row]) -> str:
    rows = [
        ((r["run_digest"] or "")[7:19], r["external_id"], r["operation"], r["place"], r["reason"])
        for r in found[:SHOWN_CANDIDATES]
    ]
    listing = table(["digest", "external id", "operation", "host or stack", "excluded"], rows)
    more = f"\nand {len(found) - len(rows):,} more" if len(found) > len(rows) else ""
    return f"{identifier!r} fits {len(found):,} records. Name one by its digest:\n{listing}{more}"


def _manifest(connection: Connection, digest: str) -> Any:
    [(text,)] = connection.execute(
        "SELECT manifest FROM manifests WHERE digest = ?", [digest]
    ).fetchall()
    return json.loads(text)


def _lines(
    row: Row, inputs: list[Row], protocol: Any, environment: Any
) -> list[tuple[str, object]]:
    return [
        ("Run", f"{row['operation']} · {row['implementation']}"),
        ("Id", row["external_id"]),
        ("Status", _status(row)),
        ("Latency", _latency(row)),
        ("Rank", _rank(row)),
        ("Score", _score(row)),
        ("Flags", ", ".join(row["flags"])),
        ("Workload", f"{row['workloads']} cases of" if row["workloads"] > 1 else "one case of"),
        *((" ", f"{each['name']}: {each['dtype']}[{', '.join(each['sizes'])}]") for each in inputs),
        ("Problem", row["problem_uri"]),
        ("Protocol", protocol["metadata"]["title"]),
        (" ", protocol["spec"]["comparability"]["notes"]),
        ("Environment", environment["metadata"]["title"]),
        (" ", "{product}, {architecture}".format_map(environment["spec"]["hardware"])),
        ("Measured", moment(row["measured_at"])),
        ("Source", f"{row['source_title']}, by {row['publisher']} {row['url']}".strip()),
        ("Licence", row["licence"]),
        ("Digest", row["run_digest"]),
        ("Key", row["comparison_key"]),
    ]


def _status(row: Row) -> str | None:
    notes = []
    if row["newest_digest"] is None:
        notes.append("removed")
    elif row["newest_digest"] != row["run_digest"]:
        notes.append(f"an old digest; the result is now {row['newest_digest']}")
    if row["reason"]:
        notes.append(f"excluded as {row['reason']}: {row['detail']}")
    return "; ".join(notes)


def _latency(row: Row) -> str:
    latency = duration(row["latency_ns"])
    if row["ci95_low_ns"] is not None:
        interval = f"{duration(row['ci95_low_ns'])} to {duration(row['ci95_high_ns'])}"
        return f"{latency} (95% interval {interval}, {row['samples']} trials)"
    mean = "geometric mean over the workloads; " if row["workloads"] > 1 else ""
    if row["statistic"] != "mean":
        mean = f"{row['statistic']}; "
    return f"{latency} ({mean}the source gives no interval)"


def _rank(row: Row) -> str | None:
    if row["rank"] is None:
        return None
    place = f"{row['rank']} of {row['group_size']} (tier {row['tier']})"
    if row["rank"] == 1:
        return f"{place}, first place"
    behind = duration(row["latency_ns"] - row["best_ns"])
    gap = row["latency_ns"] / row["best_ns"] - 1
    return f"{place}, {behind} ({gap:.2%}) behind first place at {duration(row['best_ns'])}"


def _score(row: Row) -> str | None:
    if row["sol_score"] is None:
        return None
    board = f", rank {row['board_rank']} on NVIDIA's board" if row["board_rank"] else ""
    return f"{row['sol_score']}{board}"
