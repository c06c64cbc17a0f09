"""KernelBench's eval_results.json: {problem number: result, or a list of results}."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import count, filterfalse
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictBool

from connectors.conventions import nanoseconds, one_spelling
from connectors.errors import BadInput
from connectors.kernelbench.records import ProblemIndex
from connectors.kernelbench.timing import Whole, read_entry
from connectors.local.documents import results_in
from connectors.local.rows import EvaluatedProblem, Rejected, SampleRow
from connectors.parsing import Milliseconds, validate

PROBLEM_NUMBER = re.compile("[0-9]{1,15}")


class Result(BaseModel):
    sample_id: Whole | None = None
    compiled: StrictBool | None = None
    correctness: StrictBool
    runtime: Annotated[float, Field(strict=True)] | None = None
    metadata: Any = None
    runtime_stats: Any = None

    def hardware(self) -> str | None:
        for holder in (self.runtime_stats, self.metadata):
            if isinstance(holder, dict) and isinstance(card := holder.get("hardware"), str):
                return card or None
        return None


def read_evaluation(
    document: dict[str, Any], level: int, raw_sha256: str
) -> tuple[list[SampleRow], list[Rejected]]:
    """The place of an unreadable sample ends in its id, which the view unreadable_samples reads."""
    read: dict[tuple[str, int], SampleRow | BadInput] = {}
    ids: dict[str, list[int | None]] = defaultdict(list)
    for key, index, value in results_in(document):
        try:
            read[key, index] = row = _sample(key, index, value, raw_sha256)
            ids[key].append(row.sample_id)
        except BadInput as error:
            read[key, index] = error
            ids[key].append(_stated_id(value))
    numbered = _completed({key: own for key, own in ids.items() if PROBLEM_NUMBER.fullmatch(key)})
    samples: dict[tuple[int, int], tuple[str, SampleRow]] = {}
    rejected = []
    for (key, index), sample in read.items():
        place, operation = f"level{level}/{key}/result{index + 1}", f"level{level}/{key}"
        where = f"problem {key}, result {index + 1}"
        if key not in numbered:
            rejected.append(Rejected(place, operation, "invalid", f"{where}: {sample}"))
            continue
        sample_id = numbered[key][index]
        # KernelBench appends, so a sample that was evaluated again stands after its first result.
        if earlier := samples.pop((int(key), sample_id), None):
            detail = f"{where} is a later result of sample {sample_id}"
            rejected.append(Rejected(earlier[0], operation, "superseded", detail))
        if isinstance(sample, BadInput):
            place += f"/sample{sample_id}"
            rejected.append(Rejected(place, operation, "invalid", f"{where}: {sample}"))
        else:
            samples[int(key), sample_id] = place, sample
    usual = one_spelling(sample.hardware for _, sample in samples.values())
    rows = [s._replace(hardware=usual.get(s.hardware, s.hardware)) for _, s in samples.values()]
    return rows, rejected


def _stated_id(value: object) -> int | None:
    with suppress(BadInput):
        return validate(Whole, value.get("sample_id") if isinstance(value, dict) else None)
    return None


def _completed(ids: dict[str, list[int | None]]) -> dict[str, list[int]]:
    """A result of unknown id takes its problem's lowest free one. The file's numbers start below
    the lowest known id only where unknown results precede that id in every problem."""
    lowest = min((each for own in ids.values() for each in own if each is not None), default=0)
    before = (own[: own.index(lowest)].count(None) for own in ids.values() if lowest in own)
    start = max(0, lowest - min(before, default=0))
    completed = {}
    for key, own in ids.items():
        free = filterfalse(set(own).__contains__, count(start))
        completed[key] = [next(free) if each is None else each for each in own]
    return completed


def evaluated_problems(problems: ProblemIndex) -> list[EvaluatedProblem]:
    """A result names its problem by number, so a number that two files share names neither."""
    numbered = defaultdict(list)
    for name, file in problems.items():
        if number := PROBLEM_NUMBER.match(name.partition("/")[2]):
            numbered[int(number[0])].append((name.removesuffix(".py"), file.sha256))
    return [
        EvaluatedProblem(
            number, " or ".join(name for name, _ in files), files[0][1] if len(files) == 1 else None
        )
        for number, files in numbered.items()
    ]


def _sample(key: str, index: int, value: object, raw_sha256: str) -> SampleRow:
    if not PROBLEM_NUMBER.fullmatch(key):
        raise BadInput("the key is no problem number")
    result = validate(Result, value)
    latency_ms = std_ns = min_ns = trials = None
    if not result.correctness:
        outcome = "not_compiled" if result.compiled is False else "incorrect"
    elif result.runtime is None or result.runtime == -1:
        outcome = "not_timed"
    else:
        try:
            outcome, latency_ms = "correct", validate(Milliseconds, result.runtime)
        except BadInput as error:
            raise BadInput(f"runtime: {error}") from None
        # Without usable statistics the speedup stands, and only its noise is unknown.
        with suppress(BadInput):
            statistics = read_entry(result.runtime_stats, complete=False)
            std_ns = None if statistics.std is None else nanoseconds(statistics.std)
            trials = statistics.num_trials
            if statistics.min is not None:
                min_ns = nanoseconds(min(statistics.min, latency_ms))
    return SampleRow(
        problem=int(key),
        sample_id=index if result.sample_id is None else result.sample_id,
        outcome=outcome,
        latency_ms=latency_ms,
        latency_ns=None if latency_ms is None else nanoseconds(latency_ms),
        std_ns=std_ns,
        samples=trials,
        hardware=result.hardware(),
        raw_sha256=raw_sha256,
        min_ns=min_ns,
        is_excessive=isinstance(result.metadata, dict)
        and bool(result.metadata.get("excessive_speedup")),
    )
