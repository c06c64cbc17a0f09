"""Decide which results a board has withdrawn."""

from collections import defaultdict
from datetime import datetime

from connectors.confirmation import is_confirmed
from connectors.rows import Record
from connectors.sol_execbench.boards import BoardState
from connectors.sol_execbench.ledger import Ledger
from connectors.sol_execbench.replies import BoardRow

DETAIL = "the board shows neither it nor a newer or higher-scoring result by its owner"


def settle_withdrawals(
    ledger: Ledger,
    board: tuple[str, str],
    shown: dict[str, BoardRow],
    state: BoardState,
    now: datetime,
) -> int:
    """Withdraw and restore after a good, non-empty reply. Returns how many await confirmation."""
    by_owner: dict[int | None, list[BoardRow]] = defaultdict(list)
    for row in shown.values():
        by_owner[row["user_id"]].append(row)
    missing = []
    for key, record in list(ledger.records.items()):
        if not record.was_on_board or (record.hardware, record.stack) != board:
            continue
        if key in shown or any(_succeeds(row, record) for row in by_owner[record.user_id]):
            if record.reason == "withdrawn":
                ledger.put(record._replace(reason=None, detail=None))
        elif record.reason is None:
            missing.append(key)
    state.missing_since = {key: state.missing_since.get(key, now) for key in missing}
    # A row that leaves because it was disqualified is explained, and is not among the missing.
    lost_most = 2 * len(state.missing_since.keys() & state.shown) > len(state.shown)
    for key, since in list(state.missing_since.items()):
        if not lost_most or is_confirmed(since, now):
            ledger.put(ledger.records[key]._replace(reason="withdrawn", detail=DETAIL))
            del state.missing_since[key]
    return len(state.missing_since)


def _succeeds(row: BoardRow, record: Record) -> bool:
    is_newer = row["submitted_at"] > (record.submitted_at or "")
    return is_newer or (row["sol_score"] or 0) > (record.sol_score or 0)
