import re
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from pipelines.cli.matching import Candidate, choose
from pipelines.cli.options import data_dir_option, open_warehouse
from pipelines.cli.terminal import duration, fields, table
from pipelines.etl.text import moment, visible
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement

Row = dict[str, Any]


@click.command("top")
@click.argument("typed", metavar="OPERATION")
@data_dir_option
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The most entrants to list in each ranking.",
)
@click.option(
    "--all", "everything", is_flag=True, help="Add earlier stacks, versions and retired timings."
)
def command(typed: str, data_dir: Path, limit: int, everything: bool) -> None:
    """Show who leads an operation, and what there is to beat.

    OPERATION is a name, part of one, or a kernel's id. SOURCE/NAME chooses among namesakes.
    """
    with open_warehouse(data_dir) as connection:
        operations = rows_as_dicts(connection, statement("top_operations"))
        candidates = [_candidate(each) for each in operations]
        operation = operations[choose(typed.removesuffix(".py"), candidates, "operation")]
        named = {key: operation[key] for key in ("source", "operation")}
        entrants = rows_as_dicts(connection, statement("top_entrants"), named)
    contests = [list(rows) for _, rows in groupby(entrants, lambda row: row["comparison_key"])]
    current = [rows for rows in contests if rows[0]["is_current"]]
    has_id = operation["kernel_id"] is not None
    number = f"kernel {operation['kernel_id']}" if has_id else None
    about = ", ".join(filter(None, (number, operation["collection"], operation["family"])))
    click.echo(visible(f"{operation['operation']} ({about})"))
    if not current:
        click.echo("\nNo current result counts.")
        if has_id:
            click.echo(fields(_guides(operation)))
    shown = current if current and not everything else contests
    for rows in shown:
        click.echo("\n" + (_timings if rows[0]["host"] else _entries)(rows, limit))
        if len(rows) > limit:
            click.echo(f"and {len(rows) - limit:,} more; see --limit")
    if hidden := len(contests) - len(shown):
        click.echo(f"\nEarlier or retired rankings not shown: {hidden}. See --all.")


def _candidate(operation: Row) -> Candidate:
    name = operation["operation"]
    stem = name.rpartition("/")[2]
    aliases = [stem, re.sub(r"^\d+_", "", stem), f"{operation['collection'] or ''}/{stem}"]
    return Candidate(operation["kernel_id"], name, aliases, operation["source"])


def _guides(row: Row) -> list[tuple[str, object]]:
    return [
        ("Baseline", duration(row["baseline_ns"]) or "not published"),
        ("Bound", duration(row["bound_ns"]) or "not published"),
    ]


def _entries(rows: list[Row], limit: int) -> str:
    first = rows[0]
    age = "" if first["is_current"] else " (an earlier stack or definition)"
    stack = f", stack {first['stack']}" if first["stack"] else ""
    record = f"{duration(first['latency_ns'])} by {first['implementation']}"
    leader = min((r for r in rows if r["board_rank"]), key=lambda r: r["board_rank"], default=None)
    summary = [
        ("Ranking", f"{first['gpu']}{stack}{age}"),
        ("Record", f"{record}, {moment(first['measured_at'])}"),
        ("Top score", leader and f"{leader['board_score']} by {leader['implementation']}"),
        *_guides(first),
    ]
    headers = ["place", "team", "id", "latency", "behind", "gap", "board", "score", "flags"]
    cells = [
        (
            row["place"],
            row["implementation"],
            row["user_id"],
            duration(row["latency_ns"]),
            *_gap(row),
            row["board_rank"],
            _score(row["board_score"] if row["board_rank"] else row["sol_score"]),
            ", ".join(row["flags"]),
        )
        for row in rows[:limit]
    ]
    return f"{fields(summary)}\n\n{table(headers, cells, right=['place', *headers[2:-1]])}"


def _timings(rows: list[Row], limit: int) -> str:
    first = rows[0]
    version = first["workload_digest"].removeprefix("sha256:")[:12]
    age = "" if first["is_current"] else " (retired)"
    headers = ["place", "tier", "implementation", "latency", "95% interval", "behind", "gap"]
    cells = [
        (
            row["place"],
            row["tier"],
            row["implementation"],
            duration(row["latency_ns"]),
            " to ".join(filter(None, map(duration, (row["ci95_low_ns"], row["ci95_high_ns"])))),
            *_gap(row),
            ", ".join(row["flags"]),
        )
        for row in rows[:limit]
    ]
    title = visible(f"{first['host']}, {first['gpu']}, problem version {version}{age}")
    right = [header for header in headers if header != "implementation"]
    return f"{title}\n{table([*headers, 'flags'], cells, right)}"


def _gap(row: Row) -> tuple[str, str]:
    return (duration(row["behind_ns"]), f"+{row['gap']:.2%}") if row["behind_ns"] else ("", "")


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.6f}"
