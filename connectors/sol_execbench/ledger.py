"""Join the window and the boards into one record for each result of a kernel."""

from collections import defaultdict
from collections.abc import Iterable

from connectors.sol_execbench.boards import Board
from connectors.sol_execbench.replies import BoardRow, Result
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.run_manifests import ID_PREFIX, METRICS
from connectors.sol_execbench.window import Listing

FINAL_REASONS = ("disqualified", "incorrect")
"""No board overrules these."""


class Ledger:
    """A kernel's records. Each keeps the key it was first given, whatever it is called later."""

    def __init__(self, scope: str, held: Iterable[SolEntry]) -> None:
        self._scope = scope
        self.records: dict[str, SolEntry] = {}
        self.once_shown: set[str] = set()
        self.before: dict[str, SolEntry | None] = {}
        """The records that were put tonight, as they were."""
        self._keys_by_id: dict[str | None, list[str]] = defaultdict(list)
        """In the order in which the records were last stored."""
        for record in held:
            self.put(record)

    def begin_night(self, kernel_id: int, operation: str) -> None:
        self._kernel_id, self._operation, self.before = kernel_id, operation, {}
        self._ruled_by_window: set[str] = set()

    def put(self, record: SolEntry) -> SolEntry:
        key = record.record_key
        self.before.setdefault(key, self.records.get(key))
        self.records[key] = record
        if record.was_on_board:
            self.once_shown.add(key)
        for name in (record.external_id, record.alias_id):
            if name and key not in self._keys_by_id[name]:
                self._keys_by_id[name].append(key)
        return record

    def store(self, record: SolEntry) -> None:
        """As its newest version."""
        for name in {record.external_id, record.alias_id or record.external_id}:
            self._keys_by_id[name].remove(record.record_key)
        self.put(record)

    def _answering_to(self, name: str | None) -> list[SolEntry]:
        once_called = [self.records[key] for key in self._keys_by_id.get(name, ())]
        return [record for record in once_called if name in (record.external_id, record.alias_id)]

    def _new(self, feed: str, name: str, gpu: str | None, stack: str | None, raw: str) -> SolEntry:
        key = f"{self._scope}/{gpu}/{stack}/{feed}/{name.removeprefix(ID_PREFIX)}"
        return SolEntry(self._scope, key, name, self._operation, raw, kernel_id=self._kernel_id)

    def _new_ranked(self, name: str, board: Board) -> SolEntry:
        return self._new("board", name, board.gpu_type, board.stack, str(board.part.sha256))

    def _find_listed(self, listing: Listing) -> SolEntry | None:
        place = (listing.gpu_type, listing.stack)
        named = self._answering_to(listing.external_id)
        same_id = [record for record in named if record.external_id == listing.external_id]
        for record in same_id:
            if (record.hardware, record.stack) == place:
                return record
        # A row may learn its GPU and stack only once it has run.
        for record in same_id:
            if record.latency_ms is None or None in place:
                return record
        for record in self._answering_to(listing.alias_id):
            is_board_only = record.was_on_board and record.external_id == listing.alias_id
            is_here = None in place or (record.hardware, record.stack) == place
            if is_board_only and is_here and record.user_id == listing.user_id:
                return record
        return None

    def _find_ranked(self, name: str, board: Board, user_id: int | None) -> SolEntry | None:
        """The record that a board's row names, by its id or its collection upload's."""
        candidates = [
            record
            for record in self._answering_to(name)
            if record.hardware in (None, board.gpu_type) and record.stack in (None, board.stack)
            if record.external_id == name or user_id in (None, record.user_id)
        ]
        return max(
            candidates,
            key=lambda r: (r.user_id == user_id, r.latency_ms is not None, r.external_id == name),
            default=None,
        )

    def take_listing(self, listing: Listing, raw: str) -> str | None:
        """Apply a window row. Returns the fault if the row was bad and earlier figures stay."""
        record = self._find_listed(listing) or self._new(
            "id", listing.external_id, listing.gpu_type, listing.stack, raw
        )
        if listing.reason == "invalid" and (record.run_digest or record.reason in FINAL_REASONS):
            return None if listing.yields_to_board else listing.detail
        reason, detail = listing.reason, listing.detail
        if reason == "private" and record.was_on_board:
            reason, detail = None, None
        if reason is None and record.reason == "withdrawn":
            reason, detail = record.reason, record.detail
        if reason and reason != "withdrawn" and not listing.yields_to_board:
            self._ruled_by_window.add(record.record_key)
        changes: dict[str, object] = {
            "external_id": listing.external_id,
            "alias_id": listing.alias_id or record.alias_id,
            "raw_sha256": raw,
            "reason": reason,
            "detail": detail,
            "hardware": listing.gpu_type or record.hardware,
            "stack": listing.stack or record.stack,
            "user_id": record.user_id if listing.user_id is None else listing.user_id,
            "implementation": listing.username or record.implementation,
        }
        if result := listing.result:
            listed = (result["sol_score"], result["latency_ms"])
            changes |= _figures(result, result.get("finished_at") or result["submitted_at"])
            changes["worker_id"] = result.get("worker_id")
            changes["listed_score"], changes["listed_latency_ms"] = listed
            if listed == (record.listed_score, record.listed_latency_ms):
                # No news, so a board's later correction of these two stands.
                del changes["sol_score"], changes["latency_ms"]
                if listed != (record.sol_score, record.latency_ms):
                    del changes["raw_sha256"]
        self.put(record._replace(**changes))
        if reason == "disqualified" and None in (listing.gpu_type, listing.stack):
            self._disqualify_everywhere(listing, raw)
        return None

    def _disqualify_everywhere(self, listing: Listing, raw: str) -> None:
        """A submission may have run on several stacks, and this verdict does not say on which."""
        for record in self._answering_to(listing.external_id):
            if record.external_id == listing.external_id and listing.stack in (None, record.stack):
                verdict = {"reason": listing.reason, "detail": listing.detail, "raw_sha256": raw}
                self.put(record._replace(**verdict))

    def take_ranked(self, row: BoardRow, board: Board) -> SolEntry:
        """Apply a board's row. Boards are fetched after the window, so their figures are newer."""
        name, raw = f"{ID_PREFIX}{row['submission_id']}", board.part.sha256
        record = self._find_ranked(name, board, row["user_id"]) or self._new_ranked(name, board)
        if record.reason in FINAL_REASONS or record.record_key in self._ruled_by_window:
            return self.put(record._replace(was_on_board=True))
        changes: dict[str, object] = {"was_on_board": True, "reason": None, "detail": None}
        if record.listed_latency_ms is None:
            changes |= _figures(row, row["submitted_at"])
            changes |= {"raw_sha256": raw, "hardware": board.gpu_type, "stack": board.stack}
        elif (row["sol_score"], row["latency_ms"]) != (record.sol_score, record.latency_ms):
            changes |= {"sol_score": row["sol_score"], "latency_ms": row["latency_ms"]}
            changes["raw_sha256"] = raw
        changes["implementation"] = row["username"]
        return self.put(record._replace(**changes))

    def take_bad_ranked(self, name: str, board: Board, cause: str) -> SolEntry:
        """Account for a board's row that cannot be read, by the known result if there is one."""
        if known := self._find_ranked(name, board, None):
            return known if known.reason else self.put(known._replace(was_on_board=True))
        record = self._new_ranked(name, board)._replace(hardware=board.gpu_type, stack=board.stack)
        return self.put(record._replace(reason="invalid", detail=cause))


def _figures(result: Result, observed_at: str) -> dict[str, object]:
    return {
        **{name: result.get(name) for name in (*METRICS, "user_id", "submitted_at")},
        "implementation": result["username"],
        "observed_at": observed_at,
        "measured_at": observed_at,
    }
