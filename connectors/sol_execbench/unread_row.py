"""What can still be told from a board's row that cannot be read."""

from typing import Any, NamedTuple

from connectors.errors import BadInput
from connectors.parsing import validate
from connectors.sol_execbench.replies import BoardRow
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.window import whole_number


class UnreadRow(NamedTuple):
    raw: Any
    record: SolEntry

    @property
    def owner(self) -> int | None:
        known = self.record.user_id
        return whole_number(self.raw, "user_id") if known is None else known

    def last_good(self) -> BoardRow | None:
        """Its place on today's board, with the figures that its result counts with."""
        record = self.record
        row = {
            "rank": whole_number(self.raw, "rank"),
            "submission_id": whole_number(self.raw, "submission_id"),
            "user_id": record.user_id,
            "username": record.implementation,
            "sol_score": record.sol_score,
            "latency_ms": record.latency_ms,
            "submitted_at": record.submitted_at,
        }
        try:
            return None if record.reason else validate(BoardRow, row)
        except BadInput:
            return None
