"""What a benchmark tool's file says. This package makes records and manifests of it."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal, NamedTuple, cast

from connectors.errors import BadInput
from connectors.formats import FORMATS
from connectors.manifests import Manifest
from connectors.parsing import decode_file
from connectors.rows import Reason
from connectors.specs import Statistic

Metric = Literal["time", "memory", "rate"]
MAX_FILE_BYTES = 128 * 2**20
MAX_ROWS = 500_000
HEAD_BYTES = 2**18
"""How much of a file its format is recognized by."""


@dataclass(frozen=True)
class Hints:
    """What is known of a file besides its bytes."""

    file_name: str = ""
    """Triton's files have no other name for their benchmark. Its folder does not matter."""
    unit: str | None = None
    """Of the figures for which the file states none that is known."""
    gpu: str | None = None
    """`reading.read` puts it in place of the file's card."""
    parameters: tuple[str, ...] = ()
    """The columns that hold parameters, where the file does not tell."""


class Commit(NamedTuple):
    sha: str
    """As the file has it, so it may be abbreviated."""
    committed_at: str | None = None
    is_dirty: bool = False


class Case(NamedTuple):
    """What was run, whoever implemented it and wherever it ran."""

    operation: str
    parameters: str = "{}"
    """What was held fixed, as canonical JSON, so that equal values are equal text."""
    mode: str = ""
    x_name: str = ""
    """The parameter that the benchmark sweeps, if any."""
    x_value: int | str = ""
    in_graph: bool = False
    """A time taken inside a CUDA graph lacks the cost of launching, so it is a case of its own."""


class Measurement(NamedTuple):
    """One figure of a file or, with a `reason`, the lack of one."""

    place: str
    """Where it stands, for messages: `line 3`."""
    case: Case
    implementation: str
    value: float = math.nan
    """In ms, or in MB for peak memory, or in `unit` for a rate."""
    metric: Metric = "time"
    spread: tuple[float, float] | None = None
    card: str | None = None
    dates: tuple[str, ...] = ()
    """When it was measured. Two, the likelier first, if the file does not tell day from month."""
    version: str = ""
    x_label: str = ""
    reason: Reason | None = None
    """`failed`, `skipped` (which is no failure), `not_timed` or `invalid`."""
    detail: str = ""
    text: str = ""
    """As the file has it. One with a `reason` is recognized by this when it moves."""
    superseded_by: str | None = None
    """The place of the one that counts instead. A format leaves this to `reading.read`."""
    commit: Commit | None = None
    unit: str = ""
    """Of a rate, where higher is better. Each kind of rate has one, such as GB/s."""
    is_tied: bool = False
    """It has the date of the one that counts instead."""
    is_outdated: bool = False
    """The code has been edited since, and `superseded_by` is the first file timed after that."""

    @property
    def why_superseded(self) -> str:
        if self.is_outdated:
            return f"{self.superseded_by} was timed with other uncommitted changes"
        if self.is_tied:
            return (
                f"{self.superseded_by} measures the same case again. No date tells which is newer, "
                "so the later in the file counts"
            )
        return f"{self.superseded_by} measures the same case again, and counts instead"

    @property
    def subject(self) -> tuple[Case, str, str | None, Commit | None]:
        """One time, one peak memory and one rate of each unit count for each."""
        return self.case, self.implementation, self.card, self.commit


class Format(NamedTuple):
    tool: str
    recognizes: Callable[[str], bool]
    """Whether a file that starts with this text is the tool's."""
    read: Callable[[bytes, Hints], Iterable[Measurement]]
    """Raises BadInput for a file of which nothing can be read. A bad record spoils only itself."""
    protocol: Callable[[Case], Manifest]
    statistic: Statistic
    spread: tuple[str, str] = ("minimum", "maximum")
    """What the two ends of a spread are."""
    language: str = "python"
    has_sitting_dates: bool = False
    """Whether a file without commits may hold many sittings, which its dates tell apart."""
    has_parameter_columns: bool = False
    """Whether its parameters are columns that the file does not mark as such."""
    flags: Callable[[Case], tuple[str, ...]] = lambda _: ()
    """What is known to be wrong with the tool's figures for a case."""


def format_named(name: str) -> Format:
    return cast(Format, import_module(f"connectors.formats.{name.replace('-', '_')}").FORMAT)


def recognize(raw: bytes) -> str:
    """The name of the first format that takes the file for its own."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook, not text. Save it as CSV, which needs no --format.")
    head = raw[:HEAD_BYTES].decode(json.detect_encoding(raw), "replace")
    if not head.strip():
        raise BadInput("it is empty")
    for name in FORMATS:
        if format_named(name).recognizes(head):
            return name
    decode_file(raw, MAX_FILE_BYTES)  # a header in another encoding is the likelier cause
    raise BadInput(
        f"its format is not recognized. Name it with --format, as one of {', '.join(FORMATS)}."
    )
