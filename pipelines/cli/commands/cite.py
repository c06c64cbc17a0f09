from pathlib import Path

import click

from pipelines.cli import table_runs
from pipelines.cli.finding import find_run
from pipelines.cli.formats import warn
from pipelines.cli.options import data_dir_option, json_option, open_warehouse
from pipelines.cli.terminal import json_text
from warehouse.analysis.sides import find_side
from warehouse.answers import Row, rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.suggestions import suggestions

_NO_LONGER_COUNTS = "this digest no longer counts. `kernelrank show` says why."


@click.command("cite")
@click.argument("identifier", metavar="ID")
@data_dir_option
@click.option("--utf8", is_flag=True, help="Keep every character, for XeLaTeX or LuaLaTeX.")
@json_option
def command(identifier: str, data_dir: Path, utf8: bool, as_json: bool) -> None:
    """Print a BibTeX entry for one run, a host's timings, an evaluation or a trace.

    ID is whatever `show` takes, a host as `compare` takes it, or the name of an import.
    """
    with open_warehouse(data_dir) as connection:
        citation, warnings = _citation(connection, identifier.strip())
    warn(warnings)
    click.echo(json_text(citation) if as_json else citation["bibtex_utf8" if utf8 else "bibtex"])


def _citation(connection: Connection, typed: str) -> tuple[Row, list[str]]:
    hosts = [name for (name,) in connection.execute(statement("cite_host_names")).fetchall()]
    # A host such as a100 goes before the digest that begins so, but a number is a submission's.
    if typed in hosts and not typed.isdecimal():
        return _of_host(connection, typed), []
    imports = _imports_by_name(connection)
    if typed in imports and not typed.isdecimal():
        return _of_import(connection, typed, imports[typed]), []
    try:
        found = find_run(connection, typed)
    except click.ClickException as error:
        if any(f"{typed}:".startswith((f"{host}:", f"{host}@")) for host in hosts):
            return _of_host(connection, typed), []
        if offer := suggestions(typed, [name for name in (*hosts, *imports) if "@" not in name]):
            message = f"{error.message}\nNor is a host or an import called so{offer}"
            raise click.ClickException(message) from None
        raise
    if not isinstance(found, str):
        return table_runs.citation(connection, found), table_runs.caveats(found)
    [citation] = rows_as_dicts(connection, "FROM citations WHERE run_digest = ?", [found])
    return citation, [] if citation["counts"] else [_NO_LONGER_COUNTS]


def _of_host(connection: Connection, typed: str) -> Row:
    side = find_side(connection, typed, "host")
    named = {"source": side.prefix, "sitting": side.name, "implementation": side.implementation}
    cited = rows_as_dicts(connection, statement("cite_host"), named | {"label": side.label})
    if not cited:
        raise click.ClickException(f"{side.label!r} has no timing that counts")
    return cited[0]


def _imports_by_name(connection: Connection) -> dict[str, Row]:
    """Those that have no runs. An evaluation keeps a bare name that a trace also has."""
    query = (
        "SELECT DISTINCT kind, name FROM imports WHERE kind IN ('eval', 'trace') ORDER BY 1 DESC"
    )
    held = rows_as_dicts(connection, query)
    return {each["name"]: each for each in held} | {"{kind}/{name}".format(**e): e for e in held}


def _of_import(connection: Connection, typed: str, named: Row) -> Row:
    cited = rows_as_dicts(connection, statement("cite_import"), named)
    if not cited:
        raise click.ClickException(f"{typed!r} has no result that could be read")
    return cited[0]
