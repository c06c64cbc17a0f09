"""Rows as columns, which is how DuckDB takes them fastest."""

from collections.abc import Sequence
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin, get_type_hints

import orjson

from connectors.rows import AnyRow

if TYPE_CHECKING:
    import pandas as pd


def frame_of(rows: Sequence[AnyRow]) -> "pd.DataFrame":
    """Types come from the rows' annotations: inferred, integers beside a null would be floats.
    A field that only some of the rows have is null in the others."""
    # Here, so that a fetch starts without waiting for it.
    import pandas as pd

    dtypes: dict[str, str] = {}
    for row_type in dict.fromkeys(map(type, rows)):
        dtypes |= _dtypes(row_type)
    columns: dict[str, Any] = {}
    for name, dtype in dtypes.items():
        values = [getattr(row, name, None) for row in rows]
        if dtype == "json":
            columns[name] = pd.Series([orjson.dumps(v).decode() for v in values], dtype=object)
        else:
            columns[name] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(columns, copy=False)


@cache
def _dtypes(row_type: Any) -> dict[str, str]:
    scalars = {int: "Int64", float: "Float64", bool: "boolean"}
    dtypes = {}
    for name, hint in get_type_hints(row_type).items():
        if get_origin(hint) in (UnionType, Union):
            (hint,) = set(get_args(hint)) - {NoneType}
        nested = get_origin(hint) in (list, tuple, dict)
        dtypes[name] = "json" if nested else scalars.get(hint, "object")
    return dtypes
