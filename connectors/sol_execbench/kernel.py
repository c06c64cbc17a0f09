"""Fold one night's replies about one kernel into its records."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from connectors import doubts
from connectors.archive import Archive
from connectors.batch import Batch
from connectors.conventions import nanoseconds
from connectors.errors import BadInput
from connectors.journal import Capture
from connectors.parsing import foreign_unit, validate
from connectors.rows import Sighting
from connectors.sol_execbench import replies
from connectors.sol_execbench.boards import Board, data_in, read_boards, report_emptied, report_held
from connectors.sol_execbench.catalogue import AWAITING_DEFINITION, Catalogue
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.ledger import Ledger
from connectors.sol_execbench.names import Names
from connectors.sol_execbench.rows import BoardEntry, SolEntry
from connectors.sol_execbench.run_manifests import hardware_for
from connectors.sol_execbench.states import BoardState, KernelState
from connectors.sol_execbench.unread_row import UnreadRow
from connectors.sol_execbench.window import CLOSED, external_id_of, read_listing
from connectors.sol_execbench.withdrawal import settle_withdrawals

# Fewer bad rows than this are just excluded, even if they are all that a feed has.
MANY_BAD_ROWS = 5


def ids_concerned(captures: list[Capture], saved: str, archive: Archive) -> set[str] | None:
    """Of the held records that a kernel's captures can change, beside those that a board has shown.
    None if they may all be filed anew."""
    state, ids = KernelState.model_validate_json(saved), set[str]()
    for capture in captures:
        is_redefined = capture.parts["kernel"].sha256 not in (None, *state.definitions[-1:])
        if state.awaits_definition or state.has_moved(capture) or is_redefined:
            return None
        for name, part in capture.parts.items():
            with suppress(BadInput):
                if name == "window":
                    rows = replies.rows_of(data_in(part, archive), "submissions")
                    listings = (read_listing(row, 0, "only its ids are needed") for row in rows)
                    ids.update(n for r in listings for n in (r.external_id, r.alias_id) if n)
                elif name.startswith("board/"):
                    rows = replies.rows_of(data_in(part, archive), "rankings")
                    ids.update(external_id_of(row, "submission_id") for row in rows)
    return ids


class KernelNight:
    def __init__(
        self, capture: Capture, saved: str, now: datetime, archive: Archive, batch: Batch
    ) -> None:
        self.scope = capture.scope
        self._capture, self._now, self._batch = capture, now, batch
        self._horizon = doubts.horizon_of(now)
        self._kernel_id: int = capture.facts["kernel_id"]
        self.state = KernelState.model_validate_json(saved)
        self._catalogue = Catalogue(capture, self.state, archive, batch)
        self._name: str = getattr(self._catalogue.current, "name", capture.facts["name"])
        window, fault = self._read_window(archive)
        self._listings = [read_listing(row, self._kernel_id, fault) for row in window or []]
        self._boards = list(read_boards(capture, "kernel", archive, batch))
        ids = {listing.external_id for listing in self._listings}
        if window is not None:
            self._watch_for_overflow(ids)
        ids |= {external_id_of(r, "submission_id") for b in self._boards for r in b.entrants}
        batch.sightings += [Sighting(self.scope, name) for name in ids]
        self._files_anew = (
            self.state.has_moved(capture)
            or self._catalogue.moves_results
            or self.state.awaits_definition
        )
        self.state.kernel_id = self._kernel_id

    def _read_window(self, archive: Archive) -> tuple[list[Any] | None, str | None]:
        """The rows, or None if they were not had, and why their latencies cannot be read."""
        part = self._capture.parts["window"]
        if part.status == CLOSED:
            return None, None
        try:
            data = data_in(part, archive)
            rows = replies.rows_of(data, "submissions")
        except BadInput as error:
            self._batch.fail("fetch", self.scope, f"{part.address}: {error}")
            return None, None
        report_unknown_keys(self._batch, self.scope, "window", [data])
        report_unknown_keys(self._batch, self.scope, "submission", rows)
        return rows, self._check_unit(data, part.address)

    def _check_unit(self, data: Any, address: str) -> str | None:
        if self.state.unit_fault:
            return self.state.unit_fault
        if fault := foreign_unit(data):
            self._batch.fail("unreadable", self.scope, f"{address}: {fault}")
        return fault

    def _watch_for_overflow(self, ids: set[str]) -> None:
        state, count = self.state, self._capture.facts["submission_count"]
        # While two windows overlap nothing lies between them, whatever the counts say.
        if None not in (count, state.submission_count) and ids.isdisjoint(state.window_ids):
            missed = count - state.submission_count - len(ids)
            if missed > 0:
                message = (
                    f"{self._name}: the submissions window overflowed; "
                    f"{missed} submissions came and went since the last ingest"
                )
                self._batch.warn("overflow", self.scope, message)
        state.submission_count, state.window_ids = count, sorted(ids)

    def apply(self, ledger: Ledger, names: Names) -> None:
        ledger.begin_night(self._kernel_id, self._name)
        for _, record in sorted(ledger.records.items()) if self._files_anew else ():
            # One that waits takes part like any result; filing makes it wait again if it must.
            is_waiting = record.detail == AWAITING_DEFINITION
            ledger.put(record._replace(reason=None, detail=None) if is_waiting else record)
        self._apply_window(ledger)
        for board in self._boards:
            self._apply_board(board, ledger)
        for key, old in ledger.before.items():
            record = ledger.records[key]
            if self._files_anew or _differs(record, old):
                record = self._flag_date(self._catalogue.file(record), old)
                record = record._replace(kernel_id=self._kernel_id)
            if old and not _differs(record, old):
                ledger.records[key] = old
                continue
            ledger.store(record)
            self._batch.records.append(record)
            is_news = old is None or old.implementation != record.implementation
            if is_news and record.user_id is not None and record.implementation is not None:
                names.see(record.user_id, record.implementation, record.submitted_at, self._horizon)
        details = (ledger.records[key].detail for key in ledger.before)
        self.state.awaits_definition = AWAITING_DEFINITION in details
        self._catalogue.describe()

    def _flag_date(self, record: SolEntry, old: SolEntry | None) -> SolEntry:
        """A date that was impossible when it was first seen stays in doubt."""
        latest = max(record.submitted_at or "", record.observed_at or "")
        was_flagged = (
            old and doubts.FUTURE_DATED in old.flags and old.observed_at == record.observed_at
        )
        if doubts.FUTURE_DATED in record.flags or not (was_flagged or latest > self._horizon):
            return record
        return record._replace(flags=(*record.flags, doubts.FUTURE_DATED))

    def _apply_window(self, ledger: Ledger) -> None:
        part = self._capture.parts["window"]
        for listing in self._listings:
            if listing.drift:
                self._batch.warn("drift", self.scope, f"a submission has an {listing.drift}")
            if fault := ledger.take_listing(listing, str(part.sha256)):
                self._report_bad_row(part.address, listing.external_id, fault)

        if not any(listing.result for listing in self._listings):
            bad = [each for each in self._listings if each.reason == "invalid"]
            self._fail_if_many(part.address, sum(not each.yields_to_board for each in bad))

    def _fail_if_many(self, address: str, bad_rows: int) -> None:
        """For a feed without one good row, which suggests that the API has changed."""
        if bad_rows >= MANY_BAD_ROWS and not self.state.unit_fault:
            message = f"{address}: none of its results can be read; `exclusions` tells why"
            self._batch.fail("unreadable", self.scope, message)

    def _report_bad_row(self, address: str, name: str, fault: str) -> None:
        message = f"{address}, {name}: {fault}; what was known of it stays"
        self._batch.warn("bad_row", self.scope, message)

    def _apply_board(self, board: Board, ledger: Ledger) -> None:
        state = self.state.boards.get(board.name, BoardState())
        if not board.entrants:
            if any(ledger.records[key].reason is None for key in state.shown):
                report_emptied(board, state, self._now, self.scope, self._batch)
            elif state.shown:
                state.shown = []
                self._batch.replace("board_history", f"{self.scope}/{board.name}", [])
            return
        self.state.boards[board.name], state.empty_since = state, None
        shown, unread = self._take_rows(board, ledger)
        if not shown:
            self._fail_if_many(board.part.address, len(unread))
            return
        owners = {row.owner for row in unread}
        if awaiting := settle_withdrawals(ledger, board, shown, owners, state, self._now):
            report_held(board, f"{awaiting} results are withdrawn", self.scope, self._batch)
            return
        shown = {r.record.record_key: row for r in unread if (row := r.last_good())} | shown
        state.shown = list(shown)
        entries = self._entries(board, shown)
        self._batch.replace("board_history", f"{self.scope}/{board.name}", entries)

    def _take_rows(
        self, board: Board, ledger: Ledger
    ) -> tuple[dict[str, replies.BoardRow], list[UnreadRow]]:
        """The readable rows by record key, and the others."""
        unit_fault = self._check_unit(board.data, board.part.address)
        shown: dict[str, replies.BoardRow] = {}
        unread = []
        for raw in board.entrants:
            try:
                if fault := unit_fault or foreign_unit(raw):
                    raise BadInput(fault)
                row = validate(replies.BoardRow, raw)
            except BadInput as error:
                name = external_id_of(raw, "submission_id")
                record = ledger.take_bad_ranked(name, board, str(error))
                unread.append(UnreadRow(raw, record))
                if record.reason != "invalid" and not unit_fault:
                    self._report_bad_row(board.part.address, name, str(error))
            else:
                shown.setdefault(ledger.take_ranked(row, board).record_key, row)
        return shown, unread

    def _entries(self, board: Board, shown: dict[str, replies.BoardRow]) -> list[BoardEntry]:
        where = (self._kernel_id, self._name, hardware_for(board.gpu_type)["product"], board.stack)
        entries = [
            BoardEntry(
                *where,
                row["rank"],
                key,
                row["submission_id"],
                row["user_id"],
                row["username"],
                row["sol_score"],
                nanoseconds(row["latency_ms"]),
                row["submitted_at"],
            )
            for key, row in shown.items()
        ]
        for raw in board.references:
            # Reference rows are no results, and the workloads hold the baseline and the bound.
            with suppress(BadInput):
                reference = validate(replies.ReferenceRow, raw)
                latency_ms = reference.get("latency_ms")
                latency_ns = None if latency_ms is None else nanoseconds(latency_ms)
                figures = (reference["username"], reference.get("sol_score"), latency_ns)
                entries.append(BoardEntry(*where, None, None, None, None, *figures, None))
        return entries


def _differs(record: SolEntry, old: SolEntry | None) -> bool:
    """Being listed again in another reply is no difference."""
    return old is None or record._replace(raw_sha256=old.raw_sha256) != old
