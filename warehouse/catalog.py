"""The warehouse's tables, views and macros, as its SQL files declare and describe them.

A file is named after what it creates. Its opening comment describes that; a comment
`-- @column text` describes a column, and `columns.toml` describes those that many share.
"""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

SQL_FOLDER = Path(__file__).parent / "sql"


class Declaration(NamedTuple):
    name: str
    kind: str
    """TABLE, VIEW, MACRO or MACRO TABLE, as COMMENT ON spells them; or QUERY."""
    sql: str
    description: str
    columns: dict[str, str]


def read_declaration(path: Path) -> Declaration:
    text = path.read_text(encoding="utf-8")
    opening = takewhile(lambda line: re.match("-- (?!@)", line), text.splitlines())
    sql = re.sub(r"(?m)^\s*--.*\n", "", text)
    created = re.match(r"CREATE (TABLE|VIEW|MACRO) \w+(\([^)]*\) AS TABLE)?", sql)
    kind = "QUERY" if not created else "MACRO TABLE" if created[2] else created[1]
    described = re.findall(r"(?m)^\s*-- @(\w+) (.*(?:\n\s*--   .*)*)", text)
    return Declaration(
        name=path.stem,
        kind=kind,
        sql=sql,
        description=" ".join(line.removeprefix("-- ") for line in opening),
        columns={name: re.sub(r"\n\s*--   ", " ", words) for name, words in described},
    )


@cache
def declarations(folder: str | Path) -> tuple[Declaration, ...]:
    """Everything declared below a folder, each after what it reads from."""
    paths = sorted((SQL_FOLDER / folder).rglob("*.sql"))
    by_name = {path.stem: read_declaration(path) for path in paths}
    assert len(by_name) == len(paths), f"two files in sql/{folder} have the same name"
    needs = {
        name: sorted(_names_used(declaration.sql) & by_name.keys() - {name})
        for name, declaration in by_name.items()
    }
    return tuple(by_name[name] for name in TopologicalSorter(needs).static_order())


def _names_used(sql: str) -> set[str]:
    return {a or b for a, b in re.findall(r"\b(?:FROM|JOIN)\s+(\w+)|(\w+)\(", sql)}


def views_read_by(name: str, among: Collection[str]) -> set[str]:
    """Those of `among` that a view reads, itself or by way of views outside them."""
    views = {view.name: view for view in declarations("views")}
    used = _names_used(views[name].sql) & views.keys() - {name}
    return {
        found
        for each in used
        for found in ([each] if each in among else views_read_by(each, among))
    }


@cache
def shared_columns() -> dict[str, str]:
    return tomllib.loads((SQL_FOLDER / "columns.toml").read_text(encoding="utf-8"))


@cache
def statement(name: str) -> str:
    """By file name, in whichever job's folder it lies."""
    [path] = (SQL_FOLDER / "statements").rglob(f"{name}.sql")
    return read_declaration(path).sql
