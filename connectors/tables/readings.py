"""Read an archived file into the form in which the warehouse stores its results."""

from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from connectors.archive import Archive
from connectors.rows import Row
from connectors.tables import MAX_LABELS, MAX_SIZES, Block, HeldFile, TableFile

ROWS = pa.schema(
    {"block": pa.int32()}
    | {f"size_{place + 1}": pa.int32() for place in range(MAX_SIZES)}
    | {"latency_ns": pa.int64(), "above_peak": pa.bool_()}
)


class StoredBlock(Row, frozen=True):
    block: int
    system: str
    hardware: str
    operation: str
    framework: str
    version: str
    kernel_source: str
    dtype: str
    method: dict[str, str]
    is_misfiled: bool
    label_names: list[str]
    label_1: str
    label_2: str
    size_names: list[str]
    results: int
    results_above_peak: int


class Reading(NamedTuple):
    file: HeldFile
    blocks: list[StoredBlock]
    """Numbered from 0."""
    rows: pa.Table

    def to_arrow(self) -> bytes:
        """An Arrow file of the rows, whose metadata has the rest."""
        schema = ROWS.with_metadata({"reading": msgspec.json.encode((self.file, self.blocks))})
        sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd")
        with pa.ipc.new_file(sink, schema, options=options) as writer:
            writer.write_table(self.rows)
        return bytes(sink.getvalue())

    @classmethod
    def from_arrow(cls, content: bytes) -> "Reading":
        rows = pa.ipc.open_file(content).read_all()
        rest = rows.schema.metadata[b"reading"]
        file, blocks = msgspec.json.decode(rest, type=tuple[HeldFile, list[StoredBlock]])
        return cls(file, blocks, rows.replace_schema_metadata())


def reading_of(file: TableFile, archive: Archive) -> Reading:
    """Raises BadInput for a file that is to be held back."""
    part = file.part
    results = file.read(part.content(archive))
    assert part.sha256 is not None
    counts = results._asdict()
    blocks = list(enumerate(counts.pop("blocks")))
    return Reading(
        HeldFile(
            part.sha256, part.address, part.fetched_at, file.committed_at, file.is_pruned, **counts
        ),
        [_described(*each) for each in blocks],
        pa.concat_tables([ROWS.empty_table(), *(_rows(*each) for each in blocks)]).combine_chunks(),
    )


def _described(number: int, block: Block) -> StoredBlock:
    label_1, label_2 = [*block.labels.values(), *[""] * (MAX_LABELS - len(block.labels))]
    return StoredBlock(
        block=number,
        system=block.system,
        hardware=block.hardware,
        operation=block.operation,
        framework=block.framework,
        version=block.version,
        kernel_source=block.kernel_source,
        dtype=block.dtype,
        method=dict(block.method),
        is_misfiled=block.is_misfiled,
        label_names=list(block.labels),
        label_1=label_1,
        label_2=label_2,
        size_names=block.rows.column_names[:-2],
        results=len(block.rows),
        results_above_peak=int(block.rows["above_peak"].to_numpy().sum()),
    )


def _rows(number: int, block: Block) -> pa.Table:
    *sizes, latency_ns, above_peak = block.rows.columns
    unused = [np.zeros(len(block.rows), np.int32)] * (MAX_SIZES - len(sizes))
    numbers = np.full(len(block.rows), number, np.int32)
    return pa.Table.from_arrays([numbers, *sizes, *unused, latency_ns, above_peak], schema=ROWS)
