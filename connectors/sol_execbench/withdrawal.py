"""Decide which results a board has withdrawn."""

from datetime import datetime

from more_itertools import map_reduce

from connectors.sol_execbench.boards import Board
from connectors.sol_execbench.ledger import Ledger
from connectors.sol_execbench.replies import BoardRow
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.states import BoardState, believed_losses

DETAIL = "the board shows neither it nor a newer or higher-scoring result by its owner"


def settle_withdrawals(
    ledger: Ledger,
    board: Board,
    shown: dict[str, BoardRow],
    unread_owners: set[int | None],
    state: BoardState,
    now: datetime,
) -> int:
    """Withdraw what a non-empty reply lacks. Returns how many results await confirmation.

    An unreadable row may be any result of its owner, and anyone's if the owner is None.
    """
    by_owner = map_reduce(shown.values(), lambda row: row["user_id"])
    state.missing_since = {
        key: state.missing_since.get(key, now)
        for key in sorted(ledger.once_shown - shown.keys())
        if (record := ledger.records[key]).reason is None
        and (record.hardware, record.stack) == (board.gpu_type, board.stack)
        if record.user_id not in unread_owners
        if not any(_succeeds(row, record) for row in by_owner.get(record.user_id, ()))
    }
    # A row that leaves because it was disqualified is explained, and is not among the missing.
    lost_most = 2 * len(state.missing_since.keys() & state.shown) > len(state.shown)
    believed = believed_losses(state.missing_since, lost_most, now)
    awaiting = len(state.missing_since) - len(believed)
    if None not in unread_owners:
        for key in believed:
            ledger.put(ledger.records[key]._replace(reason="withdrawn", detail=DETAIL))
            del state.missing_since[key]
    return awaiting


def _succeeds(row: BoardRow, record: SolEntry) -> bool:
    is_newer = row["submitted_at"] > (record.submitted_at or "")
    return is_newer or (row["sol_score"] or 0) > (record.sol_score or 0)
