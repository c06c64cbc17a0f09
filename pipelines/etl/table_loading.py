"""Turn the files that a batch lists into changes to the warehouse, reading only the new ones."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING

from connectors.archive import Damaged
from connectors.batch import Batch
from connectors.errors import BadInput
from connectors.tables import HeldFile, TableFile
from connectors.workers.changes import changes_of
from connectors.workers.progress import with_progress
from pipelines.etl.folder import DataFolder
from pipelines.etl.shelf import Shelf
from pipelines.etl.verifying import mend_indexes
from warehouse.ingests import HELD_BACK
from warehouse.load import Load
from warehouse.recall import Recall
from warehouse.wording import counted

if TYPE_CHECKING:
    from connectors.tables.readings import Reading

FILES, BLOCKS = "result_file_history", "result_block_history"
ROWS_AT_ONCE = 2_000_000
"""Enough for DuckDB to compress on every core, and few enough to take 100 MB."""
FILES_AT_ONCE = 8
THREADS = 2


def unread(files: Iterable[TableFile], held: Mapping[str, HeldFile]) -> list[TableFile]:
    return [
        file
        for file in files
        if file.is_outdated
        or file.path not in held
        or held[file.path].raw_sha256 != file.part.sha256
    ]


def load_files(
    files: Sequence[TableFile],
    load: Load,
    folder: DataFolder,
    memory: Recall,
    shelf: Shelf | None,
    may_hold_back: Callable[[str], bool],
) -> None:
    held = memory.files(HeldFile)
    marks = Batch()
    to_read = unread(files, held)
    read: list[tuple[str, Reading]] = []
    replaced = set()
    with closing(_readings(to_read, folder, shelf)) as readings:
        for file, reading in readings:
            if isinstance(reading, Exception):
                if not may_hold_back(file.path):
                    raise BadInput(f"{file.path} cannot be read: {reading}")
                stays = ". Its earlier rows still count" * (file.path in held)
                marks.fail(HELD_BACK, file.path, f"{file.path} is held back: {reading}{stays}")
                continue
            read.append((file.path, reading))
            replaced.add(file.path)
            if sum(len(each.rows) for _, each in read) >= ROWS_AT_ONCE:
                _store(read, load, memory)
                read.clear()
    if read:
        _store(read, load, memory)
    for file in files:
        was = None if file.path in replaced else held.get(file.path)
        if was and was.is_pruned != file.is_pruned:
            marks.replace(FILES, file.path, [was._replace(is_pruned=file.is_pruned)])
    load.apply(*changes_of([(load.last_id, marks)]))


def _readings(
    files: list[TableFile], folder: DataFolder, shelf: Shelf | None
) -> Generator[tuple[TableFile, "Reading | Exception"], None, None]:
    if not files:
        return
    from connectors.tables.readings import reading_of

    def attempt(file: TableFile) -> "Reading | Exception":
        try:
            return (shelf and shelf.get(file)) or reading_of(file, folder.archive)
        except (BadInput, Damaged) as error:
            return error

    with ThreadPoolExecutor(THREADS) as threads:
        for first in with_progress(range(0, len(files), FILES_AT_ONCE), "reading files"):
            some = files[first : first + FILES_AT_ONCE]
            read = list(threads.map(attempt, some))
            if any(isinstance(each, Damaged) for each in read) and mend_indexes(folder):
                read = list(threads.map(attempt, some))
            yield from zip(some, read, strict=True)


def _store(read: list[tuple[str, "Reading"]], load: Load, memory: Recall) -> None:
    import pyarrow as pa

    batch, tables, first = Batch(), [], memory.next_block()
    for path, (file, blocks, rows) in read:
        batch.add_raw_files([file.part])
        batch.replace(FILES, path, [file])
        batch.replace(BLOCKS, path, [each._replace(block=first + each.block) for each in blocks])
        tables.append(rows.set_column(0, "block", [rows["block"].to_numpy() + first]))
        first += len(blocks)
        if file.invalid_rows:
            excluded = f"{counted(file.invalid_rows, 'row')} excluded as invalid"
            batch.warn("bad_row", path, f"{path} has {excluded}: {file.first_invalid}")
    load.apply(*changes_of([(load.last_id, batch)]))
    load.add_result_rows(pa.concat_tables(tables))
