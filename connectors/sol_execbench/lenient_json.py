"""Read a reply of many rows so that a flaw in one row's JSON costs no more than that row."""

import json
from typing import Any

from connectors.errors import BadInput
from connectors.parsing import check_size, parse_json


def parse_rows_leniently(raw: bytes) -> Any:
    """What is not Unicode becomes U+FFFD. A key with two values gets one that no form accepts."""
    check_size(len(raw))
    try:
        return parse_json(raw)
    except BadInput as refusal:
        try:
            text = raw.decode(errors="replace")
            read = json.loads(text, strict=False, object_pairs_hook=_object, parse_int=_integer)
            units = json.dumps(read, ensure_ascii=False).encode("utf-16", "surrogatepass")
        except (ValueError, RecursionError):
            raise refusal from None
    return parse_json(units.decode("utf-16", "replace").encode())


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        is_ambiguous = key in found and found[key] != value
        found[key] = {"given twice": [found[key], value]} if is_ambiguous else value
    return found


def _integer(digits: str) -> int | float:
    """Python refuses to convert thousands of digits to an integer."""
    return int(digits) if len(digits) < 100 else float(digits)
