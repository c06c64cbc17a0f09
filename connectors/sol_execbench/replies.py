"""The forms of the leaderboard's replies."""

from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, Field, StrictBool, StrictStr
from typing_extensions import TypedDict

from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.parsing import Count, Finite, Milliseconds, Text
from connectors.sol_execbench.lenient_json import parse_rows_leniently

WINDOW = 50
"""The API shows only this many of a kernel's newest submissions."""


# A board repeats the times of its window.
@lru_cache(maxsize=2**14)
def _instant_of(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if not 1970 <= moment.year <= 9000:
        raise ValueError("the year is out of range")
    return instant(moment)


Instant = Annotated[StrictStr, AfterValidator(_instant_of)]
# Unlike a measured latency, a bound may lie below a nanosecond.
Bound = Annotated[Finite, Field(gt=0)]


def data_of(body: bytes) -> Any:
    document = parse_rows_leniently(body)
    if not isinstance(document, dict) or "data" not in document:
        raise BadInput('the reply has no "data"')
    return document["data"]


def rows_of(data: Any, key: str) -> list[Any]:
    rows = data.get(key) if isinstance(data, dict) else None
    if not isinstance(rows, list):
        raise BadInput(f'the reply has no list of "{key}"')
    return rows


class Summary(TypedDict):
    id: Count
    name: Text
    gpu_types: Annotated[list[Text], Field(max_length=32)]
    submission_count: NotRequired[Count | None]


class VariableAxis(TypedDict):
    type: Literal["var"]


class ConstantAxis(TypedDict):
    type: Literal["const"]
    value: Count


class DerivedAxis(TypedDict):
    type: Literal["expr"]
    expression: Text


class Argument(TypedDict):
    shape: NotRequired[list[Text | Count] | None]
    dtype: Text


class Workload(TypedDict):
    axes: dict[str, Count]
    # Checked one by one: a bad bound must not cost a kernel its results.
    baseline_latency_ms: NotRequired[Any]
    sol_ms: NotRequired[Any]


class Kernel(TypedDict):
    id: Count
    name: Text
    title: NotRequired[StrictStr | None]
    description: NotRequired[StrictStr | None]
    tags: list[StrictStr]
    axes: dict[
        str, Annotated[VariableAxis | ConstantAxis | DerivedAxis, Field(discriminator="type")]
    ]
    inputs: dict[str, Argument]
    outputs: dict[str, Argument]
    workloads: Annotated[list[Workload], Field(min_length=1)]
    sol_is_dummy: NotRequired[StrictBool | None]


class Result(TypedDict):
    """What both feeds say of a result."""

    user_id: Count
    username: StrictStr
    sol_score: Finite | None
    latency_ms: Milliseconds
    avg_speedup: NotRequired[Finite | None]
    fast_1_count: NotRequired[Count | None]
    fast_1_total: NotRequired[Count | None]
    submitted_at: Instant


class Submission(Result):
    id: Count
    is_correct: StrictBool
    is_disqualified: StrictBool
    gpu_type: Text
    evaluation_stack_version: Text
    collection_submission_id: NotRequired[Count | None]
    worker_id: NotRequired[StrictStr | None]
    finished_at: NotRequired[Instant | None]


class BoardRow(Result):
    rank: Count
    submission_id: Count


class ReferenceRow(TypedDict):
    username: StrictStr
    sol_score: NotRequired[Finite | None]
    latency_ms: NotRequired[Finite | None]


class CollectionRow(TypedDict):
    rank: Count | None
    user_id: NotRequired[Count | None]
    username: StrictStr
    sol_score: Finite
    solved_count: NotRequired[Count | None]
    solved_total: NotRequired[Count | None]
    submitted_at: NotRequired[Instant | None]
