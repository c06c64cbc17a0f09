"""Read one of the four tables into blocks of results."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from connectors.aisimulate.methods import Subject, method_of, pace_of
from connectors.aisimulate.operations import OPERATIONS, Place
from connectors.aisimulate.peaks import above_peak
from connectors.aisimulate.systems import CARDS, Peaks, parse_yaml, system_of
from connectors.conventions import instant
from connectors.errors import BadInput
from connectors.tables import Block, Results
from connectors.tables.grouping import Group, grouped
from connectors.tables.parquet import NUMBER, TEXT, WHOLE, read_columns


def read(
    content: bytes, place: Place, repository: str, peaks: Mapping[str, Peaks], about: bytes | None
) -> Results:
    """`about` is the collection_meta.yaml beside the file. The notes are the peaks that judged
    it, by system."""
    labels, sizes = OPERATIONS[place.operation]
    columns = dict.fromkeys((*labels, "kernel_source", "device"), TEXT)
    columns |= dict.fromkeys(sizes, WHOLE) | {"latency": NUMBER}
    table = read_columns(content, pa.schema(columns), optional=("device", "window_size"))
    if "window_size" in sizes:
        windows = table["window_size"].fill_null(0)
        table = table.drop_columns("window_size").append_column("window_size", windows)
    devices = table["device"].combine_chunks()
    table = table.append_column("system", _systems(devices, place.system))
    found = grouped(table, ("system", *labels, "kernel_source"), sizes, "latency")
    stated_card = next(filter(None, devices.dictionary.to_pylist()), place.system)
    blocks = [_block(group, place, repository, peaks, stated_card) for group in found.groups]
    used = {block.system: peaks.get(block.system, {}) for block in blocks}
    notes = orjson.dumps(used, option=orjson.OPT_SORT_KEYS).decode()
    left_out = found.repeated_rows, found.invalid_rows, found.first_invalid
    return Results(blocks, len(table), *left_out, *_collection(about, place.operation), notes)


def _systems(devices: pa.DictionaryArray, folder: str) -> pa.DictionaryArray:
    named = [*devices.dictionary.to_pylist(), None]
    systems = pa.array([system_of(device, folder) for device in named]).dictionary_encode()
    return pc.take(systems, devices.indices.fill_null(len(named) - 1))


def _block(
    group: Group, place: Place, repository: str, peaks: Mapping[str, Peaks], stated_card: str
) -> Block:
    _, framework, version, operation = place
    system, kernel_source = group.texts["system"], group.texts["kernel_source"]
    labels = {name: group.texts[name] for name in OPERATIONS[operation].labels}
    dtype = next(iter(labels.values()))
    cache = labels.get("kv_cache_dtype", dtype)
    is_impossible = above_peak(operation, labels, group.rows, peaks.get(system, {}))
    pace = pace_of(pc.min(group.rows["latency_ns"]).as_py())
    subject = Subject(operation, framework, version, dtype, system, kernel_source, repository, pace)
    return Block(
        system=system,
        hardware=CARDS.get(system, stated_card),
        operation=operation,
        framework=framework,
        version=version,
        kernel_source=kernel_source,
        labels=labels,
        dtype=dtype if cache == dtype else f"{dtype}, {cache} cache",
        method=method_of(subject),
        rows=group.rows.append_column("above_peak", pa.array(is_impossible)),
        is_misfiled=system != place.system,
    )


def _collection(about: bytes | None, operation: str) -> tuple[str | None, str | None]:
    """The day of the last collection and the image. Most files state neither, so one that cannot
    be understood is no reason to hold results back."""
    measured_at = image = None
    with suppress(BadInput, LookupError, TypeError, AttributeError, ValueError, OverflowError):
        document = parse_yaml(about or b"")
        stated = document.get("runtime", {}).get("image")
        image = stated if isinstance(stated, str) else None
        table = document["tables"][f"{operation}_perf"]
        dates = [each.get("collected_at") for each in table.get("collections", [table])]
        days = [datetime.fromisoformat(str(day)) for day in dates if isinstance(day, str | date)]
        measured_at = max(map(instant, days))
    return measured_at, image
