"""What kernel boards and collection boards have in common."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from connectors.archive import Archive
from connectors.batch import Batch
from connectors.doubts import is_confirmed
from connectors.errors import BadInput
from connectors.journal import Capture, Part
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.replies import data_of, rows_of
from connectors.sol_execbench.run_manifests import plain_gpu_type
from connectors.sol_execbench.states import BoardState

# What the API answers for a board that does not exist is not known, so any of these may mean it.
NO_SUCH_BOARD = (400, 404, 410, 422)


class Board(NamedTuple):
    name: str
    gpu_type: str
    stack: str
    part: Part
    data: dict[str, Any]
    entrants: list[Any]
    references: list[Any]


def read_boards(
    capture: Capture, kind: Literal["kernel", "collection"], archive: Archive, batch: Batch
) -> Iterator[Board]:
    """A board that does not exist comes without entrants; one that failed is only reported."""
    for name, part in capture.parts.items():
        if not name.startswith("board/"):
            continue
        _, quoted_gpu, stack = name.split("/", 2)
        board = Board(name, plain_gpu_type(unquote(quoted_gpu)), stack, part, {}, [], [])
        try:
            yield _filled(board, kind, capture, archive, batch)
        except BadInput as error:
            batch.fail("fetch", capture.scope, f"{part.address}: {error}")


def data_in(part: Part, archive: Archive) -> Any:
    return data_of(part.content(archive))


def _filled(board: Board, kind: str, capture: Capture, archive: Archive, batch: Batch) -> Board:
    if board.part.status in NO_SUCH_BOARD or (data := data_in(board.part, archive)) is None:
        return board
    rows = rows_of(data, "rankings")
    number = capture.facts[f"{kind}_id"]
    if data.get(f"{kind}_id") not in (None, number):
        raise BadInput(f"the reply is the board of {kind} {data[f'{kind}_id']!r:.40}")
    gpu_type = plain_gpu_type(str(data.get("gpu_type") or board.gpu_type))
    stack = data.get("evaluation_stack_version") or board.stack
    if (gpu_type, stack) != (board.gpu_type, board.stack):
        # The API may fall back on another board, which is harmless if that one is read too.
        if rows and f"board/{gpu_type}/{stack}" not in capture.parts:
            message = f"{board.part.address}: the reply is for {gpu_type!r} and {stack!r}; not read"
            batch.warn("drift", capture.scope, message)
        return board
    report_unknown_keys(batch, capture.scope, f"{kind} board", [data])
    report_unknown_keys(batch, capture.scope, f"{kind} board row", rows)
    board = board._replace(data=data)
    for row in rows:
        is_reference = isinstance(row, dict) and row.get("is_reference") is True
        (board.references if is_reference else board.entrants).append(row)
    return board


def report_held(board: Board, consequence: str, scope: str, batch: Batch) -> None:
    message = (
        f"{board.part.address}: the board lost most of its rows; {consequence} "
        "only if an ingest at least 12 hours later confirms it"
    )
    batch.warn("held", scope, message)


def report_emptied(
    board: Board, state: BoardState, now: datetime, scope: str, batch: Batch
) -> None:
    """A board that had rows has none. That fails at first, but must not fail for ever."""
    state.empty_since = state.empty_since or now
    report = batch.warn if is_confirmed(state.empty_since, now) else batch.fail
    report(
        "empty",
        scope,
        f"{board.part.address}: the board has been empty or missing since "
        f"{state.empty_since:%Y-%m-%d %H:%M} UTC; its last good rows stay",
    )
