"""Query results in the forms that a page holds them in. static/data.js reads them back."""

import base64
import zlib
from typing import Any

import numpy as np
import orjson

Columns = dict[str, Any]
"""As DuckDB's `fetchnumpy` gives them, which is several times as fast as rows."""
GZIP_LEVEL = 4


def by_column(columns: Columns) -> bytes:
    held = {name: _without_repeats(values) for name, values in columns.items()}
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NAIVE_UTC
    return orjson.dumps(held, default=lambda array: array.tolist(), option=options)


def _without_repeats(values: Any) -> object:
    """Values that repeat much are held once, and referred to by their position."""
    is_given = ~np.ma.getmaskarray(values)
    given = np.ma.getdata(values)[is_given]
    if len(given) and isinstance(given[0], np.ndarray | dict):
        return values.tolist()
    distinct, found = _numbered(given)
    if 2 * len(distinct) > len(values):
        return values.tolist()
    positions = np.zeros(len(values), np.int32)
    positions[is_given] = found + 1
    return {"distinct": [None, *distinct], "positions": positions}


def _numbered(values: Any) -> tuple[list[object], Any]:
    """As quick as pandas' `factorize`, whose import alone takes longer than all the columns."""
    if values.dtype != object:
        distinct, found = np.unique(values, return_inverse=True)
        return distinct.tolist(), found
    texts = values.tolist()
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, texts), np.int32, len(texts))


def plain(value: object) -> str:
    """JSON without a `<`, so that no name can end its script element."""
    return orjson.dumps(value).decode().replace("<", "\\u003c")


def packed(content: bytes) -> str:
    """Gzip in base 64."""
    return base64.b64encode(zlib.compress(content, GZIP_LEVEL, wbits=31)).decode()
