"""Search ever more widely around a shape, and say where each result comes from."""

import math
from collections.abc import Iterable
from dataclasses import fields

from warehouse.analysis.finding import notes
from warehouse.analysis.finding.found import Contest, Found, Result
from warehouse.analysis.finding.question import read_shape, read_type
from warehouse.answers import Row, folder_caveats, rows_as_dicts
from warehouse.catalog import statement
from warehouse.errors import BadArgument, WarehouseError
from warehouse.schema import Connection
from warehouse.wording import visible

LIMIT = 15
_SLACK = 2.001
"""How many times farther than the nearest shape another may be: twice, whatever the rounding."""
_RADII = (2.5, 12.0, 150.0, 2e4, math.inf)
"""How many times off the shapes of each search may be."""
_SWEPT = ("seq", "tokens")
"""What a series runs through, in the families where a window or a routing can lessen the work."""


def find(
    connection: Connection,
    family: str,
    sizes: Iterable[str],
    gpu: str | None,
    dtype: str | None,
    all_versions: bool,
    limit: int,
) -> Found:
    """`dtype` is in the vocabulary's spelling, if it has one."""
    if limit < 1:
        raise BadArgument(f"the limit must be at least 1, and not {limit}")
    family, shape = read_shape(connection, family, sizes)
    dtype = None if dtype is None else read_type(connection, dtype)
    about = {"family": family, "sizes": [*shape.values()]}
    contests = [Contest(**c) for c in rows_as_dicts(connection, statement("find_contests"), about)]
    cards = None if gpu is None else _cards(connection, family, gpu)
    asked = {"family": family, "cards": cards, "dtype": dtype, "all_versions": all_versions}
    rows = _search(connection, asked | {"limit": limit}, [*shape.values()])
    found = Found(
        family=family,
        shape=shape,
        cards=cards,
        dtype=dtype,
        results=_results(connection, [row for row in rows if row["place"]], list(shape)),
        results_found=rows[0]["found"],
        impossible_left_out=rows[0]["left_out"],
        contests=[each for each in contests if cards is None or each.card in cards],
        caveats=folder_caveats(connection),
        warnings=[],
    )
    if not found.results:
        found.warnings.append(notes.why_none(found, _choices(connection, family)))
    elif cards is None:
        found.warnings.extend(
            notes.other_cards(found, rows[0]["cards"], _choices(connection, family))
        )
    found.warnings.extend(notes.warnings(found))
    found.warnings.extend(notes.more_shapes(connection, family))
    return found


def _choices(connection: Connection, family: str) -> list[Row]:
    return rows_as_dicts(connection, statement("find_choices"), {"family": family})


def _cards(connection: Connection, family: str, typed: str) -> list[str]:
    if named := rows_as_dicts(connection, statement("find_cards"), {"typed": typed}):
        return [row["card"] for row in named]
    known = sorted({row["card"] for row in _choices(connection, family) if row["card"]})
    listed = "".join(f"\n  {visible(card)}" for card in known)
    advice = [*notes.more_shapes(connection, family)] + [f"Name one of:{listed}"] * bool(known)
    raise WarehouseError(" ".join([f"no result is on a card called {typed!r}.", *advice]))


def _search(connection: Connection, asked: Row, sizes: list[int | None]) -> list[Row]:
    """A narrow search reads few rows, and nearly always suffices."""
    asked = asked | {"is_whole": None not in sizes, "sizes": sizes, "slack": _SLACK}
    reach = math.inf
    for radius in _RADII:
        within = {"within": min(radius, reach)}
        rows = rows_as_dicts(connection, statement("find_fastest"), asked | within)
        if rows[0]["is_settled"]:
            break
        reach = rows[0]["reach"] or math.inf
    return rows


def _results(connection: Connection, rows: list[Row], names: list[str]) -> list[Result]:
    if in_blocks := [row for row in rows if row["block"] is not None]:
        names_of_key = ["block", *(f"size_{n}" for n in range(1, 8))]
        keys = [{name: row[name] for name in names_of_key} for row in in_blocks]
        _add_origins(connection, in_blocks, "find_block_origins", {"results": keys})
        for swept in (n for n, name in enumerate(names, start=1) if name in _SWEPT):
            _add_origins(connection, in_blocks, "find_doubts", {"results": keys, "swept": swept})
    if runs := [row for row in rows if row["block"] is None]:
        digests = [row["run_digest"] for row in runs]
        _add_origins(connection, runs, "find_run_origins", {"digests": digests})
    for row in rows:
        row.setdefault("is_doubtful", False)
        row["shape"] = {name: row[f"size_{n}"] for n, name in enumerate(names, start=1)}
    # Only the results that are shown are tested for doubt, so they trade places among themselves.
    trusted_first = sorted(rows, key=lambda row: (not row["is_exact"], row["is_doubtful"]))
    placed = (row | {"place": at["place"]} for row, at in zip(trusted_first, rows, strict=True))
    return [Result(*(row[field.name] for field in fields(Result))) for row in placed]


def _add_origins(connection: Connection, rows: list[Row], name: str, keys: Row) -> None:
    for row, origin in zip(rows, rows_as_dicts(connection, statement(name), keys), strict=True):
        row.update(origin)
