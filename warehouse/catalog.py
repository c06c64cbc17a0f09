"""The warehouse's tables, views and macros, as its SQL files declare and describe them.

A file is named after what it creates, and its opening comment describes that. `-- key: a, b` names
the columns that tell its rows apart. `-- @column text` describes a column, and a folder's
`columns.toml` describes those that the files below it share.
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
LAYERS = ("tables", "staging", "core", "marts")
"""Each reads its own and those before it, except that only staging reads the tables."""
_REFERENCE = re.compile(r"(?<=FROM |JOIN )\w+\b(?!\.)|(?<![.\w])\w+(?=\()")


class Declaration(NamedTuple):
    name: str
    kind: str
    """TABLE, VIEW, MACRO or MACRO TABLE, as COMMENT ON spells them; or QUERY."""
    sql: str
    description: str
    reads: frozenset[str] = frozenset()
    """The relations and functions that it names."""
    folder: str = ""
    is_public: bool = False
    """Whether it is in the schema main, and so in SHOW TABLES and the dictionary."""
    key: tuple[str, ...] = ()
    columns: dict[str, str] = {}  # noqa: RUF012

    @property
    def full_name(self) -> str:
        return f"{'main' if self.is_public else 'internal'}.{self.name}"


def read_declaration(path: Path) -> Declaration:
    text = path.read_text(encoding="utf-8")
    opening = takewhile(lambda line: re.match("-- (?!@|key:)", line), text.splitlines())
    sql = re.sub(r"(?m)^\s*--.*\n", "", text)
    created = re.match(r"CREATE (TABLE|VIEW|MACRO) (internal\.)?\w+(\([^)]*\) AS TABLE)?", sql)
    key = re.search(r"(?m)^-- key: (.*)", text)
    described = re.findall(r"(?m)^\s*-- @(\w+) (.*(?:\n\s*--   .*)*)", text)
    defined = re.findall(r"\b(\w+) AS (?:NOT )?(?:MATERIALIZED )?\(", sql)
    return Declaration(
        name=path.stem,
        kind="QUERY" if not created else "MACRO TABLE" if created[3] else created[1],
        sql=sql,
        description=" ".join(line.removeprefix("-- ") for line in opening),
        reads=frozenset(_REFERENCE.findall(sql)) - {*defined, *[path.stem] * bool(created)},
        folder=path.parent.name,
        is_public=bool(created and not created[2]),
        key=tuple(key[1].split(", ")) if key else (),
        columns=_shared_columns(path.parent)
        | {name: re.sub(r"\n\s*--   ", " ", words) for name, words in described},
    )


@cache
def _shared_columns(folder: Path) -> dict[str, str]:
    own = folder / "columns.toml"
    above = _shared_columns(folder.parent) if SQL_FOLDER in folder.parents else {}
    return above | (tomllib.loads(own.read_text(encoding="utf-8")) if own.exists() else {})


@cache
def declarations(folder: str | Path) -> tuple[Declaration, ...]:
    return tuple(map(read_declaration, sorted((SQL_FOLDER / folder).rglob("*.sql"))))


@cache
def views() -> tuple[Declaration, ...]:
    """The views and macros, each after what it reads. They name that with its schema, since a
    client's search path lacks `internal`."""
    declared = [each for layer in LAYERS for each in declarations(layer)]
    by_name = {each.name: each for each in declared}
    assert len(by_name) == len(declared), "two SQL files have the same name"
    needs = {each.name: sorted(each.reads & by_name.keys()) for each in declared}

    def qualified(view: Declaration) -> Declaration:
        names = {name: by_name[name].full_name for name in needs[view.name]}
        sql = _REFERENCE.sub(lambda found: names.get(found[0], found[0]), view.sql)
        return view._replace(sql=re.sub(r"^(CREATE \w+ )(?=\w+[ (])", r"\1main.", sql))

    in_order = (by_name[name] for name in TopologicalSorter(needs).static_order())
    return tuple(qualified(each) for each in in_order if each.kind != "TABLE")


def views_behind(names: Collection[str], stop_at: Collection[str] = ()) -> set[str]:
    """The views and macros that these read, and what those read in turn, unless in `stop_at`."""
    found: set[str] = set()
    for view in reversed(views()):
        if view.name in names or (view.name in found and view.name not in stop_at):
            found |= view.reads
    return found


@cache
def statement(name: str) -> str:
    """By file name, in whichever job's folder it lies."""
    [path] = (SQL_FOLDER / "statements").rglob(f"{name}.sql")
    return read_declaration(path).sql
