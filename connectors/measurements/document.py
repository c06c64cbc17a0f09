"""A tool's JSON, as it writes it or as it is caught from the console. A value may be of any type,
and one of the wrong type spoils only its own record."""

import json
import re
from typing import Any

from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.measurements import MAX_ROWS, Measurement
from connectors.measurements.dates import read_dates

MAX_OBJECTS = 4_000_000
# An object that starts a line or follows another, or that a script assigns.
_START = re.compile(r'(?m)(?:^|(?<=[\r}]))[ \t\ufeff]{0,99}(?:[\w. ]{1,40}=\s{0,9})?(?=\{\s*")')
_SURROGATES = re.compile(r"\\u[dD](?:([89abAB]\w\w\\u[dD][c-fC-F]\w\w)|[89a-fA-F]\w\w)")


def has_key(head: str, *keys: str) -> bool:
    return bool(re.search(rf'"({"|".join(keys)})"\s*:', head))


def document_with(key: str, text: str) -> dict[str, Any]:
    """The one object that has this key. Text around it is passed over."""
    if not has_key(text, key):
        raise BadInput(f'it holds no JSON with "{key}"' if text.strip() else "it is empty")
    if text.count("{") + text.count("[") > MAX_OBJECTS:
        raise BadInput(f"it has more than the limit of {MAX_OBJECTS:,} objects and lists")
    # Half a character, as in a message that was cut short, cannot be stored.
    text = _SURROGATES.sub(lambda found: found[0] if found[1] else r"\ufffd", text)
    decoder, end = json.JSONDecoder(), 0
    documents: list[dict[str, Any]] = []
    while len(documents) < 2 and (start := _START.search(text, end)):
        try:
            document, end = decoder.raw_decode(text, start.end())
        except (ValueError, RecursionError) as error:
            raise BadInput(f"its JSON is cut off or damaged: {error!s:.200}") from None
        documents += [document] if key in document else []
    if len(documents) > 1:
        raise BadInput("it holds several JSON documents. Save each in a file of its own.")
    if not documents:
        raise BadInput(f'it holds no JSON object with "{key}" at its top')
    return documents[0]


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise BadInput(f"{name} is no list")
    check_count(len(value))
    return value


def check_count(results: int) -> None:
    if results > MAX_ROWS:
        raise BadInput(f"it has more than the limit of {MAX_ROWS:,} results")


def as_number(value: Any, name: str) -> float:
    try:
        if type(value) in (int, float, str):
            return float(value)
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"{name} is {value!r:.40}, which is no number")


def with_figure(row: Measurement, value: object, name: str, factor: float = 1) -> Measurement:
    """Or with the reason why the value is none."""
    try:
        return row._replace(value=as_number(value, name) * factor)
    except BadInput as error:
        return row._replace(reason="invalid", detail=str(error))


def as_dates(value: object) -> tuple[str, ...]:
    """Empty if it is no date."""
    return tuple(map(instant, read_dates([value])[value])) if isinstance(value, str) else ()
