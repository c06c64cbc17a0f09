"""Cases, commits and protocols, spelled one way for every tool."""

import json
import re
from collections.abc import Mapping
from typing import Any

import rfc8785

from connectors import manifests
from connectors.conventions import UNKNOWN, kebab
from connectors.errors import BadInput
from connectors.measurements import Case, Commit, Measurement
from connectors.parsing import MAX_SAFE_INTEGER
from connectors.specs import Statistic

IMPLEMENTATION = "default"
"""Of a tool that has no rival implementations."""
MAX_CASE_LENGTH = 2000


def case_of(operation: object, parameters: Mapping[str, object], mode: str = "") -> Case:
    """The first parameter that is a number counts as swept. Which ones vary cannot decide that,
    since a case must be the same in a file that holds only some."""
    if not isinstance(operation, str) or not operation.strip():
        raise BadInput("it has no name")
    fixed = {name: _plain(value) for name, value in parameters.items()}
    x_name = next((name for name, value in fixed.items() if type(value) in (int, float)), "")
    x_value = fixed.pop(x_name) if x_name else ""
    text = rfc8785.dumps(fixed).decode()
    if len(operation) + len(x_name) + len(text) > MAX_CASE_LENGTH:
        raise BadInput(f"its name and parameters exceed the limit of {MAX_CASE_LENGTH:,} letters")
    return Case(operation, text, mode, x_name, x_value if type(x_value) is int else str(x_value))


def parameters_of(fixed: str, x_name: str | None, x_value: str | None) -> dict[str, object]:
    """A case's parameters, with the swept one among them again."""
    parameters: dict[str, object] = json.loads(fixed)
    if x_name and x_value:
        try:
            parameters[x_name] = _plain(float(x_value))
        except ValueError:  # Liger sweeps words too
            parameters[x_name] = x_value
    return parameters


def _plain(value: object) -> Any:
    match value:
        case None | bool() | str():
            return value
        case int() | float() if abs(value) <= MAX_SAFE_INTEGER:
            return int(value) if value == int(value) else float(f"{value:.15g}")
        case list():
            return [_plain(item) for item in value]
    return str(value)


def commit_of(name: object, committed_at: str | None = None, is_dirty: bool = False) -> Commit:
    """A hash, a tag, or what `git describe --dirty` prints."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+/-]{0,99}", name):
        raise BadInput(f"its commit is {name!r:.60}, which is no hash or tag")
    if re.fullmatch(r"[\d.]+[eE]\+\d+", name):
        raise BadInput(f"its commit is {name!r}, a hash that a spreadsheet took for a number")
    sha = name.removesuffix("-dirty")
    is_hash = re.fullmatch("[0-9A-Fa-f]{7,}", sha)
    return Commit(sha.lower() if is_hash else sha, committed_at, is_dirty or sha != name)


def unreadable(
    place: str, name: object, cause: object, text: str, commit: Commit | None = None
) -> Measurement:
    """A record of which not even the case is known. It has no implementation, so it hides none."""
    case = Case(name[:200] if isinstance(name, str) and name.strip() else UNKNOWN)
    return Measurement(
        place, case, "", reason="invalid", detail=str(cause), text=text, commit=commit
    )


def protocol_of(tool: str, timer: str, statistic: Statistic, notes: str) -> manifests.Manifest:
    """All of it is hashed, so none of it can be reworded."""
    return manifests.benchmark_protocol(
        {
            "harness": {"name": tool},
            "measurement": {"timer": timer, "primaryStatistic": statistic},
            "comparability": {
                "family": kebab(tool).replace("-", "_"),
                "notes": f"{notes} Comparable only within one host and card.",
            },
        },
        {"name": f"{kebab(tool)}-v1", "title": tool},
    )
