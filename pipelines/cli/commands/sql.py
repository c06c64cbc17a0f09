import csv
import json
import shutil
import sys
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import plain, table
from warehouse.schema import Connection, use_as_client
from warehouse.spreadsheet import as_spreadsheet_text
from warehouse.wording import visible

MOST_FITTED_ROWS = 1000


@click.command("sql")
@click.argument("query")
@data_dir_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
@json_option
def command(query: str, data_dir: Path, form: str, as_json: bool) -> None:
    """Run a read-only SQL query. With - as QUERY, read it from standard input."""
    form = "json" if as_json else form
    try:
        query = sys.stdin.read() if query == "-" else query
        query.encode()
    except UnicodeError:
        raise click.UsageError("the query is not UTF-8 text") from None
    with open_warehouse(data_dir) as connection:
        if not connection.extract_statements(query):
            raise click.UsageError("the query is empty")
        use_as_client(connection)
        connection.execute(query)
        names = [column[0] for column in connection.description]
        {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](
            names, _rows(connection)
        )


def _rows(connection: Connection) -> Iterator[tuple[Any, ...]]:
    while rows := connection.fetchmany(10_000):
        yield from rows


def _print_table(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    held = list(rows)
    numeric = [
        name
        for name, *values in zip(names, *held, strict=True)
        if any(isinstance(value, int | float | Decimal) for value in values)
    ]
    # In a pipe or a long answer a row stays on one line, for the program that reads it.
    is_long = len(held) > MOST_FITTED_ROWS
    width = sys.maxsize if is_long else shutil.get_terminal_size((sys.maxsize, 0)).columns
    click.echo(table(names, [[_flat(value) for value in row] for row in held], numeric, width))


def _print_csv(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    def cell(value: Any) -> Any:
        if not isinstance(flat := _flat(value), str):
            return flat
        return as_spreadsheet_text(visible(flat) if sys.stdout.isatty() else flat)

    writer = csv.writer(sys.stdout)
    writer.writerow(map(cell, names))
    writer.writerows(map(cell, row) for row in rows)


def _print_json(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    if repeated := {name for name in names if names.count(name) > 1}:
        raise click.UsageError(f"two columns are called {min(repeated)!r}; rename one with AS")
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        line = json.dumps(plain(dict(zip(names, row, strict=True))))
        sys.stdout.write(("," if number else "") + "\n" + line)
    sys.stdout.write("\n]\n")


def _flat(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return json.dumps(plain(value), ensure_ascii=False)
    return value
