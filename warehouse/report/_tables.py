"""Query results in the forms that a page holds them in. static/data.js reads them back."""

import base64
import gzip
from collections.abc import Sequence
from typing import Any

import orjson


def by_column(columns: list[str], rows: list[tuple[Any, ...]]) -> dict[str, object]:
    values = zip(*rows, strict=True) if rows else [()] * len(columns)
    return {name: _without_repeats(each) for name, each in zip(columns, values, strict=True)}


def _without_repeats(values: Sequence[Any]) -> object:
    """Values that repeat much are held once, and referred to by their position."""
    if list in map(type, values):
        return values
    distinct = dict.fromkeys(values)
    if 2 * len(distinct) > len(values):
        return values
    positions = {value: position for position, value in enumerate(distinct)}
    return {"distinct": list(distinct), "positions": list(map(positions.__getitem__, values))}


def plain(value: object) -> str:
    """JSON without a `<`, so that no name can end its script element."""
    return orjson.dumps(value).decode().replace("<", "\\u003c")


def packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()
