import re
from collections import Counter
from datetime import datetime
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase

import click

from pipelines.cli.caveats import print_caveats, print_json
from pipelines.cli.formats import six_places
from pipelines.cli.matching import Candidate, choose
from pipelines.cli.options import (
    as_of_option,
    data_dir_option,
    json_option,
    limit_option,
    open_warehouse,
)
from pipelines.cli.terminal import duration, fields, paragraph, role, rounded, table_of, told_apart
from warehouse.analysis.finding.question import usages_of
from warehouse.answers import Row, folder_caveats, rows_as_dicts, source_caveats
from warehouse.catalog import statement
from warehouse.schema import Connection, literal
from warehouse.wording import and_more, moment, visible

_SHOWN_RANKINGS = 12
_LONGEST_ID = 9
_FAILURES = "SELECT DISTINCT caveat FROM source_caveats WHERE kind = 'failure' ORDER BY 1"
_RANKING = (
    "host",
    "gpu",
    "gpu_variant",
    "card",
    "stack",
    "workload",
    "is_current",
    "comparison_key",
)


@click.command("top")
@click.argument("typed", metavar="OPERATION")
@data_dir_option
@limit_option(10, "The most entrants to list in each ranking.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Show every ranking, with earlier stacks, versions and retired timings.",
)
@click.option(
    "--only",
    metavar="WORDS",
    default="",
    help="Only rankings whose heading has these words, such as 'main forward V=4096'.",
)
@as_of_option
@json_option
def command(
    typed: str,
    data_dir: Path,
    limit: int,
    everything: bool,
    only: str,
    as_of: datetime | None,
    as_json: bool,
) -> None:
    """Show who leads an operation, and what there is to beat.

    OPERATION is a name, part of one, or a kernel's id. SOURCE/NAME chooses among namesakes.
    """
    with open_warehouse(data_dir, as_of) as connection:
        operations = rows_as_dicts(connection, statement("top_operations"))
        in_tables = rows_as_dicts(connection, statement("top_table_operations"))
        candidates = [_candidate(each) for each in operations]
        candidates += [Candidate(None, each["operation"], (), each["source"]) for each in in_tables]
        _refuse_unread_kernel(connection, typed, operations)
        hint = _find_hint(connection, typed)
        try:
            position = choose(typed.removesuffix(".py"), candidates, "operation")
        except click.ClickException as error:
            failures = connection.execute(_FAILURES).fetchall()
            lines = [error.message, hint, *(paragraph(caveat) for (caveat,) in failures)]
            raise click.ClickException("\n".join(filter(None, lines))) from None
        if hint:
            click.echo(hint, err=True)
        if (operation := [*operations, *in_tables][position]) in in_tables:
            raise click.ClickException(_pointer(connection, operation, as_of))
        named = {key: operation[key] for key in ("source", "operation")}
        entrants = rows_as_dicts(connection, statement("top_entrants"), named)
        caveats = folder_caveats(connection) + source_caveats(connection, [operation["source"]])
    rankings = [list(rows) for _, rows in groupby(entrants, lambda row: row["comparison_key"])]
    rankings = [rows for rows in rankings if _words(only) <= _words(_heading(rows[0]))]
    if entrants and not rankings:
        raise click.ClickException(f"no ranking of {operation['operation']!r} has {only!r}")
    current = [rows for rows in rankings if rows[0]["is_current"]]
    chosen = current if current and not everything else rankings
    if as_json:
        print_json(operation | {"rankings": [_as_object(r, limit) for r in chosen]}, caveats)
        return
    print_caveats(caveats)
    click.echo(_opening(operation, bool(current), bool(rankings)))
    shown = chosen if everything else chosen[:_SHOWN_RANKINGS]
    for rows in shown:
        listing = (_timings if rows[0]["host"] else _entries)(rows, limit)
        click.echo("\n" + listing + and_more(len(rows) - limit, "; see --limit"))
    if more := len(chosen) - len(shown):
        click.echo(f"\nFurther rankings not shown: {more:,}. See --only and --all.")
    if hidden := len(rankings) - len(chosen):
        click.echo(f"\nEarlier or retired rankings not shown: {hidden:,}. See --all.")


def _candidate(operation: Row) -> Candidate:
    name = operation["operation"]
    stem = name.rpartition("/")[2]
    aliases = [stem, re.sub(r"^\d+_", "", stem), f"{operation['collection'] or ''}/{stem}"]
    return Candidate(operation["kernel_id"], name, aliases, operation["source"])


def _refuse_unread_kernel(connection: Connection, typed: str, operations: list[Row]) -> None:
    """Its id would otherwise be taken for a part of other kernels' names."""
    number = typed.strip().removeprefix("sol-execbench/")
    if not number.isdecimal() or any(str(each["kernel_id"]) == number for each in operations):
        return
    failed = "FROM logged_notices WHERE level = 'failure' AND scope = ?"
    if connection.execute(failed, [f"kernel/{number}"]).fetchall():
        raise click.ClickException(
            f"kernel {number} is listed, but could not be read. `kernelrank status` tells why."
        )


def _find_hint(connection: Connection, typed: str) -> str:
    """For a name that is a whole family's, and else nothing."""
    usages = usages_of(connection, typed)
    lines = "".join(f"\n  kernelrank find {usage}" for usage in usages)
    return lines and f"For the fastest kernel of one shape, in any source:{lines}"


