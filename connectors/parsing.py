"""Turn untrusted bytes into validated values, or say why not."""

import json
import re
import reprlib
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

import jiter
from pydantic import Field, TypeAdapter, ValidationError

from connectors.errors import BadInput

T = TypeVar("T")

MAX_DOCUMENT_BYTES = 16 * 2**20
MAX_SAFE_INTEGER = 2**53 - 1

Count = Annotated[int, Field(strict=True, ge=0, le=MAX_SAFE_INTEGER)]
Finite = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=1e9)]
# From one nanosecond up, so that no latency rounds to zero.
Milliseconds = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=1e-6, le=1e9)]
Text = Annotated[str, Field(strict=True, min_length=1)]


def check_size(size: int, limit: int = MAX_DOCUMENT_BYTES) -> None:
    if size > limit:
        raise BadInput(f"larger than the limit of {limit:,} bytes")


def parse_json(raw: bytes) -> Any:
    """Parse JSON nested at most 200 deep. NaN passes, so that it spoils only its own record."""
    check_size(len(raw))
    try:
        return jiter.from_json(raw, catch_duplicate_keys=True)
    except ValueError as error:
        raise BadInput(f"not readable as JSON: {error}") from None


def decode_file(raw: bytes, limit: int = MAX_DOCUMENT_BYTES) -> str:
    """The text of a JSON file in any Unicode encoding, with or without a byte-order mark."""
    check_size(len(raw), limit)
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = len(re.split(r"\r\n?|\n", before))
        raise BadInput(
            f"not Unicode text: line {line:,} is in another encoding, or is damaged. "
            'Save the file as UTF-8, which Excel calls "CSV UTF-8".'
        ) from None


def parse_json_file(raw: bytes) -> Any:
    return parse_json(decode_file(raw).encode())


def foreign_unit(reply: Any) -> str | None:
    """Why the latencies of a reply or row cannot be read, if they cannot."""
    unit = reply.get("latency_unit") if isinstance(reply, dict) else None
    return None if unit in (None, "ms") else f"latency_unit is {unit!r:.40}, not 'ms'"


adapter_of: Callable[[object], TypeAdapter[Any]] = cache(TypeAdapter)


def validate(shape: type[T], value: object) -> T:
    try:
        valid: T = adapter_of(shape).validator.validate_python(value)
        return valid
    except ValidationError as error:
        raise BadInput(explain(error)) from None


def explain(error: ValidationError) -> str:
    causes = []
    for problem in error.errors()[:3]:
        field = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        # A container may hold upstream source code, and a setting's address a secret.
        if not (isinstance(problem["input"], dict | list) or field.endswith("_url")):
            cause += f", got {reprlib.repr(problem['input'])}"
        causes.append(f"{field}: {cause}" if field else cause)
    return "; ".join(causes)
