from itertools import groupby
from pathlib import Path
from typing import Any

import click

from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text, paragraph, table_of
from warehouse.answers import rows_as_dicts
from warehouse.wording import counted

# Of an imported host's sittings, which can be thousands, only the newest.
_SIDES = """
    SELECT * EXCLUDE (host) FROM comparable_sides
    WHERE (name <> host) IS NOT TRUE OR newest_of IS NOT NULL
    ORDER BY kind <> 'host', kind, source, retired, name
"""


@click.command("hosts")
@data_dir_option
@json_option
def command(data_dir: Path, as_json: bool) -> None:
    """List what `compare` can take: hosts, their implementations, evaluations and traces."""
    with open_warehouse(data_dir) as connection:
        sides = rows_as_dicts(connection, _SIDES)
    if as_json:
        click.echo(json_text(sides))
        return
    for (kind, source), rows in groupby(sides, lambda row: (row["kind"], row["source"])):
        click.echo(_section(kind, source, list(rows)) + "\n")
    usage = "Give `kernelrank compare` two names, each alone or as NAME:IMPLEMENTATION."
    click.echo(usage if sides else "No timings have been ingested or imported.")


def _section(kind: str, source: str, rows: list[dict[str, Any]]) -> str:
    """Many hosts have the same long list of implementations, so each list is a footnote."""
    lists = dict.fromkeys(", ".join(row["implementations"]) for row in rows)
    numbers = {names: f"[{number}]" for number, names in enumerate(lists, start=1)}
    cells = (
        {
            kind: row["side"],
            "gpu": ", ".join(row["gpus"]),
            "results": f"{row['results']:,}",
            "has": numbers[", ".join(row["implementations"])],
            "retired": "yes" if row["retired"] else None,
        }
        for row in rows
    )
    notes = (paragraph(f"{number} {names}") for names, number in numbers.items())
    histories = (
        paragraph(
            f"{source}/{row['newest_of']} has {counted(row['sittings'], 'sitting')}, and stands "
            f"for {row['side']}. Name another as {source}/{row['newest_of']}@COMMIT."
        )
        for row in rows
        if row["newest_of"]
    )
    return "\n".join(
        [f"{kind.capitalize()}s of {source}", table_of(cells, ["results"]), *notes, *histories]
    )