def _pointer(connection: Connection, operation: Row, as_of: datetime | None) -> str:
    """A table has too many rankings to list, so this gives the query for one."""
    [key] = rows_as_dicts(connection, statement("top_table_example"), operation)
    source, name = operation["source"], operation["operation"]
    texts = {"system": key["system"], "operation": name}
    texts |= zip(key["label_names"], key["labels"], strict=False)
    tests = [f"{column} = {literal(text)}" for column, text in texts.items()]
    tests += [f"{column} = {n}" for column, n in zip(key["size_names"], key["sizes"], strict=False)]
    view = f"{source}_runs" + (f"_as_of('{as_of.isoformat()}')" if as_of else "")
    return (
        f"{source} has a ranking of {name} for each system and shape, which top does not list. "
        "For one of them, give `kernelrank sql` a query such as:\n"
        f"  SELECT rank, latency_ns, external_id FROM {view}\n"
        f"  WHERE {visible(' AND '.join(tests))}\n"
        "  ORDER BY rank"
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w/=.-]+", text.casefold().replace('":', "=")))


def _as_object(rows: list[Row], limit: int) -> Row:
    ranking = {key: rows[0][key] for key in _RANKING}
    return ranking | {"entrants": len(rows), "rows": rows[:limit]}


def _opening(operation: Row, has_current: bool, has_any: bool) -> str:
    has_id = operation["kernel_id"] is not None
    number = f"kernel {operation['kernel_id']}" if has_id else None
    place = operation["collection"] or operation["source"]
    about = ", ".join(filter(None, (number, place, operation["family"])))
    title = paragraph(f"{operation['operation']} ({about})")
    if has_current:
        return title
    if not (operation["is_listed"] or has_any):
        return (
            f"{title}\n\nNo longer listed. Its history is in `all_runs` and `record_progression`."
        )
    guides = f"\n{fields(_guides(operation))}" if has_id else ""
    return f"{title}\n\nNo current result counts.{guides}"


def _guides(row: Row) -> list[tuple[str, object]]:
    if row["kernel_id"] is None and row["baseline_ns"] is None:
        return []
    return [
        ("Baseline", duration(row["baseline_ns"]) or "not published"),
        ("Bound", duration(row["bound_ns"]) or "not published"),
    ]


def _heading(row: Row) -> str:
    if row["host"]:
        parts, age = [row["host"], row["card"], row["workload"]], " (retired)"
    else:
        parts = [row["card"], row["stack"] and f"stack {row['stack']}", row["workload"]]
        age = " (an earlier stack or definition)"
    return ", ".join(filter(None, parts)) + ("" if row["is_current"] else age)


def _entries(rows: list[Row], limit: int) -> str:
    first = rows[0]
    record = f"{duration(first['latency_ns'])} by {first['implementation']}"
    record += ", the only entrant" * (len(rows) == 1)
    names = Counter(row["implementation"] for row in rows)
    has_short_ids = all(len(str(row["user_id"])) <= _LONGEST_ID for row in rows)
    leader = min((r for r in rows if r["board_rank"]), key=lambda r: r["board_rank"], default=None)
    summary = [
        ("Ranking", _heading(first)),
        ("Record", f"{record}, {moment(first['record_at'])}"),
        ("Top score", leader and f"{leader['board_score']} by {leader['implementation']}"),
        *_guides(first),
    ]
    cells = [
        {
            "place": row["place"],
            "team": row["implementation"],
            "id": row["user_id"] if has_short_ids or names[row["implementation"]] > 1 else None,
            "role": role(row),
            "latency": duration(row["latency_ns"]),
            "behind": duration(row["behind_ns"] or None),
            "gap": _gap(row),
            "board": row["board_rank"],
            "score": six_places(row["board_score"] if row["board_rank"] else row["sol_score"]),
            "flags": row["flags"],
        }
        for row in rows[:limit]
    ]
    figures = ["place", "id", "latency", "behind", "gap", "board", "score"]
    return f"{fields(summary)}\n\n{_flagged_table(cells, figures)}"


def _timings(rows: list[Row], limit: int) -> str:
    shown = rows[:limit]
    cells = [
        {
            "place": row["place"],
            "tier": row["tier"],
            "implementation": row["implementation"],
            "latency": latency,
            "± 95%": _width(row["latency_ns"], row["ci95_high_ns"]),
            "spread": _width(row["spread_low_ns"], row["spread_high_ns"]),
            "gap": _gap(row),
            "memory": row["peak_memory_mb"] and f"{row['peak_memory_mb']:,.0f} MB",
            "flags": row["flags"],
        }
        for row, latency in zip(shown, told_apart([r["latency_ns"] for r in shown]), strict=True)
    ]
    figures = ["place", "tier", "latency", "± 95%", "spread", "gap", "memory"]
    return f"{paragraph(_heading(rows[0]))}\n{_flagged_table(cells, figures)}"


def _width(low_ns: int | None, high_ns: int | None) -> str:
    """Ends that are equal come of a single trial or of rounding, and measure no spread."""
    return "" if low_ns is None or high_ns is None else rounded(high_ns - low_ns or None)


def _flagged_table(cells: list[Row], figures: list[str]) -> str:
    """Flags are footnotes, since their names would take the room of the figures."""
    flags = dict.fromkeys(flag for row in cells for flag in row["flags"])
    marks = dict(zip(flags, ascii_lowercase, strict=False))
    rows = (row | {"flags": "".join(sorted(marks[f] for f in row["flags"]))} for row in cells)
    legend = paragraph(", ".join(f"{mark}={flag}" for flag, mark in marks.items()))
    return f"{table_of(rows, figures)}\n{legend}".rstrip()


def _gap(row: Row) -> str:
    return f"+{row['gap']:.2%}" if row["behind_ns"] else ""
