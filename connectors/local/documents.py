"""Read a user's file, and tell which kind of file it is."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from connectors.errors import BadInput
from connectors.formats import FORMATS
from connectors.kernelbench.timing import is_level
from connectors.local.cards import read_cards
from connectors.local.imports import BENCH, File, fingerprint_of, path_text
from connectors.local.shapes import read_rules
from connectors.measurements import format_named, reading, recognize
from connectors.parsing import (
    MAX_DOCUMENT_BYTES,
    check_size,
    decode_file,
    parse_json,
    parse_json_file,
)

GAP = re.compile(r"[\s\ufeff]*")
NEXT_OBJECT = re.compile(r"\n[ \t\ufeff]*(?=\{)|\Z")
NEXT_OUTER_OBJECT = re.compile(r"\n(?=\{)|\Z")
MAX_ITEMS = 200_000
"""More than the largest file can hold of the shortest readable line."""
KINDS = {
    "timings": ("KernelBench baseline timings", "timings PATH"),
    "eval": ("a KernelBench evaluation", "eval FILE --level N --host HOST --name NAME"),
    "trace": ("a SOL-ExecBench trace", "trace FILE --name NAME"),
    "liger": (FORMATS["liger"], "liger FILE --host HOST"),
}
SHEETS: Mapping[str, tuple[str, Callable[[bytes], Sequence[NamedTuple]]]] = {
    "cards": ("card_history", read_cards),
    "shapes": ("shape_rule_history", read_rules),
}
"""The kinds that hold no result, each with its table and its reader."""
FORMS = {
    "timings": 'such as {"level1": {"19_ReLU.py": {"mean": 0.5}}}',
    "eval": 'such as {"19": [{"compiled": true, "correctness": true, "runtime": 0.5}]}',
    "trace": 'whose lines have "definition", "workload" and "evaluation"',
}
_FIGURES = {"mean", "std", "min", "max", "num_trials", "runtime", "sample_id", "latency_ms", "axes"}
_WHOLE = re.compile(r"\s*[+-]?[0-9]{1,20}\s*")
_DECIMAL = re.compile(r"\s*[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?\s*")


class Item(NamedTuple):
    line: int
    value: Any
    fault: str | None = None


class Document(NamedTuple):
    path: str
    raw: bytes
    content: Any
    """For a trace, its items; for a format, its figures; for a sheet, its rows."""
    warnings: Sequence[str] = ()

    def file(self) -> File:
        content = self.content
        if isinstance(content, list):
            # The line that an item stands on is only layout.
            content = [each.value if isinstance(each, Item) else each for each in content]
        sha256 = hashlib.sha256(self.raw).hexdigest()
        return File(path=self.path, sha256=sha256, fingerprint=fingerprint_of(content))


def _unquoted(value: Any, is_figure: bool = False) -> Any:
    """Spreadsheets and shell scripts write "8.71" for 8.71."""
    match value:
        case dict():
            return {k: _unquoted(v, is_figure or k in _FIGURES) for k, v in value.items()}
        case list():
            return [_unquoted(item) for item in value]
        case str() if is_figure and _DECIMAL.fullmatch(value):
            return int(value) if _WHOLE.fullmatch(value) else float(value)
    return value


def content_of(raw: bytes) -> Any:
    """What a file of timings or of an evaluation holds."""
    return _unquoted(parse_json_file(raw))


def items_in(raw: bytes) -> Iterator[Item]:
    """JSON values in a row, each on one line or several, or in an array. A broken one spoils
    only itself."""
    text = decode_file(raw)
    line, counted_to = 1, 0
    for start, end in _spans(text):
        line += text.count("\n", counted_to, start)
        counted_to = start
        try:
            value = _unquoted(parse_json(text[start:end].rstrip().encode()))
        except BadInput as error:
            yield Item(line, None, str(error))
        else:
            yield from (
                Item(line, each) for each in (value if isinstance(value, list) else [value])
            )


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each value starts and ends. A broken one ends before the next line with an object."""
    decoder, window, offset, end = json.JSONDecoder(), text, 0, 0
    while (gap := GAP.match(text, end)) and (start := gap.end()) < len(text):
        if start >= offset + len(window):
            limit = NEXT_OUTER_OBJECT if text.startswith("\n{", start - 1) else NEXT_OBJECT
            window, offset = text[start : next(limit.finditer(text, start)).end()], start
        try:
            end = offset + decoder.raw_decode(window, start - offset)[1]
        except (ValueError, RecursionError):
            # An error costs as much as the decoder's text is long, so from here it gets little.
            window, end = "", next(NEXT_OBJECT.finditer(text, start)).end()
        yield start, end


def kind_of(value: object) -> str | None:
    if not isinstance(value, dict):
        return None
    if "definition" in value and "workload" in value:
        return "trace"
    if any(is_level(*pair) for pair in value.items()):
        return "timings"
    for key, _, result in results_in(value):
        if key.isdecimal() and isinstance(result, dict) and "correctness" in result:
            return "eval"
    return None


def results_in(evaluation: dict[str, Any]) -> Iterator[tuple[str, int, object]]:
    for key, results in evaluation.items():
        for index, value in enumerate(results if isinstance(results, list) else [results]):
            yield key, index, value


def read_document(path: Path, kind: str) -> Document:
    """Refuses a file that is not of this kind, naming the right command if there is one."""
    with bytes_of(path) as raw:
        if kind in SHEETS:
            return Document(path_text(path), raw, SHEETS[kind][1](raw))
        try:
            if kind in FORMATS:
                return Document(path_text(path), raw, *_figures(raw, kind))
            return Document(path_text(path), raw, _json_content(raw, kind))
        except BadInput as error:
            raise other_kind(raw, kind) or error from None


@contextmanager
def bytes_of(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> Iterator[bytes]:
    """Whatever is refused within the block is refused under the file's name."""
    try:
        check_size(path.stat().st_size, limit)
        yield path.read_bytes()
    except BadInput as error:
        raise BadInput(f"{path_text(path)}: {error}") from None
    except OSError as error:
        raise BadInput(f"{path_text(path)}: {error.strerror}") from None


def other_kind(raw: bytes, kind: str) -> BadInput | None:
    """The refusal that names the right command, if the file is of another kind."""
    if (found := _kind_in(raw)) is None or found == kind:
        return None
    title, usage = KINDS.get(found) or (FORMATS[found], f"{BENCH} FILE --host HOST")
    return BadInput(f"it holds {title}. Use `kernelrank import {usage}`.")


def _kind_in(raw: bytes) -> str | None:
    with suppress(BadInput):
        name = recognize(raw)
        _figures(raw, name)
        return name
    with suppress(BadInput):
        return next(
            filter(None, (kind_of(i.value) for i in islice(items_in(raw), MAX_ITEMS))), None
        )
    return None


def _json_content(raw: bytes, kind: str) -> Any:
    items = list(islice(items_in(raw), MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise BadInput(f"it has more than the limit of {MAX_ITEMS:,} records")
    if not items:
        raise BadInput("it is empty")
    if kind == "trace" and any(kind_of(item.value) == kind for item in items):
        return items
    content = content_of(raw) if kind != "trace" or items[0].fault else None
    if kind_of(content) != kind:
        raise BadInput(f"it does not hold {KINDS[kind][0]}, {FORMS[kind]}")
    return content


def _figures(raw: bytes, kind: str) -> tuple[list[str], list[str]]:
    now = datetime.now(UTC)
    rows = reading.read(format_named(kind), raw, now)
    return reading.figures(rows), reading.date_warnings(rows, now)
