"""The rows that connectors hand to the warehouse, whose SQL files describe each column.

Instants are text, as `conventions.instant` writes them.
"""

from typing import Any, Literal, NamedTuple, Self, TypeAlias

import orjson
from msgspec import Struct, structs

from connectors import specs

Reason = Literal[
    "incorrect",
    "disqualified",
    "withdrawn",
    "superseded",
    "pending",
    "failed",
    "skipped",
    "not_timed",
    "invalid",
    "private",
]


class Row(Struct, frozen=True, gc=False):
    """Used like a named tuple, but a subclass can add fields. Each is a column of its table."""

    def _replace(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)

    def _asdict(self) -> dict[str, Any]:
        return structs.asdict(self)


AnyRow: TypeAlias = "Row | NamedTuple"


class Record(Row, frozen=True):
    """What entries and timings share. One counts, as a run, exactly when it has no `reason`."""

    scope: str
    record_key: str
    external_id: str
    operation: str
    raw_sha256: str
    reason: Reason | None = None
    detail: str | None = None
    implementation: str | None = None
    gpu: str | None = None
    hardware: str | None = None
    stack: str | None = None
    run_digest: str | None = None
    comparison_key: str | None = None
    workload_digest: str | None = None
    latency_ns: int | None = None
    latency_ms: float | None = None
    statistic: str = "mean"
    ci95_low_ns: int | None = None
    ci95_high_ns: int | None = None
    std_ns: int | None = None
    min_ns: int | None = None
    max_ns: int | None = None
    samples: int | None = None
    observed_at: str | None = None
    measured_at: str | None = None
    flags: tuple[str, ...] = ()


class Entry(Record, frozen=True):
    """A result in a contest, where results pile up and the fastest holds the record."""

    user_id: int | None = None
    submitted_at: str | None = None
    unrounded_ns: float | None = None
    role: str | None = None
    """What upstream calls the implementation, such as a baseline."""
    written_by: str | None = None
    """The language model that wrote it."""


class Timing(Record, frozen=True, kw_only=True):
    """A measurement, which stands until its host times the same thing again."""

    host: str
    mode: str | None = None
    precision: str | None = None
    spread_low_ns: int | None = None
    spread_high_ns: int | None = None
    peak_memory_mb: float | None = None
    sitting_id: str | None = None
    """Only where the host has several sittings."""


class Operation(Row, frozen=True):
    operation: str
    workload_digest: str
    operation_digest: str
    title: str
    family: str
    collection: str | None
    dtypes: list[str]
    workloads: int
    is_current: bool
    raw_sha256: str
    description: str | None = None
    tags: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    problem_uri: str | None = None


class Workload(NamedTuple):
    operation: str
    workload_digest: str
    position: int
    axes: dict[str, int]
    case_id: str | None = None
    baseline_ms: float | None = None
    bound_ms: float | None = None
    label: str | None = None
    """Tells it from the operation's other workloads. The cases of a suite share it."""
    parameters: str | None = None
    """A JSON object of all that was held fixed, where that is more than `axes`."""
    x_name: str | None = None
    """The parameter that its benchmark sweeps, with its value here and its name on a chart."""
    x_value: str | None = None
    x_label: str | None = None


def parameters_of(axes: dict[str, int], scalars: dict[str, Any]) -> str | None:
    """A workload's `parameters`, with its numbers spelled as in its manifest."""
    spelled = {
        name: specs.canonical_number(float(value)) if type(value) in (int, float) else value
        for name, value in scalars.items()
    }
    return orjson.dumps(spelled | axes, option=orjson.OPT_SORT_KEYS).decode() if scalars else None


class Sitting(NamedTuple):
    """What is known of the sitting that a scope's timings were made in. At most one a scope."""

    host: str
    machine: str
    """Names the hosts whose sittings make one history, as `ci` does `ci/0a62700-v0.6.4`."""
    commit: str | None = None
    release: str | None = None
    commit_position: int | None = None
    """The commit's place in its repository's history: a later commit has a higher one."""
    committed_at: str | None = None
    sitting_id: str | None = None
    """This and what follows are for a host that has several sittings."""
    is_history: bool = True
    base_commit: str | None = None
    base_position: int | None = None
    base_committed_at: str | None = None
    first_measured_at: str | None = None
    first_imported_at: str | None = None
    imported_at: str | None = None
    arrival: int | None = None
    short_name: str | None = None
    kind: str | None = None


class Argument(NamedTuple):
    operation: str
    workload_digest: str
    direction: Literal["input", "output"]
    position: int
    name: str
    dtype: str
    dimensions: list[str]


def argument_rows(
    operation: str,
    workload_digest: str,
    inputs: list[specs.Argument],
    outputs: list[specs.Argument],
) -> list[Argument]:
    return [
        Argument(
            operation,
            workload_digest,
            "input" if arguments is inputs else "output",
            position,
            argument["name"],
            specs.dtype_of(argument),
            [str(size) for size in argument["tensor"]["shape"]] if "tensor" in argument else [],
        )
        for arguments in (inputs, outputs)
        for position, argument in enumerate(arguments, start=1)
    ]


class User(NamedTuple):
    user_id: int
    username: str


class Credit(NamedTuple):
    title: str
    publisher: str
    url: str
    licence: str
    selection: str | None = None
    """A sentence on what is missing, if the source gives only some of upstream's results."""


class Relayed(NamedTuple):
    """A row of another connector's source. `Batch.relay` makes these."""

    source: str
    target: str
    fields: dict[str, object]


class RawFile(NamedTuple):
    raw_sha256: str
    address: str
    fetched_at: str


class Sighting(Row, frozen=True):
    """An upstream record was there. Noted apart from its fate, to check that it has one."""

    scope: str
    external_id: str


class Notice(NamedTuple):
    level: Literal["failure", "warning"]
    kind: str
    scope: str
    message: str


class ScopeState(NamedTuple):
    scope: str
    fingerprint: str | None
    """None when the scope must be looked at again even if upstream does not change."""
    state: str
