"""What a benchmark tool's file says. This package makes records and manifests of it."""

import math
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Literal, NamedTuple, cast

from connectors.manifests import Manifest
from connectors.rows import Reason
from connectors.specs import Statistic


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
    """In ms, or in MB for peak memory."""
    metric: Literal["time", "memory"] = "time"
    spread: tuple[float, float] | None = None
    card: str | None = None
    dates: tuple[str, ...] = ()
    """When it was measured. Two, the likelier first, if the file does not tell day from month."""
    version: str = ""
    x_label: str = ""
    reason: Reason | None = None
    detail: str = ""
    text: str = ""
    """As the file has it. One with a `reason` is recognized by this when it moves."""
    superseded_by: str | None = None
    """The place of the one that counts instead. A format leaves this to `reading.read`."""

    @property
    def subject(self) -> tuple[Case, str, str | None]:
        """One time and one peak memory count for each."""
        return self.case, self.implementation, self.card


class Format(NamedTuple):
    tool: str
    read: Callable[[bytes], Iterable[Measurement]]
    """Raises BadInput for a file of which nothing can be read. A bad record spoils only itself."""
    protocol: Callable[[Case], Manifest]
    statistic: Statistic
    spread: tuple[str, str] = ("minimum", "maximum")
    """What the two ends of a spread are."""
    language: str = "python"


def format_named(name: str) -> Format:
    return cast(Format, import_module(f"connectors.formats.{name}").FORMAT)
