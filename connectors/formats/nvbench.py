"""The JSON file of NVBench: for each benchmark, a state for each device and set of axes."""

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean
from typing import Any

from connectors.errors import BadInput
from connectors.measurements import MAX_FILE_BYTES, Format, Hints, Measurement
from connectors.measurements.cases import IMPLEMENTATION, case_of, protocol_of, unreadable
from connectors.measurements.document import as_list, as_object, document_with, has_key, with_figure
from connectors.measurements.repetitions import summarized
from connectors.parsing import decode_file

CPU_ONLY = "nv/cpu_only/time/cpu/mean"
MODES = {
    "nv/cold/time/gpu/mean": "",
    "Average GPU Time (Cold)": "",
    CPU_ONLY: "",
    "nv/batch/time/gpu/mean": "batch",
    "Average GPU Time (Batch)": "batch",
}
"""By the summaries that hold a time, of which the first counts. Those in words are of 2021."""
# NVBench reports a benchmark that threw as skipped, for this reason.
ERROR = "Unexpected error"


def recognizes(head: str) -> bool:
    return has_key(head, "sm_version", "axis_values", "nvbench")


def read(raw: bytes, _hints: Hints) -> Iterator[Measurement]:
    # The commit in `meta` is NVBench's own, not that of the benchmarks.
    document = document_with("benchmarks", decode_file(raw, MAX_FILE_BYTES))
    devices = map(as_object, as_list(document.get("devices") or [], "devices"))
    cards = {str(device.get("id")): str(device.get("name") or "") for device in devices}
    return summarized(_states(as_list(document["benchmarks"] or [], "benchmarks"), cards), fmean)


def _states(benchmarks: list[Any], cards: dict[str, str]) -> Iterator[Measurement]:
    for index, benchmark in enumerate(map(as_object, benchmarks), 1):
        name, states = benchmark.get("name"), benchmark.get("states")
        states = list(states.values()) if isinstance(states, dict) else states
        if not isinstance(states, list):
            yield unreadable(f"benchmark {index}", name, "it has no states", ascii(name))
            continue
        for number, state in enumerate(map(as_object, states), 1):
            place = f"benchmark {index}, state {number}"
            text = ascii((name, state.get("axis_values")))
            try:
                yield _state(place, name, state, cards)._replace(text=text)
            except BadInput as error:
                yield unreadable(place, name, error, text)


def _state(place: str, name: object, state: dict[str, Any], cards: dict[str, str]) -> Measurement:
    summaries = _by("tag", state.get("summaries"))
    tag = next((tag for tag in MODES if tag in summaries), "")
    axes = {key: _value(key, axis) for key, axis in _by("name", state.get("axis_values")).items()}
    card = None if tag == CPU_ONLY else cards.get(str(state.get("device")))
    if not card and tag not in ("", CPU_ONLY) and any(cards.values()):
        raise BadInput(f"the file does not name its device, {state.get('device')!r:.20}")
    case = case_of(name, axes, MODES.get(tag, ""))
    row = Measurement(place, case, IMPLEMENTATION, card=card or None)
    if state.get("is_skipped"):
        cause = str(state.get("skip_reason") or "it was skipped")[:300]
        return row._replace(reason="failed" if cause.startswith(ERROR) else "skipped", detail=cause)
    if not tag:
        return row._replace(reason="not_timed", detail="it has no summary of a mean time")
    figures = _by("name", summaries[tag].get("data") or summaries[tag])
    return with_figure(row, figures.get("value", {}).get("value"), tag, 1000)


def _by(key: str, items: object) -> dict[str, dict[str, Any]]:
    """Files of 2021 have an object where later ones have a list."""
    if isinstance(items, list):
        return {str(item.get(key)): item for item in map(as_object, items)}
    return {name: as_object(item) for name, item in as_object(items).items()}


def _value(name: str, axis: dict[str, Any]) -> object:
    """Numbers are written as text."""
    if (value := axis.get("value")) is None:
        raise BadInput(f"the axis {name!r:.40} has no value")
    with suppress(ValueError):
        return {"int64": int, "float64": float}.get(str(axis.get("type")), str)(str(value))
    return str(value)


PROTOCOL = protocol_of(
    "NVBench",
    "nvbench",
    "mean",
    "Mean of isolated launches, by CUDA events, or by the host's clock if there is no card. "
    "In the mode batch, of launches in a row.",
)
FORMAT = Format("NVBench", recognizes, read, lambda _: PROTOCOL, "mean", language="cuda")
