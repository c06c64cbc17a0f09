"""Read the list of collections, and normalize a collection's boards."""

from datetime import datetime
from typing import Any

from connectors.archive import Archive
from connectors.batch import Batch
from connectors.doubts import horizon_of, is_confirmed
from connectors.errors import BadInput
from connectors.journal import Capture
from connectors.parsing import validate
from connectors.sol_execbench.boards import (
    NO_SUCH_BOARD,
    Board,
    data_in,
    read_boards,
    report_emptied,
    report_held,
)
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.replies import CollectionRow, rows_of
from connectors.sol_execbench.rows import CollectionEntry
from connectors.sol_execbench.run_manifests import hardware_for
from connectors.sol_execbench.states import BoardState, CollectionState
from connectors.sol_execbench.window import whole_number

COLLECTIONS = "collections"
NO_SUCH_LIST = (*NO_SUCH_BOARD, 401, 403)
MAX_COLLECTIONS = 64


def listed_collections(data: Any) -> set[int]:
    """The reply's form is not known: its rows may stand alone, or under a key as others do."""
    rows = data if isinstance(data, list) else rows_of(data, "collections")
    if len(rows) > MAX_COLLECTIONS:
        raise BadInput(f"it has more than the limit of {MAX_COLLECTIONS} collections")
    numbers = {number for row in rows if (number := whole_number(row, "id")) is not None}
    if not numbers:
        raise BadInput("it gives no collection's id")
    return numbers


def report_unread_list(capture: Capture, archive: Archive, batch: Batch) -> None:
    part = capture.parts["list"]
    try:
        if part.status not in NO_SUCH_LIST:
            listed_collections(data_in(part, archive))
    except BadInput as error:
        message = f"{part.address}: {error}; only the collections that are known are read"
        batch.warn("drift", capture.scope, message)


def normalize_collection(
    capture: Capture, saved: str, now: datetime, archive: Archive, batch: Batch, names: Names
) -> str:
    state = CollectionState.model_validate_json(saved)
    for board in read_boards(capture, "collection", archive, batch):
        before = state.boards.get(board.name)
        if not board.entrants:
            if before:
                report_emptied(board, before, now, capture.scope, batch)
            continue
        entries, faults = _entries(board, capture.facts["collection_id"])
        if all(entry.user_id is None for entry in entries):
            cause = faults[0] if faults else "no row names a user"
            batch.fail("unreadable", capture.scope, f"{board.part.address}: {cause}")
            continue
        for fault in faults:
            batch.warn("bad_row", capture.scope, f"{board.part.address}, {fault}; it is left out")
        if before and 2 * len(board.entrants) < len(before.shown):
            before.empty_since = None
            if not is_confirmed(state.shrunk_since.setdefault(board.name, now), now):
                report_held(board, "they are dropped", capture.scope, batch)
                continue
        state.shrunk_since.pop(board.name, None)
        batch.replace("collection_history", f"{capture.scope}/{board.name}", entries)
        known = set(before.shown if before else [])
        shown = []
        for entry in entries:
            if entry.user_id is not None:
                shown.append(f"{entry.user_id}/{entry.username}")
                if shown[-1] not in known:
                    names.see(entry.user_id, entry.username, entry.submitted_at, horizon_of(now))
        state.boards[board.name] = BoardState(shown=shown)
    return state.model_dump_json()


def _entries(board: Board, number: int) -> tuple[list[CollectionEntry], list[str]]:
    """The readable rows, and what is wrong with the others."""
    title = board.data.get("collection_title") or board.data.get("collection_name") or number
    where = (number, str(title), hardware_for(board.gpu_type)["product"], board.stack)
    entries, faults = [], []
    for position, raw in enumerate(board.data["rankings"], start=1):
        try:
            fields: dict[str, Any] = {**validate(CollectionRow, raw)}
            entries.append(CollectionEntry(*where, fields.pop("rank"), **fields))
        except BadInput as error:
            faults.append(f"row {position}: {error}")
    return entries, faults
