from collections import Counter
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import click

from pipelines.cli.caveats import print_caveats, print_json
from pipelines.cli.finding import find_team
from pipelines.cli.formats import six_places
from pipelines.cli.options import (
    as_of_option,
    data_dir_option,
    json_option,
    limit_option,
    open_warehouse,
)
from pipelines.cli.terminal import duration, paragraph, rounded, table_of
from warehouse.answers import Row, folder_caveats, source_caveats, team_answer
from warehouse.wording import MOVE_ASSUMPTION, MOVE_GOALS, and_more, counted, day


@click.command("team")
@click.argument("typed", metavar="NAME")
@data_dir_option
@limit_option(5, "The most kernels to list under each heading. JSON has them all.")
@as_of_option
@json_option
def command(typed: str, data_dir: Path, limit: int, as_of: datetime | None, as_json: bool) -> None:
    """Show where a team stands, what it holds and has lost, and where it can gain.

    NAME is any name that the team has had, or its user id. SOURCE/NAME chooses among namesakes.
    """
    with open_warehouse(data_dir, as_of) as connection:
        team = find_team(connection, typed)
        answer = team_answer(connection, team.source, team.number)
        caveats = folder_caveats(connection) + source_caveats(connection, [team.source])
    if as_json:
        named = {"source": team.source, "user_id": team.number, "team": team.name}
        print_json(named | {"names": team.aliases} | answer, caveats)
        return
    print_caveats(caveats)
    click.echo(paragraph(f"{team.name} ({team.source}, user {team.number})"))
    if former := [name for name in team.aliases if name != team.name]:
        click.echo(paragraph(f"Formerly {', '.join(former)}"))
    _print_places(answer["collections"])
    kernels = answer["kernels"]
    _name_kernels([*kernels, *answer["lost"], *answer["moves"]])
    chases = sorted((row for row in kernels if not row["holds_record"]), key=lambda row: row["gap"])
    if any(row["board_rank"] for row in kernels):
        _print("Leads, by score", answer["leads"], _held, limit)
    _print("Records, by latency", answer["records"], _held, limit)
    _print("Lost and not won back, newest first", answer["lost"], _lost, limit)
    _print_moves(answer["moves"], limit)
    _print("Nearest records", chases, _chase, limit)
    in_moves = {row["operation"] for row in answer["moves"]}
    others = [row for row in answer["not_entered"] if row["operation"] not in in_moves]
    if others or not in_moves:
        _print("Kernels not entered" + ", of no collection" * bool(in_moves), others, _bare, limit)


def _print_moves(moves: list[Row], limit: int) -> None:
    if known := [row for row in moves if row["why_unknown"] is None]:
        _print("Next moves, by what each adds to its collection's score", known, _move, limit)
        click.echo(paragraph(MOVE_ASSUMPTION))
    unknown = Counter((r["collection"], r["why_unknown"]) for r in moves if r["why_unknown"])
    for (collection, cause), number in sorted(unknown.items()):
        kernels = counted(number, "kernel")
        click.echo("\n" + paragraph(f"No estimate for {kernels} of {collection}: {cause}."))


def _print(title: str, rows: list[Row], cells: Callable[[Row], Row], limit: int) -> None:
    click.echo(f"\n{title}: {len(rows):,}")
    if rows:
        figures = ["latency", "score", "own", "theirs", "needs", "adds", "place", "gap"]
        listing = table_of(map(cells, rows[:limit]), [*figures, "record"])
        click.echo(listing + and_more(len(rows) - limit, "; see --limit"))


def _print_places(rows: list[Row]) -> None:
    if not rows:
        return
    several_cards = len({row["card"] for row in rows}) > 1
    cells = [
        {
            "collection": row["collection"],
            "gpu": row["card"] if several_cards else None,
            "place": f"{row['place']} of {row['last_place']}" if row["place"] else "none",
            "score": six_places(row["score"]) + (" " if row["is_official"] else "*"),
            "entered": f"{row['kernels_entered']}/{row['kernels']}" if row["kernels"] else None,
            "behind": six_places(row["gap_to_next"]),
            "next": row["next_team"],
            "ahead by": six_places(row["lead_over_chaser"]) if row["place"] == 1 else None,
        }
        for row in rows
    ]
    click.echo("\n" + table_of(cells, ["place", "score", "entered", "behind", "ahead by"]))
    if not all(row["is_official"] for row in rows):
        click.echo("* Not from an official board: counted from the results held here.")
    for row in rows:
        if row["place"] and row["entrants"] > row["last_place"]:
            tied = f"{row['entrants']} teams share the {counted(row['last_place'], 'place')}"
            click.echo(paragraph(f"In {row['collection']}, with ties, {tied}."))


def _name_kernels(rows: list[Row]) -> None:
    """A kernel can have several rankings. On SOL-ExecBench only the card tells them apart."""
    several_cards = len({row["card"] for row in rows}) > 1
    for row in rows:
        where = ", ".join(filter(None, (row["card"], row["stack"], row.get("workload"))))
        is_needed = several_cards or row["source"] != "sol-execbench"
        row["kernel"] = row["operation"] + f" ({where})" * is_needed


def _kernel(row: Row) -> Row:
    return {"kernel": row["kernel"]}


def _held(row: Row) -> Row:
    return _kernel(row) | {
        "latency": rounded(row["latency_ns"]),
        "score": six_places(row["sol_score"]),
        "rivals": "none" if row["entrants"] == 1 else None,
    }


def _lost(row: Row) -> Row:
    """Both figures are those of the day: the title may have changed hands again since."""
    own, theirs = rounded(row["latency_ns"]), rounded(row["new_latency_ns"])
    if row["lost"] == "lead":
        own, theirs = six_places(row["sol_score"]), six_places(row["new_score"])
    elif own == theirs:
        own, theirs = duration(row["latency_ns"]), duration(row["new_latency_ns"])
    return _kernel(row) | {
        "lost": row["lost"] + ", disqualified" * row["is_disqualified"],
        "on": day(row["lost_at"]),
        "own": own,
        "theirs": theirs,
        "to": row["taken_by"],
    }


def _move(row: Row) -> Row:
    return _kernel(row) | {
        "collection": row["collection"],
        "score": six_places(row["sol_score"]) or "none",
        "goal": MOVE_GOALS[row["goal"]],
        "needs": f"{row['speedup']:.3f}×" if row["speedup"] else rounded(row["goal_ns"]),
        "adds": f"+{row['collection_gain']:.6f}",
    }


def _chase(row: Row) -> Row:
    return _kernel(row) | {
        "place": row["place"],
        "record": rounded(row["record_ns"]),
        "gap": f"+{row['gap']:.2%}",
        "held by": row["record_holder"],
    }


def _bare(row: Row) -> Row:
    return {"collection": row["collection"], "kernel": row["operation"]}
